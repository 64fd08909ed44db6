"""Smooth terms that choose their own smoothness: `s(x)` and `te(a, b)` (Wood 2011).

Each term is a natural spline, so it is some columns of X. The fit minimises

    Σ wᵢ (yᵢ - xᵢ'β)² + Σⱼ λⱼ ∫ gⱼ''(x)² dx.

The columns are chosen so that each integral is a plain sum Σ d β². The whole penalty is then β'Sβ
for a diagonal S, and β̂ = (X'WX + S)⁻¹X'Wy.

To penalise β is to believe beforehand that it is normal with variance σ²S⁻¹. REML takes the λs
under which the data, averaged over that belief, are most likely. The same belief gives β the
covariance σ²(X'WX + S)⁻¹, whose bands allow for the bias that smoothing brings. `doubt` adds what
comes of not knowing λ.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from statkit.base.types import Floats
from statkit.methods.backfitting import SmoothTerm
from statkit.methods.bases.basis import Basis
from statkit.methods.covariance import WholeModel
from statkit.methods.families import Family
from statkit.methods.least_squares import LeastSquares, sum_of_squares
from statkit.methods.logistic_regression import Round
from statkit.numerics.cubic_splines import CubicSplines, distinct_values, evenly_ranked
from statkit.numerics.gram import inverse_and_log_determinant
from statkit.numerics.patterns import pattern_p_value
from statkit.numerics.search import newton

# A basis is too small if it leaves a pattern in the residuals. If even its roughest function has
# half a df, a hint of one will do; and among few rows, where patterns are hard to see, none.
PATTERN, HINT, MOST_USED, FEW_ROWS = 0.005, 0.1, 0.5, 1000


class Margin:
    """The splines in one variable, with k knots at quantiles of its distinct values.

    The first function is constant and the next, unless there is a period, a line. The others bend
    more and more, and `d` has each function's ∫g''².
    """

    def __init__(self, x: Floats, k: int, period: float | None) -> None:
        distinct = distinct_values(x, period)
        self.period, self.most = period, len(distinct)
        self.k = min(k, self.most)
        knots = evenly_ranked(distinct, self.k)
        self._splines = CubicSplines(knots, is_periodic=period is not None)
        _left, sizes, bends = np.linalg.svd(self._splines.root)
        line = knots - knots.mean()
        straight = 2 if period is None else 1
        g = bends[::-1].T.copy()  # each function's values at the knots
        g[:, 0] = len(g) ** -0.5
        if period is None:
            g[:, 1] = line / math.sqrt(line @ line)
        self.d = np.zeros(len(g))
        self.d[straight:] = sizes[: len(g) - straight][::-1] ** 2
        self._table = self._splines.table(g)

    def __call__(self, x: Floats) -> Floats:
        return self._splines.at(x, self._table)


class PenalisedSplines(Basis):
    """A curve, or a surface of the products of two margins; with `levels`, one for each level.

    x has a column for each margin, and then the level's number. `penalties` has a row for each
    function and a column for each λ: one for each margin in each level.
    """

    def __init__(
        self,
        x: Floats,
        k: Sequence[int],
        period: float | None = None,
        levels: tuple[str, ...] = (),
        may_grow: bool = False,
    ) -> None:
        self.margins = [Margin(x[:, j], each, period) for j, each in enumerate(k)]
        self.levels, self.may_grow = levels, may_grow
        d = np.meshgrid(*(margin.d for margin in self.margins), indexing="ij")
        self.penalties: Floats = (
            np.array(d).reshape(len(d), -1).T[1:]
        )  # the constant is the intercept's
        if levels:  # each level's curve is centred, so that the factor's own term sets its height
            self._means = self._functions(x).mean(axis=1, keepdims=True)
            self._ranges = np.array(
                [np.quantile(x[x[:, -1] == j], [0, 1], 0) for j in range(len(levels))]
            )
            self.penalties = np.kron(np.eye(len(levels)), self.penalties)
        self.size = len(self.penalties)

    def _functions(self, x: Floats) -> Floats:
        first, *others = (margin(x[:, j]) for j, margin in enumerate(self.margins))
        for other in others:
            first = (first[:, None] * other).reshape(len(first) * len(other), len(x))
        return first[1:]

    def __call__(self, x: Floats) -> Floats:
        functions = self._functions(x)
        if self.levels:
            is_level = x[:, -1] == np.arange(len(self.levels))[:, None, None]
            functions = (is_level * (functions - self._means)).reshape(self.size, len(x))
        return functions.T

    def leaves_its_level(self, x: Floats) -> bool:
        """Whether some row lies beyond all the training rows of its own level."""
        if not self.levels or self.margins[0].period:
            return False
        low, high = self._ranges[x[:, -1].astype(int)].swapaxes(0, 1)
        return bool(((x < low) | (x > high)).any())

    def pattern(self, x: Floats, e: Floats, w: Floats | None, df: Floats) -> float:
        """Return the p-value of a pattern in the residuals e, given each function's df."""
        if not self.levels:
            return pattern_p_value(x, e, w, 1 + df.sum())
        p_values = []
        for level, own in enumerate(df.reshape(len(self.levels), -1)):
            rows = x[:, -1] == level
            weights = None if w is None else w[rows]
            p_values.append(pattern_p_value(x[rows, :-1], e[rows], weights, 1 + own.sum()))
        return min(p_values) * len(p_values)

    def grown(self, x: Floats, e: Floats, w: Floats | None, df: Floats, room: int) -> "Basis":
        """Return a basis with up to `room` more functions if this one is too small, or itself."""
        curves, sizes = max(len(self.levels), 1), [margin.k for margin in self.margins]
        most_growth = ((self.size + room) / curves / math.prod(sizes)) ** (1 / len(sizes))
        growth = min(2 ** (1 / len(sizes)), most_growth)
        k = [min(int(margin.k * growth), margin.most) for margin in self.margins]
        if not self.may_grow or math.prod(k) <= math.prod(sizes):
            return self
        by_curve = np.insert(df.reshape(curves, -1), 0, 1, axis=1).reshape(curves, *sizes[:-1], -1)
        roughest = (by_curve.take(-1, 1 + j).reshape(curves, -1) for j in range(len(sizes)))
        is_full = max(each.sum(axis=1).max() for each in roughest) > MOST_USED
        limit = PATTERN if not is_full else HINT if len(x) > FEW_ROWS * curves else math.inf
        if self.pattern(x, e, w, df) > limit:
            return self
        return PenalisedSplines(x, k, self.margins[0].period, self.levels, may_grow=True)


@dataclass(frozen=True)
class Reml:
    """-2 log of the restricted likelihood, as a function of ρ = log λ.

    With P = SSE + β'Sβ at the best β, and m coefficients that no penalty touches, it is

        (n - m) log P + log|X'WX + S| - log|S|,

    where P itself replaces the first part if σ² is known to be 1. In Fisher scoring W follows β,
    and `drift` is how the second part then changes with β.
    """

    XtWX: Floats
    XtWy: Floats
    ytWy: float
    D: Floats  # S = diag(D @ λ)
    n: float  # infinite where σ² is known
    drift: Floats

    def fit(self, S: Floats) -> tuple[float, Floats, Floats, float]:
        """Return the criterion, β̂, (X'WX + S)⁻¹ and 1 / σ̂²."""
        V, log_determinant = inverse_and_log_determinant(self.XtWX, S)
        beta, penalised = V @ self.XtWy, S[S > 0]
        P = (
            max(self.ytWy - float(self.XtWy @ beta), 0) + 1e-13 * self.ytWy + 1e-300
        )  # above rounding
        df = self.n - len(S) + len(penalised)
        misfit, precision = (P, 1) if df == math.inf else (df * math.log(P), df / P)
        value = misfit + log_determinant - np.log(penalised).sum() + self.drift @ beta
        return value, beta, V, precision

    def __call__(self, rho: Floats) -> tuple[float, Floats, Floats]:
        """Return the criterion, its gradient and its second derivatives."""
        parts = self.D * np.exp(rho)  # column j is dS/dρⱼ
        S = parts.sum(axis=1)
        value, beta, V, precision = self.fit(S)
        df, S = self.n - np.count_nonzero(S == 0), S + (S == 0)
        pulls, shares = parts * beta[:, None], parts / S[:, None]
        dP = precision * (beta @ pulls)
        gradient = dP + (V.diagonal() - 1 / S) @ parts - self.drift @ V @ pulls
        curvature = shares.T @ shares - parts.T @ (V * V) @ parts + np.diag(gradient)
        curvature -= 2 * precision * (pulls.T @ V @ pulls) + dP[:, None] * dP / df
        return value, gradient, curvature

    def minimum(self, start: Floats | None) -> Floats:
        """Return the best ρ. The search begins at `start`, or where half of each curve is free."""
        information = self.XtWX.diagonal()
        information = information + 1e-12 * information[self.D.any(axis=1)].max()
        is_own = self.D > 0
        even = np.log(information[:, None] / (self.D + ~is_own))  # λd equals the information
        low = np.min(even, axis=0, where=is_own, initial=np.inf) - 15
        high = np.max(even, axis=0, where=is_own, initial=-np.inf) + 15
        if start is not None:
            return newton(self, start.clip(low, high), low, high)
        middle = (even * is_own).sum(axis=0) / is_own.sum(axis=0)
        rho = newton(self, middle, low, high)
        # A line can be a minimum that hides a better one among far rougher curves.
        tried = [rho]
        for j in np.flatnonzero(rho > high - 13):
            tried += [np.where(np.arange(len(rho)) == j, middle - k, rho) for k in (2.5, 4.5, 6.5)]
        best = min(tried, key=lambda each: self.fit(self.D @ np.exp(each))[0])
        return rho if best is rho else newton(self, best, low, high)

    def doubt(self, rho: Floats) -> Floats:
        """Return what the doubt about the λs adds to the covariance of β, over σ².

        Move each ρ down and up by its standard error, which is to where the criterion has risen
        by 1, and average what that does to the covariance and to β̂. Unlike a derivative, this
        also sees that a term which came out straight might have been bent.
        """
        least, beta, V, precision = self.fit(self.D @ np.exp(rho))
        added = np.zeros_like(V)
        for direction in (*np.eye(len(rho)), *-np.eye(len(rho))):
            near, far = 0.0, 5.5  # roots of the distance
            for _halving in range(8):
                middle = (near + far) / 2
                value, moved, other, _p = self.fit(self.D @ np.exp(rho + middle**2 * direction))
                near, far = (middle, far) if value < least + 1 else (near, middle)
            added += (other - V + precision * np.outer(moved - beta, moved - beta)) / 2
        return added


class Penalties:
    """The λs of all a model's terms, chosen together, and anew in each round of Fisher scoring."""

    def __init__(self, p: int, blocks: Sequence[tuple[slice, Floats]], family: Family) -> None:
        self._family, self._D = family, np.zeros((p, 0))
        self._drift: Floats = np.zeros(p)
        self._rho: Floats | None = None
        for columns, penalties in blocks:
            own = np.zeros((p, penalties.shape[1]))
            own[columns] = penalties
            self._D = np.hstack([self._D, own])

    def first(self, round: Round) -> Floats:
        """Return a penalty to begin with. Any will do for finding the aliased columns."""
        return np.sign(self._D.sum(axis=1)) * (1.0 if round.w is None else round.w.mean())

    def chosen(
        self, linear: LeastSquares, others: Sequence[SmoothTerm], round: Round
    ) -> LeastSquares:
        """Return the regression with REML's penalty, beside `others` whose smoothness is given."""
        X, w, kept, family = linear.X, round.w, linear.kept, self._family
        if others:
            left = WholeModel(linear, others, round.z).without_bends()
            XtWX, XtWz, ztWz = left[:-1, :-1], left[-1, :-1], left[-1, -1]
        else:
            z = round.z - round.z[0]  # a level only costs digits
            XtWX, XtWz = linear.XtWX.matrix[kept][:, kept], X.cross_product(w, z)[kept]
            ztWz = sum_of_squares(z, w)

        if round.earlier and round.mu is not None and w is not None:
            if family.dispersion_parameters:  # then the size of P matters, and SSE is the deviance
                ztWz += round.deviance - sum_of_squares(round.z - round.earlier.fitted, w)
            if round.change > 1e-5:  # after that it hardly moves
                slopes = w * family.variance_slope(round.mu)  # dw/dη
                self._drift = X.cross_product(slopes, linear.variance(X))
        n = X.n if family.dispersion_parameters else math.inf
        self._reml = Reml(XtWX, XtWz, ztWz, self._D[kept], n, self._drift[kept])
        # A first guess may favour a line, and from a line the search never comes back.
        self._rho = self._reml.minimum(self._rho if round.change < 1 else None)
        return linear.penalised(self._D @ np.exp(self._rho))

    def doubt(self, linear: LeastSquares) -> Floats:
        """Return the root of what `Reml.doubt` adds for the last regression that was chosen."""
        assert self._rho is not None
        R = linear.XtWX.R
        sizes, directions = np.linalg.eigh(R @ self._reml.doubt(self._rho) @ R.T)
        return linear.R_inverse @ (directions * np.sqrt(sizes.clip(0)))[:, sizes > 1e-6]
