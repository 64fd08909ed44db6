"""Write gpa.csv, a synthetic stand-in for the Stockholm lecture's 84 students.

    python scripts/make_gpa.py

The lecture's own file has no known licence. These students are drawn at random, again and
again, until a class has the summary figures below. Only the two rows that slide 5 prints
are the lecture's.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from statkit.base.types import Array, Floats

TARGET = Path(__file__).parents[1] / "statkit" / "data" / "files" / "gpa.csv"
SEED = 1
N, N_ATTENDING = 84, 39
SAT_MEAN_AND_SD = {False: (1822, 107), True: (1872, 96)}  # by attendance
COEFFICIENTS = np.array([0.643850459, 0.001399802, 0.222644088])
RESIDUAL_SD, R_SQUARED = 0.181, 0.565
LOWEST, HIGHEST = 2.40, 3.81

PRINTED = [0, 15]  # the slide's rows 1 and 16
PRINTED_GPA, PRINTED_SAT, PRINTED_ATTENDS = [2.40, 3.17], [1714, 1872], [False, True]
DRAWN = np.setdiff1d(np.arange(N), PRINTED)


def draw_predictors(random: np.random.RandomState) -> tuple[Floats, Array]:
    """Draw SAT scores with each group's mean and standard deviation, and attendance."""
    attends, sat = np.empty(N, dtype=bool), np.empty(N)
    attends[PRINTED], sat[PRINTED] = PRINTED_ATTENDS, PRINTED_SAT
    attends[DRAWN] = random.permutation(len(DRAWN)) < N_ATTENDING - 1
    for group, (mean, sd) in SAT_MEAN_AND_SD.items():
        members, drawn = attends == group, DRAWN[attends[DRAWN] == group]
        while True:
            sat[drawn] = random.normal(mean, sd, len(drawn)).round()
            if (sat[members].mean().round(), sat[members].std(ddof=1).round()) == (mean, sd):
                break
    return sat, attends


def draw_grades(random: np.random.RandomState, design: Floats, classes: int) -> Floats:
    """Draw grades, one column a class, that have the wanted fit until they are rounded."""
    line = design @ COEFFICIENTS
    printed = PRINTED_GPA - line[PRINTED]
    # Least squares leaves residuals orthogonal to the design, so the drawn rows must
    # balance the printed ones. Noise orthogonal to the design supplies the rest of the SSE.
    inverse = np.linalg.pinv(design[DRAWN])
    balance = -inverse.T @ design[PRINTED].T @ printed
    noise = random.normal(size=(len(DRAWN), classes))
    noise -= design[DRAWN] @ (inverse @ noise)
    sse_left = RESIDUAL_SD**2 * (N - 3) - printed @ printed - balance @ balance
    noise *= np.sqrt(sse_left) / np.linalg.norm(noise, axis=0)
    residuals = np.empty((N, classes))
    residuals[PRINTED], residuals[DRAWN] = printed[:, None], balance[:, None] + noise
    return (line[:, None] + residuals).round(2)


def agrees_with_slides(design: Floats, gpa: Floats) -> Array:
    """Say for each class whether its figures round to the lecture's."""
    (intercept, slope, gap), sse, *_ = np.linalg.lstsq(design, gpa)
    return (
        (gpa.min(axis=0) == LOWEST)
        & (gpa.max(axis=0) == HIGHEST)
        & (intercept.round(3) == 0.644)
        & (slope.round(6) == 0.0014)
        & (gap.round(3) == 0.223)
        & ((intercept + gap).round(3) == 0.867)  # slide 9's intercept, with the coding flipped
        & ((intercept + gap).round(4) == 0.8665)
        & (np.sqrt(sse / (N - 3)).round(3) == RESIDUAL_SD)
        & ((1 - sse / (N * gpa.var(axis=0))).round(3) == R_SQUARED)
    )


def make_gpa() -> pd.DataFrame:
    """Return the first class that agrees with the slides."""
    random = np.random.RandomState(SEED)  # unlike default_rng, the same in every NumPy
    while True:
        sat, attends = draw_predictors(random)
        design = np.column_stack([np.ones(N), sat, attends])
        grades = draw_grades(random, design, classes=20_000)
        if (agrees := agrees_with_slides(design, grades)).any():
            return pd.DataFrame(
                {
                    "GPA": grades[:, agrees.argmax()],
                    "SAT": sat.astype(int),
                    "high_attendance": np.where(attends, "yes", "no"),
                }
            )


if __name__ == "__main__":
    make_gpa().to_csv(TARGET, index=False, float_format="%.2f", lineterminator="\n")
