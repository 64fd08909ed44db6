"""Find every explorer and exercise, so that none has to be listed to be tested and timed."""

import importlib
import pkgutil
from types import ModuleType
from typing import TypeVar

from statkit.teaching import exercises, explorers
from statkit.teaching.exercise import Exercise
from statkit.teaching.explorer import ExplorerMaker

Kind = TypeVar("Kind")


def all_explorers(topic: str = "") -> dict[str, ExplorerMaker]:
    """Return the explorers of the modules whose names hold `topic`, by `module.name`."""
    return _find(explorers, ExplorerMaker, topic)


def all_exercises(topic: str = "") -> dict[str, Exercise]:
    """Return the exercises of the modules whose names hold `topic`, by `module.name`."""
    return _find(exercises, Exercise, topic)


def _find(package: ModuleType, kind: type[Kind], topic: str) -> dict[str, Kind]:
    found: dict[str, Kind] = {}
    for entry in pkgutil.iter_modules(package.__path__):
        if topic not in entry.name:
            continue
        members = vars(importlib.import_module(f"{package.__name__}.{entry.name}"))
        found |= {
            f"{entry.name}.{name}": each for name, each in members.items() if isinstance(each, kind)
        }
    return found
