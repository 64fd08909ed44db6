# %% title [markdown]
r"""
# Assignment 4: Smoothers and GAMs

A smoother has no coefficients to read, but it can still give exact answers to concrete questions. You build two
smoothers, find the degrees of freedom of an unknown one, and use additive models to separate effects.

Allow about two hours. Five functions give 16 points and a written answer gives 4. The tasks are
independent, so go on to the next if you are stuck.

Complete each function in the cell where it is begun, and run the test under it. After you submit, each function is
also tested on other data, so it must work from its arguments and must not round its result. Data
come as NumPy arrays or single numbers. Use NumPy, pandas or statkit as you like. To use `sk.lm`,
first put the arrays in a table: `pd.DataFrame({"x": x, "y": y})`. Restart the kernel, run all cells
and save before you submit.
"""

# %% setup
import numpy as np
import pandas as pd
import statkit as sk

sk.set_language("en")

# %% speed-task [markdown]
r"""
## 1. Speed from noisy positions (3 points)

A watch records a runner's distance $y$ at the times $x$, with errors. Local regression fits a line
near $x_0$ and usually keeps only its height. Its slope is useful too: it estimates the speed.

Write `speed(x, y, x0, k)`. Let $h$ be the distance from $x_0$ to the $k$th nearest $x$. Give an
observation the weight

$$w_i = \left(1 - (|x_i - x_0| / h)^3\right)^3$$

if it is nearer than $h$, and otherwise 0. Fit a line by weighted least squares and return its
slope.

*Hint:* `sk.lm` takes `weights=`. `np.polyfit` takes `w=`, but wants the square roots of the
weights.
"""


# %% speed
def speed(x, y, x0, k):
    ### BEGIN SOLUTION
    distance = np.abs(x - x0)
    weights = np.maximum(1 - (distance / np.sort(distance)[k - 1]) ** 3, 0) ** 3
    return sk.lm("y ~ x", pd.DataFrame({"x": x, "y": y}), weights=weights).coef["x"]
    ### END SOLUTION


# %% speed-test points=3
from statkit.course.grading.expect import N_, expect

expect(
    speed(np.array([0.0, 1, 2, 4, 7, 11]), np.array([0.0, 1, 4, 16, 49, 121]), 2.0, 5),
    4.145504,
    (6.123319, N_("That is the height of the line. Return its slope.")),
    (4.144772, N_("The weights were squared. np.polyfit wants their square roots.")),
    (7.142857, N_("The neighbours were weighted equally. Nearer ones should weigh more.")),
)
### BEGIN HIDDEN TESTS


def hidden(rng):
    x, x0, k = rng.uniform(0, 30, 60), rng.uniform(0, 30), int(rng.integers(8, 30))
    y = rng.normal(3 * x + 6 * np.sin(x / 3), 1)
    w = np.clip(1 - (abs(x - x0) / sorted(abs(x - x0))[k - 1]) ** 3, 0, 1) ** 3
    covariance = np.cov(x, y, aweights=w)
    expect(speed(x, y, x0, k), covariance[0, 1] / covariance[0, 0])


for seed in range(6):
    hidden(np.random.default_rng(seed))
### END HIDDEN TESTS

# %% penalty-task [markdown]
r"""
## 2. A smoothing spline without the spline (3 points)

When the observations are equally spaced, a second difference can stand in for the second
derivative. The smooth values $g$ are then those that minimise

$$\sum_i (y_i - g_i)^2 + \lambda \sum_i (g_{i-1} - 2 g_i + g_{i+1})^2.$$

Write the second sum as the squared length of $D g$, where each row of $D$ holds 1, −2, 1 and
otherwise zeros. The minimum is where $(I + \lambda D^\top D) g = y$.

Write `penalised(y, lam)`, which returns $g$. Then try a very small and a very large $\lambda$. What
do you get, and why?

*Hint:* `np.eye(5)` is an identity matrix $I$; look at `np.diff(np.eye(5), 2, axis=0)`. `D.T` is the
transpose $D^\top$, whose rows are the columns of $D$. `@` multiplies matrices, and
`np.linalg.solve(A, y)` solves $A g = y$.
"""


# %% penalty
def penalised(y, lam):
    ### BEGIN SOLUTION
    identity = np.eye(len(y))
    D = np.diff(identity, 2, axis=0)
    return np.linalg.solve(identity + lam * D.T @ D, y)
    ### END SOLUTION


# %% penalty-test points=3
from statkit.course.grading.expect import N_, expect

expect(
    penalised(np.array([0.0, 7, 0]), 1.0),
    [2, 3, 2],
    ([1.75, 3.5, 1.75], N_("That penalises the slope. Use second differences, for the bending.")),
    ([-14, 35, -14], N_("Solve the equations for g, rather than multiplying y by the matrix.")),
)
### BEGIN HIDDEN TESTS


def hidden(rng):
    n, lam = rng.integers(10, 40), rng.uniform(2, 50)
    y = rng.normal(5 + np.sin(np.arange(n) / 3), 0.3)
    bends = np.eye(n - 2, n) - 2 * np.eye(n - 2, n, 1) + np.eye(n - 2, n, 2)
    stacked = np.vstack([np.eye(n), np.sqrt(lam) * bends])
    right = np.linalg.lstsq(stacked, np.append(y, np.zeros(n - 2)))[0]
    expect(penalised(y, lam), right)


for seed in range(6):
    hidden(np.random.default_rng(seed))
### END HIDDEN TESTS

# %% freedom-task [markdown]
r"""
## 3. Measuring a black box (3 points)

Someone hands you a function `smoother`. It takes an array of $n$ responses and returns their $n$
fitted values. You know only that it is linear: $\hat y = S y$ for some smoother matrix $S$.

Write `effective_df(smoother, n)`, which returns its effective degrees of freedom, the trace of $S$.

*Hint:* what comes out if you put in a $y$ that is 1 in one place and 0 in all others? When it
works, try it on your smoother from task 2: `effective_df(lambda y: penalised(y, 10), 30)`.
`lambda y:` is Python's short way to write a function of `y`, and has nothing to do with the penalty.
"""


# %% freedom
def effective_df(smoother, n):
    ### BEGIN SOLUTION
    return sum(smoother(unit)[i] for i, unit in enumerate(np.eye(n)))
    ### END SOLUTION


# %% freedom-test points=3
from statkit.course.grading.expect import N_, expect

expect(
    effective_df(lambda y: np.convolve([y[0], *y, y[-1]], [0.25, 0.5, 0.25], "valid"), 6),
    3.5,
    (6, N_("That is the sum of the whole matrix. The trace adds up its diagonal alone.")),
    (2.75, N_("That is the trace of S times S. Use the diagonal of S itself.")),
)
### BEGIN HIDDEN TESTS


def hidden(rng):
    x = rng.uniform(0, 10, rng.integers(10, 30))
    weights = np.exp(-((x[:, None] - x) ** 2) / rng.uniform(1, 5))
    matrix = weights / weights.sum(axis=1, keepdims=True)
    expect(effective_df(lambda y: matrix @ y, len(x)), np.trace(matrix))


for seed in range(6):
    hidden(np.random.default_rng(seed))
### END HIDDEN TESTS

# %% season-task [markdown]
r"""
## 4. Trend and season (4 points)

Ice-cream sales follow the additive model $y = f(\text{time}) + s(\text{season}) + \varepsilon$. The
plain mean of each season would mislead: in a growing firm, late seasons get some of the credit for
the trend. Backfitting takes the two apart.

Write `season_effects(y, season, smoother)`. `season` holds the numbers 0, 1, 2 and so on, and
`smoother(values)` returns the trend in any series. Start with all effects at 0, and repeat 100
times:

1. Subtract each row's season effect from `y`, and smooth what is left. That is the trend.
2. Subtract the trend from `y`. The mean of what is left in each season is that season's new effect.
3. Subtract the mean of the effects from each of them, so that they add up to 0.

Return the effects, one for each season, in order.

*Hint:* `effects[season]` gives each row's effect.
"""


# %% season
def season_effects(y, season, smoother):
    ### BEGIN SOLUTION
    effects = np.zeros(season.max() + 1)
    for _round in range(100):
        rest = y - smoother(y - effects[season])
        effects = np.array([rest[season == each].mean() for each in range(len(effects))])
        effects -= effects.mean()
    return effects
    ### END SOLUTION


# %% season-test points=4
from statkit.course.grading.expect import N_, expect

expect(
    season_effects(
        np.array([13.0, 9, 17, 13]),
        np.array([0, 1, 0, 1]),
        lambda values: np.polyval(np.polyfit(range(4), values, 1), range(4)),
    ),
    [3, -3],
    ([2, -2], N_("These are the plain means of the seasons. Take the trend away first.")),
    ([2.4, -2.4], N_("That is the first round. Smooth y minus the newest effects, and repeat.")),
)
### BEGIN HIDDEN TESTS


def hidden(rng):
    time, count = np.arange(rng.integers(30, 45)), rng.integers(3, 7)
    season, identity = time % count, np.eye(len(time))
    y = rng.normal(50 + time + 5 * np.sin(time / 6) + rng.normal(0, 4, count)[season], 1)
    weights = np.exp(-(((time[:, None] - time) / 5) ** 2))
    trend = weights / weights.sum(axis=1, keepdims=True)
    dummies = np.eye(count)[season]
    update = (np.eye(count) - 1 / count) @ np.linalg.pinv(dummies)
    right = np.linalg.solve(
        np.eye(count) - update @ trend @ dummies, update @ (identity - trend) @ y
    )
    expect(season_effects(y, season, lambda values: trend @ values), right, tolerance=1e-3)


for seed in range(6):
    hidden(np.random.default_rng(seed))
### END HIDDEN TESTS

# %% odds-task [markdown]
r"""
## 5. An odds ratio without a coefficient (3 points)

In a logistic regression with a straight line in age, one coefficient gives the odds ratio for any
two ages. A smooth term has no such coefficient, but you can compare two predictions.

Write `odds_ratio(age, group, insured, first, second)`. `insured` is 1 or 0, and `group` is text.
Fit the logistic GAM `insured ~ s(age, 4) + group` with `sk.gam`. Return the odds of being insured
at the age `second`, divided by the odds at the age `first`, for people in the same group. The odds
of a probability $p$ are $p / (1 - p)$.

Does it matter which group you take? Think first, and then try.

*Hint:* `predict` needs a table with both `age` and `group`. It gives probabilities, or log-odds
with `scale="link"`.
"""


# %% odds
def odds_ratio(age, group, insured, first, second):
    ### BEGIN SOLUTION
    table = pd.DataFrame({"age": age, "group": group, "insured": insured})
    fit = sk.gam("insured ~ s(age, 4) + group", table, family="binomial")
    two = pd.DataFrame({"age": [first, second], "group": group[0]})
    log_odds = fit.predict(two, scale="link")
    return np.exp(log_odds.iloc[1] - log_odds.iloc[0])
    ### END SOLUTION


# %% odds-test points=3
from statkit.course.grading.expect import N_, expect

men = sk.load_dataset("wage")
expect(
    odds_ratio(
        men["age"].to_numpy(),
        men["jobclass"].to_numpy(dtype=str),
        (men["health_ins"] == "1. Yes").to_numpy(dtype=int),
        25,
        45,
    ),
    2.638,
    (0.9701, N_("That is the difference in log-odds. Its exponential is the odds ratio.")),
    (1.502, N_("That is a ratio of probabilities, not of odds.")),
    (1.261, N_("predict gives probabilities. Turn them into odds first.")),
    (0.379, N_("Divide the odds at the second age by the odds at the first.")),
    tolerance=2e-3,
)
### BEGIN HIDDEN TESTS


def hidden(rng):
    age, group = rng.integers(20, 66, 400), rng.choice(["north", "south", "west"], 400)
    insured = rng.binomial(1, 1 / (1 + np.exp(((age - 48) / 18) ** 2 - 0.5 - (group == "west"))))
    first, second = int(rng.integers(22, 35)), int(rng.integers(40, 60))
    table = pd.DataFrame({"age": age, "group": group, "insured": insured})
    fit = sk.gam("insured ~ s(age, 4) + group", table, family="binomial")
    p, q = fit.predict(pd.DataFrame({"age": [first, second], "group": "south"}))
    expect(
        odds_ratio(age, group, insured, first, second), q * (1 - p) / (p * (1 - q)), tolerance=2e-3
    )


for seed in range(6):
    hidden(np.random.default_rng(seed))
### END HIDDEN TESTS

# %% study [markdown]
r"""
## 6. What "additive" assumes (4 points)

How much more do college graduates earn than men who stopped after high school? The cell answers for
four ages, in thousands of dollars, in two ways: with one additive model, and with a separate curve
for each group. The last column is the standard error of the difference between the separate curves.
"""

# %% premium
wage = sk.load_dataset("wage")
both = wage[wage["education"].isin(["2. HS Grad", "4. College Grad"])]
both = both.assign(college=(both["education"] == "4. College Grad").astype(int))
ages = pd.DataFrame({"age": [23, 30, 45, 70]}, index=[23, 30, 45, 70])

additive = sk.gam("wage ~ s(age, 4) + college", both)
low, high = (additive.predict(ages.assign(college=d)) for d in (0, 1))
school, college = (
    sk.gam("wage ~ s(age, 4)", both[both["college"] == d]).predict(ages, se=True) for d in (0, 1)
)
gaps = {
    "s(age) + college": high - low,
    "s₁(age) − s₀(age)": college["fit"] - school["fit"],
    "se": np.hypot(college["se"], school["se"]),
}
pd.DataFrame(gaps).rename_axis("age").round(1)

# %% question [markdown]
r"""
A careers adviser quotes the additive model to a man of 23. Comment in 100 to 150 words. Why is the
first column the same at every age, and would more degrees of freedom change that? What do the
separate curves show, and how sure is it? What is their drawback?
"""

# %% rubric [markdown]
r"""
**Rubric**, one point each:

1. An additive model has no interaction: the two curves are parallel by assumption, whatever their
   degrees of freedom.
2. The separate curves show a much smaller gap at 23 and at 70 than in middle age, so the adviser
   may overstate it.
3. It uses the standard errors: the gaps at 23 and at 70 both lie just over two of them below the
   additive one. That is equally strong evidence at both ages, and no proof at either.
4. Separate curves have fewer men each and more to estimate, which gives more variance, above all at
   the ends.
"""

# %% interpretation [markdown] points=4
r"""
The additive model has one age curve, which the dummy variable only shifts. The gap is therefore the
same at every age by assumption, and more degrees of freedom would just bend both curves alike. With
separate curves the gap is much smaller at 23 and at 70 than in middle age. Both lie just over two
standard errors below the additive figure. That is some evidence, equally strong at both ages, but no
proof, so the adviser may well overstate what a young graduate gains. The standard errors also show
the drawback: each curve is estimated from only part of the data, so it varies more, above all at the
ends, where there are few men.
"""
