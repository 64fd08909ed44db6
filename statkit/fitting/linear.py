"""Linear and generalised linear models."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from statkit.base.arguments import checked, one_or_more
from statkit.base.display import Table
from statkit.base.errors import StatkitError, check_choice, held_warnings, listed, warn
from statkit.base.language import N_, _
from statkit.base.types import Data, Floats, Indices, NewData, PerRow
from statkit.fitting.cautions import cautions
from statkit.fitting.fit import Fit
from statkit.fitting.prediction import Estimate
from statkit.fitting.recipe import Recipe, fit_formula
from statkit.fitting.summary import overall_f_test
from statkit.fitting.term_tests import term_table
from statkit.formulas.design import Design, Term, matrix
from statkit.formulas.formula import columns_in
from statkit.formulas.response import Response
from statkit.formulas.rows import Rows
from statkit.formulas.syntax import column_name, parse
from statkit.formulas.variables import Values
from statkit.methods.covariance import WholeModel
from statkit.methods.families import find_family
from statkit.methods.least_squares import LeastSquares, Regression
from statkit.methods.logistic_regression import Round, Solution, fisher_scoring
from statkit.numerics.distributions import two_sided_quantile
from statkit.numerics.row_blocks import RowBlocks

FamilyName = Literal["gaussian", "binomial", "poisson", "quasibinomial", "quasipoisson"]


@checked
def lm(
    formula: str, data: Data, subset: PerRow | None = None, weights: PerRow | None = None
) -> "LinearFit":
    """Fit y = Xβ + ε by least squares, as R's `lm`: β minimises Σ w_i (y_i - x_i'β)².

    `subset` and `weights` are one value for each row, a column's name, or an expression in the
    columns such as "age > 30". Rows with a missing value are left out.

    >>> import statkit as sk
    >>> lm("wage ~ poly(age, 4)", sk.load_dataset("wage")).coef.round(3).tolist()
    [111.704, 447.068, -478.316, 125.522, -77.911]
    """
    return fit_formula(LinearFit, formula, data, subset, weights)


@checked
def glm(
    formula: str,
    data: Data,
    family: FamilyName = "binomial",
    subset: PerRow | None = None,
    weights: PerRow | None = None,
) -> "LinearFit":
    """Fit g(μ) = Xβ by maximum likelihood, as R's `glm`, whose default family is Gaussian.

    g is log(μ / (1 - μ)) for "binomial", log(μ) for "poisson" and μ for "gaussian". A binomial
    response is true or false, 0 or 1, two classes, or `cbind(successes, failures)`.
    "quasibinomial" and "quasipoisson" fit the same, but estimate how much the counts vary.

    >>> fit = glm("ill ~ 1", {"ill": ["no", "no", "no", "yes"]})
    >>> round(float(fit.fitted[0]), 6)
    0.25
    """
    return fit_formula(LinearFit, formula, data, subset, weights, find_family(family))


def fit_linear(design: Design, response: Response) -> Solution:
    X, y, offset = design.X, response.y, design.offset()
    if response.family.is_least_squares:
        fit = LeastSquares(X, response.weights).fit(y if offset is None else y - offset)
        return Solution.of(fit, offset)

    def regress(round: Round) -> Regression:
        kept = round.earlier.linear.kept if round.earlier else None
        return LeastSquares(X, round.w, kept).fit(round.z)

    # From R's own first guess: its standard errors come from the last round but one.
    return fisher_scoring(regress, y, response.weights, response.family, offset)


class LinearFit(Fit):
    """The result of `lm` and `glm`."""

    takes_offsets = True

    def __init__(self, recipe: Recipe, rows: Rows) -> None:
        super().__init__(recipe, rows)
        self._solve()
        self._linear, self._coef = self.regression.linear, self.regression.coef
        for message in self._cautions():
            warn(message)

    def _solve(self) -> None:
        self._design = Design(self._recipe.formula, self._rows)
        self._design.refuse_smoothers()
        self._solution = fit_linear(self._design, self._response)

    @property
    def method(self) -> str:
        return _(self.distribution.linear_title)

    @property
    def df(self) -> float:
        return float(self._linear.df.sum() + sum(term.df for term in self.regression.terms))

    @property
    def design(self) -> Design:
        """The terms, with the knots and levels that they have learnt."""
        return self._design

    @property
    def regression(self) -> Regression:
        """The last least-squares problem that was solved."""
        return self._solution.regression

    @cached_property
    def whole_model(self) -> WholeModel:
        """The equations of all terms at once."""
        return WholeModel(self._linear, self.regression.terms, self.regression.y)

    @property
    def doubt(self) -> Floats:
        """The columns of `covariance_root` that stand for not knowing the λs."""
        return np.empty((self._design.X.p, 0))

    @property
    def covariance_root(self) -> Floats:
        """The matrix for which root @ root' is the covariance over σ², at the design's origin."""
        return self._linear.R_inverse

    @property
    def term_table(self) -> Table:
        """The `df` of each whole term, and Wald's test of it given all the others.

        >>> import statkit as sk
        >>> lm("mpg ~ wt + hp", sk.load_dataset("cars")).term_table["statistic"].round(3).tolist()
        [37.561, 12.381]
        """
        return term_table(self)

    @property
    def terms(self) -> dict[str, tuple[str, ...]]:
        """Each term's label, and the columns that it is computed from."""
        return {term.label: self._columns_of([term]) for term in self._design.terms}

    @property
    def design_matrix(self) -> pd.DataFrame:
        """X, with its dummies and basis columns: R's `model.matrix`."""
        X = self._design.dense(self._design.variables.training, self.n)
        return pd.DataFrame(X, self._rows.index, self._design.names)

    @property
    def covariance(self) -> pd.DataFrame:
        """The covariance matrix of the coefficients, σ²(X'WX)⁻¹: R's `vcov`."""
        root, names = self._from_zero(self.covariance_root), self._design.names
        return pd.DataFrame(self.dispersion * root @ root.T, names, names)

    def confint(self, level: float = 0.95) -> Table:
        """Return estimate ± t·se for each coefficient: R's `confint`, or `confint.default`."""
        names, estimates = self._coefficients()
        margin = two_sided_quantile(level, self.df_of_tests) * self._standard_errors
        table = Table.of(names, lower=estimates - margin, upper=estimates + margin)
        return table.described(self._caption("link"))

    def odds_ratios(self, level: float = 0.95) -> Table:
        """Return e^β and its interval: what one more unit multiplies the odds by.

        For the intercept it is the odds themselves, where every other column is 0.

        >>> ill = {"smokes": [0, 0, 0, 1, 1, 1], "ill": [0, 0, 1, 0, 1, 1]}
        >>> glm("ill ~ smokes", ill).odds_ratios()["estimate"].round(4).tolist()
        [0.5, 4.0]
        """
        if not self.distribution.is_probability:
            raise StatkitError(
                _('Only a logistic model has odds ratios. Use glm with family="binomial".')
            )
        caption = _("Odds of {event}", event=self._response.event)
        return self._ratios(level).described(caption, estimate=N_("Odds ratio"))

    def rate_ratios(self, level: float = 0.95) -> Table:
        """Return e^β and its interval: what one more unit multiplies the mean count by.

        >>> calls = {"rain": [0, 0, 1, 1], "calls": [2, 4, 5, 7]}
        >>> glm("calls ~ rain", calls, "poisson").rate_ratios()["estimate"].round(4).tolist()
        [3.0, 2.0]
        """
        if self.distribution.is_probability or self.distribution.is_least_squares:
            raise StatkitError(
                _('Only a model of counts has rate ratios. Use family="poisson" or "quasipoisson".')
            )
        caption = _("Rate of {name}", name=self._response.label)
        return self._ratios(level).described(caption, estimate=N_("Rate ratio"))

    def _ratios(self, level: float) -> Table:
        columns = {"estimate": self.coef, **self.confint(level)}
        with np.errstate(over="ignore"):
            ratios = {name: np.exp(values) for name, values in columns.items()}
        return self._ordinary(Table.of(self._design.names, **ratios))

    def _ordinary(self, table: Table) -> Table:
        """Leave out the coefficients of smooth terms, which say little by themselves."""
        rows = table[~self._design.columns_of(self._design.smooth_terms)]
        return Table.of(rows.index, **rows)

    @property
    def vif(self) -> pd.Series:
        """How many times the other terms inflate each term's variance: `vif` in R's package car.

        For one column it is 1 / (1 - R²), from its regression on the others. A term of d columns
        gets the generalised VIF, whose d-th root can be read in the same way. For a smooth
        term it is the curve's mean variance, over what that would be without the other terms.

        >>> import statkit as sk
        >>> lm("mpg ~ wt + hp", sk.load_dataset("cars")).vif.round(4).tolist()
        [1.7666, 1.7666]
        """
        design, first = self._design, int(self._recipe.formula.intercept)
        if not self._linear.df[~design.columns_of(design.penalised)].all():
            raise StatkitError(self.cautions[0])
        if not first:
            warn(_("Without an intercept, the VIF also grows with each column's mean. Add one."))
        values = []
        for term in design.terms:
            own = design.columns_of([term])
            if term in design.smooth_terms:
                bends = [j for j, each in enumerate(design.backfitted) if each is term]
                values.append(self.whole_model.inflation(own, bends))
            else:  # Fox and Monette's ratio of determinants
                R = np.linalg.qr(self._linear.XtWX.R[first:, own[self._linear.kept]], mode="r")
                root = R @ self.covariance_root[own]
                values.append(np.linalg.det(root @ root.T))
        return pd.Series(values, list(self.terms), dtype=float, name="vif")

    def partial_effect(
        self, term: str | Sequence[str], newdata: NewData | None = None, level: float = 0.95
    ) -> Table:
        """Return one term's share of η, less its mean, with a band: R's `type = "terms"`.

        A list of terms gives their sum. `newdata` needs only the columns that they use.

        >>> fit = lm("y ~ x + g", {"x": [0, 1, 2] * 2, "g": [*"aaabbb"], "y": [0, 3, 4, 1, 2, 5]})
        >>> fit.partial_effect("x", {"x": [1, 2]})["fit"].round(6).abs().tolist()
        [0.0, 2.0]
        """
        terms = self._terms(term)
        variables = [variable for each in terms for variable in each.variables]
        rows = self._rows_to_predict(newdata, self._columns_of(terms))
        estimate = self._effect(terms, self._design.variables.at(rows, variables), len(rows), True)
        return self._tabulate(estimate, rows, level)

    def partial_residuals(self, term: str | Sequence[str]) -> pd.Series:
        """Return the partial effect plus (y - μ) / (dμ/dη): R's `type = "partial"`.

        >>> fit = lm("y ~ x", {"x": [0, 1, 2], "y": [1, 6, 5]})
        >>> fit.partial_residuals("x").round(6).tolist()
        [-3.0, 2.0, 1.0]
        """
        working = (self._response.y - self._mu) / self._recipe.family.variance(self._mu)
        effect = self._effect(self._terms(term), self._design.variables.training, self.n, False)
        return self._by_row(effect.eta + working, "residuals")

    def predictors_of(self, term: str | Sequence[str]) -> tuple[str, ...]:
        """Return the columns that a term, or a list of terms, is computed from."""
        return self._columns_of(self._terms(term))

    def _terms(self, labels: str | Sequence[str]) -> list[Term]:
        by_label = {term.label: term for term in self._design.terms}
        spelt = []
        for label in one_or_more(labels):
            with suppress(StatkitError):  # s(x,4) is s(x, 4), and a bare name needs no backticks
                label = column_name(label).text if str(label) in self.predictors else label
                label = parse(label).text
            spelt.append(label)
        for label in spelt:
            check_choice("term", label, by_label)
        return [by_label[label] for label in spelt]

    def _columns_of(self, terms: list[Term]) -> tuple[str, ...]:
        nodes = (variable.node for term in terms for variable in term.variables)
        return columns_in(nodes, self._rows.columns)

    @property
    def _eta(self) -> Floats:
        return self._solution.eta

    def _effect(self, terms: list[Term], values: Values, n: int, with_variance: bool) -> Estimate:
        X = self._centred(terms, values, n)
        return self._sum_of(terms, X, _columns(terms), values, with_variance)

    def _sum_of(
        self, terms: Sequence[Term], X: RowBlocks, columns: Any, values: Values, with_variance: bool
    ) -> Estimate:
        """Add up some terms in some rows, where X has those `columns` of the design."""
        variance = X.squared_lengths(self.covariance_root[columns]) if with_variance else None
        return Estimate(X @ self._coef[columns], variance)

    def _centred(self, terms: list[Term], values: Values, n: int) -> RowBlocks:
        X = self._design.X
        means = (X.origin + X.column_means) * X.intercept
        return matrix(terms, values, n, False, means[_columns(terms)])

    def _estimate(self, rows: Rows, with_variance: bool) -> Estimate:
        X, values = self._design.X, self._design.variables.at(rows)
        if rows is not self._rows:
            X = self._design.matrix(values, len(rows))
            self._check_rows(X, values)
        eta, variance = self._sum_of(self._design.terms, X, slice(None), values, with_variance)
        offset = self._design.offset(values)
        return Estimate(eta if offset is None else eta + offset, variance)

    def _deviance_of_offsets(self) -> float:
        if self._recipe.formula.intercept:
            with held_warnings():  # the whole model has given them
                return self._recipe.with_terms([]).fit_rows(self._rows).deviance
        family, offset = self.distribution, self._design.offset()
        assert offset is not None
        return family.deviance(self._response.y, family.mean(offset), self._response.weights)

    def _check_rows(self, X: RowBlocks, values: Values) -> None:
        if len(self._linear.kept) < X.p and self._linear.XtWX.breaks_aliasing(X):
            warn(
                _(
                    "Some rows combine values in a way that the training rows never did, so their "
                    "predictions depend on the aliased {names}. Do not rely on them.",
                    names=listed(self.coef.index[self.coef.isna()]),
                )
            )

    def _leverages(self) -> Floats:
        return self._linear.variance(self._design.X) * self._linear.weights_or_one

    def _coefficients(self) -> tuple[list[str], Floats]:
        return self._design.names, self._from_zero(self._coef)

    @property
    def _standard_errors(self) -> Floats:
        return np.sqrt(self.dispersion * (self._from_zero(self.covariance_root) ** 2).sum(axis=1))

    def _from_zero(self, coef: Floats) -> Floats:
        """Move the intercept from the design's origin to zero, and blank what is aliased."""
        moved = np.full_like(coef, np.nan)
        moved[self._linear.kept] = coef[self._linear.kept]
        X, origin = self._design.X, self._design.X.origin.copy()
        for term, basis in self._design.penalised.items():
            if X.intercept and not basis.levels:  # it counts as centred; each level's curve is
                origin[term.columns] = -X.column_means[term.columns]
        moved[0] -= origin @ coef
        return moved

    def _details(self, full: bool) -> list[str | Table]:
        return [self.coef_table, *(overall_f_test(self) if full else [])]

    def _cautions(self) -> list[str]:
        return cautions(self._design, self._response, self._solution, self.df_residual)


def _columns(terms: list[Term]) -> Indices:
    return np.r_[tuple(term.columns for term in terms)]
