# %% title [markdown]
r"""
# 10. Additive models

So far our curves have followed wage against age alone. But wages also depend on education, and they
rise from year to year. Can each predictor have its own curve, all in one model?

**Time:** about 90 minutes, in two parts, and 11 more for the optional sections. **You need:** dummy variables and interactions ([lesson 1](01-dummy-variables.ipynb)),
cross-validation ([4](04-cross-validation.ipynb)), the F test ([5](05-polynomials.ipynb)), and the curves of lessons
[7](07-splines.ipynb), [8](08-smoothing-splines.ipynb) and [9](09-local-regression.ipynb).

Afterwards you can

- fit an additive model and read its pictures,
- carry out backfitting by hand,
- test whether a predictor needs a curve or just a line,
- let the data choose how smooth each curve is,
- say what an additive model cannot show, and what to do then.
"""

# %% tags=["hide-input"]
# Run this cell first: it loads the tools.
import numpy as np
import pandas as pd

import statkit as sk
from statkit.teaching.exercises import additive_models as exercises
from statkit.teaching.explorers import additive_models as explore
from statkit.teaching.lesson import use_course_style

sk.set_language("en")
use_course_style()

# %% model [markdown] slides="Seoul 38"
r"""
## One curve for each predictor

Multiple regression adds up straight lines, $\beta_j x_j$. An additive model adds up curves:

$$
y_i = \beta_0 + f_1(x_{i1}) + \dots + f_p(x_{ip}) + \varepsilon_i
$$

It is the simplest generalised additive model, or GAM. For our 3,000 men we take
$f_1(\text{year}) + f_2(\text{age}) + f_3(\text{education})$. Education is a category, so $f_3$ is one number
for each of its five levels. As before, a `wage` of 100 means 100,000 dollars a year.
{{ assert len(sk.load_dataset("wage")) == 3000 }}
"""

# %% big-linear [markdown] slides="Seoul 41"
r"""
### With basis functions, it is one big linear model

A natural spline is a weighted sum of basis functions. Put the 4 columns for year, the 5 for age and the
4 dummy variables beside the intercept, and least squares fits all 14 coefficients at once.

```r
library(ISLR)
library(gam)
gam1 <- lm(wage ~ ns(year, 4) + ns(age, 5) + education, data = Wage)
```
"""

# %%
wage = sk.load_dataset("wage")
gam1 = sk.lm("wage ~ ns(year, 4) + ns(age, 5) + education", wage)

# %% effect-by-hand [markdown]
r"""
To get $f_2$, multiply the five age columns by their coefficients and add. We could move any constant
from $f_2$ to $\beta_0$ without changing the fit, so we agree that each $f_j$ has mean zero in the
data. Then $\hat\beta_0 = \bar y$. The centred term is called a partial effect.
{{ assert len(gam1.coef) == 14 }}
"""

# %%
columns = gam1.design_matrix.filter(like="age")  # the five age columns
b = gam1.coef.filter(like="age")  # their coefficients
by_hand = (columns * b).sum(axis=1)  # multiply, and add within each row
by_hand = by_hand - by_hand.mean()  # centre

effect = gam1.partial_effect("ns(age, 5)")["fit"]  # the library's way
print(f"{by_hand[0]:.3f} = {effect[0]:.3f}")  # the first man, aged 18

# %% plot-natural [markdown] slides="Seoul 39, 44"
r"""
`gam1.plot()` draws the partial effects. Each panel shows how the predicted wage moves with one predictor
*while the other two are held fixed*. Bands and bars are 95% confidence intervals. They are *pointwise*: each holds for one
value at a time, not for the whole curve. The ticks
along the bottom mark where there are data.
{{ assert np.allclose(by_hand, effect) and wage["age"][0] == 18 }}

```r
par(mfrow = c(1, 3))
plot.Gam(gam1, se = TRUE, col = "red")  # called plot.gam in older versions
```
"""

# %% tags=["picture"]
explore.show_natural_splines()

# %% read-effects [markdown] slides="Seoul 39, 44"
r"""
Wages rise steeply until about 40, stay level, and fall after 60. They rise with each level of education.
These are comparisons between different men, not proof of what causes what.
{{ assert (np.diff([0, *gam1.coef.filter(like="education")]) > 0).all() }}

### A prediction is a sum

Each panel above has its own scale. Below they share one, and year turns out to matter little: its effect
spans about 8,000 dollars, against 40,000 for age and 60,000 for education.
{{ assert [float(f"{np.ptp(gam1.partial_effect(term)['fit']):.1g}") for term in gam1.terms] == [8, 40, 60] }}

A prediction is the mean wage plus one reading from each panel. Drag the three handles to find the man with the
highest predicted wage. Notice that moving one handle never changes the other two readings.
"""

# %% tags=["explorer"]
explore.add_up_the_effects()

# %% exercise-gap [markdown]
r"""
### Exercise 1: twenty years apart

Two men, aged 45 and 25, are surveyed in the same year and have the same education. You are not told which year or
which education. According to `gam1`, how much higher is the older one's `wage`? Both `predict` and
`partial_effect` take new values, such as `{"age": [30, 60]}`.
"""

# %%
age_gap = ...
exercises.age_gap.check(age_gap)

# %% backfitting [markdown] slides="Seoul 39"
r"""
## Backfitting

Smoothing splines and local regression are not least squares on a few columns, and we have used them on
one predictor at a time. Could we simply smooth $y$ against each predictor, and add the curves?

We try it on simulated data, where $y = f_1(x_1) + f_2(x_2) + \varepsilon$. The left panel shows that the predictors
are strongly correlated, and the others show the true curves.

**Guess first:** we smooth $y$ against $x_1$ alone. How does the estimate compare with the true $f_1$?
"""

# %% tags=["guess"]
explore.guess_the_first_step()

# %% first-step [markdown] tags=["conclusion"]
r"""
It rises too much. Where $x_1$ is large, so is $x_2$, and the curve picks up the effects of both.
Here $x_2$ is a confounder, just as weight was for the gearbox in lesson 1.
"""

# %% partial-residual [markdown] slides="Seoul 39"
r"""
### One term at a time

If we knew all the other terms, we could subtract them, and smooth what is left against $x_j$.
What is left is the partial residual:

$$
r_{ij} = y_i - \hat\beta_0 - \sum_{k \ne j} \hat f_k(x_{ik})
$$

We do not know them, so backfitting starts with every $\hat f_j = 0$ and refits one term at a time,
holding the others fixed. One turn for each term is a *sweep*.
"""

# %% exercise-partial [markdown]
r"""
### Exercise 2: the partial residual

Complete the function, so that it returns the partial residuals for term `j`. `b0` is the intercept, and the array `f`
has one row for each observation and one column for each term. `f[:, j]` is column `j`.
"""


# %%
def partial_residual(y, b0, f, j):
    return ...


exercises.partial_residual.check(partial_residual)

# %% steps [markdown] slides="Seoul 39"
r"""
### Step by step

Here are the simulated data again. Each step refits one curve to the grey partial residuals in its panel,
which changes the points in the other panel. Step forward until both curves settle. Then set the correlation
to 0 and start again.
"""

# %% tags=["explorer"]
explore.backfitting_steps()

# %% steps-result [markdown]
r"""
At correlation 0.9 it takes more than 20 steps, and at 0 about 4. Notice that SSE is low long before the
curves are right. With strongly correlated predictors, the data tell us the *sum* of the curves much better than
how to split it.
"""

# %% backfitting-by-hand [markdown] slides="Seoul 39"
r"""
### Backfitting the wages by hand

Year and age each get a smoothing spline. For education, smoothing means taking the mean within each level.
"""

# %%
y = wage["wage"] - wage["wage"].mean()  # take out the intercept
f_year = f_age = f_education = 0
work = wage.copy()

for sweep in range(1, 7):
    work["r"] = y - f_age - f_education  # partial residuals for year
    f_year = sk.smooth_spline("r ~ year", work, df=5).fitted
    work["r"] = y - f_year - f_education  # for age
    f_age = sk.smooth_spline("r ~ age", work, df=6).fitted
    work["r"] = y - f_year - f_age  # for education
    f_education = sk.lm("r ~ education", work).fitted
    sse = np.sum((y - f_year - f_age - f_education) ** 2)
    print(f"{sweep}: SSE = {sse:.0f}")

# %% library [markdown] slides="Seoul 41" source="statkit.methods.backfitting.sweeps"
r"""
These predictors are only weakly related, so a handful of sweeps gives convergence. SSE need not fall in every
sweep, since a smoothing spline minimises SSE *plus* a penalty.
{{ assert abs(wage["year"].corr(wage["age"])) < 0.1 and sk.lm("age ~ education", wage).r_squared < 0.05 }}

### The same in one line

`sk.gam` does the backfitting, and `s(age, 5)` asks for a smoothing spline. The 5 is the *term's* degrees of freedom,
intercept not counted. `smooth_spline` counts the intercept too, which is why we wrote `df=6` above.
The library's loop, in the fold-out, saves sweeps by fitting all straight-line parts at once.

```r
gam.m3 <- gam(wage ~ s(year, 4) + s(age, 5) + education, data = Wage)
preds <- predict(gam.m3, newdata = Wage)
```
"""

# %%
gam_m3 = sk.gam("wage ~ s(year, 4) + s(age, 5) + education", wage)
preds = gam_m3.predict(wage)
print(f"SSE = {np.sum((wage['wage'] - preds) ** 2):.0f}")

# %% plot-smooth [markdown] slides="Seoul 39, 42-43"
r"""
The SSE is the one we reached by hand. The partial effects, from `gam_m3.plot()`, are almost those that the natural
splines gave: the two models' fitted values typically differ by less than 1,500 dollars.
{{ assert abs(sse - gam_m3.deviance) < 0.5 and np.isclose(np.sum((wage["wage"] - preds) ** 2), gam_m3.deviance) }}
{{ assert np.std(gam_m3.fitted - gam1.fitted) < 1.5 }}

```r
par(mfrow = c(1, 3))
plot(gam.m3, se = TRUE, col = "blue")
```
"""

# %% tags=["picture"]
explore.show_smoothing_splines()

# %% break [markdown]
r"""
## A good place to stop

An additive model predicts with the mean plus one partial effect for each predictor. Backfitting finds the effects
by smoothing partial residuals, one term at a time. Part 2 asks how much each curve should bend, and what a sum cannot show.

To go on later, open the lesson again and continue from the next cell.
"""

# %% summary [markdown] slides="Seoul 42-43"
r"""
## Line or curve?

Could a straight line replace the curve for year? The band cannot settle that, since it holds for one year at a
time. We need the tests in the summary.

```r
summary(gam.m3)  # the iteration count and some last digits differ from ours
```
"""

# %%
gam_m3.summary()

# %% read-summary [markdown] slides="Seoul 42"
r"""
- The **first** table asks whether each whole term is needed, given the others. All three are. {{ assert (gam_m3.term_table["p_value"] < 0.01).all() }}
- Further down, each curve is split into a line and a nonlinear part. The **parametric** table tests the lines and the dummies, each after those above it. {{ assert (gam_m3.parametric_table["p_value"].dropna() < 1e-4).all() }}
- The **nonparametric** table tests the nonlinear parts. Age clearly has one ($F = {{ gam_m3.nonparametric_table["statistic"].iloc[1]:.1f }}$), but there is no evidence that year does ($p = {{ gam_m3.nonparametric_table["p_value"].iloc[0]:.2f }}$). {{ assert gam_m3.nonparametric_table["p_value"].iloc[0] > 0.3 }}
- The deviance is here simply SSE. The model uses 1 + 4 + 5 + 4 = 14 degrees of freedom, which leaves {{ gam_m3.df_residual:.0f }}. SSE divided by those is the dispersion, {{ gam_m3.dispersion:.2f }}, which estimates the variance of the noise. {{ assert round(gam_m3.df, 2) == 14 }}
"""

# %% anova [markdown] slides="Seoul 45"
r"""
### Three models for year

We can also compare nested models: without year, with a line, and with a curve. Each row's F test asks
whether that model improves on the one above. With smoothers in the models, the p-values are approximate.

```r
gam.m1 <- gam(wage ~ s(age, 5) + education, data = Wage)
gam.m2 <- gam(wage ~ year + s(age, 5) + education, data = Wage)
anova(gam.m1, gam.m2, gam.m3, test = "F")
```
"""

# %%
gam_m1 = sk.gam("wage ~ s(age, 5) + education", wage)
gam_m2 = sk.gam("wage ~ year + s(age, 5) + education", wage)
tests = sk.anova(gam_m1, gam_m2, gam_m3)
tests

# %% read-anova [markdown] slides="Seoul 45"
r"""
The line in year lowers the deviance far more than chance would ($F = {{ tests["statistic"].iloc[1]:.3f }}$,
$p = {{ tests["p_value"].iloc[1]:.5f }}$). The curve raises the term's degrees of freedom from 1 to 4, and gains
about what chance would ($F = {{ tests["statistic"].iloc[2]:.3f }}$, $p = {{ tests["p_value"].iloc[2]:.2f }}$).
We prefer `gam_m2`, where wages rise by about 1,200 dollars a year.
{{ assert tests["p_value"].iloc[1] < 0.001 and tests["p_value"].iloc[2] > 0.3 and round(gam_m2.coef["year"], 1) == 1.2 }}
"""

# %% exercise-test [markdown]
r"""
### Exercise 3: does age need its curve?

A colleague accepts `gam_m2`, except that she thinks a straight line would do for age too.
Choose the two models whose comparison tests her claim. What is the F statistic? Give two decimals.
"""

# %%
f_for_age = ...
exercises.f_for_age.check(f_for_age)

# %% choose [markdown]
r"""
## Let the data choose

Why 4 and 5 degrees of freedom? We simply picked them. Cross-validation could choose, as in lesson 8,
but ten values for each of two terms already make a hundred models.

Leave the number out, and `sk.gam` chooses every term's $\lambda$ at once, by a rule called **REML**. It takes the
$\lambda$ that makes our data most likely. A large $\lambda$ expects a nearly straight curve, so a clear bend in the data speaks against it.
A small one spreads its probability over all kinds of curves, which leaves little for ours.

```r
mgcv::gam(wage ~ s(year, bs = "cr", k = 7) + s(age, bs = "cr") + education,
          data = Wage, method = "REML")
```
"""

# %%
gam_auto = sk.gam("wage ~ s(year) + s(age) + education", wage)
gam_auto.term_table

# %% read-choose [markdown]
r"""
Age gets {{ gam_auto.term_table["df"].iloc[1]:.1f }} degrees of freedom, close to our 5. Year gets only
{{ gam_auto.term_table["df"].iloc[0]:.1f }}, which is nearly a straight line. The F tests said the same, but took three models.
{{ assert abs(gam_auto.term_table["df"].iloc[1] - 5) < 0.5 and gam_auto.term_table["df"].iloc[0] < 1.5 }}

Too many degrees of freedom add variance, which the band shows. Too few add bias ([lesson 2](02-flexibility.ipynb)), which it does not show.
Here is a model for the number of bikes rented in Seoul from 6 to 7 pm, with only 2 degrees of freedom for temperature.
"""

# %%
hours = sk.load_dataset("seoul_bikes")
evenings = hours.query("open == 'yes' and hour == 18")
stiff = sk.gam("bikes ~ s(temperature, 2) + s(humidity)", evenings)
print(stiff.cautions[0])

# %% exercise-heat [markdown]
r"""
### Exercise 4: too hot to cycle?

The model `stiff` predicts more bikes at 35 °C than at 25 °C, but it comes with a caution. Mend the model, and
look at its `plot()`. How many *fewer* bikes does yours predict at 35 °C than at 25 °C, at the same humidity?
{{ assert stiff.predict({"temperature": [25, 35], "humidity": [50, 50]}).is_monotonic_increasing }}
"""

# %%
lost_to_heat = ...
exercises.lost_to_heat.check(lost_to_heat)

# %% exercise-words [markdown]
r"""
### Exercise 5: tell the bike company

Write two sentences. What does your model say about temperature, and why did `stiff` say something else?
"""

# %%
# Write your two sentences between the quotation marks.
my_answer = """

"""

# %% model-answer [markdown]
r"""
<details>
<summary>Write first, then open a model answer</summary>

Among evenings with the same humidity, rentals rise with the temperature up to about 25 °C, and fall when it is hotter.
With 2 degrees of freedom the curve could not turn that sharply, so the many cooler evenings decided its direction.

Did you say both where the curve turns and what is held fixed?

</details>
"""

# %% local [markdown] slides="Seoul 45-46"
r"""
## Any smoother will do

Backfitting only asks each term to smooth its partial residuals, so we can mix methods.
`lo` is local linear regression. As in R, its span is a share of the *distinct ages*, not of the men as in `loess`.

```r
gam.lo <- gam(wage ~ s(year, df = 4) + lo(age, span = 0.7) + education,
              data = Wage)
par(mfrow = c(1, 3))
plot(gam.lo, se = TRUE, col = "green")
```
"""

# %%
gam_lo = sk.gam("wage ~ s(year, df=4) + lo(age, span=0.7) + education", wage)

# %% tags=["picture"]
explore.show_local_regression()

# %% read-local [markdown] slides="Seoul 46"
r"""
Year and education look as before. The age curve is a plainer arch, since this wide span gives the term
{{ gam_lo.df - 9:.1f }} degrees of freedom instead of 5. The deviance rises to {{ gam_lo.deviance:.0f }}.
{{ assert gam_lo.df < gam_m3.df and gam_lo.deviance > gam_m3.deviance }}
"""

# %% other-curve [markdown] slides="Seoul 40"
r"""
## What adding cannot do

In exercise 1 the gap between two ages was the same for every education. That was an assumption, not a finding.
To check it, we give each level its own curve, by writing `ns(age, 5) * education` in the formula.
The picture shows the high-school curve for 2006, and one point on the curve for an advanced degree.

**Guess first:** sketch the rest of that curve, from 25 to 65.
"""

# %% tags=["guess"]
explore.guess_the_other_curve()

# %% not-parallel [markdown] tags=["conclusion"]
r"""
The gap grows from about 34,000 dollars at 30 to about 62,000 at 45. Below 30 the band is too wide to tell:
only two men of 25 have an advanced degree. The effect of age seems to depend on education, which is an interaction.
An additive model has none, so its curves are always parallel. An F test tells whether chance could explain the difference.
{{ assert len(wage.query("age == 25 and education == '5. Advanced Degree'")) == 2 }}
"""

# %%
own_curves = sk.lm("wage ~ ns(year, 4) + ns(age, 5) * education", wage)
interaction = sk.anova(gam1, own_curves).iloc[1]
print(f"F = {interaction['statistic']:.2f}, p = {interaction['p_value']:.5f}")

# %% read-interaction [markdown]
r"""
With so small a p-value, chance is a poor explanation: the curves are not parallel. {{ assert interaction["p_value"] < 1e-4 }}
"""

# %% parallel [markdown] tags=["optional"]
r"""
### How wrong are parallel curves?

Below are the curves of `gam1` for 2006.
Drag the black bar along the ages, and read the gap. Then tick the box and drag again. At which ages is the
additive model most misleading?
"""

# %% tags=["explorer"]
explore.parallel_curves()

# %% surface [markdown] slides="Seoul 40, 46-47"
r"""
## A surface for two predictors

For an interaction between two *numbers*, we replace their two curves by one surface,
$f(x_1, x_2)$. Local regression can fit it, and the other terms are added as before.

```r
# R warns here about the size of its workspace
gam.lo.i <- gam(wage ~ lo(year, age, span = 0.5) + education, data = Wage)
deviance(gam.lo.i)  # 3688928: R's surface is close to ours, not identical
par(mfrow = c(1, 2))
plot(gam.lo.i)  # needs the package interp, or akima in older versions
```
"""

# %%
gam_lo_i = sk.gam("wage ~ lo(year, age, span=0.5) + education", wage)

# %% tags=["picture"]
explore.show_surface()

# %% read-surface [markdown] slides="Seoul 47"
r"""
The height of the surface is the joint effect of year and age: a ridge over middle age that
rises gently with the years. On the right is education, much as before.
{{ assert abs(gam_lo_i.deviance / 3688928 - 1) < 2e-4 }}
"""

# %% exercise-peak [markdown]
r"""
### Exercise 6: a later peak

You suspect that wages peak at different ages for different levels of education.
Which model could show it? Answer with a letter in quotes.

- **a.** `wage ~ year + s(age, 20) + education`
- **b.** `wage ~ lo(year, age) + education`
- **c.** `wage ~ year + ns(age, 5) * education`
"""

# %%
later_peak = ...
exercises.later_peak.check(later_peak)

# %% slice [markdown] tags=["optional"]
r"""
### Did wages rise equally at all ages?

On the left below is the surface from above, as on a map: each contour joins points of equal height. The red line
cuts it at one age, and the right panel shows the rise along that cut. In an additive model, every cut would give
the dashed line. Drag the cut, and find the ages that gained most and least.
"""

# %% tags=["explorer"]
explore.slice_the_surface()

# %% surface-worth [markdown]
r"""
Over the years, the surface rises by about 10,000 dollars for men of 35 to 45, and by about 2,000 for those
over 55. But a flexible surface always finds some pattern, so we ask cross-validation whether the two interactions help to predict.
The column `df` holds the model's degrees of freedom, intercept included.
"""

# %%
formulas = [
    "wage ~ year + s(age, 5) + education",  # additive
    "wage ~ lo(year, age, span=0.5) + education",  # year with age
    "wage ~ year + ns(age, 5) * education",  # age with education
]
scores = sk.compare(formulas, wage)[["df", "cv_rmse"]]
scores.round(2)

# %% read-scores [markdown]
r"""
The surface predicts no better than the additive model. A curve for each level of education lowers the RMSE by only
{{ scores["cv_rmse"].iloc[0] - scores["cv_rmse"].iloc[2]:.1f }}, with nearly three times the degrees of freedom.
So that interaction is real, but adds little to the predictions: the additive model is a good summary.
{{ assert abs(scores["cv_rmse"].diff().iloc[1]) < 0.03 and 0 < scores["cv_rmse"].iloc[0] - scores["cv_rmse"].iloc[2] < 0.2 }}
{{ assert 2.7 < scores["df"].iloc[2] / scores["df"].iloc[0] < 3 }}
"""

# %% recap [markdown] slides="Seoul 40"
r"""
## Recap

- An additive model finds a curve for each predictor, so we need not guess transformations. Where the truth is nonlinear, it can predict better than straight lines.
- Each $f_j$ is the effect of one predictor with the others held fixed. The term's degrees of freedom sum up its flexibility.
- With basis functions, `sk.lm` fits the model. With `s` or `lo`, `sk.gam` fits it by backfitting.
- `s(age, 5)` fixes the degrees of freedom, and `s(age)` lets the data choose. On your own data, begin with the latter.
- An additive model shows no interaction, unless we put in a term such as `ns(age, 5) * education`.

Next: what if the response is yes or no? See [lesson 11](11-logistic-additive-models.ipynb).
"""
