r"""
**Additive models**

- $\hat y = \hat\beta_0 + \hat f_1(x_1) + \dots + \hat f_p(x_p)$, where each $\hat f_j$ has mean zero
- Partial residual: $r_{ij} = y_i - \hat\beta_0 - \sum_{k \ne j} \hat f_k(x_{ik})$
- Nested models with deviances $D_0 > D_1$ and residual degrees of freedom $d_0 > d_1$: $F = \dfrac{(D_0 - D_1) / (d_0 - d_1)}{D_1 / d_1}$
"""

import numpy as np
import pandas as pd

from statkit.plots.style import BLUE, ORANGE


def calculate_backfitting_step(rng):
    r"""
    A grower models the yield $y$ of tomato plants, in kg, as $\beta_0 + f_1(\text{water}) + f_2(\text{greenhouse})$.
    Backfitting is under way, with $\hat\beta_0 = {{ b0:.1f }}$. These are all the plants of one greenhouse, with their present effects:

    {{ table:.1f }}

    The next step refits $f_2$. What does it become for this greenhouse, before any centring?

    [solution] The partial residuals $y - \hat\beta_0 - \hat f_1$ are {{ partial:.1f }}. For a category, smoothing means
    taking the mean within the level, which is {{ answer:.2f }}. The old $\hat f_2$ is not used.
    [mistake ordinary] That is the mean of the ordinary residuals. The term that is refitted must not be subtracted.
    [mistake water_kept] The effect of water must be subtracted first, or the greenhouse gets the credit for it.
    [mistake intercept_kept] Subtract the intercept as well.

    ```r
    coef(lm(c({{ y }}) - {{ b0 }} ~ 1, offset = c({{ f1 }})))
    ```
    """
    b0, f2 = rng.integers(45, 70) / 10, rng.choice([-1, 1]) * rng.integers(3, 9) / 10
    f1 = rng.uniform(-1.2, 1.2, 3).round(1)
    y = (b0 + f1 + f2 + rng.normal(0, 0.4, 3)).round(1)
    table = pd.DataFrame({"y": y, "f₁": f1, "f₂": f2})
    partial = y - b0 - f1
    answer = partial.mean()
    ordinary, water_kept, intercept_kept = answer - f2, y.mean() - b0, answer + b0
    return locals()


def calculate_f_for_a_curve(rng):
    r"""
    Three additive models for the daily ozone level in a city differ only in how wind speed enters.

    {{ table }}

    Find the F statistic that tests whether wind needs a curve rather than a straight line.

    [model] Wind enters
    [none] not at all
    [line] as a line
    [curve] as a curve
    [df] Residual df
    [deviance] Deviance
    [solution] Compare the line with the curve. The deviance falls by {{ gain }}, at a cost of {{ extra }} degrees of freedom:
    $F = ({{ gain }} / {{ extra }}) / ({{ curved }} / {{ left }}) = {{ answer:.2f }}$.
    [mistake any_effect] That tests whether wind matters at all. The smaller model should have the line.
    [mistake not_per_df] Divide the fall in deviance by the degrees of freedom that it cost.

    ```r
    ({{ curved + gain }} - {{ curved }}) / ({{ left + extra }} - {{ left }}) / ({{ curved }} / {{ left }})
    ```
    """
    left, extra = rng.integers(90, 340), rng.integers(2, 6)
    curved = left * rng.integers(20, 60)
    gain = int(curved / left * extra * rng.uniform(0.6, 9))
    by_line = int(curved / left * rng.uniform(20, 50))
    table = pd.DataFrame(
        {
            "model": ["none", "line", "curve"],
            "df": [left + extra + 1, left + extra, left],
            "deviance": [curved + gain + by_line, curved + gain, curved],
        }
    )
    answer = gain / extra / (curved / left)
    any_effect, not_per_df = (gain + by_line) / (extra + 1) / (curved / left), answer * extra
    return locals()


def read_terms(rng):
    r"""
    An additive model for the price of {{ n }} houses has three smooth terms. Its summary gives these p-values:

    {{ table }}

    What is the simplest treatment of `{{ name }}` that the tests support?

    [term] Term
    [whole] Whole term
    [nonlinear] Nonlinear part
    [choice drop] Leave it out. => That suits a term with no evidence of any effect. Look at the test of the whole term.
    [choice line] Use a straight line. => That suits a term that is needed, but shows no evidence of a bend. Look at both tests.
    [choice curve] Keep the curve. => That takes a small p-value for the nonlinear part.
    [solution] {{ say(answer) }}
    [drop] Neither p-value is small, so there is no evidence that it adds anything to the other two terms.
    [line] The whole term has a small p-value, so it is needed. Its nonlinear part does not, so a line will do.
    [curve] The nonlinear part has a small p-value, so a line would miss a real bend.
    """
    n, names = 10 * rng.integers(20, 90), ["age", "plot", "distance"]
    small, large = rng.integers(1, 5, 3) / 1000, rng.integers(25, 90, 3) / 100
    tests = {"drop": large[:2], "line": (small[0], large[2]), "curve": np.sort(small[1:])}
    kinds, row = rng.permutation(list(tests)), rng.integers(3)
    cells = [
        [f"`s({x}, 4)`", *(f"{p:.3f}" for p in tests[k])] for x, k in zip(names, kinds, strict=True)
    ]
    table = pd.DataFrame(cells, columns=["term", "whole", "nonlinear"])
    name, answer = names[row], kinds[row]
    return locals()


def judge_curves(rng):
    r"""
    The circles and the triangles are the two levels of `g`. Which is the simplest model that describes these data well?

    [alt] A scatter plot of y against x, with two groups of points.
    [choice lines] `y ~ x + g` => That is two parallel straight lines. Do the groups bend?
    [choice shared] `y ~ ns(x, 4)` => That is one curve for both groups. Does one group lie above the other anywhere?
    [choice additive] `y ~ ns(x, 4) + g` => That is two parallel curves. Is there a bend, and a gap that stays the same?
    [choice own] `y ~ ns(x, 4) * g` => That gives each group a shape of its own. Does the vertical gap change with $x$?
    [solution] {{ say(answer) }}
    [lines] Both groups are straight, with a constant gap, so no curve is needed.
    [shared] Both groups follow the same curve, so `g` adds nothing.
    [additive] The groups bend alike, and the vertical gap is constant. That is what an additive model describes.
    [own] The groups peak at different $x$, so the gap changes. That is an interaction, which an additive model cannot show.
    """
    answer = rng.choice(["lines", "shared", "additive", "own"])
    x, g = np.linspace(0, 10, 80), np.arange(80) % 2
    peak = rng.uniform(3.5, 4.5) + g * (3 if answer == "own" else 0)
    shape = rng.uniform(0.5, 0.8) * x if answer == "lines" else 7 * np.exp(-((x - peak) ** 2) / 8)
    gap = 0 if answer == "shared" else rng.choice([-1, 1]) * rng.uniform(2.5, 3.5)
    y = 10 + shape + gap * g + rng.normal(0, 0.35, 80)

    def picture(ax):
        ax.plot(x[g == 0], y[g == 0], "o", color=BLUE, markersize=4)
        ax.plot(x[g == 1], y[g == 1], "^", color=ORANGE, markersize=5)
        ax.set(xlabel="x", ylabel="y")

    return locals()


def find_flaw(rng):
    r"""
    An engineer models a town's electricity use on {{ n }} days from temperature and hours of daylight, whose correlation is {{ r }}.
    {{ say(answer) }} What is the flaw?

    [twice] He smooths the use against each predictor separately, centres the two curves, and adds them to the mean.
    [stiff] He gives temperature 1.5 degrees of freedom. The residuals still form a U against temperature, but he trusts the curve because its band is narrow.
    [assumed] He fits `s(temperature) + s(daylight)`. The predicted curves for short and long days are parallel, so he reports that there is no interaction.
    [choice twice] The same effect is counted twice. => That happens when each curve is fitted without the other. Is it here?
    [choice stiff] A bias is overlooked. => That happens when a curve is too stiff for the pattern. Is there any sign of that?
    [choice assumed] An assumption is taken for a finding. => Does he report something that his model could not have contradicted?
    [solution] {{ say("why_" + answer) }}
    [why_twice] The predictors are correlated, so each curve also picks up the other's effect. Backfitting avoids this by smoothing partial residuals.
    [why_stiff] A band shows variance, not bias, and the U shows that the curve misses the pattern. He should let the data choose the degrees of freedom.
    [why_assumed] An additive model gives parallel curves whatever the data. He must fit a model with the interaction, and compare the two.
    """
    answer = rng.choice(["twice", "stiff", "assumed"])
    n, r = 10 * rng.integers(30, 110), rng.integers(70, 86) / 100
    return locals()


def explain_negative_effect(rng):
    r"""
    An additive model predicts a runner's time in a race from age and weekly training. The mean time is {{ mean }} minutes, and
    the partial effect of age at {{ age }} is $-{{ effect }}$ minutes. A reader objects that a time cannot be negative.
    Explain in two sentences what the number means, and what is held fixed when two ages are compared along the curve.

    [solution] Partial effects are centred, so age {{ age }} takes {{ effect }} minutes off the prediction, compared with the average
    effect of age among these runners. Two points on the curve compare runners of different ages who train equally much.
    [rubric]
    - Says that the effect is a difference from the average, not a time.
    - Says that the comparison is at the same amount of training.
    """
    mean, age, effect = rng.integers(50, 65), rng.integers(24, 34), rng.integers(21, 60) / 10
    return locals()
