"""What the last build found, kept so that a change of wording needs no kernel."""

import json
import sys
from contextlib import suppress
from pathlib import Path

from statkit.course.execute import Outcome, Step
from statkit.course.slides import built_slides
from statkit.course.source import lesson_paths
from statkit.course.version import digest, digest_of_files

LIBRARY = Path(__file__).parents[1]


class Memory:
    """Each notebook's last run and last text, under fingerprints of all that they depend on."""

    def __init__(self, lectures: Path, afresh: bool) -> None:
        self._lectures, self._afresh = lectures, afresh
        packages = {path.name for folder in sys.path for path in Path(folder).glob("*.dist-info")}
        code = digest_of_files([*LIBRARY.rglob("*"), *lectures.glob("*/exercises.py")])
        self._setting = (sys.version, sorted(packages), code)
        names = [path.parent.name for path in lesson_paths(lectures)]
        shared = [*lectures.glob("*.toml"), *lectures.glob("*/questions*")]
        self._shared = (self._setting, names, digest_of_files(shared))
        # Taken now, so that a file saved during the build does not count as built.
        self._sources = {name: digest_of_files((lectures / name).glob("*")) for name in names}

    def is_current(self, notebook: Path) -> bool:
        """Whether the notebook and its slides are what their present sources were built into."""
        files = [notebook, built_slides(self._lectures, notebook.parent.name, notebook.stem)]
        with suppress(OSError, ValueError):
            mark = self._mark(notebook, "".join(f.read_text("utf-8") for f in files if f.exists()))
            return not self._afresh and self._path(notebook, "built").read_text("utf-8") == mark
        return False

    def note(self, notebook: Path, text: str) -> None:
        self._keep(notebook, "built", self._mark(notebook, text))

    def run(self, notebook: Path, steps: list[Step]) -> list[Outcome]:
        """Recall what these steps gave, or else run them."""
        key = digest(repr((self._setting, steps)))
        if not self._afresh:
            with suppress(OSError, ValueError, KeyError):  # absent, cut short, or of another run
                runs = json.loads(self._path(notebook, "run").read_bytes())
                return [Outcome(**outcome) for outcome in runs[key]]

        from statkit.course import kernel  # slow to import

        outcomes = kernel.run(steps)
        self._keep(notebook, "run", json.dumps({key: outcomes}, default=vars))
        return outcomes

    def _mark(self, notebook: Path, text: str) -> str:
        return digest(repr((self._shared, self._sources[notebook.stem], text)))

    def _path(self, notebook: Path, kind: str) -> Path:
        return self._lectures / notebook.stem / "__pycache__" / f"{notebook.parent.name}.{kind}"

    def _keep(self, notebook: Path, kind: str, text: str) -> None:
        path = self._path(notebook, kind)
        with suppress(OSError):  # a read-only clone can still be checked
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8")
