"""How often each interval covers a known truth, and each test rejects a true hypothesis.

    python -m tests.reference.simulation [--runs 400] [WORD ...]

prints the table in docs/inference.md, or its rows that contain a word. x and z have the
correlation 0.8. A band's figure is its mean over the rows.
"""

import argparse
import warnings
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr

import statkit as sk

SIZES = (30, 300)


def draw(rng, n, waves, family="gaussian", **effects):
    """y follows a sine of so many `waves` in x, and `effects` times the columns that they name."""
    u, other = rng.normal(size=(2, n))
    data = pd.DataFrame({"x": ndtr(u), "z": ndtr(0.8 * u + 0.6 * other), "v": rng.uniform(size=n)})
    data["g"] = np.resize(["a", "b"], n)
    eta = np.sin(2 * np.pi * waves * data["x"]) + sum(data[c] * b for c, b in effects.items())
    mean, y = {
        "gaussian": lambda: (eta, eta + rng.normal(0, 0.5, n)),
        "binomial": lambda: (expit(1.5 * eta), 1 * (rng.random(n) < expit(1.5 * eta))),
        "poisson": lambda: (np.exp(1 + eta), rng.poisson(np.exp(1 + eta))),
        "quasipoisson": lambda: (np.exp(2 + eta), rng.poisson(rng.gamma(np.exp(2 + eta) / 2, 2))),
    }[family]()
    return data.assign(y=y, mean=mean)


def band(fitter, formula, family="gaussian", waves=None, interval="confidence", **options):
    """One wave suits 30 rows, and two suit 300."""

    def run(rng, n):
        data = draw(rng, n, (1 if n < 100 else 2) if waves is None else waves, family)
        fit = fitter(
            formula, data, **options, **({} if family == "gaussian" else {"family": family})
        )
        ends, truth = fit.predict(interval=interval), data["mean"]
        if interval == "prediction":
            truth = truth + rng.normal(0, 0.5, n)
        return ((ends["lower"] <= truth) & (truth <= ends["upper"])).mean()

    return run


def effect_band(rng, n):
    data = draw(rng, n, 1, z=1)
    ends = sk.gam("y ~ s(x) + s(z)", data).partial_effect("s(x)")
    truth = data["mean"] - data["z"] - (data["mean"] - data["z"]).mean()
    return ((ends["lower"] <= truth) & (truth <= ends["upper"])).mean()


def slope(formula, family="gaussian", waves=1):
    def run(rng, n):
        ends = sk.gam(formula, draw(rng, n, waves, family), family).confint().loc["z"]
        return ends["lower"] <= 0 <= ends["upper"]

    return run


def rejects(p_value, formula, family="gaussian", waves=0, **effects):
    def run(rng, n):
        data = draw(rng, n, waves, family, **effects)
        return p_value(sk.gam(formula, data, family), data) < 0.05

    return run


def of(table, row=-1):
    tables = {"drop1": sk.drop1, "F": partial(sk.drop1, test="F")}
    find = tables.get(table, lambda fit: getattr(fit, table))
    return lambda fit, data: find(fit)["p_value"].dropna().iloc[row]


def against(fitter, formula, **options):
    return lambda fit, data: sk.anova(fit, fitter(formula, data, **options))["p_value"].iloc[1]


def is_called_stiff(fitter, formula, **options):
    return lambda rng, n: bool(fitter(formula, draw(rng, n, 0.5), **options).cautions)


TERM, BEND, LINE = of("term_table"), of("nonparametric_table"), of("parametric_table")
COVERS = {
    "`s(x)`": band(sk.gam, "y ~ s(x)"),
    "`s(x)`, of a straight truth": band(sk.gam, "y ~ s(x)", waves=0),
    "`s(x) + s(z) + s(v)`": band(sk.gam, "y ~ s(x) + s(z) + s(v)"),
    "one term of `s(x) + s(z)`": effect_band,
    "`s(x) + s(z, 4)`": band(sk.gam, "y ~ s(x) + s(z, 4)"),
    "`s(x, by=g)`": band(sk.gam, "y ~ s(x, by=g)"),
    "`s(x, period=1)`": band(sk.gam, "y ~ s(x, period=1)"),
    "`te(x, z)`": band(sk.gam, "y ~ te(x, z)"),
    "`s(x)`, binomial": band(sk.gam, "y ~ s(x)", "binomial"),
    "`s(x)`, Poisson": band(sk.gam, "y ~ s(x)", "poisson"),
    "`s(x)`, quasi-Poisson": band(sk.gam, "y ~ s(x)", "quasipoisson"),
    "`s(x, 6) + s(z, 4)`": band(sk.gam, "y ~ s(x, 6) + s(z, 4)", waves=1),
    "`lo(x) + z`": band(sk.gam, "y ~ lo(x) + z"),
    "`smooth_spline`": band(sk.smooth_spline, "y ~ x"),
    '`smooth_spline`, `cv="gcv"`': band(sk.smooth_spline, "y ~ x", cv="gcv"),
    "`loess`": band(sk.loess, "y ~ x"),
    "`loess`, robust": band(partial(sk.loess, family="symmetric"), "y ~ x"),
    "`loess`, two predictors": band(sk.loess, "y ~ x + z"),
    "`varying_coefficients`": band(sk.varying_coefficients, "y ~ v", by="x"),
    "prediction interval, `s(x)`": band(sk.gam, "y ~ s(x)", interval="prediction"),
    "prediction interval, `loess`": band(sk.loess, "y ~ x", interval="prediction"),
    "slope of z beside `s(x)`": slope("y ~ s(x) + z"),
    "slope of z beside `s(x, 8)`": slope("y ~ s(x, 8) + z"),
    "slope of z beside `lo(x)`": slope("y ~ lo(x) + z"),
    "slope in a logistic `glm`": slope("y ~ x + z", "binomial", 0),
    "slope in a quasi-Poisson `glm`": slope("y ~ x + z", "quasipoisson", 0),
}
REJECTS = {
    "term `s(z)` beside `s(x)`": rejects(TERM, "y ~ s(x) + s(z)", waves=1),
    "term `s(z)`, binomial": rejects(TERM, "y ~ s(x) + s(z)", "binomial", waves=1),
    "term `s(z)`, quasi-Poisson": rejects(TERM, "y ~ s(x) + s(z)", "quasipoisson", waves=1),
    "term `s(z, 4)` beside `s(x, 8)`": rejects(TERM, "y ~ s(x, 8) + s(z, 4)", waves=1),
    "term `s(x, by=g)`": rejects(TERM, "y ~ s(x, by=g)"),
    "term `s(x, period=1)`": rejects(TERM, "y ~ s(x, period=1)"),
    "term `te(x, z)`": rejects(TERM, "y ~ te(x, z)"),
    "term `lo(x)`": rejects(TERM, "y ~ lo(x)"),
    "term `lo(x, z)`": rejects(TERM, "y ~ lo(x, z)"),
    "term `lo(x, z, span=0.5)`": rejects(TERM, "y ~ lo(x, z, span=0.5)"),
    "bend of `s(x)`": rejects(BEND, "y ~ s(x)", x=2),
    "bend of `s(z, 4)` beside `s(x, 8)`": rejects(BEND, "y ~ s(x, 8) + s(z, 4)", waves=1),
    "bend of `lo(x, z, span=0.5)`": rejects(BEND, "y ~ lo(x, z, span=0.5)"),
    "bend of `lo(x)`": rejects(BEND, "y ~ lo(x)", x=2),
    "line of z after `s(x, 8)`": rejects(LINE, "y ~ s(x, 8) + z", waves=1),
    "`drop1` of z beside `s(x, 8)`": rejects(of("drop1"), "y ~ s(x, 8) + z", waves=1),
    "`drop1` of a logistic `glm`, by F": rejects(of("F"), "y ~ x + z", "binomial"),
    "`drop1` of a quasi-Poisson `glm`": rejects(of("drop1"), "y ~ x + z", "quasipoisson"),
    "`anova`, a line and `s(x, 8)`": rejects(against(sk.gam, "y ~ s(x, 8)"), "y ~ x", x=2),
    "`anova`, a line and `s(x)`": rejects(against(sk.gam, "y ~ s(x)"), "y ~ x", x=2),
    "`anova`, a line and 2.01 df": rejects(against(sk.smooth_spline, "y ~ x", df=2.01), "y ~ x"),
    "`anova`, a line and `loess`": rejects(against(sk.loess, "y ~ x", span=0.5), "y ~ x"),
    "a fitting `s(x, 6)` is called too stiff": is_called_stiff(sk.gam, "y ~ s(x, 6)"),
}


def share(run, n, runs):
    rng = np.random.default_rng(n)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sk.StatkitWarning)
        return float(np.mean([run(rng, n) for _run in range(runs)]))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=400)
    parser.add_argument("words", nargs="*", default=[""])
    arguments = parser.parse_args()
    for title, cases in ("A 95% interval covers, %", COVERS), ("A 5% test rejects, %", REJECTS):
        print(f"\n| {title} | {' | '.join(f'{n} rows' for n in SIZES)} |\n|---|--:|--:|")
        for name, run in cases.items():
            if any(word in name for word in arguments.words):
                shares = (f"{100 * share(run, n, arguments.runs):.1f}" for n in SIZES)
                print(f"| {name} | {' | '.join(shares)} |", flush=True)


if __name__ == "__main__":
    main()
