# %% title [markdown]
r"""
# 4. Cross-validation

In [lesson 3](03-training-and-test.ipynb), the test RMSE depended on which cars happened to be
tested. What if every car gets its turn? That is cross-validation, our tool for choosing between
models in the rest of the course.

This lesson takes about 40 minutes. Afterwards you can

- describe how data are divided into $K$ folds, and what is fitted and tested in each round,
- pool the errors of the folds into one RMSE, by hand and with `sk.cross_validate`,
- choose a model with `sk.compare`, and judge how sure that choice is.
"""

# %%
import numpy as np

import statkit as sk
from statkit.teaching.exercises import cross_validation as exercises
from statkit.teaching.explorers.cross_validation import (
    choose_a_model,
    plot_folds,
    step_through_folds,
)
from statkit.teaching.explorers.training_and_test import plot_split, set_car_axes
from statkit.teaching.lesson import figure, tr, use_course_style

sk.set_language("en")
use_course_style()

# %% idea [markdown] slides="Stockholm 40-41"
r"""
## Every row gets its turn

We cut the data into $K$ parts of about equal size, called folds, and work in $K$ rounds. In each
round one fold is the test data, and the model is fitted afresh to all the others, its training data.
This is *$K$-fold cross-validation*.

Take 100 observations and $K = 4$. **Guess first:** how many times is observation 30 used for
testing, and how many times for training?
"""

# %%
alt = tr("Four bars of 100 observations. In each, a different quarter is the test data.")
fig, ax = figure(alt=alt, size=(7, 2.8))
plot_folds(ax, n=100, k=4)
fig

# %% folds [markdown] slides="Stockholm 40-43"
r"""
Each bar is one round. Observations 1–25 are tested in the first, 26–50 in the second, and so on.
Look straight down from observation 30: like every other, it is tested once and used for training
three times. No observation is ever predicted by a fit that has seen it.

Each round gives a sum of squared errors, SSE, for its test data.
"""

# %% exercise-rows [markdown]
r"""
### Exercise 1: count the rows

You cross-validate a model on 120 rows with $K = 5$. How many rows is it fitted to in each round?
"""

# %%
training_rows = ...
exercises.training_rows.check(training_rows)

# %% pooling [markdown] slides="Stockholm 42, 44-45"
r"""
## Pooling the errors

Together the rounds give one prediction error for each of the $n$ observations. So we add up the
SSEs, and go on as for a single split, but with $n$ in place of $n_\text{test}$:

| Step | One split | Cross-validation with $K = 4$ |
|:--|:--|:--|
| 1. Add | $\mathrm{SSE}_\text{test}$ | $\mathrm{SSE}_\text{cv} = \mathrm{SSE}_\text{test}^{(1)} + \mathrm{SSE}_\text{test}^{(2)} + \mathrm{SSE}_\text{test}^{(3)} + \mathrm{SSE}_\text{test}^{(4)}$ |
| 2. Divide | $\mathrm{MSE}_\text{test} = \mathrm{SSE}_\text{test} / n_\text{test}$ | $\mathrm{MSE}_\text{cv} = \mathrm{SSE}_\text{cv} / n$ |
| 3. Take the root | $\mathrm{RMSE}_\text{test} = \sqrt{\mathrm{MSE}_\text{test}}$ | $\mathrm{RMSE}_\text{cv} = \sqrt{\mathrm{MSE}_\text{cv}}$ |

The root is taken once, at the very end.
"""

# %% two-folds [markdown] slides="Stockholm 46-48"
r"""
## Two folds by hand

How well does weight predict the fuel use of our 32 cars? With $K = 2$, cars 1–16 are the first fold
and cars 17–32 the second. We fit a line to each half, and test it on the other.

```r
cars <- transform(mtcars, litermil = 3.785 / 0.16 / mpg, viktton = 0.45359237 * wt)
fold_sse <- function(rows) {
  fit <- lm(litermil ~ viktton, data = cars[-rows, ])
  sum((cars$litermil[rows] - predict(fit, cars[rows, ]))^2)
}
sse <- c(fold_sse(1:16), fold_sse(17:32))
round(sse, 4)
```
"""

# %%
cars = sk.load_dataset("cars")
fold1, fold2 = cars[:16], cars[16:]

fit1 = sk.lm("litermil ~ viktton", fold2)
errors1 = fold1["litermil"] - fit1.predict(fold1)

fit2 = sk.lm("litermil ~ viktton", fold1)
errors2 = fold2["litermil"] - fit2.predict(fold2)

sse1, sse2 = np.sum(errors1**2), np.sum(errors2**2)
print(f"SSE1 = {sse1:.4f}, SSE2 = {sse2:.4f}")

# %% why-larger [markdown]
r"""
The second SSE is almost twice the first. A picture shows why. {{ assert 1.8 < sse2 / sse1 < 2 }}
"""

# %%
alt = tr(
    "For each of two folds: the line among its training cars, and its errors on the test cars."
)
fig, axes = figure(2, 2, alt=alt, size=(7, 5.6))
for k, train, test, sse in [(1, fold2, fold1, sse1), (2, fold1, fold2, sse2)]:
    left, right = axes[k - 1]
    set_car_axes(left)
    set_car_axes(right)
    plot_split(left, train, test, show="training")
    plot_split(right, train, test, show="test")
    left.set_title(tr("Round {k}: fit", k=k))
    right.set_title(tr("Round {k}: test", k=k) + f", SSE = {sse:.4f}")
fig

# %% two-folds-picture [markdown] slides="Stockholm 49"
r"""
Each row is one round. On the left the line is fitted to one half of the cars. On the right the
same line meets the other half. Square the red segments and add them, and you have that round's SSE.

In round 2 the line has seen no car under {{ fold1["viktton"].min():.2f }} tonnes, and it is too steep
for the test cars. It predicts too little for most light ones, and far too much for the heavy
{{ errors2.abs().idxmax() }}. That one car gives {{ 100 * (errors2**2).max() / sse2:.0f }}% of the SSE.
{{ assert errors2.abs().idxmax() == errors2.idxmin() == fold2["viktton"].idxmax() }}
{{ assert (errors2[fold2["viktton"] < 1.5] > 0).mean() > 0.8 }}
{{ assert fit1.coef["viktton"] < fit2.coef["viktton"] }}
"""

# %% pooled [markdown] slides="Stockholm 50-51"
r"""
### From two SSEs to one RMSE

$$
\mathrm{SSE}_\text{cv} = {{ sse1:.4f }} + {{ sse2:.4f }} = {{ sse1 + sse2:.4f }}, \qquad
\mathrm{RMSE}_\text{cv} = \sqrt{ {{ sse1 + sse2:.4f }} / 32 } = {{ np.sqrt((sse1 + sse2) / 32):.4f }}
$$

The line typically misses a car that it has not seen by {{ np.sqrt((sse1 + sse2) / 32):.2f }} litres
per 10 km. In code, nothing is rounded on the way:

```r
mse_cv <- sum(sse) / nrow(cars)
round(sqrt(mse_cv), 5)
```
"""

# %%
sse_cv = sse1 + sse2
mse_cv = sse_cv / len(cars)
rmse_cv = np.sqrt(mse_cv)
print(f"SSE = {sse_cv:.4f}, MSE = {mse_cv:.8f}, RMSE = {rmse_cv:.7f}")

# %% library [markdown] slides="Stockholm 50-51"
r"""
Slide 50 of the lecture has an MSE of {{ (round(sse1, 4) + round(sse2, 4)) / 32:.8f }} and an RMSE of
{{ np.sqrt((round(sse1, 4) + round(sse2, 4)) / 32):.7f }}, because it rounds the SSEs first. To five
decimals, both ways give {{ rmse_cv:.5f }}.

`sk.cross_validate` runs all the rounds. It normally shuffles the rows first, as you should with a
sorted file. Here `shuffle=False` keeps our two halves.
"""

# %%
result = sk.cross_validate("litermil ~ viktton", cars, k=2, shuffle=False)
result

# %% not-the-mean [markdown]
r"""
The last line is our result. {{ assert np.isclose(result.rmse, rmse_cv) }} It is tempting to average
the RMSE column instead, but that gives {{ result.folds["rmse"].mean():.4f }}, not
{{ result.rmse:.4f }}. A mean of roots is not the root of the mean: it plays down the fold with the
large errors. Some programs report that average, so check before you compare figures.
{{ assert result.folds["rmse"].mean() < result.rmse }}
"""

# %% exercise-pool [markdown]
r"""
### Exercise 2: pool three folds

Eleven rows cannot make three equal folds. What is $\mathrm{RMSE}_\text{cv}$ here? Give two decimals
or more.

| Fold | Rows | SSE | RMSE |
|--:|--:|--:|--:|
| 1 | 4 | 4 | 1 |
| 2 | 4 | 16 | 2 |
| 3 | 3 | 108 | 6 |
"""

# %%
pooled_rmse = ...
exercises.pooled_rmse.check(pooled_rmse)

# %% step [markdown]
r"""
## More folds

With two folds, each line is learnt from only 16 cars. With four it gets 24. Below, the left panel
shows one round, and the bars on the right collect the SSEs so far.

**Guess first:** will $\mathrm{RMSE}_\text{cv}$ be above or below {{ rmse_cv:.2f }} now? Step from fold 1
to 4, and watch each car turn red exactly once. Then tick the box and step through again. What
changes most: the single bars, or the final RMSE?
"""

# %%
step_through_folds(k=4)

# %% leave-one-out [markdown]
r"""
Shuffling changes the bars a good deal, but the final RMSE only from
{{ sk.cross_validate("litermil ~ viktton", cars, k=4, shuffle=False).rmse:.3f }} to
{{ sk.cross_validate("litermil ~ viktton", cars, k=4).rmse:.3f }}: a hard car counts once, whichever
fold it is in.

Now change `k=4` to `k=32` and run the cell again. Each car is then a fold of its own, which is
called leave-one-out cross-validation. You can also write it as `k="loo"`.
"""

# %% steadier [markdown]
r"""
### Is it steadier than one split?

We shuffle the cars 100 times. Each time we compute the RMSE of a single split with 8 test cars,
and the RMSE of four-fold cross-validation. Both fit their lines to 24 cars.
"""

# %%
single, crossed = [], []
for seed in range(100):
    train, test = sk.train_test_split(cars, train=24, seed=seed)
    single.append(sk.holdout(sk.lm("litermil ~ viktton", train), test).rmse)
    crossed.append(sk.cross_validate("litermil ~ viktton", cars, k=4, seed=seed).rmse)

# %%
alt = tr("RMSE for 100 shuffles. Cross-validation scatters far less than a single split.")
fig, ax = figure(alt=alt, size=(7, 2))
ax.eventplot([crossed, single], linelengths=0.6, linewidths=1, alpha=0.6)
ax.set_yticks([0, 1], [tr("Four folds"), tr("One split")])
ax.set(xlabel=tr("RMSE (litres per 10 km)"))
fig

# %% steadier-reading [markdown]
r"""
Each stroke is one shuffle. A single split gives anything from {{ min(single):.2f }} to
{{ max(single):.2f }}, and cross-validation only {{ min(crossed):.2f }} to {{ max(crossed):.2f }}.
{{ assert np.std(crossed) < np.std(single) / 3 }}

Most of the luck of the *split* is gone. The luck of the *sample* remains: 32 other cars would give
another figure, however we shuffle these.
"""

# %% compare [markdown] slides="Stockholm 52"
r"""
## Choosing a model

To choose between models, compute $\mathrm{RMSE}_\text{cv}$ for each, on the same folds, and take the
lowest. `sk.compare` does so. Model A has weight alone, and B adds horsepower. C adds engine size and
time on a quarter mile, and D has all ten predictors in the data.

**Guess first:** which has the highest $R^2$, and which predicts best?
"""

# %%
models = {
    "A": "litermil ~ viktton",
    "B": "litermil ~ viktton + hp",
    "C": "litermil ~ viktton + hp + disp + qsec",
    "D": "litermil ~ viktton + hp + disp + qsec + cyl + drat + vs + am + gear + carb",
}
table = sk.compare(models, cars, k=4)
table[["r_squared", "adj_r_squared", "cv_rmse"]].round(3)

# %% compare-reading [markdown] slides="Stockholm 52"
r"""
$R^2$ rises all the way to D. Yet D has the largest $\mathrm{RMSE}_\text{cv}$,
{{ table["cv_rmse"]["D"]:.3f }}, and so predicts worse than weight alone: that is overfitting.
B has the lowest, {{ table["cv_rmse"]["B"]:.3f }}, and adjusted R² also prefers it.
{{ assert table["r_squared"].is_monotonic_increasing and table["cv_rmse"].idxmax() == "D" }}
{{ assert table["cv_rmse"].idxmin() == table["adj_r_squared"].idxmax() == "B" }}
"""

# %% winner [markdown]
r"""
### Does B always win?

The blue line below is the table's last column, and the star marks the winner. The grey lines come
from other shuffles. The dashed line is the RMSE on the training data.

**Guess first**, then move the seed: can a shuffle change the winner? Try 2 folds, where D must
learn 11 coefficients from 16 cars, and often leaves the picture.
Why does the seed do nothing with 32 folds?
"""

# %%
choose_a_model()

# %% winner-reading [markdown]
r"""
With four folds, B and C take turns to win. When the shuffle can decide, the models are about equally
good, so take the simpler one. D never wins.

With two folds, each fit has only half the data. The errors then overstate those of a fit to all the
cars, most of all for the large model. With 32 folds there is only one way to divide the cars, but
it takes 32 fits. Five or ten folds are the usual compromise, and statkit uses ten unless you say
otherwise.
"""

# %% afterwards [markdown]
r"""
### After the choice

The fits of the rounds were only for testing. Fit the chosen model to *all* the rows, and use that.
Two cautions:

- The best of many models has partly been lucky, so its $\mathrm{RMSE}_\text{cv}$ tends to be too low. For an honest final figure, set test data aside before you compare.
- Random folds suit independent rows. If you will predict next year or a new school, test on later years or on whole schools.
"""

# %%
final = sk.lm(models["B"], cars)
final.coef_table

# %% exercise-degree [markdown]
r"""
## More exercises

### Exercise 3: choose a degree

The formula `"litermil ~ poly(hp, 3)"` predicts fuel use by a polynomial of degree 3 in horsepower.
Compare the degrees 1 to 5 by leave-one-out cross-validation. Which degree do you choose?
"""

# %%
best_degree = ...
exercises.best_degree.check(best_degree)

# %% exercise-function [markdown]
r"""
### Exercise 4: your own cross-validation

The simplest model of all predicts the mean of its training data. Complete the function, so that it
returns that model's leave-one-out RMSE for an array `y`. To get all values but number `i`, write
`np.delete(y, i)`. As a check by hand: for 1, 2 and 6, the three predictions are 4, 3.5 and 1.5.
"""


# %%
def loo_rmse(y):
    return ...


exercises.loo_rmse.check(loo_rmse)

# %% recap [markdown]
r"""
## Recap

- In $K$-fold cross-validation each row is tested once, by a fit that has not seen it.
- Add the SSEs of the folds, divide by $n$ and take the root. Do not average their RMSEs.
- Compare models on the same folds, and choose the lowest $\mathrm{RMSE}_\text{cv}$, or a simpler model that is about as good. Then fit it to all the rows.

This ends the Stockholm lecture. Now that we can tell when flexibility pays, we can let the line bend
in earnest. See [lesson 5](05-polynomials.ipynb).
"""
