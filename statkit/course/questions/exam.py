"""`statkit exam`: papers in several versions, each with a key, as files that need no other."""

import base64
import io
import re
from collections import Counter
from html import escape
from pathlib import Path

import numpy as np
from fontTools import subset

from statkit.base.errors import StatkitError, listed
from statkit.base.language import _, get_language
from statkit.course.plan import read_text
from statkit.course.publishing.files import write
from statkit.course.questions.question import PUBLISHED, TRIES, Draw, Question
from statkit.course.questions.reading import formula_sheet, read_questions
from statkit.course.questions.showing import html, on_paper, solved

_HERE = Path(__file__).parent
_STATIC = _HERE.parent / "publishing/static"


def numbered(folders: list[Path], wanted: str) -> list[Path]:
    """The lessons in a list such as "1-4,7". A range passes over those that are left out."""
    numbers = {each: int(n[0]) for each in folders if (n := re.match(r"\d+", each.name))}
    chosen = set()
    for span in wanted.split(","):
        ends = re.fullmatch(r" *(\d+)(?:[-–](\d+))? *", span)
        found = ends and {
            f for f, n in numbers.items() if int(ends[1]) <= n <= int(ends[2] or ends[1])
        }
        if not found:
            raise StatkitError(
                _(
                    "'{span}' names no lesson. Write as in 1-4,7. The lessons are {numbers}.",
                    span=span,
                    numbers=", ".join(map(str, numbers.values())),
                )
            )
        chosen |= found
    return sorted(chosen)


def write_exam(
    out: Path, name: str, lessons: list[Path], versions: int, count: int, seed: int
) -> None:
    """Write the papers and keys in the current language. All versions ask the same kinds."""
    if not (1 <= versions <= 30 and count >= 1 and seed >= 0):
        raise StatkitError(
            _("Ask for 1 to 30 versions, at least 1 question, and a seed from 0 up.")
        )
    questions = _chosen([q for each in lessons for q in read_questions(each)], count, seed)
    if not questions:
        raise StatkitError(_("These lessons have no questions.py. Choose others."))
    sheet = html(f"# {_('Formula sheet')}", *map(formula_sheet, lessons))
    papers = zip(*(_unpublished(each, versions, seed) for each in questions), strict=True)
    bodies = {}
    for version, draws in enumerate(papers, start=1):
        paper, key = _paper(draws, name, version), _key(draws, name, version)
        bodies[f"exam-{version}.html"] = f'{paper}<div class="sheet">{sheet}</div>'
        bodies[f"key-{version}.html"] = key
    head = _head(name, "".join(bodies.values()))
    pages = {out / file: f"{head}<body>{body}</body></html>\n" for file, body in bodies.items()}
    older = [*out.glob("exam-*.html"), *out.glob("key-*.html")]
    if others := sorted(path.name for path in older if read_text(path) != pages.get(path)):
        raise StatkitError(
            _(
                "{path} holds another exam: {names}. Name a new folder.",
                path=out,
                names=listed(others),
            )
        )
    for path, page in pages.items():
        write(path, page)


def _chosen(questions: list[Question], count: int, seed: int) -> list[Question]:
    """Spread the questions evenly over the lessons, and then over the five kinds."""
    left = [questions[at] for at in np.random.default_rng(seed).permutation(len(questions))]
    used: Counter[str] = Counter()
    for _question in range(min(count, len(left))):
        best = min(left, key=lambda each: (used[each.lesson], used[each.kind]))
        used.update([best.lesson, best.kind])
        left.remove(best)
    return [each for each in questions if each not in left]


def _unpublished(question: Question, versions: int, seed: int) -> list[Draw]:
    """A draw for each version, unlike the others and unlike all that students have seen."""
    seen, draws = {question.draw(each).identity() for each in PUBLISHED}, []
    for attempt in range(1, 5 * TRIES):
        draw = question.draw(seed, attempt)
        if draw.identity() not in seen:
            seen.add(draw.identity())
            draws.append(draw)
        if len(draws) == versions:
            return draws
    raise StatkitError(
        _("{name} has too few different draws. Vary its numbers more.", name=question.name)
    )


def _paper(draws: tuple[Draw, ...], name: str, version: int) -> str:
    rules = _(
        "You may use a pocket calculator and the formula sheet at the end. Show your "
        "calculations. Where there are choices, circle the one that is best."
    )
    answer = f'<div class="room"></div><p class="line">{_("Answer")}:</p>'
    lines = '<p class="line">&nbsp;</p>' * 4
    top = f'<p class="line">{_("Name or exam code")}:</p><p>{rules}</p>'
    ends = [answer if d.is_number else lines * ("rubric" in d.question.parts) for d in draws]
    return _sections(draws, f"{name}: {_('Exam, version {n}', n=version)}", top, ends)


def _key(draws: tuple[Draw, ...], name: str, version: int) -> str:
    top = html(_("A calculation earns one point for the method and one for the number."))
    ends = [f'<div class="solved">{html(solved(draw, True))}</div>' for draw in draws]
    return _sections(draws, f"{name}: {_('Key, version {n}', n=version)}", top, ends)


def _sections(draws: tuple[Draw, ...], title: str, top: str, ends: list[str]) -> str:
    total = sum(draw.question.points for draw in draws)
    text = f"<h1>{escape(title)}</h1><p>{_('Maximum points')}: {total}</p>{top}"
    for number, (draw, end) in enumerate(zip(draws, ends, strict=True), start=1):
        points = _("{n} p", n=draw.question.points)
        heading = f"<h2>{_('Question {n}', n=number)} <small>{points}</small></h2>"
        text += f"\n<section>{heading}{html(on_paper(draw))}{end}</section>"
    return text


def _head(name: str, text: str) -> str:
    """The styles, fonts and scripts. Of the Hangul font, only the letters in `text` are kept."""
    options, hangul = subset.Options(name_IDs=["*"]), io.BytesIO()
    cutter = subset.Subsetter(options)
    cutter.populate(text=text)
    with subset.load_font(_HERE.parents[1] / "plots/fonts/StatkitSans.otf", options) as font:
        cutter.subset(font)
        subset.save_font(font, hangul, options)

    def embedded(found: re.Match[str]) -> str:
        is_katex = found[1].endswith("woff2")
        font = (_STATIC / "katex" / found[1]).read_bytes() if is_katex else hangul.getvalue()
        return f"src:url(data:font/{found[2]};base64,{base64.b64encode(font).decode()})"

    sheets = (_STATIC / "katex/katex.min.css", _STATIC / "course.css", _HERE / "exam.css")
    style = "".join(map(read_text, sheets))
    style = re.sub(r'src: ?url\("?([^")]+\.(woff2|otf))[^;}]*', embedded, style)
    script = "\n".join(read_text(_STATIC / each) for each in ("katex/katex.min.js", "typeset.js"))
    return (
        f'<!doctype html>\n<html lang="{get_language()}"><head><meta charset="utf-8">'
        f"<title>{escape(name)}</title><style>{style}</style><script>{script}</script></head>\n"
    )
