"""The three questions on earlier lessons that a lesson opens with."""

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from statkit.base.language import _
from statkit.course import prose
from statkit.course.questions.question import PUBLISHED, Question
from statkit.course.questions.showing import on_paper, solved


def add_recall(notebook: NotebookNode, earlier: list[list[Question]]) -> None:
    """Ask about the last lesson, the one before, and one from long ago, below the first code.

    The cell is plain text, so it works wherever a notebook can be read.
    """
    turn = len(earlier)
    lessons = [[q for q in each if "alt" not in q.parts] for each in earlier]
    lessons = list(filter(None, lessons))
    blocks: list[str] = []
    for at in (len(lessons) - 1, len(lessons) - 2, len(lessons) // 2 - 1) if lessons else ():
        if left := lessons[max(at, 0)]:
            question = left.pop((turn + 2 * len(blocks)) % len(left))
            draw = question.draw(PUBLISHED[turn % len(PUBLISHED)])
            answer = prose.fold_out(_("Worked solution"), solved(draw, True), "recall")
            label = _("Question {n}", n=len(blocks) + 1)
            blocks.append(f"**{label}**\n\n{on_paper(draw)}\n\n{answer}")
    if blocks:
        advice = _("Answer from memory, on paper, before you open a solution.")
        text = "\n\n".join([f"## {_('Do you remember?')}", advice, *blocks])
        kinds = [cell.cell_type for cell in notebook.cells]
        notebook.cells.insert(kinds.index("code") + 1, new_markdown_cell(text, id="recall--0"))
