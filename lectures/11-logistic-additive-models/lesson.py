# %% title [markdown]
r"""
# 11. Logistic additive models

Who earns more than 250 thousand dollars a year? [Lesson 5](05-polynomials.ipynb) answered with age alone.
Now we add year and education, as in [lesson 10](10-additive-models.ipynb), and run into a trap that is
common with rare outcomes. Then all the methods of the course meet in one comparison.

This lesson takes about 45 minutes. Afterwards you can

- fit an additive model to a yes-or-no response, and turn its effects into probabilities,
- recognise separation, find its cause and deal with it,
- compare different kinds of model fairly, and judge whether a difference matters.
"""

# %%
import numpy as np
import pandas as pd

import statkit as sk
from statkit.teaching.exercises import logistic_additive_models as exercises
from statkit.teaching.explorers.logistic_additive_models import (
    fold_by_fold,
    runaway_estimate,
    two_scales,
)
from statkit.teaching.lesson import BLUE, GREEN, RED, figure, tr, use_course_style
from statkit.teaching.wage_plots import relabel

sk.set_language("en")
use_course_style()

# %%
wage = sk.load_dataset("wage")
high = wage["wage"] > 250
print(f"{high.sum()} / {len(wage)} = {high.mean():.3f}")

# %% model [markdown] slides="Seoul 40"
r"""
## Adding curves on the log-odds scale

Only {{ high.sum() }} of the {{ len(wage) }} men are high earners. We want the probability $p(x)$ of
being one. A sum of curves can take any value, but a probability lies between 0 and 1. So, as in
logistic regression, we let the sum be the log-odds:

$$
\log \frac{p(x)}{1 - p(x)} = \beta_0 + f_1(x_1) + f_2(x_2) + \dots
$$

If the sum is $\eta$, the odds are $e^\eta$ and the probability is $e^\eta / (1 + e^\eta)$.
The step from $p$ to log-odds is the link function, which puts the G in GAM.
"""

# %% exercise-probability [markdown]
r"""
### Exercise 1: from effects to a probability

Complete the function. It gets the intercept `b0` and an array with one man's partial effects, all on the
log-odds scale, and returns his probability.
"""


# %%
def probability(b0, effects):
    return ...


exercises.probability.check(probability)

# %% fit [markdown] slides="Seoul 48"
r"""
### A first attempt

`family="binomial"` makes the model logistic. It is fitted in steps: each one runs a weighted backfitting,
and lowers the deviance, our measure of misfit. We give year a line and age a curve.

The cell prints a warning. That is intended, and we will find out why.

```r
library(ISLR)
library(gam)
gam.lr <- gam(I(wage > 250) ~ year + s(age, df = 5) + education,
              family = binomial, data = Wage)
par(mfrow = c(1, 3))
plot(gam.lr, se = TRUE, col = "green")
```
"""

# %%
formula = "I(wage > 250) ~ year + s(age, df=5) + education"
gam_lr = sk.gam(formula, wage, family="binomial")

# %%
unit = tr("Effect (log-odds)")
alt = tr("Effects of year, age and education on the log-odds. The first level's bar is enormous.")
relabel(gam_lr.plot(color=GREEN), unit, alt)

# %% first-reading [markdown] slides="Seoul 48-49"
r"""
Year and age look reasonable. But look at the scale for education: the interval for men without a
diploma covers *hundreds* of units of log-odds, although $-10$ to $10$ already spans nearly every
probability. {{ assert gam_lr.partial_effect("education")["se"].max() > 50 }}

## The empty cell

**Guess first:** is that group very small, or is something else wrong? A contingency table will tell.
The column `True` counts the high earners.

```r
with(Wage, table(education, wage > 250))
```
"""

# %%
counts = pd.crosstab(wage["education"], high.rename("wage > 250"))
counts

# %% empty-cell [markdown] slides="Seoul 49-50"
r"""
The group is not small: it has {{ counts.iloc[0].sum() }} men. But none of them is a high earner.
{{ assert counts.iloc[0].tolist() == [268, 0] }}
Their observed odds are $0 / {{ counts.iloc[0].sum() }}$, and zero has no logarithm. The lower the model
puts their log-odds, the better it fits, without end. This is called separation.

### Watch it run away, by hand

Take that group alone, with $k$ high earners among $n$ men. Each step of the fitting moves the
log-odds $\eta$ by the observed count minus the expected one, divided by the variance of the count:

$$
\eta \leftarrow \eta + \frac{k - np}{np(1 - p)}, \qquad \mathrm{SE} = \frac{1}{\sqrt{np(1 - p)}}
$$
"""

# %%
n, k = 268, 0
eta, p = 0.0, 0.5
for step in range(1, 13):
    eta += (k - n * p) / (n * p * (1 - p))
    p = np.exp(eta) / (1 + np.exp(eta))
    se = 1 / np.sqrt(n * p * (1 - p))
    if step % 2 == 0:
        print(f"{step:2}: eta = {eta:6.2f}, p = {p:.6f}, SE = {se:5.2f}")

# %% runaway [markdown]
r"""
The estimate falls by about 1 in every step, and its standard error grows faster still.
{{ assert -13.5 < eta < -13 and se > 40 }}
A program stops when the deviance has almost stopped changing, so the numbers that it reports say more
about its stopping rule than about the data.

**Guess first:** how many high earners would the group need for the estimate to settle?
On the left, the steps go down the deviance curve. On the right is the interval after each step.
Take all 15 steps, and then add high earners one at a time.
"""

# %%
runaway_estimate()

# %% one-is-enough [markdown]
r"""
One is enough. With none, the deviance only flattens out towards the left. With one, it has a lowest point,
at $\log(1/267) = {{ np.log(1 / 267):.2f }}$, and the standard error settles near 1.

In our model the trouble spreads to the bars of the other four levels. Effects are measured from their
mean, and that mean includes the runaway level. The differences *among* those four are unharmed,
as we shall see. {{ assert gam_lr.partial_effect("education")["se"].min() > 5 }}
"""

# %% exercise-limit [markdown]
r"""
### Exercise 2: none seen is not none at all

If each man in the group has probability $p$ of a high wage, the chance of seeing no high earner
among 268 is $(1 - p)^{268}$. For which $p$ is that chance 0.05? This is an upper 95% confidence limit
for $p$. Give four decimals.
"""

# %%
upper_limit = ...
exercises.upper_limit.check(upper_limit)

# %% refit [markdown] slides="Seoul 49-50"
r"""
## Fit again without that group

We leave out the men without a diploma, and must say so when we report the result: the new model is not
about them. (Another remedy is to merge them with the next level.) `!=` means "is not".

**Guess first:** will the curves for year and age change when {{ counts.iloc[0].sum() }} rows go?

```r
gam.lr.s <- gam(I(wage > 250) ~ year + s(age, df = 5) + education,
                family = binomial, data = Wage,
                subset = education != "1. < HS Grad")
par(mfrow = c(1, 3))
plot(gam.lr.s, se = TRUE, col = "green")
```
"""

# %%
gam_lr_s = sk.gam(formula, wage, family="binomial", subset='education != "1. < HS Grad"')
alt = tr("The same effects without the first level. The log-odds rise clearly with education.")
relabel(gam_lr_s.plot(color=GREEN), unit, alt)

# %% refit-reading [markdown] slides="Seoul 50"
r"""
The warning is gone and the third panel can be read: the log-odds of a high wage rise with each level of
education. {{ assert (np.diff([0, *gam_lr_s.coef.filter(like="education")]) > 0).all() }}
For age they are highest from about 40 to 60. The band is wide at both ends, since no high earner is
younger than {{ wage["age"][high].min() }} or older than {{ wage["age"][high].max() }}. A flat line fits
inside the band for year ($p = {{ gam_lr_s.coef_table["p_value"]["year"]:.2f }}$).
{{ assert gam_lr_s.coef_table["p_value"]["year"] > 0.5 }}
That band shrinks to a point at the mean year, where a centred line is 0 whatever its slope.

The first two panels look just as before. Are they?
"""

# %%
both = {
    name: [fit.n, fit.df_residual, round(fit.deviance, 3), round(fit.coef["year"], 6)]
    for name, fit in [("gam_lr", gam_lr), ("gam_lr_s", gam_lr_s)]
}
pd.DataFrame.from_dict(both, orient="index", columns=["n", "df_residual", "deviance", "year"])

# %% same-fit [markdown] slides="Seoul 50"
r"""
The deviance and the slope for year are the same, and so are the fitted probabilities of the
{{ gam_lr_s.n }} remaining men. The first model had already given the others a probability of almost
zero, whatever their age or year. They were fitted perfectly, and had no say in the curves.
{{ assert abs(gam_lr.deviance - gam_lr_s.deviance) < 1e-3 and abs(gam_lr.coef["year"] - gam_lr_s.coef["year"]) < 1e-6 }}
{{ assert np.allclose(gam_lr.fitted[gam_lr_s.fitted.index], gam_lr_s.fitted, atol=1e-5) }}

### Back to probabilities

Take a man of 50 with an advanced degree, in 2006. We get his log-odds (`scale="link"`) with their
confidence interval, and convert all three numbers by hand. Without `scale`, `predict` does it for us.
"""

# %%
man = {"year": [2006], "age": [50], "education": ["5. Advanced Degree"]}
link = gam_lr_s.predict(man, interval="confidence", scale="link")
odds = np.exp(link[["fit", "lower", "upper"]].to_numpy()[0])
chance = odds / (1 + odds)
print(chance.round(4))
gam_lr_s.predict(man, interval="confidence").round(4)

# %% scales [markdown]
r"""
His probability is {{ 100 * chance[0]:.1f }}%, with an interval from {{ 100 * chance[1]:.1f }}% to
{{ 100 * chance[2]:.1f }}%. {{ assert np.isclose(chance[0], gam_lr_s.predict(man).iloc[0]) }}

On the log-odds scale, the model's age curves for the four levels are parallel. **Guess first:** are they
parallel as probabilities too? The explorer shows both for 2006. Then change the degrees of freedom:
do you believe in the two humps?
"""

# %%
two_scales()

# %% scales-result [markdown]
r"""
The model is additive in log-odds only. The same step in log-odds moves a tiny probability very little,
and a larger one much more. The bands become lopsided too, and never go below zero.

The AIC under the picture is the deviance plus 2 for each degree of freedom that the model uses, so lower is better.
The dip at 50 is gone at 2 degrees of freedom, and AIC is about as good there as at 5. With only
{{ high.sum() }} high earners, we should not read anything into the dip.
{{ assert np.isclose(gam_lr_s.aic, gam_lr_s.deviance + 2 * gam_lr_s.df) }}
{{ assert abs(sk.gam(formula.replace("df=5", "df=2"), gam_lr_s.data, "binomial").aic - gam_lr_s.aic) < 2 }}

### Exercise 3: an odds ratio

Compare a man with an advanced degree and one with a college degree, of the same age and in the same year.
How many times as large are the first man's odds of a high wage? Use `gam_lr_s.coef`.
"""

# %%
odds_ratio = ...
exercises.odds_ratio.check(odds_ratio)

# %% contest [markdown]
r"""
## Every method on the same folds

We return to the wage itself, and to the question that runs through the course: which model predicts new
cases best? Eight models below use age alone, and five use year and education as well.

**Guess first:** what matters more, *how* we draw the curve or *which* predictors we use?
"""

# %%
age_alone = {
    tr("Straight line"): "wage ~ age",
    tr("Polynomial"): "wage ~ poly(age, 4)",
    tr("Step function"): "wage ~ cut(age, 4)",
    tr("Fourier basis"): "wage ~ fourier(age, 2)",
    tr("Cubic spline"): "wage ~ bs(age, df=6)",
    tr("Natural spline"): "wage ~ ns(age, df=4)",
    tr("Smoothing spline"): sk.smooth_spline("wage ~ age", wage, cv=True),
    tr("Local regression"): sk.loess("wage ~ age", wage, span=0.5),
}

# %%
varying = sk.varying_coefficients("wage ~ year + education", wage, by="age", span=0.7)
all_three = {
    tr("Lines and dummy variables"): "wage ~ year + age + education",
    tr("Additive model"): "wage ~ year + s(age, 5) + education",
    tr("Surface in year and age"): "wage ~ lo(year, age, span=0.5) + education",
    tr("Coefficients that vary with age"): varying,
    tr("A curve for each education"): "wage ~ year + ns(age, 4) * education",
}

# %% same-folds [markdown]
r"""
`sk.compare` splits the rows into ten folds once, and uses them for every model. Each model is fitted anew
to each training set, knots and $\lambda$ included. So no model is helped by an easier split, or by a
look at its test data.
"""

# %%
scores = sk.compare(age_alone | all_three, wage, k=10, seed=0)
scores[["df", "r_squared", "cv_rmse"]].round({"df": 1, "r_squared": 3, "cv_rmse": 2})

# %%
rmse = scores["cv_rmse"]
fig, ax = figure(alt=tr("Cross-validated RMSE of 13 models. Those with three predictors do best."))
ax.plot(rmse[list(age_alone)], list(age_alone), "o", color=BLUE, label=tr("Age alone"))
ax.plot(rmse[list(all_three)], list(all_three), "D", color=RED, label=tr("All three predictors"))
ax.set(xlabel=tr("Cross-validated RMSE (thousands of dollars)"))
ax.invert_yaxis()
ax.grid(axis="y", alpha=0.4)
ax.legend(loc="lower right")
fig

# %% contest-reading [markdown]
r"""
Further left is better. Always guessing the mean would give about {{ wage["wage"].std():.1f }}.

- **Bending helps.** A smooth curve in age beats the line by about {{ rmse.iloc[0] - rmse.iloc[1]:.1f }}. Four steps get half of that. {{ assert 0.4 < (rmse.iloc[0] - rmse.iloc[2]) / (rmse.iloc[0] - rmse.iloc[1]) < 0.6 }}
- **The kind of curve hardly matters.** The six smooth ones lie within {{ np.ptp(rmse.iloc[[1, 3, 4, 5, 6, 7]]):.2f }} of each other. {{ assert np.ptp(rmse.iloc[[1, 3, 4, 5, 6, 7]]) < 0.1 }}
- **The predictors matter most.** With year and education, even straight lines beat the best curve in age alone by {{ rmse.iloc[:8].min() - rmse.iloc[8]:.1f }}. {{ assert rmse.iloc[:8].min() - rmse.iloc[8] > 3 }}
"""

# %% folds [markdown]
r"""
### Is the winner really better?

Some folds are harder than others, for every model. Since the folds are shared, we can compare two models
fold by fold. On the right, a point above zero is a fold that B wins; the axis is stretched near zero.

First compare the straight lines with the additive model, as set. **Guess first**, then try
`poly(age, 4)` against `ns(age, 4)`, and the last two models against each other.
"""

# %%
fold_by_fold()

# %% folds-result [markdown]
r"""
The additive model beats the straight lines in all ten folds. The polynomial and the natural spline take
turns, so their order means little. A curve for each education wins seven folds of ten against the
additive model: a hint, but hardly proof. When models are this close, the one that is easier to explain is a good choice.

And remember that we chose these models after looking at the same data. The lowest of many scores tends to
be a little too optimistic; only [fresh test data](03-training-and-test.ipynb) can settle it.
"""

# %% brier [markdown]
r"""
### The same for yes or no

Logistic models can be compared in the same way. The error is then the outcome, 0 or 1, minus the predicted
probability, and the mean squared error is called the Brier score. We use the men with a diploma.
"""

# %%
terms = ["1", "poly(age, 4)", "education", "year + s(age, 5) + education"]
with_diploma = wage[wage["education"] != "1. < HS Grad"]
logistic = sk.compare([f"I(wage > 250) ~ {t}" for t in terms], with_diploma, family="binomial")
logistic[["df", "aic", "cv_rmse"]].round({"df": 1, "aic": 1, "cv_rmse": 4})

# %% brier-reading [markdown]
r"""
The first model, `~ 1`, gives everyone the same probability. Again education helps more than age. The
additive model does best, though only narrowly, and in all the RMSE falls by just
{{ 100 * (1 - logistic["cv_rmse"].iloc[3] / logistic["cv_rmse"].iloc[0]):.0f }}%. The highest fitted
probability of any man is {{ gam_lr_s.fitted.max():.2f }}: the model tells us in which groups high
earners are more common, not who they are.
{{ assert logistic["cv_rmse"].is_monotonic_decreasing and logistic["aic"].is_monotonic_decreasing }}
"""

# %% exercise-next [markdown]
r"""
### Exercise 4: what next?

A friend predicts wage from age with a natural spline, and wants better predictions for new cases.
Which advice does our comparison support? Answer with a letter in quotes.

- **a.** Switch to a smoothing spline.
- **b.** Add other predictors, and check the gain by cross-validation.
- **c.** Add knots until $R^2$ stops rising.
"""

# %%
next_step = ...
exercises.next_step.check(next_step)

# %% recap [markdown]
r"""
## Recap

- A logistic additive model adds its curves on the log-odds scale. Add first, and convert to a probability last.
- A level with only one of the two outcomes causes separation: no finite estimate, and meaningless bands. Make a contingency table, then merge or leave out that level, and say so.
- Compare models on the same rows and the same folds, and ask whether a difference holds from fold to fold.
- For these wages, the choice of predictors mattered far more than the choice of curve.

Next: try it all on a spreadsheet of your own, in [lesson 12](12-your-own-data.ipynb).
"""
