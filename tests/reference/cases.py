"""Seeded random regression problems, and problems on real data, to put to both R and statkit."""

import re

import numpy as np
import pandas as pd

SHAPES = ("uniform", "normal", "skewed", "tied")
SIZES = (15, 30, 60, 150, 400, 1500)


def random_case(seed):
    """Return one problem. The methods take turns, and all else is drawn."""
    rng = np.random.default_rng(seed)
    method = list(MODELS)[seed % len(MODELS)]
    n, shape = int(rng.choice(SIZES)), str(rng.choice(SHAPES))
    if method not in ("lm", "loess", "spline by df", "spline by CV"):
        n = max(n, 150 if method.endswith(("glm", "binomial or Poisson")) else 60)
    data = _random_data(rng, n, shape)
    case = {"name": f"seed {seed}: {n} rows, {shape}", "method": method}
    case |= MODELS[method](rng, data)
    if rng.random() < 0.3:
        case["options"]["weights"] = "w"
    if rng.random() < 0.3:
        data.loc[rng.choice(n, 2, replace=False), rng.choice(["x", "y", "z"])] = np.nan
    return case | {"data": data}


def _random_data(rng, n, shape):
    x = {
        "uniform": rng.uniform(0, 10, n),
        "normal": rng.normal(5, 2, n),
        "skewed": rng.lognormal(1, 0.8, n),
        "tied": rng.permutation(np.arange(n) % rng.integers(10, 70)) / 4,
    }[shape]
    u = (x - x.mean()) / x.std()
    z = rng.normal(size=n) + rng.uniform(0, 0.7) * u
    g = rng.permutation(np.resize(["a", "b", "c"], n))
    signal = np.sin(rng.uniform(0.5, 2.5) * u) + 0.5 * np.cos(z) + 0.4 * (g == "b")
    data = {
        "x": x * rng.choice([1, 100]),
        "z": z,
        "v": rng.uniform(size=n),
        "g": g,
        "w": rng.integers(1, 6, n),
        "y": 3 + signal + rng.normal(0, rng.uniform(0.2, 1), n),
        "yes": (rng.random(n) < 1 / (1 + np.exp(0.4 - signal))).astype(int),
        "count": rng.poisson(np.exp(0.5 + signal / 2)),
    }
    return pd.DataFrame(data).round(4)


def _model(fitter, formula, **options):
    return {"fitter": fitter, "formula": str(formula), "options": options}


def _pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def _basis(rng, data):
    knots = "c({:.6g}, {:.6g})".format(*data["x"].quantile([0.35, 0.65]))
    ends = "c({:.6g}, {:.6g})".format(*data["x"].quantile([0.1, 0.9]))
    return _pick(
        rng,
        f"poly(x, {rng.integers(1, 6)})",
        "poly(x, 3, raw = TRUE)",
        "x + I(x^2)",
        "cbind(x, x^2)",
        f"bs(x, df = {rng.integers(4, 7)})",
        f"bs(x, knots = {knots}, degree = {rng.integers(1, 5)})",
        f"ns(x, df = {rng.integers(1, 6)})",
        f"ns(x, knots = {knots}, Boundary.knots = {ends})",
        "scale(x) + sqrt(abs(x))",
    )


def _lm(rng, data):
    rests = ["", " + g", " + z", ' + relevel(factor(g), ref = "b")']
    if len(data) >= 150:
        rests += [
            " * g",
            " + g:z",
            " + g * z - 1",
            " + (g + z + v)^2",
            " + cut(v, c(-1, 0.3, 0.7, 1)) * I(z > 0)",
        ]
    return _model("lm", f"y ~ {_basis(rng, data)}{_pick(rng, *rests)}")


def _glm(rng, data):
    family, y = _pick(rng, ("binomial", "yes"), ("poisson", "count"), ("gaussian", "y"))
    basis = _pick(rng, "x", "poly(x, 2)", "ns(x, df = 3)")
    return _model("glm", f"{y} ~ {basis} + {_pick(rng, 'g', 'g * z')}", family=family)


def _loess(rng, data, formula="y ~ x", surfaces=("interpolate", "direct")):
    return _model(
        "loess",
        formula,
        span=round(rng.uniform(0.3 if len(data) > 100 else 0.65, 1.2), 2),
        degree=int(rng.integers(0, 3)),
        surface=_pick(rng, *surfaces),
        family=_pick(rng, "gaussian", "gaussian", "symmetric"),
    )


def _gam(rng, data, response="y", family="gaussian"):
    terms = [
        _pick(rng, f"s({x}, {rng.integers(2, 7)})", f"lo({x}, span = {rng.integers(5, 10) / 10})")
        for x in "xz"
    ]
    right = _pick(rng, terms[0], f"{terms[0]} + z + g", f"{terms[0]} + {terms[1]} + g")
    return _model("gam", f"{response} ~ {right}", family=family)


def _reml(rng, data, *responses):
    """A model for mgcv, which spells it a little differently."""
    response, family = _pick(rng, *responses)
    k = _pick(rng, 5, 8, 10)
    right = _pick(
        rng,
        f"s(x, k = {k})",
        f"s(x, k = {k}) + s(z, k = 10) + g",
        f"s(x, k = {k}) + s(z, k = 6) + s(v, k = 6)",
        "g + s(z, by = g, k = 6)",
        f"s(v, period = 1, k = 8) + s(x, k = {k})",
        "te(x, z, k = c(5, 4)) + g",
    )
    mgcv = right.replace("period = 1", 'bs = "cc"')
    mgcv = re.sub(r"(s\([xz]|s\(v(?=, k)),", r'\1, bs = "cr",', mgcv)
    return _model("gam", f"{response} ~ {right}", family=family) | {"mgcv": f"{response} ~ {mgcv}"}


MODELS = {
    "lm": _lm,
    "glm": _glm,
    "loess": _loess,
    "loess, several predictors, direct": lambda rng, data: _loess(
        rng, data, _pick(rng, "y ~ x + z", "y ~ x + z + v"), ["direct"]
    ),
    "loess, two predictors, interpolated": lambda rng, data: _loess(
        rng, data, "y ~ x + z", ["interpolate"]
    ),
    "spline by df": lambda rng, data: _model(
        "smooth_spline", "y ~ x", df=round(rng.uniform(2.5, 8), 1)
    ),
    "spline by CV": lambda rng, data: _model("smooth_spline", "y ~ x", cv=_pick(rng, True, False)),
    "gam": _gam,
    "gam, binomial or Poisson": lambda rng, data: _gam(
        rng, data, *_pick(rng, ("yes", "binomial"), ("count", "poisson"))
    ),
    "gam, two-variable lo": lambda rng, data: _model(
        "gam", f"y ~ lo(z, v, span = {rng.integers(5, 10) / 10}) + g", family="gaussian"
    ),
    "REML, Gaussian": lambda rng, data: _reml(rng, data, ("y", "gaussian")),
    "REML, binomial or Poisson": lambda rng, data: _reml(
        rng, data, ("yes", "binomial"), ("count", "poisson"), ("count", "quasipoisson")
    ),
}

# Data sets that R has, as (response, predictor, second predictor).
REAL = {
    "airquality": ("Ozone", "Temp", "Wind"),
    "mtcars": ("mpg", "hp", "wt"),
    "trees": ("Volume", "Girth", "Height"),
    "quakes": ("stations", "depth", "mag"),
    "MASS::Boston": ("medv", "lstat", "dis"),
    "MASS::Cars93": ("Price", "Horsepower", "Luggage.room"),
    "ISLR::Auto": ("mpg", "horsepower", "weight"),
    "ISLR::Wage": ("wage", "age", "year"),
}


def real_cases(name, data):
    y, x, z = REAL[name]
    high = f"I({y} > {data[y].quantile(0.6):.4g})"
    models = [
        ("lm", _model("lm", f"{y} ~ ns({x}, df = 4) + bs({z}, df = 4)")),
        ("lm", _model("lm", f"log({y}) ~ poly({x}, 3) * {z}", weights=z)),
        ("glm", _model("glm", f"{high} ~ {x}", family="binomial")),
        ("loess", _model("loess", f"{y} ~ {x}", span=0.75)),
        ("loess", _model("loess", f"{y} ~ {x}", span=0.5, degree=1, family="symmetric")),
        (
            "loess, several predictors, direct",
            _model("loess", f"{y} ~ {x} + {z}", span=0.75, surface="direct"),
        ),
        ("loess, two predictors, interpolated", _model("loess", f"{y} ~ {x} + {z}", span=0.75)),
        ("spline by df", _model("smooth_spline", f"{y} ~ {x}", df=6)),
        ("spline by CV", _model("smooth_spline", f"{y} ~ {x}", cv=False)),
        ("spline by CV", _model("smooth_spline", f"{y} ~ {x}", cv=True)),
        ("gam", _model("gam", f"{y} ~ s({x}, 4) + s({z}, 3)", family="gaussian")),
        ("gam", _model("gam", f"{y} ~ lo({x}, span = 0.7) + {z}", family="gaussian")),
        (
            "gam, two-variable lo",
            _model("gam", f"{y} ~ lo({x}, {z}, span = 0.7)", family="gaussian"),
        ),
        (
            "REML, Gaussian",
            _model("gam", f"{y} ~ s({x}, k = 7) + s({z}, k = 6)", family="gaussian")
            | {"mgcv": f'{y} ~ s({x}, bs = "cr", k = 7) + s({z}, bs = "cr", k = 6)'},
        ),
    ]
    return [{"name": name, "method": method, **model, "data": data} for method, model in models]
