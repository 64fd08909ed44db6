"""Reading a lesson's `questions.py` and its translations."""

import inspect
import re
from functools import cache
from pathlib import Path
from typing import Any

from nbformat.v4 import new_code_cell, new_markdown_cell

from statkit.base.errors import StatkitError, listed
from statkit.base.language import _, get_language
from statkit.course import prose
from statkit.course.plan import read_text
from statkit.course.questions.question import Question
from statkit.course.source import Source, read_translation
from statkit.course.translate import translate

KINDS = ("calculate", "read", "judge", "find", "explain")
SHEET = "formula_sheet"
_PART = re.compile(r"(?m)^\[((?:choice |mistake )?\w+)\]\s")


class QuestionFile(Source):
    """Its sections are the docstrings, so they are stamped and compared as a lesson's are."""

    def translation(self, language: str) -> Path:
        return self.path.with_name(f"questions.{language}.md")

    @property
    def language(self) -> str:
        return self._lesson().language

    def shown_in(self, language: str) -> str:
        """The questions of a translated lesson must be translated too."""
        return (
            language if self.translation(language).exists() else self._lesson().shown_in(language)
        )

    def _lesson(self) -> Source:
        script = self.path.with_name("lesson.py")
        return Source(script, [new_code_cell(read_text(script))] if script.exists() else [])


def question_file(folder: Path) -> QuestionFile:
    """The English of a lesson's questions. It is empty if the lesson has none."""
    texts = {name: inspect.getdoc(each) for name, each in _functions(folder).items()}
    texts[SHEET] = _module(folder).get("__doc__")
    cells = [new_markdown_cell(text.strip(), id=key) for key, text in texts.items() if text]
    return QuestionFile(folder / "questions.py", cells)


def read_questions(folder: Path) -> list[Question]:
    """A lesson's questions, in the current language."""
    english, texts, questions = question_file(folder).sections, _texts(folder), []
    for name, function in _functions(folder).items():
        question = Question(folder.name, function, _parts(texts.get(name, "")))
        if question.kind not in KINDS or "solution" not in question.parts:
            problem = _(
                "A question's name begins with one of {kinds}, and its docstring has a [solution]. "
                "A helper's name begins with _.",
                kinds=listed(KINDS),
            )
            raise StatkitError(f"{folder / 'questions.py'}: [{name}] {problem}")
        if _outline(question.parts) != _outline(_parts(english[name])):
            problem = _("Its [parts], their order, => signs and lists must be as in the English.")
            raise StatkitError(f"{folder}/questions.{get_language()}.md: [{name}] {problem}")
        questions.append(question)
    return questions


def formula_sheet(folder: Path) -> str:
    return _texts(folder).get(SHEET, "")


def _texts(folder: Path) -> dict[str, str]:
    source, language = question_file(folder), get_language()
    if source.shown_in(language) == source.language:
        return {key: prose.to_translate(text) for key, text in source.sections.items()}
    translate(source, language, [])  # refuses what is stale or missing
    return {key: each.text for key, each in read_translation(source.translation(language)).items()}


def _parts(text: str) -> dict[str, str]:
    pieces = ["question", *map(str.strip, _PART.split(text))]
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


def _outline(parts: dict[str, str]) -> list[tuple[str, int, int]]:
    return [(name, text.count("=>"), text.count("\n- ")) for name, text in parts.items()]


def _functions(folder: Path) -> dict[str, Any]:
    module = _module(folder)
    own = [v for v in module.values() if inspect.isfunction(v) and v.__globals__ is module]
    return {each.__name__: each for each in own if each.__name__[0] not in "_<"}


def _module(folder: Path) -> dict[str, Any]:
    path = folder / "questions.py"
    return _run(path, read_text(path)) if path.exists() else {}


@cache
def _run(path: Path, code: str) -> dict[str, Any]:
    module = {"__name__": "questions", "__file__": str(path)}
    exec(compile(code, path, "exec"), module)
    return module
