# %% title [markdown]
r"""
# 9. Local regression

To predict the wage of a 30-year-old, why listen to people of 70? Over a short stretch, a smooth curve is almost
straight. So we can fit a line to the neighbours alone, and a new line for each new age.

This lesson takes about 45 minutes. Afterwards you can

- compute a local regression by hand, and choose its span by cross-validation,
- let a coefficient change with age or time,
- explain why the method fails with many predictors.
"""

# %%
import numpy as np

import statkit as sk
from statkit.teaching.exercises import local_regression as exercises
from statkit.teaching.explorers import local_regression as explorers
from statkit.teaching.lesson import BLUE, RED, figure, tr, use_course_style
from statkit.teaching.wage_plots import plot_wages

sk.set_language("en")
use_course_style()

wage = sk.load_dataset("wage")
x, y = wage["age"].to_numpy(), wage["wage"].to_numpy()

# %% idea [markdown] slides="Seoul 33"
r"""
## One line for each point

First the idea, on simulated data whose true curve we know. We want a prediction at a target point $x_0$.

The red points are its nearest neighbours, and form a *window*. The hill at the bottom shows their weights: the
nearer, the heavier. The red line is fitted to them, and we keep only its height at $x_0$, the diamond. Doing this
for every $x_0$ gives the blue curve. At the edge, on the left, most of the neighbours lie on one side.
"""

# %%
explorers.two_windows()

# %% window [markdown] slides="Seoul 32"
r"""
### Step 1: find the neighbours

Now we do it for the wage, in thousands of dollars a year, at the age $x_0 = 30$.

The span $s = k/n$ is the share of the $n$ observations that we take as neighbours. With $s = 0.3$, they are the
$k = {{ int(0.3 * len(x)) }}$ workers who are nearest in age. The distance to the farthest of them is $h$, the
half-width of the window.
"""

# %%
x0, span = 30, 0.3
k = int(span * len(x))
distance = np.abs(x - x0)
h = np.sort(distance)[k - 1]
print(f"k = {k}, h = {h}")

# %% weights [markdown] slides="Seoul 32"
r"""
### Step 2: weigh them

If all neighbours counted equally, the curve would jump whenever one entered or left the window. So we use a
weight function $K$ that fades to 0 at the window's edge. The usual one is called *tricube*:

$$
K(x_i, x_0) = (1 - u_i^3)^3, \qquad u_i = \min\!\left(\frac{|x_i - x_0|}{h},\ 1\right)
$$

**Guess first:** what weight does a worker of 33 get, a little less than halfway to the edge?
"""

# %%
u = np.minimum(distance / h, 1)
K = (1 - u**3) ** 3

for age in [30, 33, 36, 37, 50]:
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
x_mean, y_mean = np.average(x, weights=K), np.average(y, weights=K)
b1 = np.sum(K * (x - x_mean) * (y - y_mean)) / np.sum(K * (x - x_mean) ** 2)
b0 = y_mean - b1 * x_mean
print(f"{b0:.3f} + {b1:.3f} × {x0} = {b0 + b1 * x0:.3f}")

# %% library [markdown]
r"""
### The same in one line

Around 30, the mean wage rises by {{ b1:.1f }} thousand dollars for each year of age. `sk.loess` repeats our
three steps wherever we ask. `degree=1` means lines, and `surface="direct"` means a fit of its own at every point.

```r
library(ISLR)
fit <- loess(wage ~ age, data = Wage, span = 0.3, degree = 1, surface = "direct")
predict(fit, data.frame(age = 30))
```
"""

# %%
fit = sk.loess("wage ~ age", wage, span=0.3, degree=1, surface="direct")
print(f"{fit.predict([30]).iloc[0]:.3f}")
np.allclose(fit.local_weights(30), K)

# %% try-window [markdown] slides="Seoul 32"
r"""
### Slide the window

Both the prediction and the weights agree with ours. {{ assert np.isclose(fit.predict([30]).iloc[0], b0 + b1 * x0) and np.allclose(fit.local_weights(30), K) }}
Below, the diamond draws the curve as you move $x_0$. The picture is zoomed in on the middle wages.

**Guess first:** is the window wider at 42 or at 75? Slide from 18 to 80 and see. Then show the whole curve and
change the span. The local model need not be a line: go to 18, and compare a weighted mean (degree 0) with a line
and a parabola.
"""

# %%
explorers.slide_the_window()

# %% window-result [markdown]
r"""
The span fixes the *number* of neighbours, not the width. At 42, where workers are many, $h$ is
{{ np.sort(np.abs(x - 42))[k - 1] }} years. At 75 it is {{ np.sort(np.abs(x - 75))[k - 1] }} years.
(The count under the picture is below $k$, because all workers exactly $h$ years away get weight 0.)
{{ assert np.sort(np.abs(x - 75))[k - 1] > 3 * np.sort(np.abs(x - 42))[k - 1] }}

At 18 nobody is younger, and the older neighbours earn more. Their weighted mean is
{{ np.average(y, weights=fit.local_weights(18)):.0f }}, although the 18-year-olds earn {{ y[x == 18].mean():.0f }} on
average. A line allows for the slope, and predicts {{ fit.predict([18]).iloc[0]:.0f }}.
{{ assert abs(fit.predict([18]).iloc[0] - y[x == 18].mean()) < abs(np.average(y, weights=fit.local_weights(18)) - y[x == 18].mean()) }}
"""

# %% exercise-tricube [markdown]
r"""
### Exercise 1: the weight function

Complete the function. It gets an array of distances and the half-width `h`, and returns the tricube weights.
Some of the distances may be larger than `h`.
"""


# %%
def tricube(distance, h):
    return ...


exercises.tricube.check(tricube)

# %% exercise-twenty [markdown]
r"""
### Exercise 2: move the target

Predict the wage at age 20 from a local line with span 0.3, without calling `fit.predict`. You can repeat the three
steps, or hand the weights to `sk.lm` with `weights=`.
"""

# %%
at_twenty = ...
exercises.at_twenty.check(at_twenty)

# %% span [markdown] slides="Seoul 33"
r"""
## How wide a window?

We have made three choices: the weight function, the degree and the span. The span matters most. It sets the
flexibility, as $\lambda$ did in [lesson 8](08-smoothing-splines.ipynb).

Below, each grey curve is fitted to a new simulated sample. Their spread is the variance. The gap between their
mean and the true curve is the bias.

**Guess first:** which of the two grows with the span? Find the span with the smallest mean squared error. Then
switch to parabolas, and find it again.
"""

# %%
explorers.bias_and_variance()

# %% span-result [markdown]
r"""
A small span uses few points, so the curves are right on average but jumpy. A large span gives steady curves that
all cut off the peak. The best span lies in between. Parabolas can follow a peak inside the window, so they do best
with a larger span than lines.
"""

# %% lecture [markdown] slides="Seoul 34, 36-37"
r"""
### The lecture's curves

The Seoul lecture compares the span 0.2 first with 0.7 and then with 0.5. Here we keep the defaults of `loess`, which are
those of R. It fits *parabolas*, and to save time it fits them at a few points and joins the results smoothly.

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
ages = np.arange(18, 81)
fits = {s: sk.loess("wage ~ age", wage, span=s) for s in [0.2, 0.5, 0.7]}

alt = tr("Local regressions of wage on age. The smallest span gives a wavy curve.")
fig, panels = figure(1, 2, alt=alt, size=(8, 3.8), sharey=True)
for ax, wide in zip(panels, [0.7, 0.5], strict=True):
    plot_wages(ax, wage, alpha=0.15)
    for s, style, colour in [(0.2, "--", RED), (wide, "-", BLUE)]:
        ax.plot(ages, fits[s].predict(ages), style, color=colour, label=f"span={s}")
    ax.legend(loc="upper right")
    ax.label_outer()
fig.suptitle(tr("Local regression"))
fig

# %% lecture-result [markdown] slides="Seoul 34, 37"
r"""
The span 0.2, dashed, gives small waves, like the spline with 16 degrees of freedom in lesson 8. Both larger spans
smooth them away, and keep the rise, the plateau and the fall.
"""

# %% df [markdown] slides="Seoul 34"
r"""
### How many degrees of freedom?

The weights depend on the ages alone, so here too the fitted values are $S y$ for a smoother matrix $S$. Lesson 8
measured flexibility by its trace, $\operatorname{tr}(S)$. For `loess`, R instead reports an approximation of
$\operatorname{tr}(S^\top S)$, the sum of all the squared elements. For least squares the two are equal. Here they differ a little.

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
        traces = f"tr(S) = {each.df:5.2f}, tr(S'S) = {each.trace_sts:5.2f}"
        print(f"degree={degree}, span={s}: {traces}")

# %% erratum [markdown] slides="Seoul 34"
r"""
The lecture's picture is titled local *linear* regression, and gives 16.4 and 5.3 degrees of freedom. Those are R's
approximations of the last column for *degree 2*, so its curves are local quadratic fits. Local lines with the same
spans are much less flexible. When you report a span, report the degree too.
{{ assert abs(fits[0.2].trace_sts - 16.4) < 0.1 and abs(fits[0.7].trace_sts - 5.3) < 0.1 }}
{{ assert sk.loess("wage ~ age", wage, span=0.2, degree=1).trace_sts < 10 }}
"""

# %% exercise-linear [markdown]
r"""
### Exercise 3: really linear

Fit a local *linear* regression of wage on age, in which each window holds half of the workers. Keep the other
defaults. Is `linear_fit.df` above or below `fits[0.5].df`?
"""

# %%
linear_fit = ...
exercises.linear_fit.check(linear_fit)

# %% cross-validation [markdown] slides="Seoul 33"
r"""
### Let cross-validation choose

With real data we cannot see the bias, but we can measure prediction errors. `sk.compare` runs 10-fold
cross-validation for each span, on the same folds. **Guess first:** which of the lecture's three
spans will predict worst?
"""

# %%
spans = {"span": np.arange(2, 11) / 10}
lines = sk.compare("wage ~ age", wage, model=sk.loess, vary=spans, degree=1)
parabolas = sk.compare("wage ~ age", wage, model=sk.loess, vary=spans, degree=2)

fig, ax = figure(alt=tr("Cross-validated RMSE against span, for lines and parabolas."))
ax.plot(lines["cv_rmse"], "s--", color=RED, label=tr("1: line"))
ax.plot(parabolas["cv_rmse"], "o-", color=BLUE, label=tr("2: parabola"))
ax.set(xlabel=tr("Span"), ylabel=tr("RMSE in cross-validation"))
ax.legend(title=tr("Degree"), loc="upper left")
fig

# %% cv-result [markdown]
r"""
Lines do best at the span {{ lines["cv_rmse"].idxmin():.1f }}, and parabolas at {{ parabolas["cv_rmse"].idxmin():.1f }}.
Their errors are then practically equal. Lines suffer most from a wide window, since they cannot bend inside it.
{{ assert lines["cv_rmse"].idxmin() < parabolas["cv_rmse"].idxmin() and abs(lines["cv_rmse"].min() - parabolas["cv_rmse"].min()) < 0.02 }}

For parabolas the curve is almost flat from 0.5 to 0.9, so other folds could pick another winner. The lecture's 0.5
and 0.7 are both good choices, and 0.2 overfits slightly. Note the vertical scale: whatever the span, age alone leaves
an error of about {{ parabolas["cv_rmse"].min():.0f }} thousand dollars.
{{ assert np.ptp(parabolas["cv_rmse"].loc[0.5:0.9]) < 0.02 and parabolas["cv_rmse"].idxmax() == 0.2 }}
"""

# %% varying [markdown] slides="Seoul 35"
r"""
## Coefficients that vary

A model can be local in one variable and global in another. Let $z$ be a dummy variable for having a college degree.
We keep an ordinary regression on $z$, but fit it anew in each window of a variable $t$:

$$
y = \beta_0(t) + \beta_1(t)\,z + \varepsilon
$$

This is a varying coefficient model. With age as $t$, the coefficient $\beta_1(t)$ is the wage gap between graduates
and others at age $t$. **Guess first:** is the gap larger at 25 or at 45?
"""

# %% varying-by-hand [markdown]
r"""
### One window by hand

We take the weights around age 30, now with span 0.5, and give each group its own local line. Because age is counted
from 30, the coefficient of `college` is the gap at 30. Then the library does the same.
"""

# %%
graduates = ["4. College Grad", "5. Advanced Degree"]
wage["college"] = wage["education"].isin(graduates).astype(int)

near_30 = fits[0.5].local_weights(30)
local = sk.lm("wage ~ college * I(age - 30)", wage, weights=near_30)
print(f"{local.coef['college']:.3f}")

by_age = sk.varying_coefficients("wage ~ college", wage, by="age", span=0.5)
print(f"{by_age.coefficient_curve('college', [30])['fit'].iloc[0]:.3f}")

# %% varying-groups [markdown]
r"""
### A curve for each group

The two agree. {{ assert np.isclose(local.coef["college"], by_age.coefficient_curve("college", [30])["fit"].iloc[0]) }}
Sliding the window over all ages gives one curve for each group, which `plot` draws with 95% confidence bands. The solid
curve is $\beta_0(t)$, and the distance up to the graduates' dashed curve is $\beta_1(t)$.
"""

# %%
fig, ax = figure(alt=tr("Wage curves with and without a degree. They part as age rises."))
by_age.plot(x="age", by="college", points=False, ax=ax)
ax.legend(ax.lines, [tr("Without a degree"), tr("With a degree")])
ax.set(xlabel=tr("Age (years)"), ylabel=tr("Wage (thousands of dollars)"))
fig

# %% varying-picture [markdown] slides="Seoul 35"
r"""
### The gap by age, and over time

The curves start close together and then part. Let us draw the gap itself, for the ages at which there are graduates.
We also try the calendar year as $t$, which gives a *time*-varying coefficient model. The dashed line is the single
gap that `lm` finds.
"""

# %%
by_year = sk.varying_coefficients("wage ~ college", wage, by="year")
views = [
    (by_age, np.arange(22, 77), tr("Age (years)")),
    (by_year, np.arange(2003, 2010), tr("Year")),
]
overall = sk.lm("wage ~ college", wage).coef["college"]

# %%
alt = tr("The wage gap grows until about age 40, but hardly changes over time.")
fig, panels = figure(1, 2, alt=alt, size=(8, 3.8), sharey=True)
for ax, (model, t, label) in zip(panels, views, strict=True):
    gap = model.coefficient_curve("college", t)
    ax.plot(t, gap["fit"], color=BLUE)
    ax.fill_between(t, gap["lower"], gap["upper"], color=BLUE, alpha=0.2)
    ax.axhline(overall, color=RED, linestyle="--")
    ax.set_xlabel(label)
panels[0].set_ylabel(tr("Wage gap (thousands of dollars)"))
fig

# %% varying-result [markdown]
r"""
The gap is {{ by_age.coefficient_curve("college", [25])["fit"].iloc[0]:.0f }} thousand dollars at 25, and
{{ by_age.coefficient_curve("college", [45])["fit"].iloc[0]:.0f }} thousand at 45. One coefficient would hide that.
Later the gap seems to narrow, but the band widens as the workers become few. Over the years, the dashed line stays inside the band: these data
show no clear change.
{{ assert by_age.coefficient_curve("college", [25])["upper"].iloc[0] < by_age.coefficient_curve("college", [45])["lower"].iloc[0] }}
{{ assert by_age.coefficient_curve("college", [45, 60, 75])["fit"].is_monotonic_decreasing }}
{{ assert (gap["lower"].max() < overall < gap["upper"].min()) }}
{{ assert wage.query("college == 1")["age"].agg(["min", "max"]).tolist() == [22, 76] }}

These are differences between groups of people. They do not show what a degree *causes*, or how one person's wage develops.
"""

# %% exercise-graduate [markdown]
r"""
### Exercise 4: use both curves

What wage does `by_age` predict for a 50-year-old with a college degree? Build it from the two coefficient curves.
The one for $\beta_0(t)$ is called `"(Intercept)"`.
"""

# %%
graduate_wage = ...
exercises.graduate_wage.check(graduate_wage)

# %% many [markdown] slides="Seoul 35"
r"""
## Why not local in everything?

The recipe is easy to extend: with two predictors, take the neighbours inside a circle and fit a plane, as
`sk.loess("wage ~ age + year", wage, degree=1)` does. But does it keep *working*?
{{ assert sk.loess("wage ~ age + year", wage, degree=1).n == len(wage) }}

Say that $p$ predictors are independent, each spread evenly from 0 to 1. A cube with side $\ell$ then holds the share
$s = \ell^p$ of the data, so a window with span $s$ needs the side $\ell = s^{1/p}$. **Guess first:** how long is the
side for a tenth of the data, with 10 predictors?
"""

# %%
for p in [1, 2, 3, 4, 10, 20]:
    print(f"p = {p:2}: {0.1 ** (1 / p):.2f}")

# %% try-many [markdown]
r"""
### Add useless predictors

With 10 predictors, the window covers {{ 100 * 0.1 ** (1 / 10):.0f }}% of the range of each. That is hardly local.

Below are 500 simulated observations, in which only $x_1$ affects $y$. On the left, the neighbours of the centre are
red. On the right is the fit along $x_1$, with the other predictors at 0.5.

**Guess first:** can a smaller span save the curve? Try it. Then go down to one predictor, and add one at a time.
When do you stop trusting the curve? Draw again to see what is chance.
"""

# %%
explorers.add_predictors()

# %% curse [markdown] slides="Seoul 35"
r"""
### The curse of dimensionality

With one predictor the neighbours form a thin strip, and with two a disc. With ten they lie almost everywhere, and the
fit misses the bends. A smaller span hardly narrows the window, and leaves too few points for all the coefficients. This is the
curse of dimensionality.

The lecture says that local regression extends well to many dimensions, and warns of a *degree* $p$ above 3 or 4.
Only the recipe extends well, and the warning belongs to the *number of predictors*. Like R, `sk.loess` takes at most four.
"""

# %% exercise-side [markdown]
r"""
### Exercise 5: a very small span

You have 8 predictors, independent and spread evenly from 0 to 1. To stay local, you use only 1% of the data. How long is
the side of a cube that holds that share?
"""

# %%
side = ...
exercises.side.check(side)

# %% recap [markdown]
r"""
## Recap

- Local regression fits a weighted line or parabola around each $x_0$, and keeps its height at $x_0$.
- A small span gives high variance and a large one gives bias. Cross-validation finds the balance, which depends on the degree.
- Being local in one variable lets the other coefficients vary with it. Being local in many fails, because no neighbours are near.

How, then, can we bend in many predictors? Give each a curve of its own, and add them up. See
[lesson 10](10-additive-models.ipynb).
"""
