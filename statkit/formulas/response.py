"""The left side of a formula, as the numbers that a family models."""

from functools import cached_property
from typing import Any

import numpy as np

from statkit.base.errors import StatkitError, listed, warn
from statkit.base.language import _
from statkit.base.types import Floats
from statkit.formulas.evaluate import Evaluator
from statkit.formulas.factors import TRUTH_LEVELS, Factor, as_factor, with_known_levels
from statkit.formulas.functions import numbers
from statkit.formulas.rows import Rows
from statkit.formulas.syntax import Call, Name, Node
from statkit.formulas.transformation import Transformation
from statkit.methods.families import BINOMIAL, GAUSSIAN, Family


def usual_family(node: Node, rows: Rows) -> Family:
    """Return the binomial family for yes or no in any form that `glm` takes, or else Gaussian."""
    value = Evaluator(rows.columns).column(node, len(rows))
    if isinstance(value, Factor):
        return BINOMIAL if len(value.levels_present()) == 2 else GAUSSIAN
    y = numbers(value)
    is_binary = all(((some == 0) | (some == 1)).all() for some in (y[:20], y))
    return BINOMIAL if is_binary or y.shape[1:] == (2,) else GAUSSIAN


class Response:
    """`y` and its `weights`. Of two `classes`, a binomial model is about the second."""

    def __init__(self, node: Node, rows: Rows, family: Family) -> None:
        self._node, self.label, self.family = node, node.text, family
        evaluator = Evaluator(rows.columns)
        value = evaluator.column(node, len(rows))
        self._learnt, self._columns = evaluator.learnt, rows.columns
        self.classes = self._find_classes(value)
        self.y, trials = self._as_numbers(value)
        self.weights = self.trials = rows.weights  # of a share, the weight counts the trials
        if trials is not None:
            self.trials = trials
            self.weights = trials if rows.weights is None else trials * rows.weights
        self._check_values()

    @property
    def has_learnt(self) -> bool:
        """Whether y depends on which rows were used, as scale(y) does."""
        return bool(self._learnt)

    @property
    def mean_label(self) -> str:
        """What μ is, such as "wage" or "Pr(wage > 250)"."""
        return f"Pr({self.event})" if self.family.is_probability else self.label

    @property
    def link_label(self) -> str:
        """What η is, such as "wage" or "log-odds of wage > 250"."""
        name = self.event if self.family.is_probability else self.label
        return _(self.family.link_title, name=name)

    @cached_property
    def transformation(self) -> Transformation:
        return Transformation(self._node, Evaluator(self._columns, self._learnt))

    @property
    def is_transformed(self) -> bool:
        return not isinstance(self._node, Name) and not self.family.is_probability

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "transformation"}

    def log_likelihood(self, mu: Floats) -> float:
        if not self.family.has_likelihood:
            return np.nan
        weights, trials = (
            np.ones_like(mu) if a is None else a for a in (self.weights, self.trials)
        )
        return self.family.log_likelihood(self.y, mu, weights, trials)

    @property
    def event(self) -> str:
        """What a binomial model gives the probability of, such as "wage > 250"."""
        if self.classes and self.classes != TRUTH_LEVELS:
            return f"{self.label} = {self.classes[1]}"
        if isinstance(self._node, Name) and not self.classes and np.isin(self.y, (0, 1)).all():
            return f"{self.label} = 1"
        is_wrapped = isinstance(self._node, Call) and self._node.function in ("I", "cbind")
        return self._node.children[0].text if is_wrapped else self.label

    def evaluate(self, rows: Rows) -> Floats:
        """Return y in other rows."""
        value = Evaluator(rows.columns, self._learnt).column(self._node, len(rows))
        y = self._as_numbers(value)[0]
        self.family.check_response(self.label, y.min(), y.max())
        return y

    def _find_classes(self, value: Any) -> tuple[str, ...]:
        if not self.family.is_probability or not isinstance(value, Factor):
            is_truth = self.family.is_probability and getattr(value, "dtype", None) == np.dtype(
                bool
            )
            return TRUTH_LEVELS if is_truth else ()
        classes = value.levels_present()
        if len(classes) != 2:
            raise StatkitError(
                _(
                    "A binomial response needs exactly two classes, but '{label}' has {classes}. "
                    "Model one class against the rest, as in {example}.",
                    label=self.label,
                    classes=listed(classes),
                    example=f'I({self.label} == "{classes[-1]}")',
                )
            )
        return classes

    def _as_numbers(self, value: Any) -> tuple[Floats, Floats | None]:
        """Return y, and the number of trials behind it if the response counts them."""
        if self.classes:
            factor = with_known_levels(self.label, as_factor(value), self.classes)
            return factor.codes.astype(float), None
        if isinstance(value, Factor):
            raise StatkitError(
                _(
                    "The response '{label}' holds categories, not numbers. For two classes, use "
                    'glm with family="binomial".',
                    label=self.label,
                )
            )
        y = numbers(value)
        if y.ndim == 1 or y.shape[1] == 1:
            return y.ravel(), None
        trials = y.sum(axis=1)
        if self.family.is_probability and y.shape[1] == 2 and (y >= 0).all() and trials.all():
            return y[:, 0] / trials, trials
        raise StatkitError(
            _(
                "The response '{label}' must be one column or, in a binomial model, "
                "cbind(successes, failures) with at least one trial in each row.",
                label=self.label,
            )
        )

    def _check_values(self) -> None:
        low, high = self.y.min(), self.y.max()
        self.family.check_response(self.label, low, high)
        if max(-low, high) > 1e150:
            raise StatkitError(_("Some values are too large to square. Use a larger unit."))
        if low == high:
            warn(
                _(
                    "The response '{label}' is the same in every row, so there is nothing to "
                    "explain. Check the data and the subset.",
                    label=self.label,
                )
            )
        trials = self.trials if self.family.is_probability else None
        counts = self.y if trials is None else self.y * trials
        if self.family.is_count and not self.classes and abs(counts - counts.round()).max() > 1e-3:
            warn(
                _(
                    "'{label}' does not give whole counts, so tests and the AIC may mislead. "
                    "For shares, give the number of trials as weights.",
                    label=self.label,
                )
            )
