"""What every kind of question must pass. One lesson: `pytest THIS_FILE -k 04-`."""

import math
import re
from collections import Counter
from functools import cache

import pytest

from statkit.base.language import LANGUAGES
from statkit.course import prose
from statkit.course.questions.practice import card
from statkit.course.questions.question import Draw
from statkit.course.questions.reading import KINDS, formula_sheet, question_file, read_questions
from statkit.course.questions.showing import choices, on_paper, solved
from statkit.course.speaking import speaking
from statkit.teaching.answers import compare
from statkit.teaching.precision import Precision
from tests.course.small_course import LECTURES

DRAWS = 200
FOLDERS = [path.parent for path in sorted(LECTURES.glob("*/questions.py"))]
NAMES = [f"{f.name}.{key}" for f in FOLDERS for key in question_file(f).sections]
every_question = pytest.mark.parametrize("name", [n for n in NAMES if "formula_sheet" not in n])
NUMBER = re.compile(r"\d+(?:\.\d+)?")
UNFILLED = re.compile(r"\{\{ |\b(?:nan|inf|None)\b|\de[-+]\d|np\.\w+\(|[-+] *- *\d")


@cache
def questions(lesson, language):
    with speaking(language):
        return {each.name: each for each in read_questions(LECTURES / lesson)}


def question(name, language="en"):
    return questions(name.rpartition(".")[0], language)[name]


@cache
def draws(name):
    return [question(name).draw(seed) for seed in range(DRAWS)]


def translated(draw, language):
    return Draw(question(draw.question.name, language), draw.values, draw.seed)


def digits(number):
    return len(number.replace(".", "").strip("0"))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_lesson_has_all_five_kinds_and_its_formulas(folder):
    assert {each.kind for each in read_questions(folder)} == set(KINDS)
    assert "$" in formula_sheet(folder)


@every_question
def test_it_has_the_parts_of_its_kind(name):
    asked, draw = question(name), draws(name)[0]
    assert (asked.kind == "explain") == ("rubric" in asked.parts)
    assert ("picture" in draw.values) == ("alt" in asked.parts)
    assert asked.kind != "judge" or "picture" in draw.values
    assert asked.kind != "explain" or asked.points >= 2, "a rubric is a list of two lines or more"
    assert asked.kind != "calculate" or draw.is_number
    if draw.is_number:
        assert asked.named("mistake") and "```r" in asked.function.__doc__
    if asked.named("choice"):
        assert len(choices(draw)) >= 3 and all(why for _text, why in choices(draw).values())


@every_question
def test_draws_are_fresh_repeatable_and_fit_a_pocket_calculator(name):
    seen = [draw.identity() for draw in draws(name)]
    assert len(set(seen)) >= DRAWS / 2, "too few different draws"
    assert question(name).draw(0).identity() == seen[0], "use no other chance than rng"
    for draw in draws(name):
        asked = draw.say("question")
        parts = [part for part in draw.question.parts if re.match("solution|rubric|.* ", part)]
        text = "\n".join([asked, *map(draw.say, parts)]).replace("--:", "")
        assert not UNFILLED.search(text), text
        numbers = NUMBER.findall(asked)
        assert len(numbers) <= 50 and max(map(digits, numbers), default=0) <= 5, asked
        if draw.is_number:
            assert digits(f"{abs(draw.values['answer']):.{draw.decimals}f}") <= 6, asked


@every_question
def test_the_checker_takes_the_answer_and_none_of_the_mistakes(name):
    for draw in draws(name):
        if not draw.is_number:
            assert draw.values.get("answer") in draw.question.named("choice") or not choices(draw)
            continue
        numbers, precision = list(draw.numbers().values()), Precision(0, decimals=draw.decimals)
        assert all(map(math.isfinite, numbers)), draw.numbers()
        typed = [round(number, draw.decimals) for number in numbers]
        agreeing = [compare(each, numbers[0], precision).agrees for each in typed]
        assert agreeing == [True] + [False] * (len(typed) - 1)
        assert len(set(typed)) == len(typed)


@every_question
def test_no_pattern_gives_the_answer_away(name):
    def commonest(values):
        return Counter(values).most_common(1)[0][1] / DRAWS

    if draws(name)[0].is_number:
        answers = [round(float(draw.values["answer"]), draw.decimals) for draw in draws(name)]
        assert commonest(answers) <= 0.35, "one answer is too common"
    elif options := question(name).named("choice"):
        most = 1 / len(options) + 0.15
        assert commonest(draw.values["answer"] for draw in draws(name)) <= most, "position"
        for language in LANGUAGES:
            places = []
            for draw in draws(name):
                texts = choices(translated(draw, language))
                assert len({text.partition(" ")[2] for text, _why in texts.values()}) == len(texts)
                by_length = sorted(texts, key=lambda option: len(texts[option][0]))
                places.append(by_length.index(draw.values["answer"]))
            assert commonest(places) <= most, f"length, in {language}"


@every_question
def test_it_can_be_shown_and_answered_in_every_language(name):
    draw = draws(name)[0]
    for language in LANGUAGES:
        with speaking(language):
            shown = translated(draw, language)
            made, paper = card(shown), on_paper(shown) + solved(shown, with_mistakes=True)
        page = made["asked"] + made["fields"] + made["solved"]
        assert not re.search(r"\$|\*\*|\| --", re.sub(r"<code>.*?</code>", "", page)), page
        assert not prose.CRAMPED_PLACEHOLDER.search(paper), "write {{ x }}, with spaces"
        rights = [each for each in made["verdicts"] if each["right"]]
        assert len(rights) == (shown.question.kind != "explain")
