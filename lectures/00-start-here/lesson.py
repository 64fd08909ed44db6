# %% title [markdown]
r"""
# 0. Start here

How much more fuel does a heavier car use? A straight line gives a first answer, and this course
is about what comes after it: how to let the line bend, and how to tell whether that helped.

This lesson takes about 30 minutes. You need means and standard deviations, but no Python.
Afterwards you can

- run a notebook, use an explorer and check an exercise,
- say which line least squares picks, and compute it,
- explain what $R^2$ measures, and what it does not.
"""

# %% map-choosing [markdown]
r"""
## The course map

Lessons 1 to 4 follow a lecture from Stockholm University by Karl Sigfrid, updated by
Oskar Gustafsson and Valentin Zulj. They are about choosing between models.

| Lesson | Question |
|:--|:--|
| [1. Dummy variables](01-dummy-variables.ipynb) | How does a category enter a regression? |
| [2. Flexibility](02-flexibility.ipynb) | Can a model fit too well? |
| [3. Training and test data](03-training-and-test.ipynb) | How good are its predictions for new cases? |
| [4. Cross-validation](04-cross-validation.ipynb) | Can every row be used for testing? |
"""

# %% map-bending [markdown]
r"""
### Letting the line bend

Lessons 5 to 11 follow a lecture from Seoul National University by Jaeyong Lee, which builds on
chapter 7 of *An Introduction to Statistical Learning* by James, Witten, Hastie and Tibshirani.

| Lesson | Question |
|:--|:--|
| [5. Polynomials](05-polynomials.ipynb) | How far do powers of $x$ take us? |
| [6. Step and basis functions](06-step-and-basis-functions.ipynb) | What else can a curve be built from? |
| [7. Splines](07-splines.ipynb) | How do we join pieces smoothly? |
| [8. Smoothing splines](08-smoothing-splines.ipynb) | Can we put a price on wiggles? |
| [9. Local regression](09-local-regression.ipynb) | What if only nearby points count? |
"""

# %% map-together [markdown]
r"""
### Putting it together

| Lesson | Question |
|:--|:--|
| [10. Additive models](10-additive-models.ipynb) | Can each variable have its own curve? |
| [11. Logistic additive models](11-logistic-additive-models.ipynb) | What if the outcome is yes or no? |
| [12. Your own data](12-your-own-data.ipynb) | Which model suits your spreadsheet? |

The [glossary](glossary.ipynb) gives every term in English, Swedish and Korean.
"""

# %% notebooks [markdown]
r"""
## How a notebook works

A notebook is a column of *cells*. This one holds text, and the grey ones hold Python code.
Click a code cell and press **Shift+Enter** to run it and move on.

Cells build on each other, so run them from the top. The first one loads our tools.
If you get a `NameError`, you have probably skipped a cell: choose **Run ▸ Run All Cells**.
If things get tangled, choose **Kernel ▸ Restart Kernel and Run All Cells**.
Neither erases what you have written. Save with **Ctrl+S** (**⌘S** on a Mac).
"""

# %%
import numpy as np

import statkit as sk
from statkit.teaching.exercises import least_squares as exercises
from statkit.teaching.explorers.least_squares import (
    add_a_car,
    explained_variation,
    fit_a_line,
)
from statkit.teaching.lesson import BLACK, figure, scatter, tr, use_course_style

sk.set_language("en")
use_course_style()

# %% data [markdown]
r"""
### The cars

In the next cell, `=` gives the name `cars` to a table of cars tested by an American magazine
in 1974. A cell shows the value of its last line: here, the first rows of three columns.

The column `viktton` is the weight in tonnes, `litermil` the fuel use in litres per 10 km
(one Swedish *mil*), and `hp` the horsepower. Change `head(5)` to `head(8)` and run the cell again.
"""

# %%
cars = sk.load_dataset("cars")
cars[["viktton", "litermil", "hp"]].head(5).round(2)

# %% exercise-tonnes [markdown]
r"""
### Exercise 1: try the checker

A car weighs 1250 kg. What is its weight in tonnes? Replace the three dots with a number or a
calculation, and run the cell. Python writes decimals with a point, and `+ - * /` for arithmetic.

Give a wrong answer first, such as `1250`, to see what happens. Nothing is recorded, and you may
try as often as you like.
"""

# %%
tonnes = ...
exercises.tonnes.check(tonnes)

# %% question [markdown]
r"""
## Which line is best?

We want to predict fuel use, the response $y$, from weight, the predictor $x$.
First we look at the data. (In the code, `tr` puts a label into the language of the notebook.)
"""

# %%
x, y = cars["viktton"], cars["litermil"]

fig, ax = figure(alt=tr("Fuel use against weight for 32 cars. Heavier cars use more."))
scatter(ax, x, y, color=BLACK)
ax.set(xlabel=tr("Weight (tonnes)"), ylabel=tr("Fuel use (litres per 10 km)"))
fig

# %% residuals [markdown]
r"""
Each of the {{ len(cars) }} points is a car. Heavier cars use more fuel, and the points lie roughly
along a line $\hat y = b_0 + b_1 x$, with intercept $b_0$ and slope $b_1$.

No line hits them all. For car $i$, the line gives the fitted value $\hat y_i$ and misses by the
residual $y_i - \hat y_i$. We score a line by its sum of squared errors:

$$
\mathrm{SSE} = \sum_{i=1}^n (y_i - \hat y_i)^2
$$

Squaring keeps misses above and below the line from cancelling.
"""

# %% try-a-line [markdown]
r"""
### Find it yourself

**Guess first** from the picture: how many more litres per 10 km does one more tonne cost?

Below is an *explorer*. Drag a slider, or click its handle and use the arrow keys. (If you see only
a picture, run the cell.) The red segments are the residuals. Set the slope to your guess, then make
SSE as small as you can. Can you get it below 1? Tick the box when you are done.
"""

# %%
fit_a_line()

# %% by-hand [markdown]
r"""
## Least squares by hand

You probably found that a steeper line needs a lower intercept: good lines turn around the middle of
the points. The method of least squares picks the line with the smallest SSE. It passes through the
two means, $(\bar x, \bar y)$, and we need not search for it:

$$
b_1 = \frac{\sum_i (x_i - \bar x)(y_i - \bar y)}{\sum_i (x_i - \bar x)^2},
\qquad b_0 = \bar y - b_1 \bar x
$$

The code works on all cars at once, and `**` means "to the power of".
"""

# %%
dx, dy = x - x.mean(), y - y.mean()
b1 = np.sum(dx * dy) / np.sum(dx**2)
b0 = y.mean() - b1 * x.mean()
sse = np.sum((y - (b0 + b1 * x)) ** 2)
print(f"b0 = {b0:.3f}, b1 = {b1:.3f}, SSE = {sse:.3f}")

# %% reading [markdown]
r"""
Of two cars that differ by one tonne, the heavier is predicted to use {{ b1:.2f }} more litres per
10 km. How close was your guess? This compares cars; it does not tell what loading a car would do,
since heavy cars also tend to have bigger engines. {{ assert x.corr(cars["disp"]) > 0.8 }}

The intercept, {{ b0:.2f }}, would be the fuel use of a car that weighs nothing. The lightest car
weighs {{ x.min():.2f }} tonnes, so here the intercept only sets the height of the line.
{{ assert sse < 0.98 }}
"""

# %% library [markdown]
r"""
## The same in one line

`sk.lm` fits a linear model. Read the formula `"litermil ~ viktton"` as "fuel use explained by
weight". The intercept is included without asking.

```r
cars <- transform(mtcars, litermil = 3.785 / 0.16 / mpg, viktton = 0.45359237 * wt)
fit <- lm(litermil ~ viktton, data = cars)
summary(fit)
```
"""

# %%
fit = sk.lm("litermil ~ viktton", cars)
fit.coef_table

# %% table [markdown]
r"""
The estimates are our $b_0$ and $b_1$. {{ assert np.allclose(fit.coef, [b0, b1]) }}
The standard error tells how much an estimate would typically vary between samples of cars. The
slope is {{ fit.coef_table["statistic"].iloc[1]:.1f }} standard errors from zero, and its tiny
p-value says that this would hardly ever happen if weight and fuel use were unrelated.
{{ assert fit.coef_table["p_value"].iloc[1] < 1e-6 }}
"""

# %% exercise-prediction [markdown]
r"""
### Exercise 2: make a prediction

How many litres per 10 km does the line predict for a car that weighs 1800 kg?
The coefficients are in the table above, and in `fit.coef`. Use them with all their digits, and
round only at the end.
"""

# %%
prediction = ...
exercises.prediction.check(prediction)

# %% pull [markdown]
r"""
### Can one car move the line?

Twice the miss counts four times as much in SSE, so least squares works hard to avoid large misses.
The red diamond is an invented extra car. **Guess first:** where does it change the slope most, at an
ordinary weight or at an extreme one?

Set its weight to 1.5 tonnes and move its fuel use up and down. Then do the same at 4 tonnes.
"""

# %%
add_a_car()

# %% leverage [markdown]
r"""
Near the mean weight, {{ x.mean():.2f }} tonnes, the extra car lifts or lowers the line a little but
hardly tilts it. Far from the mean it has high leverage: one car can swing the whole line.
So always plot the data. This will matter even more when our curves can bend.
"""

# %% r-squared [markdown]
r"""
## How much does the line explain?

If we knew nothing about a car, we would guess the mean $\bar y$. The squared errors of that guess add
up to the total sum of squares, SST. Then R² is the share of SST that the line removes:

$$
\mathrm{SST} = \sum_{i=1}^n (y_i - \bar y)^2, \qquad R^2 = 1 - \frac{\mathrm{SSE}}{\mathrm{SST}}
$$

It is 0 if the line does no better than the mean, and 1 if it hits every point.
"""

# %%
sst = np.sum((y - y.mean()) ** 2)
print(f"1 - {sse:.3f} / {sst:.3f} = {1 - sse / sst:.3f}")
print(f"fit.r_squared = {fit.r_squared:.3f}")

# %% noise [markdown]
r"""
### What makes R² large?

Weight accounts for {{ 100 * fit.r_squared:.0f }}% of the variation in fuel use. Does a high value
mean that a model is *right*? Below, the points are simulated from a line plus noise, so a line is
always the right model. The left panel shows the misses of the mean, and the right panel those of
the fitted line.

**Guess first**, then raise the noise. Next set the true slope to 0 and draw again a few times.
Is $R^2$ ever exactly 0?
"""

# %%
explained_variation()

# %% noise-result [markdown]
r"""
With much noise, even the right model has a low $R^2$. And with no relationship at all, $R^2$ is still
a little above 0, because least squares always finds some pattern in the noise. A more flexible model
finds more of it. That is the problem of [lesson 2](02-flexibility.ipynb).
"""

# %% residual-plot [markdown]
r"""
### Look at what is left

To see whether a line has the right shape, plot the residuals against the fitted values.
"""

# %%
fig, ax = figure(
    alt=tr("The residuals of the 32 cars against their fitted values, scattered around zero.")
)
scatter(ax, fit.fitted, fit.residuals, color=BLACK)
ax.axhline(0, linewidth=1)
ax.set(xlabel=tr("Fitted value"), ylabel=tr("Residual"))
fig

# %% residual-reading [markdown]
r"""
The residuals scatter around zero with no clear bend, so a line is a fair summary. An arch or a U
would have called for a curve. The misses are smaller for light cars, on the left, than for heavy
ones. The worst is the {{ fit.residuals.abs().idxmax() }}, which uses {{ -fit.residuals.min():.2f }} litres per
10 km less than predicted. {{ assert fit.residuals.abs().idxmax() == fit.residuals.idxmin() }}
{{ assert fit.residuals.abs().corr(x) > 0.4 }}
"""

# %% exercise-fit [markdown]
r"""
## More exercises

### Exercise 3: another predictor

Fit a model that predicts fuel use from horsepower alone. Then look at `power_fit.r_squared` in a new
cell (the **+** in the toolbar adds one). Does horsepower explain more than weight does?
"""

# %%
power_fit = ...
exercises.power_fit.check(power_fit)

# %% exercise-function [markdown]
r"""
### Exercise 4: your own R²

`def` defines a function, and `return` hands back its result. Complete this one, so that it computes
$R^2$ from the observed values `y` and the fitted values `fitted`. You may add lines above `return`,
indented like it. The check tries your function on data of its own.
"""


# %%
def r_squared(y, fitted):
    return ...


exercises.r_squared.check(r_squared)

# %% exercise-unit [markdown]
r"""
### Exercise 5: a new unit

We measure weight in kilograms instead of tonnes, and fit the line again. What happens?
Answer with a letter in quotes, such as `"a"`.

- **a.** The slope is multiplied by 1000, and $R^2$ stays the same.
- **b.** The slope is divided by 1000, and $R^2$ stays the same.
- **c.** Both the slope and $R^2$ get smaller.
"""

# %%
new_unit = ...
exercises.new_unit.check(new_unit)

# %% recap [markdown]
r"""
## Recap

- A residual is an observed value minus its fitted value. Least squares makes the sum of their squares, SSE, as small as possible.
- `sk.lm("y ~ x", data)` fits the line. One far-off point can tilt it, so plot the data and the residuals.
- $R^2$ is the share of the variation that the model explains *in the data it was fitted to*. It does not tell whether the model is right, or how well it predicts new cases.

Next: what if the predictor is not a number but a category? See [lesson 1](01-dummy-variables.ipynb).
"""
