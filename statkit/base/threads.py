"""Keeping linear algebra on one thread."""

import sys
import threading
from contextlib import ContextDecorator
from functools import cache
from typing import Any


class _OneThread(ContextDecorator):
    """Limits BLAS to one thread inside a `with` block, or in a function that it decorates.

    A fit multiplies many small matrices. Threads gain nothing on those, and they stall for
    milliseconds whenever another student's kernel holds the core that they are waiting for.
    The limit is the whole process's, so the first fit to start sets it and the last lifts it.
    """

    def __init__(self) -> None:
        self._lock, self._fits = threading.Lock(), 0
        self._before: list[tuple[Any, int]] = []

    def __enter__(self) -> None:
        with self._lock:
            if not self._fits and sys.platform != "emscripten":  # a browser has one thread anyway
                libraries = _blas_libraries("scipy.linalg" in sys.modules)
                self._before = [(library, library.get_num_threads()) for library in libraries]
                for library in libraries:
                    library.set_num_threads(1)
            self._fits += 1

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._fits -= 1
            for library, threads in () if self._fits else self._before:
                library.set_num_threads(threads)


one_thread = _OneThread()


@cache
def _blas_libraries(with_scipy: bool) -> list[Any]:
    from threadpoolctl import ThreadpoolController

    # SciPy brings a BLAS of its own, so look again once it has been imported.
    return ThreadpoolController().select(user_api="blas").lib_controllers
