"""One covariance for a whole additive model, and the test of a term that follows from it.

Every part of the model is some columns U times coefficients θ, and has a rule θ = Z'Wr that fits
it to its partial residuals r. Where backfitting has settled all the rules hold at once, which is
one set of linear equations Mθ = Z'Wy. So

    θ̂ = M⁻¹Z'Wy    and    Var(θ̂) = σ² M⁻¹(Z'WZ)M⁻¹'.

A smoother's own block of Z'WZ gets an allowance for bias. With splines alone that makes the
covariance σ²(U'WU + S)⁻¹, whose bands hold on average over the curve (Marra and Wood 2012).
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from statkit.base.threads import one_thread
from statkit.base.types import Array, Floats, Indices
from statkit.methods.backfitting import SmoothTerm
from statkit.methods.least_squares import LeastSquares
from statkit.numerics.row_blocks import RowBlocks, gram_of_parts, quadratic_forms

Where = dict[int, tuple[Floats, RowBlocks]]  # for some bends by number, x and the line's columns


class Part(NamedTuple):
    """Some of the model: its own coefficients are `take` @ θ, and they weigh U @ `give`."""

    take: Floats
    give: Floats


def _columns(term: SmoothTerm, x: Floats, lines: Floats) -> list[Any]:
    """A bend's share of U: its line, the curve's basis B and, for `lo`, the local fits' weights."""
    S: Any = term.smoother
    curve = [S.B.grid.matrix(x)] if hasattr(S, "B") else S.surface.factors(x)
    return [lines @ term.lines.R_inverse, *curve]


def _width(term: SmoothTerm) -> int:
    return sum(part.shape[1] for part in _columns(term, term.x[:1], term.lines.X[:1]))


def _rule(term: SmoothTerm, K: Floats) -> tuple[Floats, Floats, Floats]:
    """Return T, Z and the covariance of c alone, for a bend UTc whose rule is c = (UZ)'Wr."""
    S: Any = term.smoother
    line = len(term.lines.kept)
    size = S.B.grid.size if hasattr(S, "B") else S.surface.fits.height
    T, Z = np.eye(len(K), size, -line), np.eye(len(K), size, size - len(K))
    T[:line] = -K[:line, line : line + size]  # the curve less its own line
    if hasattr(S, "B"):
        inverse = S.A.solve(np.eye(size))
        return T, Z @ inverse, inverse
    # The allowance brings the mean variance from tr S'S up to tr S, as it does for a spline.
    exact = K[-size:, -size:]
    trace, squares = np.sum(K @ T * Z), np.sum(T @ exact @ T.T * K)
    return T, Z, exact * (max(trace / squares, 1) if squares > 1e-9 else 1)


class WholeModel:
    """U is X R⁻¹, each bend's columns, 1 and y. K is U'WU, and θ̂ = H U'Wy."""

    @one_thread
    def __init__(self, linear: LeastSquares, terms: Sequence[SmoothTerm], y: Floats) -> None:
        self._linear, self._terms, self._y = linear, terms, y
        widths = [len(linear.kept), *map(_width, terms)]
        self._places = [np.arange(*ends) for ends in pairwise(accumulate(widths, initial=0))]
        self.K = gram_of_parts(self._blocks(), linear.weights)
        self._rules: list[tuple[Floats, ...]] = [(np.eye(widths[0]),) * 3]
        for term, own in zip(terms, self._places[1:], strict=True):
            self._rules.append(_rule(term, self.K[np.ix_(own, own)]))

    def _blocks(self) -> Iterator[tuple[slice, list[Any]]]:
        for rows, block in self._linear.X:
            bends = [_columns(term, term.x[rows], term.lines.X[rows]) for term in self._terms]
            last = np.column_stack([np.ones(len(block)), self._y[rows] - self._y[0]])
            yield rows, [block @ self._linear.R_inverse, *chain(*bends), last]

    @one_thread
    def _solved(self, first: int) -> tuple[Floats, Floats]:
        """Return H and the covariance, with every part from the `first` on."""
        rules, places = self._rules[first:], self._places[first:]
        ends = list(accumulate((len(own) for _T, _Z, own in rules), initial=0))
        blocks = [slice(*pair) for pair in pairwise(ends)]
        T, Z = np.zeros((2, len(self.K), ends[-1]))
        for rows, block, rule in zip(places, blocks, rules, strict=True):
            T[rows, block], Z[rows, block] = rule[:2]
        ZtK = Z.T @ self.K
        M, middle = ZtK @ T, ZtK @ Z
        for block, (_T, _Z, own) in zip(blocks, rules, strict=True):
            M[block, block], middle[block, block] = np.eye(len(own)), own
        TM = np.linalg.solve(M.T, T.T).T
        return TM @ Z.T, TM @ middle @ TM.T

    @cached_property
    def _H_and_V(self) -> tuple[Floats, Floats]:
        return self._solved(first=0)

    @cached_property
    @one_thread
    def _F(self) -> Floats:
        """How θ̂ follows the true θ. Its trace is that of the hat matrix S."""
        return self._H_and_V[0] @ self.K

    @cached_property
    @one_thread
    def noise_fitted(self) -> float:
        """tr(2S - S'S): how many σ² the fit takes from the SSE of pure noise."""
        return float(2 * self._F.trace() - np.sum(self._F * (self.K @ self._H_and_V[0])))

    @one_thread
    def noise_in_bend(self, j: int) -> tuple[float, float]:
        """Return tr Q and tr Q², where SSE rises by y'Qy without one bend and with X refitted."""
        K, H, own, X = self.K, self._H_and_V[0], self._places[1 + j], self._places[0]
        beyond_X = K[np.ix_(own, own)] - K[np.ix_(own, X)] @ K[np.ix_(X, own)]
        Q = (2 * (np.eye(len(K))[:, own] - H.T @ K[:, own]) + H[own].T @ beyond_X) @ H[own]
        QK = (Q + Q.T) @ K / 2
        return float(QK.trace()), float(np.sum(QK * QK.T))

    def without_bends(self) -> Floats:
        """Return [X y]'W(I - S)[X y], where S fits the bends alone: what they leave to X."""
        K = self.K - self.K @ self._solved(first=1)[0] @ self.K
        R, places = np.eye(len(self._places[0]) + 1), [*self._places[0], -1]
        R[:-1, :-1] = self._linear.XtWX.R
        return R.T @ (K + K.T)[np.ix_(places, places)] @ R / 2

    @cached_property
    def root(self) -> Floats:
        """The matrix for which root @ root' is the covariance of X's coefficients, over σ²."""
        X = self._places[0]
        return self._linear.R_inverse @ np.linalg.cholesky(self._H_and_V[1][np.ix_(X, X)])

    @property
    @one_thread
    def leverages(self) -> Floats:
        """Sᵢᵢ / wᵢ."""
        return quadratic_forms(self._blocks(), self._H_and_V[0])

    @one_thread
    def variance(self, X0: RowBlocks, columns: Any, where: Where) -> Floats:
        """Return the variance over σ² of some `columns` of X and some bends, added up."""

        if not X0.n:
            return np.empty(0)

        def blocks() -> Iterator[tuple[slice, list[Any]]]:
            for rows, block in X0:
                bends = [_columns(self._terms[j], x[rows], L[rows]) for j, (x, L) in where.items()]
                yield rows, [block @ self._linear.R_inverse[columns], *chain(*bends)]

        own = np.concatenate([self._places[0], *(self._places[1 + j] for j in where)])
        return quadratic_forms(blocks(), self._H_and_V[1][np.ix_(own, own)]).clip(0)

    def part(self, columns: Array, bends: Sequence[int] = ()) -> Part:
        """Pick the columns of X that a mask marks, and some bends."""
        kept, gram = columns[self._linear.kept], self._linear.XtWX
        # Orthonormal columns keep the digits that nearly equal ones would lose.
        Q, R = np.linalg.qr(gram.R[:, kept])
        own: Indices = np.array([i for j in bends for i in self._places[1 + j]], dtype=np.intp)
        give = np.zeros((len(self.K), len(R) + len(own)))
        give[own, len(R) + np.arange(len(own))] = 1
        take = give.T.copy()
        give[: len(Q), : len(R)] = Q
        take[: len(R), : len(Q)] = R @ gram.R_inverse[self._linear.kept[kept]]
        return Part(take, give)

    def nearest(self, columns: Array, free: Array) -> Floats:
        """Regress some columns of X on 1 and on those of them that are free. Return the slopes."""
        R = np.zeros((len(self._places[0]), len(columns)))
        R[:, self._linear.kept] = self._linear.XtWX.R
        X, one = self._places[0], self.K[-2]
        K = R.T @ (self.K[np.ix_(X, X)] - np.outer(one[X], one[X]) / one[-2]) @ R
        lines = columns & free
        return np.linalg.solve(K[np.ix_(lines, lines)], K[np.ix_(lines, columns)])

    def _shape(self, part: Part, apart_from: Part | None = None) -> Floats:
        """Return the part's columns as a few rows, without a constant or another part's share."""
        others = np.eye(len(self.K), 1, 2 - len(self.K))
        others = others if apart_from is None else np.hstack([others, apart_from.give])
        overlap, own = others.T @ self.K @ part.give, part.give.T @ self.K @ part.give
        lost = overlap.T @ np.linalg.pinv(others.T @ self.K @ others, hermitian=True) @ overlap
        scale = np.sqrt(own.diagonal()) + 1e-150
        sizes, directions = np.linalg.eigh((own - lost) / np.outer(scale, scale))
        return (directions * np.sqrt(sizes.clip(0))).T[sizes > 1e-12] * scale

    @one_thread
    def test(
        self, part: Part, doubt: Floats, apart_from: Part | None = None
    ) -> tuple[float, float]:
        """Return Wald's statistic times σ², and its df, for a part being zero (Wood 2013).

        A smooth has many coefficients, but few that are not shrunk to nothing. Only so many
        directions count as the part has df, the last of them perhaps by a fraction. `doubt` is
        the root of any further covariance of X's coefficients.
        """
        H, V = self._H_and_V
        take = self._shape(part, apart_from) @ part.take
        variances, directions = (each[..., ::-1] for each in np.linalg.eigh(take @ V @ take.T))
        df = np.sum(part.take @ self._F * (2 * part.give - self._F @ part.give).T)
        shares = (max(round(df, 6), 1) - np.arange(np.count_nonzero(variances > 1e-14))).clip(0, 1)
        theta = H @ (self.K[:, -1] + self._y[0] * self.K[:, -2])
        take, X = directions[:, : len(shares)].T @ take, self._places[0]
        further = take[:, X] @ self._linear.XtWX.R @ doubt[self._linear.kept]
        variances = variances[: len(shares)] + (further**2).sum(axis=1)
        return float(shares @ ((take @ theta) ** 2 / variances)), float(shares.sum())

    @one_thread
    def inflation(self, columns: Array, bends: Sequence[int]) -> float:
        """Return a term's mean variance over the rows, in units of what it would have alone."""
        part = self.part(columns, bends)
        take = self._shape(part) @ part.take
        own, one = part.give[:, : np.count_nonzero(columns[self._linear.kept])], self.K[-2]
        level = np.outer(one @ own, one @ own) / one[-2]
        data = own.T @ self.K @ own - level
        alone = np.trace(np.linalg.pinv(np.eye(len(data)) - level, hermitian=True) @ data)
        for j in bends:
            (T, _Z, covariance), at = self._rules[1 + j], self._places[1 + j]
            alone += np.sum(T @ covariance @ T.T * self.K[np.ix_(at, at)])
        return float(np.sum(take @ self._H_and_V[1] * take) / alone)
