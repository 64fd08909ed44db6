"""Regression with R's formulas and R's numbers, for a course in three languages."""

import lazy_loader

# Each name's module loads on first use, so that a first `lm` need not wait for the smoothers.
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name == "__version__":
        from importlib.metadata import version  # slow to load

        return version("statkit-course")
    return _load(name)
