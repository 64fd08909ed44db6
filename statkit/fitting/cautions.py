"""What a user must be told about a fit: aliasing, separation, stiffness and the like."""

from typing import Any

import numpy as np

from statkit.base.errors import listed
from statkit.base.language import N_, _
from statkit.base.types import Array, Floats
from statkit.formulas.design import Design, Term
from statkit.formulas.response import Response
from statkit.methods.least_squares import sum_of_squares
from statkit.methods.logistic_regression import Solution
from statkit.numerics.distributions import deviance_test


def cautions(
    design: Design, response: Response, solution: Solution, df_residual: float
) -> list[str]:
    messages = []
    # An automatic smooth may well share its line with another term.
    is_aliased = (solution.regression.linear.df == 0) & ~design.columns_of(design.penalised)
    if is_aliased.any():
        messages.append(
            _(
                "Aliased, and so not estimated: {names}. Each is constant, or follows exactly "
                "from earlier columns, as in the dummy trap. Leave it out of the model.",
                names=listed(np.array(design.names)[is_aliased]),
            )
        )
    if df_residual <= 1e-6:
        messages.append(
            _(
                "The model has as many coefficients as there are rows, so it hits every point and "
                "cannot estimate its own error. Use fewer terms or more rows."
            )
        )

    step = solution.last_step
    if step is not None and (runaway := _runaway_rows(step, response)).any():
        messages.append(
            _(
                "Separation: {cause} predicts '{response}' perfectly in some rows, so an estimate "
                "runs off to infinity, and its standard error and band mean nothing. Merge or "
                "leave out such a level, or use a simpler model.",
                cause=_separating(design, solution, response, step, runaway),
                response=response.label,
            )
        )
    elif not solution.converged:
        messages.append(
            _(
                "The fit of '{formula}' did not converge, so its numbers are unreliable. Use "
                "fewer terms, or drop one of two that say nearly the same thing.",
                formula=design.formula.text,
            )
        )
    return messages + _overdispersion(response, solution.eta, df_residual)


def _overdispersion(response: Response, eta: Floats, df_residual: float) -> list[str]:
    family, y = response.family, response.y
    is_yes_or_no = family.is_probability and (response.classes or ((y == 0) | (y == 1)).all())
    if family.dispersion_parameters or is_yes_or_no or df_residual < 1:
        return []
    mu = family.mean(eta)
    if response.weights is not None:  # a weight on a whole count repeats the row
        is_rate = not family.is_probability and (y != y.round()).any()
        trials: Any = response.trials if family.is_probability or is_rate else 1
        df_residual += max(np.sum(response.weights / trials) - len(y), 0)
    pearson = sum_of_squares((y - mu) / np.sqrt(family.variance(mu)), response.weights)
    if pearson < 1.15 * df_residual or deviance_test(pearson, df_residual, 1, np.inf)[1] > 0.05:
        return []
    message = _(
        "The counts vary {ratio} times as much as the family allows, so the standard errors and "
        'p-values are too small. Use family="{quasi}".',
        ratio=f"{pearson / df_residual:.1f}",
        quasi=f"quasi{family.name}",
    )
    return [message]


def too_stiff(label: str, pattern: float, was_chosen: bool) -> list[str]:
    """Speak up if a smoother's residuals show a plain pattern, given the p-value of that."""
    if not pattern < 0.001:
        return []
    if was_chosen:
        message = N_(
            "The residuals of '{term}' still follow its predictor, as they do at a jump or when "
            "neighbouring rows are correlated. Its band and p-values then claim too much. Add a "
            "term for the jump, or fit the means of such rows."
        )
    else:
        message = N_(
            "'{term}' is too stiff: the residuals still follow its predictor, so its band and "
            "tests do not hold. Leave out df, lam, span or k, and the data choose."
        )
    return [_(message, term=label)]


def _runaway_rows(step: Floats, response: Response) -> Array:
    """Mark the rows that show separation: no best fit exists, only ever better ones.

    The deviance has then stopped changing, yet η still moves by about 1 in each step. It moves
    only in rows that are fitted ever more exactly: down where y is 0, and up where y is at
    its largest possible.
    """
    size = np.abs(step).max()
    if size > 0.3:
        moving = np.abs(step) > 0.01 * size
        if np.where(step < 0, response.y == 0, response.y == response.family.largest)[moving].all():
            return moving
    return np.zeros(len(step), dtype=bool)


def _separating(
    design: Design, solution: Solution, response: Response, step: Floats, runaway: Array
) -> str:
    """Name the levels, else the single term, else all the terms that drive η off to infinity."""
    y, values = response.y, design.variables.training
    levels = []
    for variable in (term.variables[0] for term in design.terms if len(term.variables) == 1):
        for code, level in enumerate(variable.levels):
            inside = values[variable.label].codes == code
            if inside.any() and runaway[inside].all() and np.ptp(y[inside]) == 0:
                levels.append(f"{variable.label} = {level}")
    if levels and not runaway.all():
        return listed(levels)

    direction = solution.regression.linear.reweighted(None).solve(step)

    def push(term: Term) -> Floats:
        own = np.zeros_like(direction)
        own[term.columns] = direction[term.columns]
        return design.X @ own

    moving = [term for term in design.terms if np.ptp(push(term)) > 0.01 * np.ptp(step)]
    if 0 < y.mean() < response.family.largest < np.inf:
        alone = [term for term in moving if push(term)[y < 1].max() <= push(term)[y > 0].min()]
        moving = alone or moving
    return listed([term.label for term in moving] or design.names)
