r"""
**Dummy variables**

- Parallel lines: $\hat y = b_0 + b_1 x + b_2 D$
- Separate slopes: $\hat y = b_0 + b_1 x + b_2 D + b_3 x D$
"""

import numpy as np
import pandas as pd

from statkit.plots.style import BLUE, ORANGE


def calculate_gap(rng):
    r"""
    A model predicts a flat's monthly rent in euros from its area $x$, in m², and a dummy $D$ that is
    1 in the city centre and 0 elsewhere:

    $$\hat y = {{ b0 }} + {{ b1 }} x + {{ b2 }} D {{ b3:+g }} x D$$

    Two flats have {{ x }} m² each. How much higher is the predicted rent of the one in the centre?

    [solution] The terms without $D$ are the same for both flats, and cancel. What is left is
    $b_2 + b_3 x = {{ b2 }} {{ b3:+g }} \cdot {{ x }} = {{ answer }}$ euros.
    [mistake at_zero] That is the gap at 0 m². The slopes differ, so the gap changes with the area.
    [mistake slopes_only] That is what the slopes contribute. The intercepts differ too.
    [mistake whole_rent] That is the rent in the centre. Subtract the rent of the other flat.

    ```r
    rent <- function(x, D) {{ b0 }} + {{ b1 }} * x + {{ b2 }} * D + {{ b3 }} * x * D
    rent({{ x }}, 1) - rent({{ x }}, 0)
    ```
    """
    b0, b1 = 10 * rng.integers(15, 30), rng.integers(7, 13)
    b2, b3 = 10 * rng.integers(15, 26), rng.choice([-1.5, -0.5, 1.5, 2.5, 3.5])
    x = rng.integers(30, 90)
    answer, decimals = b2 + b3 * x, 1
    at_zero, slopes_only, whole_rent = b2, b3 * x, b0 + b1 * x + answer
    return locals()


def read_levels(rng):
    r"""
    A café fits `cups ~ shop` to the daily sales of coffee in its three shops, A, B and C.

    {{ table:.1f }}

    Suppose that shop {{ new }} is made the reference level. What is then the coefficient of `shop{{ other }}`?

    [solution] A has no row, so it is the reference now. The mean is {{ mean[new]:.1f }} in shop {{ new }} and
    {{ mean[other]:.1f }} in shop {{ other }}: the intercept plus the shop's coefficient. The new coefficient is
    the difference from the new reference, ${{ mean[other]:.1f }} - {{ mean[new]:.1f }} = {{ answer:.1f }}$.
    [mistake unchanged] That compares the shop with A, the old reference level.
    [mistake backwards] The sign is wrong. A coefficient is the level's mean minus that of the reference.
    [mistake own_mean] That is the shop's mean. A coefficient is a difference between two means.

    ```r
    cups <- {{ table.estimate.iloc[0] }} + c(0, {{ table.estimate.iloc[1:] }})
    shop <- relevel(factor(c("A", "B", "C")), ref = "{{ new }}")
    coef(lm(cups ~ shop))["shop{{ other }}"]
    ```
    """
    # Rounded first, so that the answer follows from what the student sees.
    b0, b, c = rng.uniform([120, -40, -40], [200, 40, 40]).round(1)
    errors = rng.uniform(2, 4) * np.sqrt([1, 2, 2])  # as with equally many days in each shop
    table = pd.DataFrame(
        {"estimate": [b0, b, c], "std_error": errors}, index=["(Intercept)", "shopB", "shopC"]
    )
    mean = {"B": b0 + b, "C": b0 + c}
    new, other = rng.permutation(["B", "C"])
    answer, decimals = mean[other] - mean[new], 1
    unchanged, backwards, own_mean = mean[other] - b0, -answer, mean[other]
    return locals()


def judge_lines(rng):
    r"""
    The circles have $D = 0$ and the triangles $D = 1$. Which is the simplest model that describes these data well?

    [alt] A scatter plot of y against x, with two groups of points.
    [choice one] `y ~ x` => That is one line for both groups. Does one group lie above the other anywhere?
    [choice flat] `y ~ D` => That is two horizontal lines. Does $y$ change with $x$ within a group?
    [choice parallel] `y ~ x + D` => That is two parallel, sloping lines. Look at the gap at each end, and at the slopes.
    [choice separate] `y ~ x * D` => That gives each group its own slope. Do the slopes clearly differ?
    [solution] {{ say(answer) }}
    [one] Both groups follow the same sloping line, so $D$ adds nothing.
    [flat] The groups lie at different heights, but neither has a slope, so $x$ adds nothing.
    [parallel] The groups have the same slope and a constant gap. The dummy is needed, but no interaction.
    [separate] The groups have different slopes, and only an interaction allows that.
    """
    answer = rng.choice(["one", "flat", "parallel", "separate"])
    slope, gap = rng.choice([-1, 1], 2) * rng.uniform([0.6, 4], [1, 6])
    b1 = 0 if answer == "flat" else slope
    b2 = 0 if answer == "one" else gap
    b3 = -1.6 * slope if answer == "separate" else 0
    x, d = rng.uniform(0, 10, 60), np.arange(60) % 2
    y = 20 + b1 * x + b2 * d + b3 * x * d + rng.normal(0, 0.6, 60)

    def picture(ax):
        ax.plot(x[d == 0], y[d == 0], "o", color=BLUE, markersize=4)
        ax.plot(x[d == 1], y[d == 1], "^", color=ORANGE, markersize=6)
        ax.set(xlabel="x", ylabel="y")

    return locals()


def find_flaw(rng):
    r"""
    An analyst studies the salaries of {{ n }} employees in {{ k }} departments. {{ say(answer) }} What is the flaw?

    [trap] She fits an intercept and {{ k }} dummies, one for each department, and wants to interpret every coefficient.
    [number] She numbers the departments from 1 to {{ k }} in alphabetical order, and fits one slope to that column.
    [cause] She fits an intercept and {{ k - 1 }} dummies. One is clearly positive, so she promises a rise to anyone who moves to that department.
    [choice trap] The coefficients cannot be told apart. => That happens when every level has a dummy beside the intercept. Count them.
    [choice number] Equal steps are forced between the levels. => That happens when a category is used as a number. Is it here?
    [choice cause] A difference is taken for a causal effect. => Does she claim that the department causes the salary?
    [solution] {{ say("why_" + answer) }}
    [why_trap] The {{ k }} dummies add up to 1, the intercept's column. This is the dummy trap: she should leave one out.
    [why_number] The numbers are only names, yet one slope makes every step between them equal. She needs {{ k - 1 }} dummies.
    [why_cause] The departments may differ in education or experience. Such a confounder can create the difference, and moving would not change it.
    """
    answer = rng.choice(["trap", "number", "cause"])
    n, k = 10 * rng.integers(12, 60), rng.integers(4, 9)
    return locals()


def explain_confounding(rng):
    r"""
    Among {{ n }} cyclists, those who ride a racing bike have a resting pulse that is {{ before }} beats a minute lower
    than the others'. When hours of training are added to the model, the coefficient of the racing-bike
    dummy changes from $-{{ before }}$ to ${{ after }}$. Explain in two sentences why it changes, and what the new coefficient compares.

    [solution] Those with racing bikes train more, and training goes with a lower pulse, so the dummy got the
    credit for the training while that was left out. The new coefficient compares cyclists with and without a racing bike
    who train equally much.
    [rubric]
    - Says that training is related both to the kind of bike and to the pulse. The word "confounder" alone is not enough.
    - Says that the new coefficient compares the two groups at the same amount of training.
    """
    n, before = 10 * rng.integers(8, 40), rng.integers(50, 95) / 10
    after = -rng.integers(1, 9) / 10
    return locals()
