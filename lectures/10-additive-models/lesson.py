# %% title [markdown]
r"""
# 10. Additive models

So far our curves have followed wage against age alone. But wages also depend on education, and they
rise from year to year. Can each variable have its own curve, all in one model?

This lesson takes about 45 minutes. It uses [dummy variables](01-dummy-variables.ipynb) and the
curves of lessons [7](07-splines.ipynb), [8](08-smoothing-splines.ipynb) and
[9](09-local-regression.ipynb). Afterwards you can

- fit an additive model and read its pictures,
- carry out backfitting by hand,
- test whether a predictor needs a curve or just a line,
- say what an additive model cannot show, and what to do then.
"""

# %%
import numpy as np

import statkit as sk
from statkit.teaching.exercises import additive_models as exercises
from statkit.teaching.explorers.additive_models import (
    backfitting_steps,
    parallel_curves,
    turn_the_surface,
)
from statkit.teaching.lesson import GREEN, RED, figure, tr, use_course_style
from statkit.teaching.wage_plots import relabel

sk.set_language("en")
use_course_style()

# %%
wage = sk.load_dataset("wage")
wage[["year", "age", "education", "wage"]].head(4).round(1)

# %% model [markdown] slides="Seoul 38"
r"""
## One curve for each predictor

Multiple regression adds up straight lines, $\beta_j x_j$. An additive model adds up curves:

$$
y_i = \beta_0 + f_1(x_{i1}) + \dots + f_p(x_{ip}) + \varepsilon_i
$$

It is the simplest generalised additive model, or GAM. For our {{ len(wage) }} men, with wages in
thousands of dollars a year,

$$
\text{wage} = \beta_0 + f_1(\text{year}) + f_2(\text{age}) + f_3(\text{education}) + \varepsilon
$$

Education is a category, so $f_3$ is one number for each of its five levels, from no high-school diploma
to an advanced degree.
**Guess first:** which of the three predictors matters most?
"""

# %% big-linear [markdown] slides="Seoul 41"
r"""
### It can be one big linear model

A natural spline is a weighted sum of basis functions. Put the columns for year, the columns for age
and the dummy variables side by side, and least squares fits them all at once.

```r
library(ISLR)
library(gam)
gam1 <- lm(wage ~ ns(year, 4) + ns(age, 5) + education, data = Wage)
```
"""

# %%
gam1 = sk.lm("wage ~ ns(year, 4) + ns(age, 5) + education", wage)
gam1.design_matrix.shape

# %% effect-by-hand [markdown]
r"""
The design matrix has 1 + 4 + 5 + 4 = {{ len(gam1.coef) }} columns. {{ assert len(gam1.coef) == 14 }}
To get $f_2$, multiply the five age columns by their coefficients and add. We could move any constant
from $f_2$ to $\beta_0$ without changing the fit, so we agree that each $f_j$ has mean zero in the
data. Then $\hat\beta_0 = \bar y$. The centred term is called a partial effect.
"""

# %%
age_columns = gam1.design_matrix.filter(like="age")
by_hand = age_columns @ gam1.coef[age_columns.columns]
by_hand -= by_hand.mean()

np.allclose(by_hand, gam1.partial_effect("ns(age, 5)")["fit"])

# %% plot-natural [markdown] slides="Seoul 39, 44"
r"""
`True`: the library's `partial_effect` does the same.
{{ assert np.allclose(by_hand, gam1.partial_effect("ns(age, 5)")["fit"]) }}
`plot` draws one panel for each term, and `relabel` only puts words on the axes.

```r
par(mfrow = c(1, 3))
plot.Gam(gam1, se = TRUE, col = "red")  # called plot.gam in older versions
```
"""

# %%
unit = tr("Effect (thousands of dollars)")
alt = tr("Three partial effects on wage: year rises a little, age arches, education climbs.")
relabel(gam1.plot(color=RED), unit, alt)

# %% read-effects [markdown] slides="Seoul 39, 44"
r"""
Each panel shows how the predicted wage moves with one predictor *while the other two are held fixed*.
Bands and bars are 95% confidence intervals, and the ticks along the bottom mark where there are data.

Mind the three scales. From lowest to highest, the effect of year spans
{{ np.ptp(gam1.partial_effect("ns(year, 4)")["fit"]):.0f }} thousand dollars, that of age
{{ np.ptp(by_hand):.0f }}, and that of education
{{ np.ptp(gam1.partial_effect("education")["fit"]):.0f }}. Wages rise steeply until about 40, stay level, and
fall after 60. They rise with each level of education. These are comparisons between different men,
not proof of what causes what.
{{ assert np.ptp(gam1.partial_effect("education")["fit"]) > np.ptp(by_hand) }}
{{ assert (np.diff([0, *gam1.coef.filter(like="education")]) > 0).all() }}
"""

# %% exercise-gap [markdown]
r"""
### Exercise 1: twenty years apart

Two men have the same education and are surveyed in the same year. One is 45 and the other 25.
According to `gam1`, how many thousand dollars more does the older one earn? `partial_effect` takes new
values as its second argument, such as `{"age": [30, 60]}`. Why need you not know the year or the education?
"""

# %%
age_gap = ...
exercises.age_gap.check(age_gap)

# %% backfitting [markdown] slides="Seoul 39"
r"""
## Backfitting

What if we want smoothing splines or local regression instead? Those are not plain least squares on
a few columns, and we only know how to smooth against one predictor at a time.

Suppose that we knew all the other terms. We could subtract them, and smooth what is left against $x_j$.
What is left is the partial residual:

$$
r_{ij} = y_i - \hat\beta_0 - \sum_{k \ne j} \hat f_k(x_{ik})
$$

We do not know them, so backfitting starts with every $\hat f_j = 0$ and refits one term at a time,
holding the others fixed. One turn for each term is a *sweep*.
"""

# %% backfitting-by-hand [markdown] slides="Seoul 39"
r"""
### Backfitting by hand

Year and age each get a smoothing spline. For education, "smoothing" means taking the mean within each
level. **Guess first:** how many sweeps will it take before SSE stops changing?
"""

# %%
y = wage["wage"] - wage["wage"].mean()
f_year = f_age = f_education = 0

for sweep in range(1, 7):
    f_year = sk.smooth_spline("r ~ year", wage.assign(r=y - f_age - f_education), df=5).fitted
    f_age = sk.smooth_spline("r ~ age", wage.assign(r=y - f_year - f_education), df=6).fitted
    f_education = sk.lm("r ~ education", wage.assign(r=y - f_year - f_age)).fitted
    sse = np.sum((y - f_year - f_age - f_education) ** 2)
    print(f"{sweep}: SSE = {sse:.0f}")

# %% library [markdown] slides="Seoul 41"
r"""
A handful of sweeps is enough for convergence. SSE need not fall in every sweep, since a smoothing
spline minimises SSE *plus* a penalty.

### The same in one line

`sk.gam` does the backfitting, and `s(age, 5)` asks for a smoothing spline. Its 5 degrees of freedom
do not count the constant, which all terms share. That is why we wrote `df=6` above.

```r
gam.m3 <- gam(wage ~ s(year, 4) + s(age, 5) + education, data = Wage)
```
"""

# %%
gam_m3 = sk.gam("wage ~ s(year, 4) + s(age, 5) + education", wage)
for step in gam_m3.sweeps():
    print(f"{step.number}: SSE = {step.rss:.0f}")

# %% steps [markdown] slides="Seoul 39"
r"""
It ends at our SSE, {{ gam_m3.deviance:.0f }}. {{ assert abs(sse - gam_m3.deviance) < 0.5 }}
The path differs, because `gam` fits the dummies and the straight-line parts of all terms at once,
and takes turns only with the bends.

### When predictors are correlated

Year, age and education are only weakly related, which made the job easy.
{{ assert abs(wage["year"].corr(wage["age"])) < 0.1 and sk.lm("age ~ education", wage).r_squared < 0.05 }}
Below are simulated data, where we know the two true curves. Each step refits one curve to the grey
partial residuals in its panel. **Guess first:** why is the first estimate too steep?

Step forward until both curves settle. Then set the correlation to 0 and start again.
"""

# %%
backfitting_steps()

# %% steps-result [markdown]
r"""
When $x_1$ is large, so is $x_2$. The first curve therefore takes the credit for both, and hands it back
a little in each sweep. At correlation 0.9 that takes more than 20 steps; at 0 it takes about 4.

Notice that SSE is low long before the curves are right. With strongly correlated predictors, the data
tell us the *sum* of the curves much better than how to split it.
"""

# %% exercise-partial [markdown]
r"""
### Exercise 2: the heart of backfitting

Complete the function, so that it returns the partial residuals for term `j`. The array `f` has one row
for each observation and one column for each term, and `b0` is the intercept.
"""


# %%
def partial_residual(y, b0, f, j):
    return ...


exercises.partial_residual.check(partial_residual)

# %% plot-smooth [markdown] slides="Seoul 39, 43"
r"""
## Reading the fit

Do smoothing splines tell another story than natural splines did?

```r
par(mfrow = c(1, 3))
plot(gam.m3, se = TRUE, col = "blue")
```
"""

# %%
relabel(gam_m3.plot(), unit, alt)

# %% predict [markdown] slides="Seoul 42-43"
r"""
Hardly. The two models' fitted values typically differ by
{{ np.std(gam_m3.fitted - gam1.fitted):.1f }} thousand dollars, while the residuals have a standard
deviation of {{ gam_m3.sigma:.0f }}. {{ assert np.std(gam_m3.fitted - gam1.fitted) < 1.5 }}

A prediction is the mean wage plus one reading from each panel. Here is the first man in the data,
aged {{ wage["age"].iloc[0] }} and without a diploma, by hand and then by `predict`.
{{ assert wage["education"].iloc[0] == "1. < HS Grad" }}

```r
preds <- predict(gam.m3, newdata = Wage)
preds[1]
```
"""

# %%
parts = [gam_m3.partial_effect(term)["fit"].iloc[0] for term in gam_m3.terms]
total = wage["wage"].mean() + sum(parts)
print(f"{wage['wage'].mean():.2f}", *[f"{part:+.2f}" for part in parts], f"= {total:.2f}")

preds = gam_m3.predict(wage)
print(f"{preds.iloc[0]:.2f}")

# %% summary [markdown] slides="Seoul 42-43"
r"""
### Line or curve?

{{ assert np.isclose(total, preds.iloc[0]) }}
**Guess first** from the panels: could a straight line replace the curve for year? And for age?
The summary splits each smooth term into a line and a bend away from it, and tests both.

```r
summary(gam.m3)  # the iteration count and some last digits differ from ours
```
"""

# %%
gam_m3.summary()

# %% read-summary [markdown] slides="Seoul 42"
r"""
- The **parametric** table tests each term's straight-line part, or its dummies, after the terms above it. All three matter. {{ assert (gam_m3.parametric_table["p_value"].dropna() < 1e-4).all() }}
- The **nonparametric** table tests the bends. Age clearly bends ($F = {{ gam_m3.nonparametric_table["statistic"].iloc[1]:.1f }}$), but there is no evidence that year does ($p = {{ gam_m3.nonparametric_table["p_value"].iloc[0]:.2f }}$). {{ assert gam_m3.nonparametric_table["p_value"].iloc[0] > 0.3 }}
- The deviance is here simply SSE, and the null deviance is SST. The model uses {{ gam_m3.df:.0f }} degrees of freedom, which leaves {{ gam_m3.df_residual:.0f }}. SSE divided by that number is the dispersion, {{ gam_m3.dispersion:.2f }}, our estimate of the variance of the noise.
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
The line in year lowers the deviance by {{ tests["change"].iloc[1]:.0f }} for one degree of freedom.
That is $F = {{ tests["statistic"].iloc[1]:.3f }}$ times the dispersion, far more than chance would give
($p = {{ tests["p_value"].iloc[1]:.5f }}$). The curve spends three more degrees of freedom and gains
about what chance would ($F = {{ tests["statistic"].iloc[2]:.3f }}$,
$p = {{ tests["p_value"].iloc[2]:.2f }}$). We prefer `gam_m2`, where wages rise by
{{ gam_m2.coef["year"]:.1f }} thousand dollars a year.
{{ assert tests["p_value"].iloc[1] < 0.001 and tests["p_value"].iloc[2] > 0.3 }}
{{ assert np.isclose(tests["change"].iloc[1] / gam_m3.dispersion, tests["statistic"].iloc[1]) }}
"""

# %% exercise-test [markdown]
r"""
### Exercise 3: does age need its curve?

Compare `gam_m2` with a model that is the same, except that age enters as a straight line.
What is the F statistic? Give two decimals.
"""

# %%
f_for_age = ...
exercises.f_for_age.check(f_for_age)

# %% local [markdown] slides="Seoul 45-46"
r"""
## Any smoother will do

Backfitting only asks each term to smooth its partial residuals, so we can mix methods.
`lo` is local linear regression, here with a span of 0.7. As in R, its span is a share of the *distinct ages*,
not of the men as in `loess`.

```r
gam.lo <- gam(wage ~ s(year, df = 4) + lo(age, span = 0.7) + education, data = Wage)
par(mfrow = c(1, 3))
plot(gam.lo, se = TRUE, col = "green")
```
"""

# %%
gam_lo = sk.gam("wage ~ s(year, df=4) + lo(age, span=0.7) + education", wage)
relabel(gam_lo.plot(color=GREEN), unit, alt)

# %% read-local [markdown] slides="Seoul 46"
r"""
Year and education look as before. The age curve is a plainer arch, since this wide span leaves it only
{{ gam_lo.df - 9:.1f }} degrees of freedom instead of 5. The deviance rises to
{{ gam_lo.deviance:.0f }}, on {{ gam_lo.df_residual:.1f }} residual degrees of freedom.
Degrees of freedom let us compare the flexibility of quite different smoothers.
{{ assert gam_lo.df < gam_m3.df and gam_lo.deviance > gam_m3.deviance }}
"""

# %% parallel [markdown] slides="Seoul 40"
r"""
## What adding cannot do

In exercise 1 the gap between two ages was the same for every education. That was not a finding:
we built it in. An additive model has no interaction, so its curves are parallel.

**Guess first:** is an advanced degree really worth as much at 25 as at 45? Below are the predictions of
`gam1` for 2006. Move the age and watch the gap. Then tick the box, which changes `+ education` to
`* education` in the formula, and move it again.
"""

# %%
parallel_curves()

# %% surface [markdown] slides="Seoul 40, 46-47"
r"""
With a curve for each level, the gap is about twice as large at 45 as at 25. The additive model
gave one compromise for all ages.

### A surface for two predictors

For an interaction between two *numbers*, we replace their two curves by one surface,
$f(x_1, x_2)$. Local regression can fit it, and the other terms are added as before.

```r
# R warns here about the size of its workspace
gam.lo.i <- gam(wage ~ lo(year, age, span = 0.5) + education, data = Wage)
deviance(gam.lo.i)  # 3688928: R's surface is close to ours, but not identical
par(mfrow = c(1, 2))
plot(gam.lo.i)  # needs the package interp, or akima in older versions
```
"""

# %%
gam_lo_i = sk.gam("wage ~ lo(year, age, span=0.5) + education", wage)

fig, (left, right) = figure(1, 2, size=(9, 4.4), width_ratios=[3, 2])
left.set_axis_off()
box = fig.add_subplot(left.get_subplotspec(), projection="3d")
gam_lo_i.plot(ax=[box, right])
relabel(fig, unit, tr("The joint effect of year and age as a surface, and that of education."))

# %% turn [markdown] slides="Seoul 47"
r"""
The height of the surface is the joint effect of year and age: a ridge over middle age that
rises gently with the years. On the right is education, much as before. The deviance is
{{ gam_lo_i.deviance:.0f }}, on {{ gam_lo_i.df_residual:.1f }} residual degrees of freedom.
{{ assert abs(gam_lo_i.deviance / 3688928 - 1) < 2e-4 }}

### Turn the surface

One view can hide a lot. **Guess first:** did wages rise equally at all ages?
Set both turn and tilt to 0, so that you look along the years, and compare the blue edge (2003) with the
red one (2009). Then switch to the additive model.
"""

# %%
turn_the_surface()

# %% surface-worth [markdown]
r"""
In the additive model one edge is a lifted copy of the other. The joint surface rises most for men
around 40. But a flexible surface always finds some pattern, so we ask
[cross-validation](04-cross-validation.ipynb) whether the interactions help to predict.
"""

# %%
formulas = [
    "wage ~ year + age + education",
    "wage ~ year + s(age, 5) + education",
    "wage ~ lo(year, age, span=0.5) + education",
    "wage ~ year + ns(age, 5) * education",
]
scores = sk.compare(formulas, wage)[["df", "cv_rmse"]]
scores.round(2)

# %% read-scores [markdown]
r"""
Letting age bend lowers the RMSE by {{ -scores["cv_rmse"].diff().iloc[1]:.1f }}. The surface adds next
to nothing. A curve for each level of education gains another
{{ scores["cv_rmse"].iloc[1] - scores["cv_rmse"].iloc[3]:.1f }}, but needs {{ scores["df"].iloc[3]:.0f }}
degrees of freedom instead of {{ scores["df"].iloc[1]:.0f }}. Here the additive model is not the whole
truth, but it is a good summary.
{{ assert abs(scores["cv_rmse"].diff().iloc[2]) < 0.03 and 0 < scores["cv_rmse"].iloc[1] - scores["cv_rmse"].iloc[3] < 0.2 }}
"""

# %% exercise-peak [markdown]
r"""
### Exercise 4: a later peak

You suspect that wages peak at different ages for different levels of education.
Which model could show it? Answer with a letter in quotes.

- **a.** `wage ~ year + s(age, 20) + education`
- **b.** `wage ~ lo(year, age) + education`
- **c.** `wage ~ year + ns(age, 5) * education`
"""

# %%
later_peak = ...
exercises.later_peak.check(later_peak)

# %% recap [markdown] slides="Seoul 40"
r"""
## Recap

- An additive model finds a curve for each predictor, so we need not guess transformations. Where the truth bends, it can predict better than straight lines.
- Each $f_j$ is the effect of one predictor with the others held fixed, and its degrees of freedom sum up its flexibility.
- With basis functions, `sk.lm` fits the model. With `s` or `lo`, `sk.gam` fits it by backfitting.
- The price of adding is that interactions are missed, unless we put in a term such as $f(x_1, x_2)$.

Next: what if the response is yes or no? See [lesson 11](11-logistic-additive-models.ipynb).
"""
