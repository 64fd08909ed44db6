"""Keep the pages in feedback/ equal to the gradebook."""

import json
import shutil
from collections.abc import Iterator

from statkit.base.language import _
from statkit.course.grading import feedback, marks
from statkit.course.grading.execute import Results
from statkit.course.grading.submissions import Course, Graded, Submission, write
from statkit.course.grading.work import digest
from statkit.course.speaking import speaking


def update_feedback(course: Course, submissions: list[Submission], create: bool = False) -> None:
    """Rewrite the pages that are out of date, and remove those of work that has been replaced."""
    due = {}
    for submission in submissions:
        if not (create or submission.feedback.exists()):
            continue
        if not submission.is_current():
            shutil.rmtree(submission.feedback, ignore_errors=True)
            continue
        entry = marks.enter(submission)
        submission.copy_receipts(submission.feedback)
        for graded in submission.works:
            result = feedback.Result.of(marks.notebook_of(entry, graded), graded.notes())
            stamp, is_whole = digest(graded.fingerprint, result), graded.page.is_file()
            is_whole = is_whole and graded.page.with_suffix(".ipynb").is_file()
            if not is_whole or stamp.encode() not in graded.page.read_bytes():
                due[graded] = result, stamp
    for graded, outputs in run_visible(course, list(due)):
        with speaking(graded.work.language):
            page, notebook = feedback.render(graded.work.nb, outputs, *due[graded])
        write(graded.page.with_suffix(".ipynb"), notebook.encode())
        write(graded.page, page.encode())


def run_visible(course: Course, works: list[Graded]) -> Iterator[tuple[Graded, Results]]:
    """The results without the hidden tests, which a traceback or the student's code could quote."""
    unrun = []
    for graded in works:
        kept = json.loads(graded.outputs.read_bytes()) if graded.outputs.is_file() else {}
        if graded.fingerprint in kept:
            yield graded, kept[graded.fingerprint]
        else:
            unrun.append(graded)
    jobs = [graded.work.job(graded.work.nb) for graded in unrun]
    for number, outputs in course.runner.run(jobs, course.root, _("Feedback")):
        write(unrun[number].outputs, json.dumps({unrun[number].fingerprint: outputs}).encode())
        yield unrun[number], outputs
