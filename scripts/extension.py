"""Enable the checkout as an extension, for scripts that call its operators."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import bpy

ROOT = Path(__file__).parents[1]


@contextmanager
def enabled_extension() -> Iterator[None]:
    """Use an empty user folder, so that your own presets are neither read nor changed."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["BLENDER_USER_RESOURCES"] = home
        Path(home, "curve_stylize").symlink_to(ROOT, target_is_directory=True)
        bpy.context.preferences.extensions.repos.new(name="Checkout", module="checkout", custom_directory=home)
        bpy.ops.preferences.addon_enable(module="bl_ext.checkout.curve_stylize")
        yield
        bpy.ops.preferences.addon_disable(module="bl_ext.checkout.curve_stylize")
