"""Every public function and method obeys an argument or refuses it by name."""

import inspect
import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import statkit as sk
from statkit.comparison.candidates import FitterOptions
from statkit.formulas.smooths import SMOOTHS
from tests.examples import MODELS, sample

DATA = sample(n=60)
FITS = {
    name: fitter(formula, DATA, **options) for name, (fitter, formula, options) in MODELS.items()
}
MODEL, X = {"formula": "y ~ x", "data": DATA}, {"x": DATA["x"]}

# A call that works, by the name of the function or method. Others need no arguments.
GOOD = {
    **dict.fromkeys(["lm", "gam", "loess", "smooth_spline", "cross_validate"], MODEL),
    "glm": MODEL | {"formula": "yes ~ x"},
    "varying_coefficients": MODEL | {"by": "z"},
    "compare": {"formulas": ["y ~ x"], "data": DATA},
    **dict.fromkeys(["anova", "drop1"], {"fit": FITS["lm"]}),  # noqa: RUF024
    "holdout": {"fit": FITS["lm"], "test": DATA},
    "report": {"fits": FITS["lm"]},
    **dict.fromkeys(["train_test_split", "refit"], {"data": DATA}),  # noqa: RUF024
    **dict.fromkeys(["poly", "bs", "ns", "fourier", "haar", "derivative"], X),
    **dict.fromkeys(["truncated_power", "piecewise"], X | {"knots": [3]}),
    "cut": X | {"breaks": 3},
    "load_dataset": {"name": "cars"},
    "read_table": {"source": b"a,b\n1,2\n3,4\n"},
    "set_language": {"language": "en"},
    **dict.fromkeys(["partial_effect", "partial_residuals", "predictors_of"], {"term": "g"}),  # noqa: RUF024
    **dict.fromkeys(["local_weights", "local_fit"], {"x0": 3}),  # noqa: RUF024
    "coefficient_curve": {"name": "z"},
    "errors": {"rows": FITS["lm"].rows},
}
SENSELESS = [object(), {"nonsense": object()}, pd.DataFrame({"a": [1j], "b": [2j]}), "?!", -7.5]
# These take any text, or any number.
FREE_TEXT = {"source", "alt", "label", "title", "xlabel", "ylabel", "missing", "labels"}
ANY_NUMBER = {"x", "x0", "newdata", "at", "knots", "missing"}


def public_calls():
    for name in sk.__all__:
        # The smooth terms are written in formulas, and are public for the sake of help().
        if inspect.isfunction(function := getattr(sk, name)) and name not in SMOOTHS:
            yield pytest.param(function, id=name)
    for kind in "glm", "gam", "smooth_spline", "loess", "varying":
        for name, _member in inspect.getmembers(type(FITS[kind]), inspect.isfunction):
            fit = FITS[{"odds_ratios": "glm", "rate_ratios": "poisson"}.get(name, kind)]
            if not name.startswith("_"):
                yield pytest.param(getattr(fit, name), id=f"{kind}.{name}")


def options_of(function):
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            assert parameter.annotation.__args__ == (FitterOptions,), "it could swallow an option"
            yield from FitterOptions.__annotations__
        elif parameter.kind is not parameter.VAR_POSITIONAL:
            yield name


@pytest.fixture(autouse=True)
def no_figures_left():
    yield
    plt.close("all")


@pytest.mark.parametrize("function", public_calls())
def test_an_unknown_option_is_named(function):
    is_below_messages = function.__name__.endswith("_language")
    with pytest.raises(TypeError if is_below_messages else sk.StatkitError, match="wieghts"):
        function(**GOOD.get(function.__name__, {}), wieghts=1)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("function", public_calls())
def test_a_senseless_value_is_refused_by_name(function):
    good, faults = GOOD.get(function.__name__, {}), []
    for option in options_of(function):
        for value in SENSELESS:
            is_text, is_number = isinstance(value, str), isinstance(value, float)
            if (is_text and option in FREE_TEXT) or (is_number and option in ANY_NUMBER):
                continue
            try:
                function(**good | {option: value})
                faults.append((option, value, "accepted"))
            except sk.StatkitError as refusal:
                if not re.search(option.rstrip("s").replace("_", "."), str(refusal), re.IGNORECASE):
                    faults.append((option, value, str(refusal)))
            except Exception as error:
                faults.append((option, value, repr(error)))
    assert not faults, "\n".join(f"{o}={v!r:.20}: {why:.110}" for o, v, why in faults)


def test_numpy_values_count_as_plain_ones():
    result = sk.cross_validate(**MODEL, k=np.int64(3), shuffle=np.False_, seed=np.int8(1))
    assert result.rmse == sk.cross_validate(**MODEL, k=3, shuffle=False).rmse
