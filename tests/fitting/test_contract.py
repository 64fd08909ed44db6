"""What holds for every fitter."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest

import statkit as sk
from tests.examples import MODELS, assert_close, sample

pytestmark = pytest.mark.filterwarnings("error", "ignore::statkit.base.errors.ExtrapolationWarning")


@pytest.fixture(params=MODELS)
def model(request):
    fitter, formula, options = MODELS[request.param]
    return partial(fitter, formula, **options)


def test_members_agree(model):
    data = sample()
    fit = model(data)
    assert isinstance(fit, sk.Fit)
    assert fit.n == len(data)
    assert fit.fitted.index.equals(data.index)
    assert_close(fit.fitted + fit.residuals, fit.observed)
    assert_close(fit.predict(), fit.fitted, 1e-6)
    assert_close(fit.predict(data[::-7]), fit.fitted[::-7], 1e-6)
    assert_close((fit.deviance_residuals**2).sum(), fit.deviance)
    # R's df of a gam adds up its terms' own, as if they did not overlap.
    is_backfitted = bool(getattr(getattr(fit, "design", None), "backfitted", ()))
    assert_close(fit.leverages.sum(), fit.df, 0.01 if is_backfitted else 1e-6)
    assert list(fit.coef_table) == ["estimate", "std_error", "statistic", "p_value"]
    assert fit.coef_table.index.equals(fit.coef.index)
    assert np.isfinite(fit.aic)
    assert np.isnan(fit.r_squared) == (fit.family != "gaussian")


def test_bands_surround_the_fit_and_widen_with_the_level(model):
    fit, new = model(sample()), sample(1, 20)
    narrow, wide = (fit.predict(new, interval="confidence", level=level) for level in (0.8, 0.99))
    assert list(wide) == ["fit", "se", "lower", "upper"]
    ends = [wide["lower"], narrow["lower"], wide["fit"], narrow["upper"], wide["upper"]]
    assert (np.diff(ends, axis=0) > 0).all()
    link = fit.predict(new, se=True, scale="link")
    assert_close(link["upper"] - link["fit"], link["fit"] - link["lower"])


def test_prediction_keeps_every_row(model):
    fit, new = model(sample()), sample(1, 4).set_axis([7, 7, 3, 3])
    whole = fit.predict(new, se=True)
    new.iloc[1, new.columns.get_loc("x")] = np.nan
    gapped = fit.predict(new, se=True)
    assert list(gapped.index) == [7, 7, 3, 3]
    assert gapped.iloc[1].isna().all()
    assert_close(gapped.iloc[[0, 2, 3]], whole.iloc[[0, 2, 3]])
    assert fit.predict(new[:0], se=True).shape == (0, 4)
    assert fit.predict(new.assign(x=np.nan)).isna().all()


def test_fit_and_data_never_change_each_other(model):
    data, weights = sample(), np.ones(120)
    fit = model(data, weights=weights)
    pd.testing.assert_frame_equal(data, sample())
    data.loc[:, ["x", "y", "z"]] = weights[:] = 0
    for shown in fit.fitted, fit.residuals, fit.observed, fit.coef, fit.predict(), fit.leverages:
        shown.iloc[:] = 0
    fresh = model(sample())
    assert_close(fit.predict(se=True), fresh.predict(se=True))
    assert_close([fit.r_squared, fit.aic], [fresh.r_squared, fresh.aic])
    assert_close(fit.refit(sample()).fitted, fresh.fitted)
    with pytest.raises(AttributeError, match="cannot be changed"):
        fit.coef = None


def test_left_out_rows_leave_no_trace(model):
    data = sample()
    keep = data["z"] < 1
    expected = model(data[keep]).fitted
    gapped = model(data.assign(x=data["x"].where(keep)))
    assert f"missing value: {(~keep).sum()}" in repr(gapped)
    for fit in (
        gapped,
        model(data, subset=keep[::-1]),
        model(data, subset="z < 1"),
        model(data, weights=keep.to_numpy(float)),
    ):
        pd.testing.assert_series_equal(fit.fitted, expected)


@pytest.mark.parametrize("seed", range(3))
def test_row_order_and_the_unit_of_x_change_nothing(model, seed):
    data = sample(seed)
    fit = model(data, weights="w")
    moved = data.sample(frac=1, random_state=seed).assign(x=lambda rows: 1000 * rows["x"] + 1e7)
    other = model(moved, weights="w")
    assert_close(other.predict(se=True).loc[data.index], fit.predict(se=True), 1e-3)
    np.testing.assert_allclose(other.fitted[data.index], fit.fitted, atol=1e-5)


@pytest.mark.parametrize("dtype", ["Int64", "int8", "Float32", "int64[pyarrow]", object])
def test_the_storage_of_numbers_changes_nothing(model, dtype):
    data = sample().assign(x=lambda rows: (10 * rows["x"]).round())
    stored = data.astype({"x": int}).astype({"x": dtype, "g": "string[pyarrow]", "yes": "boolean"})
    assert_close(model(stored).fitted, model(data).fitted)


def test_refit_and_pickle(model):
    fit = model(sample(), subset="z > -1", weights="w")
    other = model(sample(1), subset="z > -1", weights="w")
    assert_close(fit.refit(sample(1)).fitted, other.fitted)
    assert repr(pickle.loads(pickle.dumps(fit)).summary()) == repr(fit.summary())
    with pytest.raises(sk.StatkitError, match="name of a column"):
        model(sample(), weights=np.ones(120)).refit(sample()[:60])


@pytest.mark.parametrize(("language", "word"), [("sv", "frihetsgrader"), ("ko", "자유도")])
def test_summary_follows_the_language(model, language, word):
    sk.set_language(language)
    summary = model(sample()).summary()
    for shown in repr(summary), summary._repr_html_():
        assert word in shown
        assert "degrees" not in shown


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda d: d.rename(columns={"x": "X"}), "Did you mean 'X'"),
        (lambda d: d.assign(x=np.nan), "Every value of 'x' is missing"),
        (lambda d: d.assign(x=d["x"].where(d["z"] < 1, np.inf)), "'x' is infinite in row row"),
        (lambda d: d.assign(x=d["x"].map("{:.1f}".format).str.replace(".", ",")), "'x'.*as text"),
        (lambda d: d.assign(x=pd.date_range("2020", periods=len(d))), "'x' holds dates"),
        (lambda d: d.assign(x=pd.date_range("2020", periods=len(d)).date), "'x' holds dates"),
        (lambda d: d.assign(x=[[1]] * len(d)), "'x' must hold one number"),
        (lambda d: d.assign(x=d["x"] + 1j), "'x' must hold one number"),
        (lambda d: d.rename(columns={"w": "x"}), "Several columns are called 'x'"),
        (lambda d: d[:0], "no rows"),
        (lambda d: d[:2].assign(yes=[0, 1], count=[0, 1]), "rows|distinct|every row"),
        (lambda d: d.to_numpy(), "must be a DataFrame"),
    ],
)
def test_bad_data_are_refused(model, spoil, cause):
    with pytest.raises(sk.StatkitError, match=cause):
        model(spoil(sample()))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"weights": "-w"}, "none of them negative"),
        ({"weights": "g"}, "finite numbers"),
        ({"weights": "0 * w"}, "no rows"),
        ({"weights": [1, 2]}, "one value for each of the 120 rows"),
        ({"weights": pd.Series(np.ones(120))}, "row labels"),
        ({"subset": np.arange(120)}, "true or false"),
        ({"subset": 'g == "B"'}, "Did you mean 'b'"),
    ],
)
def test_bad_weights_and_subsets_are_refused(model, options, cause):
    with pytest.raises(sk.StatkitError, match=cause):
        model(sample(), **options)


def test_a_constant_predictor_is_never_silent(model):
    with pytest.raises((sk.StatkitError, sk.StatkitWarning)):
        model(sample().assign(x=0.1))


def test_new_data_must_have_the_columns(model):
    fit = model(sample())
    with pytest.raises(sk.StatkitError, match=r"no column 'x'\. Did you mean 'X'"):
        fit.predict(sample().rename(columns={"x": "X"}))
    with pytest.raises(sk.StatkitError, match="'x' holds text"):
        fit.predict(sample().astype({"x": str}))
