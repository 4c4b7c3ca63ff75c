import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MODULE = "bl_ext.user_default.curve_stylize"
SLOW_BUILDERS = ("build_trim", "build_paint", "build_pen_tip", "build_body")
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]


class RootIsNotAPackage:
    """The root's __init__.py is the extension, which only Blender can import."""

    def pytest_collect_directory(self, path, parent):
        return pytest.Dir.from_parent(parent, path=path) if path == ROOT else None


def pytest_configure(config):
    config.pluginmanager.register(RootIsNotAPackage())


def build_once(name, path):
    """Have a node group appended after it has first been built. Building it in every test took minutes in all."""
    import bpy

    users = [module for key, module in sys.modules.items() if key.startswith(MODULE) and hasattr(module, name)]
    build = getattr(users[0], name)

    def build_or_append():
        if not path.exists():
            tree = build()
            bpy.data.libraries.write(str(path), {tree})
            return tree
        libraries = set(bpy.data.libraries)
        with bpy.data.libraries.load(str(path)) as (stored, appended):
            appended.node_groups = stored.node_groups
        bpy.data.batch_remove(set(bpy.data.libraries) - libraries)
        (tree,) = appended.node_groups
        tree.use_fake_user = False
        return tree

    for module in users:
        setattr(module, name, build_or_append)


@pytest.fixture(scope="session")
def extension(tmp_path_factory):
    """The checkout, enabled as an extension in the real bpy."""
    home = tmp_path_factory.mktemp("blender")
    (home / "extensions" / "user_default").mkdir(parents=True)
    (home / "extensions" / "user_default" / "curve_stylize").symlink_to(ROOT, target_is_directory=True)
    os.environ["BLENDER_USER_RESOURCES"] = str(home)
    import bpy

    bpy.ops.preferences.addon_enable(module=MODULE)
    for name in SLOW_BUILDERS:
        build_once(name, home / f"{name}.blend")
    yield sys.modules[MODULE]
    bpy.ops.preferences.addon_disable(module=MODULE)


@pytest.fixture
def bpy(extension):
    """With an empty scene."""
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True)
    return bpy


@pytest.fixture
def ops(bpy):
    return bpy.ops.curve_stylize
