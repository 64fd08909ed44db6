"""The parts of a section's Markdown: formulas, numbers to fill in, claims and R code."""

import re
from collections.abc import Callable

# The spaces inside the braces tell a placeholder from LaTeX, as in \frac{{{ sse:.2f }}}{n}.
PLACEHOLDER = re.compile(r"\{\{ (\S.*?) \}\}")
CRAMPED_PLACEHOLDER = re.compile(r"\{\{(?: |[A-Za-z_]\w*[.:\[(]|[a-z_]\w+ ?\}\})\S*")
CLAIM = re.compile(r"(?: |(?<!\n)\n)?\{\{ assert (.+?) \}\}")
R_BLOCK = re.compile(r"^```[rR]\n.*?^```$", re.MULTILINE | re.DOTALL)
HEADING = re.compile(r"^(#{1,6}) +(.+)$", re.MULTILINE)
PAUSE = re.compile(r"(?m)^\. \. \. *$")  # on a slide, what follows waits for a key
NOTE = re.compile(r"(?m)^>(!?) *(.*)$")  # a speaker's note; with ! it is a wrong answer
_FENCE = r"```[\s\S]*?```"
_CODE = rf"{_FENCE}|`[^`\n]+`"
_MATHS = r"\$\$[\s\S]+?\$\$|(?<!\\)\$[^$]+?\$"
_NOT_WORDS = re.compile(rf"({_CODE}|{_MATHS}|\{{\{{ \S.*? \}}\}}|</?\w[^>\n]*>|\]\([^)\n]*\))")


def to_translate(text: str) -> str:
    """Leave out what is written once for all languages: R code and claims."""
    return re.sub(r"\n{3,}", "\n\n", CLAIM.sub("", R_BLOCK.sub("", text))).strip()


def formulas(text: str) -> set[str]:
    r"""The formulas and blocks of code, without spacing or the words in \text{...}."""
    found = [part for part in _NOT_WORDS.findall(text) if part.startswith(("$", "```"))]
    bare = [re.sub(r"\\text\{[^{}]*\}", r"\\text{}", part) for part in found]
    return {re.sub(r"\s+|[.,]\s*(?=\$\$$)", "", part) for part in bare}


def headings(text: str) -> list[tuple[int, str]]:
    """The level and words of each heading."""
    return [(len(marks), words) for marks, words in HEADING.findall(re.sub(_FENCE, "", text))]


def in_words(text: str, change: Callable[[str], str]) -> str:
    """Change the running text, but not code, formulas, placeholders, tags or addresses."""
    parts = _NOT_WORDS.split(text)
    return "".join(part if i % 2 else change(part) for i, part in enumerate(parts))


def fill(text: str, values: dict[str, str]) -> str:
    """Put each placeholder's value in its place."""

    def filled(part: str) -> str:
        percent = r"\%" if part.startswith("$") else "%"  # LaTeX reads a bare one as a comment
        return PLACEHOLDER.sub(lambda found: values[found[1]].replace("%", percent), part)

    return "".join(filled(part) for part in _NOT_WORDS.split(text))


def fold_out(label: str, text: str, kind: str) -> str:
    """Hide text behind a label. Its headings turn bold, to stay out of the table of contents."""
    for level, words in headings(text):
        text = re.sub(rf"(?m)^#{{{level}}} +{re.escape(words)}$", lambda m: _bold(m[0]), text)
    return f'<details class="{kind}">\n<summary>{label}</summary>\n\n{text}\n\n</details>'


def _bold(heading: str) -> str:
    return f"**{heading.lstrip('# ')}**\n"
