# %% title [markdown]
r"""
# 9. Local regression

To predict the wage of a 30-year-old, why use people of 70? Over a short stretch, a smooth curve is almost
straight. So we can fit a line to the neighbours alone, and a new line for each new age.

**Time:** about 90 minutes, in two parts, and 15 more for the optional sections. **You need:** dummy variables and interactions from [lesson 1](01-dummy-variables.ipynb),
cross-validation from [lesson 4](04-cross-validation.ipynb), the F test from [lesson 5](05-polynomials.ipynb), and effective
degrees of freedom from [lesson 8](08-smoothing-splines.ipynb). One optional section uses matrices.

Afterwards you can

- compute a local regression by hand, and choose its span by cross-validation,
- let a coefficient change with age or time,
- explain why the method fails with many predictors.
"""

# %% tags=["hide-input"]
# Run this cell first: it loads the tools.
import numpy as np
import pandas as pd

import statkit as sk
from statkit.teaching.exercises import local_regression as exercises
from statkit.teaching.explorers import local_regression as explore
from statkit.teaching.lesson import use_course_style

sk.set_language("en")
use_course_style()

# %% idea [markdown] slides="Seoul 33"
r"""
## One line for each point

We want a prediction at a target point $x_0$. The red points are its nearest neighbours, and form a *window*. The orange
area shows their weights: the nearer, the heavier. The red line is fitted to them, and we keep only its height at $x_0$, the
diamond. Doing this for every $x_0$ gives the blue curve.

The two panels show two target points. The data are simulated, so we know the true curve, which is dashed.
"""

# %% tags=["picture"]
explore.two_windows()

# %% window [markdown] slides="Seoul 32"
r"""
### Step 1: find the neighbours

Now we do it for the yearly wage, in thousands of dollars, at the age $x_0 = 30$.

The span $s = k/n$ is the share of the $n$ observations that we take as neighbours. The distance to the farthest of these
$k$ is $h$, the half-width of the window.
"""

# %%
wage = sk.load_dataset("wage")
x, y = wage["age"].to_numpy(), wage["wage"].to_numpy()
x0, span = 30, 0.3
k = int(span * len(x))  # number of neighbours
distance = np.abs(x - x0)
h = np.sort(distance)[k - 1]  # distance to the farthest neighbour
print(f"k = {k}, h = {h}")

# %% other-window [markdown]
r"""
The bars below count the workers of each age, and the blue ones lie inside this window.

**Guess first:** we keep the span, and move the target to $x_0 = 75$. How young is the youngest worker in that window?
"""

# %% tags=["guess"]
explore.guess_the_window()

# %% window-result [markdown] tags=["conclusion"]
r"""
The youngest is {{ x[np.abs(x - 75) < np.sort(np.abs(x - 75))[k - 1]].min() }}: those a year younger lie exactly on the edge, and do not count.
The span fixes the *number* of neighbours, not the width. Old workers are few, so at 75 the half-width is
{{ np.sort(np.abs(x - 75))[k - 1] }} years, against {{ h }} at 30. Almost all the neighbours then lie on one side.
{{ assert np.sort(np.abs(x - 75))[k - 1] > 3 * h and np.sum(x > 75) < 0.02 * k }}
"""

# %% weights [markdown] slides="Seoul 32"
r"""
### Step 2: weigh them

If all neighbours counted equally, the curve would jump whenever one entered or left the window. So we use a
weight function $K$ that fades to 0 at the window's edge. The usual one is called *tricube*:

$$
K(x_i, x_0) = (1 - u_i^3)^3, \qquad u_i = \min\!\left(\frac{|x_i - x_0|}{h},\ 1\right)
$$

Ages are whole years, so many workers lie exactly at the edge, where the weight is 0. That leaves {{ np.sum(distance < h) }}
with a positive weight, a little fewer than $k$.
"""

# %%
u = np.minimum(distance / h, 1)  # 0 at the target, 1 from the edge on
K = (1 - u**3) ** 3

for age in [30, 33, 36, 37]:
    print(f"K({age}, {x0}) = {K[x == age][0]:.3f}")

# %% weighted-line [markdown] slides="Seoul 32"
r"""
### Step 3: fit a line, and keep one point

Weighted least squares picks the $\beta_0$ and $\beta_1$ that minimise

$$
\sum_{i=1}^n K(x_i, x_0)\,(y_i - \beta_0 - \beta_1 x_i)^2 .
$$

The prediction is $\hat f(x_0) = \hat\beta_0 + \hat\beta_1 x_0$. The formulas for the line are those of
[lesson 0](00-start-here.ipynb), with a weight in every mean and sum.
"""

# %%
x_mean = np.average(x, weights=K)  # weighted means
y_mean = np.average(y, weights=K)
dx, dy = x - x_mean, y - y_mean
b1 = np.sum(K * dx * dy) / np.sum(K * dx**2)  # the local slope
b0 = y_mean - b1 * x_mean
print(f"{b0:.3f} + {b1:.3f} × {x0} = {b0 + b1 * x0:.3f}")

# %% library [markdown] source="statkit.methods.local_regression.tricube, statkit.methods.local_regression.LocalPolynomial"
r"""
### The same in one line

`sk.loess` repeats our three steps wherever we ask; you will recognise steps 2 and 3 in its source, in the fold-out.
`degree=1` means lines, and `surface="direct"` means a fit of its own at every point.

```r
library(ISLR)
fit <- loess(wage ~ age, data = Wage, span = 0.3, degree = 1, surface = "direct")
predict(fit, data.frame(age = 30))
```
"""

# %%
fit = sk.loess("wage ~ age", wage, span=0.3, degree=1, surface="direct")
print(f"{fit.predict([30]).iloc[0]:.3f}")

# %% try-window [markdown] slides="Seoul 32"
r"""
### Drag the window

The prediction agrees with ours. {{ assert np.isclose(fit.predict([30]).iloc[0], b0 + b1 * x0) and np.allclose(fit.local_weights(30), K) }}
Below, drag the window by its middle handle from 18 to 80, and the diamond draws the curve. Drag an edge to change the
span. The picture is zoomed in on the middle wages, with the weights underneath.

The local model need not be a line. Go to 18, and compare a weighted mean (degree 0) with a line and a parabola.
"""

# %% tags=["explorer"]
explore.slide_the_window()

# %% edge [markdown]
r"""
At 18 nobody is younger, and the older neighbours earn more. With span 0.3 their weighted mean is 86,000 dollars,
although the 18-year-olds earn 64,000 on average. A line allows for the slope, and predicts 60,000.
{{ assert [round(each) for each in (np.average(y, weights=fit.local_weights(18)), y[x == 18].mean(), fit.predict([18]).iloc[0])] == [86, 64, 60] }}
"""

# %% exercise-tricube [markdown]
r"""
### Exercise 1: the weight function

Complete the function. It gets an array of distances and the half-width `h`, and returns the tricube weights.
Some of the distances may be larger than `h`. The next exercise can use it.
"""


# %%
def tricube(distance, h):
    return ...


exercises.tricube.check(tricube)

# %% exercise-twenty [markdown]
r"""
### Exercise 2: move the target

Predict `wage` at age 20 from a local line with span 0.3, without calling `fit.predict`. Decide first which of $k$, $h$ and the weights
you can keep from age 30. `sk.lm` fits a weighted line if you give it `weights=`.
"""

# %%
at_twenty = ...
exercises.at_twenty.check(at_twenty)

# %% break [markdown]
r"""
## A good place to stop

A local regression takes three steps at each target point: find the neighbours, weigh them, and fit a line.
In part 2 we choose the span, and try the idea with more predictors.

Your work is saved. To go on later, open the lesson again and continue from the next cell.
"""

# %% span [markdown] slides="Seoul 33"
r"""
## How wide a window?

We have made three choices: the weight function, the degree and the span. The span matters most. It sets the
flexibility, as $\lambda$ did in lesson 8.

Below, each grey curve is fitted to a new simulated sample. As in [lesson 2](02-flexibility.ipynb), their spread is the variance, and the gap between their
mean and the true curve is the bias. Find the span with the smallest mean squared error: variance plus squared bias. Then switch to parabolas, and
find it again.
"""

# %% tags=["explorer"]
explore.bias_and_variance()

# %% lecture [markdown] slides="Seoul 34, 36-37"
r"""
A small span gives curves that are right on average but vary a lot. A large span gives steady curves that all cut off
the peak. Parabolas can follow a peak inside the window, so they do best with a larger span than lines.

### Three spans for the wages

We compare the span 0.2 first with 0.7 and then with 0.5. Unless told otherwise, `loess` fits *parabolas*, as in R.
To save time it fits them at a few points, and joins the results smoothly.

```r
library(ISLR)
ages <- data.frame(age = 18:80)
narrow <- loess(wage ~ age, data = Wage, span = 0.2)
wide <- loess(wage ~ age, data = Wage, span = 0.5)
plot(wage ~ age, data = Wage, col = "grey")
lines(ages$age, predict(narrow, ages), col = "red", lty = 2)
lines(ages$age, predict(wide, ages), col = "blue")
```
"""

# %%
fits = {}  # one fit for each span
for s in [0.2, 0.5, 0.7]:
    fits[s] = sk.loess("wage ~ age", wage, span=s)
    print(f"s = {s}: df = {fits[s].df:.1f}")

# %% tags=["picture"]
explore.show_lecture_curves()

# %% lecture-result [markdown] slides="Seoul 34, 37"
r"""
The span 0.2 gives small waves, and both larger spans smooth them away. As in lesson 8, `df` is the sum of the leverages: the
model's effective degrees of freedom, intercept included.

R, and with it the Seoul lecture, gives 16.4 and 5.3 for the spans 0.2 and 0.7. The curves are the same: R counts
degrees of freedom in another way, by the sum of all the squared weights in the smoother matrix.

Lines with the same span are much less flexible than these parabolas, so when you report a span, report the degree too.
"""

# %% exercise-linear [markdown]
r"""
### Exercise 3: repeat an analysis

A report on these data says: "We smoothed wage against age with weighted straight lines through the 1,500 nearest workers."
Repeat its fit with `sk.loess`, and keep the other defaults. Is `linear_fit.df` above or below `fits[0.5].df`?
"""

# %%
linear_fit = ...
exercises.linear_fit.check(linear_fit)

# %% cross-validation [markdown] slides="Seoul 33"
r"""
### Let cross-validation choose

With real data we cannot see the bias, but we can measure prediction errors. `sk.compare` runs 10-fold
cross-validation for each span, on the same folds.
"""

# %%
spans = {"span": np.arange(2, 11) / 10}  # 0.2, 0.3, ..., 1.0
formula = "wage ~ age"
lines = sk.compare(formula, wage, model=sk.loess, vary=spans, degree=1)
parabolas = sk.compare(formula, wage, model=sk.loess, vary=spans, degree=2)

# %% tags=["picture"]
explore.show_errors(lines, parabolas)

# %% cv-result [markdown]
r"""
Lines do best at the span {{ lines["cv_rmse"].idxmin():.1f }}, and parabolas at {{ parabolas["cv_rmse"].idxmin():.1f }}, with practically equal errors.
For parabolas the curve is almost flat from 0.5 to 0.9, so other folds could pick another winner. Our 0.5
and 0.7 are both good choices, and 0.2 overfits slightly. Note the vertical scale: whatever the span, age alone leaves
an error of about 40,000 dollars.
{{ assert lines["cv_rmse"].idxmin() < parabolas["cv_rmse"].idxmin() and abs(lines["cv_rmse"].min() - parabolas["cv_rmse"].min()) < 0.02 }}
{{ assert np.ptp(parabolas["cv_rmse"].loc[0.5:0.9]) < 0.02 and parabolas["cv_rmse"].idxmax() == 0.2 }}
{{ assert np.allclose([lines["cv_rmse"], parabolas["cv_rmse"]], 40, atol=0.5) }}
"""

# %% automatic [markdown] slides="Seoul 33"
r"""
If you leave out `span`, `sk.loess` makes such a search itself, by leave-one-out cross-validation. (R would take 0.75, whatever the data.)
Here it chooses for the number of city bikes that were rented in Seoul at 18:00, against the temperature. Demand rises up to about 28 °C, and then falls.
The warm evenings with almost no riders were mostly rainy.
"""

# %%
bikes = sk.load_dataset("seoul_bikes").query("hour == 18 and open == 'yes'")
demand = sk.loess("bikes ~ temperature", bikes)
print(f"span = {demand.span}")
demand.plot()

# %% varying [markdown] slides="Seoul 35"
r"""
## Coefficients that vary

A model can be local in one variable and global in another. Let $z$ be a dummy variable for having a college degree.
We keep an ordinary regression on $z$, but fit it anew in each window of a variable $t$:

$$
y = \beta_0(t) + \beta_1(t)\,z + \varepsilon
$$

This is a varying coefficient model. With age as $t$, the coefficient $\beta_1(t)$ is the wage gap between graduates
and others at age $t$. {{ assert (bikes.query("temperature > 10 and bikes < 300")["rain"] > 0).mean() > 0.7 }}
{{ assert 27 <= bikes["temperature"][demand.fitted.idxmax()] <= 29 }}
"""

# %%
graduates = ["4. College Grad", "5. Advanced Degree"]
wage["college"] = wage["education"].isin(graduates).astype(int)  # 1 or 0
by_age = sk.varying_coefficients("wage ~ college", wage, by="age", span=0.5)

# %% sketch-gap [markdown]
r"""
The dashed line is the single gap that `lm` finds for all ages together. **Guess first:** how does the gap change with age?
Sketch it.
"""

# %% tags=["guess"]
explore.guess_the_gap()

# %% gap-result [markdown] tags=["conclusion"]
r"""
The gap grows from about 17,000 dollars at 25 to 39,000 at 45. One coefficient would hide that. Later it seems to narrow, but
the band widens as the workers become few. These are differences between groups of people: they do not show what a degree
*causes*, or how one person's wage develops.
{{ assert by_age.coefficient_curve("college", [25, 45])["fit"].round().tolist() == [17, 39] }}
{{ assert by_age.coefficient_curve("college", [45, 60, 75])["fit"].is_monotonic_decreasing }}
{{ assert wage.query("college == 1")["age"].agg(["min", "max"]).tolist() == [22, 76] }}
"""

# %% exercise-graduate [markdown]
r"""
### Exercise 4: use both curves

What `wage` does `by_age` predict for a 50-year-old with a college degree? Build it from the two coefficient curves.
`by_age.coefficient_curve("college", [30])` gives $\beta_1(30)$ in its column `fit`, and the other curve is called `"(Intercept)"`.
"""

# %%
graduate_wage = ...
exercises.graduate_wage.check(graduate_wage)

# %% varying-by-hand [markdown] source="statkit.methods.varying_coefficients.VaryingCoefficients.fit_around" tags=["optional"]
r"""
### One window by hand

We take the weights around age 30, and give each group its own local line. Because age is counted from 30, the
coefficient of `college` is the gap at 30. The library, whose code is in the fold-out, gets the same.
"""

# %%
near_30 = fits[0.5].local_weights(30)  # tricube weights, span 0.5
local = sk.lm("wage ~ college * I(age - 30)", wage, weights=near_30)
print(f"{local.coef['college']:.3f}")
print(f"{by_age.coefficient_curve('college', [30])['fit'].iloc[0]:.3f}")

# %% varying-picture [markdown] slides="Seoul 35"
r"""
### Has the gap changed over time?

With `by="year"` we get a *time*-varying coefficient model. Its curve, below, lies close to the dashed line of a constant gap.
{{ assert np.isclose(local.coef["college"], by_age.coefficient_curve("college", [30])["fit"].iloc[0]) }}
"""

# %% tags=["picture"]
explore.show_gap_over_time()

# %% varying-test [markdown] tags=["optional"]
r"""
### Test the change over time

That the line stays inside the band is no test: the band is *pointwise*, made for one year at a time. To ask about all the
years at once, we compare one common gap with a gap for each year, by an F test.
"""

# %%
common = sk.lm("wage ~ factor(year) + college", wage)
yearly = sk.lm("wage ~ factor(year) * college", wage)
test = sk.anova(common, yearly)
test

# %% varying-result [markdown]
r"""
The six extra coefficients give the p-value {{ test["p_value"].iloc[1]:.2f }}. These data show no clear change over time,
which does not prove that there is none. {{ assert test["p_value"].iloc[1] > 0.2 and test["df"].iloc[1] == 6 }}
"""

# %% many [markdown] slides="Seoul 35"
r"""
## Why not local in everything?

The recipe is easy to extend: with two predictors, take the neighbours inside a circle and fit a plane, as
`sk.loess("wage ~ age + year", wage, degree=1)` does. But does it keep *working*?
{{ assert sk.loess("wage ~ age + year", wage, degree=1).n == len(wage) }}

Say that the predictors are independent, each spread evenly from 0 to 1, and that we want a tenth of the data. With one
predictor, that takes an interval of length 0.1. With two, if we keep things simple with a square window, its side is 0.32.

**Guess first:** with 10 predictors the window is a cube. How long is its side?
"""

# %% tags=["guess"]
explore.guess_the_side()

# %% side-result [markdown] tags=["conclusion"]
r"""
With $p$ predictors, a cube with side $\ell$ holds the share $s = \ell^p$ of the data, so $\ell = s^{1/p}$. Here the window
covers {{ 100 * 0.1 ** (1 / 10):.0f }}% of the range of each predictor. That is hardly local, and is called the curse of dimensionality.
"""

# %% dimensions [markdown] slides="Seoul 35"
r"""
So local regression seldom works with more than three or four predictors. Like R, `sk.loess` takes at most four.
"""

# %% try-many [markdown] tags=["optional"]
r"""
### Add useless predictors

Below are 500 simulated observations, in which only $x_1$ affects $y$. On the left, the neighbours of the centre are
red. On the right is the fit along $x_1$, with the other predictors at 0.5.

Add one predictor at a time. When do you stop trusting the curve? Can a smaller span save it? Draw again to see what is chance.
"""

# %% tags=["explorer"]
explore.add_predictors(predictors=1)

# %% curse [markdown]
r"""
With one predictor the neighbours form a thin strip, and with two a disc. With ten they lie almost everywhere, and the
fit cannot follow the true curve. A smaller span hardly narrows the window, and leaves too few points for all the coefficients.
"""

# %% exercise-side [markdown]
r"""
### Exercise 5: would more data help?

You have 50,000 rows and 8 predictors, independent and spread evenly from 0 to 1. Each local fit needs 500 neighbours. How long is
the side of a cube that holds them? Give two decimals.
"""

# %%
side = ...
exercises.side.check(side)

# %% exercise-words [markdown]
r"""
### Exercise 6: say it in words

A colleague with 500 rows and 10 predictors says: "I will keep the fit local by using a tiny span."
Explain in two sentences why that fails. Write between the quotation marks below.
"""

# %%
in_words = """
...
"""

# %% exercise-words-answer [markdown]
r"""
<details>
<summary>Write first, then open a model answer</summary>

With 10 predictors, even a window with 2% of the rows covers about two thirds of each predictor's range, so the fit is not local and the bias stays.
That window holds only 10 rows, too few for a plane with 11 coefficients, and with a few more the variance is still huge.

</details>
"""

# %% df [markdown] slides="Seoul 34" tags=["optional"]
r"""
## R's degrees of freedom

Where do R's 16.4 and 5.3 come from? Here too the fitted values are $S y$ for a
smoother matrix $S$, and `df` is its trace, $\operatorname{tr}(S)$. For `loess`, R instead reports an approximation of
$\operatorname{tr}(S^\top S)$, the sum of all the squared elements. Both include the intercept, and for least squares they are equal.

```r
library(ISLR)
loess(wage ~ age, data = Wage, span = 0.2)$enp
loess(wage ~ age, data = Wage, span = 0.2, degree = 1)$enp
```
"""

# %%
for degree in [1, 2]:
    for s in [0.2, 0.7]:
        each = sk.loess("wage ~ age", wage, span=s, degree=degree)
        print(f"{degree}  {s}  {each.df:5.2f}  {each.trace_sts:5.2f}")

# %% erratum [markdown] slides="Seoul 34"
r"""
The columns are the degree, the span, $\operatorname{tr}(S)$ and $\operatorname{tr}(S^\top S)$. R's numbers match the last
column for *degree 2*. So the Seoul lecture's curves are local quadratic fits, although its slide calls them linear.
For degree 1, R's approximation, `enp`, gives 9.0 and 3.3, a little above the exact values here.
{{ assert abs(fits[0.2].trace_sts - 16.4) < 0.1 and abs(fits[0.7].trace_sts - 5.3) < 0.1 }}
{{ assert sk.loess("wage ~ age", wage, span=0.2, degree=1).trace_sts < 10 }}
"""

# %% recap [markdown]
r"""
## Recap

- Local regression fits a weighted line or parabola around each $x_0$, and keeps its height at $x_0$.
- A small span gives high variance and a large one gives bias. Cross-validation finds the balance, and `sk.loess` runs it if you give no span.
- Being local in one variable lets the other coefficients vary with it. Being local in many fails, because no neighbours are near.

How, then, can we allow curves in many predictors? Give each a curve of its own, and add them up. See
[lesson 10](10-additive-models.ipynb).
"""
