"""Grade what has changed since the last time. A zero that may be undeserved awaits the teacher."""

import nbformat
from nbformat.v4 import new_markdown_cell
from nbgrader.preprocessors import LimitOutput

from statkit.base.language import N_, _
from statkit.course.grading import marks
from statkit.course.grading.execute import Results, code_cells, fill_in, is_given, is_test
from statkit.course.grading.hand_back import run_visible
from statkit.course.grading.handouts import key_of
from statkit.course.grading.restore import inert_markdown
from statkit.course.grading.submissions import Course, Graded, Submission, write
from statkit.course.speaking import speaking

GIVEN = N_("One of your own cells failed before {about}. The next autograde tries again.")
MISSING = N_("The code needs a package or file that is not here. Give {about} its points by hand.")
CRASHED = N_("Only the hidden part of {about} crashed. Give it its points by hand.")


def autograde(
    course: Course, submissions: list[Submission], force: bool = False
) -> list[Submission]:
    """Bring the gradebook up to date for these, and return those whose code had to be run."""
    stale = []
    for submission in submissions:
        if not submission.folders:
            marks.retire(submission)
        elif force or not bring_up_to_date(submission) or any(map(_is_unsure, submission.works)):
            stale.append(submission)

    works = [graded for submission in stale for graded in submission.works]
    jobs = [graded.work.job(graded.work.unabridged()) for graded in works]
    crashed: dict[Graded, Results] = {}
    for number, results in course.runner.run(jobs, course.root, _("Grading")):
        works[number].outputs.unlink(missing_ok=True)
        if CRASHED in _doubts(works[number], results).values():
            crashed[works[number]] = results
        else:
            _save(works[number], results)
    for graded, visible in run_visible(course, list(crashed)):
        _save(graded, crashed[graded], visible)
    return stale


def bring_up_to_date(submission: Submission) -> bool:
    """Do so if no code needs to be run, and say whether that was the case."""
    if not submission.is_current():
        return False
    marks.settle(submission, marks.enter(submission))
    submission.copy_receipts(submission.autograded)
    return True


def _is_unsure(graded: Graded) -> bool:
    if "doubts" in graded.record or not graded.last:
        return GIVEN in graded.record.get("doubts", {}).values()
    # Formats 1 and 2 recorded no doubts, so their crashes are looked at once more.
    outputs = [output for cell in filter(is_test, graded.last.cells) for output in cell.outputs]
    return any(o.get("ename") not in (None, "AssertionError", "WrongAnswer") for o in outputs)


def _doubts(graded: Graded, results: Results, visible: Results | None = None) -> dict[str, str]:
    """For each failed test that may be no fault of the student's, the reason to think so."""
    doubts, given_failed, is_missing = {}, False, False
    for number, cell in enumerate(code_cells(graded.work.nb)):
        result = results[number] if number < len(results) else {}
        if result.get("status") == "ok":
            continue
        given_failed |= bool(result) and is_given(cell)
        is_missing |= result.get("cause") == "missing"
        if not is_test(cell) or (result.get("cause") == "wrong" and not given_failed):
            continue
        if given_failed or is_missing:
            doubts[key_of(cell)] = GIVEN if given_failed else MISSING
        elif visible is None or any(r.get("status") == "ok" for r in visible[number : number + 1]):
            doubts[key_of(cell)] = CRASHED
    return doubts


def _save(graded: Graded, results: Results, visible: Results | None = None) -> None:
    submission, nb = graded.submission, graded.work.unabridged()
    entry = marks.enter(submission)
    with speaking(graded.work.language):
        stops = [note.message for note in fill_in(nb, results)]
        graded.record = marks.record_run(graded, nb, entry)
        graded.record.update(stops=stops, doubts=_doubts(graded, results, visible))
        said = [str(note) for note in graded.notes()]
    marks.settle(submission, entry)
    submission.copy_receipts(submission.autograded)
    nb.cells[:0] = [new_markdown_cell(f"> ⚠ {inert_markdown(note)}") for note in said]
    nb.metadata.update(statkit_notes=said, statkit_grading=graded.record)
    nb.nbformat_minor = 5  # the new cells have ids
    for number, cell in enumerate(nb.cells):
        cell.id = f"cell-{number}"
    LimitOutput(config=submission.course.config).preprocess(nb, {})
    # The notebook comes last: its fingerprint vouches for what is in the gradebook.
    write(graded.path, nbformat.v4.writes(nb).encode())
