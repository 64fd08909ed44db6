"""The course's terms in every language, and the English name that follows a term's first use."""

import re
from dataclasses import dataclass
from pathlib import Path

from statkit.base.errors import StatkitError
from statkit.base.language import LANGUAGES, _
from statkit.course import prose
from statkit.course.plan import read_toml
from statkit.course.speaking import speaking

_KEPT_SHORT = r"(?m:^#.*)|\[[^\[\]]*$"  # a heading, or the text of a link
_ENGLISH_ENDING = "(?:ations?|t?ing|t?ed|ies|es|[sey])"
_SWEDISH_ENDING = r"(?:[aeo]?r(?:na)?|e?[nt]|na|[ae])?s?"
# A Korean term ends at a space or a sign, or where a particle or a form of 이다 or 하다 begins.
_PARTICLE = "[은는이가을를의에와과도로으만보처부까마들인일입임였라란나하한할합해했되된될됩]"


@dataclass(frozen=True)
class Term:
    """A term's names and its definition, by language. The first name is the usual one."""

    names: dict[str, list[str]]
    definitions: dict[str, str]
    plain_in: tuple[str, ...] = ()  # the languages in which it needs no English name


def read_glossary(path: Path) -> list[Term]:
    """Read entries such as `["knot"]`, `en = "definition"`, `sv = "knut: definition"`."""
    terms = []
    for english, entry in read_toml(path).items():
        lines = {**entry, "en": f"{english}: {entry.get('en', '')}"}
        split = {language: lines.get(language, "").partition(": ") for language in LANGUAGES}
        for language, (_names, _colon, definition) in split.items():
            if not definition:
                raise StatkitError(
                    _(
                        "{path}: '{term}' needs a name and a definition in '{language}'.",
                        path=path,
                        term=english,
                        language=language,
                    )
                )
        names = {language: parts[0].split(" / ") for language, parts in split.items()}
        definitions = {language: parts[2] for language, parts in split.items()}
        terms.append(Term(names, definitions, tuple(entry.get("plain_in", ()))))
    return terms


def glossary_page(terms: list[Term], language: str) -> str:
    """The glossary as a Markdown table, in the alphabetical order of `language`."""
    order = [language, *(other for other in LANGUAGES if other != language)]
    with speaking(language):
        rows = [[" / ".join(LANGUAGES[each] for each in order), _("Meaning")], [":--", ":--"]]
        title = _("Glossary")
    # In Swedish å comes before ä, unlike in Unicode.
    for term in sorted(terms, key=lambda t: t.names[language][0].casefold().replace("å", "ã")):
        first, *others = (", ".join(term.names[each]) for each in order)
        rows.append(["<br>".join([f"**{first}**", *others]), term.definitions[language]])
    return f"# {title}\n\n" + "\n".join(f"| {' | '.join(row)} |" for row in rows)


class Glosser:
    """Adds each term's English name once, as it is given a lesson's sections in order."""

    def __init__(self, terms: list[Term], language: str) -> None:
        pairs = [(name, term.names["en"]) for term in terms for name in term.names[language]]
        # The longest name wins, so that "naturlig spline" is not taken for "spline".
        self._pairs = sorted(pairs, key=lambda pair: -len(pair[0]))
        names = "|".join(f"({_inflected(name, language)})" for name, _english in self._pairs)
        self._pattern = re.compile(
            rf"{_KEPT_SHORT}|(?<![\w-])(?:{names or '(?!)'})\**(?P<bracket> ?\((?=[^)]))?", re.I
        )
        self._space = "" if language == "ko" else " "
        self._seen = {term.names["en"][0] for term in terms if language in term.plain_in}

    def gloss(self, text: str, english: str) -> str:
        def add_name(found: re.Match[str]) -> str:
            index = next((i for i in range(len(self._pairs)) if found[i + 1]), None)
            if index is None:
                return found[0]
            name, english_names = self._pairs[index]
            # An everyday word is the term only where the English section speaks of it too.
            used = [each for each in english_names if _mentions(english, each)]
            if not used or english_names[0] in self._seen:
                return found[0]
            self._seen.add(english_names[0])
            written = found.string[found.end() :].partition(")")[0] if found["bracket"] else ""
            if any(_mentions(f"{name} {written}", each) for each in english_names):
                return found[0]
            if found["bracket"]:
                return f"{found[0]}{used[0]}; "
            return f"{found[0]}{self._space}({used[0]})"

        return prose.in_words(text, lambda words: self._pattern.sub(add_name, words))


def _mentions(text: str, english: str) -> bool:
    stems = [re.sub(rf"(?<=\w{{3}}){_ENGLISH_ENDING}$", "", w) for w in re.split("[ -]", english)]
    pattern = r"[\s*-]+".join(f"{re.escape(stem)}{_ENGLISH_ENDING}?" for stem in stems)
    return re.search(rf"\b{pattern}\b", text, re.IGNORECASE) is not None


def _inflected(name: str, language: str) -> str:
    """A pattern for a name in running text."""
    if language == "ko":  # spacing inside a compound varies from writer to writer
        return " ?".join(map(re.escape, name.replace(" ", ""))) + f"(?={_PARTICLE}|[^가-힣]|$)"
    if language == "sv":
        return r"\s+".join(_swedish(word) for word in name.split()) + r"(?![\w-])"
    return re.escape(name) + r"\b"


def _swedish(word: str) -> str:
    stem = re.sub(r"e([lr])$", r"e?\1", re.escape(word))  # variabel, variabler
    stem = re.sub(r"ad$", "a[dt]", stem)  # överanpassad, överanpassat
    return re.sub(r"([ae])$", r"\1?", stem) + _SWEDISH_ENDING  # fälla, fällor
