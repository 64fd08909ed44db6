r"""
**Least squares**

- The line: $\hat y = b_0 + b_1 x$, with $b_1 = \frac{\sum (x_i - \bar x)(y_i - \bar y)}{\sum (x_i - \bar x)^2}$ and $b_0 = \bar y - b_1 \bar x$
- Sums of squares: $\mathrm{SSE} = \sum (y_i - \hat y_i)^2$ and $\mathrm{SST} = \sum (y_i - \bar y)^2$
- Share explained: $R^2 = 1 - \mathrm{SSE} / \mathrm{SST}$
"""

import numpy as np
import pandas as pd

from statkit.plots.style import BLACK, BLUE, GREY, RED


def calculate_slope(rng):
    r"""
    Four tomato plants got $x$ grams of fertiliser a week, and gave $y$ tomatoes each.

    {{ table }}

    What is the slope of the least-squares line that predicts $y$ from $x$?

    [solution] The means are $\bar x = {{ x.mean() }}$ and $\bar y = {{ y.mean() }}$. The deviations from them are {{ dx }} for $x$,
    and {{ dy }} for $y$. Their products add up to {{ products }}, and the squares of those for $x$ to {{ squares }}.
    So $b_1 = {{ products }} / {{ squares }} = {{ answer:.2f }}$ tomatoes per gram.
    [mistake swapped] That slope predicts $x$ from $y$. Divide by the squared deviations of $x$.
    [mistake not_centred] Subtract the means before you multiply and square.
    [mistake ends_only] That line joins the first and the last point. Least squares uses all four.

    ```r
    coef(lm(c({{ y }}) ~ c({{ x }})))[2]
    ```
    """
    x = np.sort(rng.choice(np.arange(1, 12), 4, replace=False))
    y = np.rint(rng.normal(rng.uniform(6, 14) + rng.uniform(1, 2.5) * x, 2.5)).astype(int)
    if x.sum() % 4 or y.sum() % 2 or y.min() < 1 or y[-1] <= y[0]:
        return None
    table, dx, dy = pd.DataFrame({"x": x, "y": y}), x - x.mean(), y - y.mean()
    products, squares = dx @ dy, dx @ dx
    answer = products / squares
    swapped, not_centred = products / (dy @ dy), x @ y / (x @ x)
    ends_only = (y[-1] - y[0]) / (x[-1] - x[0])
    return locals()


def calculate_r_squared(rng):
    r"""
    A line is fitted to the number of guests, $y$, at a lunch restaurant on five days. Its residuals are {{ residuals }}.
    The observed numbers are {{ y }}. What is $R^2$?

    [solution] The squared residuals add up to $\mathrm{SSE} = {{ sse }}$. The mean is {{ y.mean() }}, and the squared deviations from it add up to
    $\mathrm{SST} = {{ sst }}$. So $R^2 = 1 - {{ sse }} / {{ sst }} = {{ answer:.2f }}$.
    [mistake unexplained] That is the share that is left unexplained. Subtract it from 1.
    [mistake not_squared] Square each residual before you add them up.

    ```r
    y <- c({{ y }})
    fitted <- y - c({{ residuals }})
    summary(lm(y ~ fitted))$r.squared
    ```
    """
    # Both patterns add up to 0 and are uncorrelated with the line, as residuals must be.
    residuals = rng.integers(-3, 4, 2) @ np.array([[2, -1, -2, -1, 2], [-1, 2, 0, -2, 1]])
    y = rng.integers(35, 80) + rng.integers(2, 7) * np.arange(-2, 3) + residuals
    sse, sst = residuals @ residuals, np.sum((y - y.mean()) ** 2)
    answer, unexplained, not_squared = 1 - sse / sst, sse / sst, 1 - np.abs(residuals).sum() / sst
    return locals() if 0.2 < answer < 0.95 else None


def read_residual(rng):
    r"""
    A courier fits `minutes ~ km` to the times and distances of her deliveries.

    {{ table:.2f }}

    A delivery of {{ km }} km took {{ minutes }} minutes. What is its residual?

    [solution] The fitted value is ${{ b0:.2f }} + {{ b1:.2f }} \cdot {{ km }} = {{ fitted:.2f }}$ minutes. The residual is the observed value
    minus the fitted one: ${{ minutes }} - {{ fitted:.2f }} = {{ answer:.2f }}$.
    [mistake backwards] The sign is wrong. A residual is the observed value minus the fitted one.
    [mistake fitted] That is the fitted value. Subtract it from the observed time.
    [mistake no_intercept] The fitted value includes the intercept.

    ```r
    {{ minutes }} - sum(c({{ table.estimate }}) * c(1, {{ km }}))
    ```
    """
    b0, b1 = rng.uniform([4, 2.2], [9, 4]).round(2)
    errors = rng.uniform(0.8, 1.5) * np.array([1, 0.13])
    table = pd.DataFrame({"estimate": [b0, b1], "std_error": errors}, index=["(Intercept)", "km"])
    km = rng.integers(4, 13)
    fitted = b0 + b1 * km
    minutes = round(fitted + rng.choice([-1, 1]) * rng.uniform(2, 6))
    answer = minutes - fitted
    backwards, no_intercept = -answer, answer + b0
    return locals()


def judge_line(rng):
    r"""
    One of the three lines is the least-squares line of these points. Which one?

    [alt] A scatter plot of y against x, with three lines, A, B and C.
    [choice A] Line A => Its residuals could be smaller. Does it miss on the same side over a long stretch?
    [choice B] Line B => Its residuals could be smaller. Does it miss on the same side over a long stretch?
    [choice C] Line C => Its residuals could be smaller. Does it miss on the same side over a long stretch?
    [solution] Line {{ answer }} has points on both sides all along, and the smallest SSE. Line {{ tilted }} has the wrong slope,
    and line {{ shifted }} misses the point of the two means, $(\bar x, \bar y)$.
    """
    answer, tilted, shifted = rng.permutation(["A", "B", "C"])
    x, ends = np.linspace(0.5, 9.5, 25) + rng.uniform(-0.2, 0.2, 25), np.array([0, 10])
    y = rng.normal(20 + rng.choice([-1, 1]) * rng.uniform(0.8, 1.3) * x, 1.2)
    best = np.polyval(np.polyfit(x, y, 1), ends)
    # With either sign, the right line is not always the one in the middle.
    tilt, shift = rng.choice([-1, 1], 2) * [0.7, 2.2]
    lines = {answer: best, tilted: best + tilt * (ends - x.mean()), shifted: best + shift}

    def picture(ax):
        ax.plot(x, y, "o", color=GREY, markersize=4)
        for name, style, colour in zip("ABC", ["-", "--", ":"], [BLUE, RED, BLACK], strict=True):
            ax.plot(ends, lines[name], style, color=colour, label=name)
        ax.set(xlabel="x", ylabel="y")
        ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))

    return locals()


def find_flaw(rng):
    r"""
    A student fits a line to the reading scores of {{ n }} pupils against the number of books in their homes. The slope is positive,
    and $R^2 = {{ share / 100:.2f }}$. {{ say(answer) }} What is the flaw?

    [hits] He concludes that the line gives the right score for {{ share }}% of the pupils.
    [cause] He concludes that sending books to the homes would raise the scores by as much as the slope says.
    [shape] He concludes, without a plot, that each book goes with the same gain, whether the home has few or many.
    [choice hits] $R^2$ is read as a share of the observations. => Does he say anything about how many pupils the line fits?
    [choice cause] A relationship is read as cause and effect. => Does he claim that changing the number of books would change the scores?
    [choice shape] The relationship is assumed to be straight. => Is his conclusion about the shape of the relationship?
    [solution] {{ say("why_" + answer) }}
    [why_hits] The line accounts for {{ share }}% of the variation in the scores. It need not be exactly right for any pupil.
    [why_cause] The slope compares different homes. Those with many books may differ in other ways, such as the parents' education.
    [why_shape] Least squares gives a line whatever the true shape is, and $R^2$ does not tell the shape. He needs to plot the data.
    """
    answer = rng.choice(["hits", "cause", "shape"])
    n, share = 10 * rng.integers(8, 40), rng.integers(18, 45)
    return locals()


def explain_summary(rng):
    r"""
    A line is fitted to the prices of {{ n }} used phones, in euros, against their age in months. Its slope is $-{{ slope }}$, and
    $R^2 = {{ share / 100:.2f }}$. Explain what each of the two numbers says about the phones, in one sentence each.

    [solution] Of two phones that differ in age by one month, the older is predicted to cost {{ slope }} euros less.
    The line accounts for {{ share }}% of the variation in price among these phones.
    [rubric]
    - Gives the slope as the predicted, or average, difference in price for one month of age, with its direction and unit.
    - Gives $R^2$ as a share of the variation in price, not as a share of the phones or of the price.
    """
    n, slope, share = 10 * rng.integers(5, 30), rng.integers(35, 95) / 10, rng.integers(40, 80)
    return locals()
