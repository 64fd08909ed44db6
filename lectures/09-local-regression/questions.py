r"""
**Local regression**

- Span: $s = k/n$. The distance to the farthest of the $k$ neighbours is $h$.
- Tricube weight: $K = (1 - u^3)^3$, with $u = \min(|x_i - x_0| / h,\ 1)$
- Varying coefficients: $\hat y = \hat\beta_0(t) + \hat\beta_1(t)\,z$
- A cube with side $\ell$ holds the share $\ell^p$ of $p$ independent predictors, uniform from 0 to 1.
"""

import numpy as np
import pandas as pd

from statkit.plots.style import BLACK, BLUE, ORANGE


def calculate_weight(rng):
    r"""
    Ten used cars are {{ x }} years old. A local regression with span {{ span }} and tricube weights predicts the price
    of a car that is {{ x0 }} years old. What weight $K$ does the {{ asked }}-year-old car get?

    [solution] The span gives $k = {{ span }} \cdot 10 = {{ k }}$ neighbours. Their distances are {{ nearest }}, so $h = {{ h }}$.
    The car has $u = {{ distance }} / {{ h }}$, and $K = (1 - u^3)^3 = {{ answer:.2f }}$.
    [mistake one_cube] There are two cubes: one of $u$, and one of the whole bracket.
    [mistake u] That is the scaled distance. Put it into the tricube function.
    [mistake all_cars] The half-width is the distance to the farthest neighbour, not to the farthest car of all.

    ```r
    d <- abs(c({{ x }}) - {{ x0 }})
    (1 - (abs({{ asked }} - {{ x0 }}) / sort(d)[{{ span }} * 10])^3)^3
    ```
    """
    x, x0 = np.sort(rng.choice(np.arange(1, 21), 10, replace=False)), rng.integers(4, 17)
    k = rng.integers(4, 8)
    order = np.abs(x - x0).argsort(kind="stable")
    span, nearest, asked = k / 10, np.abs(x - x0)[order[:k]], x[rng.choice(order[: k - 1])]
    distance, h = abs(asked - x0), nearest[-1]
    u = distance / h
    answer, one_cube = (1 - u**3) ** 3, 1 - u**3
    all_cars = (1 - (distance / np.abs(x - x0).max()) ** 3) ** 3
    return locals() if 0.3 < u < 0.9 else None


def calculate_neighbours(rng):
    r"""
    A study of {{ n }} patients has {{ p }} predictors, which are independent and spread evenly from 0 to 1.
    A local fit uses a cube that covers {{ percent }}% of the range of each predictor. How many patients does it hold, on average?

    [solution] The cube holds the share ${{ side }}^{{ p }} = {{ side**p:.5f }}$ of the data. Of {{ n }} patients, that is {{ answer:.1f }}.
    [mistake one_predictor] That holds for one predictor. A patient must be inside the window for all of them at once.
    [mistake divided] The shares of the predictors multiply. Raise the side to a power.

    ```r
    {{ n }} * prod(rep({{ percent }} / 100, {{ p }}))
    ```
    """
    n, p, percent = 10 * rng.integers(30, 100), rng.integers(3, 6), 10 * rng.integers(3, 7)
    side, decimals = percent / 100, 1
    answer, one_predictor, divided = n * side**p, n * side, n * side / p
    return locals()


def read_varying(rng):
    r"""
    A model for a house's daily use of energy, in kWh, is $\hat y = \hat\beta_0(t) + \hat\beta_1(t)\,z$.
    Here $z$ is the wind speed in m/s, and $t$ is the outdoor temperature in °C.

    {{ table:.1f }}

    The wind is {{ z }} m/s on two days. How much more energy is predicted for the one at {{ t[cold] }} °C than for the one at {{ t[mild] }} °C?

    [solution] Each temperature has its own line. The colder day gets ${{ b0[cold]:.1f }} + {{ b1[cold]:.1f }} \cdot {{ z }} = {{ y[cold]:.1f }}$,
    and the milder ${{ b0[mild]:.1f }} + {{ b1[mild]:.1f }} \cdot {{ z }} = {{ y[mild]:.1f }}$. The difference is {{ answer:.1f }} kWh.
    [mistake calm] That is the difference with no wind. The wind's coefficient changes with the temperature too.
    [mistake wind_only] That is what the wind contributes. The intercept changes with the temperature too.
    [mistake colder_day] That is the prediction for the colder day. Subtract that for the milder one.

    ```r
    y <- cbind(c({{ b0 }}), c({{ b1 }})) %*% c(1, {{ z }})
    y[{{ cold + 1 }}] - y[{{ mild + 1 }}]
    ```
    """
    t, z = np.array([-10, -5, 0, 5, 10]), rng.integers(3, 10)
    b0 = (25 + rng.uniform(8, 14, 5).cumsum()[::-1]).round(1)
    b1 = rng.uniform(0.3, 0.7, 5).cumsum()[::-1].round(1)
    table = pd.DataFrame({"(Intercept)": b0, "z": b1}, index=[f"t = {each}" for each in t])
    cold, mild = np.sort(rng.choice(5, 2, replace=False))
    y, decimals = b0 + b1 * z, 1
    answer, calm, colder_day = y[cold] - y[mild], b0[cold] - b0[mild], y[cold]
    wind_only = answer - calm
    return locals()


def judge_span(rng):
    r"""
    The picture has 20 points. The shaded window holds the neighbours that a local regression uses at the dashed line. What is the span?

    [alt] A scatter plot of y against x. A shaded window around a dashed line holds some of the points.
    [choice four] 0.2 => That would be 4 neighbours. Count the points in the window; its width does not tell.
    [choice eight] 0.4 => That would be 8 neighbours. Count the points in the window; its width does not tell.
    [choice twelve] 0.6 => That would be 12 neighbours. Count the points in the window; its width does not tell.
    [choice sixteen] 0.8 => That would be 16 neighbours. Count the points in the window; its width does not tell.
    [solution] The span is a share of the points, not of the axis. The window holds {{ k }} of the 20, so it is {{ k / 20 }}.
    """
    counts = {"four": 4, "eight": 8, "twelve": 12, "sixteen": 16}
    answer = rng.choice(list(counts))
    # The width is drawn apart from the count, so that it gives nothing away.
    k, x0, h = counts[answer], rng.uniform(4, 6), rng.uniform(1.5, 3)
    inside = x0 + 0.93 * h * np.linspace(-1, 1, k)
    outside = np.linspace(0, 9.4 - 2 * h, 20 - k)
    x = np.r_[inside, outside + (outside > x0 - h - 0.3) * (2 * h + 0.6)]
    y = 10 + 2 * np.sin(x / 2 + rng.uniform(0, 6)) + rng.normal(0, 0.5, 20)

    def picture(ax):
        ax.axvspan(x0 - h, x0 + h, color=ORANGE, alpha=0.25, linewidth=0)
        ax.axvline(x0, color=BLACK, linestyle="--", linewidth=1)
        ax.plot(x, y, "o", color=BLUE, markersize=4)
        ax.set(xlabel="x", ylabel="y")

    return locals()


def find_flaw(rng):
    r"""
    An estate agent predicts the prices of houses by local regression, from {{ n }} sales. {{ say(answer) }} What is the flaw?

    [width] Her predictor is the area, and few houses are large. With span {{ span }}, she says that every window covers {{ 100 * span:.0f }}% of the range of areas.
    [many] She uses {{ p }} unrelated predictors and span {{ span }}, and says that each prediction rests only on very similar houses.
    [training] Her predictor is the area. She takes span {{ span }} because no other span that she tried gave a higher $R^2$.
    [choice width] Along one predictor, the window is wider where the data are sparse. => Does she say how wide the windows are along one predictor?
    [choice many] In many dimensions, even the nearest neighbours are far away. => How many predictors does she use?
    [choice training] The fit to the training data favours too small a span. => Does she choose the span by the fit to the same sales?
    [solution] {{ say("why_" + answer) }}
    [why_width] Every window holds {{ 100 * span:.0f }}% of the sales. It is narrow among common areas, and wide among the few large houses.
    [why_many] With evenly spread predictors, such a window covers about {{ 100 * span ** (1 / p):.0f }}% of the range of each. The houses in it need not be similar.
    [why_training] A smaller span follows the sales more closely, noise included, so $R^2$ tends to rise. She should cross-validate.
    """
    answer = rng.choice(["width", "many", "training"])
    n, p, span = 10 * rng.integers(30, 90), rng.integers(8, 13), rng.choice([0.1, 0.15, 0.2])
    return locals()


def explain_edge(rng):
    r"""
    A nurse has the heights of {{ n }} children aged {{ low }} to {{ high }}. With span {{ span }}, a local weighted mean (degree 0)
    clearly overestimates the height at age {{ low }}, but does well in the middle of the ages. Explain in two sentences why it
    fails there, and why a local line does better.

    [solution] At the lowest age all the other neighbours are older and so taller, whereas in the middle the shorter and the taller balance.
    A local line estimates how height rises within the window, and follows that slope down to the target age.
    [rubric]
    - Says that the neighbours at the edge lie on one side, and are taller.
    - Says that a line allows for the slope within the window. "It is more flexible" alone is not enough.
    """
    n, low, high = 10 * rng.integers(12, 50), rng.integers(2, 6), rng.integers(11, 15)
    span = rng.choice([0.3, 0.4, 0.5])
    return locals()
