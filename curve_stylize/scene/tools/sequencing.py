"""Making a sequence of pieces, with its pen and its camera, and taking pieces out of it."""

import uuid
from collections.abc import Iterable
from dataclasses import dataclass

from bpy.types import Object, Scene

from ...errors import StylizeError
from ...sequence.board import order_for_reading
from ...sequence.timing import HOLD_WITHIN_A_DRAWING, USUAL_HOLD
from ..compat import present
from ..data.keyframes import own_curve
from ..data.objects import grease_pencil_of, kind_of
from ..data.records import forget, read_record, record
from ..data.relations import collections_of
from ..data.stand_ins import source_of
from ..effects import draw_on, logos, pens, progress
from ..effects.step_records import DRAW, StepRecord, read_steps, write_steps
from ..effects.upkeep import draw_on_of
from ..journal import on_rollback
from ..schema import PEN
from ..sequences import arrivals, eraser, following_camera, one_pen
from ..sequences.piece_keys import read_spans
from ..sequences.places import Board
from ..sequences.retiming import frame_rate, retime
from ..sequences.steps import Step, find_steps, store_order, token_of
from ..transaction import Transaction
from . import animating
from .stylizing import shown_by, subjects


@dataclass(frozen=True)
class Direction:
    """What a sequence has beside its pieces."""

    use_pen: bool = True
    pen: Object | None = None
    """The artist's own. Without one, `use_pen` has a pen supplied"""
    use_camera: bool = False

    @classmethod
    def of(cls, scene: Scene) -> "Direction":
        """Return what the scene's sequence has, or the defaults if there is none."""
        if not token_of(scene):
            return cls()
        has_pen = one_pen.find_carrier(scene) is not None
        return cls(has_pen, one_pen.find_own_pen(scene), following_camera.find_camera(scene) is not None)


def add_pieces(
    scene: Scene, objects: Iterable[Object], usual: animating.Values, direction: Direction, transaction: Transaction
) -> None:
    """Add them to the end of the scene's sequence, in reading order. Those with no draw-on get the `usual` one."""
    chosen = subjects([obj for obj in objects if obj != direction.pen], transaction)
    for obj in chosen:
        draw_on.check_draw_on(obj, draw_on.Extras(pen=direction.pen))

    def add() -> None:
        is_first = not token_of(scene)
        if is_first:
            record(scene, sequence=uuid.uuid4().hex)
        joined = arrivals.join_boards(scene, chosen)
        listed = find_steps(scene) + joined
        leaders = {step.objects[0] for step in listed}
        objects = [obj for obj in chosen if obj not in leaders]
        carrier = _provide_pen(scene, direction, objects[0]) if objects else None
        store_order(listed)
        timing = {**usual, "start_frame": scene.frame_start, "duration": 0}
        request = animating.DrawOnRequest(timing, {"use_pen": carrier is not None, "pen": carrier})
        new = _give_draw_ons(scene, objects, request, transaction)
        if is_first and not (new or joined):
            one_pen.remove_pen(scene)
            forget(scene, "sequence")
            return
        staying = _without(find_steps(scene), [obj for piece in new for obj in piece])
        store_order(staying + _make_steps(scene, new))
        if new or joined:
            forget(scene, "sequence_end")  # so that the scene grows to hold them, even if it was cut short
        direct(scene, direction)
        transaction.done["piece"] += sum(step.role == DRAW for step in find_steps(scene))

    transaction.changes.append(add)


def _give_draw_ons(
    scene: Scene, objects: list[Object], request: animating.DrawOnRequest, transaction: Transaction
) -> list[list[Object]]:
    """Return the pieces that they make. A logo's objects are one piece."""
    followers = {piece for logo in logos.find_logos(objects) for piece in logo if read_steps(piece)}
    objects = [obj for obj in objects if obj not in followers]
    sources = [source_of(obj) or obj for obj in objects]
    for obj in objects:
        if obj.type == "GREASEPENCIL" and _bring_keys_forward(obj, scene.frame_start):
            transaction.note(
                f"{obj.name}'s first key is now on frame {scene.frame_start}, so that it can take any turn"
            )
    animation = Transaction(skipped=transaction.skipped, skipped_in=transaction.skipped_in, notes=transaction.notes)
    animating.animate(objects, request, animation)
    animation.commit()

    shown = (each for obj, source in zip(objects, sources, strict=True) for each in _shown_now(obj, source))
    animated = [obj for obj in dict.fromkeys(shown) if draw_on_of(obj) and progress.find_progress_curve(obj)]
    pieces = logos.find_logos(animated)
    in_logos = {obj for piece in pieces for obj in piece}
    return pieces + [[obj] for obj in animated if obj not in in_logos]


def _shown_now(obj: Object, source: Object) -> list[Object]:
    """Return what draws it on, which for a curve may be a stand-in that has just been made."""
    return [obj] if draw_on_of(obj) else shown_by(source if obj.type in ("CURVE", "FONT") else obj)


def _bring_keys_forward(obj: Object, frame: int) -> bool:
    """Move a still drawing's keys back to the `frame`, since it would be unseen before them. Tell whether any moved."""
    layers = [layer for layer in grease_pencil_of(obj).layers if len(layer.frames)]
    if any(len(layer.frames) > 1 for layer in layers):
        return False  # it is animated, and its keys are meant
    late = [(layer, layer.frames[0].frame_number) for layer in layers if layer.frames[0].frame_number > frame]
    for layer, own_frame in late:
        layer.frames.move(own_frame, frame)
        on_rollback(lambda layer=layer, own_frame=own_frame: layer.frames.move(frame, own_frame))  # type: ignore[misc]
    return bool(late)


def _make_steps(scene: Scene, pieces: list[list[Object]]) -> list[Step]:
    if not pieces:
        return []
    pieces = sorted(pieces, key=lambda piece: piece[0].name)
    steps = []
    for drawing in _order_drawings(scene, pieces):
        for piece in drawing:
            hold = round(USUAL_HOLD * frame_rate(scene)) if piece is drawing[-1] else HOLD_WITHIN_A_DRAWING
            timing = {"duration": _find_own_duration(piece[0]), "hold": hold}
            for obj in piece:
                own_curve(obj, present(progress.find_progress_curve(obj)).data_path)
                write_steps(obj, {})
            steps.append(Step(DRAW, piece, StepRecord(token_of(scene), 0)).changed(**timing))
    return steps


def _order_drawings(scene: Scene, pieces: list[list[Object]]) -> list[list[list[Object]]]:
    """Return the pieces in reading order, with those that came from one SVG file together."""
    drawings: dict[object, list[list[Object]]] = {}
    for piece in pieces:
        from_file = (each for each in collections_of(piece[0]) if ".svg" in each.name.lower())
        drawings.setdefault(next(from_file, piece[0]), []).append(piece)
    listed = list(drawings.values())
    places = Board.of(scene, [[obj for piece in drawing for obj in piece] for drawing in listed])
    return [listed[index] for index in order_for_reading(places.boxes)]


def _find_own_duration(obj: Object) -> int:
    """Return the frames that the artist has given its draw-on, or 0."""
    if read_record(obj, "draw_on")["duration"] or progress.is_retimed(obj):
        start, end = read_spans(obj)[DRAW]
        return end - start
    return 0


def _without(steps: list[Step], objects: list[Object]) -> list[Step]:
    thinned = [Step(step.role, [obj for obj in step.objects if obj not in objects], step.record) for step in steps]
    return [step for step in thinned if step.objects]


def direct(scene: Scene, direction: Direction) -> None:
    """Give the sequence this pen and this camera, and key it all."""
    drawn = [step for step in find_steps(scene) if step.role == DRAW]
    if not drawn:
        raise StylizeError("This scene has no sequence yet. Select the pieces, and click Sequence")
    first = drawn[0].objects[0]
    carrier = _provide_pen(scene, direction, first)
    for step in drawn:
        for obj in step.objects:
            draw_on.check_draw_on(obj, draw_on.Extras(pen=direction.pen))
            _hand_pen_to(obj, carrier if obj == step.objects[0] else None)
    if direction.use_camera:
        following_camera.add_camera(scene, first)
    else:
        following_camera.remove_camera(scene)
    eraser.provide_eraser(scene)
    retime(scene)


def _provide_pen(scene: Scene, direction: Direction, beside: Object) -> Object | None:
    """Add the pen that is asked for, or take it away. Returns its carrier."""
    if not direction.use_pen:
        one_pen.remove_pen(scene)
        return None
    return one_pen.add_pen(scene, None if kind_of(direction.pen) == PEN else direction.pen, beside)


def _hand_pen_to(obj: Object, carrier: Object | None) -> None:
    if carrier is None:
        pens.remove_pen(obj)
    elif pens.pen_of(obj) != carrier:
        extras = draw_on.Extras(True, carrier, read_record(obj, "centre"))
        draw_on.add_draw_on(obj, present(draw_on_of(obj)), extras, keep_keys=True)


def take_out(scene: Scene, steps: list[Step]) -> None:
    """Take away the draw-ons of these steps' pieces, and retime the rest."""
    objects = [obj for step in steps for obj in step.objects]
    for obj in objects:
        write_steps(obj, {})  # of a hidden one too, whose draw-on stays
    removal = Transaction()
    animating.remove_animation(objects, removal)
    removal.commit()
    close_up(scene)


def close_up(scene: Scene) -> None:
    """Retime a sequence that has lost pieces. With the last of them, its pen and its camera go too."""
    if find_steps(scene):
        eraser.provide_eraser(scene)
        retime(scene)
    elif token_of(scene):
        one_pen.remove_pen(scene)
        following_camera.remove_camera(scene)
        forget(scene, "sequence", "sequence_end")
