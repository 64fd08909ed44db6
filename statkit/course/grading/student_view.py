"""What a student gets to see: the released notebook and the feedback."""

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearSolutions
from nbgrader.utils import has_failed, is_solution

from statkit.base.language import _
from statkit.course.grading.execute import RunApart, failure, is_test
from statkit.course.grading.notes import in_language_of


class TranslatedStubs(ClearSolutions):
    """Replace the solutions by a prompt in the assignment's language."""

    def preprocess(self, nb: NotebookNode, resources: dict) -> tuple[NotebookNode, dict]:
        with in_language_of(resources):
            self.text_stub = _("Write your answer here.")
            prompt = _("Replace the next line with your code.")
        # With no error raised, the test can say in that language that nothing was returned.
        self.code_stub = {"python": f"# {prompt}\n..."}
        return super().preprocess(nb, resources)


class RunWithoutSecrets(RunApart):
    """Make the feedback's outputs anew, in a kernel that never sees a hidden test.

    The outputs from grading can quote one, in a traceback or because the student printed it.
    """

    def preprocess(self, nb: NotebookNode, resources: dict) -> tuple[NotebookNode, dict]:
        failed = [cell for cell in nb.cells if is_test(cell) and has_failed(cell)]
        clearers = [ClearHiddenTests(parent=self), ClearMarkScheme(parent=self)]
        for cell in nb.cells:
            if "nbgrader" in cell.metadata and not is_solution(cell):  # the teacher's cells
                for clearer in clearers:
                    clearer.preprocess_cell(cell, resources, 0)
        super().preprocess(nb, resources)
        with in_language_of(resources):
            message = _(
                "Your code passes the test shown here, but not the hidden test on other data. "
                "Does it work from its arguments alone, in every case that the task describes?"
            )
        for cell in failed:
            if not has_failed(cell):
                cell.outputs.append(failure(message))
        return nb, resources
