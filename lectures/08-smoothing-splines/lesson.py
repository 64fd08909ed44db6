# %% title [markdown]
r"""
# 8. Smoothing splines

In [lesson 7](07-splines.ipynb) we kept a spline calm by giving it few knots, and had to decide where
they go. Now we let the curve take any shape, but make it pay for every bend.

This lesson takes about 45 minutes. Afterwards you can

- explain how one number, $\lambda$, trades closeness to the data against smoothness,
- read a smoother matrix, and get the degrees of freedom from it,
- do leave-one-out cross-validation with a single fit.
"""

# %%
import numpy as np

import statkit as sk
from statkit.teaching.exercises import smoothing_splines as exercises
from statkit.teaching.explorers import smoothing_splines as explorers
from statkit.teaching.explorers.smoothing_splines import twelve_workers
from statkit.teaching.lesson import BLUE, RED, figure, tr, use_course_style
from statkit.teaching.wage_plots import plot_wages

sk.set_language("en")
use_course_style()

wage = sk.load_dataset("wage")
x, y = wage["age"].to_numpy(), wage["wage"].to_numpy()

# %% question [markdown]
r"""
## A price on bending

As before, $x$ is the age and $y$ the yearly wage, in thousands of dollars, of {{ len(wage) }} workers.
If we allow *any* curve $g$, least squares chases every bump in the data. We need a way to say that a
curve is too wiggly.

The derivative $g'$ is the slope of the curve. The second derivative $g''$ says how fast the slope
changes: it is 0 along a straight line, and far from 0 in a sharp bend. Square it and add it up along the
curve, and you have the curve's *roughness*, $\int g''(x)^2\,dx$.
"""

# %% definition [markdown] slides="Seoul 26"
r"""
### Loss plus penalty

The smoothing spline is the curve $g$ with the lowest total cost:

$$
\underbrace{\sum_{i=1}^n \bigl(y_i - g(x_i)\bigr)^2}_{\text{loss}}
\;+\; \underbrace{\lambda \int g''(x)^2\,dx}_{\text{penalty}}
$$

The loss function is our old SSE, and pulls the curve towards the points. The penalty pulls it straight.
The tuning parameter $\lambda \ge 0$ is the price of one unit of roughness.

Like R, we measure roughness with $x$ rescaled to run from 0 to 1. Then $\lambda$ means the same whether
age is in years or in months.
"""

# %% try-bends [markdown]
r"""
### What does the penalty see?

We start with only twelve of the workers, one for every fifth year of age. The upper panel shows the
smoothing spline and its residuals. The lower panel shows its second derivative.

**Guess first:** what curve do you get when bending is almost free? And when it is extremely expensive: a
flat line, or a sloping one? Then move $\lambda$ to both ends. On the way, watch where $g''$ has its
corners, and what it does before 20 and after 75.
"""

# %%
explorers.see_the_bends()

# %% natural [markdown] slides="Seoul 27"
r"""
### The winner is a natural spline

With a tiny $\lambda$ the curve passes through every point. With a huge one it becomes the least-squares
line: any straight line has roughness 0, so a slope costs nothing.

In between, $g''$ is made of straight pieces that meet at the workers' ages, so $g$ is made of cubic pieces.
Outside the data $g'' = 0$, so $g$ is straight. This holds for any data and any $\lambda > 0$: **the best of all smooth curves is
a natural cubic spline with a knot at every distinct $x$**. The penalty keeps it from using all that freedom.
"""

# %% exercise-roughness [markdown]
r"""
### Exercise 1: how rough is a parabola?

Compute the roughness $\int_0^1 g''(x)^2\,dx$ of the curve $g(x) = 3x^2 + 2x$. Pen and paper are enough.
Would your answer change if $2x$ were $200x$?
"""

# %%
parabola_roughness = ...
exercises.parabola_roughness.check(parabola_roughness)

# %% by-hand [markdown]
r"""
## A smoother by hand

Back to all the workers. Their ages are whole years, so we can describe a curve by its 63 heights
$g_{18}, \dots, g_{80}$. The bend at age $a$ is the change in slope, $g_{a+1} - 2g_a + g_{a-1}$.

The matrix `D` computes all these bends (`@` multiplies matrices). With `P` made from it, `g @ P @ g` is the
sum of their squares, close to the roughness. The factor `62**3` rescales the 62 years to the length 1.
We try it on the parabola $x^2$, whose roughness is $2^2 = 4$.
"""

# %%
ages = np.arange(18, 81)
D = np.diff(np.eye(63), n=2, axis=0)
P = 62**3 * D.T @ D

g = np.linspace(0, 1, 63) ** 2
print(f"{g @ P @ g:.2f}")

# %% equations [markdown]
r"""
### Solve for the heights

Close enough. {{ assert abs(g @ P @ g - 4) < 0.1 }} The cost is lowest where its derivative with respect to
every height is 0. That gives 63 linear equations:

$$
(N + \lambda P)\,g = t
$$

Here $t$ holds the total wage at each age, and $N$ has the number of workers of each age on its diagonal.
Without the penalty, each height would be total divided by number: the mean wage at that age. The penalty
ties each height to its neighbours, which also fills in the ages that nobody has.
"""


# %%
def smooth(x, y, lam):
    N = np.diag(np.bincount(x - 18, minlength=63))
    t = np.bincount(x - 18, weights=y, minlength=63)
    return np.linalg.solve(N + lam * P, t)


by_hand = smooth(x, y, lam=0.03)

# %% library [markdown]
r"""
### The same in one line

`sk.smooth_spline` works with the exact integral, and with any values of $x$. We draw both curves.

```r
library(ISLR)
fit <- smooth.spline(Wage$age, Wage$wage, lambda = 0.03)
predict(fit, x = 18:80)$y
```
"""

# %%
fit = sk.smooth_spline("wage ~ age", wage, lam=0.03)

fig, ax = figure(alt=tr("Wage against age. The heights found by hand lie on the spline."))
plot_wages(ax, wage, alpha=0.2)
ax.plot(ages, fit.predict(ages), color=BLUE, label="sk.smooth_spline")
ax.plot(ages, by_hand, "o", color=RED, markersize=3, label=tr("Our own smoother"))
ax.legend(loc="upper right")
fig

# %% agreement [markdown]
r"""
The dots lie on the curve: they differ by at most {{ np.abs(by_hand - fit.predict(ages)).max():.2f }}
thousand dollars. Wages rise until about 40, stay level until about 60, and then fall.
{{ assert np.abs(by_hand - fit.predict(ages)).max() < 0.05 }}
{{ assert np.ptp(by_hand[22:43]) < 4 and by_hand[0] < 70 and by_hand[-1] < 100 }}

To save work on large data, R and statkit put knots at only some of the distinct values: here at
{{ len(fit.knots) }} of the {{ len(np.unique(x)) }} ages. That hardly changes the curve, and
`all_knots=True` uses them all.
{{ assert np.abs(sk.smooth_spline("wage ~ age", wage, lam=0.03, all_knots=True).fitted - fit.fitted).max() < 0.01 }}
"""

# %% try-trade [markdown]
r"""
### Watch the trade

The right panel below lines up competing curves, from nearly straight to very rough. The dashed line is
their loss, which does not depend on the price $\lambda$. The shaded gap is the penalty that each must pay.
The dot marks the cheapest curve, which is drawn on the left (zoomed in on the middle wages).

**Guess first:** if you raise $\lambda$, which way does the dot move? Try it. Then lower $\lambda$ all the
way. How much loss do the extra wiggles save?
"""

# %%
explorers.trade_loss_for_penalty()

# %% trade-result [markdown]
r"""
A higher price moves the winner to the left: less roughness, more loss. The first bends are a bargain. They
take the loss from {{ sk.lm("wage ~ age", wage).deviance / 1e6:.2f }} million for a straight line to
{{ fit.deviance / 1e6:.2f }} million for our curve. Thousands of times more roughness then only gets it to
{{ sk.smooth_spline("wage ~ age", wage, lam=1e-5).deviance / 1e6:.2f }} million. Most of the loss comes from
differences between workers of the same age, which no curve in age can follow.
{{ assert (y - wage.groupby("age")["wage"].transform("mean")).pow(2).sum() > 0.98 * fit.deviance }}
{{ assert smooth(x, y, 1e-5) @ P @ smooth(x, y, 1e-5) > 2000 * (by_hand @ P @ by_hand) }}
"""

# %% matrix [markdown] slides="Seoul 27"
r"""
## The smoother matrix

How flexible is a curve with $\lambda = 0.03$? We cannot count coefficients, since the penalty holds them
back. But our equations were linear in the wages, so every fitted value is a weighted sum of them:

$$
\hat g_\lambda = S_\lambda\, y
$$

The smoother matrix $S_\lambda$ has a row and a column for each worker. Row $i$ holds the weights behind
fitted value $i$. It depends on the ages and on $\lambda$, but not on the wages.
"""

# %% columns [markdown]
r"""
### Build it, column by column

Pretend that worker $j$ earns 1 and everyone else 0. Then the fitted values are column $j$ of the matrix.
We do that for each of the twelve workers, and check that `S` times their real wages gives the real fit.
The option `df=5` fixes $\lambda$; you will soon see how.
"""

# %%
few = twelve_workers()
columns = [
    sk.smooth_spline("wage ~ age", few.assign(wage=unit), df=5).fitted for unit in np.eye(12)
]
S = np.column_stack(columns)
np.allclose(S @ few["wage"], sk.smooth_spline("wage ~ age", few, df=5).fitted)

# %%
explorers.show_matrix(S, few["age"])

# %% effective-df [markdown] slides="Seoul 27"
r"""
### Effective degrees of freedom

The large weights lie near the diagonal: each fitted value listens mostly to workers of about the same age.
The diagonal element $(S_\lambda)_{ii}$ is the leverage, the weight of a worker's own wage. The more the
curve follows each point, the larger the diagonal. Its sum, the trace, is the effective degrees of freedom:

$$
\mathrm{df}_\lambda = \operatorname{tr}(S_\lambda) = \sum_{i=1}^n (S_\lambda)_{ii}
$$

For least squares, this sum is exactly the number of coefficients. Here is the trace of our matrix,
and that of a straight line.
"""

# %%
line = sk.lm("wage ~ age", few)
print(f"smooth_spline: {np.trace(S):.2f}")
print(f"lm: {line.leverages.sum():.2f}")

# %% df-scale [markdown]
r"""
So `df=5` means: find the $\lambda$ that makes the trace 5. {{ assert np.isclose(np.trace(S), 5) }}
Unlike the `df` of `ns` and `bs`, this one counts the intercept too.
As $\lambda$ grows, the trace falls from the number of distinct ages, for a curve that is free at each of
them, to 2, for a line. It need not be a whole number. Here it is for all the workers, with a knot at every age:
"""

# %%
for lam in [0, 1e-5, 1e-3, 0.03, 1, 1000]:
    df = sk.smooth_spline("wage ~ age", wage, lam=lam, all_knots=True).df
    print(f"λ = {lam:<6g} df = {df:5.2f}")

# %% try-row [markdown]
r"""
### Look at one row

Below is one row of the matrix for all {{ len(wage) }} workers, scaled so that the largest weight shown is 1. Those of
the same age get the same weight, so one dot for each age is enough. The diamond is the weight of the worker's own
wage, and its real size is under the picture.

**Guess first:** does the hill get wider or narrower with more degrees of freedom? Try it. Then move the
worker to 77, and watch the own weight. Finally go back to 35 and show the polynomial. Does its fit at 35
care what people over 70 earn?
"""

# %%
explorers.one_row()

# %% row-result [markdown]
r"""
More degrees of freedom give a narrower hill: fewer neighbours have a say. The weights always add up to 1,
although some are slightly negative. At 77 there are few neighbours, so the own weight is many times larger.
{{ assert fit.leverages[x == 77].mean() > 10 * fit.leverages[x == 35].mean() }}

The spline's weights die out with distance. The polynomial's keep swinging, so that one old worker can move
its fit for the young. A smoothing spline is *local*, although we never asked for that.
"""

# %% exercise-change [markdown]
r"""
### Exercise 2: one worker gets a raise

Among the twelve, the 45-year-old (number 5, since Python counts from 0) gets 20 thousand dollars more.
By how many thousands does the fitted value of the 50-year-old (number 6) change? Use `S`, and do not refit.
"""

# %%
change = ...
exercises.change.check(change)

# %% exercise-stiff [markdown]
r"""
### Exercise 3: ask for degrees of freedom

Fit a smoothing spline of wage on age with 4 effective degrees of freedom, to all the workers. Do you expect
`stiff_fit.lam` to be above or below 0.03? Check in a new cell.
"""

# %%
stiff_fit = ...
exercises.stiff_fit.check(stiff_fit)

# %% choosing [markdown] slides="Seoul 28"
r"""
## Choosing λ

Which $\lambda$ predicts best? Leave-one-out cross-validation predicts each worker from the curve
$\hat g_\lambda^{(-i)}$ that is fitted to all the others. That sounds like {{ len(wage) }} fits for each
$\lambda$, but one is enough:

$$
\mathrm{RSS}_{\mathrm{cv}}(\lambda)
= \sum_{i=1}^n \bigl(y_i - \hat g_\lambda^{(-i)}(x_i)\bigr)^2
= \sum_{i=1}^n \left[\frac{y_i - \hat g_\lambda(x_i)}{1 - (S_\lambda)_{ii}}\right]^2
$$

RSS is another name for SSE. Each residual is divided by one minus a single number, the $i$th diagonal
*element* of $S_\lambda$.
"""

# %% try-leaving [markdown]
r"""
### Leave one out yourself

The dashed curve is really refitted without the marked worker, at the same $\lambda$. Under the picture, its
error at that worker is compared with the shortcut.

**Guess first:** who has the higher leverage, someone in the middle or someone at the end? Compare
the ages 45 and 75. Then raise the degrees of freedom to 10. The residual shrinks; does the error after refitting?
"""

# %%
explorers.leave_one_out()

# %% why-shortcut [markdown]
r"""
The two numbers always agree. Leverage is highest at the ends, and grows with the degrees of freedom. A worker with
high leverage has pulled the curve close, so the residual is small even when the real error is large. The division
undoes exactly that pull. {{ assert np.diag(S)[[0, -1]].min() > np.diag(S)[1:-1].max() }}

<details><summary>Why is it exact?</summary>

Move worker $i$ onto the dashed curve, by the leave-one-out error $e_i$. The dashed curve misses that point
by nothing and was already the cheapest for the others, so it is now the fit to everyone. The move changed
fitted value $i$ by $(S_\lambda)_{ii}\,e_i$. The residual is the rest of the way, $(1 - (S_\lambda)_{ii})\,e_i$.

</details>
"""

# %% brute-force [markdown] slides="Seoul 28"
r"""
### Check it by brute force

Our own smoother is fast enough to refit {{ len(wage) }} times. For the shortcut we need its leverages, which
stand on the diagonal of the inverse of $N + \lambda P$. Do all the errors agree?
"""

# %%
refitted = [
    y[i] - smooth(np.delete(x, i), np.delete(y, i), lam=0.03)[x[i] - 18] for i in range(len(y))
]

inverse = np.linalg.inv(np.diag(np.bincount(x - 18)) + 0.03 * P)
shortcut = (y - by_hand[x - 18]) / (1 - np.diag(inverse)[x - 18])
np.allclose(refitted, shortcut)

# %% cv-curve [markdown]
r"""
### Try every λ

They do. {{ assert np.allclose(refitted, shortcut) }} Their mean square, $\mathrm{RSS}_{\mathrm{cv}} / n$, is
{{ np.mean(shortcut**2):.1f }}, and the library's residuals and leverages give
{{ np.mean((fit.residuals / (1 - fit.leverages)) ** 2):.1f }}. With `cv="loo"`, the library searches for the
$\lambda$ that makes it smallest. **Guess first:** which costs more, 3 degrees of freedom too few or 3 too many?
"""

# %%
loo = sk.smooth_spline("wage ~ age", wage, cv="loo")
scores = loo.cv_curve()

fig, ax = figure(alt=tr("The leave-one-out error falls steeply, and then rises slowly."))
ax.plot(scores["df"], scores["score"], color=BLUE)
ax.plot(loo.df, loo.cv_score, "o", color=RED, label=f"df = {loo.df:.2f}")
ax.set(xlabel=tr("Effective degrees of freedom"), ylabel=tr("Leave-one-out MSE"))
ax.set(ylim=(1590, 1620))
ax.legend(loc="upper right")
fig

# %% cv-result [markdown]
r"""
The error is lowest at {{ loo.df:.2f }} degrees of freedom. To the left it climbs steeply, because a stiff curve
misses the rise among the young. To the right it climbs slowly: with this many workers, a few needless wiggles
cost little. The bottom is flat, so the winner's decimals are unimportant.
{{ assert np.interp(loo.df - 3, scores["df"], scores["score"]) > np.interp(loo.df + 3, scores["df"], scores["score"]) }}
"""

# %% exercise-shortcut [markdown]
r"""
### Exercise 4: the shortcut as a function

Complete the function, so that it returns $\mathrm{RSS}_{\mathrm{cv}}$ from an array of residuals and an array
of leverages. Then try it on `loo.residuals` and `loo.leverages`, and divide by $n$. Do you get `loo.cv_score`?
"""


# %%
def rss_cv(residuals, leverages):
    return ...


exercises.rss_cv.check(rss_cv)

# %% lecture [markdown] slides="Seoul 29-31"
r"""
## The lecture's two curves

The Seoul lecture sets $\lambda$ in both ways: once by asking for 16 degrees of freedom, and once by
cross-validation. Our `cv=True` picks the same $\lambda$ as R's `cv = TRUE`.

```r
library(ISLR)
flexible <- with(Wage, smooth.spline(age, wage, df = 16))
chosen <- with(Wage, smooth.spline(age, wage, cv = TRUE))
chosen$df
plot(wage ~ age, data = Wage, col = "grey")
lines(flexible, col = "red", lty = 2)
lines(chosen, col = "blue")
```
"""

# %%
flexible = sk.smooth_spline("wage ~ age", wage, df=16)
chosen = sk.smooth_spline("wage ~ age", wage, cv=True)

fig, ax = figure(alt=tr("Two smoothing splines for wage, which lie close together."))
plot_wages(ax, wage, alpha=0.2)
ax.plot(ages, flexible.predict(ages), "--", color=RED, label="df = 16")
ax.plot(ages, chosen.predict(ages), color=BLUE, label=f"df = {chosen.df:.2f} (cv=True)")
ax.set_title(tr("Smoothing spline"))
ax.legend(loc="upper right")
fig

# %% band [markdown] slides="Seoul 29"
r"""
### Are the waves real?

The curves nearly coincide, but the dashed one has small waves. To judge them, we hide the points and let the chosen
fit draw itself. Every fit has a `plot` method, which adds a 95% confidence band.
"""

# %%
fig, ax = figure(alt=tr("The waves of the flexible spline stay inside the other's band."))
chosen.plot(ax=ax, points=False, label=f"df = {chosen.df:.2f}")
ax.plot(ages, flexible.predict(ages), "--", color=RED, label="df = 16")
ax.set(xlabel=tr("Age (years)"), ylabel=tr("Wage (thousands of dollars)"))
ax.legend(loc="lower center")
fig

# %% lecture-result [markdown] slides="Seoul 29, 31"
r"""
The curves differ most around {{ ages[np.argmax(np.abs(flexible.predict(ages) - chosen.predict(ages)))] }}, where workers
are few and the band is wide. The waves never leave the band, so they may well be noise. Nor do they help us
predict: the leave-one-out MSE is {{ np.mean((flexible.residuals / (1 - flexible.leverages)) ** 2):.1f }} with them, and
{{ np.mean((chosen.residuals / (1 - chosen.leverages)) ** 2):.1f }} without. We prefer the simpler curve.
{{ assert np.mean((flexible.residuals / (1 - flexible.leverages)) ** 2) > np.mean((chosen.residuals / (1 - chosen.leverages)) ** 2) }}
{{ assert ages[np.argmax(np.abs(flexible.predict(ages) - chosen.predict(ages)))] > 65 }}
{{ assert chosen.predict(ages, interval="confidence").assign(waves=flexible.predict(ages)).eval("lower < waves < upper").all() }}
"""

# %% ties [markdown] slides="Seoul 30"
r"""
### Why two answers?

R chooses {{ chosen.df:.2f }} degrees of freedom, but the formula gave us {{ loo.df:.2f }}. R also warns that
cross-validation is doubtful when values of $x$ repeat. {{ assert abs(chosen.df - 6.794596) < 1e-4 }}

The reason is the ties. The formula leaves out one *worker*, and the others of that age stay in. R's choice is the
one you get by leaving out one *age* at a time, with all its workers. That takes only
{{ len(np.unique(x)) }} fits, so we can try it with our own smoother.
"""

# %%
errors = np.zeros(len(y))
for age in np.unique(x):
    out = x == age
    errors[out] = y[out] - smooth(x[~out], y[~out], chosen.lam)[age - 18]

print(f"smooth:  {np.mean(errors**2):.1f}")
print(f"cv=True: {chosen.cv_score:.1f}")

# %% two-rules [markdown]
r"""
So that is the score that `cv=True` minimises. (R's `cv.crit` still reports the score for one worker at a time.)
In practice the choice hardly matters: the two curves differ by at most
{{ 1000 * np.abs(loo.fitted - chosen.fitted).max():.0f }} dollars a year.
{{ assert abs(np.mean(errors**2) - chosen.cv_score) < 0.03 }}

If you give neither `df`, `lam` nor `cv`, both R and statkit use a third rule, generalised cross-validation. It
replaces every leverage in the shortcut by their mean, $\mathrm{df}_\lambda / n$, and here picks
{{ sk.smooth_spline("wage ~ age", wage).df:.2f }} degrees of freedom.
"""

# %% exercise-loss [markdown]
r"""
### Exercise 5: why not use the loss?

A friend skips cross-validation, and takes the $\lambda$ whose curve has the smallest loss on the training data.
What does your friend get? Answer with a letter in quotes.

- **a.** A huge $\lambda$, and a straight line.
- **b.** About the same $\lambda$ as cross-validation gives.
- **c.** $\lambda = 0$, and the roughest curve.
"""

# %%
smallest_loss = ...
exercises.smallest_loss.check(smallest_loss)

# %% recap [markdown]
r"""
## Recap

- A smoothing spline minimises loss plus $\lambda$ times roughness. It is a natural cubic spline with a knot at every distinct $x$.
- Its fitted values are $S_\lambda\, y$. The trace of $S_\lambda$, the effective degrees of freedom, falls towards 2 as $\lambda$ grows.
- A residual divided by $1 - (S_\lambda)_{ii}$ is exactly the leave-one-out error, so choosing $\lambda$ is cheap.

The rows of the matrix turned out to favour near neighbours. What if we choose such weights ourselves?
See [lesson 9](09-local-regression.ipynb).
"""
