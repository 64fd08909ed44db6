"""Four smooths that choose their own smoothness, against mgcv and mgcv-rust."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from mgcv_rust import Gam

import statkit as sk
from benchmarks.fits import MANY_ROWS, time_in_r
from benchmarks.timing import in_new_process, median_ms, print_table

NAMES = list("abcd")


def four_curves(n: int) -> pd.DataFrame:
    """Gu and Wahba's test functions: an arch, a rise, two sharp peaks, and nothing."""
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.uniform(size=(n, 4)), columns=NAMES)
    a, b, c = data["a"], data["b"], data["c"]
    f = 2 * np.sin(np.pi * a) + np.exp(2 * b)
    f += 2e5 * c**11 * (1 - c) ** 6 + 1e4 * c**3 * (1 - c) ** 10
    is_yes = rng.random(n) < 1 / (1 + np.exp((8 - f) / 3))
    return data.assign(gaussian=f + rng.normal(0, 2, n), binomial=1.0 * is_yes)


def ours(data: pd.DataFrame, family: str, k: str) -> Any:
    formula = f"{family} ~ " + " + ".join(f"s({name}{k})" for name in NAMES)
    return sk.gam(formula, data, family).predict(data[:100])


def _rust(data: pd.DataFrame, family: str) -> Any:
    model = Gam(NAMES, family=family, k_default=10, method="REML")
    model.fit(data[NAMES], data[family])
    return model.predict(data[NAMES][:100])


def against_mgcv(n: int) -> None:
    """The peers have 10 knots a term. With a million rows, those that take minutes sit out."""
    data, rows = four_curves(n), []
    in_r = time_in_r("automatic", data)
    for family in "gaussian", "binomial":
        peers = {name.split()[0]: each["ms"] for name, each in in_r.items() if family in name}
        if n < MANY_ROWS or family == "gaussian":
            peers["mgcv-rust"] = median_ms(partial(_rust, data, family))[0]
        fastest = min(peers, key=peers.__getitem__)
        for k in ", k=10", "":
            ms = median_ms(partial(ours, data, family, k))[0]
            row = {"Family": family, "Terms": f"`s(x{k})`", "statkit, ms": ms}
            row |= {"Fastest peer, ms": peers[fastest], "Peer": fastest}
            code = f"from benchmarks.automatic import *; ours(four_curves({n}), {family!r}, {k!r})"
            memory = {"Peak MB": in_new_process(code)[1]} if n >= MANY_ROWS else {}
            rows.append(row | {"Ratio": peers[fastest] / ms} | memory)
    print_table(f"Four automatic smooths, {n:,} rows", rows)
