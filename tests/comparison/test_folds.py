"""Folds that the user gives, against a loop of fits written out."""

import numpy as np
import pandas as pd
import pytest

import statkit as sk


def schools(seed=0):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"x": rng.normal(size=90), "school": rng.choice([*"dcbae"], 90)})
    data["y"] = data["x"] + rng.normal(size=90)
    data.loc[[3, 40], "x"] = np.nan
    return data.set_axis(rng.permutation(90) // 2)  # row labels that repeat


def by_hand(formula, data):
    return {
        name: sk.holdout(sk.gam(formula, data[data["school"] != name]), test).sse
        for name, test in data.dropna().groupby("school")
    }


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("formula", ["y ~ x", "y ~ ns(x, 3)", "y ~ s(x, 3)"])
@pytest.mark.parametrize("seed", range(2))
def test_each_school_is_left_out_in_turn(formula, seed):
    data = schools(seed)
    expected = pytest.approx(by_hand(formula, data[data["y"] > -1]), rel=1e-5)
    fit = sk.gam(formula, data, subset="y > -1")
    for result in (
        sk.cross_validate(formula, data, folds="school", subset="y > -1"),
        sk.cross_validate(fit, data, folds=list(data["school"])),
        sk.cross_validate(fit, folds=data["school"].astype("category")),
    ):
        assert result.folds["sse"].to_dict() == expected
        assert list(result.fold) == list(data.dropna().query("y > -1")["school"])


@pytest.mark.parametrize("blank", [None, " "])
def test_a_row_without_a_label_is_left_out_of_every_figure(blank):
    data = schools()
    whole = data.iloc[2:].copy()
    data.iloc[:2, 1] = blank
    with pytest.warns(sk.StatkitWarning, match="missing label in folds: 2"):
        row = sk.compare("y ~ x", data, folds="school").iloc[0]
    assert row["cv_rmse"] ** 2 * 86 == pytest.approx(sum(by_hand("y ~ x", whole).values()))
    assert row["aic"] == pytest.approx(sk.lm("y ~ x", whole).aic)


@pytest.mark.parametrize(
    ("formula", "options", "cause"),
    [
        ("y ~ x", {"folds": "skola"}, "name of a column"),
        ("y ~ x", {"folds": [1, 2]}, "each of the 90 rows"),
        ("y ~ x", {"folds": 5}, "each of the 90 rows"),
        ("y ~ x", {"folds": ["a"] * 90}, "two different"),
        ("y ~ x", {"folds": ["a", ""] * 45}, "two different"),
        ("y ~ x", {"folds": "school", "k": 5}, "k would have no effect"),
        ("y ~ school", {"folds": "school"}, "With fold a as test data"),
    ],
)
def test_folds_that_cannot_be_used_are_explained(formula, options, cause):
    with pytest.raises(sk.StatkitError, match=cause):
        sk.cross_validate(formula, schools(), **options)
