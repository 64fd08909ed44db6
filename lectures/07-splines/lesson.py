# %% title [markdown]
r"""
# 7. Splines

Can a curve be smooth like a polynomial, and still depend mainly on nearby points like a step function?
Yes: cut the range into intervals, give each a polynomial of low degree, and join them carefully.

**Time:** about 85 minutes, in two parts, and 5 more for the optional sections. **You need:** cross-validation from [lesson 4](04-cross-validation.ipynb),
polynomials and bands from [lesson 5](05-polynomials.ipynb), and basis functions from
[lesson 6](06-step-and-basis-functions.ipynb). You should know what a derivative is.

Afterwards you can

- say what must agree where the pieces of a spline meet, and count its coefficients,
- build a spline from basis functions, and fit it with `bs` or `ns`,
- explain why a natural spline is steadier at the ends,
- choose where the knots go, and how many.
"""

# %% tags=["hide-input"]
# Run this cell first: it loads the tools.
import numpy as np
import pandas as pd

import statkit as sk
from statkit.teaching.exercises import splines as exercises
from statkit.teaching.explorers import splines as explore
from statkit.teaching.lesson import use_course_style

sk.set_language("en")
use_course_style()

# %% first-look [markdown] slides="Seoul 13"
r"""
## A first look

The black curve is a spline, fitted to the wages of lesson 5. It has four pieces, which meet at three knots.
It is also the sum of the coloured bumps, the basis functions of the lower panel times their coefficients.

**Drag the knots.** Crowd them among the young, and then among the old: where can the curve turn quickly?
Then lower the degree to 1 and to 0. Which earlier model does degree 0 give?
"""

# %% tags=["explorer"]
explore.place_the_knots()

# %% try-lift [markdown] slides="Seoul 13"
r"""
## How far does one point reach?

The curve is flexible where the knots are close, and degree 0 is a step function. But why not just use a
polynomial of high degree? All the points below lie at 0, except one that we lift to 1.

**Guess first:** what does the least-squares polynomial of degree 15 look like? Draw it from end to end.
"""

# %% tags=["guess"]
explore.guess_the_reach()

# %% lift-result [markdown] slides="Seoul 13" tags=["conclusion"]
r"""
It ripples all the way, and swings at both ends. In a polynomial, an observation changes the curve even far
from where it lies. In a spline the effect fades with distance.
"""

# %% three-reaches [markdown] slides="Seoul 13" tags=["optional"]
r"""
### Three models, one lifted point

Here are three models with equally many coefficients. **Drag the lifted point** sideways. Steps keep its
effect inside one interval, but they jump. The spline is smooth, and its ripples fade with distance: the more
coefficients, the faster.
"""

# %% tags=["explorer"]
explore.lift_a_point()

# %% pieces [markdown] slides="Seoul 13, 15"
r"""
## Joining pieces

A piecewise polynomial has a polynomial of its own on each interval. We put one knot
at age 50, and fit a cubic on each side. To make the flaws easy to see, we use
only every fortieth man.
"""

# %%
wage = sk.load_dataset("wage")
few = wage[11::40]  # every fortieth row

# %% try-join [markdown] slides="Seoul 14-15"
r"""
### One demand at a time

Below, the predicted wage drops by about 30,000 dollars on a man's fiftieth birthday. We
can forbid that, by demanding that the pieces have the same height at the knot. We can go on to demand the
same derivative (the slope), and the same second derivative (how fast the slope changes).
{{ assert np.diff(sk.lm("wage ~ piecewise(age, 50)", few).predict({"age": [49.999, 50.001]})).round(-1) == -30 }}

Add the demands one by one, and watch the gaps close in the three panels. You can drag the knot too.
"""

# %% tags=["explorer"]
explore.join_the_pieces()

# %% definition [markdown] slides="Seoul 14"
r"""
### What a spline is

Two cubics have 8 coefficients, and each demand removes one. With equal height, slope and second
derivative, 5 remain: this is a cubic spline. Demand the third derivative too, and the pieces become one
single cubic.

In general, a spline of degree $d$ with knots $\xi_1, \dots, \xi_K$ is a polynomial of degree $d$ on each
interval, and it is continuous along with its first $d - 1$ derivatives. Fitted by least squares, it is
called a regression spline.
"""

# %% exercise-count [markdown]
r"""
### Exercise 1: count the coefficients

Reason in the same way for a cubic spline with five knots. How many free coefficients does it have, the intercept included?
"""

# %%
free_coefficients = ...
exercises.free_coefficients.check(free_coefficients)

# %% find-knot [markdown] slides="Seoul 14"
r"""
### Can you see the knot?

The curve below is a cubic spline with one knot, fitted to all the men.

**Guess first:** where is the knot? Drag the marker there.
"""

# %% tags=["guess"]
explore.guess_the_knot()

# %% knot-found [markdown] slides="Seoul 14" tags=["conclusion"]
r"""
The dashed curves show how each cubic would have gone on. They part so gradually that the eye cannot find the
knot.
"""

# %% four [markdown] slides="Seoul 14-15"
r"""
### Four ways to meet

The usual degrees are 0 (a step function), 1 (a linear spline) and 3, the lowest at which the eye cannot find the knots. In a formula, `bs` makes a spline, and
`piecewise` lets you demand less. We count the coefficients of four models, and draw them.

```r
library(ISLR)
library(splines)
few <- Wage[seq(12, 3000, by = 40), ]
lm(wage ~ bs(age, knots = rep(50, 4)), data = few)  # a repeated knot demands less
lm(wage ~ bs(age, knots = rep(50, 3)), data = few)
lm(wage ~ bs(age, knots = 50), data = few)
lm(wage ~ bs(age, knots = 50, degree = 1), data = few)
```
"""

# %%
jump = sk.lm("wage ~ piecewise(age, 50)", few)
corner = sk.lm("wage ~ piecewise(age, 50, continuity=0)", few)
cubic = sk.lm("wage ~ bs(age, knots=50)", few)
linear = sk.lm("wage ~ bs(age, knots=50, degree=1)", few)
print(len(jump.coef), len(corner.coef), len(cubic.coef), len(linear.coef))

# %% tags=["picture"]
explore.show_four_joins()

# %% four-reading [markdown] slides="Seoul 15"
r"""
The first curve jumps at the knot. The second holds together, but has a corner. The cubic spline passes
smoothly, and the linear spline is two straight lines that meet.
{{ assert [fit.df for fit in (jump, corner, cubic, linear)] == [8, 7, 5, 3] }}
"""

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
\begin{aligned}
y_i = {} & \beta_0 + \beta_1 x_i + \dots + \beta_d x_i^d \\
& + \beta_{d+1} h(x_i, \xi_1) + \dots + \beta_{d+K} h(x_i, \xi_K) + \varepsilon_i
\end{aligned}
$$

Each knot adds one coefficient, so there are $K + d + 1$ in all.
"""

# %% by-hand [markdown] slides="Seoul 16" source="statkit.methods.bases.truncated_powers.TruncatedPowers"
r"""
### A cubic spline by hand

We return to all the men, and put knots at 25, 40 and 60.
"""

# %%
x, y = wage["age"].to_numpy(), wage["wage"].to_numpy()
columns = [x**0, x, x**2, x**3]  # a cubic
for knot in [25, 40, 60]:
    columns.append(np.where(x > knot, (x - knot) ** 3, 0))  # 0 up to the knot
X = np.column_stack(columns)
by_hand = X @ np.linalg.lstsq(X, y)[0]  # fitted values

# %% tags=["picture"]
explore.show_each_knot()

# %% by-hand-reading [markdown] slides="Seoul 16"
r"""
The solid curve is the spline. Each dashed curve shows how it would have gone on, had no more knots come.
At every knot a new term steers the curve smoothly onto another cubic.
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

# %% exercise-slope [markdown]
r"""
### Exercise 3: what do the knots change?

With degree 1 and other knots, the wages give $\hat y = 7.8 + 3.1 x - 3.0 (x - 35)_+ - 1.8 (x - 60)_+$.
By how much does this prediction change from age 70 to 71?
{{ assert np.allclose(sk.lm("wage ~ truncated_power(age, c(35, 60), degree=1)", wage).coef, [7.8, 3.1, -3.0, -1.8], atol=0.05) }}
"""

# %%
slope_at_70 = ...
exercises.slope_at_70.check(slope_at_70)

# %% break [markdown]
r"""
## A good place to stop

In part 1 you joined polynomials at knots, and built the result from truncated powers. In part 2 we let the library
do that, steady the ends, and choose the knots. To go on later, open the lesson again and continue from the next cell.
"""

# %% bs [markdown] slides="Seoul 17-18" source="statkit.methods.bases.b_splines.BSplines"
r"""
## Splines with `bs`

Truncated powers grow huge and are much alike, which
invites rounding errors. So `bs` fills the design matrix with B-splines, the bumps of our first picture.
In a formula, `c()` lists numbers.

```r
spline <- lm(wage ~ bs(age, knots = c(25, 40, 60)), data = Wage)
curve <- predict(spline, data.frame(age = 18:80), se.fit = TRUE)
plot(wage ~ age, data = Wage, col = "grey")
matlines(18:80, curve$fit + outer(curve$se.fit, c(0, -2, 2)), col = 1, lty = c(1, 2, 2))
```
"""

# %%
spline = sk.lm("wage ~ bs(age, knots=c(25, 40, 60))", wage)
print(np.allclose(spline.fitted, by_hand))  # the same curve?
print(f"b0 = {spline.coef.iloc[0]:.2f}")

# %% tags=["picture"]
explore.show_spline()

# %% bs-reading [markdown] slides="Seoul 18"
r"""
The dashed lines lie two standard errors from the spline. Its intercept, {{ spline.coef.iloc[0]:.2f }}, is its
height at the youngest age. {{ assert np.allclose(spline.fitted, by_hand) }}
{{ assert np.isclose(spline.coef.iloc[0], spline.predict({"age": [18]}).iloc[0]) }}
"""

# %% df [markdown] slides="Seoul 19, 22"
r"""
### Letting the data place the knots

The usual choice is to put $K$ knots at the quantiles $\frac{1}{K+1}, \dots, \frac{K}{K+1}$ of $x$, so that the
pieces get about equally many observations.

Then you need only give `df`: the term's degrees of freedom, which is its number of columns, the intercept
**not** counted. A cubic spline has $K + 3$.

```r
dim(bs(Wage$age, knots = c(25, 40, 60)))
dim(bs(Wage$age, df = 6))
attr(bs(Wage$age, df = 6), "knots")
```
"""

# %%
print(sk.bs(x, knots=[25, 40, 60]).shape)  # rows and columns
print(sk.bs(x, df=6).shape)
print(sk.bs(x, df=6).knots)

# %% df-reading [markdown] slides="Seoul 19"
r"""
So `df=6` means three knots, at the quartiles of age. With the intercept, the model has 7 degrees
of freedom. {{ assert np.allclose(sk.bs(x, df=6).knots, np.quantile(x, [0.25, 0.5, 0.75])) and spline.df == 7 }}
"""

# %% exercise-linear [markdown]
r"""
### Exercise 4: three phases of a career

Suppose that the mean wage changes by one fixed amount a year up to 35, by another up to 60, and by a third after that,
and that it never jumps. Fit this model with `bs`, to all the men.
"""

# %%
broken_line = ...
exercises.broken_line.check(broken_line)

# %% natural [markdown] slides="Seoul 20-21" source="statkit.methods.bases.natural_splines.NaturalSplines"
r"""
## Natural splines

The outer pieces have a neighbour on one side only, and often few data. So a spline has high variance near the
ends: another sample would give quite another curve there (see [lesson 2](02-flexibility.ipynb)).

A natural spline is a cubic spline that must be a straight line beyond its two outermost knots, the
boundary knots. `ns` adds those two itself, at the smallest and the largest $x$. How can a rule about the outside
help inside? A line has the second derivative 0, so the curve $g$ must arrive at each end with $g'' = 0$. Those two demands use up two
coefficients, and leave the outer pieces less free to follow a few men.

We give both kinds the same three inner knots, and compare their standard errors at 18, 45 and 80.

```r
natural <- lm(wage ~ ns(age, knots = c(25, 40, 60)), data = Wage)
ends <- data.frame(age = c(18, 45, 80))
predict(spline, ends, se.fit = TRUE)$se.fit
predict(natural, ends, se.fit = TRUE)$se.fit
```
"""

# %%
natural = sk.lm("wage ~ ns(age, knots=c(25, 40, 60))", wage)
se_bs = spline.predict({"age": [18, 45, 80]}, se=True)["se"]
se_ns = natural.predict({"age": [18, 45, 80]}, se=True)["se"]
print("bs:", se_bs.round(1).tolist())
print("ns:", se_ns.round(1).tolist())

# %% tags=["picture"]
explore.show_two_bands()

# %% natural-reading [markdown] slides="Seoul 20-21"
r"""
In the middle the two nearly agree, but at the ends the cubic spline's band flares out. At 80 the natural spline's
standard error is {{ 100 * (1 - se_ns.iloc[2] / se_bs.iloc[2]):.0f }}% smaller.
In return it has some bias, if the true curve does bend at the ends.
{{ assert (se_ns < 0.8 * se_bs).iloc[[0, 2]].all() and natural.df == spline.df - 2 }}
"""

# %% ns [markdown] slides="Seoul 24-25"
r"""
### Natural splines with `df`

With $K$ inner knots, `ns` makes $K + 1$ columns besides the
intercept, so `df=4` puts three knots at the quartiles. Outside the dotted boundary knots the curve is a line:
tamer than a cubic, but still extrapolation, a guess beyond the data.

```r
natural <- lm(wage ~ ns(age, df = 4), data = Wage)
plot(wage ~ age, data = Wage, col = "grey", xlim = c(12, 90))
lines(12:90, predict(natural, data.frame(age = 12:90)), col = "red", lwd = 2)
```
"""

# %%
natural = sk.lm("wage ~ ns(age, df=4)", wage)

# %% tags=["picture"]
explore.show_natural_spline()

# %% exercise-knots [markdown]
r"""
### Exercise 5: find the knots

At which ages does `ns(age, df=5)` put its inner knots, for all the men? Answer with a list or an array.
For example, `np.quantile(x, [0.25, 0.5, 0.75])` gives the quartiles.
"""

# %%
inner_knots = ...
exercises.inner_knots.check(inner_knots)

# %% forecast [markdown]
r"""
### Exercise 6: in your own words

Below are Stockholm's yearly mean temperatures up to 2011. A cubic spline and a natural spline with the same inner knots
are both continued to 2050.

Write two sentences. Why do the curves part? And does that make the natural spline a good forecast?
"""

# %% tags=["picture"]
explore.show_forecasts()

# %%
# Write your two sentences between the quotation marks.
my_answer = """

"""

# %% words-answer [markdown]
r"""
<details>
<summary>Write first, then open a model answer</summary>

The cubic spline continues its last cubic, whose bend rests on a few recent years, while the natural spline must go on as
a straight line. That makes it steadier but not right, for nothing in the data says that the warming will keep the same pace.

</details>
"""

# %% how-many [markdown] slides="Seoul 22"
r"""
## How many knots?

We choose the number by cross-validation. In each fold the knots are placed
anew, from the training data alone. `sk.compare` fills in `{df}` with each value in `vary`.
{{ assert np.allclose(np.diff(natural.predict({"age": [80, 85, 90]}), 2), 0) }}
"""

# %%
scores = sk.compare("wage ~ ns(age, df={df})", wage, vary={"df": range(1, 16)})

# %% guess-errors [markdown] slides="Seoul 22"
r"""
With no inner knot a natural spline is just a line, and one knot helps a lot.

**Guess first:** how does the prediction error go on, up to 14 knots? Draw the rest of the curve.
"""

# %% tags=["guess"]
explore.guess_the_errors()

# %% errors-reading [markdown] slides="Seoul 22" tags=["conclusion"]
r"""
It is almost flat. The error is lowest with {{ scores["cv_rmse"].idxmin() - 1 }} knots, but two come within
{{ 1000 * (scores["cv_rmse"][3] - scores["cv_rmse"].min()):.0f }} dollars of that. What remains is the variation
among men of the same age, which no curve can remove. And with 3,000 men, a few needless knots do little harm.
{{ assert scores["cv_rmse"][3] - scores["cv_rmse"].min() < 0.03 and np.ptp(scores["cv_rmse"].iloc[2:]) < 0.1 }}
"""

# %% fifteen [markdown] slides="Seoul 23"
r"""
### Spline against polynomial

What if we ask for far too much flexibility? We give a natural spline and a polynomial 15 degrees of freedom
each, the intercept not counted.

```r
polynomial <- lm(wage ~ poly(age, 15), data = Wage)
flexible <- lm(wage ~ ns(age, df = 15), data = Wage)
sapply(list(polynomial, flexible), predict, data.frame(age = c(79, 82)))
```
"""

# %%
polynomial = sk.lm("wage ~ poly(age, 15)", wage)
flexible = sk.lm("wage ~ ns(age, df=15)", wage)

# %% tags=["picture"]
explore.show_fifteen()

# %% fifteen-reading [markdown] slides="Seoul 23"
r"""
Where the men are many, the curves roughly agree. Near 80 the polynomial swings, and at 82, just two years past the
data, it predicts {{ polynomial.predict({"age": [82]}).iloc[0]:.0f }} thousand dollars against the spline's
{{ flexible.predict({"age": [82]}).iloc[0]:.0f }}. A spline gains flexibility from more knots, which go where the
data are, while its degree stays at 3.
{{ assert polynomial.predict({"age": [82]}).iloc[0] < 0 < flexible.predict({"age": [82]}).iloc[0] }}
{{ assert np.abs(polynomial.fitted - flexible.fitted)[(x > 25) & (x < 60)].mean() < 2 }}
"""

# %% recap [markdown]
r"""
## Recap

- A cubic spline is made of cubics whose height, slope and second derivative agree at the knots. Each knot adds one coefficient.
- Truncated powers and B-splines are two bases for the same curves, so a spline is fitted by ordinary least squares.
- A natural spline is straight beyond its boundary knots, which lowers the variance at the ends.
- Put the knots at quantiles, and choose their number by cross-validation. `df` does not count the intercept.

Could we avoid choosing knots at all? In [lesson 8](08-smoothing-splines.ipynb) we put one at every age, and
penalise curvature instead.
"""
