"""Finishing what the handlers have put off, before a tool reads the scene."""

from ..curve_stylize.scene.compat import context
from ..curve_stylize.scene.sequences.retiming import retime
from .keeping_up import keeping_up
from .moving_rigs import moving_rigs
from .problems import raising_problems
from .spreading import spreading


def finish_pending() -> None:
    """Bring all strokes, rigs, draw-ons and the sequence up to date. Raises if any of that fails."""
    with raising_problems():
        spreading.finish()
        moving_rigs.finish()
        keeping_up.finish_everything()
        retime(context().scene)
