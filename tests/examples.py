"""Data, and R's answers, that several test modules use."""

import json
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd

import statkit as sk

R = json.loads((Path(__file__).parent / "reference" / "models.json").read_text(encoding="utf-8"))
WAGE = sk.load_dataset("wage")
CARS = sk.load_dataset("cars").assign(
    gears=lambda cars: pd.Categorical.from_codes(
        cars["gear"].astype(int) - 3, ["three", "four", "five"]
    ),
    box=lambda cars: np.where(cars["am"] == 1, "manual", "automatic"),
    **{"car weight": lambda cars: cars["wt"]},
)
TWELVE = pd.DataFrame(
    {
        "x": range(1, 13),
        "y": [2, 4, 5, 4, 3, 3, 5, 8, 9, 8, 6, 7],
        "g": list("aaabababbbab"),
        "b": [0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1],
        "z": [30, 10, 70, 20, 90, 40, 120, 60, 110, 50, 80, 100],
    }
)

# One model of each kind, as (fitter, formula, options), for data from `sample`.
MODELS = {
    "lm": (sk.lm, "y ~ ns(x, 3) + z + g", {}),
    "glm": (sk.glm, "yes ~ x + z + g", {}),
    "poisson": (sk.glm, "count ~ ns(x, 3) + z + g", {"family": "poisson"}),
    "smooth_spline": (sk.smooth_spline, "y ~ x", {}),
    "loess": (sk.loess, "y ~ x", {}),
    "surface": (sk.loess, "y ~ x + z", {"surface": "direct", "family": "symmetric"}),
    "gam": (sk.gam, "y ~ s(x, 4) + lo(z, span=0.8) + g", {}),
    "logistic gam": (sk.gam, "yes ~ s(x, 3) + g", {"family": "binomial"}),
    "automatic gam": (sk.gam, "y ~ s(x) + s(z, by=g)", {}),
    "mixed gam": (sk.gam, "yes ~ s(x) + s(z, 2)", {}),
    "varying": (sk.varying_coefficients, "y ~ z", {"by": "x"}),
}


def sample(seed=0, n=120):
    rng = np.random.default_rng(seed)
    x, z, g = rng.uniform(0, 6, n), rng.normal(size=n), rng.choice(list("abc"), n)
    signal = np.sin(x) + z / 2 + (g == "b")
    columns = {
        "x": x,
        "z": z,
        "g": g,
        "w": rng.integers(1, 4, n),
        "y": signal + rng.normal(0, 0.5, n),
        "yes": rng.random(n) < 1 / (1 + np.exp(-signal)),
        "count": rng.poisson(np.exp(signal / 2)),
    }
    return pd.DataFrame(columns, index=[f"row {i}" for i in range(n)])


def assert_close(ours, expected, tolerance=1e-8):
    """Compare relatively, with a floor for values near zero. R's NA is None."""
    expected = np.array(expected, dtype=float)
    floor = tolerance * 1e-3 * np.nanmax(np.abs(expected))
    np.testing.assert_allclose(np.asarray(ours, dtype=float), expected, tolerance, floor)


def assert_prints_as(ours, printed):
    """Compare with figures as a slide prints them, to the last digit shown."""
    for value, text in zip(np.atleast_1d(ours), printed.split(), strict=True):
        last_digit = 10.0 ** Decimal(text).as_tuple().exponent
        assert abs(value - float(text)) <= 0.51 * last_digit, f"{value} is not {text}"


DIAGNOSTICS = json.loads((Path(__file__).parent / "reference" / "diagnostics.json").read_bytes())
MTCARS = CARS.assign(cyl=CARS["cyl"].astype(int).astype("category"), w=[1, 2, 3, 4] * 8)
SIX = pd.DataFrame(
    {
        "x": range(1, 7),
        "k": [1, 4, 2, 7, 3, 9],
        "y": [1.2, 1.9, 3.4, 3.9, 5.3, 5.8],
        "w": [1, 2, 3, 1, 2, 3],
    }
)
