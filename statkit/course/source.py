"""Reading what a teacher edits: a script with the code and the English, and its translations."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import jupytext
from nbformat import NotebookNode

from statkit.base.errors import StatkitError, listed, suggestion
from statkit.base.language import LANGUAGES, _
from statkit.course.comments import student_comments
from statkit.course.plan import read_plan, read_text

# In a translation: <!-- key digest -->, where the digest is absent until it has been stamped.
MARK = re.compile(r"^<!-- *([a-z0-9][\w-]*)(?: +([0-9a-f]{8}))? *--> *$", re.MULTILINE)
SET_LANGUAGE = re.compile(rf"""\bset_language\(["']({"|".join(LANGUAGES)})["']\)""")
_KEY = re.compile(r"(?!.*--)[a-z0-9][a-z0-9_-]{0,55}")


@dataclass(frozen=True)
class Source:
    """A lesson, its slides or an assignment. A cell's id is its key, or follows from one above."""

    path: Path
    cells: list[NotebookNode]

    @property
    def name(self) -> str:
        return self.path.parent.name

    @property
    def sections(self) -> dict[str, str]:
        """The English prose, by key."""
        return {cell.id: cell.source for cell in self.cells if cell.cell_type == "markdown"}

    @property
    def comments(self) -> dict[str, str]:
        """The English comments of each code cell that has any, one on each line."""
        code = {cell.id: cell.source for cell in self.cells if cell.cell_type == "code"}
        return {key: text for key in code if (text := "\n".join(student_comments(code[key])))}

    def translation(self, language: str) -> Path:
        return self.path.with_name(f"{'slides.' * (self.path.stem == 'slides')}{language}.md")

    @property
    def language(self) -> str:
        """The language that the script is written in, which is the one that it sets."""
        code = "\n".join(cell.source for cell in self.cells if cell.cell_type == "code")
        return [*SET_LANGUAGE.findall(code), "en"][0]

    def shown_in(self, language: str) -> str:
        """A lesson that has no translation at all reads the same in every language's folder."""
        is_translated = any(self.translation(each).exists() for each in LANGUAGES)
        return language if is_translated or self.path.stem != "lesson" else self.language


@dataclass(frozen=True)
class Section:
    """A translated section, and the digest of the English that it follows."""

    text: str
    digest: str | None


def find_lectures() -> Path:
    """Find `lectures/` from the working directory upwards, or else beside the package."""
    for folder in [Path.cwd(), *Path.cwd().parents, Path(__file__).parents[2]]:
        if (folder / "lectures" / "glossary.toml").is_file():
            return folder / "lectures"
    raise StatkitError(_("No lectures folder was found. Run this in a clone of the course."))


def lesson_paths(lectures: Path) -> list[Path]:
    """The scripts of the lessons that the teacher has not skipped."""
    return read_plan(lectures).lessons


def choose_lessons(lectures: Path, wanted: list[str]) -> list[Path]:
    """The lessons whose names begin with any of `wanted`; all of them if it is empty."""
    paths = {path.parent.name: path for path in lesson_paths(lectures)}
    starts = tuple(Path(each).name for each in wanted)
    for start in starts:
        if not any(name.startswith(start) for name in paths):
            raise StatkitError(
                _("There is no lesson '{name}'. {hint}", name=start, hint=suggestion(start, paths))
            )
    return [path for name, path in paths.items() if name.startswith(starts or "")]


def find_source(wanted: str) -> Source:
    """Read the one lesson or assignment that a folder, or the start of a name, points to."""
    paths = [Path(wanted, name) for name in ("lesson.py", "assignment.py")]
    paths = [path for path in paths if path.is_file()] or choose_lessons(find_lectures(), [wanted])
    if len(paths) > 1:
        names = listed(path.parent.name for path in paths)
        raise StatkitError(_("'{name}' fits {names}. Name one of them.", name=wanted, names=names))
    return read_source(paths[0].resolve())


def read_source(path: Path) -> Source:
    """Read a script in jupytext's percent format, where `# %% key [markdown]` opens prose."""
    cells = jupytext.reads(read_text(path), fmt="py:percent").cells
    above, count = "top", 0
    for cell in cells:
        key = cell.metadata.pop("title", None)
        for layout in ("cell_marker", "lines_to_next_cell", "lines_to_end_of_cell_marker"):
            cell.metadata.pop(layout, None)
        if (key or cell.cell_type == "markdown") and not _KEY.fullmatch(key or ""):
            raise StatkitError(
                _(
                    "{path}: the cell that begins {start!r} needs a key of small letters, digits "
                    "and hyphens, as in: # %% my-key [markdown]",
                    path=path,
                    start=cell.source[:40],
                )
            )
        above, count = (key, 0) if key else (above, count + 1)
        cell.id = key or f"{above}--{count}"
        cell.source = cell.source.strip("\n")
    refuse_repeats(path, [cell.id for cell in cells if "--" not in cell.id])
    return Source(path, cells)


def read_translation(path: Path) -> dict[str, Section]:
    """Read the sections of a translation, by key. A file that is not there has none."""
    parts = MARK.split(read_text(path))[1:] if path.exists() else []
    keys, digests, texts = parts[0::3], parts[1::3], parts[2::3]
    refuse_repeats(path, keys)
    return {k: Section(text.strip(), d) for k, d, text in zip(keys, digests, texts, strict=True)}


def refuse_repeats(path: Path, keys: list[str]) -> None:
    if repeated := [key for key, count in Counter(keys).items() if count > 1]:
        raise StatkitError(
            _("{path}: the key {keys} is used twice. Rename one.", path=path, keys=listed(repeated))
        )
