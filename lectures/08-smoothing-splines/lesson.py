# %% title [markdown]
r"""
# 8. Smoothing splines

In [lesson 7](07-splines.ipynb) we kept a spline smooth by giving it few knots, and had to decide where
they go. Can we do without that choice? Here the curve may take any shape, but every bend is penalised.

**Time:** about 90 minutes, in two parts, and 25 more for the optional sections. **You need:** leave-one-out cross-validation from
[lesson 4](04-cross-validation.ipynb), the F test from [lesson 5](05-polynomials.ipynb), and natural splines
and derivatives as in lesson 7. Two optional sections use integrals and matrix algebra.

Afterwards you can

- explain how one number, $\lambda$, trades closeness to the data against smoothness,
- read a smoother matrix, and get the effective degrees of freedom from it,
- choose $\lambda$ by leave-one-out cross-validation, without refitting.
"""

# %% tags=["hide-input"]
# Run this cell first: it loads the tools.
import numpy as np
import pandas as pd

import statkit as sk
from statkit.teaching.exercises import smoothing_splines as exercises
from statkit.teaching.explorers import smoothing_splines as explore
from statkit.teaching.explorers.smoothing_splines import twelve_workers
from statkit.teaching.lesson import use_course_style

sk.set_language("en")
use_course_style()

# %% definition [markdown] slides="Seoul 26"
r"""
## Loss plus penalty

As before, $x$ is age and $y$ is yearly wage, in thousands of dollars. If we allow *any* curve $g$, least
squares chases every bump in the data. So we also measure how rough the curve is.

The second derivative $g''$ says how fast the slope changes: it is far from 0 in a sharp bend. Square it and add
it up along the curve, which is all that the sign $\int$ means, and you have the *roughness*. The smoothing
spline is the curve that minimises

$$
\underbrace{\sum_{i=1}^n \bigl(y_i - g(x_i)\bigr)^2}_{\text{loss}}
\;+\; \underbrace{\lambda \int g''(x)^2\,dx}_{\text{penalty}}
$$

The loss function is our old SSE. The tuning parameter $\lambda \ge 0$ sets the strength of the penalty.

We start with twelve workers, five years apart in age. **Guess first:** which curve wins when $\lambda$ is
huge? Sketch it among the points.
"""

# %% tags=["guess"]
explore.guess_the_stiffest()

# %% stiffest [markdown] tags=["conclusion"]
r"""
A straight line, but not a flat one. Every line has roughness 0, so the penalty cannot tell lines apart. The loss
then decides, and picks the least-squares line.
"""

# %% try-bends [markdown]
r"""
### What does the penalty see?

The upper panel shows the smoothing spline and its residuals, and the lower one its second derivative. Move
$\lambda$ to both ends. On the way, watch where $g''$ has its corners, and what it does before 20 and after 75.
"""

# %% tags=["explorer"]
explore.see_the_bends()

# %% natural [markdown] slides="Seoul 27"
r"""
With a tiny $\lambda$ the curve passes through all twelve points. (Where several workers share an age, it would pass through their mean.)
At any $\lambda$, $g''$ is made of straight pieces
that meet at the workers' ages, so $g$ is made of cubic pieces. Outside the data $g'' = 0$, so $g$ is straight.

The shape is the same for any data: **the best of all smooth curves is a natural cubic spline with a knot at every
distinct $x$**. The penalty keeps it from using all that freedom.
"""

# %% by-hand [markdown]
r"""
### Score three curves by hand

Describe a curve by its heights at the twelve ages. The bend at one age is the step after it minus the step before
it: the heights 60, 80, 90 have the bend $10 - 20 = -10$. `np.diff(g, 2)` computes all the bends, and the sum of their squares approximates the roughness.

So that $\lambda$ does not depend on the unit, age is rescaled to run from 0 to 1. With 11 steps, that gives the factor `11**3`.
`twelve_workers()` fetches the table of our twelve.
"""

# %%
few = twelve_workers()


def score(g, lam):
    loss = np.sum((few["wage"] - g) ** 2)  # distance from the data
    roughness = 11**3 * np.sum(np.diff(g, 2) ** 2)  # squared bends
    penalty = lam * roughness
    print(f"{loss:5.0f} + {penalty:5.0f} = {loss + penalty:5.0f}")


line = sk.lm("wage ~ age", few)
spline = sk.smooth_spline("wage ~ age", few, lam=0.001)
score(few["wage"], lam=0.001)  # through every point
score(line.fitted, lam=0.001)  # the straight line
score(spline.fitted, lam=0.001)  # the smoothing spline

# %% library [markdown] source="statkit.methods.smoothing_spline.SplineSmoother"
r"""
Each line shows loss, penalty and their sum. The first curve has no loss, and the second no penalty. The spline accepts some of each, and has the lowest sum.
{{ assert spline.deviance + 1.331 * np.sum(np.diff(spline.fitted, 2) ** 2) < min(line.deviance, 1.331 * np.sum(np.diff(few["wage"], 2) ** 2)) }}

### All the workers

`sk.smooth_spline` does not try curves one by one: it solves for the best one.
For all the workers, the curve rises until about 40, stays level until about 60, and then falls.

```r
library(ISLR)
fit <- smooth.spline(Wage$age, Wage$wage, lambda = 0.03)
predict(fit, x = 18:80)$y
```
"""

# %%
wage = sk.load_dataset("wage")
fit = sk.smooth_spline("wage ~ age", wage, lam=0.03)

# %% tags=["picture"]
explore.show_spline()

# %% pull [markdown]
r"""
## How flexible is the curve?

We cannot count coefficients, since the penalty holds them back. Instead we ask how closely the curve follows a
single point. Below, the dashed curve is a spline for the twelve. Then the 35-year-old gets a raise of
50,000 dollars, up to the red diamond.
{{ assert np.ptp(fit.predict(np.arange(40, 61))) < 4 and fit.predict([18, 80]).max() < 100 }}

**Guess first:** if we refit with the same $\lambda$, by what share of the raise does the curve rise at 35?
"""

# %% tags=["guess"]
explore.guess_the_pull()

# %% pull-result [markdown] tags=["conclusion"]
r"""
By about a third. The neighbours hold the curve back, and are lifted a little themselves. Far away, almost
nothing happens.
{{ assert len(wage) == 3000 and 0.3 < sk.smooth_spline("wage ~ age", few, df=5).leverages[3] < 0.37 }}
"""

# %% try-pull [markdown]
r"""
### Pull a point

Drag any of the points up or down. The bars show what share of your move each fitted value follows: the moved wage's
*weight* in it. Do the bars depend on how far you drag? Compare a point in the middle with one at the end. Then move the slider.
It measures flexibility in *effective degrees of freedom*, which we define shortly: the more of them, the smaller $\lambda$.
"""

# %% tags=["explorer"]
explore.pull_a_point()

# %% matrix [markdown] slides="Seoul 27"
r"""
### The smoother matrix

The weights depend on the ages and on $\lambda$, but not on the wages. So every fitted value is a weighted sum of
the wages, with weights that we can put in a table. This is the smoother matrix $S_\lambda$:

$$
\hat g_\lambda(x_i) = \sum_{j=1}^n (S_\lambda)_{ij}\, y_j,
\qquad \text{in short} \quad \hat g_\lambda = S_\lambda\, y
$$

Your bars were column $j$. The table is symmetric, so they are also row $j$: the weights behind that worker's own fitted
value. To get them, pretend that worker $j$ earns 1 and everyone else 0.
`.assign` copies the table with a column replaced, and `.loc[j, "wage"]` is one entry of it. `df=5` is the slider's setting.
"""

# %%
S = np.zeros((12, 12))
for j in range(12):
    pretend = few.assign(wage=0.0)
    pretend.loc[j, "wage"] = 1  # only worker j earns anything
    S[:, j] = sk.smooth_spline("wage ~ age", pretend, df=5).fitted  # column j

# %% tags=["picture"]
explore.show_matrix(S, few["age"])

# %% effective-df [markdown] slides="Seoul 27"
r"""
### Effective degrees of freedom

The large weights, in dark blue, lie near the diagonal: each fitted value depends mostly on workers of about the same age.
The diagonal element $(S_\lambda)_{ii}$ is the leverage, the weight of a worker's own wage. The more closely the
curve follows the points, the larger the diagonal. Its sum, the trace, is the effective degrees of freedom:

$$
\mathrm{df}_\lambda = \operatorname{tr}(S_\lambda) = \sum_{i=1}^n (S_\lambda)_{ii}
$$
"""

# %%
print(f"{np.trace(S):.2f}")  # our spline
print(f"{line.leverages.sum():.2f}")  # the line: intercept and slope

# %% df-scale [markdown]
r"""
For least squares, the trace is the number of coefficients. And `df=5` means: find the $\lambda$ that makes the trace 5.
As $\lambda$ grows, the trace falls from 12, one for each knot, towards 2. It need not be a whole number.
{{ assert np.isclose(np.trace(S), 5) and np.allclose(S, S.T) and np.isclose(sk.smooth_spline("wage ~ age", few, lam=0).df, 12) }}

These are the **model's degrees of freedom, intercept included**. The `df=` of `ns` and `bs` counts the term's, without the
intercept: `df=5` here is about as flexible as `ns(age, df=4)`.
"""

# %% exercise-change [markdown]
r"""
### Exercise 1: one worker gets a raise

Among the twelve, the 45-year-old (number 5, since Python counts from 0) gets 20,000 dollars more, so `wage` rises by 20.
By how much does the fitted value of the 50-year-old (number 6) change? Do not refit: read the answer from `S`, or from its picture.
Give two decimals.
"""

# %%
change = ...
exercises.change.check(change)

# %% exercise-stiff [markdown]
r"""
### Exercise 2: a fair rival

A colleague has fitted `wage ~ ns(age, df=3)` to all the workers. Fit the smoothing spline that has as many degrees of freedom as
her whole model. Our `fit`, with $\lambda = 0.03$, has {{ fit.df:.1f }}. Do you expect `stiff_fit.lam` to be above or below 0.03?
"""

# %%
stiff_fit = ...
exercises.stiff_fit.check(stiff_fit)

# %% break [markdown]
r"""
## A good place to stop

A smoothing spline minimises loss plus $\lambda$ times roughness. Its fitted values are weighted sums of the responses, and the
leverages add up to its degrees of freedom. In part 2 the data choose $\lambda$.

Your work is saved. To go on later, open the lesson again and continue from the next cell.
"""

# %% choosing [markdown] slides="Seoul 28"
r"""
## Choosing λ

A huge $\lambda$ gives bias and a tiny one variance, as too low and too high a degree did in [lesson 2](02-flexibility.ipynb).
Which predicts best? Leave-one-out cross-validation predicts each worker from the curve
$\hat g_\lambda^{(-i)}$ that is fitted to all the others. That sounds like 3,000 fits for each
$\lambda$, but a shortcut needs only one:

$$
\begin{aligned}
\mathrm{RSS}_{\mathrm{cv}}(\lambda)
&= \sum_{i=1}^n \bigl(y_i - \hat g_\lambda^{(-i)}(x_i)\bigr)^2 \\
&= \sum_{i=1}^n \left[\frac{y_i - \hat g_\lambda(x_i)}{1 - (S_\lambda)_{ii}}\right]^2
\end{aligned}
$$

RSS is another name for SSE. The shortcut divides each ordinary residual by 1 minus its leverage.

Below, the dashed curve is really refitted without the marked worker. Drag the mark from 45 to 75, and compare the two
results under the picture. Then raise the degrees of freedom to 10. The residual shrinks; does the error after refitting?
"""

# %% tags=["explorer"]
explore.leave_one_out()

# %% why-shortcut [markdown] source="statkit.methods.choosing_lambda.leave_one_out"
r"""
The two results always agree. A worker with high leverage has pulled the curve close, so the residual is small even when
the prediction error is large. The division undoes exactly that pull.

With `cv="loo"`, the library searches for the $\lambda$ with the smallest $\mathrm{RSS}_{\mathrm{cv}}$.
"""

# %%
loo = sk.smooth_spline("wage ~ age", wage, cv="loo")
print(f"df = {loo.df:.2f}, MSE = {loo.cv_score:.1f}")  # MSE = RSS_cv / n

# %% cv-curve [markdown]
r"""
The dot below is this lowest MSE, at its degrees of freedom. **Guess first:** which raises the error more, 3 effective degrees of freedom too few or
3 too many? The dotted lines mark the two.
"""

# %% tags=["guess"]
explore.guess_the_worse_side()

# %% cv-result [markdown] tags=["conclusion"]
r"""
Too few. A stiff curve cannot follow the steep rise among the young. A few needless waves do little harm with this many
workers. The bottom is flat, so the winner's decimals are unimportant.
"""

# %% exercise-loss [markdown]
r"""
### Exercise 3: why not use the loss?

A friend skips cross-validation, and takes the $\lambda$ whose curve has the smallest loss on the training data.
What does your friend get? Answer with a letter in quotes.

- **a.** A huge $\lambda$, and a straight line.
- **b.** About the same $\lambda$ as cross-validation gives.
- **c.** $\lambda = 0$, and the roughest curve.
"""

# %%
smallest_loss = ...
exercises.smallest_loss.check(smallest_loss)

# %% exercise-shortcut [markdown]
r"""
### Exercise 4: the shortcut as a function

Complete the function, so that it returns $\mathrm{RSS}_{\mathrm{cv}}$ from an array of residuals and an array
of leverages. You need it in the next exercise.
"""


# %%
def rss_cv(residuals, leverages):
    return ...


exercises.rss_cv.check(rss_cv)

# %% exercise-cars [markdown]
r"""
### Exercise 5: does fuel use need a curve?

For the 32 cars, fit smoothing splines of `litermil ~ viktton` (fuel use against weight) with 2, 4 and 8 degrees of freedom.
A fit has `.residuals` and `.leverages`. Which of the three predicts best? Answer with its $\mathrm{RSS}_{\mathrm{cv}}$, to two decimals.
"""

# %%
cars = sk.load_dataset("cars")
best_rss_cv = ...
exercises.best_rss_cv.check(best_rss_cv)

# %% exercise-words [markdown]
r"""
### Exercise 6: say it in words

The Maserati has 335 horsepower, and no other car has over 264. In a spline of fuel use against horsepower with `df=8`, its residual is
only 0.01 litres per 10 km, and its leverage is 0.99. A friend concludes that the curve predicts powerful cars very well.
Reply in two sentences, between the quotation marks below.
{{ assert [round(np.asarray(each)[cars["hp"].argmax()], 2) for power in [sk.smooth_spline("litermil ~ hp", cars, df=8)] for each in (power.residuals, power.leverages, power.residuals / (1 - power.leverages) / 10)] == [0.01, 0.99, 0.09] }}
{{ assert cars["hp"].nlargest(2).tolist() == [335, 264] }}
"""

# %%
in_words = """
...
"""

# %% exercise-words-answer [markdown]
r"""
<details>
<summary>Write first, then open a model answer</summary>

The residual is small because the curve there follows the Maserati almost alone, as the leverage of 0.99 shows.
Left out, the car would be missed by about a hundred times as much, roughly 0.9 litres per 10 km, so the curve cannot be trusted for a new powerful car.

</details>
"""

# %% lecture [markdown] slides="Seoul 29-31"
r"""
## Set it yourself, or let the data choose?

Back to the wages. We set $\lambda$ in two ways: by `df=16`, and by `cv=True`, which is R's variant of `cv="loo"` and gives almost the
same curve. The left panel shows both curves among the workers. The right one is a close-up, with the 95% confidence band of the smoother curve.
The two have the same overall shape, but the more flexible one adds small waves. They raise the cross-validated error, so we prefer the smoother curve.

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

# %% tags=["picture"]
explore.show_lecture_curves()

# %% automatic [markdown]
r"""
### If you give no smoothness

Without `df`, `lam` or `cv`, `sk.smooth_spline` chooses $\lambda$ by *REML* (restricted maximum likelihood). It treats the curve's bends as random,
and asks which amount of bending makes the data most probable. Its choice tends to vary less from sample to sample than that of cross-validation.
For the wages it takes about 7 degrees of freedom too, and for the cars' weight a straight line.
{{ assert [round(sk.smooth_spline(*each).df) for each in (("wage ~ age", wage), ("litermil ~ viktton", cars))] == [7, 2] }}
"""

# %%
for_wages = sk.smooth_spline("wage ~ age", wage)
for_cars = sk.smooth_spline("litermil ~ viktton", sk.load_dataset("cars"))
print(f"df = {for_wages.df:.1f}, df = {for_cars.df:.1f}")

# %% band [markdown] slides="Seoul 29, 31" tags=["optional"]
r"""
### Are the waves real?

The confidence band cannot judge the waves of `flexible`: it is *pointwise*, made for one age at a time, and is
no test of a whole curve. An F test asks about all the waves at once. Does the loss fall by more than chance would give for
the extra degrees of freedom?
"""

# %%
test = sk.anova(chosen, flexible)
test

# %% lecture-result [markdown] slides="Seoul 29, 31"
r"""
No: the p-value is {{ test["p_value"].iloc[1]:.2f }}. For smoothers this test is only approximate, but cross-validation agrees. The
leave-one-out MSE is {{ np.mean((flexible.residuals / (1 - flexible.leverages)) ** 2):.1f }} with the waves, and
{{ np.mean((chosen.residuals / (1 - chosen.leverages)) ** 2):.1f }} without. We prefer the simpler curve.
(The table starts with the residual degrees of freedom: $n$ minus the model's.)
{{ assert test["p_value"].iloc[1] > 0.2 and np.isclose(test["df_residual"].iloc[1], 3000 - 16) }}
{{ assert np.mean((flexible.residuals / (1 - flexible.leverages)) ** 2) > np.mean((chosen.residuals / (1 - chosen.leverages)) ** 2) }}
"""

# %% ties [markdown] slides="Seoul 30" tags=["optional"]
r"""
### Why does R warn?

R's `cv = TRUE`, like our `cv=True`, gives {{ chosen.df:.2f }} effective degrees of freedom, where the formula gave {{ loo.df:.2f }}.
R also warns that values of $x$ repeat, and that is the reason. The formula leaves out one *worker* at a time, while R's
choice is the one you get by leaving out one *age*, with all its workers. The curves differ by at most
{{ 1000 * np.abs(loo.fitted - chosen.fitted).max():.0f }} dollars. {{ assert abs(chosen.df - 6.794596) < 1e-4 }}

Without `df`, `lam` or `cv`, R uses generalised cross-validation, our `cv="gcv"`, which replaces every leverage in the
shortcut by their mean, $\mathrm{df}_\lambda / n$.

From 50 distinct values on, R and statkit save time by using fewer knots, here 52 for the 61 ages. The curve hardly differs, and
`all_knots=True` uses them all.
{{ assert wage["age"].nunique() == 61 and np.ptp([sk.smooth_spline("wage ~ age", wage, lam=0.03, all_knots=every).fitted for every in (True, False)], axis=0).max() < 0.01 }}
"""

# %% try-trade [markdown] tags=["optional"]
r"""
## More about the integral

The right panel lines up competing curves for all the workers, from nearly straight to very rough. The dashed line is their
loss, and the shaded gap is their penalty, $\lambda$ times the exact integral. The dot marks the lowest sum; that curve is drawn
on the left, zoomed in on the middle wages. Raise $\lambda$, and the dot moves towards smoother curves.
"""

# %% tags=["explorer"]
explore.trade_loss_for_penalty()

# %% trade-result [markdown]
r"""
The first bends do the most good. They take the loss from 5.02 million for a straight line to 4.76 million at
$\lambda = 0.03$. At the smallest $\lambda$ it is still 4.73 million: most of it comes from differences between workers of
the same age, which no curve in age can follow.
{{ assert [round(each.deviance / 1e6, 2) for each in (sk.lm("wage ~ age", wage), fit, sk.smooth_spline("wage ~ age", wage, lam=1e-5))] == [5.02, 4.76, 4.73] }}
{{ assert (wage["wage"] - wage.groupby("age")["wage"].transform("mean")).pow(2).sum() > 0.98 * fit.deviance }}
"""

# %% exercise-roughness [markdown] tags=["optional"]
r"""
### Exercise 7: how rough is a parabola?

Compute the roughness $\int_0^1 g''(x)^2\,dx$ of the curve $g(x) = 3x^2 + 2x$. Pen and paper are enough.
Would your answer change if $2x$ were $200x$?
"""

# %%
parabola_roughness = ...
exercises.parabola_roughness.check(parabola_roughness)

# %% equations [markdown] tags=["optional"]
r"""
## The matrix algebra

Let $g$ hold the curve's heights at the 63 ages from 18 to 80, and let the matrix $D$ take second differences. The roughness is then
about $g^\top P g$, with $P = 62^3 D^\top D$. Setting the derivatives of loss plus penalty to 0 gives linear equations:

$$
(N + \lambda P)\,g = t
$$

Here $t$ holds the total wage at each age, and the diagonal matrix $N$ the number of workers. Without the penalty, each
height would be the mean wage at that age. The penalty ties it to its neighbours.
"""

# %%
x, y = wage["age"].to_numpy(), wage["wage"].to_numpy()
D = np.diff(np.eye(63), n=2, axis=0)
P = 62**3 * D.T @ D  # @ multiplies matrices
N = np.diag(np.bincount(x - 18))  # workers of each age
t = np.bincount(x - 18, weights=y)  # their total wage
by_hand = np.linalg.solve(N + 0.03 * P, t)
difference = np.abs(by_hand - fit.predict(np.arange(18, 81))).max()
print(f"{difference:.3f}")  # largest difference from the library

# %% try-row [markdown]
r"""
Our heights are within {{ 1000 * difference:.0f }} dollars of the library's. {{ assert difference < 0.05 }} The equations are linear in the wages,
which is why $S_\lambda$ exists.

Below is one of its rows for all the workers, scaled so that the largest weight is 1. The diamond is the worker's own weight.
Drag the age, and then show the polynomial with as many degrees of freedom. The spline's weights die out with distance.
The polynomial's keep swinging, so one old worker can move its fit for the young.
"""

# %% tags=["explorer"]
explore.one_row()

# %% recap [markdown]
r"""
## Recap

- A smoothing spline minimises loss plus $\lambda$ times roughness. It is a natural cubic spline with a knot at every distinct $x$.
- Each fitted value is a weighted sum of the responses. The sum of the leverages is the effective degrees of freedom, intercept included.
- A residual divided by $1 - (S_\lambda)_{ii}$ is exactly the leave-one-out error, so $\lambda$ is quick to choose.
- If you give no smoothness, `sk.smooth_spline` chooses it from the data, by REML.

The weights turned out to favour near neighbours. What if we choose such weights ourselves?
See [lesson 9](09-local-regression.ipynb).
"""
