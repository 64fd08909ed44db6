"""What a student sees after a check."""

import html
import re
from dataclasses import dataclass
from typing import Literal

from statkit.base.language import _

Status = Literal["correct", "wrong", "unanswered"]
# The course's colours, written out because `plots.style` would load matplotlib.
_LOOKS = {"correct": ("✓", "#009E73"), "wrong": ("✗", "#D55E00"), "unanswered": ("✎", "#808080")}


@dataclass(frozen=True)
class Fold:
    """A fold-out, such as a hint."""

    title: str
    text: str
    code: str = ""


@dataclass(frozen=True)
class Feedback:
    """A verdict and its reason, above the fold-outs. Backticks in the texts mark code."""

    status: Status
    verdict: str
    message: str
    folds: tuple[Fold, ...]
    exercise: str

    @property
    def correct(self) -> bool:
        return self.status == "correct"

    def __repr__(self) -> str:
        return f"{self.verdict} {self.message}".strip()

    def _repr_mimebundle_(self, **_options: object) -> tuple[dict[str, str], dict[str, object]]:
        """The saved notebook keeps the metadata, from which the course page counts progress."""
        return {}, {"statkit": {"exercise": self.exercise, "status": self.status}}

    def _repr_html_(self) -> str:
        sign, colour = _LOOKS[self.status]
        said = f"<div><b>{sign} {_marked_up(self.verdict)}</b> {_marked_up(self.message)}</div>"
        return _boxed(colour, said + "".join(map(_folded, self.folds)))


@dataclass(frozen=True)
class Help:
    """A line below an error."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return _boxed("#0072B2", f"<b>{_('Hint')}:</b> {_marked_up(self.text)}")


def _boxed(colour: str, content: str) -> str:
    return (
        '<div class="statkit-feedback tex2jax_ignore mathjax_ignore" role="status" '
        f'style="border-left: 4px solid {colour}; padding: 4px 12px; line-height: 1.6">'
        f"{content}</div>"
    )


def _folded(fold: Fold) -> str:
    code = f"<pre><code>{html.escape(fold.code)}</code></pre>" if fold.code else ""
    return (
        f'<details><summary style="cursor: pointer">{_marked_up(fold.title)}</summary>'
        f"{code}<div>{_marked_up(fold.text)}</div></details>"
    )


def _marked_up(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))
