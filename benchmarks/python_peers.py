"""The tasks in statsmodels, pyGAM and scikit-misc, each in the quickest form that it offers."""

from typing import Any

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from pygam import LinearGAM, LogisticGAM, f, l, s
from skmisc.loess import loess

from benchmarks.tasks import Run

# Scaled, since raw powers of age would cost statsmodels the accuracy that the check asks for.
QUARTIC = " + ".join(f"I((age / 20 - 2) ** {power})" for power in range(1, 5))


def _statsmodels(model: Any, formula: str, **options: Any) -> Run:
    def run(data: pd.DataFrame, new: pd.DataFrame) -> Any:
        fit = model(formula, data).fit(**options)
        prediction = fit.get_prediction(new)
        fit.bse, fit.pvalues, prediction.se  # noqa: B018  (computing them is part of the task)
        return prediction.predicted

    return run


def _cross_validate(data: pd.DataFrame, new: pd.DataFrame) -> Any:
    fold, sse = np.arange(len(data)) * 10 // len(data), 0.0
    for k in range(10):
        test = data[fold == k]
        sse += (
            (test["wage"] - smf.ols(f"wage ~ {QUARTIC}", data[fold != k]).fit().predict(test)) ** 2
        ).sum()
    return [np.sqrt(sse / len(data))]


def _loess(data: pd.DataFrame, new: pd.DataFrame) -> Any:
    model = loess(
        data["age"].to_numpy(float), data["wage"].to_numpy(), span=0.2, trace_hat="approximate"
    )
    model.fit()
    return model.predict(new["age"].to_numpy(float)).values


def _columns(data: pd.DataFrame) -> Any:
    return np.column_stack([data["year"], data["age"], data["education"].cat.codes])


def _pygam(data: pd.DataFrame, new: pd.DataFrame) -> Any:
    model = LinearGAM(s(0, n_splines=7) + s(1, n_splines=10) + f(2))
    return model.fit(_columns(data), data["wage"]).predict(_columns(new))


def _logistic_pygam(data: pd.DataFrame, new: pd.DataFrame) -> Any:
    model = LogisticGAM(l(0) + s(1, n_splines=10) + f(2))
    return model.fit(_columns(data), data["wage"] > 250).predict_proba(_columns(new))


# By task: the peer's name, how it runs, and whether its method is the same as ours.
PEERS: dict[str, tuple[str, Run, bool]] = {
    "dummies": ("statsmodels", _statsmodels(smf.ols, "wage ~ age + year + education"), True),
    "quartic": ("statsmodels", _statsmodels(smf.ols, f"wage ~ {QUARTIC}"), True),
    "splines": (
        "statsmodels",
        _statsmodels(
            smf.ols,
            "wage ~ cr(year, df=4, constraints='center') + cr(age, df=5, constraints='center')"
            " + education",
        ),
        False,
    ),
    "logistic": (
        "statsmodels",
        _statsmodels(smf.logit, f"I(1.0 * (wage > 250)) ~ {QUARTIC}", disp=False),
        True,
    ),
    "cv": ("statsmodels", _cross_validate, True),
    "loess": ("scikit-misc", _loess, True),
    "gam": ("pyGAM", _pygam, False),
    "logistic_gam": ("pyGAM", _logistic_pygam, False),
}
