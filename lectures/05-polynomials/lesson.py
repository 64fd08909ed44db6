# %% title [markdown]
r"""
# 5. Polynomials

Do people earn more as they get older? At first they do, but not for ever, so a straight line will not
do. The simplest way to bend it is to add powers of $x$.

This lesson takes about 45 minutes. Afterwards you can

- fit a polynomial, and explain why different coefficients can give the same curve,
- draw a confidence band, and say what it does and does not cover,
- choose the degree with an F test and with cross-validation,
- model a probability with logistic regression.
"""

# %%
import numpy as np

import statkit as sk
from statkit.teaching.exercises import polynomials as exercises
from statkit.teaching.explorers.polynomials import many_samples, raise_the_degree, shape_the_odds
from statkit.teaching.lesson import BLACK, BLUE, figure, tr, use_course_style
from statkit.teaching.wage_plots import plot_wages

sk.set_language("en")
use_course_style()

wage = sk.load_dataset("wage")

# %% data [markdown] slides="Seoul 4"
r"""
## The Wage data

These data stay with us until lesson 11. Each row is one of {{ len(wage) }} men in the Mid-Atlantic
states of the USA, surveyed from {{ wage["year"].min() }} to {{ wage["year"].max() }}. The response,
`wage`, is yearly pay in thousands of dollars. For now the only predictor is `age`.

```r
library(ISLR)
head(Wage[c("year", "age", "education", "wage")])
```
"""

# %%
wage[["year", "age", "education", "wage"]].head(5).round(1)

# %% guess-shape [markdown]
r"""
**Guess first:** at what age is the mean wage highest? Below, each grey point is a man, and each black
point is the mean wage at one age. The dashed line is the least-squares line.
"""

# %%
x, y = wage["age"].to_numpy(), wage["wage"].to_numpy()
means = wage.groupby("age", as_index=False)["wage"].mean()
line = sk.lm("wage ~ age", wage)

fig, ax = figure(alt=tr("Wage against age. The mean wages form an arch that a line cannot follow."))
plot_wages(ax, wage)
plot_wages(ax, means, color=BLACK, markersize=4)
ax.plot(means["age"], line.predict(means), "--", color=BLUE)
fig

# %% shape [markdown]
r"""
The means climb until about 40, stay level for twenty years and then fall. The line is too high for the
youngest and the oldest. Beyond 65 the means jump about, since only {{ np.sum(x > 65) }} men are that
old. Note also the separate group of high earners above 250: we return to them at the end.
{{ assert line.residuals[x < 25].mean() < -15 and line.residuals[x > 65].mean() < -15 }}

These are different men of different ages, not one man growing older. The curve compares age groups; it
does not forecast a career.
"""

# %% model [markdown] slides="Seoul 2"
r"""
## Bending the line

Polynomial regression of degree $d$ uses the first $d$ powers of $x$:

$$
y_i = \beta_0 + \beta_1 x_i + \beta_2 x_i^2 + \dots + \beta_d x_i^d + \varepsilon_i,
\qquad i = 1, \dots, n
$$

Each $\beta_j$ is a true, unknown coefficient. Its estimate, our old $b_j$, is also written $\hat\beta_j$.
The noise $\varepsilon_i$ has mean 0 and the same variance $\sigma^2$ for every man.

The curve bends, but each coefficient still just multiplies a column of numbers. So this is a linear
model, and least squares fits it as before. We put the columns side by side in a design matrix `X`, and
let `lstsq` find the coefficients for degree 4.
"""

# %%
X = np.column_stack([x**0, x, x**2, x**3, x**4])
b = np.linalg.lstsq(X, y)[0]
print(X[:3])
print([f"{each:.5g}" for each in b])

# %% raw [markdown] slides="Seoul 5"
r"""
### The same with a formula

The first man is {{ x[0] }}, so his row holds 1 and the powers of {{ x[0] }}. In a formula,
`poly(age, 4, raw=TRUE)` makes those columns, and we get the same five estimates.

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
There are two more ways to write it. `I()` marks ordinary arithmetic, since `^` has another meaning in a
formula, and `cbind` binds columns together. Only the labels differ. {{ assert np.allclose(raw.coef, b, atol=0) }}

```r
coef(lm(wage ~ age + I(age^2) + I(age^3) + I(age^4), data = Wage))
coef(lm(wage ~ cbind(age, age^2, age^3, age^4), data = Wage))
```
"""

# %%
with_i = sk.lm("wage ~ age + I(age^2) + I(age^3) + I(age^4)", wage)
with_cbind = sk.lm("wage ~ cbind(age, age^2, age^3, age^4)", wage)
print([f"{each:.5g}" for each in with_i.coef])
print([f"{each:.5g}" for each in with_cbind.coef])

# %% orthogonal [markdown] slides="Seoul 4"
r"""
### Other columns, same curve

Do not read these coefficients one at a time: age cannot change while its square stays fixed. The columns
are also much alike. The correlation between $x^3$ and $x^4$ is {{ np.corrcoef(x**3, x**4)[0, 1]:.3f }}.
{{ assert np.allclose([with_i.coef, with_cbind.coef], b, atol=0) }}

Without `raw=TRUE`, `poly` makes orthogonal polynomials instead. From each power it removes what the
lower powers already explain, and then it rescales what is left.
**Guess first:** will that change the coefficients, the curve, or both?

```r
fit <- lm(wage ~ poly(age, 4), data = Wage)
coef(summary(fit))
```
"""

# %%
fit = sk.lm("wage ~ poly(age, 4)", wage)
print(np.allclose(fit.fitted, raw.fitted))
fit.coef_table

# %% same-curve [markdown] slides="Seoul 4"
r"""
Every coefficient is new, yet `True` tells us that all fitted values agree. Either set of columns can
build every polynomial of degree 4, so least squares finds the same one.
{{ assert np.allclose(fit.fitted, raw.fitted) }}

The new columns are uncorrelated and have mean 0. That makes the intercept the mean wage,
{{ y.mean():.1f }}, and adding a fifth column would leave the other estimates as they are.
{{ assert np.allclose(sk.lm("wage ~ poly(age, 5)", wage).coef.iloc[:5], fit.coef) }}
{{ assert np.isclose(fit.coef.iloc[0], y.mean()) }}
Below, the plain powers all look alike, while each orthogonal one turns once more than the last.
"""

# %%
ages = np.arange(x.min(), x.max() + 1)
plain, orthogonal = sk.poly(ages / 80, 4, raw=True), sk.poly(x, 4).at(ages)

fig, (left, right) = figure(
    1, 2, size=(7, 3), alt=tr("Four plain powers, and four orthogonal ones.")
)
for j, dashes in enumerate(["-", "--", "-.", ":"]):
    left.plot(ages, plain[:, j], dashes, label=j + 1)
    right.plot(ages, orthogonal[:, j], dashes)
left.set(title=tr("Powers of age / 80"), xlabel=tr("Age (years)"))
right.set(title=tr("Orthogonal polynomials"), xlabel=tr("Age (years)"))
left.legend(title=tr("Degree"))
fig

# %% exercise-predict [markdown]
r"""
### Exercise 1: evaluate the polynomial

What wage does the polynomial of degree 4 predict at age 30? Work it out from the coefficients, with all
their digits. Think about which you need: `raw.coef` or `fit.coef`.
"""

# %%
wage_at_30 = ...
exercises.wage_at_30.check(wage_at_30)

# %% samples [markdown]
r"""
## How sure is the curve?

Had the survey reached other men, we would have got another curve. To see how different, we let our
men stand for the whole population and draw 20 samples from them, putting each man back after he is drawn.
Each blue curve is fitted to one sample.

**Guess first:** at which ages do the curves disagree most? Then compare samples of 300 and 3000 men,
and degrees 1 and 4.
"""

# %%
many_samples()

# %% standard-error [markdown] slides="Seoul 6"
r"""
### From many curves to one band

The curves agree in the middle and fan out at the ends, most of all among the old, who are few.
More men narrow the fan, and a higher degree widens it.

The standard deviation of the curve's height at an age $x_0$ is its standard error. Luckily, one sample
is enough to estimate it. In about 95% of samples, the confidence interval

$$
\hat f(x_0) \pm 2 \cdot \mathrm{SE}\bigl(\hat f(x_0)\bigr)
$$

covers the true mean wage at that age. Here $\hat f$ is the fitted curve. We compute the interval on a
grid of ages, from the youngest to the oldest.

```r
ages <- seq(min(Wage$age), max(Wage$age))
curve <- predict(fit, data.frame(age = ages), se.fit = TRUE)
band <- curve$fit + outer(curve$se.fit, c(-2, 2))
```
"""

# %%
curve = fit.predict({"age": ages}, se=True).set_axis(ages)
lower = curve["fit"] - 2 * curve["se"]
upper = curve["fit"] + 2 * curve["se"]
curve.loc[[18, 40, 60, 80]].round(1)

# %% band [markdown] slides="Seoul 6-7"
r"""
The standard error is {{ curve["se"][80] / curve["se"][40]:.0f }} times as large at 80 as at 40. (The
table's own limits use the more exact factor 1.96.) Joined up, the intervals form a confidence band,
dotted below.

```r
plot(wage ~ age, data = Wage, cex = 0.5, col = "darkgrey", main = "Polynomial of degree 4")
matlines(ages, cbind(curve$fit, band), col = "blue", lty = c(1, 3, 3), lwd = c(2, 1, 1))
```
"""

# %%
fig, ax = figure(alt=tr("The polynomial of degree 4, with a band that widens at high ages."))
plot_wages(ax, wage)
ax.plot(ages, curve["fit"], color=BLUE)
ax.plot(ages, lower, ":", ages, upper, ":", color=BLUE, linewidth=1.5)
ax.set(title=tr("Polynomial of degree 4"))
fig

# %% band-reading [markdown] slides="Seoul 7"
r"""
Only {{ 100 * np.mean((lower[x].to_numpy() < y) & (y < upper[x].to_numpy())):.0f }}% of the men lie inside
the band, and nothing is wrong. The band is for the *mean* wage. One man typically differs from that mean
by $\hat\sigma = {{ fit.sigma:.0f }}$, so a prediction interval for him is far wider.

The 95% holds for one age at a time, not for the whole curve at once. It also trusts the model: the right
shape, and equal variance. In fact wages vary less among the youngest and the oldest, so there the band is
on the wide side. {{ assert max(fit.residuals[x < 25].std(), fit.residuals[x > 70].std()) < 0.85 * fit.sigma }}
"""

# %% exercise-band [markdown]
r"""
### Exercise 2: the band at 75

Find the confidence interval for the mean wage at age 75. Answer with a list, `[lower, upper]`, with at
least one decimal.
"""

# %%
band_at_75 = ...
exercises.band_at_75.check(band_at_75)

# %% try-degree [markdown] slides="Seoul 2"
r"""
## Which degree?

Why stop at 4? The explorer fits all the men, but draws only the mean at each age. The shaded ages are
outside the data.

**Guess first:** when you raise the degree from 4 to 15, which changes more, the prediction at 40 or
the one at 85? Watch the band and $R^2$ too.
"""

# %%
raise_the_degree()

# %% ends [markdown] slides="Seoul 2"
r"""
The middle hardly moves and $R^2$ creeps up, but the ends whip about. Outside the data the highest power
takes over, so extrapolation soon gives nonsense. Even degree 4 predicts a wage of
{{ fit.predict({"age": [100]}).iloc[0]:.0f }} at age 100. {{ assert fit.predict({"age": [100]}).iloc[0] < 0 }}
Such strange shapes near the boundary are why degrees above 3 or 4 are seldom used.
"""

# %% f-test [markdown]
r"""
### Is one more power worth it?

Degrees 2 and 3 are nested models: set $\beta_3 = 0$ in the larger and you have the smaller. SSE cannot
rise when we add $q$ coefficients, so the F test asks whether it falls by more than chance would give:

$$
F = \frac{(\mathrm{SSE}_{\text{small}} - \mathrm{SSE}_{\text{large}}) / q}{\mathrm{SSE}_{\text{large}} / (n - k - 1)}
$$

The larger model has $k$ coefficients besides the intercept, which leaves $n - k - 1$ degrees of freedom
for the residuals. The denominator estimates $\sigma^2$. A useless column removes about that much SSE on average, so it gives an
$F$ of around 1.
"""

# %%
fits = [sk.lm(f"wage ~ poly(age, {d})", wage) for d in range(1, 6)]
sse_2, sse_3 = np.sum(fits[1].residuals ** 2), np.sum(fits[2].residuals ** 2)
F = (sse_2 - sse_3) / 1 / (sse_3 / (len(wage) - 4))
print(f"F = {F:.1f}")

# %% anova [markdown]
r"""
The cube removes about {{ F:.0f }} times as much as a useless column would. An analysis of variance,
`sk.anova`, tests each model against the one above it, with $\sigma^2$ estimated from the largest. The
column `deviance` is SSE, and `statistic` is $F$.

```r
fits <- lapply(1:5, function(d) lm(wage ~ poly(age, d), data = Wage))
do.call(anova, fits)
```
"""

# %%
tests = sk.anova(*fits)
tests

# %% anova-reading [markdown]
r"""
The p-value is the probability of an $F$ at least this large if the added power is useless. The square
and the cube are clearly needed. Degree 4 is borderline ($p = {{ tests["p_value"].iloc[3]:.3f }}$), and
there is no evidence for degree 5 ($p = {{ tests["p_value"].iloc[4]:.2f }}$).
{{ assert tests["p_value"].iloc[1:3].max() < 0.01 and abs(tests["p_value"].iloc[3] - 0.05) < 0.01 }}

Cross-validation, from [lesson 4](04-cross-validation.ipynb), asks another question: which degree
predicts new men best?
"""

# %%
scores = sk.compare("wage ~ poly(age, {d})", wage, vary={"d": range(1, 16)})["cv_rmse"]

fig, ax = figure(size=(7, 3), alt=tr("The prediction error drops at degree 2, then levels out."))
ax.plot(scores, "o-")
ax.set(xlabel=tr("Degree"), ylabel=tr("Cross-validated RMSE"), xticks=scores.index)
fig

# %% cv-reading [markdown]
r"""
Nearly all the gain comes with the square. The lowest RMSE is at degree {{ scores.idxmin() }}, but it beats
degree 4 by only {{ 1000 * (scores[4] - scores.min()):.0f }} dollars, in an error of about
{{ scores.min():.0f }} thousand. When the curve is this flat, take a simple model. Both methods point to
degree 3 or 4. {{ assert scores.idxmin() > 4 and scores[3] - scores.min() < 0.05 }}
"""

# %% exercise-f [markdown]
r"""
### Exercise 3: two powers at once

Compute $F$ for degree 5 against degree 3. A least-squares fit keeps its SSE in `.deviance`, and $n - k - 1$ in
`.df_residual`.
"""

# %%
f_value = ...
exercises.f_value.check(f_value)

# %% yes-or-no [markdown]
r"""
## A response that is yes or no

Only {{ np.sum(y > 250) }} of the men earn more than 250 thousand dollars. How does the probability $p$ of
being one of them depend on age?

Write yes as 1 and no as 0, and the mean of the response is $p$. So we could try least squares.
**Guess first:** what might go wrong?
"""

# %%
naive = sk.lm("I(wage > 250) ~ poly(age, 4)", wage)
naive.predict({"age": [20, 50, 80]}).round(3).tolist()

# %% log-odds [markdown] slides="Seoul 3"
r"""
### Logistic regression

A negative probability! A polynomial knows nothing of the limits 0 and 1.
{{ assert naive.predict({"age": [20, 50, 80]}).min() < -0.001 }}

So we change scale. The odds, $p / (1 - p)$, can be any positive number: $p = 0.2$ gives odds of 1 to 4.
Their natural logarithm, the log-odds $\eta$, can be any number at all. Logistic regression puts the
polynomial there, and converts back:

$$
\eta = \log \frac{p}{1 - p} = \beta_0 + \beta_1 x + \dots + \beta_d x^d,
\qquad p = \frac{e^\eta}{1 + e^\eta}
$$

Log-odds of 0 mean $p = 0.5$. However low they sink, $p$ stays above 0.
"""

# %% try-odds [markdown]
r"""
### Find the curve yourself

A good curve gives a high probability to what really happened: $p$ for a high earner, $1 - p$ for anyone
else. Add up the logarithms of these probabilities, multiply by $-2$, and you have the deviance. Like SSE,
it should be small.

On the left you shape a parabola of log-odds, and on the right you see its probabilities.
**Guess first:** when the parabola plunges, what does the probability do? Then try to get the deviance
below 715.
"""

# %%
shape_the_odds()

# %% glm [markdown] slides="Seoul 3"
r"""
The probability just flattens out above 0. `sk.glm` searches for the smallest deviance, as you did, and
`family="binomial"` says that the response is yes or no. We fit degree 4 and look at age 70.
The interval, too, is made on the log-odds scale (`scale="link"`) and then converted.

```r
logistic <- glm(I(wage > 250) ~ poly(age, 4), family = binomial, data = Wage)
eta <- predict(logistic, data.frame(age = 70), se.fit = TRUE)
plogis(eta$fit + c(-2, 0, 2) * eta$se.fit)
```
"""

# %%
logistic = sk.glm("I(wage > 250) ~ poly(age, 4)", wage, family="binomial")
at_70 = logistic.predict({"age": [70]}, se=True, scale="link").iloc[0]
eta = at_70["fit"] + np.array([-2, 0, 2]) * at_70["se"]
p = np.exp(eta) / (1 + np.exp(eta))
print(eta.round(2), p.round(4))

# %% both [markdown] slides="Seoul 3"
r"""
The estimate is {{ 100 * p[1]:.1f }}%, with an interval from {{ 100 * p[0]:.2f }}% to {{ 100 * p[2]:.0f }}%:
lopsided, but never negative. A fit's `plot` method does this at every age. Here are our two models side
by side.
"""

# %%
fig, (left, right) = figure(
    1, 2, alt=tr("Polynomials for the wage and for the chance of a high one.")
)
fit.plot(ax=left, points=False)
plot_wages(left, wage)
logistic.plot(ax=right)
right.set(xlabel=tr("Age (years)"), ylabel=tr("Probability of a wage above 250"))
fig.suptitle(tr("Polynomial of degree 4"))
fig

# %% both-reading [markdown] slides="Seoul 3"
r"""
On the right, the ticks at the top mark the ages of high earners, and those at the bottom the ages of the
others. The probability is close to 0 for the young, and peaks at {{ 100 * logistic.fitted.max():.1f }}%.
Then the band runs off the chart. Only {{ np.sum(x > 70) }} men are over 70, and none of them is a high
earner. The curve says "almost impossible", but the band says "we do not know".
{{ assert y[x > 70].max() < 250 and logistic.predict({"age": [80]}, se=True)["upper"].iloc[0] > 0.5 }}
"""

# %% exercise-probability [markdown]
r"""
### Exercise 4: back to a probability

Complete the function, so that it turns log-odds into a probability.
"""


# %%
def probability(log_odds):
    return ...


exercises.probability.check(probability)

# %% exercise-low-pay [markdown]
r"""
### Exercise 5: low pay

Fit a logistic regression for a wage *below* 70, with a polynomial of degree 2 in age. Then draw it with
`low_pay.plot()` in a new cell. At which ages is low pay most common?
"""

# %%
low_pay = ...
exercises.low_pay.check(low_pay)

# %% recap [markdown]
r"""
## Recap

- A polynomial is a linear model whose columns are powers of $x$. Plain and orthogonal columns give the same curve, so read the curve and not the coefficients.
- A confidence band shows the uncertainty of the mean. It is widest where data are scarce.
- F tests and cross-validation help to choose the degree. High degrees behave badly at the ends.
- Logistic regression fits the same kind of curve to the log-odds.

One polynomial must serve all ages at once. In [lesson 6](06-step-and-basis-functions.ipynb), each age
group gets its own say.
"""
