"""Generalised additive models (Seoul, slides 38-50)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from statkit.base.arguments import checked
from statkit.base.display import Table
from statkit.base.language import _
from statkit.base.threads import one_thread
from statkit.base.types import Data, Floats, PerRow
from statkit.fitting.cautions import too_stiff
from statkit.fitting.linear import FamilyName, LinearFit
from statkit.fitting.prediction import Estimate
from statkit.fitting.recipe import fit_formula
from statkit.fitting.smooth_terms import fit_additive
from statkit.fitting.summary import figures
from statkit.fitting.term_tests import nonparametric_table, parametric_table
from statkit.formulas.design import Term, matrix
from statkit.formulas.evaluate import warn_of_extrapolation
from statkit.formulas.variables import Values
from statkit.methods import backfitting
from statkit.methods.covariance import Where
from statkit.methods.families import find_family
from statkit.methods.least_squares import sum_of_squares
from statkit.numerics.patterns import pattern_p_value, some_rows
from statkit.numerics.row_blocks import RowBlocks


@checked
def gam(
    formula: str,
    data: Data,
    family: FamilyName | None = None,
    subset: PerRow | None = None,
    weights: PerRow | None = None,
) -> "AdditiveFit":
    """Fit g(μ) = β₀ + f₁(x₁) + ... + f_p(x_p). See `help(s)`, `help(te)` and `help(lo)` for the f.

    Give the smoothness, as in `s(x, 4)` or `lo(x, span=0.5)`, and the fit is that of R's package
    gam. Leave it out, and the data choose it. Other terms are as in `lm`. The family is
    "binomial" for a response of yes or no, and otherwise "gaussian".

    >>> import statkit as sk
    >>> fit = gam("wage ~ s(year, 4) + s(age, 5) + education", sk.load_dataset("wage"))
    >>> round(fit.dispersion, 2), fit.df_residual
    (1235.69, 2986.0)
    """
    chosen = None if family is None else find_family(family)
    return fit_formula(AdditiveFit, formula, data, subset, weights, chosen)


@dataclass(frozen=True)
class BackfittingSweep:
    """The model after `number` sweeps: each term's centred effect, and what is left over."""

    number: int
    effects: pd.DataFrame
    residuals: pd.Series
    rss: float
    change: float


class AdditiveFit(LinearFit):
    """The result of `gam`.

    The coefficient of `s(x, df)` or `lo(x)` is that of its straight-line part. An automatic `s` or
    `te` has one for each function of its basis, and they mean little one by one.
    """

    def _solve(self) -> None:
        self._design, self._solution, self._spans, self._penalties = fit_additive(
            self._recipe, self._rows, self._response
        )

    @property
    def method(self) -> str:
        return _(self.distribution.additive_title)

    @property
    def chooses_smoothness(self) -> bool:
        return bool(self._spans or self._design.penalised)

    @property
    def spans(self) -> dict[str, float]:
        """The span that cross-validation chose for each `lo` without one."""
        return dict(self._spans)

    @property
    def noise_fitted(self) -> float:
        return self.whole_model.noise_fitted if self._design.smooth_terms else self.df

    @property
    def parametric_table(self) -> Table:
        """R's "Anova for Parametric Effects": each term's straight-line part, in order."""
        return parametric_table(self)

    @property
    def nonparametric_table(self) -> Table:
        """R's "Anova for Nonparametric Effects": is each bend needed? F, or else chi-square."""
        return nonparametric_table(self)

    def sweeps(self) -> Iterator[BackfittingSweep]:
        """Replay the backfitting from straight lines, one sweep at a time, until it settles.

        In a logistic or Poisson model it is the backfitting of the last working response.

        >>> import statkit as sk
        >>> fit = gam("wage ~ s(year, 4) + s(age, 5)", sk.load_dataset("wage"))
        >>> *earlier, last = fit.sweeps()
        >>> bool(np.isclose(last.rss, fit.deviance))
        True
        """
        last, values = self.regression, self._design.variables.training
        for number, sweep in enumerate(backfitting.sweeps(last.linear, last.terms, last.y), 1):
            effects = {
                term.label: self._centred([term], values, self.n) @ sweep.coef[term.columns]
                for term in self._design.terms
            }
            for term, bend in zip(self._design.backfitted, sweep.bends, strict=True):
                effects[term.label] += bend.values
            yield BackfittingSweep(
                number,
                pd.DataFrame(effects, self._rows.index),
                self._by_row(sweep.residuals, "residuals"),
                sum_of_squares(sweep.residuals, last.linear.weights),
                sweep.change,
            )
            if sweep.change < backfitting.TOLERANCE:
                return

    @cached_property
    @one_thread
    def doubt(self) -> Floats:
        return super().doubt if self._penalties is None else self._penalties.doubt(self._linear)

    @property
    def covariance_root(self) -> Floats:
        root = self.whole_model.root if self._design.backfitted else self._linear.R_inverse
        return np.hstack([root, self.doubt])

    def _leverages(self) -> Floats:
        if not self._design.backfitted:
            return super()._leverages()
        return self.whole_model.leverages * self._linear.weights_or_one

    def _check_rows(self, X: RowBlocks, values: Values) -> None:
        super()._check_rows(X, values)
        for term, basis in self._design.penalised.items():
            if basis.leaves_its_level(values[term.label].x):
                warn_of_extrapolation(term.label)

    def _sum_of(
        self, terms: Sequence[Term], X: RowBlocks, columns: Any, values: Values, with_variance: bool
    ) -> Estimate:
        if not self._design.backfitted:
            return super()._sum_of(terms, X, columns, values, with_variance)
        eta, beyond = (
            X @ self._coef[columns],
            X.squared_lengths(self.doubt[columns]) if with_variance else 0,
        )
        where: Where = {}
        for j, term in enumerate(self._design.backfitted):
            if term not in terms:
                continue
            smooth, bend = self.regression.terms[j], self.regression.bends[j]
            x, lines = where[j] = (
                values[term.label].points,
                matrix([term], values, X.n, True, smooth.lines.X.origin),
            )
            eta += bend.curve(x) - (lines @ bend.line if bend.line.any() else 0.0)
            surface = getattr(smooth.smoother, "surface", None)
            if surface and surface.is_outside(x).any():
                warn_of_extrapolation(term.label)
                beyond += surface.variance_beyond_box(x) if with_variance else 0
        if not with_variance:
            return Estimate(eta, None)
        return Estimate(eta, self.whole_model.variance(X, columns, where) + beyond)

    def _stiffness(self) -> list[str]:
        rows, last, step = some_rows(self.n), self.regression, self._solution.last_step
        if step is not None and abs(step[rows]).max() > 0.3:  # separation, which has its own word
            return []
        e, w = last.residuals[rows], last.linear.weights_or_one[rows]
        messages = []
        for term, smooth in zip(self._design.backfitted, last.terms, strict=True):
            pattern = pattern_p_value(smooth.x[rows], e, w, smooth.smoother.df / rows.step)
            messages += too_stiff(term.label, pattern, term.label in self._spans)
        for term, basis in self._design.penalised.items():
            x = self._design.variables.training[term.label].x[rows]
            pattern = basis.pattern(x, e, w, last.linear.df[term.columns] / rows.step)
            messages += too_stiff(term.label, pattern, basis.may_grow)
        return messages

    def _details(self, full: bool) -> list[str | Table]:
        parts: list[str | Table] = [_("Each whole term, given all the others:"), self.term_table]
        for term, basis in self._design.penalised.items():
            knots = " × ".join(str(margin.k) for margin in basis.margins)
            line = _("{term}: df chosen by REML, on {knots} knots", term=term.label, knots=knots)
            parts.append(line)
        for label, span in self._spans.items():
            parts.append(_("{term}: span {span} chosen by cross-validation", term=label, span=span))
        if not full:
            return parts
        ordinary = self._ordinary(self.coef_table).described(
            statistic="z" if self.df_of_tests == np.inf else "t"
        )
        parts += [_("Coefficients of the terms that are not smooth:"), ordinary]
        parts += [
            _("Anova for parametric effects: each straight-line part, after those above it:"),
            self.parametric_table,
        ]
        if self._design.smooth_terms:
            parts += [
                _("Anova for nonparametric effects: whether each term bends away from its line:"),
                self.nonparametric_table,
            ]
            parts.append(_("Where the usual p-value would not hold, these two tables correct it."))
        last = {_("Dispersion"): self.dispersion} if self.distribution.has_likelihood else {}
        return [*parts, figures(last | {_("Scoring iterations"): self._solution.iterations})]
