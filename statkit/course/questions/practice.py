"""The site's practice page. Every draw and verdict is made here, so the page needs no Python."""

import json
from html import escape
from pathlib import Path
from typing import Any

from statkit.base.language import _
from statkit.course.plan import read_text
from statkit.course.publishing.files import write
from statkit.course.questions.question import PUBLISHED, Draw
from statkit.course.questions.reading import read_questions
from statkit.course.questions.showing import asked, choices, html, solved
from statkit.teaching.exercise import Exercise, exercise


def practice_page(titles: dict[Path, str], site: Path) -> str:
    """The page's Markdown, or nothing if no lesson has questions. Its data go under `site`."""
    boxes = []
    for folder, title in titles.items():
        questions = read_questions(folder)
        for question in questions:
            draws = json.dumps([card(question.draw(s)) for s in PUBLISHED], ensure_ascii=False)
            write(site / f"practice/{question.name}.js", f'DRAWS["{question.name}"] = {draws};')
        if kinds := escape(json.dumps([question.name for question in questions])) * bool(questions):
            box = f'<input type="checkbox" value="{escape(folder.name)}" data-kinds="{kinds}">'
            boxes.append(f"<label>{box} <span>{escape(title)}</span> <small></small></label>")
    if not boxes:
        return ""
    for name in ("practice.js", "practice.css"):
        write(site / "practice" / name, read_text(Path(__file__).with_name(name)))
    words = {
        "type": _("Type one number, with no unit."),
        "choose": _("Choose at least one lesson."),
        "offline": _("The question could not be fetched. Check your connection."),
    }
    about = _("What you miss comes back with new numbers. This browser remembers how you did.")
    return f"""# {_("Practice")}

{about}

<div id="quiz" class="no-search" data-words="{escape(json.dumps(words))}">
<link rel="stylesheet" href="practice/practice.css">
<details><summary>{_("Lessons")}</summary>{"".join(boxes)}</details>
<form><div id="asked"></div><div id="fields"></div><div id="verdict" role="status"></div>
<div id="solved"></div><p>
<button id="check">{_("Check")}</button>
<button type="button" id="show">{_("Worked solution")}</button>
<button type="button" id="knew">{_("I had every point")}</button>
<button type="button" id="missed">{_("I missed something")}</button>
<button type="button" id="next">{_("Next")}</button></p></form>
<script src="practice/practice.js"></script>
</div>"""


def card(draw: Draw) -> dict[str, Any]:
    """A draw as the page needs it. The first verdict that fits an answer is shown."""
    label, verdicts = _("Your answer:"), []
    fields = f'<label>{label} <textarea rows="4"></textarea></label>'
    if draw.is_number:
        fields = f'<label>{label} <input name="answer" autocomplete="off"></label>'
        checker, unit = checker_of(draw), 10.0**-draw.decimals
        right, *wrong = draw.numbers().values()
        tried = [(number, unit / 2) for number in (right, *wrong, right - unit, right + unit)]
        for number, reach in [*tried, (1e99, 1e300)]:
            said, middle = checker.check(number), round(number, draw.decimals)
            fits = {"low": middle - reach * 1.000001, "high": middle + reach * 1.000001}
            verdicts.append(fits | _verdict(said.correct, said.message))
    elif options := choices(draw):
        fields = ""
        for number, (name, (text, why)) in enumerate(options.items()):
            fields += (
                f'<label><input type="radio" name="answer" value="{number}">{html(text)}</label>'
            )
            fits = {"low": number, "high": number}
            verdicts.append(fits | _verdict(name == draw.value("answer"), why))
    texts = {"asked": html(asked(draw)), "fields": fields, "solved": html(solved(draw))}
    return texts | {"verdicts": verdicts}


def checker_of(draw: Draw) -> Exercise:
    """A numeric draw as one of the course's exercises."""
    numbers = draw.numbers()

    @exercise(hint="", why="", decimals=draw.decimals)
    def answer() -> float:
        return numbers["answer"]

    for name in draw.question.named("mistake"):
        answer.mistake(draw.say(f"mistake {name}"))(_constant(numbers[name]))
    return answer


def _constant(number: float) -> Any:
    return lambda: number


def _verdict(right: bool, message: str) -> dict[str, Any]:
    if right or message == _("That is not the answer. The hint may help."):  # there is no hint
        message = ""
    verdict = f"✓ {_('Correct.')}" if right else f"✗ {_('Not yet.')}"
    return {"right": right, "said": html(f"**{verdict}** {message}")}
