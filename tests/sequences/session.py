"""One random sequence."""

from contextlib import suppress
from functools import cache
from pathlib import Path

import bpy
import numpy as np
from coloured import save_presets
from scenes import add_drawing, add_material, select
from test_handles import ours

from . import ledger, pieces, steps


def _list_pieces():
    """Return the objects that have steps of their own. A duplicate at first only plays along with its original."""
    return {step.objects[0] for step in ours("sequences.steps").find_steps(bpy.context.scene)}


@cache
def _save_busy_scene(folder):
    """Return a file in which most features are in use already, and its ledger."""
    session = Session(0, folder)
    pieces.furnish(session)
    path = folder / "busy.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    return path, session.ledger


class Session:
    """An even seed starts from a plain drawing. An odd one starts from a busy scene, where features meet sooner."""

    def __init__(self, seed, folder):
        self.chance = np.random.default_rng(seed)
        self.folder = folder
        self.ledger = ledger.Ledger()
        self.seen = []
        self.kept = set()
        """The inventory that a step which keeps every line should leave"""
        if seed % 2:
            path, entries = _save_busy_scene(folder)
            bpy.ops.wm.open_mainfile(filepath=str(path))
            self.ledger.update(entries)
            self.push()
        else:
            self._start_drawing()

    def _start_drawing(self):
        bpy.ops.wm.read_homefile(use_empty=True)
        save_presets(Path(bpy.utils.user_resource("SCRIPTS", path="presets/curve_stylize")))
        obj = add_drawing(bpy, [])
        for name in ("Blue", "Green"):
            add_material(bpy, obj, name)
        obj.data.layers[0].frames.new(5)
        for key in obj.data.layers[0].frames:
            for _ in range(2):
                steps.add_line(self, key.drawing)
        bpy.context.scene.curve_stylize.preset = "curls"
        bpy.context.scene.curve_stylize.size = ledger.SIZE
        self.push()

    def pick(self, options):
        options = list(options)
        return options[self.chance.integers(len(options))] if options else None

    def push(self):
        """As a tool does when it has finished."""
        bpy.ops.ed.undo_push()
        bpy.context.view_layer.update()
        self.seen.append(ledger.inventory())

    def mode(self, mode):
        if bpy.context.object and bpy.context.object.mode != mode:
            bpy.ops.object.mode_set(mode=mode)
            self.push()

    def art(self):
        """A drawing object, made active."""
        obj = bpy.context.object
        if not (ledger.is_art(obj) and obj.visible_get()):
            self.mode("OBJECT")
            obj = next(obj for obj, *_ in ledger.drawings())
            obj.hide_set(False)
            select(bpy, obj)
            self.push()
        obj.select_set(True)
        return obj

    def call(self, name, /, **settings):
        """Call one of our operators, and return whether it finished. It may refuse, but only with a message."""
        operator = getattr(bpy.ops.curve_stylize, name)
        print("    ", name, settings)
        before = ledger.belongings()
        earlier = _list_pieces()
        has_finished = False
        try:
            has_finished = operator.poll() and operator("EXEC_DEFAULT", True, **settings) == {"FINISHED"}
        except RuntimeError as error:
            assert "Traceback" not in str(error) and "Blender refused" not in str(error), error
        bpy.context.view_layer.update()
        assert before <= ledger.belongings(), before - ledger.belongings()
        if has_finished and name == "sequence":
            self.kept = ledger.bring_forward(self.kept, _list_pieces() - earlier)
        return has_finished

    def run(self, count):
        options = list(steps.WEIGHTS)
        odds = np.array(list(steps.WEIGHTS.values()), float)
        for _ in range(count):
            step = options[self.chance.choice(len(options), p=odds / odds.sum())]
            print("step", step.__name__, bpy.context.mode)
            self.kept = ledger.inventory()
            step(self)
            after = ledger.inventory()
            assert step not in steps.KEEP_EVERY_LINE or after == self.kept, self.kept ^ after
            self.seen.append(after)
            for holder in (bpy.context.scene, *bpy.data.objects):  # where handlers leave their errors
                problem = holder.get("curve_stylize_record", {}).get("problem", "")
                assert "Blender refused" not in problem, problem
        self.finish()

    def finish(self):
        self.mode("OBJECT")
        for obj in {obj for obj, *_ in ledger.drawings()}:
            obj.hide_set(False)
            select(bpy, obj)
            with suppress(RuntimeError):
                bpy.ops.curve_stylize.remove_boil()
            before = ledger.inventory()
            bpy.ops.curve_stylize.revert()
            assert ledger.inventory() == before
        for obj, _, _, drawing in list(ledger.drawings()):
            self.ledger.check(obj, drawing)
