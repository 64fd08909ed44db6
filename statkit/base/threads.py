"""Keeping linear algebra on one thread."""

import sys
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController


def one_thread() -> AbstractContextManager[Any]:
    """Limit BLAS to one thread inside a `with` block.

    A fit multiplies many small matrices. Threads gain nothing on those, and they stall for
    milliseconds whenever another student's kernel holds the core that they are waiting for.
    """
    return _blas_libraries("scipy.linalg" in sys.modules).limit(limits=1)


@cache
def _blas_libraries(with_scipy: bool) -> ThreadpoolController:
    # SciPy brings a BLAS of its own, so look again once it has been imported.
    return ThreadpoolController().select(user_api="blas")
