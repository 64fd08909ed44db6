r"""
**Splines**

- Truncated power: $(x - \xi)_+^d$ is $(x - \xi)^d$ if $x > \xi$, and otherwise 0
- Coefficients, with the intercept, for degree $d$ and $K$ inner knots: $K + d + 1$
- A natural cubic spline has $K + 2$
- `df` does not count the intercept
"""

import numpy as np
import pandas as pd

from statkit.plots.style import BLUE, GREY


def calculate_height(rng):
    r"""
    A linear spline predicts a building's daily use of electricity, in kWh, from the temperature $x$, in °C:

    $$\hat y = {{ b0 }} - {{ b1 }} x + {{ b2 }} (x - {{ low }})_+ + {{ b3 }} (x - {{ high }})_+$$

    What does it predict at {{ x }} °C?

    [solution] The temperature is past the first knot but not the second, so the last term is 0. That leaves
    ${{ b0 }} - {{ b1 }} \cdot {{ x }} + {{ b2 }} \cdot {{ x - low }} = {{ answer }}$ kWh.
    [mistake untruncated] Before its knot a truncated power is 0, not negative.
    [mistake first_piece] That continues the first piece. The temperature is past a knot.
    [mistake from_zero] A knot's coefficient multiplies the distance past the knot, not $x$ itself.

    ```r
    x <- {{ x }}
    {{ b0 }} - {{ b1 }} * x + sum(c({{ b2 }}, {{ b3 }}) * pmax(x - c({{ low }}, {{ high }}), 0))
    ```
    """
    b0, b1, b3 = 10 * rng.integers(30, 50), rng.integers(8, 15), rng.integers(7, 16)
    b2, low, high = b1 - rng.integers(1, 4), rng.integers(10, 15), rng.integers(21, 25)
    x = rng.integers(low + 2, high - 1)
    first_piece = b0 - b1 * x
    answer, decimals = first_piece + b2 * (x - low), 0
    untruncated, from_zero = answer + b3 * (x - high), first_piece + b2 * x
    return locals()


def read_errors(rng):
    r"""
    A river's flow is modelled with `ns(snow, df)`, a natural spline in the depth of snow. Cross-validation gives:

    {{ table:.1f }}

    How many inner knots does the model with the lowest prediction error have?

    [train] Training RMSE
    [cv] Cross-validated RMSE
    [solution] The cross-validated RMSE is lowest at `df` = {{ best }}. With $K$ inner knots, `ns` makes $K + 1$ columns
    besides the intercept, so $K = {{ answer }}$.
    [mistake best] That is `df`, which counts columns, not knots.
    [mistake by_training] That model has the lowest training error. Choose by cross-validation.
    [mistake as_bs] That is the count for `bs`. For the same `df`, `ns` has two knots more.

    ```r
    df <- c({{ table["df"] }})[which.min(c({{ table["cv"] }}))]
    length(attr(splines::ns(1:100, df = df), "knots"))
    ```
    """
    df = rng.integers(2, 6) + 2 * np.arange(5)
    place = rng.integers(1, 4)
    best, short = df[place], np.maximum(place - np.arange(5), 0)
    train = rng.uniform(20, 40) + rng.uniform(0.8, 1.5) * short**2 - 0.3 * np.arange(5)
    cv = train + 0.8 + rng.uniform(0.6, 0.8) * np.arange(5)
    table = pd.DataFrame({"df": df, "train": train.round(1), "cv": cv.round(1)})
    answer, decimals = best - 1, 0
    by_training, as_bs = df[-1] - 1, best - 3
    return locals()


def judge_join(rng):
    r"""
    There is one polynomial on each side of the dotted knot. What agrees there, as far as you can see?

    [alt] A curve in two pieces, with a dotted line at the knot.
    [choice neither] Neither height nor slope => Then the curve would both jump and change direction. Does it?
    [choice height] The height, but not the slope => Then the curve would hold together, with a corner. Does it?
    [choice both] Both the height and the slope => Then the curve would pass with no jump and no corner. Does it?
    [solution] {{ say(answer) }}
    [neither] The curve jumps and changes direction at the knot. These are separate polynomials, not a spline.
    [height] The pieces meet, but in a corner. A linear spline may do that, but a cubic spline may not.
    [both] There is no jump and no corner. In a cubic spline the second derivative agrees too, which is hard to see.
    """
    answer = rng.choice(["neither", "height", "both"])
    knot, sign, bend = rng.uniform(4, 6), rng.choice([-1, 1]), rng.uniform(0.1, 0.2)
    slope = rng.uniform(1, 1.5)
    jump, turn = {"neither": (4, -3), "height": (0, -3), "both": (0, 0)}[answer]
    before, after = np.linspace(-knot, 0), np.linspace(0, 10 - knot)
    left = slope * before + bend * before**2
    right = jump + (slope + turn) * after + bend * after**2 - 0.06 * after**3

    def picture(ax):
        ax.plot(knot + before, 20 + sign * left, knot + after, 20 + sign * right, color=BLUE)
        ax.axvline(knot, color=GREY, linewidth=1, linestyle=":")
        ax.set(xlabel="x", ylabel="y")

    return locals()


def find_flaw(rng):
    r"""
    A nurse fits cubic splines to the weights of {{ n }} children. Nearly all are under {{ usual }} years old, and the oldest is {{ oldest }}.
    {{ say(answer) }} What is the flaw?

    [even] He spreads {{ k }} knots evenly over the ages, and cannot see why the curve swings among the oldest.
    [training] He puts 1 to {{ k }} knots at quantiles, and keeps the number that gives the smallest SSE on these children.
    [beyond] He takes a natural spline, and since its ends are steady he trusts its prediction at age {{ oldest + 15 }}.
    [choice even] Some pieces rest on very few observations. => Knots at quantiles prevent that. Does he place them otherwise?
    [choice training] The criterion rewards overfitting. => Does he choose between models by their training error?
    [choice beyond] A straight line is assumed far beyond the data. => Does he predict outside the range of the ages?
    [solution] {{ say("why_" + answer) }}
    [why_even] Even spacing leaves the upper pieces with almost no children, so their variance is high. Knots at quantiles avoid that.
    [why_training] Training error tends to fall with more knots, even when they only follow noise. He should cross-validate.
    [why_beyond] A natural spline is straight out there because it must be, not because the data say so. It is still extrapolation.
    """
    answer = rng.choice(["even", "training", "beyond"])
    n, k = 10 * rng.integers(9, 30), rng.integers(8, 15)
    usual, oldest = rng.integers(3, 6), rng.integers(12, 16)
    return locals()


def explain_natural(rng):
    r"""
    A cubic spline and a natural spline, with the same {{ k }} inner knots, are fitted to house prices against floor area.
    At the largest house, their standard errors are {{ cubic }} and {{ natural }} thousand euros.
    Explain in two sentences why the natural spline's is smaller, and what that may cost.

    [solution] The natural spline must be straight beyond its boundary knots, so it has two coefficients fewer and is less free to
    follow the few houses at the ends. If the true curve does bend there, the price of this lower variance is bias.
    [rubric]
    - Says that it is straight beyond the boundary knots, or has no curvature at them, which makes the ends less flexible.
    - Says that it is biased if the true curve bends near the ends.
    """
    k, natural = rng.integers(3, 7), rng.integers(14, 30)
    cubic = natural + rng.integers(8, 16)
    return locals()
