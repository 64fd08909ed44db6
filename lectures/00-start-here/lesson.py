# %% title [markdown]
r"""
# 0. Start here

How much more fuel does a heavier car use? A straight line gives a first answer. This course is about
what comes next: how to choose between models, and how to fit curves.

**Time:** about 85 minutes, in two parts, and 35 more for the optional sections. **You need:** means and the equation of a straight line. You need not have
programmed: this lesson teaches the Python that lessons 1 to 4 build on.

Afterwards you can

- run a notebook, choose rows of a table and calculate with its columns,
- say which line least squares picks, and compute it,
- explain what $R^2$ measures, and what it does not,
- read a short loop.
"""

# %% notebooks [markdown]
r"""
## How a notebook works

A notebook is a column of *cells*, with text or with Python code. Click a code cell and press
**Shift+Enter** to run it and move on. A cell that shows only one line beginning with `#` has its code
folded away: run it, but you need not read it.

Cells build on each other, so run them from the top. If you get a `NameError`, you have mistyped a name or
skipped a cell. **Run ▸ Run All Cells** runs them all, and erases nothing that you have written. Save with
**Ctrl+S** (**⌘S** on a Mac).
"""

# %% tags=["hide-input"]
# Run this cell first: it loads the tools.
import numpy as np
import pandas as pd

import statkit as sk
from statkit.teaching.exercises import least_squares as exercises
from statkit.teaching.explorers import least_squares as explore
from statkit.teaching.lesson import use_course_style

sk.set_language("en")
use_course_style()

# %% names [markdown]
r"""
### Python as a calculator

`=` gives a value a name. Python calculates with `+ - * /`, writes powers with `**` (not `^`) and decimals with a
point, and ignores whatever follows `#`. A cell shows the value of its last line. Try another number.
"""

# %%
litres, km = 42.5, 500  # two names at once
10 * litres / km  # litres per 10 km

# %% exercise-tonnes [markdown]
r"""
### Exercise 1: try the checker

A car weighs 1250 kg. What is its weight in tonnes? Replace the three dots with a number or a
calculation, and run the cell. Try a wrong answer first, such as `1250`. This is not graded.
"""

# %%
tonnes = ...
exercises.tonnes.check(tonnes)

# %% slips [markdown]
r"""
### If something goes wrong

You cannot break the lesson: its cells cannot be deleted, and a mistake costs you no other answer.
Under a red error message, a line says what to try.

- **Undo** typing with **Ctrl+Z** (**⌘Z**). If you moved a cell, or deleted one of your own, choose **Edit ▸ Undo Cell Operation**.
- **Get a cell's original code back:** delete everything in it, and run it. Try it on the cell above, and then undo.
- **Get back on track** with **Kernel ▸ Restart Kernel and Run All Cells**. Python forgets all its values
  and works them out again from the top. Your answers stay.
"""

# %% data [markdown]
r"""
## Tables

Our data are cars that an American magazine tested in 1974. They come as a table, with one row for each car.

A *function* takes what stands in its parentheses, and gives something back. Below, `sk.load_dataset` takes a name, in quotes since it
is text, and gives the table. Then `len` takes the table, and gives its number of rows.
"""

# %%
cars = sk.load_dataset("cars")
len(cars)

# %% pick [markdown]
r"""
The `sk.` says which toolbox the function comes from. The first cell loaded three: `sk` for regression, `np` for mathematics and `pd` for tables.

### Look at some columns

`viktton` is the weight in tonnes, `litermil` the fuel use in litres per 10 km (one Swedish *mil*), and `hp` the horsepower.
Square brackets pick columns: `cars["hp"]` is one column, and double brackets pick several.

A table's own functions come after a dot. `.head(n=4)` shows the top of the table, and the option `n` says how many rows.
"""

# %%
cars[["viktton", "litermil", "hp"]].head(n=4)  # three columns, four rows

# %% columns [markdown]
r"""
### Calculate with a whole column

A calculation on a column is done for every row. `np.sum` adds up a column, and `.mean()` gives its mean.

`print` shows text. With an `f` before the quotes, it fills in what
stands in braces, and `:.1f` means one decimal.
"""

# %%
cars["kg"] = 1000 * cars["viktton"]  # a new column
mean = np.sum(cars["kg"]) / len(cars)  # the same as cars["kg"].mean()
print(f"{mean:.1f} kg")

# %% rows [markdown]
r"""
### Choose rows

A comparison with `<`, `>` or `==` ("is equal to") gives `True` or `False` for each row. In square brackets it
keeps the rows where it is true, and with `~` in front it keeps the others.

You can also choose by position: `cars[:20]` is
the first 20 rows, and `cars[20:]` the rest.
"""

# %%
x, y = cars["viktton"], cars["litermil"]
heavy = x > 1.6  # True or False for each car
# the mean fuel use of the heavy cars and of the rest, with two decimals
print(y[heavy].mean().round(2), y[~heavy].mean().round(2))

# %% exercise-rows [markdown]
r"""
### Exercise 2: the powerful cars

What is the mean fuel use of the cars with more than 150 horsepower? You may add lines at the top of the cell.
"""

# %%
powerful_mean = ...
exercises.powerful_mean.check(powerful_mean)

# %% question [markdown]
r"""
## Which line is best?

We want to predict fuel use, the response $y$, from weight, the predictor $x$. Each point below is a car.

**Guess first:** how many more litres per 10 km go with one more tonne? Run the cell, set the slope, and
show the result.
"""

# %% tags=["guess"]
explore.guess_the_slope()

# %% slope-result [markdown] tags=["conclusion"]
r"""
The best line rises by about 0.8 litres per 10 km for each tonne. Your own line may look just as good,
so we need to say what "best" means. {{ assert round(np.polyfit(x, y, 1)[0], 1) == 0.8 }}
"""

# %% residuals [markdown]
r"""
A line $\hat y = b_0 + b_1 x$ has the intercept $b_0$ and the slope $b_1$. For car $i$ it gives the fitted value
$\hat y_i$, and the difference $y_i - \hat y_i$ is the residual. We score a line by its sum of squared errors, where $\sum$ adds over all $n$ cars:

$$
\mathrm{SSE} = \sum_{i=1}^n (y_i - \hat y_i)^2
$$

Squaring keeps positive and negative residuals from cancelling.
"""

# %% try-a-line [markdown]
r"""
### Find it yourself

Below is an *explorer*, and its red segments are the residuals. Drag the ends of the line, or use the
sliders, to make SSE as small as you can. Can you get it below 1? Tick the box when you are done.
"""

# %% tags=["explorer"]
explore.fit_a_line()

# %% by-hand [markdown]
r"""
## Least squares by hand

The method of least squares picks the line with the smallest SSE. It passes through the two means,
$(\bar x, \bar y)$, and we need not search for it:

$$
b_1 = \frac{\sum_i (x_i - \bar x)(y_i - \bar y)}{\sum_i (x_i - \bar x)^2},
\qquad b_0 = \bar y - b_1 \bar x
$$
"""

# %%
dx, dy = x - x.mean(), y - y.mean()  # deviations from the means
b1 = np.sum(dx * dy) / np.sum(dx**2)  # slope
b0 = y.mean() - b1 * x.mean()  # intercept
residuals = y - (b0 + b1 * x)  # observed minus fitted
sse = np.sum(residuals**2)
print(f"b0 = {b0:.3f}, b1 = {b1:.3f}, SSE = {sse:.3f}")

# %% reading [markdown]
r"""
Of two cars that differ by one tonne, the heavier is predicted to use {{ b1:.2f }} more litres per
10 km. This compares cars; it does not tell what loading a car would do, since heavy cars also tend to
have bigger engines. {{ assert x.corr(cars["disp"]) > 0.8 }}
The intercept belongs to a car that weighs nothing, so here it has no meaning. {{ assert sse < 0.98 }}
"""

# %% exercise-least [markdown]
r"""
### Exercise 3: beat a line

The line $\hat y = x$ hits three of these four points exactly, but least squares picks another line.
What is the smallest SSE that any line can reach? Work it out on paper.

| $x$ | 1 | 2 | 3 | 4 |
|---|--:|--:|--:|--:|
| $y$ | 1 | 2 | 3 | 8 |
"""

# %%
least_sse = ...
exercises.least_sse.check(least_sse)

# %% break [markdown]
r"""
## A good place to stop

You can now run cells and work with a table. You have also found the least-squares line, the one with the smallest sum of
squared residuals. In part 2 the library does the fitting, and we ask how good the line is.

To go on later, save, open the lesson again and continue from the next cell. If you get a `NameError`, choose **Run ▸ Run All Cells**.
"""

# %% library [markdown]
r"""
## Least squares in one line

`sk.lm` fits a linear model. Read the formula `"litermil ~ viktton"` as "fuel use explained by
weight"; the intercept is included without asking. Inside a formula's quotes, `~` thus has nothing to do
with the `~` that chose the other rows.

```r
cars <- transform(mtcars, litermil = 3.785 / 0.16 / mpg, viktton = 0.45359237 * wt)
fit <- lm(litermil ~ viktton, data = cars)
summary(fit)
```
"""

# %%
fit = sk.lm("litermil ~ viktton", cars)
fit.coef_table

# %% coefficients [markdown]
r"""
Read the row `viktton` from left to right.

The **estimate** is our slope, $b_1$. Another sample of cars would have given another slope, and the
standard error tells how much it typically varies: here by {{ fit.coef_table["std_error"].iloc[1]:.2f }}.
{{ assert np.allclose(fit.coef, [b0, b1]) }}

Could the true slope be 0? The column **t** is the estimate divided by its standard error, so our slope lies
{{ fit.coef_table["statistic"].iloc[1]:.1f }} standard errors from 0. Chance alone seldom gives more than about 2.
"""

# %% p-value [markdown]
r"""
The p-value says how seldom. It is the probability of a t at least this far from 0, if the true slope were 0.
A p-value below 0.05 is usually taken as evidence of a relationship, and ours is tiny: `e-12` means "times $10^{-12}$".
{{ assert 1e-12 < fit.coef_table["p_value"].iloc[1] < 1e-11 }}

To calculate with the results, use `fit.fitted`, `fit.residuals` and `fit.coef`. The slope is `fit.coef["viktton"]`.
"""

# %% table [markdown]
r"""
### Predicting for new cars

To predict, give `fit.predict` a table of new cars. `pd.DataFrame` makes one from a column's name and its values.
"""

# %%
new = pd.DataFrame({"viktton": [1.0, 2.0]})  # a table: one column, two rows
new["litermil"] = fit.predict(new)
new.round(2)

# %% exercise-prediction [markdown]
r"""
### Exercise 4: make a prediction

How many litres per 10 km does the line predict for a car that weighs 1800 kg? Give at least two decimals.
"""

# %%
prediction = ...
exercises.prediction.check(prediction)

# %% pull [markdown] tags=["optional"]
r"""
## Can one car move the line?

The dashed line is that of our {{ len(cars) }} cars. The red diamond is an invented extra one, very heavy but economical.

**Guess first:** what is the slope when this one car is added?
"""

# %% tags=["guess"]
explore.guess_the_pull()

# %% pull-result [markdown] tags=["conclusion"]
r"""
One car among {{ len(cars) + 1 }} more than halves the slope. Twice the residual counts four times as much in SSE, so the
line turns a long way to avoid one large residual.
{{ assert np.polyfit([*x, explore.EXTRA_CAR[0]], [*y, explore.EXTRA_CAR[1]], 1)[0] < b1 / 2 }}
"""

# %% drag-the-car [markdown]
r"""
Now move the extra car yourself. Drag it up and down at 1.5 tonnes, and then at 4 tonnes.
"""

# %% tags=["explorer"]
explore.add_a_car()

# %% leverage [markdown]
r"""
Near the mean weight, {{ x.mean():.2f }} tonnes, the extra car lifts or lowers the line a little but
hardly tilts it. Far from the mean it has high leverage, and can turn the whole line. So always plot
the data.
"""

# %% r-squared [markdown]
r"""
## How much does the line explain?

If we knew nothing about a car, we would predict the mean $\bar y$. The squared deviations from it add
up to the total sum of squares, SST. Then R² is the share of SST that the line removes:

$$
\mathrm{SST} = \sum_{i=1}^n (y_i - \bar y)^2, \qquad R^2 = 1 - \frac{\mathrm{SSE}}{\mathrm{SST}}
$$

It is 0 if the line does no better than the mean, and 1 if it hits every point.
"""

# %%
sse = np.sum(fit.residuals**2)
sst = np.sum((y - y.mean()) ** 2)
print(f"{1 - sse / sst:.3f}, {fit.r_squared:.3f}")  # by hand, and from sk.lm

# %% r-squared-reading [markdown]
r"""
Weight accounts for {{ 100 * fit.r_squared:.0f }}% of the variation in fuel use. But $R^2$ does not tell whether a line has the
right shape, whether weight is the cause, or how well the line predicts new cars.
"""

# %% residual-plot [markdown] tags=["optional"]
r"""
### A look at the residuals

To check the shape, we plot the residuals against the fitted values. Ours scatter around zero, more
widely for the heavy cars on the right. [Lesson 2](02-flexibility.ipynb) shows how such a plot reveals that a curve is needed.
{{ assert fit.residuals.abs().corr(x) > 0.4 }}
"""

# %% tags=["picture"]
explore.show_residuals()

# %% exercise-fit [markdown]
r"""
### Exercise 5: another predictor

Fit a model that predicts fuel use from horsepower alone.
"""

# %%
power_fit = ...
exercises.power_fit.check(power_fit)

# %% exercise-words [markdown]
r"""
### Exercise 6: say it in words

That model has an $R^2$ of {{ sk.lm("litermil ~ hp", cars).r_squared:.2f }}, as `power_fit.r_squared` shows. A classmate concludes: "So the line is right for
more than half of the cars, and the relationship must be a straight one." Correct both claims, in one sentence each.
"""

# %%
# Write your two sentences between the triple quotes.
my_answer = """

"""

# %% words-answer [markdown]
r"""
<details>
<summary>Write first, then compare with a model answer</summary>

The line accounts for {{ 100 * sk.lm("litermil ~ hp", cars).r_squared:.0f }}% of the *variation* in fuel use, and need not be exactly right for a single car.
A curved relationship can give the same $R^2$, so we must plot the data to see the shape.

</details>
"""

# %% loops [markdown]
r"""
## Loops

To compare models we often repeat a calculation. A `for` *loop* runs the indented lines once for each value
in a *list*, which is written in square brackets.

This loop fits two models, and collects their $R^2$ in the list `scores`. Python counts from 0, so the first value is `scores[0]`.
"""

# %%
scores = []  # an empty list
for name in ["viktton", "hp"]:
    model = sk.lm(f"litermil ~ {name}", cars)  # name is filled in
    scores.append(model.r_squared)  # add to the end of the list
print(f"viktton: {scores[0]:.3f}, hp: {scores[1]:.3f}")

# %% exercise-read-loop [markdown]
r"""
### Exercise 7: read a loop

For whole numbers, `range` can replace the list. It stops *before* its second number, so `range(5, 8)` counts 5, 6, 7.
What is `total` after this loop? Follow it on paper, one turn at a time.

```python
total = 0
for weight in range(1, 4):
    fuel = 1 + 2 * weight
    total = total + fuel
```
"""

# %%
loop_total = ...
exercises.loop_total.check(loop_total)

# %% exercise-loop [markdown] tags=["optional"]
r"""
### Exercise 8: three more predictors

Weight explains more than horsepower does. {{ assert scores[0] > scores[1] }}
Copy the loop that showed this, and make a list of the $R^2$ for `disp` (engine size), `qsec` (acceleration time) and `drat` (axle
ratio), each on its own and in that order.
"""

# %%
three_scores = ...
exercises.three_scores.check(three_scores)

# %% exercise-overlap [markdown] tags=["optional"]
r"""
### Exercise 9: more than everything?

Your three values add up to more than 1. How can that be? Answer with a letter in quotes, such as `"b"`.
{{ assert sum(sk.lm(f"litermil ~ {each}", cars).r_squared for each in ["disp", "qsec", "drat"]) > 1 }}

- **a.** The predictors are related, and partly explain the same variation.
- **b.** A model with all three would have an $R^2$ above 1.
- **c.** The predictors have different units, so their $R^2$ have too.
"""

# %%
overlap = ...
exercises.overlap.check(overlap)

# %% functions [markdown] tags=["optional"]
r"""
### Your own function

`def` gives a calculation a name, and `return` hands back its result. This function adds up squares with a
loop, in which `range(3)` counts 0, 1, 2. `np.array` turns a list into a column that you can calculate
with, so the last line does the same without a loop.
"""


# %%
def sum_of_squares(values):
    total = 0
    for i in range(len(values)):
        total = total + values[i] ** 2  # add the next square
    return total


print(sum_of_squares([1, 2, 3]), np.sum(np.array([1, 2, 3]) ** 2))

# %% exercise-function [markdown] tags=["optional"]
r"""
### Exercise 10: your own R²

Complete this function, so that it computes $R^2$ from the observed values `y` and the fitted values
`fitted`. You may add lines above `return`, indented like it. The check tries it on data of its own.
"""


# %%
def r_squared(y, fitted):
    return ...


exercises.r_squared.check(r_squared)

# %% noise [markdown] tags=["optional"]
r"""
## What makes R² large?

Below, the points are simulated from a line plus noise, so a line is always the right model. The left
panel shows the deviations from the mean, and the right one the residuals.

Raise the noise. Then set the true slope to 0, and draw again a few times. Is $R^2$ ever exactly 0?
"""

# %% tags=["explorer"]
explore.explained_variation()

# %% noise-result [markdown]
r"""
With much noise, even the right model has a low $R^2$. And with no relationship at all, $R^2$ is still
a little above 0, because least squares always finds some pattern in the noise. A more flexible model
finds more of it. That is the problem of [lesson 2](02-flexibility.ipynb).
"""

# %% exercise-unit [markdown] tags=["optional"]
r"""
### Exercise 11: a new unit

We measure weight in kilograms instead of tonnes, and fit the line again. What happens?
Answer with a letter in quotes.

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
- `sk.lm("y ~ x", data)` fits the line. Plot the data, to see whether a line suits them.
- $R^2$ is the share of the variation that the model explains *in the data it was fitted to*. It does not tell whether the model is right, or how well it predicts new cases.
- In Python, square brackets choose columns and rows, and `for` repeats.
"""

# %% map-choosing [markdown]
r"""
### What comes next

Lessons 1 to 4, on choosing between models, follow a lecture from Stockholm University by Karl
Sigfrid, updated by Oskar Gustafsson and Valentin Zulj.

Lessons 5 to 11, on curves, follow a lecture from Seoul National University by Jaeyong Lee, which
builds on chapter 7 of *An Introduction to Statistical Learning* by James, Witten, Hastie and Tibshirani.
In lesson 12 you analyse your own data.

First: what if the predictor is not a number but a category? See [lesson 1](01-dummy-variables.ipynb).
"""
