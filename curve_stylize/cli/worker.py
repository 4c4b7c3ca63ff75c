"""Setting up a worker process."""

import multiprocessing
import os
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
    os.dup2(os.open(os.devnull, os.O_WRONLY), _STDOUT)
    threading.Thread(target=exit_with_parent, daemon=True).start()
