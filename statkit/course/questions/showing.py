"""A draw and its solution as Markdown, for notebooks, the practice page and exams alike."""

import base64
from string import ascii_lowercase

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from statkit.base.language import _
from statkit.course.questions.question import Draw

_MARKDOWN = MarkdownIt("commonmark").enable("table")
_MARKDOWN.use(dollarmath_plugin, double_inline=True, allow_labels=False)
_pictures: dict[object, str] = {}  # they have no words, so one serves every language


def html(*blocks: str) -> str:
    return _MARKDOWN.render("\n\n".join(blocks))


def asked(draw: Draw) -> str:
    """The question and its picture, without the choices."""
    blocks = [draw.say("question"), _picture(draw) if "picture" in draw.values else ""]
    if draw.is_number:
        forms = [_("Answer with a whole number."), _("Answer with one decimal.")]
        several = _("Answer with {n} decimals.", n=draw.decimals)
        blocks.append(f"*{forms[draw.decimals] if draw.decimals < 2 else several}*")
    return "\n\n".join(filter(None, blocks))


def choices(draw: Draw) -> dict[str, tuple[str, str]]:
    """Each choice's lettered text, and what to tell a student who picks it wrongly."""
    found = {}
    for letter, name in zip(ascii_lowercase, draw.question.named("choice"), strict=False):
        text, _arrow, why = draw.say(f"choice {name}").partition("=>")
        found[name] = f"**{letter.upper()}.** {text.strip()}", why.strip()
    return found


def on_paper(draw: Draw) -> str:
    return "\n\n".join([asked(draw), *(text for text, _why in choices(draw).values())])


def solved(draw: Draw, with_mistakes: bool = False) -> str:
    """The answer and the worked solution, or a model answer and its rubric."""
    solution = draw.say("solution")
    if "rubric" in draw.question.parts:
        rubric = f"{_('One point for each:')}\n\n{draw.say('rubric')}"
        return f"**{_('Model answer')}:** {solution}\n\n{rubric}"
    shown = {name: f"{number:z.{draw.decimals}f}" for name, number in draw.numbers().items()}
    answer = shown.pop("answer") if shown else choices(draw)[draw.value("answer")][0]
    blocks = [f"**{_('Answer')}:** {answer}", solution]
    if shown and with_mistakes:
        lines = [f"- **{text}**: {draw.say(f'mistake {name}')}" for name, text in shown.items()]
        blocks += [_("Likely mistakes:"), "\n".join(lines)]
    return "\n\n".join(blocks)


def _picture(draw: Draw) -> str:
    from statkit.plots.picture import img, small_png  # a build draws no question's picture
    from statkit.plots.style import CourseFigure, course_style

    key = draw.question.function, draw.seed
    if key not in _pictures:
        with course_style():
            figure = CourseFigure((4.6, 2.8), dpi=160)  # its text can be read on a phone
            draw.values["picture"](figure.subplots(1, draw.values.get("panels", 1)))
            _pictures[key] = base64.b64encode(small_png(figure)).decode()
    return img(_pictures[key], " ".join(draw.say("alt").split()))
