"""Turn an assignment's source into the notebook that nbgrader expects in `source/`."""

from nbformat import NotebookNode
from nbgrader.nbgraderformat import SCHEMA_VERSION

from statkit.course.glossary import Term
from statkit.course.source import Source
from statkit.course.translate import translate


def teachers_notebook(source: Source, language: str, glossary: list[Term]) -> NotebookNode:
    """Give each cell its nbgrader role.

    Code with a solution region is an answer. With `points=`, code is a test and prose a written
    answer. Prose whose key ends in "rubric" is for the teacher. The rest is read-only.
    """
    cells = [_with_role(cell.copy()) for cell in source.cells]
    nb = translate(Source(source.path, cells), language, glossary)
    nb.cells, translated = [], nb.cells
    for cell in translated:
        if cell.cell_type == "markdown" and cell.id.endswith("rubric"):
            # It joins its question, since a cell of its own would be released as an empty one.
            scheme = ["<!-- BEGIN MARK SCHEME -->", cell.source, "<!-- END MARK SCHEME -->"]
            nb.cells[-1].source += "\n\n" + "\n\n".join(scheme)
        else:
            nb.cells.append(cell)
    return nb


def _with_role(cell: NotebookNode) -> NotebookNode:
    metadata = dict(cell.metadata)
    points = metadata.pop("points", None)
    graded = points is not None
    answer = graded if cell.cell_type == "markdown" else "BEGIN SOLUTION" in cell.source
    role = {"grade_id": cell.id, "grade": graded, "solution": answer, "locked": not answer}
    role |= {"task": False, "schema_version": SCHEMA_VERSION} | (
        {"points": points} if graded else {}
    )
    if graded and not answer:
        metadata["tags"] = ["raises-exception"]  # so that Run All goes on past a failed test
    cell.metadata = NotebookNode(metadata, nbgrader=NotebookNode(role))
    return cell
