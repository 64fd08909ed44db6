"""Analysis of variance and of deviance (Seoul, slide 45)."""

from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from statkit.base.arguments import checked, refuse_unused
from statkit.base.display import Table
from statkit.base.errors import StatkitError, check_choice, held_warnings
from statkit.base.language import _
from statkit.comparison.nesting import check_nested, larger_chose
from statkit.comparison.splits import check_fit, error_caption
from statkit.fitting.additive import AdditiveFit
from statkit.fitting.fit import Fit
from statkit.fitting.linear import LinearFit
from statkit.fitting.term_tests import parametric_table, true_variance, whole_test
from statkit.formulas.formula import Term
from statkit.numerics.distributions import Variance, fall_in_deviance

Test = Literal["F", "Chisq", "LRT"]


class Size(NamedTuple):
    df_residual: float
    deviance: float
    noise_fitted: float

    @classmethod
    def of(cls, fit: Fit) -> "Size":
        return cls(fit.df_residual, fit.deviance, fit.noise_fitted)


@checked
def anova(fit: Fit, *larger: Fit, test: Test | None = None) -> Table:
    """Test each term after those before it, or each of several nested models against the last.

    F = (fall in deviance / its df) / σ̂², with σ̂² from the largest model. `test` is "F", the
    default where σ² is estimated, or "Chisq". For one `gam`, the columns that begin with `npar_`
    test each term's bend, and the others its straight-line part. Where the data chose the larger
    model's smoothness, the terms that it adds are tested as in `term_table`.

    >>> import statkit as sk
    >>> wage = sk.load_dataset("wage")
    >>> small = sk.gam("wage ~ s(age, 5) + education", wage)
    >>> large = sk.gam("wage ~ year + s(age, 5) + education", wage)
    >>> anova(small, large)["df"].tolist()
    [nan, 1.0]
    """
    fits = [fit, *larger]
    chosen = _choose_test(fits, test)
    if larger:
        check_nested(fits)
        labels = [each.formula for each in fits]
        if len(set(labels)) < len(labels):  # such as one smoother at two settings
            labels = [f"{each.formula}, df = {each.df:.3g}" for each in fits]
        largest = min(fits, key=lambda each: each.df_residual)
        columns = _nested(list(map(Size.of, fits)), chosen, largest)
        pairs = {row: pair for row, pair in enumerate(pairwise(fits), 1) if larger_chose(*pair)}
        for row, pair in pairs.items():
            columns["statistic"][row], columns["p_value"][row] = _test_of_added_terms(*pair)
        return _table(pd.Index(labels, name="model"), columns, chosen, fit, bool(pairs))

    fit = _with_terms(fit)
    if isinstance(fit, AdditiveFit):
        if chosen != fit.distribution.default_test:
            raise refuse_unused("test", _("One gam has fixed tests. Use drop1, or give two fits."))
        table = fit.parametric_table.join(fit.nonparametric_table.add_prefix("npar_"))
        about = _("These test each term's line and its bend. term_table tests it as a whole.")
        about = f"{about} {error_caption(fit, 'response')}".strip()
        return Table.of(table.index, **table).described(about)
    if fit.distribution.is_least_squares and chosen == "F":
        return parametric_table(fit).described(error_caption(fit, "response"))
    terms = fit.recipe.formula.terms
    sizes = [_with_only(fit, terms[:count]) for count in range(len(terms) + 1)]
    return _table(["NULL", *fit.terms], _nested(sizes, chosen, fit), chosen, fit, False)


@checked
def drop1(fit: Fit, test: Test | None = None) -> Table:
    """Test each term by leaving it out of the whole model, as R's `drop1`.

    The first row is the whole model. A term that is part of an interaction is not left out.

    >>> import statkit as sk
    >>> drop1(sk.lm("mpg ~ wt + hp", sk.load_dataset("cars")))["statistic"].round(3).tolist()
    [nan, 37.561, 12.381]
    """
    chosen = _choose_test([fit], test)
    fit = _with_terms(fit)
    terms = fit.recipe.formula.terms
    sets = list(map(set, terms))
    own = {j: t for j, t in enumerate(fit.design.terms) if not any(sets[j] < s for s in sets)}
    sizes = [Size.of(fit), *(_with_only(fit, terms[:j] + terms[j + 1 :]) for j in own)]
    columns = _tested(sizes, -np.subtract(sizes, sizes[0]), chosen, fit)
    columns["df"], columns["change"] = -columns["df"], -columns["change"]
    for row, term in enumerate(own.values() if fit.chooses_smoothness else (), start=1):
        columns["statistic"][row], columns["p_value"][row] = whole_test(fit, [term])
    with np.errstate(divide="ignore", invalid="ignore"):
        # How much -2 log-likelihood rises. Least squares estimates σ² anew.
        deviance, is_normal = columns["deviance"], fit.distribution.is_least_squares
        rise = fit.n * np.log(deviance / fit.deviance) if is_normal else deviance - fit.deviance
    aic = fit.aic + rise - 2 * (columns["df_residual"] - fit.df_residual)
    columns = {name: columns[name] for name in ("df_residual", "deviance")} | {"aic": aic} | columns
    labels = ["<none>", *(term.label for term in own.values())]
    return _table(labels, columns, chosen, fit, fit.chooses_smoothness)


def _choose_test(fits: list[Fit], test: str | None) -> str:
    for fit in fits:
        check_fit(fit)
    check_choice("test", test, (None, "F", "Chisq", "LRT"))
    return "Chisq" if test == "LRT" else test or fits[0].distribution.default_test


def _with_terms(fit: Fit) -> LinearFit:
    if not isinstance(fit, LinearFit):
        raise StatkitError(
            _("A lone smoother has no terms to test. Compare it with a line: anova(line, smooth).")
        )
    return fit


def _with_only(fit: Fit, terms: tuple[Term, ...]) -> Size:
    if not terms:
        return Size(fit.df_null, fit.null_deviance, fit.n - fit.df_null)
    if terms != fit.recipe.formula.terms:
        with held_warnings():  # the whole model has given them
            fit = fit.recipe.with_terms(terms).fit_rows(fit.rows)
    return Size.of(fit)


def _test_of_added_terms(one: Fit, other: Fit) -> tuple[float, float]:
    """Test the terms that only one of two fits has. A smooth may stand in for its own line."""
    for small, large in (one, other), (other, one):
        if isinstance(small, LinearFit) and isinstance(large, LinearFit):
            added = [term for term in large.design.terms if term.label not in small.terms]
            bent = [
                term
                for term in added
                if term in large.design.smooth_terms
                and term.variables[0].node.children[0].text in small.terms.keys() - large.terms
                and len(large.terms[term.label]) == 1
            ]
            if added and len(small.terms.keys() - large.terms) == len(bent):
                lines = large.design.columns_of(bent) & large.regression.linear.is_free
                return whole_test(large, added, lines)
    return np.nan, np.nan


def _nested(sizes: list[Size], test: str, largest: Fit) -> dict[str, Any]:
    return _tested(sizes, np.subtract([sizes[0], *sizes[:-1]], sizes), test, largest)


def _tested(sizes: list[Size], falls: Any, test: str, largest: Fit) -> dict[str, Any]:
    """Test each fall in deviance. The first row has none."""
    falls[0] = np.nan
    df, change, noise = falls.T
    # Listed from large to small, both differences are negative and the test is the same.
    each = zip(change * np.sign(df), abs(df), abs(noise), strict=True)
    usual = Variance(largest.dispersion, largest.df_of_tests if test == "F" else np.inf)
    true = true_variance(largest)
    statistic, p = np.array([fall_in_deviance(f, d, usual, n, d, true) for f, d, n in each]).T
    if test == "F" and usual.df == np.inf:  # with σ² known, F is just χ² / df
        statistic /= abs(df)
    df_residual, deviance, _noise = np.array(sizes).T
    columns = {"df_residual": df_residual, "deviance": deviance, "df": df, "change": change}
    return columns | {"statistic": statistic, "p_value": p}


def _table(labels: Any, columns: dict[str, Any], test: str, fit: Fit, by_terms: bool) -> Table:
    caption = error_caption(fit, "response")
    if by_terms:
        note = _(
            "The data chose the smoothness, so the fall in deviance gives no test. If a gam only "
            "adds terms to the other model, they are tested as in term_table."
        )
        caption = f"{note} {caption}".strip()
    return Table.of(labels, **columns).described(caption, statistic="F" if test == "F" else "χ²")
