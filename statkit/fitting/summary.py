"""What a fit shows of itself: a short report, or R's whole summary."""

from typing import TYPE_CHECKING

import numpy as np

from statkit.base.display import EVERY_TERM, Report, Table, show_number, show_p_value
from statkit.base.language import _
from statkit.numerics.distributions import f_test_p

if TYPE_CHECKING:
    from statkit.fitting.fit import Fit


def summarise(fit: "Fit", details: list[str | Table], full: bool) -> Report:
    """Put a kind of model's own lines and tables among those that every fit has."""
    parts: list[str | Table] = [*_rows_used(fit)]
    if len(classes := fit.left_side.classes) == 2:
        parts.append(
            _(
                "The model gives the probability that {response} is '{modelled}', not '{other}'.",
                response=fit.left_side.label,
                modelled=classes[1],
                other=classes[0],
            )
        )
    parts += details
    if full:
        quartiles = np.quantile(fit.deviance_residuals, [0, 0.25, 0.5, 0.75, 1])
        parts.append(
            _(
                "{name} (minimum, quartiles, maximum): {values}",
                name=kind_of_residuals(fit) or _("Residuals"),
                values=", ".join(f"{value:.4g}" for value in quartiles),
            )
        )
    parts += _goodness_of_fit(fit, full)
    return Report(
        f"{fit.method}: {fit.formula}", (*parts, *fit.cautions), EVERY_TERM if full else None
    )


def kind_of_residuals(fit: "Fit") -> str:
    """Name the deviance residuals, unless they are just y - ŷ."""
    if not fit.distribution.is_least_squares:
        return _("Deviance residuals")
    return "" if fit.rows.weights is None else _("Weighted residuals")


def _rows_used(fit: "Fit") -> list[str]:
    lines = [_("Rows used: {n}", n=fit.n)]
    if fit.n_dropped:
        lines.append(_("Rows dropped for a missing value: {n}", n=fit.n_dropped))
    if fit.rows.weightless:
        lines.append(_("Rows dropped for a weight of zero: {n}", n=fit.rows.weightless))
    return lines


def _goodness_of_fit(fit: "Fit", full: bool) -> list[str]:
    least_squares = fit.distribution.is_least_squares
    lines = []
    if least_squares:
        lines.append(on_df(_("Residual standard error"), fit.sigma, fit.df_residual))
        lines.append(figures({"R²": fit.r_squared, _("Adjusted R²"): fit.adj_r_squared}))
    if least_squares and full:
        sse, sst = fit.deviance, fit.null_deviance
        lines.append(figures({"SSR": sst - sse, "SSE": sse, "SST": sst}))
    if full:
        lines.append(on_df(_("Null deviance"), fit.null_deviance, fit.df_null))
    if full or not least_squares:
        lines.append(on_df(_("Residual deviance"), fit.deviance, fit.df_residual))
        if fit.distribution.has_likelihood:
            lines.append(f"AIC: {fit.aic:.2f}, BIC: {fit.bic:.2f}")
        else:
            lines.append(figures({_("Dispersion"): fit.dispersion}))
    return lines


def overall_f_test(fit: "Fit") -> list[str]:
    """Test the model against the intercept alone."""
    df = fit.df_null - fit.df_residual
    if not fit.distribution.is_least_squares or not df:
        return []
    line = _(
        "F-statistic: {f} on {df:g} and {df_residual:.0f} degrees of freedom, p-value: {p}",
        f=show_number(fit.f_statistic),
        df=df,
        df_residual=fit.df_residual,
        p=show_p_value(f_test_p(fit.f_statistic, df, fit.df_residual)),
    )
    return [line]


def on_df(name: str, value: float, df: float) -> str:
    return _(
        "{name}: {value} on {df:.7g} degrees of freedom", name=name, value=show_number(value), df=df
    )


def figures(values: dict[str, float]) -> str:
    return ", ".join(f"{name}: {show_number(value)}" for name, value in values.items())
