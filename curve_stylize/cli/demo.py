"""The demo: a plain sketch is stylized, given a title, and drawn by one pen."""

from pathlib import Path

from ..lettering.layout import Lettering
from ..library import Library, preset
from ..rules import LoadedRule, Rule, Rules
from ..scene.compat import context
from ..scene.targets import texts
from ..scene.targets.generated import new_drawing
from ..scene.tools import blend_files, sequencing, step_editing
from ..scene.tools.batch import batch
from ..scene.transaction import Transaction, describe_counts
from .blender import write_outputs
from .console import say
from .demo_sketch import draw_sketch
from .guard import Guard
from .work import Output

# All were chosen by eye.
_TITLE = "Summer Fair"
_TITLE_HEIGHT = 0.25
_TITLE_PLACE = (-0.87, 0, 0.95)
_DURATIONS = (150, 40)  # in frames, of the sketch and of the title


def make_demo(folder: Path, overwrite: bool = False) -> list[Path]:
    """Write a .blend and a picture, saying what is being done. Returns their paths."""
    output = Output(folder / "demo.blend", "blend", folder / "demo.png", Guard(overwrite=overwrite))
    output.check()
    blend_files.new_file()
    parts = draw_sketch()
    say(f"Stylizing a sketch, with a look for each of its {describe_counts(len(parts), 'layer')}")
    sketch = new_drawing("Sketch", {name: part.strokes for name, part in parts.items()})
    rules = [
        LoadedRule(Rule("layer", name, part.look), Library().recipe(part.look).changed(**part.settings))
        for name, part in parts.items()
    ]
    transaction = Transaction()
    transaction.run(batch([sketch], Rules(rules, None), transaction))

    say("Writing a title")
    words = texts.Words(_TITLE, lettering=Lettering(height=_TITLE_HEIGHT))
    title, _ = texts.new_text(words, preset("copperplate"), texts.upright(_TITLE_PLACE))
    context().view_layer.update()
    blend_files.frame_drawing()

    say("Having one pen draw both")
    scene = context().scene
    for index, piece in enumerate((sketch, title)):
        transaction = Transaction()
        sequencing.add_pieces(scene, [piece], {}, sequencing.Direction(), transaction)
        transaction.commit()
        step_editing.change_timing(scene, index, "duration", _DURATIONS[index])
    scene.frame_set(scene.frame_end)

    say("Saving and rendering")
    write_outputs(output)
    return output.paths
