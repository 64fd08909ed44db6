"""Cross-validation equals refitting, whether or not it takes its shortcut."""

import numpy as np
import pandas as pd
import pytest

import statkit as sk
from tests.examples import assert_close, sample

pytestmark = pytest.mark.filterwarnings("ignore::statkit.StatkitWarning")
DATA = sample(n=150).assign(k=np.r_[5, np.arange(149) % 5])  # one row has the largest k
VARIABLES = [
    ["poly(x, 2)", "scale(x)", "bs(x, knots=3, degree=1)", "ns(x, 2)", "fourier(x, period=5)", "x"],
    ["z", "scale(z)", "poly(z, 2)", "I(z - mean(z))", "truncated_power(z, 0, degree=1)"],
    ["g", 'relevel(g, ref="b")'],
    ["yes", "w"],
]


def random_formula(seed):
    random = np.random.default_rng(seed)
    variables = [random.choice(choices) for choices in VARIABLES]
    terms = [
        random.choice([":", "*"]).join(random.choice(variables, size, replace=False))
        for size in random.choice([1, 2, 2, 3], random.integers(1, 4))
    ]
    return "y ~ " + " + ".join(terms) + random.choice(["", "", " - 1"])


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ g:z + g:poly(x, 2)",
        "y ~ g:z + poly(x, 2) - 1",
        "y ~ w:z + w:scale(x)",
        "y ~ g + g:z:w + g:z:poly(x, 2)",
        "y ~ bs(k, knots=c(2, 4), degree=0)",
        "y ~ x + offset(scale(z))",
        *map(random_formula, range(80)),
    ],
)
def test_equals_refitting(formula):
    result = sk.cross_validate(formula, DATA, k=4)
    for k in range(1, 5):
        is_test = result.fold == k
        refitted = sk.lm(formula, DATA[~is_test]).predict(DATA[is_test])
        assert_close(result.predictions[is_test], refitted, 1e-6)


@pytest.mark.parametrize(
    "right", ["poly(x, 3) * g + scale(z)", "g + g:poly(x, 2)", "g + bs(x, knots=3) - 1", "g:z"]
)
def test_ordinary_models_are_not_refitted(right, monkeypatch):
    fit = sk.lm(f"y ~ {right}", DATA)
    monkeypatch.delattr(type(fit.recipe), "fit_rows")
    assert np.isfinite(sk.cross_validate(fit, k=4).rmse)


def left_out_one_by_one(fitter, formula, data, **options):
    fits = (fitter(formula, data.drop(index=row), **options) for row in data.index)
    return [fit.predict(data.iloc[[i]]).iloc[0] for i, fit in enumerate(fits)]


def tied_or_not(seed, n=90):
    rng = np.random.default_rng(seed)
    x, z = rng.gamma(2, 2, n).round(seed % 3 * 2), rng.uniform(0, 9, n).round(seed % 2 * 3)
    y = np.sin(x) + z / 5 + rng.normal(size=n)
    return pd.DataFrame({"x": x, "z": z, "y": y, "w": rng.uniform(1, 3, n), "b": x % 2 < 1})


@pytest.mark.parametrize(
    ("seed", "right"), list(enumerate(["poly(x, 2) + b", "ns(x, 3) + offset(z)", "s(x) + z"]))
)
def test_leaving_one_out_equals_refitting(seed, right):
    data = tied_or_not(seed, n=40)
    result = sk.cross_validate(f"y ~ {right}", data, "loo", weights="w")
    assert_close(result.predictions, left_out_one_by_one(sk.gam, f"y ~ {right}", data, weights="w"))


def test_a_fold_that_separates_the_classes_is_still_reported():
    data = {"x": range(12), "y": [0, 0, 1, 0, 0, 0, 1, 1, 1, 1, 1, 1]}
    with pytest.warns(sk.StatkitWarning, match="In some folds: Separation"):
        sk.cross_validate("y ~ x", data, "loo", model=sk.glm)


def test_a_fold_with_all_of_a_level_is_still_refused():
    data = tied_or_not(2).assign(g=["rare"] * 6 + ["a", "b"] * 42, ill=[0, 1, 1] * 30)
    with pytest.raises(sk.StatkitError, match=r"fold 1.*'rare'"):
        sk.cross_validate("ill ~ g + z", data, shuffle=False, model=sk.glm)
