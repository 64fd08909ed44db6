# %% title [markdown]
r"""
# Assignment 3: Polynomials and splines

Every curve here is a linear regression on well-chosen basis functions. You choose a basis to suit
the question, compute the answer from the fit, and see what happens beyond the data.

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

# %% peak-task [markdown]
r"""
## 1. The best dose (2 points)

The harvest $y$ grows with the amount of fertiliser $x$ at first, and then falls. Write
`best_dose(x, y)`, which fits

$$\hat y = b_0 + b_1 x + b_2 x^2$$

and returns the $x$ at the top of the curve, exactly and not just to the nearest point of a grid.

*Hint:* the derivative is 0 at the top. Mind that the coefficients of `poly(x, 2)` belong to
orthogonal polynomials, not to $x$ and $x^2$.
"""


# %% peak
def best_dose(x, y):
    ### BEGIN SOLUTION
    coef = sk.lm("y ~ x + I(x^2)", pd.DataFrame({"x": x, "y": y})).coef
    return -coef.iloc[1] / (2 * coef.iloc[2])
    ### END SOLUTION


# %% peak-test points=2
from statkit.course.grading.expect import N_, expect

expect(
    best_dose(np.array([0.0, 1, 2, 3, 5]), np.array([6.0, 9, 10, 9, 1])),
    2,
    (-0.3432497, N_("Those coefficients belong to orthogonal polynomials. Use the plain powers.")),
    (4, N_("The derivative of x² is 2x.")),
    (-2, N_("Check the sign when you solve for x.")),
    (10, N_("That is the height of the point. Return its x.")),
)
### BEGIN HIDDEN TESTS


def hidden(rng):
    x = rng.uniform(0, 12, 40)
    y = rng.normal(60 - (x - rng.uniform(4, 8)) ** 2, 3)
    right = np.roots(np.polyder(np.polyfit(x, y, 2)))[0]
    expect(best_dose(x, y), right)


for seed in range(6):
    hidden(np.random.default_rng(seed))
### END HIDDEN TESTS

# %% step-task [markdown]
r"""
## 2. When did it change? (3 points)

A machine was repaired on some day, and its readings $y$ have been at another level ever since. A step
function with one cut point $c$ fits one constant to the days with $x \le c$ and another to those
with $x > c$.

Write `best_cut(x, y, candidates)`. Fit that step function for each candidate, and return the
candidate with the smallest sum of squared errors. Every candidate has observations on both sides,
and some days may equal a candidate.

*Hint:* collect the sums in a list. `np.argmin(values)` is the position of the smallest value.
"""


# %% step
def best_cut(x, y, candidates):
    ### BEGIN SOLUTION
    def sse(cut):
        return sum(np.sum((side - side.mean()) ** 2) for side in (y[x <= cut], y[x > cut]))

    return min(candidates, key=sse)
    ### END SOLUTION


# %% step-test points=3
from statkit.course.grading.expect import N_, expect

expect(
    best_cut(np.arange(11.0, 17), np.array([1.0, 2, 1, 6, 5, 6]), np.array([12.0, 13, 14])),
    13,
    (14, N_("A day equal to the cut point belongs to the left side.")),
    (1, N_("That is the candidate's position. Return the candidate itself.")),
)
### BEGIN HIDDEN TESTS


def hidden(rng):
    for _series in range(4):
        x = rng.permutation(np.repeat(np.arange(1.0, 21), 2))
        y, candidates = rng.normal(1.5 * (x > rng.integers(5, 16)), 1), np.arange(2.0, 19)
        right = candidates[np.argmax([abs(np.corrcoef(x > c, y)[0, 1]) for c in candidates])]
        expect(best_cut(x, y, candidates), right)


for seed in range(6):
    hidden(np.random.default_rng(seed))
### END HIDDEN TESTS

# %% slopes-task [markdown]
r"""
## 3. How fast does a child grow? (4 points)

A linear spline is a line that bends at its knots without breaking. With the knots
$\xi_1 < \dots < \xi_K$ it is

$$\hat y = b_0 + b_1 x + b_2 (x - \xi_1)_+ + \dots + b_{K+1} (x - \xi_K)_+$$

where $u_+$ is $u$ if that is positive, and otherwise 0.

Let $x$ be age and $y$ height. Write `growth_rates(x, y, knots)`, which fits the spline and returns
its $K + 1$ slopes, from the youngest interval to the oldest.

*Hint:* which terms are not zero between the first knot and the second? `np.maximum(x - knot, 0)`
gives a basis function, and `np.linalg.lstsq(design, y)[0]` gives the coefficients for any design
matrix.
"""


# %% slopes
def growth_rates(x, y, knots):
    ### BEGIN SOLUTION
    bends = [np.maximum(x - knot, 0) for knot in knots]
    coef = np.linalg.lstsq(np.column_stack([np.ones(len(x)), x, *bends]), y)[0]
    return np.cumsum(coef[1:])
    ### END SOLUTION


# %% slopes-test points=4
from statkit.course.grading.expect import N_, expect

expect(
    growth_rates(np.arange(7.0), np.array([50.0, 70, 90, 98, 106, 112, 118]), np.array([2.0, 4])),
    [20, 8, 6],
    ([20, -12, -2], N_("These are the changes of slope at the knots. Add them up.")),
    ([20, 8, 18], N_("The earlier bends still count after a later knot.")),
)
### BEGIN HIDDEN TESTS


def hidden(rng):
    x = rng.uniform(0, 18, 90)
    y = rng.normal(50 + 30 * np.sqrt(x), 3)
    edges = np.linspace(0, 18, rng.integers(3, 7))
    tents = np.column_stack([np.interp(x, edges, unit) for unit in np.eye(len(edges))])
    right = np.diff(np.linalg.lstsq(tents, y)[0]) / np.diff(edges)
    expect(growth_rates(x, y, edges[1:-1]), right)


for seed in range(6):
    hidden(np.random.default_rng(seed))
### END HIDDEN TESTS

# %% clock-task [markdown]
r"""
## 4. Round the clock (3 points)

A polynomial in the hour $x$ does not know that hour 24 is hour 0, so its curve of a town's
electricity use jumps at midnight. A Fourier basis avoids that, since it repeats every 24 hours:

$$\hat y = b_0 + \sum_{k=1}^{m} \left( a_k \sin\frac{2 \pi k x}{24} + c_k \cos\frac{2 \pi k x}{24} \right).$$

Write `daily_curve(x, y, m, new)`, which fits this model by least squares and returns its
predictions at the hours in `new`. Build the design matrix in the same way for `x` and for `new`; a
small helper function saves writing it twice.
"""


# %% clock
def daily_curve(x, y, m, new):
    ### BEGIN SOLUTION
    def design(hours):
        angles = np.outer(hours, np.arange(1, m + 1)) * 2 * np.pi / 24
        return np.column_stack([np.ones(len(hours)), np.sin(angles), np.cos(angles)])

    return design(new) @ np.linalg.lstsq(design(x), y)[0]
    ### END SOLUTION


# %% clock-test points=3
from statkit.course.grading.expect import N_, expect

expect(
    daily_curve(np.array([0.0, 6, 12, 18]), np.array([2.0, 6, 8, 4]), 1, np.array([6.0, 24])),
    [6, 2],
    ([1, -3], N_("The design matrix needs a column of ones for the intercept.")),
    ([5, 5], N_("No wave was included. Let k run from 1 up to and including m.")),
)
### BEGIN HIDDEN TESTS


def hidden(rng):
    x, new, m = rng.uniform(0, 24, 60), rng.uniform(0, 48, 5), int(rng.integers(2, 5))
    y = rng.normal(20 + 9 * np.exp(np.cos((x - 18) * np.pi / 12)), 2)
    waves = np.exp(1j * np.pi / 12 * np.outer([*x, *new], np.arange(-m, m + 1)))
    right = (waves[60:] @ np.linalg.lstsq(waves[:60], y)[0]).real
    expect(daily_curve(x, y, m, new), right)


for seed in range(6):
    hidden(np.random.default_rng(seed))
### END HIDDEN TESTS

# %% natural-task [markdown]
r"""
## 5. Beyond the last observation (4 points)

Write `natural_forecast(x, y, knots, new)`. It fits a natural spline with the inner knots `knots`
and with boundary knots at the smallest and largest `x`, and returns the predictions at `new`. Some
of those lie outside the data, where the curve goes on as a straight line.

There are two ways. With statkit, write the knots into the formula, as in `ns(x, knots=c(2, 5))`;
`", ".join(map(str, knots))` makes the text. By hand, call all the knots, the boundary ones
included, $\xi_1 < \dots < \xi_K$. The basis is then $1$, $x$ and $d_k(x) - d_{K-1}(x)$ for
$k = 1, \dots, K - 2$, where

$$d_k(x) = \frac{(x - \xi_k)_+^3 - (x - \xi_K)_+^3}{\xi_K - \xi_k}.$$

Either way, `new` must be given the knots of the training data.
"""


# %% natural
def natural_forecast(x, y, knots, new):
    ### BEGIN SOLUTION
    formula = f"y ~ ns(x, knots=c({', '.join(map(str, knots))}))"
    return sk.lm(formula, pd.DataFrame({"x": x, "y": y})).predict(pd.DataFrame({"x": new}))
    ### END SOLUTION


# %% natural-test points=4
from statkit.course.grading.expect import N_, expect

expect(
    natural_forecast(
        np.arange(8.0),
        np.array([1.0, 3, 2, 5, 4, 6, 9, 8]),
        np.array([2.0, 5]),
        np.array([3.5, 9, 11]),
    ),
    [4.520023, 11.003658, 13.313299],
    ([3.960294, -24.435167, -132.44023], N_("That is a cubic spline, but not a natural one.")),
    ([4.75, 10.64286, 12.78571], N_("The boundary knots are the smallest and the largest x.")),
)
### BEGIN HIDDEN TESTS


def hidden(rng):
    from scipy.interpolate import CubicSpline

    x, new = rng.uniform(0, 10, 70), np.array([-2, *rng.uniform(1, 9, 3), 11, 14])
    y = rng.normal(10 + x + 3 * np.sin(x), 1)
    knots = np.linspace(0, 10, rng.integers(4, 7))[1:-1].round(1)
    every = [x.min(), *knots, x.max()]
    basis = CubicSpline(every, np.eye(len(every)), bc_type="natural")
    near = np.clip(new, x.min(), x.max())
    right = (basis(near) + (new - near)[:, None] * basis(near, 1)) @ np.linalg.lstsq(basis(x), y)[0]
    expect(natural_forecast(x, y, knots, new), right)


for seed in range(6):
    hidden(np.random.default_rng(seed))
### END HIDDEN TESTS

# %% study [markdown]
r"""
## 6. Three curves that agree, and then do not (4 points)

Suppose that the Wage survey had asked only men up to the age of 55. We fit three curves with
equally many coefficients to them, and then test on the older men. The table gives each curve's RMSE
in both groups, in thousands of dollars. The dots in the picture are the mean wage at each age.
"""

# %% beyond
import warnings

wage = sk.load_dataset("wage")
younger, older = wage[wage["age"] <= 55], wage[wage["age"] > 55]
ages = pd.DataFrame({"age": range(18, 81)}, index=range(18, 81))
curves, errors = {}, {}
for term in ["poly(age, 6)", "bs(age, df=6)", "ns(age, df=6)"]:
    fit = sk.lm(f"wage ~ {term}", younger)
    with warnings.catch_warnings(action="ignore", category=sk.StatkitWarning):
        curves[term] = fit.predict(ages)
        errors[term] = [sk.holdout(fit, part).rmse for part in (younger, older)]

axes = pd.DataFrame(curves).plot(ylim=(40, 200), style=["-", "--", "-."])
wage.groupby("age")["wage"].mean().plot(ax=axes, style="k.", ylabel="wage")
axes.axvline(55, color="grey")
pd.DataFrame(errors, index=["age ≤ 55", "age > 55"]).round(1)

# %% question [markdown]
r"""
A pension fund wants to predict wages at 70 from these younger men. Advise it in 100 to 150 words.
Could the fit up to 55, or cross-validation among those men, have shown how the curves do at 70? Why
do the curves move apart? Which would you choose, and how far would you trust it?
"""

# %% rubric [markdown]
r"""
**Rubric**, one point each:

1. Up to 55 the three are equally good, with an RMSE of about 39, and cross-validation there tests
   only ages within the data.
2. The polynomial goes on with its sixth power, and the cubic spline with its last cubic piece, so
   both soon give absurd values.
3. The natural spline is linear beyond its boundary knot, and is chosen with the support of the
   table.
4. It is still extrapolation: the line rises while real wages fall. The answer warns of this or asks
   for data on older men.
"""

# %% interpretation [markdown] points=4
r"""
Up to 55 the curves are almost identical, each with an RMSE of about 39. Cross-validation among
those men could not have warned us, since every test fold lies among ages that the model has seen.
Beyond 55 there are no data, so each curve follows from its form alone. The polynomial follows its sixth
power and the cubic spline its last cubic piece, so both soon give absurd wages. The natural spline
goes on as a straight line and has by far the smallest error, so I would choose it. I would still
not trust it at 70: it carries on a slight rise, while real wages fall. The fund needs data on older
men.
"""
