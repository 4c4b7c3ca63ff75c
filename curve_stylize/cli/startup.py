"""Starting the command's own processes quickly. For one SVG, imports are about half of the time."""

import gc
import importlib.util
import os
import sys

_UNUSED_BY_US = ("f2py", "testing", "ma", "fft", "char", "rec", "ctypeslib")
_COLLECT_AFTER = 200_000  # new objects; at Python's 700, the collector goes over every module again and again
_KEPT_MEMORY = 30 * 2**20  # bytes; just under the most that glibc will adapt to


def prepare_process() -> None:
    """It does nothing in a process that has loaded numpy already, such as Blender or a script that calls `main`."""
    if "numpy" in sys.modules:
        return
    # Our matrices are thin, so a numeric library's threads would only fight each other and the other workers.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    gc.set_threshold(_COLLECT_AFTER)
    _defer_numpy_extras()
    _keep_freed_memory()


def _keep_freed_memory() -> None:
    """Free one large block, after which glibc keeps smaller ones for reuse. Each array would get fresh pages."""
    import numpy

    numpy.empty(_KEPT_MEMORY, numpy.uint8)


def _defer_numpy_extras() -> None:
    """SciPy copies every name of numpy's, which loads parts that take as long as SciPy itself. They load on use."""
    import numpy

    for part in _UNUSED_BY_US:
        name = f"numpy.{part}"
        if name not in sys.modules and (spec := importlib.util.find_spec(name)) and spec.loader:
            spec.loader = importlib.util.LazyLoader(spec.loader)
            module = sys.modules[name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(numpy, part, module)
