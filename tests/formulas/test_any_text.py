"""Any text gives a model or a StatkitError, and none runs code."""

import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import statkit as sk
from statkit.formulas.functions import FUNCTIONS, LEARNERS
from tests.examples import sample

pytestmark = [
    pytest.mark.filterwarnings("error"),
    pytest.mark.filterwarnings("ignore::statkit.StatkitWarning"),
]
DATA = sample(n=40)
ATOMS = [*DATA, *"xxxzzg", "0", "1", "2", "3", "-1", "0.5", "1e9", "1e999", "T", "Inf", '"a"', "."]
OPERATORS = ["+", "+", "-", "*", ":", "^", "/", ">", "==", "&", "|", "%in%", "%%"]
KEYWORDS = ["", "", "", "", "df=", "knots=", "degree=", "span=", "ref=", "levels=", "labels=", "x="]


def random_expression(rng, depth):
    def pick(choices):
        return choices[rng.integers(len(choices))]

    kind = rng.random() if depth else 0
    if kind < 0.3:
        return pick(ATOMS)
    first, *others = (random_expression(rng, rng.integers(depth)) for _ in range(3))
    if kind < 0.5:
        return f"{pick(['', '', '-', '!'])}({first} {pick(OPERATORS)} {others[0]})"
    arguments = [first, *(pick(KEYWORDS) + other for other in others[: rng.integers(3)])]
    return f"{pick([*FUNCTIONS, *LEARNERS, *LEARNERS])}({', '.join(arguments)})"


def fits_or_refuses(fitter, formula):
    with contextlib.suppress(sk.StatkitError):
        fit = fitter(formula, DATA)
        assert np.isfinite(fit.predict(DATA[:3])).all(), formula
        assert fit.formula in repr(fit.summary())
        return True
    return False


@pytest.mark.parametrize("seed", range(3))
def test_random_formulas(seed):
    rng, fitted = np.random.default_rng(seed), 0
    for _ in range(1000):
        left = "y" if rng.random() < 0.8 else random_expression(rng, 2)
        fitter = rng.choice([sk.lm, sk.gam, sk.gam, sk.glm, sk.loess, sk.smooth_spline])
        fitted += fits_or_refuses(fitter, f"{left} ~ {random_expression(rng, 3)}")
    assert fitted > 50


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text(), st.sampled_from(["{}", "y ~ {}", "y ~ I({})", "y ~ `{}`"]))
def test_any_text(text, frame):
    fits_or_refuses(sk.lm, frame.format(text))


@pytest.mark.parametrize(
    "right",
    ["open('{}', 'w')", "I(__import__('os').mkdir('{}'))", "x.tofile('{}')", "eval('{}')", "DATA"],
)
def test_python_is_never_run(right, tmp_path):
    with pytest.raises(sk.StatkitError):
        sk.lm(f"y ~ {right.format((tmp_path / 'made').as_posix())}", DATA)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("right", "cause"),
    [
        ("poly(x, 1e9)", "degree must be a number from 1 to 50"),
        ("bs(x, df=1e9)", "df must be"),
        ("cut(x, 1e9)", "breaks must be"),
        ("haar(x, 60)", "levels must be"),
        ("ns(x, knots=1:1e12)", "must be a number from"),
        ("(" + " + ".join(f"I(x + {i})" for i in range(30)) + ")^20", "more than 2000 terms"),
        ("*".join(f"I(x + {i})" for i in range(40)), "more than 2000 terms"),
        (":".join(f"bs(x + {i}, 30)" for i in range(9)), "coefficients"),
        ("(" * 3000 + "x" + ")" * 3000, "nested"),
        ("-" * 3000 + "x", "nested"),
        ("x" + " + x" * 5000, "longer than"),
    ],
    ids=lambda text: text[:20],
)
def test_limits(right, cause):
    with pytest.raises(sk.StatkitError, match=cause):
        sk.lm(f"y ~ {right}", DATA)
