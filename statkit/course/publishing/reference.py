"""The API reference: Sphinx's autodoc on every public name, and on every class that one returns."""

import inspect
import typing
from collections.abc import Iterator
from typing import Any

import statkit
from statkit.base.language import _


def reference_page() -> str:
    parts = [f"# {_('API reference')}", _("The library is documented in English.")]
    parts.append("```python\nimport statkit as sk\n```")
    public = {name: getattr(statkit, name) for name in sorted(statkit.__all__, key=str.casefold)}
    for name, thing in public.items():
        if not inspect.isclass(thing):
            parts.append(_rst(f".. autofunction:: statkit.{name}"))
    for kind in documented_classes():
        bases = "inherited-members" if kind is statkit.Fit else "show-inheritance"
        options = f"\n   :members:\n   :undoc-members:\n   :{bases}:"
        parts.append(_rst(f".. autoclass:: {kind.__module__}.{kind.__name__}(){options}"))
    return "\n\n".join(parts)


def documented_classes() -> list[type]:
    """The public classes, and those of the results, each after its base."""
    found: dict[type, None] = {}
    things = [getattr(statkit, name) for name in statkit.__all__]
    for thing in things:  # grows as results lead to further results
        for kind in [thing] if inspect.isclass(thing) else _returned(thing):
            for base in reversed(kind.__mro__):
                if base.__module__.startswith("statkit") and base not in found:
                    found[base] = None
                    things += [
                        v for k, v in vars(base).items() if inspect.isfunction(v) and k[0] != "_"
                    ]
    return [kind for kind in found if kind not in statkit.Fit.__mro__[1:]]  # Fit shows its parts


def _returned(function: Any) -> Iterator[type]:
    function = inspect.unwrap(function)
    hint = function.__annotations__.get("return")
    hint = function.__globals__.get(hint) if isinstance(hint, str) else hint
    return filter(inspect.isclass, [hint, *typing.get_args(hint)])


def _rst(directive: str) -> str:
    return f"```{{eval-rst}}\n{directive}\n```"
