# %% title [markdown]
r"""
# 12. Your own data

So far, someone else has cleaned the data and chosen the question. Now it is your spreadsheet.
Which of the course's models suits it, and how do you avoid fooling yourself on the way?

This lesson takes about 45 minutes. Bring a CSV or Excel file if you have one. Afterwards you can

- read a spreadsheet, and check that it was read as you meant,
- compare linear, spline and additive models on the same folds,
- read the diagnostics and the partial effects of the one you choose,
- write the few lines of code that repeat your analysis.
"""

# %%
import numpy as np

import statkit as sk
from statkit.teaching.exercises import own_data as exercises
from statkit.teaching.explorers.own_data import code_the_gaps, race_the_models
from statkit.teaching.lesson import tr, use_course_style
from statkit.teaching.workbench import Workbench

sk.set_language("en")
use_course_style()

# %% reading [markdown]
r"""
## Was the file read as you meant?

A model needs a table with one row for each observation, one column for each variable, and the names
in one row at the top. A CSV file holds such a table as plain text, but countries write it differently.

Here is a tiny invented file as Swedish Excel saves it: a title, semicolons, spaces between thousands and
decimal commas. `sk.read_table` usually gets a file's name, but it also takes the contents.

```r
read.csv2("rent.csv", skip = 1)  # the spaces between thousands must then be removed by hand
```
"""

# %%
contents = """Hyror 2024
yta;hyra;balkong
31,5;6 200;nej
54;9 150;ja
72,5;;ja
"""
rents = sk.read_table(contents.encode())
rents

# %% ambiguous [markdown]
r"""
### When a file has two meanings

The areas and the rents became numbers, and the empty cell became a missing value, `NaN`.
{{ assert rents["hyra"].isna().sum() == 1 and rents["yta"].iloc[0] == 31.5 }}

**Guess first:** is `1,250` a little more than one, or more than a thousand? In Stockholm it is the first,
and in Seoul the second. If nothing else in the file tells, a guess could make every result a thousand
times wrong. So the next cell stops with an error, on purpose. Read its message.
"""

# %% tags=["raises-exception"]
prices = b"item;price\nA;1,250\nB;2,500\n"
sk.read_table(prices)

# %% settled [markdown]
r"""
The message names the argument that settles it. If the decimal mark is a point, the comma must separate thousands:
"""

# %%
sk.read_table(prices, decimal=".")

# %% gaps [markdown]
r"""
### Numbers that are not numbers

One fault no program can see: surveys often write 0, 99 or −99 for "no answer". Below are
300 workers from the Wage data, and for some of them the age has been replaced by such a code (red diamonds).

**Guess first:** can 15 rows out of 300 change the slope much? Note the slope, and tick the box to treat
the code as missing. Then try the other code. What does the spline do about the red points?
"""

# %%
code_the_gaps()

# %% gaps-result [markdown]
r"""
The coded rows lie far out, where their leverage is high, so they tilt the line. The spline
reaches out to them, and looks quite plausible while doing so. Neither complains.
{{ assert 0 < sk.lm("wage ~ age", (few := sk.load_dataset("wage")[:300]).assign(age=np.r_[[99] * 15, few["age"][15:]])).coef["age"] < 0.6 * sk.lm("wage ~ age", few[15:]).coef["age"] }}

So look at the smallest and largest value of every column before you fit. Declare the codes with
`missing={"age": 99}`, or `missing=[-99]` for all columns. A fit then leaves those rows out, and says how many.
That is harmless if the gaps are accidents, but not if, say, those with the highest wages decline to answer.
"""

# %% exercise-survey [markdown]
r"""
### Exercise 1: a survey with gaps

Six invented people were asked how many minutes they travel to work, and −99 means no answer.
Read `survey` with `sk.read_table`, and compute the mean of the column `commute` among those who answered.
"""

# %%
survey = b"age;commute\n34;12,5\n51;-99\n29;40\n45;22,5\n38;-99\n60;5\n"
mean_commute = ...
exercises.mean_commute.check(mean_commute)

# %% candidates [markdown]
r"""
## Three candidates, the same folds

We rehearse on the Wage data. Three models make a good start for most tables: a linear model, natural
splines, and an additive model of smoothing splines. Categories enter all three as dummy variables.
A predictor with few distinct values, such as `year`, stays straight.

**Guess first:** will the two curved models beat the linear one? Will they differ from each other?
"""

# %%
data = sk.load_dataset("wage")
models = {
    tr("linear"): "wage ~ year + age + education",
    tr("splines"): "wage ~ year + ns(age, df=4) + education",
    tr("additive"): "wage ~ year + s(age, df=4) + education",
}

# %% by-hand [markdown]
r"""
### By hand

The comparison is fair only if every model meets the same test rows. So we deal the rows into ten folds
*once*, before the loop. (`sk.gam` fits all three: without `s()` it is ordinary least squares.)
"""

# %%
fold = np.random.default_rng(1).permutation(len(data)) % 10

for name, formula in models.items():
    sse = 0
    for k in range(10):
        train, test = data[fold != k], data[fold == k]
        sse += np.sum((test["wage"] - sk.gam(formula, train).predict(test)) ** 2)
    print(f"{name}: {np.sqrt(sse / len(data)):.2f}")

# %% library [markdown]
r"""
### In one line

`sk.compare` does the same with a shuffle of its own. If some rows have missing values, it also sees to it that
all the models use the same rows.
"""

# %%
table = sk.compare(models, data)
table.round(3)

# %% verdict [markdown]
r"""
Letting age bend lowers the typical error from {{ table["cv_rmse"].iloc[0]:.1f }} to
{{ table["cv_rmse"].iloc[2]:.1f }} thousand dollars. Guessing the mean wage for everyone would give
{{ data["wage"].std():.1f }}, so most of the variation remains under any of the models.
{{ assert table["r_squared"].max() < 0.5 and table["cv_rmse"].iloc[1:].max() < table["cv_rmse"].iloc[0] - 0.5 }}

The two curved models differ by only {{ abs(table["cv_rmse"].iloc[1] - table["cv_rmse"].iloc[2]):.2f }}.
Call that a tie, and take the one that you find easier to explain.
{{ assert abs(table["cv_rmse"].iloc[1] - table["cv_rmse"].iloc[2]) < 0.05 }}
"""

# %% race [markdown]
r"""
### Would the winner win again?

Your own file may have 40 rows rather than {{ len(data) }}. The left panel shows a random sample of workers.
On the right, a line and a spline are cross-validated with four different shuffles. A bar below zero means
that the spline won.

**Guess first:** we know that wages bend with age. Will 40 rows show it? Draw again several times.
Then raise the number of rows until the answer stops changing.
"""

# %%
race_the_models()

# %% race-result [markdown]
r"""
With a few dozen rows the winner changes from sample to sample, and sometimes from shuffle to shuffle.
The line often wins, although we know that it has the wrong shape: there are too few rows to pay for a curve.
With several hundred rows the spline wins nearly always.

So a win for the line does not prove that the relationship is straight. And when the errors are close,
choose the simpler model.
"""

# %% exercise-cars [markdown]
r"""
### Exercise 2: a small table

For the cars, compare `"litermil ~ viktton + hp"` with `"litermil ~ s(viktton, 4) + s(hp, 4)"`.
Use `k="loo"`, which needs no shuffle. What is the cross-validated RMSE of the model that predicts better?
"""

# %%
cars = sk.load_dataset("cars")
best_rmse = ...
exercises.best_rmse.check(best_rmse)

# %% effects [markdown]
r"""
## Read the model you chose

We take the additive model. Each panel shows a partial effect: how the prediction moves with one
predictor while the others stay as they are.

```r
library(gam)
fit <- gam(wage ~ year + s(age, df = 4) + education, data = ISLR::Wage)
plot(fit, se = TRUE)
```
"""

# %%
fit = sk.gam(models[tr("additive")], data)
fit.plot(
    alt=tr(
        "Three partial effects on wage: small for year, an arch for age, large steps for education."
    )
)

# %% effects-reading [markdown]
r"""
Read the vertical axes first, since they differ. From the lowest level to the highest, education moves the prediction by
{{ np.ptp(fit.partial_effect("education")["fit"]):.0f }} thousand dollars. Age moves it by
{{ np.ptp(fit.partial_effect("s(age, df=4)")["fit"]):.0f }}, and year by only
{{ np.ptp(fit.partial_effect("year")["fit"]):.0f }}. The confidence band is widest at the oldest ages, where the workers are few.
{{ assert data["age"][fit.partial_effect("s(age, df=4)")["se"].idxmax()] == 80 }}

These are differences between workers, not proof of what causes what. The table cannot tell what
a degree would do for one person.
"""

# %% diagnostics [markdown]
r"""
### What is left over?

Four plots of the residuals ask four questions. The numbers in them label the most extreme rows.
"""

# %%
fit.plot_residuals(alt=tr("Four residual plots. A group of high earners lies far above the rest."))

# %% diagnostics-reading [markdown]
r"""
- **Top left:** the trend is nearly flat, so no large bend is missing. But a band of high earners floats above the rest.
- **Top right:** normal errors would follow the line. The high earners leave it, so prediction intervals would mislead.
- **Bottom left:** the spread grows with the fitted value. That makes the standard errors less reliable. A logarithm of the response often helps.
- **Bottom right:** a row with both high leverage and a large residual would sway the fit. Red curves appear if one comes close; here none does.
{{ assert fit.residuals.abs().corr(fit.fitted) > 0.2 and fit.residuals.skew() > 1 and fit.leverages.max() < 0.1 }}
"""

# %% exercise-leak [markdown]
r"""
### Exercise 3: too good to be true?

The Wage data also have a column `logwage`. With `s(logwage)` as a predictor, the cross-validated RMSE
falls to {{ sk.cross_validate("wage ~ s(logwage)", data, model=sk.gam).rmse:.1f }}. What do you conclude?
Answer with a letter in quotes.

- **a.** This is the best model so far, and we should use it.
- **b.** The model is overfitted.
- **c.** The predictor gives the answer away, so the model is useless.
"""

# %%
too_good = ...
exercises.too_good.check(too_good)

# %% workbench [markdown]
r"""
## Your turn

The workbench below runs all these steps. It starts with the Wage data.

1. Press **Upload a file**. A copy is saved beside this notebook; on a school's server, mind personal data.
2. Check the overview: are the numbers numbers, and are the extremes possible?
3. Pick the response and the predictors, and press **Compare the models**. A yes-or-no response gets logistic models.
4. Read the pictures of each model, and copy the code at the bottom into a new cell.

If a message asks for an argument, or a large upload does not arrive, put the file beside the notebook and write, say,
`Workbench("my file.csv", decimal=",")`.
"""

# %%
bench = Workbench()
bench

# %% exercise-names [markdown]
r"""
### Exercise 4: awkward names

Real columns have names such as `car weight`. In a formula, such a name goes between backticks,
`` `car weight` ``, as in the workbench's code. Use `sk.lm` and the table `renamed` to fit fuel use as a natural
spline of weight, with `df=3`.
"""

# %%
renamed = cars.rename(columns={"litermil": "fuel (l/10 km)", "viktton": "car weight"})
awkward_fit = ...
exercises.awkward_fit.check(awkward_fit)

# %% recap [markdown]
r"""
## Recap

- Check what was read: the kind, the gaps and the extremes of every column.
- Compare a few models on the same rows and folds. If they are close, take the simpler one.
- Use only predictors that are known when the prediction is needed. If rows belong together, such as repeated measurements of one person, random folds flatter every model.
- Look at the partial effects and the residuals, and keep the code that made them.
- The more models you try, the more the winner's error owes to luck. For a figure to report, set test data aside before you start.

That is the end of the course. The [glossary](glossary.ipynb) has all its terms.
"""
