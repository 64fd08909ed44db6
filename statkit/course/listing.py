"""The library's own source, for a lesson to show beside the calculation by hand."""

import ast
import textwrap
from pathlib import Path

from statkit.base.errors import StatkitError, suggestion
from statkit.base.language import _
from statkit.course import prose
from statkit.course.plan import read_text

ROOT = Path(__file__).parents[2]


def source_fold_out(names: str) -> str:
    """Show "statkit.methods.backfitting.sweeps, ...": modules, classes, functions or methods."""
    blocks = []
    for name in names.split(","):
        path, code = _find(name.strip())
        blocks.append(f"`{path.relative_to(ROOT).as_posix()}`\n\n```python\n{code}\n```")
    return prose.fold_out(_("How statkit computes it"), "\n\n".join(blocks), "source")


def _find(name: str) -> tuple[Path, str]:
    path, parts = ROOT, name.split(".")
    while len(parts) > 1 and (path / parts[0]).is_dir():
        path /= parts.pop(0)
    modules = {file.stem: file for file in path.glob("*.py")}
    if parts[0] not in modules:
        raise _unknown(name, suggestion(parts[0], modules))
    path = modules[parts[0]]
    text = read_text(path)
    node: ast.Module | ast.FunctionDef | ast.ClassDef = ast.parse(text)
    for part in parts[1:]:
        members = {n.name: n for n in node.body if isinstance(n, ast.FunctionDef | ast.ClassDef)}
        if part not in members:
            raise _unknown(name, suggestion(part, members))
        node = members[part]
    if isinstance(node, ast.Module):
        return path, text.strip()
    first = min(each.lineno for each in [node, *node.decorator_list])
    return path, textwrap.dedent("\n".join(text.split("\n")[first - 1 : node.end_lineno]))


def _unknown(name: str, hint: str) -> StatkitError:
    return StatkitError(_("The library defines no '{name}'. {hint}", name=name, hint=hint))
