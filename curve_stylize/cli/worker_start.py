"""Setting up a worker process."""

import atexit
import multiprocessing
import os
import sys
import threading

from .startup import prepare_process

_STDOUT = 1  # the file descriptor, since Blender's own code writes past sys.stdout


def set_up_worker() -> None:
    """Silence Blender's chatter, and never outlive a command that was killed."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    prepare_process()
    atexit.register(_release_drivers)
    os.dup2(os.open(os.devnull, os.O_WRONLY), _STDOUT)
    threading.Thread(target=exit_with_parent, daemon=True).start()


def _release_drivers() -> None:
    """Once a Python driver has been tried, its namespace holds on to bpy, and 4.5 then hangs at exit."""
    if bpy := sys.modules.get("bpy"):
        bpy.app.driver_namespace.clear()
