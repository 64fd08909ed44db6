"""K-fold cross-validation (Stockholm, slides 40-52).

Deal the rows into K folds. Each fold in turn is test data, and the others are training data.
Every row so gets one error from a model that has not seen it, and the folds are pooled:

    RMSE = √((SSE₁ + ... + SSE_K) / n).

That takes K fits. For least squares a formula gives the same errors from a single one.
"""

from collections.abc import Callable

import numpy as np

from statkit.base.progress import progress
from statkit.base.types import Array, Floats, Indices
from statkit.methods.least_squares import Regression
from statkit.numerics.row_blocks import inner_products, members

LEAST_LEFT = 1e-4  # a fold that leaves less of what is known about a coefficient is refitted


def deal_folds(order: Indices, K: int) -> Indices:
    """Give each row its fold, from 0, by cutting the rows in that order into K runs."""
    size, left_over = divmod(len(order), K)
    sizes = size + (np.arange(K) < left_over)  # the first folds take one more row each
    fold = np.empty(len(order), dtype=np.intp)
    fold[order] = np.repeat(np.arange(K), sizes)  # such as 0, 0, 1, 1, 2, dealt in that order
    return fold


def cross_validation_errors(
    fold: Indices, test_errors: Callable[[Array], Floats], plain: Regression | None
) -> Floats:
    """Return y - ŷ for each row, where ŷ comes from a model that never saw the row's fold.

    `test_errors(is_test)` fits the model to the other rows, and gives its errors in these.
    If the model is `plain` least squares, whose columns no fold changes, that is seldom needed.
    """
    errors = np.full(len(fold), np.nan) if plain is None else errors_from_one_fit(plain, fold)
    for k in progress(np.unique(fold[np.isnan(errors)])):
        is_test = fold == k
        errors[is_test] = test_errors(is_test)
    return errors


def errors_from_one_fit(fit: Regression, fold: Indices) -> Floats:
    """Had fold F been left out, its residuals e would have been exactly (I - H_FF)⁻¹ e.

    H = QQ'W is the hat matrix, with Q = XR⁻¹. For a fold of one row that is eᵢ / (1 - Hᵢᵢ).
    """
    linear, e, K = fit.linear, fit.residuals, fold.max() + 1
    X, w, p = linear.X, linear.weights, len(linear.kept)
    if X.n == K:
        left = 1 - linear.variance(X) * linear.weights_or_one
        return e / np.where(left > LEAST_LEFT, left, np.nan)

    left, pull = np.tile(np.eye(p), (K, 1, 1)), np.zeros((K, p))
    for rows, block in X:
        Qt = linear.R_inverse.T @ block.T
        for k, own in members(fold[rows]):
            Q_F = Qt.take(own, axis=1)
            WQ_F = Q_F if w is None else Q_F * w[rows][own]
            left[k] -= inner_products(WQ_F, Q_F)
            pull[k] += WQ_F @ e[rows][own]
    is_safe, shift = np.linalg.eigvalsh(left)[:, 0] > LEAST_LEFT, np.full((K, p), np.nan)
    shift[is_safe] = np.linalg.solve(left[is_safe], pull[is_safe, :, None])[..., 0]
    shift = linear.R_inverse @ shift.T  # β̂ without fold k is β̂ less column k
    for rows, block in X:
        e[rows] += np.einsum("ji,ji->i", block.T, shift.take(fold[rows], axis=1))
    return e


def pooled_sse(errors: Floats) -> float:
    """SSE₁ + ... + SSE_K."""
    return float(errors @ errors)
