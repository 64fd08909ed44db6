# %% title [markdown]
r"""
# 7. Splines

Can a curve be smooth like a polynomial, and still listen mainly to nearby points like a step function?
Yes: cut the range into intervals, give each a polynomial of low degree, and join them carefully.

This lesson takes about 45 minutes. Afterwards you can

- say what must agree where the pieces of a spline meet, and count its coefficients,
- build a spline from basis functions, and fit it with `bs` or `ns`,
- explain why a natural spline is steadier at the ends,
- choose where the knots go, and how many.
"""

# %%
import numpy as np

import statkit as sk
from statkit.teaching.exercises import splines as exercises
from statkit.teaching.explorers.splines import join_the_pieces, lift_a_point, place_the_knots
from statkit.teaching.lesson import BLACK, BLUE, GREY, RED, figure, tr, use_course_style
from statkit.teaching.wage_plots import plot_mean_wages, plot_wages

sk.set_language("en")
use_course_style()

wage = sk.load_dataset("wage")
x, y = wage["age"].to_numpy(), wage["wage"].to_numpy()
ages = np.linspace(18, 80, 249)

# %% try-lift [markdown] slides="Seoul 13"
r"""
## How far does one point reach?

A polynomial can only become more flexible through a higher degree. Here is what that costs. All the
points below lie at 0, except one that we lift to 1. Three models with equally many coefficients are
fitted to them, so each curve shows the effect of that single point.

**Guess first:** will the polynomial move at the far end? Then slide the point along, and change the
number of coefficients.
"""

# %%
lift_a_point()

# %% lift-result [markdown] slides="Seoul 13"
r"""
The polynomial ripples all the way, and with many coefficients it can swing hard at the far end. Steps keep
the effect inside one interval, but they jump. The third curve is smooth, and its ripples fade with
distance: the more coefficients, the faster. That is a spline. Let us build one.
"""

# %% pieces [markdown] slides="Seoul 13, 15"
r"""
## Joining pieces

A piecewise polynomial has a polynomial of its own on each interval. The points where the pieces meet are
called knots. We put one knot at age 50 and fit a cubic on each side. To make the flaws easy to see,
we use only every fortieth man.

**Guess first:** will the two cubics agree at 50?
"""

# %%
few = wage[11::40]
younger = sk.lm("wage ~ poly(age, 3)", few, subset="age < 50")
older = sk.lm("wage ~ poly(age, 3)", few, subset="age >= 50")
at_knot = [piece.predict({"age": [50]}).iloc[0] for piece in (younger, older)]
print(np.round(at_knot, 1))

# %% try-join [markdown] slides="Seoul 14-15"
r"""
### One demand at a time

The predicted wage drops by {{ at_knot[0] - at_knot[1]:.0f }} thousand dollars on a man's fiftieth birthday. We
can forbid that, by demanding that the pieces have the same height at the knot. We can go on to demand the
same derivative (the slope), and the same second derivative (how fast the slope changes).
{{ assert at_knot[0] - at_knot[1] > 20 }}

**Guess first:** how many demands does it take before your eye cannot find the knot in the top panel?
Add them one by one, and watch the number of free coefficients. What is left after the last demand?
"""

# %%
join_the_pieces()

# %% definition [markdown] slides="Seoul 14"
r"""
### What a spline is

Two cubics have 8 coefficients, and each demand removes one. With equal height, slope and second
derivative, 5 remain and the knot is invisible. This is a cubic spline. Demand the third derivative too,
and the pieces become one single cubic.

In general, a spline of degree $d$ with knots $\xi_1, \dots, \xi_K$ is a polynomial of degree $d$ on each
interval, and it is continuous along with its first $d - 1$ derivatives. Fitted by least squares, it is
called a regression spline. It has

$$
(K + 1)(d + 1) - K d = K + d + 1
$$

free coefficients.
"""

# %% four [markdown] slides="Seoul 14-15"
r"""
### Four ways to meet

The usual degrees are 0 (a step function), 1 (a linear spline) and 3. A higher degree adds no smoothness
that the eye can see. In a formula, `bs` makes a spline, and `piecewise` lets you demand less. (R does
that by repeating the knot.)

```r
library(ISLR)
library(splines)
few <- Wage[seq(12, 3000, by = 40), ]
lm(wage ~ bs(age, knots = rep(50, 4)), data = few)
lm(wage ~ bs(age, knots = rep(50, 3)), data = few)
lm(wage ~ bs(age, knots = 50), data = few)
lm(wage ~ bs(age, knots = 50, degree = 1), data = few)
```
"""

# %%
joins = {
    tr("Piecewise cubic"): sk.lm("wage ~ piecewise(age, 50)", few),
    tr("Continuous piecewise cubic"): sk.lm("wage ~ piecewise(age, 50, continuity=0)", few),
    tr("Cubic spline"): sk.lm("wage ~ bs(age, knots=50)", few),
    tr("Linear spline"): sk.lm("wage ~ bs(age, knots=50, degree=1)", few),
}

# %%
fig, axes = figure(2, 2, size=(7, 5.4), sharey=True, alt=tr("Four curves with a knot at age 50."))
for ax, (title, fit) in zip(axes.flat, joins.items(), strict=True):
    fit.plot(ax=ax, band=False, points=False)
    plot_wages(ax, few, markersize=4)
    ax.axvline(50, color=GREY, linestyle=":", linewidth=1)
    ax.set(title=title)
    ax.label_outer()
fig

# %% four-reading [markdown] slides="Seoul 15"
r"""
The first curve jumps at the knot. The second holds together, but has a corner. The cubic spline passes
smoothly, and the linear spline is two straight lines that meet.
{{ assert [fit.df for fit in joins.values()] == [8, 7, 5, 3] }}
"""

# %% exercise-count [markdown]
r"""
### Exercise 1: count the coefficients

How many free coefficients has a cubic spline with five knots, the intercept included?
"""

# %%
free_coefficients = ...
exercises.free_coefficients.check(free_coefficients)

# %% truncated [markdown] slides="Seoul 16"
r"""
## A basis for splines

How does least squares obey the demands? We build them into the basis functions. Start with a polynomial,
and for each knot add one truncated power:

$$
h(x, \xi) = (x - \xi)_+^d = \begin{cases} (x - \xi)^d & x > \xi \\ 0 & x \le \xi \end{cases}
$$

It is 0 up to the knot, and then starts so gently that only its derivative of order $d$ jumps. So whatever the
coefficients are, this is a spline:

$$
y_i = \beta_0 + \beta_1 x_i + \dots + \beta_d x_i^d +
\beta_{d+1} h(x_i, \xi_1) + \beta_{d+2} h(x_i, \xi_2) + \dots + \beta_{d+K} h(x_i, \xi_K) + \varepsilon_i
$$
"""

# %% by-hand [markdown] slides="Seoul 16"
r"""
### A cubic spline by hand

We return to all {{ len(wage) }} men, and put knots at 25, 40 and 60. That takes four columns for the cubic, and
one more for each knot.
"""


# %%
def columns(x):
    after_knots = [np.where(x > knot, (x - knot) ** 3, 0) for knot in (25, 40, 60)]
    return np.column_stack([x**0, x, x**2, x**3, *after_knots])


b = np.linalg.lstsq(columns(x), y)[0]
terms = columns(ages) * b

# %%
fig, ax = figure(
    size=(7, 3.4), alt=tr("At each knot, a new term bends the curve off its old path.")
)
for last, knot in enumerate([25, 40, 60], start=4):
    ax.plot(ages, terms[:, :last].sum(axis=1), "--", color=RED, linewidth=1.3)
    ax.axvline(knot, color=GREY, linestyle=":", linewidth=1)
ax.plot(ages, terms.sum(axis=1), color=BLUE)
ax.set(xlabel=tr("Age (years)"), ylabel=tr("Wage (thousands of dollars)"), ylim=(40, 150))
fig

# %% by-hand-reading [markdown] slides="Seoul 16"
r"""
The solid curve is the spline. Each dashed curve shows how it would have gone on, had no more knots come.
At every knot a new term wakes up and steers the curve smoothly onto another cubic.
"""

# %% exercise-truncated [markdown]
r"""
### Exercise 2: a truncated power

Complete the function, so that it computes $h(x, \xi)$ for an array `x` and any degree from 1 up.
"""


# %%
def truncated(x, knot, degree):
    return ...


exercises.truncated.check(truncated)

# %% bs [markdown] slides="Seoul 17-18"
r"""
### The same with `bs`

Truncated powers grow huge and are much alike, which invites rounding errors. So `bs` fills the design matrix
with other basis functions, called B-splines, and `lm` does the rest. `True` tells us that the curve is the same.

```r
spline <- lm(wage ~ bs(age, knots = c(25, 40, 60)), data = Wage)
curve <- predict(spline, data.frame(age = 18:80), se.fit = TRUE)
plot(wage ~ age, data = Wage, col = "grey")
matlines(18:80, curve$fit + outer(curve$se.fit, c(0, -2, 2)), col = 1, lty = c(1, 2, 2))
```
"""

# %%
spline = sk.lm("wage ~ bs(age, knots=c(25, 40, 60))", wage)
curve = spline.predict({"age": ages}, se=True)
print(np.allclose(curve["fit"], terms.sum(axis=1)))

fig, ax = figure(alt=tr("A cubic spline through the wages, with its confidence band."))
plot_wages(ax, wage)
ax.plot(ages, curve["fit"], color=BLACK)
for sign in (-1, 1):
    ax.plot(ages, curve["fit"] + sign * 2 * curve["se"], "--", color=BLACK, linewidth=1)
fig

# %% try-knots [markdown] slides="Seoul 18"
r"""
### See the B-splines

The dashed lines lie two standard errors from the spline. Its intercept, {{ spline.coef.iloc[0]:.2f }}, is its
height at the youngest age. {{ assert np.allclose(curve["fit"], terms.sum(axis=1)) }}
{{ assert np.isclose(spline.coef.iloc[0], curve["fit"].iloc[0]) }}

Each B-spline is a bump that covers only a few intervals. The lower panel shows them all. In the upper one, each
is multiplied by its coefficient, and the black curve is their sum.

Start with degree 0 and work up to 3. **Guess first:** if you crowd the knots between 60 and 72, where will the
curve be able to wiggle?
"""

# %%
place_the_knots()

# %% df [markdown] slides="Seoul 19, 22"
r"""
### Letting the data place the knots

Close knots give narrow bumps, and so a curve that is flexible there. The usual choice is to put $K$ knots at the
quantiles $\frac{1}{K+1}, \dots, \frac{K}{K+1}$ of $x$, so that the pieces get about equally many observations.

Then you need only give the degrees of freedom, `df`, which is the number of columns. A cubic spline has $K + 3$:
the bumps add up to 1, so `bs` leaves one out to make room for the intercept.

```r
dim(bs(Wage$age, knots = c(25, 40, 60)))
dim(bs(Wage$age, df = 6))
attr(bs(Wage$age, df = 6), "knots")
```
"""

# %%
print(sk.bs(x, knots=[25, 40, 60]).shape, sk.bs(x, df=6).shape)
print(sk.bs(x, df=6).knots)
print(np.quantile(x, [0.25, 0.5, 0.75]))

# %% df-reading [markdown] slides="Seoul 19"
r"""
Both matrices have a row for each man and six columns. So `df=6` means three knots, and they lie at the
quartiles of age. {{ assert np.allclose(sk.bs(x, df=6).knots, np.quantile(x, [0.25, 0.5, 0.75])) }}
"""

# %% exercise-linear [markdown]
r"""
### Exercise 3: a broken line

Fit a *linear* spline for wage, to all the men, with knots at 35 and 60.
"""

# %%
broken_line = ...
exercises.broken_line.check(broken_line)

# %% natural [markdown] slides="Seoul 20"
r"""
## Calming the ends

The outer pieces have a neighbour on one side only, and often few data. So a spline has high variance near the
ends. A natural spline is a cubic spline with one more demand: beyond two boundary knots it must be a straight
line. That saves two coefficients.

By default, `ns` puts the boundary knots at the smallest and the largest $x$. The curve then straightens as it
nears the ends, and is exactly straight only *outside* the data.

We give both kinds the same three knots, and draw the mean wage at each age.
**Guess first:** where will their bands differ?
"""

# %%
natural = sk.lm("wage ~ ns(age, knots=c(25, 40, 60))", wage)

fig, ax = figure(alt=tr("At both ends, the natural spline has a narrower band than the cubic one."))
spline.plot(ax=ax, points=False, color=BLUE, label=tr("Cubic spline"))
ax.lines[0].set_linestyle("--")
natural.plot(ax=ax, points=False, color=RED, label=tr("Natural spline"))
plot_mean_wages(ax)
fig

# %% natural-reading [markdown] slides="Seoul 20-21"
r"""
In the middle the two nearly agree, but at the ends the cubic spline's band flares out. Here are the standard
errors at ages 18, 45 and 80, for the cubic spline and then for the natural one.

```r
ends <- data.frame(age = c(18, 45, 80))
predict(spline, ends, se.fit = TRUE)$se.fit
predict(lm(wage ~ ns(age, knots = c(25, 40, 60)), data = Wage), ends, se.fit = TRUE)$se.fit
```
"""

# %%
ends = {"age": [18, 45, 80]}
se = np.array([fit.predict(ends, se=True)["se"] for fit in (spline, natural)])
print(se.round(1))

# %% ns [markdown] slides="Seoul 24-25"
r"""
At 80 the standard error falls by {{ 100 * (1 - se[1, 2] / se[0, 2]):.0f }}%. The price is some bias,
a systematic error, if the true curve does bend at the ends.
{{ assert (se[1] < 0.8 * se[0])[[0, 2]].all() and natural.df == spline.df - 2 }}

### Natural splines with `df`

Like `bs`, `ns` only makes the columns of a design matrix. With $K$ inner knots there are $K + 1$, so `df=4` puts
three knots at the quartiles. We draw the curve a little past the data, to see it run straight.

```r
natural <- lm(wage ~ ns(age, df = 4), data = Wage)
plot(wage ~ age, data = Wage, col = "grey", xlim = c(12, 90))
lines(12:90, predict(natural, data.frame(age = 12:90)), col = "red", lwd = 2)
```
"""

# %%
natural = sk.lm("wage ~ ns(age, df=4)", wage)
wider = np.arange(12, 91)

fig, ax = figure(alt=tr("A natural spline through the wages, straight beyond its boundary knots."))
plot_wages(ax, wage)
ax.plot(wider, natural.predict({"age": wider}), color=RED)
ax.vlines([x.min(), x.max()], 20, 320, color=BLACK, linestyle=":", linewidth=1)
fig

# %% how-many [markdown] slides="Seoul 22"
r"""
## How many knots?

Outside the dotted boundary knots the curve is a line. That is tamer than a cubic, but still only a guess.
{{ assert np.allclose(np.diff(natural.predict({"age": [80, 85, 90]}), 2), 0) }}

The number of knots sets the flexibility, and we choose it by cross-validation. In each fold the knots are placed
anew, from the training data alone. **Guess first:** do ten knots predict much better than two?
"""

# %%
scores = sk.compare("wage ~ ns(age, df={df})", wage, vary={"df": range(1, 16)})["cv_rmse"]
scores.index = scores.index - 1

fig, ax = figure(size=(7, 3), alt=tr("The prediction error levels out from two knots on."))
ax.plot(scores, "o-")
ax.set(xlabel=tr("Number of inner knots"), ylabel=tr("Cross-validated RMSE"), xticks=scores.index)
fig

# %% fifteen [markdown] slides="Seoul 22-23"
r"""
With no inner knot, a natural spline is just a line. The error is lowest with {{ scores.idxmin() }} knots, but two
come within {{ 1000 * (scores[2] - scores.min()):.0f }} dollars of that, and ten are hardly better than two.
{{ assert scores[2] - scores.min() < 0.03 and abs(scores[10] - scores[2]) < 0.01 }}
{{ assert np.isclose(scores[0], sk.cross_validate("wage ~ age", wage).rmse) }}

### Spline against polynomial

What if we ask for far too much flexibility? We give 15 degrees of freedom to a natural spline and to a polynomial.

```r
wiggly <- lm(wage ~ poly(age, 15), data = Wage)
calm <- lm(wage ~ ns(age, df = 15), data = Wage)
sapply(list(wiggly, calm), predict, data.frame(age = c(79, 82)))
```
"""

# %%
wiggly = sk.lm("wage ~ poly(age, 15)", wage)
calm = sk.lm("wage ~ ns(age, df=15)", wage)

fig, ax = figure(alt=tr("The polynomial swings at high ages, where the natural spline stays calm."))
plot_wages(ax, wage)
ax.plot(ages, wiggly.predict({"age": ages}), "--", color=BLUE, label=tr("Polynomial"))
ax.plot(ages, calm.predict({"age": ages}), color=RED, label=tr("Natural spline"))
ax.legend(loc="upper right")
fig

# %% fifteen-reading [markdown] slides="Seoul 23"
r"""
Where the men are many, the curves roughly agree. Near 80 the polynomial swings, and at 82, just two years past the data, it
predicts {{ wiggly.predict({"age": [82]}).iloc[0]:.0f }} against the spline's {{ calm.predict({"age": [82]}).iloc[0]:.0f }}.
A spline gains flexibility from more knots, which go where the data are, while its degree stays at 3.
{{ assert wiggly.predict({"age": [82]}).iloc[0] < 0 < calm.predict({"age": [82]}).iloc[0] }}
{{ assert np.abs(wiggly.fitted - calm.fitted)[(x > 25) & (x < 60)].mean() < 2 }}
"""

# %% exercise-knots [markdown]
r"""
### Exercise 4: find the knots

At which ages does `ns(age, df=5)` put its inner knots, for all the men? Work them out with `np.quantile`, and
answer with a list or an array.
"""

# %%
inner_knots = ...
exercises.inner_knots.check(inner_knots)

# %% recap [markdown]
r"""
## Recap

- A cubic spline is made of cubics whose height, slope and second derivative agree at the knots. Each knot costs one coefficient.
- Truncated powers and B-splines are two bases for the same curves, so a spline is fitted by ordinary least squares.
- A natural spline is straight beyond its boundary knots, which lowers the variance at the ends.
- Put the knots at quantiles, and choose their number by cross-validation.

Could we avoid choosing knots at all? In [lesson 8](08-smoothing-splines.ipynb) we put one at every age, and charge
the curve for bending.
"""
