"""The exercises, one module a lesson. `statkit build` puts a teacher's own among the notebooks."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[2]
# Inside the package in a wheel, beside it in a clone.
__path__ = [*__path__, *(str(root / "notebooks/exercises") for root in (_PACKAGE, _PACKAGE.parent))]
