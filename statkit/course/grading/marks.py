"""Keep the gradebook true to the work: a mark lasts as long as the answer that it was given to."""

import json
import logging
import shutil
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.api import SubmittedAssignment, SubmittedNotebook
from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import determine_grade, is_grade

from statkit.course.grading.execute import is_test
from statkit.course.grading.handouts import key_of
from statkit.course.grading.student_view import without_prompts
from statkit.course.grading.submissions import Graded, Submission, read_autograded, write
from statkit.course.grading.work import by_task, digest

MARKING = ("auto_score", "manual_score", "extra_credit", "needs_manual_grade")


def notebook_of(entry: SubmittedAssignment, graded: Graded) -> SubmittedNotebook:
    return next(notebook for notebook in entry.notebooks if notebook.name == graded.name)


def record_run(graded: Graded, nb: NotebookNode, entry: SubmittedAssignment) -> dict[str, Any]:
    """Enter the tests' points, withdraw outdated marks, and return what to remember of it."""
    notebook = notebook_of(entry, graded)
    grades = {grade.name: grade for grade in notebook.grades}
    comments = {comment.name: comment for comment in notebook.comments}
    earlier = dict(graded.record.get("earlier", {}))
    before, now = _answers(graded.last) if graded.last else {}, _answers(nb)

    for key in (key for key in now if before.get(key, now[key]) != now[key]):
        withdrawn = []
        if (grade := grades.get(key)) and (grade.manual_score is not None or grade.extra_credit):
            withdrawn.append(f"{grade.score:g} / {grade.max_score:g}")
            grade.manual_score = grade.extra_credit = None
        if (comment := comments.get(key)) and comment.manual_comment:
            withdrawn.append(f"“{comment.manual_comment}”")
            comment.manual_comment = None
        if withdrawn:
            earlier[key] = f"{key}: {', '.join(withdrawn)}"

    if graded.last:  # first, so that an interruption loses no mark
        stored = json.loads(graded.path.read_bytes())
        ahead = graded.record | {"fingerprint": "", "earlier": earlier}
        stored["metadata"]["statkit_grading"] = ahead
        write(graded.path, json.dumps(stored).encode())

    doubtful = set() if graded.last else set(grades)  # nothing shows what was marked
    for cell in filter(is_test, nb.cells):
        grade, points = grades[key_of(cell)], determine_grade(cell)[0]
        if grade.auto_score != points:
            doubtful.add(grade.name)
        grade.auto_score = points
    to_read = {
        "to_read": digest(graded.work.ungraded, [note for note in graded.work.notes if note.holds]),
        "remarks": digest(graded.work.remarks),
    }
    if any(graded.record.get(name, value) != value for name, value in to_read.items()):
        doubtful.add(_last_graded(nb))
    for key in doubtful & set(grades):  # Formgrader keeps the mark, and offers "Resolve"
        grades[key].needs_manual_grade = True
    return {"fingerprint": graded.fingerprint, "earlier": earlier, **to_read}


def settle(submission: Submission, entry: SubmittedAssignment) -> None:
    """Enter all that needs no code to be run: what awaits a mark, the time and the penalty."""
    entry.timestamp = submission.time
    for graded in submission.works:
        work, notebook = graded.work, notebook_of(entry, graded)
        waiting = {*graded.record.get("earlier", {}), *graded.record.get("doubts", {})}
        blank = set() if work.remarks else work.unanswered - work.elsewhere
        if any(note.holds for note in work.notes):
            waiting.add(_last_graded(work.nb))
        for grade in notebook.grades:
            if not is_test(work.handout.cells[grade.name]):
                grade.auto_score = 0 if grade.name in blank else None
            if grade.manual_score is None:
                grade.needs_manual_grade = grade.auto_score is None or grade.name in waiting
        for comment in notebook.comments:
            comment.auto_comment = None  # nbgrader's "No response." would pass for the teacher's
    _penalise(submission, entry)
    submission.course.gradebook.db.commit()


def _penalise(submission: Submission, entry: SubmittedAssignment) -> None:
    """nbgrader does this before the marking, which would leave a late student those points."""
    step = AssignLatePenalties(config=submission.course.config)
    step.init_plugin()
    if not entry.duedate and getattr(step.plugin_inst, "penalty_method", None) == "none":
        return  # which keeps a penalty that was entered by hand
    step.plugin_inst.log = logging.getLogger(__name__)  # or it names its method for every student
    for notebook in entry.notebooks:
        penalty, plugin = None, step.plugin_inst
        if (late := entry.total_seconds_late) > 0:
            submission.course.gradebook.db.flush()
            submission.course.gradebook.db.refresh(notebook)
            penalty = plugin.late_submission_penalty(submission.student, notebook.score, late)
        notebook.late_submission_penalty = penalty and min(max(penalty, 0), notebook.score)


def retire(submission: Submission) -> None:
    """Take a submission whose files are gone out of the gradebook, keeping its marks aside."""
    if not (entry := submission.entry):
        return
    marks = {
        notebook.name: {
            "grades": {g.name: {m: getattr(g, m) for m in MARKING} for g in notebook.grades},
            "comments": {comment.name: comment.manual_comment for comment in notebook.comments},
        }
        for notebook in entry.notebooks
    }
    if not _is_new(entry):
        _copy_notebooks(submission.autograded, submission.kept)
        write(submission.kept / "marks.json", json.dumps(marks, ensure_ascii=False).encode())
    shutil.rmtree(submission.feedback, ignore_errors=True)
    submission.course.gradebook.remove_submission(submission.assignment, submission.student)
    shutil.rmtree(submission.autograded, ignore_errors=True)


def enter(submission: Submission) -> SubmittedAssignment:
    """The gradebook's entry. If the files have been away, it gets their marks back."""
    gradebook, kept = submission.course.gradebook, submission.kept / "marks.json"
    if (entry := submission.entry) and not entry.notebooks:  # its removal was interrupted
        gradebook.remove_submission(submission.assignment, submission.student)
    if not (entry and entry.notebooks):
        gradebook.update_or_create_student(submission.student)
        entry = gradebook.add_submission(submission.assignment, submission.student)
    if kept.is_file() and _is_new(entry):
        marks = json.loads(kept.read_bytes())
        _copy_notebooks(submission.kept, submission.autograded)
        for graded in (each for each in submission.works if each.name in marks):
            graded.last, graded.record = read_autograded(graded.path)
            for grade in notebook_of(entry, graded).grades:
                for name, value in marks[graded.name]["grades"].get(grade.name, {}).items():
                    setattr(grade, name, value)
            for comment in notebook_of(entry, graded).comments:
                comment.manual_comment = marks[graded.name]["comments"].get(comment.name)
        gradebook.db.commit()
    return entry


def _is_new(entry: SubmittedAssignment) -> bool:
    grades = [grade for notebook in entry.notebooks for grade in notebook.grades]
    return all(grade.auto_score is None and grade.manual_score is None for grade in grades)


def _copy_notebooks(source: Path, target: Path) -> None:
    for path in source.glob("*.ipynb"):
        write(target / path.name, path.read_bytes())


def _answers(nb: NotebookNode) -> dict[str, list[str]]:
    """What the student wrote for each task. An import in a locked cell is no new answer."""
    return {
        key: [
            text
            for cell in cells
            if (text := without_prompts(cell.source)) and not cell.metadata.get("salvaged")
        ]
        for key, cells in by_task(nb).items()
    }


def _last_graded(nb: NotebookNode) -> str:
    return next((key_of(cell) for cell in reversed(nb.cells) if is_grade(cell)), "")
