"""Time `nbgrader autograde` in a course of ours, beside plain nbgrader on the same notebooks.

python -m benchmarks.grading [STUDENTS]
"""

import itertools
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook
from nbgrader.utils import is_solution

from statkit.course.grading.course import init
from statkit.course.grading.rehearse import answer, read_trials


def nbgrader(root: Path, *arguments: str) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "nbgrader", *arguments]
    subprocess.run(command, cwd=root, check=True, capture_output=True)
    return time.perf_counter() - start


def hand_in(root: Path, stem: str, students: int) -> None:
    """The solution and the rehearsal's answers in turn, in a notebook unlike any other."""
    name, file = f"{stem}-en", f"{stem}.ipynb"
    source, released = (nbformat.read(root / at / name / file, 4) for at in ("source", "release"))
    solved = {cell.id: cell.source for cell in source.cells if is_solution(cell)}
    trials = read_trials(root / "rehearsal" / f"{stem}.toml")
    del trials["blank"]
    for number, trial in zip(range(students), itertools.cycle(trials.values())):
        answers = solved | trial.get("answers", {})
        nb = answer(released, {key: f"{text}\n# {number}" for key, text in answers.items()})
        (folder := root / "submitted" / f"student-{number}" / name).mkdir(parents=True)
        nbformat.write(nb, folder / file)


def points(root: Path, name: str) -> dict[str, float]:
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as gradebook:
        return {each.student_id: each.score for each in gradebook.assignment_submissions(name)}


def time_grading(students: int, stem: str = "1-dummy-variables") -> None:
    name = f"{stem}-en"
    with tempfile.TemporaryDirectory() as scratch:
        ours, plain = Path(scratch, "ours"), Path(scratch, "plain")
        init(ours)
        nbgrader(ours, "generate_assignment", name)
        hand_in(ours, stem, students)
        shutil.copytree(ours, plain)
        (plain / "nbgrader_config.json").unlink()
        (plain / "nbgrader_config.py").write_text('c.CourseDirectory.course_id = "regression"\n')
        for root in (ours, plain):
            print(f"{root.name}: {nbgrader(root, 'autograde', name):.1f} s")
        print("The same points:", points(ours, name) == points(plain, name))


if __name__ == "__main__":
    time_grading(int(sys.argv[1]) if sys.argv[1:] else 100)
