"""From the smooth terms of a formula to a fitted additive model."""

from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from statkit.base.errors import StatkitError, held_warnings
from statkit.base.language import _
from statkit.base.limits import MAX_KNOTS
from statkit.base.types import Floats
from statkit.fitting.linear import fit_linear
from statkit.fitting.recipe import Recipe
from statkit.formulas.design import Design, Term, matrix
from statkit.formulas.evaluate import cannot_compute
from statkit.formulas.functions import Smooth
from statkit.formulas.response import Response
from statkit.formulas.rows import Rows
from statkit.formulas.variables import Values
from statkit.methods.automatic_smoothing import Penalties
from statkit.methods.backfitting import TOLERANCE, SmoothTerm, backfit
from statkit.methods.choosing_span import choose_span
from statkit.methods.least_squares import LeastSquares, Regression
from statkit.methods.local_regression import LoessSmoother
from statkit.methods.logistic_regression import Round, Solution, fisher_scoring
from statkit.methods.smoothing_spline import smoothing_spline

Spans = dict[str, float]
GAM_TOLERANCE = 1e-7  # of the deviance's last change, as in R's package gam
MANY_ROWS, LEAST_SAMPLE = 200_000, 12_000
_MOST_SPAN_REVISIONS = 4


class Additive(NamedTuple):
    design: Design
    solution: Solution
    spans: Spans  # those that were chosen
    penalties: Penalties | None


def fit_additive(recipe: Recipe, rows: Rows, response: Response) -> Additive:
    """Fit, enlarge each basis that proves too small, choose spans, and so on until none moves."""
    design = Design(recipe.formula, rows)
    if not design.smooth_terms:
        return Additive(design, fit_linear(design, response), {}, None)
    _check_level(design)
    calls = {term.label: design.variables.training[term.label] for term in design.backfitted}
    spans = {label: 1.0 for label, call in calls.items() if call.options.get("span", 1) is None}
    guess = _guess_from_sample(recipe, rows)
    revision = 0
    while True:
        blocks = [(term.columns, basis.penalties) for term, basis in design.penalised.items()]
        penalties = Penalties(design.X.p, blocks, response.family) if blocks else None
        solution = _solve(design, response, spans, penalties, guess)
        bases, chosen = _grown_bases(design, solution.regression), spans
        if revision < _MOST_SPAN_REVISIONS:
            chosen = {label: _best_span(design, solution.regression, label) for label in spans}
        if list(bases.values()) != list(design.penalised.values()):
            design = Design(recipe.formula, rows, bases)
        elif chosen == spans:
            return Additive(design, solution, spans, penalties)
        spans, guess, revision = chosen, solution.eta, revision + 1
        del solution  # it holds the old X, and two may not fit in the memory


def _check_level(design: Design) -> None:
    if not design.has_constant:
        raise StatkitError(
            _(
                "'{term}' is centred, so the model needs an intercept to set its level. Leave "
                "out the - 1 or the + 0.",
                term=design.smooth_terms[0].label,
            )
        )


def _solve(
    design: Design,
    response: Response,
    spans: Spans,
    penalties: Penalties | None,
    guess: Floats | None,
) -> Solution:
    """Fit the model, from a `guess` at η if that leads to the same end."""
    y, weights, family, offset = response.y, response.weights, response.family, design.offset()

    def regress(round: Round) -> Regression:
        if last := round.earlier:
            linear, bends = last.linear.reweighted(round.w), last.bends
            terms = [term.reweighted(round.w) for term in last.terms]
        else:
            terms = [_smooth_term(design, term, round.w, spans) for term in design.backfitted]
            first = penalties.first(round) if penalties else None
            linear, bends = LeastSquares(design.X, round.w, penalty=first), ()
        linear = penalties.chosen(linear, terms, round) if penalties else linear
        # While the guess still changes much, a rough backfitting will do.
        return backfit(linear, terms, round.z, bends, max(round.change, TOLERANCE))

    if family.is_least_squares:
        return Solution.of(
            regress(Round(y if offset is None else y - offset, weights, change=0)), offset
        )
    score = partial(fisher_scoring, regress, y, weights, family, offset, GAM_TOLERANCE)
    if guess is not None:
        # Scoring can run wild from a guess that separation has driven far, or that a row refutes.
        guess = guess.clip(-18, 18 if family.is_probability else None)
        mu = family.mean(guess)
        with suppress(StatkitError, np.linalg.LinAlgError), np.errstate(all="ignore"):
            if (abs(y - mu) < 1e5 * family.variance(mu)).all() and (found := score(mu)).converged:
                assert found.last_step is not None
                if abs(found.last_step).max() < 2 and abs(found.eta - guess).max() < 15:
                    return found
    return score()


def _guess_from_sample(recipe: Recipe, rows: Rows) -> Floats | None:
    """With many rows, the fit to a sample spares most rounds of the scoring."""
    if len(rows) >= MANY_ROWS and not recipe.family.is_least_squares:
        size = max(len(rows) // 32, LEAST_SAMPLE)
        sample = np.sort(np.random.default_rng(0).choice(len(rows), size, False, shuffle=False))
        with suppress(StatkitError), held_warnings():  # a sample may lack a level, say
            return recipe.fit_rows(rows.take(sample))._estimate(rows, False).eta
    return None


def _smooth_term(design: Design, term: Term, w: Floats | None, spans: Spans) -> SmoothTerm:
    values = design.variables.training
    call, lines = values[term.label], matrix([term], values, design.X.n, True)
    try:
        if call.function == "lo":
            span = spans.get(term.label, call.options["span"])
            return SmoothTerm(_lo(call, w, span), call.points, LeastSquares(lines, w))
        spline = smoothing_spline(call.points, w, df=call.options["df"] + 1)
    except StatkitError as refusal:
        hint = _("The smoother of s(x, df) has df + 1 degrees of freedom.") * (call.function == "s")
        raise cannot_compute(term.label, f"{refusal} {hint}".strip()) from None
    # A spline has checked that x varies, so X'WX can wait until it is needed.
    return SmoothTerm(spline, call.points, LeastSquares(lines, w, kept=np.arange(2)))


def _lo(call: Smooth, w: Floats | None, span: float) -> LoessSmoother:
    degree = call.options["degree"]
    return LoessSmoother(call.points, w, span=span, degree=degree, normalize=False, as_lo=True)


def _best_span(design: Design, fit: Regression, label: str) -> float:
    call, w = design.variables.training[label], fit.linear.weights
    bend = fit.bends[[term.label for term in design.backfitted].index(label)]
    partial_residuals = fit.residuals + bend.values

    def fit_with(span: float) -> tuple[Floats, Floats]:
        S = _lo(call, w, span)
        return partial_residuals - S.smooth(partial_residuals).fitted, S.leverages

    return choose_span(fit_with, call.points, w)


def _grown_bases(design: Design, fit: Regression) -> Values:
    bases = {term.label: basis for term, basis in design.penalised.items()}
    room = min(MAX_KNOTS, design.X.n // 2) - design.X.p
    for term, basis in design.penalised.items():
        if basis.may_grow and room > 0:
            x, df = design.variables.training[term.label].x, fit.linear.df[term.columns]
            bases[term.label] = basis.grown(x, fit.residuals, fit.linear.weights, df, room)
            room -= bases[term.label].size - basis.size
    return bases
