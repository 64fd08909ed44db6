# %% title [markdown]
r"""
# 11. Logistic additive models

Who earns more than 250,000 dollars a year? Lesson 5 answered with age alone. Now we add year and education,
and run into a problem that is common with rare outcomes. Then all the methods of the course meet in one comparison.

**Time:** about 80 minutes, in two parts, and 12 more for the optional sections. **You need:** cross-validation ([lesson 4](04-cross-validation.ipynb)), logistic regression
([5](05-polynomials.ipynb)) and additive models ([10](10-additive-models.ipynb)).

Afterwards you can

- fit an additive model to a binary response, and turn its effects into probabilities,
- recognise separation, find its cause and deal with it,
- compare different kinds of model fairly, and judge whether a difference matters.
"""

# %% tags=["hide-input"]
# Run this cell first: it loads the tools.
import numpy as np
import pandas as pd

import statkit as sk
from statkit.teaching.exercises import logistic_additive_models as exercises
from statkit.teaching.explorers import logistic_additive_models as explore
from statkit.teaching.lesson import use_course_style

sk.set_language("en")
use_course_style()

# %%
wage = sk.load_dataset("wage")
high = wage["wage"] > 250  # True for a high earner
print(f"{high.sum()} / {len(wage)} = {high.mean():.3f}")

# %% model [markdown] slides="Seoul 40"
r"""
## Adding curves on the log-odds scale

Only {{ high.sum() }} of the 3,000 men are high earners. {{ assert len(wage) == 3000 }} We want the probability $p(x)$ of
being one. A sum of curves can take any value, but a probability lies between 0 and 1. So, as in
logistic regression, we let the sum be the log-odds:

$$
\log \frac{p(x)}{1 - p(x)} = \beta_0 + f_1(x_1) + f_2(x_2) + \dots
$$

If the sum is $\eta$, the odds $p / (1 - p)$ are $e^\eta$.
The step from $p$ to log-odds is the link function, which is what makes the additive model *generalised*.
"""

# %% exercise-probability [markdown]
r"""
### Exercise 1: from effects to a probability

Solve the formula for $p$, and complete the function. It gets the intercept `b0` and an array with one man's partial effects, all on the
log-odds scale, and returns his probability. `np.exp(x)` is $e^x$.
"""


# %%
def probability(b0, effects):
    return ...


exercises.probability.check(probability)

# %% fit [markdown] slides="Seoul 48" source="statkit.methods.logistic_regression.fisher_scoring"
r"""
### A first attempt

`I(wage > 250)` is 1 for a high earner and 0 otherwise, and for such a response `sk.gam` fits a logistic model.
We give year a line, and age a curve with 5 degrees of freedom.

The model is fitted in steps, as the fold-out shows. Each step is a weighted backfitting that lowers the deviance, our measure of misfit.
The cell prints a warning, and the partial effects from `gam_lr.plot()` show what it is about.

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
gam_lr = sk.gam(formula, wage)

# %% tags=["picture"]
explore.show_separated_fit()

# %% first-reading [markdown] slides="Seoul 48-49"
r"""
Year and age look reasonable. But look at the scale for education: the interval for men without a
diploma covers *hundreds* of units of log-odds, although $-10$ to $10$ already spans nearly every
probability. {{ assert gam_lr.partial_effect("education")["se"].max() > 50 }}

## The empty cell

Is that group very small, or is something else wrong? A contingency table will tell.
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

### An estimate that never settles

Take that group alone, with $k$ high earners among $n$ men. Each step of the fitting moves the
log-odds $\eta$ by the observed count minus the expected one, divided by the variance of the count:

$$
\eta \leftarrow \eta + \frac{k - np}{np(1 - p)}, \qquad \mathrm{SE} = \frac{1}{\sqrt{np(1 - p)}}
$$
"""

# %%
n, k = 268, 0
eta, p = 0.0, 0.5  # start at even odds
for step in range(1, 9):
    eta = eta + (k - n * p) / (n * p * (1 - p))  # one step
    p = np.exp(eta) / (1 + np.exp(eta))  # from log-odds to probability
    se = 1 / np.sqrt(n * p * (1 - p))
    print(f"{step}: η = {eta:5.2f}, p = {p:.4f}, SE = {se:.2f}")

# %% runaway [markdown]
r"""
The estimate falls by about 1 in every step, and its standard error grows ever faster.
{{ assert -9.5 < eta < -9 and se > 5 }}
A program stops when the deviance has almost stopped changing, so the numbers that it reports say more
about its stopping rule than about the data.

On the left below, the steps go down the deviance curve. On the right is the standard error after each step, on a
logarithmic scale. Drag the estimate as far left as it goes. Then give the group one high earner, and try again.
"""

# %% tags=["explorer"]
explore.runaway_estimate()

# %% one-is-enough [markdown]
r"""
With no high earner, the deviance only flattens out towards the left. With one, it has a lowest point,
at $\log(1/267) = {{ np.log(1 / 267):.2f }}$, and the standard error settles near 1.

In our model the trouble spreads to the intervals of the other four levels. Effects are measured from their
mean, and that mean includes the level that never settles. {{ assert gam_lr.partial_effect("education")["se"].min() > 5 }}
"""

# %% exercise-limit [markdown]
r"""
### Exercise 2: how large could the probability be?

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
about them. Another remedy is to merge them with the next level.

```r
gam.lr.s <- gam(I(wage > 250) ~ year + s(age, df = 5) + education,
                family = binomial, data = Wage,
                subset = education != "1. < HS Grad")
par(mfrow = c(1, 3))
plot(gam.lr.s, se = TRUE, col = "green")
```
"""

# %%
with_diploma = wage[wage["education"] != "1. < HS Grad"]  # != means "is not"
gam_lr_s = sk.gam(formula, with_diploma)

# %% same-curve [markdown]
r"""
The warning is gone. The picture shows the age curve of the first model, which used all the men.

**Guess first:** does it change, now that 268 of the 3,000 are left out?
"""

# %% tags=["guess"]
explore.guess_the_refit()

# %% same-fit [markdown] slides="Seoul 50" tags=["conclusion"]
r"""
Not at all. Both models also have the deviance {{ gam_lr_s.deviance:.3f }} and the slope {{ gam_lr_s.coef["year"]:.6f }} for year.
Only the residual degrees of freedom differ: {{ gam_lr.df_residual:.0f }} before, and {{ gam_lr_s.df_residual:.0f }} now.
The first model had already given the 268 a probability of almost zero, whatever their age or year. They were fitted
perfectly, and had no influence on the curves.
{{ assert abs(gam_lr.deviance - gam_lr_s.deviance) < 1e-3 and abs(gam_lr.coef["year"] - gam_lr_s.coef["year"]) < 1e-6 }}
{{ assert np.allclose(gam_lr.fitted[gam_lr_s.fitted.index], gam_lr_s.fitted, atol=1e-5) }}
"""

# %% refit-reading [markdown] slides="Seoul 50"
r"""
### Reading the new fit

- **Year:** there is no evidence of a slope ($p = {{ gam_lr_s.coef_table["p_value"]["year"]:.2f }}$). The band shrinks to a point at the mean year, where a centred line is 0 whatever its slope. {{ assert gam_lr_s.coef_table["p_value"]["year"] > 0.5 }}
- **Age:** the log-odds are highest from about 40 to 60. The band is wide at both ends, since no high earner is younger than {{ wage["age"][high].min() }} or older than {{ wage["age"][high].max() }}. With so few of them, the evidence for the whole term is weak: `gam_lr_s.term_table` gives $p = {{ gam_lr_s.term_table["p_value"].iloc[1]:.2f }}$. {{ assert 0.03 < gam_lr_s.term_table["p_value"].iloc[1] < 0.15 }}
- **Education:** the panel can now be read. The log-odds rise with each level. {{ assert (np.diff([0, *gam_lr_s.coef.filter(like="education")]) > 0).all() }}
"""

# %% tags=["picture"]
explore.show_refit()

# %% exercise-snow [markdown]
r"""
### Exercise 3: snow in Seoul

The table `hours` has Seoul's weather for every hour of a year. You want to fit
`I(snow > 0) ~ s(humidity) + season`, for the probability of snow on the ground. Make a contingency table first.
What should you do? Answer with a letter in quotes.

- **a.** Leave out spring and summer, and say so.
- **b.** Leave out autumn, and say so.
- **c.** Merge spring and summer into one level.
"""

# %%
hours = sk.load_dataset("seoul_bikes")
snow_remedy = ...
exercises.snow_remedy.check(snow_remedy)

# %% break [markdown]
r"""
## A good place to stop

A logistic additive model adds curves on the log-odds scale. A level with only one outcome has no finite estimate,
and a contingency table reveals it. Part 2 turns the fit into probabilities, checks it, and compares all the course's methods.

To go on later, open the lesson again and continue from the next cell.
"""

# %% to-probabilities [markdown]
r"""
## Back to probabilities

On the left below are the age curves of two levels of education in 2006. As log-odds they are parallel. On the right,
the lower curve has been turned into probabilities, and so has one point of the upper.

**Guess first:** sketch the rest of the upper curve in the right panel.
"""

# %% tags=["guess"]
explore.guess_the_probability()

# %% not-parallel [markdown] tags=["conclusion"]
r"""
The curves are not parallel. Adding a constant to the log-odds *multiplies* the odds, so a tiny probability moves very
little, and a larger one much more. The model is additive in log-odds only.
"""

# %% scales-result [markdown]
r"""
### Exercise 4: an odds ratio

Compare a man with an advanced degree and one with a college degree, of the same age and in the same year.
How many times as large are the first man's odds of a high wage? Use `gam_lr_s.coef`.
"""

# %%
odds_ratio = ...
exercises.odds_ratio.check(odds_ratio)

# %% exercise-words [markdown]
r"""
### Exercise 5: a headline

A newspaper reports your odds ratio as "Take an advanced degree, and multiply your chance of a top wage".
Write two sentences. What does the odds ratio compare, and why does it not support that advice?
"""

# %%
# Write your two sentences between the quotation marks.
my_answer = """

"""

# %% model-answer [markdown]
r"""
<details>
<summary>Write first, then open a model answer</summary>

It compares the odds of a high wage between men who already have an advanced degree and men with a college degree, at the same age and in the same year.
The groups may also differ in ability, occupation or family background, so it does not tell what a degree would do for one man.

Calling odds a "chance" is the smaller fault here: for so rare an outcome, odds and probabilities are close.

</details>
"""

# %% exercise-frost [markdown]
r"""
### Exercise 6: a freezing December

The table `weather` has Stockholm's mean `temperature` for each `year` and `month` (1 to 12) since 1800. Model whether a month's mean is below zero,
with a straight line for the slow warming and a curve for the seasons. In `s`, `period=12` makes January follow December.
What probability does `predict` give for December 2000? Give two decimals.
"""

# %%
weather = sk.load_dataset("stockholm_temperature")
freezing = ...
exercises.freezing.check(freezing)

# %% binned [markdown]
r"""
### Do the probabilities hold?

Back to the high earners. A man's residual is either $1 - p$ or $-p$, so the usual residual plot shows only two stripes, as on the left (where they are rescaled).
`gam_lr_s.plot_residuals()` therefore also sorts the men into bins by their fitted probability, and draws each bin's *mean* residual.
If the model is right, about 95% of these binned residuals lie between the two bounds.
"""

# %% tags=["picture"]
explore.show_binned_residuals()

# %% binned-reading [markdown]
r"""
Nearly all do. A run of bins outside one bound would point to a missing curve or predictor.
The row of points just below zero is harmless: those are bins without any high earner.
"""

# %% interval [markdown] tags=["optional"]
r"""
### An interval for a probability

Take a man of 50 with an advanced degree, in 2006. We get his log-odds with their
confidence interval, and convert all three numbers by hand. Without `scale="link"`, `predict` does it for us.
"""

# %%
man = {"year": [2006], "age": [50], "education": ["5. Advanced Degree"]}
link = gam_lr_s.predict(man, interval="confidence", scale="link")  # log-odds
odds = np.exp(link[["fit", "lower", "upper"]].to_numpy()[0])
chance = odds / (1 + odds)
print(chance.round(4))
gam_lr_s.predict(man, interval="confidence").round(4)

# %% scales [markdown]
r"""
His probability is {{ 100 * chance[0]:.1f }}%, with an interval from {{ 100 * chance[1]:.1f }}% to
{{ 100 * chance[2]:.1f }}%. {{ assert np.isclose(chance[0], gam_lr_s.predict(man).iloc[0]) }}
That is the black bar below. Drag it towards 70: the interval stays symmetric as log-odds, but grows lopsided as a
probability, and never goes below zero.

Then change the age term's degrees of freedom. Do you believe in the dip at 50? Watch the AIC: the deviance plus twice the
*model's* degrees of freedom, intercept included. Lower is better.
"""

# %% tags=["explorer"]
explore.two_scales()

# %% dip [markdown]
r"""
With 2 degrees of freedom for the term the dip is gone, and AIC is about as good as with 5. With only
{{ high.sum() }} high earners, we should not read anything into it.
{{ assert np.isclose(gam_lr_s.aic, gam_lr_s.deviance + 2 * gam_lr_s.df) }}
{{ assert abs(sk.gam(formula.replace("df=5", "df=2"), with_diploma, "binomial").aic - gam_lr_s.aic) < 2 }}
"""

# %% contest [markdown]
r"""
## Every method on the same folds

We return to the wage itself, and to the question that runs through the course: which model predicts new
cases best? `sk.compare` splits the rows into ten folds once, and uses them for every model. Each is fitted anew
to each training set, knots and $\lambda$ included. So no model is helped by an easier split, or by a look at its test data.

The picture shows eight models that use age alone; further left is better. Five more use year and education as well;
the *surface* among them is a local regression in year and age together.

**Guess first:** the simplest of those is `wage ~ year + age + education`, with no curve at all. Drag the handle to its RMSE.
"""

# %% tags=["guess"]
explore.guess_the_contest()

# %% contest-reading [markdown] tags=["conclusion"]
r"""
- **The predictors matter most.** With year and education, even straight lines beat the best curve in age alone by {{ explore.contest().iloc[:8].min() - explore.contest().iloc[8]:.1f }}. {{ assert explore.contest().iloc[:8].min() - explore.contest().iloc[8] > 3 }}
- **A curve helps.** A smooth curve in age beats the line by about {{ explore.contest().iloc[0] - explore.contest().iloc[1]:.1f }}.
- **The kind of curve hardly matters.** The six smooth ones lie within {{ np.ptp(explore.contest().iloc[[1, 3, 4, 5, 6, 7]]):.2f }} of each other. {{ assert np.ptp(explore.contest().iloc[[1, 3, 4, 5, 6, 7]]) < 0.1 }}
"""

# %% folds [markdown]
r"""
### Is the lowest RMSE really better?

Some folds are harder than others, for every model. Since the folds are shared, we can compare two models
fold by fold. On the left is the RMSE of each. On the right, a point above zero is a fold where B is better; the axis is
stretched near zero.

We start with a polynomial against a natural spline. Then set `year + age + education` against the additive model
with `s(age, 5)`, and finally the last two models against each other.
"""

# %% tags=["explorer"]
explore.fold_by_fold()

# %% folds-result [markdown]
r"""
The polynomial and the natural spline take turns, so their order means little. The additive model beats the straight
lines in all ten folds. A curve for each education is better than the additive model in seven. Lesson 10's F test showed that
this interaction exists, but we have no firm evidence that it improves the *predictions*.
When models are this close, the one that is easier to explain is a good choice.

And remember that we chose these models after looking at the same data. The lowest of many scores tends to
be a little too optimistic; only [fresh test data](03-training-and-test.ipynb) can settle it.
"""

# %% brier [markdown] tags=["optional"]
r"""
### Comparing logistic models

For a binary response, the prediction error is the outcome, 0 or 1, minus the predicted probability. The mean squared
error is then called the Brier score, so we square the RMSE. We repeat the comparison on three different splits.
"""

# %%
models = {
    "A": "I(wage > 250) ~ 1",  # the same probability for everyone
    "B": "I(wage > 250) ~ poly(age, 4)",
    "C": "I(wage > 250) ~ education",
    "D": "I(wage > 250) ~ year + s(age, 5) + education",
}
brier = pd.DataFrame(index=list(models))
for seed in range(3):  # each seed gives new folds
    scores = sk.compare(models, with_diploma, seed=seed)
    brier[f"seed={seed}"] = scores["cv_rmse"] ** 2
brier.round(5)

# %% brier-reading [markdown]
r"""
Education (C) helps more than age (B), on every split. But C and D change places from one split to another, so
the Brier score names no winner between them.
{{ assert (brier.iloc[2] < brier.iloc[1]).all() and (brier.iloc[3] < brier.iloc[2]).nunique() == 2 }}

Both are only about {{ 100 * (1 - brier.iloc[3].mean() / brier.iloc[0].mean()):.0f }}% below A, and no man's fitted
probability is above {{ gam_lr_s.fitted.max():.2f }}. The model tells us in which groups high earners are more common, not who they are.
{{ assert abs(brier.iloc[3].mean() / brier.iloc[2].mean() - 1) < 0.002 }}
"""

# %% exercise-next [markdown]
r"""
### Exercise 7: what next?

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
- A level with only one of the two outcomes causes separation: no finite estimate, and meaningless intervals. Make a contingency table, then merge or leave out that level, and say so.
- Check the probabilities with binned residuals.
- Compare models on the same rows and the same folds, and ask whether a difference holds from fold to fold.
- For these wages, the choice of predictors mattered far more than the choice of curve.

Next: try it all on a spreadsheet of your own, in [lesson 12](12-your-own-data.ipynb).
"""
