r"""
**Step and basis functions**

- Basis functions: $\hat y = \beta_0 + \beta_1 b_1(x) + \dots + \beta_K b_K(x)$
- Steps: $b_k(x) = I(c_k \le x < c_{k+1})$, with the first interval as reference
- Fourier, with period $T$: $\sin(2\pi j x / T)$ and $\cos(2\pi j x / T)$
"""

import numpy as np
import pandas as pd

from statkit.plots.style import BLUE


def calculate_coefficient(rng):
    r"""
    Six deliveries went $x$ km and took $y$ minutes.

    {{ table }}

    Least squares fits the step function below. What is the estimate of $\beta_2$?

    $$y = \beta_0 + \beta_1 I({{ low }} \le x < {{ high }}) + \beta_2 I({{ high }} \le x) + \varepsilon$$

    [solution] Each step is its group's mean. The first group has the times {{ y[:2] }}, with mean {{ first }}. The last has
    {{ y[4:] }}, with mean {{ last }}. The coefficient is the difference, ${{ last }} - {{ first }} = {{ answer }}$.
    [mistake last] That is the height of the step. The coefficient is its difference from the first.
    [mistake jump] That compares with the middle group. The reference is the first group.
    [mistake without_limit] A distance equal to a cut point belongs to the interval above it here.

    ```r
    x <- c({{ x }}); y <- c({{ y }})
    coef(lm(y ~ cut(x, c(0, {{ low }}, {{ high }}, 99), right = FALSE)))[3]
    ```
    """
    x = np.cumsum(rng.integers([1, 1, 2, 1, 1, 1], [3, 3, 4, 4, 4, 4]))
    low, high = x[2] - 1, x[4]
    y = 10 + 3 * x + rng.integers(-3, 4, 6)
    table = pd.DataFrame({"$x$": x, "$y$": y})
    first, middle, last = y.reshape(3, 2).mean(axis=1)
    answer, decimals = last - first, 1
    jump, without_limit = last - middle, y[5] - first
    return locals()


def read_steps(rng):
    r"""
    An insurer fits a step function to the yearly cost of claims, in euros, against the driver's age.
    The intervals are (17,25], (25,40], (40,65] and (65,90].

    {{ table:.0f }}

    By how much does the predicted cost change when a driver goes from {{ age }} to {{ age + 1 }} years?

    [solution] Age {{ age }} belongs to {{ labels[k] }}, and {{ age + 1 }} to {{ labels[k + 1] }}. Both coefficients are differences from the youngest
    group, so the intercept cancels: ${{ b[k + 1] }} - ({{ b[k] }}) = {{ answer }}$ euros.
    [mistake from_youngest] That compares the new interval with the youngest group, not with the one before.
    [mistake height] That is the new predicted cost. The question asks for the change.
    [mistake unchanged] A label such as (25,40] includes 40, so the driver does move to a new interval.

    ```r
    height <- {{ b[0] }} + c(0, {{ b[1:] }})
    diff(height[cut({{ age }} + 0:1, c(17, 25, 40, 65, 90))])
    ```
    """
    labels = ["(Intercept)", "(25,40]", "(40,65]", "(65,90]"]
    b = rng.integers([700, -300, -450, -290], [900, -200, -310, -100])
    errors = rng.integers([20, 30, 30, 36], [26, 35, 35, 48])
    table = pd.DataFrame({"estimate": b, "std_error": errors}, index=labels)
    k = rng.integers(1, 3)
    age = [25, 40, 65][k]
    answer, decimals = b[k + 1] - b[k], 0
    from_youngest, height, unchanged = b[k + 1], b[0] + b[k + 1], 0
    return locals()


def judge_basis(rng):
    r"""
    You may use an intercept and two basis functions, with cut points of your choice, or a period of at most 5. Which kind suits these data best?

    [alt] A scatter plot of y against x.
    [choice powers] The powers $x$ and $x^2$ => They give one smooth arch or bowl. Is that the shape?
    [choice steps] Two indicators of intervals => They give three flat levels, with jumps between. Is that the shape?
    [choice waves] A sine and a cosine => They give a wave that repeats. Does this pattern repeat?
    [solution] {{ say(answer) }}
    [powers] The trend bends smoothly, once, and does not repeat. A parabola needs no more than two functions for that.
    [steps] The trend is flat, except for two jumps. Steps can jump, which smooth functions cannot.
    [waves] The same smooth pattern comes back at even distances. A sine and a cosine with that period follow it.
    """
    answer = rng.choice(["powers", "steps", "waves"])
    x = np.linspace(0, 10, 90)
    trends = {
        "powers": (x - rng.uniform(3, 4)) ** 2 / 18,
        "steps": rng.permutation(3)[np.digitize(x, rng.uniform([2, 6], [4, 8]))],
        "waves": np.sin(2 * np.pi * x / rng.uniform(2.5, 3.5) + rng.uniform(0, 6)),
    }
    y = 20 + rng.choice([-4, 4]) * trends[answer] + rng.normal(0, 0.5, 90)

    def picture(ax):
        ax.plot(x, y, "o", color=BLUE, markersize=4)
        ax.set(xlabel="x", ylabel="y")

    return locals()


def find_flaw(rng):
    r"""
    A forester models the height of {{ n }} trees, aged 5 to {{ oldest }} years. {{ say(answer) }} What is the flaw?

    [tuned] She tries {{ tries }} sets of cut points, keeps the best, and reports its training RMSE as the error for new trees.
    [jump] Her step function rises by {{ rise }} m at a cut point, so she reports that trees shoot up at that age.
    [period] She uses only sines and cosines of age, with the range of the ages as the period.
    [choice tuned] The error is measured on data that chose the model. => Does she report an error at all?
    [choice jump] A feature of the basis is taken for a finding. => Does she draw a conclusion from the curve's shape?
    [choice period] The curve is forced to end where it began. => Only a periodic basis does that. Does she use one?
    [solution] {{ say("why_" + answer) }}
    [why_tuned] Both the steps and the cut points were fitted to these trees, so the RMSE is too low. She needs test data.
    [why_jump] A step function can change only at its cut points, so it jumps there even if the trees grow steadily.
    [why_period] A Fourier basis repeats, so the oldest trees get the same prediction as the youngest. Age is not periodic.
    """
    answer = rng.choice(["tuned", "jump", "period"])
    n, oldest = 10 * rng.integers(6, 30), 5 * rng.integers(12, 22)
    tries, rise = 50 * rng.integers(2, 9), rng.integers(4, 9)
    return locals()


def explain_groups(rng):
    r"""
    In {{ n }} patients, blood pressure rises steadily with weight. A doctor cuts weight at {{ low }} and {{ high }} kg, and fits a
    step function. Explain in two sentences what she gains, and what she loses, compared with a smooth curve.

    [solution] The result is easy to explain, since each step is a group's mean and each coefficient a difference from the first group.
    But the model misses the rise within each group, and invents jumps at the cut points.
    [rubric]
    - Gives a gain: the coefficients are simple differences between means, or each step depends only on its own group.
    - Gives a loss: the trend within a group is missed, or nearly equal patients on either side of a cut point get different predictions.
    """
    n, low, high = 10 * rng.integers(12, 70), 5 * rng.integers(12, 16), 5 * rng.integers(17, 21)
    return locals()
