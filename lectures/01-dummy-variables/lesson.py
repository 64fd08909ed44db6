# %% title [markdown] slides="Stockholm 1"
r"""
# 1. Dummy variables

So far our predictors have been numbers. But a car also has a gearbox, manual or automatic, and we
cannot multiply "manual" by a slope. How does a categorical variable enter a regression, so that each
group gets its own line?

This lesson takes about 45 minutes and builds on [lesson 0](00-start-here.ipynb). Afterwards you can

- turn a category into a dummy variable, and interpret its coefficient,
- say what changes with the coding, and what does not,
- handle several levels without falling into the dummy trap,
- give each group its own slope.
"""

# %%
import numpy as np

import statkit as sk
from statkit.teaching.exercises import dummy_variables as exercises
from statkit.teaching.explorers import dummy_variables as explore
from statkit.teaching.lesson import BLACK, figure, scatter, tr, use_course_style

sk.set_language("en")
use_course_style()

# %% students [markdown] slides="Stockholm 2"
r"""
## Who gets good grades?

We want to predict an American student's grade point average, `GPA`, from the score on the `SAT`, a
college entrance test. The data are **synthetic**: they were generated to resemble those of the
Stockholm lecture, and describe no real students.
"""

# %%
gpa = sk.load_dataset("gpa")

fig, ax = figure(alt=tr("GPA against SAT score for 84 synthetic students. The cloud rises."))
scatter(ax, gpa["SAT"], gpa["GPA"], color=BLACK)
ax.set(xlabel=tr("SAT score"), ylabel=tr("GPA (synthetic data)"))
fig

# %% attendance [markdown] slides="Stockholm 2-3"
r"""
Among these {{ len(gpa) }} students, higher scores go with higher grades, though the spread is wide.
{{ assert gpa["SAT"].corr(gpa["GPA"]) > 0.5 }}

We know one more thing. The column `high_attendance` is `"yes"` for those who came to at least 75% of
the lectures, and `"no"` for the rest. We mark the two groups.
"""

# %%
high = gpa["high_attendance"] == "yes"

fig, ax = figure(alt=tr("The synthetic students by attendance. High attendance lies higher."))
explore.plot_groups(ax, gpa["SAT"], gpa["GPA"], high)
explore.label_students(ax)
fig

# %% two-clouds [markdown] slides="Stockholm 3"
r"""
At any one SAT score, the orange triangles tend to lie above the blue circles. A single line would
predict too little for one group and too much for the other.
{{ assert sk.lm("GPA ~ SAT", gpa).residuals[high].mean() > 0.1 }}

**Guess first:** for two students with the same SAT score, how large is the gap in GPA?
"""

# %% make-dummy [markdown] slides="Stockholm 4-5"
r"""
## From words to numbers

Least squares needs numbers. So we recode attendance as a dummy variable $D$, which is 1 for `"yes"`
and 0 for `"no"`. Here is one student of each kind. (Python counts rows from 0.)

```r
gpa <- read.csv("gpa.csv")  # first, in Python: gpa.to_csv("gpa.csv", index=False)
gpa$high_attendance_dummy <- as.numeric(gpa$high_attendance == "yes")
gpa[c(1, 16), ]
```
"""

# %%
gpa["high_attendance_dummy"] = np.where(high, 1, 0)
gpa.iloc[[0, 15]]

# %% by-hand [markdown] slides="Stockholm 6"
r"""
### Fit it by hand

From here on, the dummy is a predictor like any other:

$$
\widehat{\text{GPA}} = b_0 + b_1 \cdot \text{SAT} + b_2 \cdot D
$$

We set up one column for each coefficient: ones for the intercept, then SAT, then $D$. This table is
the design matrix. NumPy's `lstsq` finds the coefficients with the smallest SSE.
"""

# %%
ones, sat, d = np.ones(len(gpa)), gpa["SAT"], gpa["high_attendance_dummy"]
design = np.column_stack([ones, sat, d])
b0, b1, b2 = np.linalg.lstsq(design, gpa["GPA"], rcond=None)[0]
print(f"b0 = {b0:.3f}, b1 = {b1:.4f}, b2 = {b2:.3f}")

# %% library [markdown] slides="Stockholm 6"
r"""
### The same with a formula

In a formula, `+` adds a predictor. We could write `high_attendance_dummy`, but there is no need:
given a column of categories, `sk.lm` makes the dummy itself. It names it after the column and the
category that is coded 1.

```r
coef(lm(GPA ~ SAT + high_attendance_dummy, data = gpa))
coef(lm(GPA ~ SAT + high_attendance, data = gpa))
```
"""

# %%
fit = sk.lm("GPA ~ SAT + high_attendance", gpa)
fit.coef_table

# %% two-lines [markdown] slides="Stockholm 7, 10"
r"""
## One model, two lines

The estimates are those we found by hand. {{ assert np.allclose(fit.coef, [b0, b1, b2]) }}
As the data are synthetic, they match the lecture's only when rounded as here:
{{ assert [round(b0, 3), round(b1, 4), round(b2, 3)] == [0.644, 0.0014, 0.223] }}

$$
\widehat{\text{GPA}} = {{ b0:.3f }} + {{ b1:.4f }} \cdot \text{SAT} + {{ b2:.3f }} \cdot D
$$

With $D = 0$ the last term vanishes. With $D = 1$ it joins the intercept, which becomes $b_0 + b_2$.
The slope is $b_1$ in both cases, so the model is two parallel lines.
"""

# %%
ends = np.array([sat.min(), sat.max()])

fig, ax = figure(alt=tr("The synthetic students, with one of two parallel lines for each group."))
explore.plot_groups(ax, sat, gpa["GPA"], d)
explore.plot_lines(ax, ends, b0 + b1 * ends, b0 + b2 + b1 * ends)
explore.label_students(ax)
fig

# %% interpretation [markdown] slides="Stockholm 7-8"
r"""
The dashed line lies $b_2$ above the solid one. **At the same SAT score**, a student with high attendance
is predicted to have a GPA {{ b2:.3f }} higher. A dummy's coefficient always compares the group coded 1
with the group coded 0, the reference level.

The groups' mean GPAs differ by more, {{ gpa["GPA"][high].mean() - gpa["GPA"][~high].mean():.3f }},
since those who attend also have higher SAT scores. Neither number shows that attending *causes* better
grades: keen students may both attend more and study more.
{{ assert gpa["GPA"][high].mean() - gpa["GPA"][~high].mean() > b2 > 0 }}
{{ assert sat[high].mean() > sat[~high].mean() }}
"""

# %% exercise-prediction [markdown]
r"""
### Exercise 1: predict a GPA

A student scored 1900 on the SAT and came to 80% of the lectures. What GPA does the model predict?
"""

# %%
predicted_gpa = ...
exercises.predicted_gpa.check(predicted_gpa)

# %% flip [markdown] slides="Stockholm 8-9"
r"""
## Does the coding matter?

We could just as well have given the 1 to low attendance. **Guess first:** which of $b_0$, $b_1$ and $b_2$
would change? Would the lines move?

Choose "1 and 0" below, and then try the two odder codings. The grey band is the line
$b_0 + b_1 \cdot \text{SAT}$, and the red arrow is the step from $D = 0$ to $D = 1$.
"""

# %%
explore.flip_the_coding()

# %% flip-result [markdown] slides="Stockholm 9"
r"""
The two lines never move, so the predictions and $R^2$ stay the same. Only the description changes.
With the odd codings, $b_0$ belongs to neither group's line, which is why we prefer 0 and 1.
Here is the flipped model.

```r
gpa$low_attendance_dummy <- 1 - gpa$high_attendance_dummy
coef(lm(GPA ~ SAT + low_attendance_dummy, data = gpa))
```
"""

# %%
gpa["low_attendance_dummy"] = np.where(high, 0, 1)
flipped = sk.lm("GPA ~ SAT + low_attendance_dummy", gpa)
flipped.coef_table

# %% flip-reading [markdown] slides="Stockholm 9"
r"""
The intercept, {{ flipped.coef.iloc[0]:.3f }}, is now that of the upper line: the old $b_0 + b_2$. The dummy's
coefficient is {{ flipped.coef.iloc[2]:.3f }}. At the same SAT score, low attendance goes with a GPA that is
{{ b2:.3f }} *lower*: the same fact, told from the other side.
{{ assert np.allclose(flipped.coef, [b0 + b2, b1, -b2]) and np.allclose(flipped.fitted, fit.fitted) }}
{{ assert round(flipped.coef.iloc[0], 3) == 0.867 }}
"""

# %% gearbox [markdown] slides="Stockholm 1"
r"""
### Back to the gearbox

The cars of lesson 0 come with a ready-made dummy, `am`, which is 1 for a manual gearbox and 0 for an
automatic. We explain fuel use by horsepower and gearbox.
"""

# %%
cars = sk.load_dataset("cars")
parallel = sk.lm("litermil ~ hp + am", cars)
parallel.coef_table

# %% exercise-recode [markdown]
r"""
### Exercise 2: flip it in your head

At the same horsepower, manual cars use less fuel. The intercept is
{{ parallel.coef.iloc[0]:.2f }} and the dummy's coefficient {{ parallel.coef["am"]:.2f }}.
{{ assert parallel.coef["am"] < 0 }}

What would these two numbers be if *automatic* were coded 1? Give the intercept first.
"""

# %%
recoded = [..., ...]
exercises.recoded.check(recoded)

# %% levels [markdown]
r"""
## More than two levels

The cars have 3, 4 or 5 gears. Used as a number, `gear` would force the step from 3 to 4 gears to equal
the step from 4 to 5. **Guess first:** does fuel use keep falling with each added gear?
"""

# %%
means = cars.groupby("gear")["litermil"].mean()
means.round(3).to_frame().T

# %% levels-dummies [markdown]
r"""
It falls and then rises, which no straight line can do. {{ assert means[4] < means[5] < means[3] }}
So we treat the three values as categories, or *levels*, with one dummy for 4 gears and one for 5:

$$
\hat y = b_0 + b_1 D_4 + b_2 D_5
$$

A car with 3 gears has 0 in both. In general, $K$ levels need $K - 1$ dummies. In a formula, `factor`
says that a column of numbers holds categories.
"""

# %%
gears = sk.lm("litermil ~ factor(gear)", cars)
gears.coef_table

# %% reference [markdown]
r"""
### Choose the reference level

Compare with the means above. The intercept is the mean for 3 gears, and each other coefficient is a
difference from it: ${{ means[4]:.3f }} - {{ means[3]:.3f }} = {{ gears.coef.iloc[1]:.3f }}$.
{{ assert np.allclose(gears.coef, [means[3], means[4] - means[3], means[5] - means[3]]) }}

Below, the blue bars are the predictions, the dashed line is the intercept, and the red arrows are the
dummies' coefficients. **Guess first:** which reference level makes both coefficients positive?
"""

# %%
explore.choose_the_reference()

# %% relevel [markdown]
r"""
Again the predictions stand still, and only the comparisons change. The first level, in numerical or
alphabetical order, is the reference unless you pick another with `relevel`.

```r
cars <- transform(mtcars, litermil = 3.785 / 0.16 / mpg)
summary(lm(litermil ~ relevel(factor(gear), ref = "4"), data = cars))
```
"""

# %%
from_four = sk.lm('litermil ~ relevel(factor(gear), ref="4")', cars)
from_four.coef_table

# %% relevel-reading [markdown]
r"""
The p-value for 5 gears was {{ gears.coef_table["p_value"].iloc[2]:.2f }} and is now
{{ from_four.coef_table["p_value"].iloc[2]:.2f }}. There is no contradiction: the first compares 5 gears
with 3, and the second compares 5 with 4. So choose as reference the group that you want to compare
with, such as a control group.
{{ assert gears.coef_table["p_value"].iloc[2] < 0.05 < from_four.coef_table["p_value"].iloc[2] }}
"""

# %% exercise-levels [markdown]
r"""
### Exercise 3: three parallel lines

The column `cyl` is the number of cylinders: 4, 6 or 8. Fit a model of fuel use against weight, `viktton`,
with three parallel lines: one at its own, freely chosen height for each number of cylinders.
"""

# %%
cylinder_fit = ...
exercises.cylinder_fit.check(cylinder_fit)

# %% trap [markdown]
r"""
## The dummy trap

Why not give *every* level a dummy? Let us try it on the students, with $b_2$ for high attendance and
$b_3$ for low. **Guess first:** if we take some amount from the intercept and add it to both of
these, what happens to SSE?

In the code, `for` makes a *loop*: it runs the indented lines once for each value in the list `[0, 1, 100]`.
"""

# %%
both = np.column_stack([ones, sat, d, 1 - d])
for shift in [0, 1, 100]:
    b = np.array([b0 - shift, b1, b2 + shift, shift])
    sse = np.sum((gpa["GPA"] - both @ b) ** 2)
    print(f"b0 = {b[0]:7.3f}, b2 = {b[2]:7.3f}, b3 = {b[3]:7.3f}, SSE = {sse:.4f}")

# %% trap-result [markdown]
r"""
Nothing. (`both @ b` multiplies each column by its coefficient and adds up.) Every student has a 1 in
exactly one dummy, so the shift always cancels. {{ assert np.isclose(sse, fit.deviance) }}
The two dummies add up to the intercept's column of ones: this is exact collinearity. Infinitely many
sets of coefficients fit equally well, and least squares cannot choose.

If we ask for this model, `sk.lm` warns us and leaves the last dummy unestimated. R shows `NA` there.
"""

# %%
sk.lm("GPA ~ SAT + high_attendance_dummy + low_attendance_dummy", gpa).coef_table

# %% exercise-count [markdown]
r"""
### Exercise 4: count the coefficients

A café predicts its sales from the season (4 levels) and the day of the week (7 levels), with the
formula `sales ~ season + day`. How many coefficients does the model have, the intercept included?
"""

# %%
coefficient_count = ...
exercises.coefficient_count.check(coefficient_count)

# %% slopes [markdown]
r"""
## Separate slopes

A dummy shifts a line but cannot tilt it. Does extra horsepower, $x$, cost as much fuel with a manual
gearbox as with an automatic? To find out we add an interaction, the product of $x$ and $D$:

$$
\hat y = b_0 + b_1 x + b_2 D + b_3 x D
$$

With $D = 1$, the intercept is $b_0 + b_2$ and the slope is $b_1 + b_3$. So each group gets a line
entirely its own, and by hand we can simply fit the groups one at a time.
"""

# %%
automatic, manual = cars[cars["am"] == 0], cars[cars["am"] == 1]
line0 = np.polyfit(automatic["hp"], automatic["litermil"], 1)
line1 = np.polyfit(manual["hp"], manual["litermil"], 1)
span = np.array([cars["hp"].min(), cars["hp"].max()])

fig, ax = figure(alt=tr("Fuel use against horsepower. The automatic cars' line is the steeper."))
explore.plot_groups(ax, cars["hp"], cars["litermil"], cars["am"])
explore.plot_lines(ax, span, np.polyval(line0, span), np.polyval(line1, span))
explore.label_gearboxes(ax)
fig

# %% slopes-library [markdown]
r"""
Another 100 hp goes with {{ 100 * line0[0]:.2f }} more litres per 10 km for automatic cars, but only
{{ 100 * line1[0]:.2f }} for manual ones. {{ assert line0[0] > line1[0] > 0 }}
One formula fits both lines: `hp * am` is short for `hp + am + hp:am`, where `hp:am` is the product.

```r
summary(lm(litermil ~ hp * am, data = cars))
```
"""

# %%
separate = sk.lm("litermil ~ hp * am", cars)
separate.coef_table

# %% slopes-reading [markdown]
r"""
The row `hp:am` is $b_3$, the difference between the slopes. Take care with the row `am`: $b_2$ is now the
gap between the lines *at 0 hp*, where there are no cars. That it is near zero does not mean that the
gearbox is unimportant.
{{ assert np.allclose(separate.coef, [*line0[::-1], *(line1 - line0)[::-1]]) }}
{{ assert abs(separate.coef["am"]) < 0.01 }}
"""

# %% exercise-gap [markdown]
r"""
### Exercise 5: the gap between the lines

Two cars have 150 hp each. By `separate`, what is the predicted fuel use of the manual car minus that
of the automatic one?
"""

# %%
gap = ...
exercises.gap.check(gap)

# %% chance [markdown]
r"""
### Do the slopes really differ?

Our slopes differ by about {{ -100 * separate.coef["hp:am"]:.1f }} per 100 hp. Could that be chance? Below, the cars'
fuel use is simulated, so we decide the truth. It starts with a true difference of 0.

**Guess first:** can separate slopes ever give a larger SSE than parallel lines? Switch between the two.
Then keep separate slopes and draw again twenty times. How often do they differ as much as ours?
Last, set the true difference to 0.4 and see what parallel lines miss.
"""

# %%
explore.parallel_or_separate()

# %% chance-result [markdown]
r"""
Even when the true lines are parallel, chance gives a difference as large as ours about one time in ten.
The p-value of `hp:am`, {{ separate.coef_table["p_value"].iloc[3]:.2f }}, says the same: these
{{ len(cars) }} cars do not settle the question.
{{ assert 0.07 < separate.coef_table["p_value"].iloc[3] < 0.13 }}

Yet separate slopes never give a larger SSE, since $b_3 = 0$ is one of their options. So a better fit
does not prove that a model is better. {{ assert separate.deviance < parallel.deviance }}
"""

# %% recap [markdown]
r"""
## Recap

- A dummy is 1 for one category and 0 otherwise. Its coefficient is the difference from the reference level, with the other predictors held fixed.
- Another coding or reference level changes the coefficients, but not the predictions.
- With an intercept, $K$ levels need $K - 1$ dummies. One more is the dummy trap.
- `y ~ x + group` gives parallel lines, and `y ~ x * group` separate slopes.

Next: if more coefficients always fit at least as well, when should we stop? See [lesson 2](02-flexibility.ipynb).
"""
