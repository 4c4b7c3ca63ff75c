"""Putting right what Append and Paste bring of ours.

They put every object that is pointed to into the scene, shown and selected, even one that was in none or was hidden.
"""

from collections.abc import Iterable

from bpy.types import ID, Object

from ..data.objects import kind_of, unlink_everywhere
from ..data.render_switches import is_stood_in_for
from ..data.stand_ins import sources_of
from ..data.visibility import set_hidden, view_layers_with
from ..schema import CELLS, TUBE_LINES
from ..sequences.arrivals import renew_tokens


def take_in(appended: Iterable[ID]) -> None:
    blocks = [block for block in appended if block.is_editable]
    renew_tokens(blocks)
    objects = [block for block in blocks if isinstance(block, Object)]
    for helper in [obj for obj in objects if kind_of(obj) in (CELLS, TUBE_LINES)]:
        unlink_everywhere(helper)
    for source in {source for obj in objects for source in sources_of(obj) if is_stood_in_for(source)}:
        for layer in view_layers_with(source):
            set_hidden(source, True, layer)
