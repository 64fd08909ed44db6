"""The API reference: a Markdown page from the docstrings of everything in `statkit.__all__`."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import statkit
from statkit.base.language import _


def reference_page() -> str:
    parts = [f"# {_('API reference')}", _("The library is documented in English.")]
    parts.append("```python\nimport statkit as sk\n```")
    for name in sorted(statkit.__all__, key=str.casefold):
        thing = getattr(statkit, name)
        parts += [f"## `{name}`", *_entry(f"sk.{name}", thing)]
        if inspect.isclass(thing) or inspect.ismodule(thing):
            for member_name, member in _members(thing):
                parts += [f"### `{name}.{member_name}`", *_entry(member_name, member)]
    return "\n\n".join(parts)


def _members(owner: Any) -> Iterator[tuple[str, Any]]:
    """The public methods and properties that statkit wrote, rather than inherited from pandas."""
    for name, member in inspect.getmembers(owner):
        function = (
            member.func if isinstance(member, cached_property) else getattr(member, "fget", member)
        )
        ours = inspect.isfunction(function) and function.__module__.startswith("statkit")
        if ours and not name.startswith("_") and name in getattr(owner, "__all__", [name]):
            yield name, member


def _entry(name: str, thing: Any) -> Iterator[str]:
    if inspect.isfunction(thing):
        call = textwrap.fill(name + _arguments(thing), 80, subsequent_indent="    ")
        yield f"```python\n{call}\n```"
    for paragraph in re.split(r"\n\s*\n", inspect.getdoc(thing) or ""):
        if ">>>" in paragraph:
            yield f"```pycon\n{paragraph}\n```"
        elif re.search(r"(?m)^ |\S   ", paragraph) and not paragraph.startswith("- "):
            yield f"```text\n{paragraph}\n```"  # laid out by hand, as a formula or a table
        else:
            pieces = re.split(r"(`[^`]*`)", paragraph)
            pieces[::2] = [re.sub(r"[*_<$\\]", r"\\\g<0>", words) for words in pieces[::2]]
            yield "".join(pieces)


def _arguments(function: Any) -> str:
    """A signature as a student would write the call: no types, and no `self`."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]
    return re.sub(r"<function (\w+) at \w+>", r"\1", str(inspect.Signature(parameters)))
