"""Setting up a worker process."""

import multiprocessing
import os
import threading

_STDOUT = 1  # the file descriptor, since Blender's own code writes past sys.stdout


def limit_worker_threads() -> None:
    """Our matrices are thin, so a numeric library's threads would only fight the other workers."""
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")


def set_up_worker() -> None:
    """Silence Blender's chatter, and never outlive a command that was killed."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    os.dup2(os.open(os.devnull, os.O_WRONLY), _STDOUT)
    threading.Thread(target=exit_with_parent, daemon=True).start()
