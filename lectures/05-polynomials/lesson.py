# %% title [markdown]
r"""
# 5. Polynomials

Do people earn more as they get older? If the answer changes with age, a straight line cannot give it.
The simplest way to get a curve is to add powers of $x$.

**Time:** about 85 minutes, in two parts, and 15 more for the optional sections. **You need:** least squares and p-values from [lesson 0](00-start-here.ipynb),
and cross-validation from [lesson 4](04-cross-validation.ipynb). You should know logarithms.

Afterwards you can

- fit a polynomial, and explain why different coefficients can give the same curve,
- say what a confidence band does and does not cover,
- choose the degree with an F test,
- model a probability with logistic regression.
"""

# %% tags=["hide-input"]
# Run this cell first: it loads the tools.
import numpy as np
import pandas as pd

import statkit as sk
from statkit.teaching.exercises import polynomials as exercises
from statkit.teaching.explorers import polynomials as explore
from statkit.teaching.lesson import use_course_style

sk.set_language("en")
use_course_style()

# %% data [markdown] slides="Seoul 4"
r"""
## The Wage data

Each row is one of 3,000 men in the Mid-Atlantic states of the USA, surveyed from 2003 to 2009. The response,
`wage`, is yearly pay in thousands of dollars. For now the only predictor is `age`.

```r
library(ISLR)
head(Wage[c("year", "age", "education", "wage")])
```
"""

# %%
wage = sk.load_dataset("wage")
x = wage["age"].to_numpy()  # just the numbers, without row labels
y = wage["wage"].to_numpy()
wage[["year", "age", "education", "wage"]].head(4).round(1)

# %% guess-shape [markdown]
r"""
Each point below is a man.
{{ assert (len(wage), wage["year"].min(), wage["year"].max()) == (3000, 2003, 2009) }}

**Guess first:** how does the *mean* wage change with age? Draw the curve, from 18 to 80.
"""

# %% tags=["guess"]
explore.guess_the_curve()

# %% shape [markdown] tags=["conclusion"]
r"""
The black points, the mean wage at each age, climb until about 40, stay level for twenty years and then
fall. The dashed line is too high for the youngest and the oldest. We shall now fit the blue curve.
{{ assert sk.lm("wage ~ age", wage).residuals[x < 25].mean() < -15 }}
{{ assert sk.lm("wage ~ age", wage).residuals[x > 65].mean() < -15 }}

The curve compares different men of different ages, so it does not show how one man's wage develops.
"""

# %% model [markdown] slides="Seoul 2"
r"""
## From a line to a curve

Polynomial regression of degree $d$ uses the first $d$ powers of $x$:

$$
y_i = \beta_0 + \beta_1 x_i + \beta_2 x_i^2 + \dots + \beta_d x_i^d + \varepsilon_i
$$

Each $\beta_j$ is a true, unknown coefficient, which we estimate by $b_j$. The noise $\varepsilon_i$ has
mean 0 and the same variance $\sigma^2$ for every man.

Each coefficient still just multiplies a column of numbers. So this is a linear model, and least squares
fits it as before.

Below, we put the five columns side by side in a design matrix, and let `lstsq` find their coefficients.
"""

# %%
X = np.column_stack([x**0, x, x**2, x**3, x**4])  # x**0 is the intercept's 1
b = np.linalg.lstsq(X, y)[0]  # least squares; [0] picks the coefficients
for j in range(5):
    print(f"b{j} = {b[j]:.5g}")

# %% raw [markdown] slides="Seoul 5" source="statkit.methods.bases.polynomials.Powers"
r"""
### The same with a formula

In a formula, `poly(age, 4, raw=TRUE)` makes those columns, and we get the same five estimates.

```r
raw <- lm(wage ~ poly(age, 4, raw = TRUE), data = Wage)
coef(summary(raw))
```
"""

# %%
raw = sk.lm("wage ~ poly(age, 4, raw=TRUE)", wage)
raw.coef_table

# %% spellings [markdown] slides="Seoul 5"
r"""
You can also list the columns yourself, with `I()` around each calculation or with `cbind` around them all.
`np.allclose` checks that two sets of numbers agree.

```r
coef(lm(wage ~ age + I(age^2) + I(age^3) + I(age^4), data = Wage))
coef(lm(wage ~ cbind(age, age^2, age^3, age^4), data = Wage))
```
"""

# %%
with_i = sk.lm("wage ~ age + I(age^2) + I(age^3) + I(age^4)", wage)
with_cbind = sk.lm("wage ~ cbind(age, age^2, age^3, age^4)", wage)
print(np.allclose(with_i.coef, b), np.allclose(with_cbind.coef, b))

# %% orthogonal [markdown] slides="Seoul 4"
r"""
### Other columns, same curve

Do not read these coefficients one at a time: age cannot change while its square stays fixed.
Without `raw=TRUE`, `poly` makes other columns, the orthogonal polynomials, which give smaller rounding
errors. {{ assert np.allclose([raw.coef, with_i.coef, with_cbind.coef], b, atol=0) }}

```r
fit <- lm(wage ~ poly(age, 4), data = Wage)
coef(summary(fit))
```
"""

# %%
fit = sk.lm("wage ~ poly(age, 4)", wage)
print(np.allclose(fit.fitted, raw.fitted))  # the same curve?
fit.coef_table

# %% same-curve [markdown] slides="Seoul 4"
r"""
Every coefficient is new, yet the curve is the same. Either set of columns can build every polynomial of
degree 4, so least squares finds the same one. {{ assert np.allclose(fit.fitted, raw.fitted) }}
"""

# %% exercise-predict [markdown]
r"""
### Exercise 1: evaluate the polynomial

What wage does the polynomial of degree 4 predict at age 30? Work it out from the coefficients, with all
their digits. Think about which you need: `raw.coef` or `fit.coef`. Take them out with
`b0, b1, b2, b3, b4 = ...`.
"""

# %%
wage_at_30 = ...
exercises.wage_at_30.check(wage_at_30)

# %% powers [markdown] slides="Seoul 4" source="statkit.methods.bases.polynomials.OrthogonalPolynomials" tags=["optional"]
r"""
### What are orthogonal polynomials?

The plain powers are much alike, as the left panel shows. The correlation between $x^3$ and $x^4$ is
{{ np.corrcoef(x**3, x**4)[0, 1]:.3f }}.
For the orthogonal polynomials on the right, `poly` removes from each power what the lower powers already
explain, and rescales what is left. The code is in the fold-out.

The new columns are uncorrelated and have mean 0. That makes the intercept the mean wage,
{{ y.mean():.1f }}, and adding a fifth power would leave the other estimates as they are.
{{ assert np.allclose(sk.lm("wage ~ poly(age, 5)", wage).coef.iloc[:5], fit.coef) }}
{{ assert np.isclose(fit.coef.iloc[0], y.mean()) }}
"""

# %% tags=["picture"]
explore.show_powers()

# %% samples [markdown]
r"""
## How sure is the curve?

Had the survey reached other men, we would have got another curve. To see how different, we let our
men stand for the population and draw 20 samples from them, with replacement. Each blue curve is fitted
to one sample. At which ages do they disagree most? Change the sample size and the degree.
"""

# %% tags=["explorer"]
explore.many_samples()

# %% standard-error [markdown] slides="Seoul 6"
r"""
### From many curves to one band

The curves agree in the middle and fan out at the ends, most of all among the old, who are few.

The standard deviation of the curve's height at an age $x_0$ is its standard error, and one sample
is enough to estimate it. In about 95% of samples, the confidence interval

$$
\hat f(x_0) \pm 2 \cdot \mathrm{SE}\bigl(\hat f(x_0)\bigr)
$$

covers the true mean wage at that age. Here $\hat f$ is the fitted curve. We compute the interval at ages 40 and 80.

```r
ages <- seq(min(Wage$age), max(Wage$age))
curve <- predict(fit, data.frame(age = ages), se.fit = TRUE)
band <- curve$fit + outer(curve$se.fit, c(-2, 2))
```
"""

# %%
curve = fit.predict({"age": [40, 80]}, se=True)  # heights and standard errors
lower = curve["fit"] - 2 * curve["se"]
upper = curve["fit"] + 2 * curve["se"]
pd.DataFrame({"age": [40, 80], "lower": lower, "upper": upper}).round(1)

# %% band [markdown] slides="Seoul 6-7"
r"""
Computed on a grid of ages and joined up, such intervals form a 95% confidence band.

**Guess first:** what percentage of the men lie inside the band? The orange area holds as many as you guess.

```r
plot(wage ~ age, data = Wage, cex = 0.5, col = "darkgrey")
matlines(ages, cbind(curve$fit, band), col = "blue", lty = c(1, 3, 3))
```
"""

# %% tags=["guess"]
explore.guess_the_share()

# %% band-reading [markdown] slides="Seoul 7" tags=["conclusion"]
r"""
Only about {{ 100 * np.mean(np.abs(fit.residuals) < 2 * fit.predict(wage, se=True)["se"]):.0f }}%, and nothing is wrong. The band is
for the *mean* wage: in thousands of dollars, from {{ lower.iloc[0]:.0f }} to {{ upper.iloc[0]:.0f }} at age 40, and from {{ lower.iloc[1]:.0f }} to
{{ upper.iloc[1]:.0f }} at 80. One man typically differs from that mean by $\hat\sigma = {{ fit.sigma:.0f }}$, so a
prediction interval for him, which `predict` gives with `interval="prediction"`, is far wider.

The 95% holds for one age at a time, not for the whole curve at once. It also trusts the model: the right
shape, and equal variance. In fact wages vary less among the youngest and the oldest, so there the band is wider than it need be. {{ assert max(fit.residuals[x < 25].std(), fit.residuals[x > 70].std()) < 0.85 * fit.sigma }}
"""

# %% exercise-band [markdown]
r"""
### Exercise 2: which interval?

A pension fund insures thousands of working men aged 75, and needs to know what they earn on average. Which 95%
interval does it need? Compute it from `fit`, and answer with `[lower, upper]`, to at least one decimal.
"""

# %%
band_at_75 = ...
exercises.band_at_75.check(band_at_75)

# %% exercise-words [markdown]
r"""
### Exercise 3: in your own words

A man of 75 earns 60,000 dollars, far below that interval. Does he show that the model is wrong? And would a
survey of a million men bring him inside? Answer in two sentences.
"""

# %%
# Write your two sentences between the quotation marks.
my_answer = """

"""

# %% words-answer [markdown]
r"""
<details>
<summary>Write first, then open a model answer</summary>

No: the interval is for the mean wage at 75, and single men often lie 40,000 dollars from the mean.
A larger survey would make the interval narrower, so it would hold even fewer of the men.

</details>
"""

# %% break [markdown]
r"""
## A good place to stop

In part 1 you fitted a polynomial by least squares, and saw that its band is for the mean. In part 2 we choose the
degree, and model a probability. To go on later, open the lesson again and continue from the next cell.
"""

# %% which-degree [markdown] slides="Seoul 2"
r"""
## Which degree?

As in lesson 2, a high degree makes the curve swing where data are scarce, above all at the ends. So degrees above 3 or 4
are seldom used.
"""

# %% try-degree [markdown] tags=["optional"]
r"""
### Raise the degree

Raise the degree to 15, and compare the middle of the curve with its ends. Under the picture,
follow the prediction at 85, five years past the data. All the men are fitted, but only the means are drawn.
"""

# %% tags=["explorer"]
explore.raise_the_degree()

# %% ends [markdown] slides="Seoul 2"
r"""
The middle hardly moves and $R^2$ creeps up, but the ends swing, and extrapolation soon gives nonsense.
A few men decide the ends.
"""

# %% one-man [markdown] tags=["optional"]
r"""
### How far can one man move the curve?

Take just 75 of the men and add one, the red diamond. His leverage is the share of a change in
his wage that the curve follows, at his own age. **Drag him** up and down at 45, and then at 78. Try
degrees 1 and 6 too.
"""

# %% tags=["explorer"]
explore.drag_one_man()

# %% leverage [markdown] slides="Seoul 2"
r"""
In the middle his neighbours hold the curve in place. At the edge he decides it almost alone, and the more so
the higher the degree.
"""

# %% f-test [markdown]
r"""
### Is one more power needed?

Degrees 2 and 3 are nested models: set $\beta_3 = 0$ in the larger and you have the smaller. Even a useless
column lowers SSE a little, by $\sigma^2$ on average. The F test asks whether $q$ new columns do better than that:

$$
F = \frac{(\mathrm{SSE}_{\text{small}} - \mathrm{SSE}_{\text{large}}) / q}{\mathrm{SSE}_{\text{large}} / (n - k - 1)}
$$

The numerator is the gain for each new column. The denominator estimates $\sigma^2$ from the larger model, which has $k$ coefficients
besides the intercept, and so $n - k - 1$ residual degrees of freedom. Useless columns give an $F$ of around 1.
"""

# %%
sse_2 = sk.lm("wage ~ poly(age, 2)", wage).deviance  # SSE
sse_3 = sk.lm("wage ~ poly(age, 3)", wage).deviance
F = (sse_2 - sse_3) / 1 / (sse_3 / (3000 - 3 - 1))  # q = 1 and k = 3
print(f"F = {F:.1f}")

# %% anova [markdown]
r"""
That is far above 1. An analysis of variance, `sk.anova`, tests each model against the one in the row before it,
with $\sigma^2$ estimated from the largest. Its column `deviance` is SSE.

```r
fits <- lapply(1:5, function(d) lm(wage ~ poly(age, d), data = Wage))
do.call(anova, fits)
```
"""

# %%
fits = []
for d in range(1, 6):
    fits.append(sk.lm(f"wage ~ poly(age, {d})", wage))
tests = sk.anova(*fits)  # * hands over the five fits one by one
tests

# %% f-reading [markdown]
r"""
The square and the cube are clearly needed. Degree 4 is borderline ($p = {{ tests["p_value"].iloc[3]:.3f }}$),
and there is no evidence for degree 5 ($p = {{ tests["p_value"].iloc[4]:.2f }}$). So we choose degree 3 or 4.
{{ assert tests["p_value"].iloc[1:3].max() < 0.01 and abs(tests["p_value"].iloc[3] - 0.05) < 0.01 }}
"""

# %% exercise-f [markdown]
r"""
### Exercise 4: two powers at once

The table has no test of degree 5 against degree 3, but it has all that you need. Compute that $F$, with three decimals.
"""

# %%
f_value = ...
exercises.f_value.check(f_value)

# %% bikes [markdown]
r"""
### Exercise 5: bikes and the weather

`evenings` has the number of `bikes` rented in Seoul at 6 p.m., and the `temperature`, on {{ len(sk.load_dataset("seoul_bikes").query("hour == 18 and open == 'yes'")) }} days.
Which degree do F tests choose for this curve? Treat the days as independent.
"""

# %%
evenings = sk.load_dataset("seoul_bikes").query("hour == 18 and open == 'yes'")
bike_degree = ...
exercises.bike_degree.check(bike_degree)

# %% anova-reading [markdown] tags=["optional"]
r"""
### Which degree predicts best?

Cross-validation asks another question: which degree $d$ predicts new men best?
The formula below has no `f` before it, because `sk.compare` itself fills in `{d}`, with each value listed in `vary`.
"""

# %%
scores = sk.compare("wage ~ poly(age, {d})", wage, vary={"d": range(1, 16)})

# %% tags=["picture"]
explore.show_errors()

# %% cv-reading [markdown]
r"""
Nearly all the gain comes with the square. The lowest RMSE is at degree {{ scores["cv_rmse"].idxmin() }}, but it
beats degree 4 by only {{ 1000 * (scores["cv_rmse"][4] - scores["cv_rmse"].min()):.0f }} dollars, in an error of about
40,000. Among models this close, take a simple one: degree 3 or 4.
{{ assert round(scores["cv_rmse"].min()) == 40 and scores["cv_rmse"][3] - scores["cv_rmse"].min() < 0.05 }}
"""

# %% yes-or-no [markdown]
r"""
## A response that is yes or no

Only {{ np.sum(y > 250) }} of the men earn more than 250,000 dollars. How does the probability $p$ of
being one of them depend on age? Write yes as 1 and no as 0, and the mean of the response is $p$. So let
least squares predict it at 20, 50 and 80.
"""

# %%
naive = sk.lm("I(wage > 250) ~ poly(age, 4)", wage)
naive.predict({"age": [20, 50, 80]}).round(3).tolist()

# %% log-odds [markdown] slides="Seoul 3"
r"""
### Logistic regression

Two of the probabilities are negative! {{ assert np.sum(naive.predict({"age": [20, 50, 80]}) < -0.001) == 2 }}
So we change scale. The odds, $p / (1 - p)$, can be any positive number: $p = 0.2$ gives the odds 1/4.
Their natural logarithm, the log-odds $\eta$, can be any number at all. Logistic regression puts the
polynomial there:

$$
\eta = \log \frac{p}{1 - p} = \beta_0 + \beta_1 x + \dots + \beta_d x^d
$$
"""

# %% exercise-probability [markdown]
r"""
### Exercise 6: back to a probability

Solve that equation for $p$, and complete the function. Log-odds of 0 should give 0.5. In Python, $e^\eta$ is `np.exp(log_odds)`.
"""


# %%
def probability(log_odds):
    return ...


exercises.probability.check(probability)

# %% deviance [markdown]
r"""
### Which curve fits best?

Whatever the log-odds are, $p$ now lies between 0 and 1. A good curve gives a high probability to what really happened: $p$ for a high earner, $1 - p$ for anyone
else. Add up the logarithms of these probabilities, multiply by $-2$, and you have the deviance. Like SSE,
it should be small.
"""

# %% try-odds [markdown] tags=["optional"]
r"""
### Find the curve yourself

On the left is a parabola of log-odds, and on the right its probabilities. **Drag its top and its left end**
until the deviance is below 715. However low the parabola goes, the probability stays above 0.
"""

# %% tags=["explorer"]
explore.shape_the_odds()

# %% glm [markdown] slides="Seoul 3" source="statkit.methods.logistic_regression.fisher_scoring"
r"""
### Fitting with `glm`

`sk.glm` searches for the curve with the smallest deviance; the fold-out shows how. We fit degree 4, and predict at the same three ages.
The intervals are made for the log-odds and then converted, so they too stay between 0 and 1.

```r
logistic <- glm(I(wage > 250) ~ poly(age, 4), family = binomial, data = Wage)
eta <- predict(logistic, data.frame(age = c(20, 50, 80)), se.fit = TRUE)
plogis(eta$fit + outer(eta$se.fit, c(0, -1.96, 1.96)))
```
"""

# %%
logistic = sk.glm("I(wage > 250) ~ poly(age, 4)", wage, family="binomial")
p = logistic.predict({"age": [20, 50, 80]}, se=True)
p[["fit", "lower", "upper"]].set_axis([20, 50, 80]).round(3)

# %% tags=["picture"]
explore.show_both_models()

# %% both-reading [markdown] slides="Seoul 3"
r"""
On the left is our curve for the wage, and on the right the probability, which peaks at {{ 100 * logistic.fitted.max():.1f }}%.
The ticks at the top mark the ages of high earners, and those at the bottom the others'.

At 80 the interval reaches {{ 100 * p["upper"].iloc[2]:.0f }}%, far above the picture. Do not take that literally. None of the {{ np.sum(x > 70) }} men over 70
is a high earner, and with no cases, two standard errors are a poor guide. Degree 4 also leaves the end very free:
with degree 2, the limit is {{ 100 * sk.glm("I(wage > 250) ~ poly(age, 2)", wage).predict({"age": [80]}, se=True)["upper"].iloc[0]:.0f }}%.
{{ assert y[x > 70].max() < 250 and p["upper"].iloc[2] > 0.5 }}
"""

# %% exercise-low-pay [markdown]
r"""
### Exercise 7: low pay

A union believes that the risk of earning less than 70,000 dollars first falls with age, and then rises again.
Fit a suitable model, with the lowest degree that allows this. Does `low_pay.plot()` agree with the union?
"""

# %%
low_pay = ...
exercises.low_pay.check(low_pay)

# %% recap [markdown]
r"""
## Recap

- A polynomial is a linear model whose columns are powers of $x$. Read the curve, not the coefficients.
- A confidence band shows the uncertainty of the mean, one age at a time. It is widest where data are scarce.
- F tests and cross-validation help to choose the degree. With a high degree, a few points decide the ends.
- Logistic regression fits the same kind of curve to the log-odds.

One polynomial must serve all ages at once. In [lesson 6](06-step-and-basis-functions.ipynb), each age
group gets a level of its own.
"""
