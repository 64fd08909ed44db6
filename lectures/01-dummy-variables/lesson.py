# %% title [markdown] slides="Stockholm 1"
r"""
# 1. Dummy variables

So far our predictors have been numbers. But a car also has a gearbox, manual or automatic, and we
cannot multiply "manual" by a slope. How does a categorical variable enter a regression, so that each
group gets its own line?

**Time:** about 85 minutes, in two parts, and 10 more for the optional sections. **You need:** least squares, p-values and the Python of
[lesson 0](00-start-here.ipynb). One optional section uses matrices.

Afterwards you can

- turn a category into a dummy variable, and interpret its coefficient,
- explain how a confounder can create a difference between groups,
- handle several levels without falling into the dummy trap,
- give each group its own slope.
"""

# %% tags=["hide-input"]
# Run this cell first: it loads the tools.
import numpy as np
import pandas as pd

import statkit as sk
from statkit.teaching.exercises import dummy_variables as exercises
from statkit.teaching.explorers import dummy_variables as explore
from statkit.teaching.lesson import use_course_style

sk.set_language("en")
use_course_style()

# %% students [markdown] slides="Stockholm 2"
r"""
## Who gets good grades?

We want to predict an American student's grade point average, `GPA` (from 0 to 4), from the score on the `SAT`, a
college entrance test. Each point is a student: higher scores go with higher grades, though the spread
is wide. The data are **synthetic**: a computer made them, to resemble real students' results.
{{ assert sk.load_dataset("gpa")[["SAT", "GPA"]].corr().iloc[0, 1] > 0.5 }}
"""

# %% tags=["picture"]
explore.show_students()

# %% attendance [markdown] slides="Stockholm 3"
r"""
We know one more thing: who came to at least 75% of the lectures. Below, those students are orange
triangles, and the blue line belongs to the others.

**Guess first:** of two students with the same SAT score, how much higher is the GPA of the one with high
attendance? Drag the round handle up until the new line fits the triangles.
"""

# %% tags=["guess"]
explore.guess_the_gap()

# %% two-clouds [markdown] slides="Stockholm 3" tags=["conclusion"]
r"""
The gap is about 0.2. A single line would predict too little for one group and too much for the other,
so attendance belongs in the model.
{{ assert round(sk.lm("GPA ~ SAT + high_attendance", sk.load_dataset("gpa")).coef.iloc[2], 1) == 0.2 }}
"""

# %% make-dummy [markdown] slides="Stockholm 4-5"
r"""
## From words to numbers

Least squares needs numbers. So we recode attendance as a dummy variable $D$, which is 1 for `"yes"`
and 0 for `"no"`. `np.where(condition, a, b)` gives `a` where the condition holds, and `b` elsewhere.
`.iloc` picks rows by position.

```r
gpa <- read.csv("gpa.csv")  # first, in Python: gpa.to_csv("gpa.csv", index=False)
gpa$high_attendance_dummy <- as.numeric(gpa$high_attendance == "yes")
gpa[c(1, 16), ]
```
"""

# %%
gpa = sk.load_dataset("gpa")
high = gpa["high_attendance"] == "yes"
gpa["high_attendance_dummy"] = np.where(high, 1, 0)
gpa.iloc[[0, 15]]  # one student from each group

# %% means [markdown]
r"""
### Compare the groups by hand

Take the dummy as the only predictor. The line $\hat y = b_0 + b_1 D$ then predicts $b_0$ for one group and $b_0 + b_1$ for the other.
Least squares makes these the two groups' means, so the dummy's coefficient is simply their difference.
"""

# %%
x, y = gpa["SAT"], gpa["GPA"]
mean_gap = y[high].mean() - y[~high].mean()  # high minus low attendance
print(f"{mean_gap:.3f}")

# %% model [markdown] slides="Stockholm 6"
r"""
That is more than the gap in the picture, because those who attend also scored {{ x[high].mean() - x[~high].mean():.0f }} points higher on the SAT, on average.
To compare students with the *same* score, we need both predictors:
{{ assert np.isclose(mean_gap, sk.lm("GPA ~ high_attendance", gpa).coef.iloc[1]) and mean_gap > 0.27 }}

$$
\widehat{\text{GPA}} = b_0 + b_1 \cdot \text{SAT} + b_2 \cdot D
$$

With $D = 0$ the last term vanishes. With $D = 1$ the intercept becomes $b_0 + b_2$. So the model is two parallel lines.
"""

# %% library [markdown] slides="Stockholm 6"
r"""
### Fit it with a formula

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
b0, b1, b2 = fit.coef  # name the three estimates
fit.coef_table

# %% two-lines [markdown] slides="Stockholm 7, 10"
r"""
## One model, two lines

With the three estimates filled in, the model is:
{{ assert [round(b0, 3), round(b1, 4), round(b2, 3)] == [0.644, 0.0014, 0.223] }}

$$
\widehat{\text{GPA}} = {{ b0:.3f }} + {{ b1:.4f }} \cdot \text{SAT} + {{ b2:.3f }} \cdot D
$$
"""

# %% tags=["picture"]
explore.show_two_lines()

# %% interpretation [markdown] slides="Stockholm 7-8"
r"""
The dashed line lies $b_2$ above the solid one. **At the same SAT score**, a student with high attendance
is predicted to have a GPA {{ b2:.3f }} higher. A dummy's coefficient always compares the group coded 1
with the group coded 0, the reference level.

The rest of the {{ mean_gap:.3f }} between the groups' means goes with their different SAT scores.
{{ assert np.isclose(mean_gap, b2 + b1 * (x[high].mean() - x[~high].mean())) }}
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

We could just as well have given the 1 to low attendance, so let us fit that model too.

```r
gpa$low_attendance_dummy <- 1 - gpa$high_attendance_dummy
coef(lm(GPA ~ SAT + low_attendance_dummy, data = gpa))
```
"""

# %%
gpa["low_attendance_dummy"] = np.where(high, 0, 1)
flipped = sk.lm("GPA ~ SAT + low_attendance_dummy", gpa)

# %% flip-question [markdown]
r"""
The left panel has our first coding. The grey band is the line for $D = 0$, and the red arrow is $b_2$,
the step to $D = 1$.

**Guess first:** what changes when the 0 and the 1 change places?
"""

# %% tags=["guess"]
explore.guess_the_flip()

# %% flip-result [markdown] slides="Stockholm 9" tags=["conclusion"]
r"""
$$
\widehat{\text{GPA}} = {{ flipped.coef.iloc[0]:.3f }} + {{ b1:.4f }} \cdot \text{SAT} - {{ b2:.3f }} \cdot D
$$

The two lines stay where they were, and so do the predictions and $R^2$. But the intercept now belongs to
the upper line, and the step points down. Low attendance goes with a GPA that is {{ b2:.3f }} *lower*:
the same fact, told from the other side.
{{ assert np.allclose(flipped.coef, [b0 + b2, b1, -b2]) and np.allclose(flipped.fitted, fit.fitted) }}
{{ assert round(flipped.coef.iloc[0], 3) == 0.867 }}
"""

# %% gearbox [markdown] slides="Stockholm 1"
r"""
### Back to the gearbox

The cars of lesson 0 come with a ready-made dummy, `am`, which is 1 for a manual gearbox and 0 for an
automatic. We explain `litermil`, the fuel use in litres per 10 km, by horsepower and gearbox.
"""

# %%
cars = sk.load_dataset("cars")
parallel = sk.lm("litermil ~ hp + am", cars)
parallel.coef_table

# %% exercise-recode [markdown]
r"""
### Exercise 2: flip it in your head

The intercept is {{ parallel.coef.iloc[0]:.2f }} and the dummy's coefficient {{ parallel.coef["am"]:.2f }}.
What would these two numbers be if *automatic* were coded 1? Give the intercept first.
"""

# %%
recoded = [..., ...]
exercises.recoded.check(recoded)

# %% break [markdown]
r"""
## A good place to stop

A dummy gives each of two groups its own line, and its coefficient is the gap between the lines. The coding changes the coefficients, but not
the predictions. Part 2 asks what such a gap proves, and goes on to more groups and to separate slopes.

To go on later, save, open the lesson again and continue from the next cell. If you get a `NameError`, choose **Run ▸ Run All Cells**.
"""

# %% confounding [markdown]
r"""
## Does a manual gearbox save fuel?

At the same horsepower, the manual cars use {{ -parallel.coef["am"]:.2f }} litres per 10 km less, and the p-value is
{{ parallel.coef_table["p_value"]["am"]:.4f }}. But the two groups may differ in other ways. We add weight to the model, so
that `am` compares cars of the same horsepower *and* weight. {{ assert parallel.coef["am"] < 0 }}
"""

# %%
adjusted = sk.lm("litermil ~ hp + am + viktton", cars)

# %% confounding-question [markdown]
r"""
The left panel shows the cars by weight. The right one shows the coefficient of `am`, with its 95%
confidence interval: the values that agree with the data.

**Guess first:** what is the coefficient once weight is in the model?
"""

# %% tags=["guess"]
explore.guess_the_gearbox()

# %% confounding-result [markdown] tags=["conclusion"]
r"""
It all but vanishes: `adjusted.coef_table` gives {{ adjusted.coef["am"]:.3f }}, with a p-value of {{ adjusted.coef_table["p_value"]["am"]:.2f }}.
The manual cars are the light ones, and light cars use less fuel. While weight was left out, `am` got the
credit for it. That does not prove that the gearbox has no effect, for the interval runs from
{{ adjusted.confint().loc["am"].iloc[0]:.2f }} to {{ adjusted.confint().loc["am"].iloc[1]:.2f }}.
{{ assert abs(adjusted.coef["am"]) < 0.02 and cars["am"].corr(cars["viktton"]) < -0.6 }}
"""

# %% confounding-reading [markdown]
r"""
### Confounding

A confounder is a variable that influences both the response and which group a case belongs to. (What the group
itself brings about, such as knowledge gained at the lectures, is no confounder but part of its effect.)
A coefficient holds fixed only what is in the model, and a small p-value is no protection against
what is left out.

So our students do not show that attending *causes* better grades: keen students may both attend more
and study more. Drawing lots for the groups would guard even against confounders that nobody has measured.
"""

# %% exercise-confounder [markdown]
r"""
### Exercise 3: find the confounder

In a company, those who cycle to work have fewer sick days than the others. We want to know how much of that is due to the cycling.
Which of these could be a confounder? Answer with a letter in quotes, such as `"b"`.

- **a.** A chronic illness, which some had before they chose how to travel.
- **b.** The fitness that the cyclists gain on their way to work.
- **c.** A cold that strikes cyclists and others alike, at random.
"""

# %%
confounder = ...
exercises.confounder.check(confounder)

# %% exercise-words [markdown]
r"""
### Exercise 4: say it in words

A magazine sees our model of horsepower and gearbox, and writes: "Choose a manual gearbox, and save {{ -parallel.coef["am"]:.2f }} litres per 10 km."
Explain in two sentences what that number compares, and why the advice does not follow.
"""

# %%
# Write your two sentences between the triple quotes.
my_answer = """

"""

# %% words-answer [markdown]
r"""
<details>
<summary>Write first, then compare with a model answer</summary>

The number compares manual and automatic cars of the same horsepower, but not of the same weight.
The manual cars are lighter, and at the same weight the difference all but vanishes, so the saving may well be due to the weight.

</details>
"""

# %% levels [markdown]
r"""
## More than two levels

The cars have 3, 4 or 5 gears. Used as a number, `gear` would force the step from 3 to 4 gears to equal
the step from 4 to 5. So we treat the three values as categories, or *levels*, with one dummy for 4
gears and one for 5. A car with 3 gears has 0 in both.

In general, $K$ levels need $K - 1$ dummies. In a formula, `factor`
says that a column of numbers holds categories.
"""

# %%
gears = sk.lm("litermil ~ factor(gear)", cars)
gears.coef_table

# %% reference [markdown]
r"""
### Choose the reference level

Below, the blue bars are the groups' means, which are the model's predictions. The dashed line is the
intercept, and the red arrows are the dummies' coefficients. Find the reference level that makes both
coefficients positive.
{{ assert np.allclose(gears.fitted, cars.groupby("gear")["litermil"].transform("mean")) }}
"""

# %% tags=["explorer"]
explore.choose_the_reference()

# %% relevel [markdown]
r"""
Again the predictions stand still, and only the comparisons change. Each p-value, too, compares a level with
the reference, so choose one that you want to compare with, such as a control group. The first level is
the reference unless you write, say, `relevel(factor(gear), ref=4)` in the formula.
{{ assert sk.lm("litermil ~ relevel(factor(gear), ref=4)", cars).coef.min() > 0 }}

```r
cars <- transform(mtcars, litermil = 3.785 / 0.16 / mpg, viktton = 0.45359237 * wt)
summary(lm(litermil ~ relevel(factor(gear), ref = "4"), data = cars))
```
"""

# %% exercise-levels [markdown]
r"""
### Exercise 5: three parallel lines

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
$b_3$ for low. We take some amount from the intercept, add it to both of these, and compute SSE.
"""

# %%
for shift in [0, 1, 100]:
    # each student gets exactly one of the two dummies' coefficients
    step = np.where(high, b2 + shift, shift)
    predicted = (b0 - shift) + b1 * x + step
    sse = np.sum((y - predicted) ** 2)
    print(f"b0 = {b0 - shift:.3f}, b3 = {shift}, SSE = {sse:.4f}")

# %% trap-result [markdown]
r"""
The shift always cancels, since the two dummies add up to 1 for every student.
{{ assert np.isclose(sse, fit.deviance) }}
This is exact collinearity: infinitely many sets of coefficients fit equally well, and least squares
cannot choose. To give every level a dummy beside the intercept is therefore called the dummy trap. Given such a model, `sk.lm` warns us and leaves the last dummy unestimated, as R does.
"""

# %% exercise-count [markdown]
r"""
### Exercise 6: count the coefficients

A café predicts its sales from the season (4 levels) and the day of the week (7 levels), with the
formula `sales ~ season + day`. How many coefficients does the model have, the intercept included?
"""

# %%
coefficient_count = ...
exercises.coefficient_count.check(coefficient_count)

# %% slopes [markdown]
r"""
## Separate slopes

A dummy shifts a line but cannot tilt it. To let horsepower, $x$, have a different slope for each
gearbox, we add an interaction, the product of $x$ and $D$:

$$
\hat y = b_0 + b_1 x + b_2 D + b_3 x D
$$

With $D = 1$, the intercept is $b_0 + b_2$ and the slope is $b_1 + b_3$. In a formula, `hp * am` is short for
`hp + am + hp:am`, where `hp:am` is the product.

```r
summary(lm(litermil ~ hp * am, data = cars))
```
"""

# %%
separate = sk.lm("litermil ~ hp * am", cars)
separate.coef_table

# %% tags=["picture"]
explore.show_separate_slopes()

# %% slopes-reading [markdown]
r"""
In this sample, another 100 hp goes with {{ 100 * separate.coef["hp"]:.1f }} more litres per 10 km for automatic cars, and
{{ 100 * (separate.coef["hp"] + separate.coef["hp:am"]):.1f }} for manual ones. The row `hp:am` is the difference, $b_3$. Its p-value is
{{ separate.coef_table["p_value"]["hp:am"]:.3f }}, so **the difference may be chance**: these cars do not show that the true slopes differ.
And since weight is left out, a difference could not be read as an effect of the gearbox.
{{ assert separate.coef["hp:am"] < 0 and separate.coef_table["p_value"]["hp:am"] > 0.05 }}

Take care with the row `am`: $b_2$ is now the gap between the lines *at 0 hp*, where there are no cars.
"""

# %% exercise-gap [markdown]
r"""
### Exercise 7: the gap between the lines

Two cars have 150 hp each. By `separate`, what is the predicted fuel use of the manual car minus that
of the automatic one? Use the unrounded coefficients.
"""

# %%
gap = ...
exercises.gap.check(gap)

# %% chance [markdown] tags=["optional"]
r"""
## Do the slopes really differ?

Our slopes differ by {{ -100 * separate.coef["hp:am"]:.1f }} per 100 hp. Could that be chance? Below, the cars'
fuel use is simulated, and the true difference starts at 0.

Switch between parallel lines and separate slopes, and watch SSE. Then keep separate slopes and draw
again twenty times. How often do they differ as much as ours?
"""

# %% tags=["explorer"]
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

# %% by-hand [markdown] tags=["optional"]
r"""
## Parallel lines by hand

How did `sk.lm` find the students' two lines? Each passes through the means of its own group. So their common slope comes from the
formula of lesson 0, with each student measured from those means. The two intercepts then follow.
"""

# %%
# deviations from the means of the student's own group
dx = x - np.where(high, x[high].mean(), x[~high].mean())
dy = y - np.where(high, y[high].mean(), y[~high].mean())
b1 = np.sum(dx * dy) / np.sum(dx**2)  # the common slope
b0 = y[~high].mean() - b1 * x[~high].mean()  # intercept when D = 0
b2 = y[high].mean() - b1 * x[high].mean() - b0  # gap between the lines
print(f"b0 = {b0:.3f}, b1 = {b1:.4f}, b2 = {b2:.3f}")

# %% design [markdown] tags=["optional"]
r"""
## The design matrix

Any linear model is fitted in the same way. We set up a matrix $X$ with one column for each coefficient:
for the students, ones for the intercept, then SAT, then $D$. This is the design matrix, and the
coefficients with the smallest SSE solve

$$
X^\top X b = X^\top y.
$$

In the code, `np.column_stack` puts columns side by side, `.T` transposes and `@` multiplies matrices.
"""

# %%
X = np.column_stack([np.ones(len(gpa)), x, high])  # the design matrix
b = np.linalg.solve(X.T @ X, X.T @ y)  # solve for b
print(f"b0 = {b[0]:.3f}, b1 = {b[1]:.4f}, b2 = {b[2]:.3f}")

# %% recap [markdown]
r"""
## Recap

- A dummy is 1 for one category and 0 otherwise. Its coefficient is the difference from the reference level, with the model's other predictors held fixed.
- A confounder that is left out can create or hide such a difference.
- Another coding or reference level changes the coefficients, but not the predictions.
- With an intercept, $K$ levels need $K - 1$ dummies. One more is the dummy trap.
- `y ~ x + group` gives parallel lines, and `y ~ x * group` separate slopes.

Next: we can now build many models for the same data. How do we choose one? See [lesson 2](02-flexibility.ipynb).
"""
