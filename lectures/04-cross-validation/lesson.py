# %% title [markdown]
r"""
# 4. Cross-validation

In [lesson 3](03-training-and-test.ipynb), the test RMSE depended on which cars happened to be
tested. What if every car gets its turn? That is cross-validation, our tool for choosing between
models in the rest of the course.

**Time:** about 75 minutes, in two parts, and 10 more for the optional sections. **You need:** test data and RMSE from lesson 3, overfitting and polynomials from
[lesson 2](02-flexibility.ipynb), and the loops of [lesson 0](00-start-here.ipynb).

Afterwards you can

- describe how data are divided into $K$ folds, and what is fitted and tested in each round,
- pool the errors of the folds into one RMSE, by hand and with `sk.cross_validate`,
- choose a model with `sk.compare`, and judge how sure that choice is.
"""

# %% tags=["hide-input"]
# Run this cell first: it loads the tools.
import numpy as np
import pandas as pd

import statkit as sk
from statkit.teaching.exercises import cross_validation as exercises
from statkit.teaching.explorers import cross_validation as explore
from statkit.teaching.lesson import use_course_style

sk.set_language("en")
use_course_style()

# %% idea [markdown] slides="Stockholm 40-41"
r"""
## Every row gets its turn

We cut the data into $K$ parts of about equal size, called folds, and work in $K$ rounds. In each
round one fold is the test data, and the model is fitted afresh to all the others, its training data.
This is *$K$-fold cross-validation*.

The picture shows 100 observations and $K = 4$.
"""

# %% tags=["picture"]
explore.show_four_folds()

# %% folds [markdown] slides="Stockholm 40-43"
r"""
Each bar is one round. Round 1 tests fold 1, the observations 1–25. Round 2 tests fold 2, and so on.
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
SSEs, and go on as for a single split, but with $n$ in place of $n_\text{test}$. With four folds:

$$
\begin{aligned}
\mathrm{SSE}_\text{cv} &= \mathrm{SSE}_\text{test}^{(1)} + \mathrm{SSE}_\text{test}^{(2)} + \mathrm{SSE}_\text{test}^{(3)} + \mathrm{SSE}_\text{test}^{(4)} \\
\mathrm{MSE}_\text{cv} &= \mathrm{SSE}_\text{cv} / n \\
\mathrm{RMSE}_\text{cv} &= \sqrt{\mathrm{MSE}_\text{cv}}
\end{aligned}
$$

The root is taken once, at the very end.
"""

# %% two-folds [markdown] slides="Stockholm 46-48"
r"""
## Two folds by hand

How well does weight predict `litermil`, our 32 cars' fuel use in litres per 10 km? With $K = 2$, cars 1–16 are the first fold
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
fit1 = sk.lm("litermil ~ viktton", fold2)  # round 1: fit without fold 1
errors1 = fold1["litermil"] - fit1.predict(fold1)  # and test on it
sse1 = np.sum(errors1**2)
print(f"SSE1 = {sse1:.4f}")

# %%
fit2 = sk.lm("litermil ~ viktton", fold1)  # round 2: swap the folds
errors2 = fold2["litermil"] - fit2.predict(fold2)
sse2 = np.sum(errors2**2)
print(f"SSE2 = {sse2:.4f}")

# %% why-larger [markdown]
r"""
The second SSE is almost twice the first. A picture shows why. {{ assert 1.8 < sse2 / sse1 < 2 }}
"""

# %% tags=["picture"]
explore.show_two_rounds()

# %% two-folds-picture [markdown] slides="Stockholm 49"
r"""
Each row of the picture is one round. On the left the line is fitted to one half of the cars. On the right the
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

Now we follow the three formulas.

```r
mse_cv <- sum(sse) / nrow(cars)
round(sqrt(mse_cv), 5)
```
"""

# %%
sse_cv = sse1 + sse2  # every car is in one of the two sums
mse_cv = sse_cv / len(cars)  # so divide by all 32
rmse_cv = np.sqrt(mse_cv)
print(f"SSE = {sse_cv:.4f}, MSE = {mse_cv:.8f}, RMSE = {rmse_cv:.5f}")

# %% library [markdown] slides="Stockholm 50-51"
r"""
For a car that the line has not seen, the error is typically {{ rmse_cv:.2f }} litres per 10 km.

`sk.cross_validate` gives the results of all the rounds in one call. It normally shuffles the rows first.
Here `shuffle=False` keeps our two halves.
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

# %% deal [markdown]
r"""
### Why shuffle?

Here are the two rounds again, but now you deal the folds: drag a car to the other panel, or click it.
Each car that you move changes both lines.

Make the folds unlike, as they may be in a sorted file: gather the cars that use much fuel for their weight
in fold 2, and the thrifty ones in fold 1. Can you get the RMSE above 0.28?
"""

# %% tags=["explorer"]
explore.deal_the_folds()

# %% deal-reading [markdown]
r"""
When the folds differ, each line must predict cars unlike those that it was fitted to, and the RMSE grows.
Shuffling the rows before we cut them makes the folds alike.
"""

# %% break [markdown]
r"""
## A good place to stop

You can now cross-validate one model: test each fold on a fit to the others, add the SSEs, divide by $n$ and take
the root. In part 2 we ask how many folds to use, and choose between models.

To go on later, open the lesson again and continue from the next cell. The cells that it builds on are run for you.
"""

# %% step [markdown]
r"""
## More folds

With two folds, each line is fitted to only half of the cars. With four folds it gets 24 of the 32.

Below, the left panel shows one round, and the bars collect the SSEs so far. Step from round 1
to 4, and watch each car turn red exactly once. Then tick the box and step through again. What
changes most: the single bars, or the final RMSE?
"""

# %% tags=["explorer"]
explore.step_through_folds(k=4)

# %% leave-one-out [markdown]
r"""
The bars change the most. A car that is hard to predict raises the bar of its own fold, but it
counts once in the total wherever it lands.

We can go on to $K = 32$. Each car is then a fold of its own, which is called leave-one-out cross-validation.
You can also write it as `k="loo"`. The rows are now shuffled, so $K = 2$ gives other halves than
ours above, and another RMSE.
"""

# %%
for k in [2, 4, 10, 32]:
    result = sk.cross_validate("litermil ~ viktton", cars, k=k)
    print(f"K = {k}: RMSE = {result.rmse:.3f}")

# %% exercise-words [markdown]
r"""
### Exercise 3: explain in words

A classmate reads this output and says: "$K = 32$ has the lowest RMSE, so it gives the best model of fuel use."
Write two sentences: what is wrong with that, and why does the RMSE fall as $K$ grows? This exercise has no automatic check.
{{ assert np.all(np.diff([sk.cross_validate("litermil ~ viktton", cars, k=k).rmse for k in (2, 4, 10, 32)]) < 0) }}
"""

# %%
# Write your two sentences between the quotation marks.
my_answer = """

"""

# %% words-answer [markdown]
r"""
<details><summary>Write first, then open a model answer</summary>

The model is the same line on weight in all four cases, and $K$ only changes how we measure its error.
With more folds each fit gets more training cars, 31 instead of 16, so it tends to predict a little better.

Check that your answer says both that the model is the same, and that the training data grow.

</details>
"""

# %% steadier [markdown]
r"""
### Is it steadier than one split?

We shuffle the cars 100 times. Each black stroke is the RMSE of a single split with 8 test cars. For each
shuffle we also cross-validate with four folds. Both methods fit their lines to 24 cars.

**Guess first:** how high is the highest of the 100 cross-validated RMSEs?
"""

# %% tags=["guess"]
explore.guess_the_spread()

# %% steadier-reading [markdown] tags=["conclusion"]
r"""
The blue strokes lie far closer together, because every car is tested in every shuffle.

Most of the luck of the *split* is gone. The luck of the *sample* remains: 32 other cars would give
another figure, however we shuffle these.
"""

# %% grow [markdown] slides="Stockholm 52"
r"""
## Choosing a model

We start from weight and add the cars' other nine variables, one at a time. The dashed curve is the RMSE on
the training data. The blue point is $\mathrm{RMSE}_\text{cv}$, with four folds, for weight alone.

**Guess first:** how does $\mathrm{RMSE}_\text{cv}$ go on? Draw it, from the blue point to ten predictors.
"""

# %% tags=["guess"]
explore.guess_the_errors()

# %% grow-result [markdown] tags=["conclusion"]
r"""
The cross-validated RMSE falls when horsepower is added, and then rises. The training RMSE never rises, so the gap between the curves
widens: that is overfitting. With all ten predictors, the model predicts worse than with weight alone.
"""

# %% compare [markdown] slides="Stockholm 52"
r"""
### Compare on the same folds

To choose between models, compute $\mathrm{RMSE}_\text{cv}$ for each, on the same folds, and take the
lowest. `sk.compare` does so. We try four of the ten models. In the braces, each one's name
stands before the colon and its formula after.

In model D, the dot stands for all the other columns, and a minus leaves one out. We leave out `mpg` and `wt`, which are
the fuel use and the weight in other units.
"""

# %%
models = {
    "A": "litermil ~ viktton",
    "B": "litermil ~ viktton + hp",
    "C": "litermil ~ viktton + hp + disp + qsec",
    "D": "litermil ~ . - mpg - wt",
}
table = sk.compare(models, cars, k=4)
table[["r_squared", "adj_r_squared", "cv_rmse"]].round(3)

# %% compare-reading [markdown] slides="Stockholm 52"
r"""
$R^2$ rises all the way to D, which has all ten predictors. B has the lowest $\mathrm{RMSE}_\text{cv}$,
{{ table["cv_rmse"]["B"]:.3f }}, and adjusted R² also prefers it.
{{ assert table["r_squared"].is_monotonic_increasing and table["cv_rmse"].idxmax() == "D" }}
{{ assert table["cv_rmse"].idxmin() == table["adj_r_squared"].idxmax() == "B" }}
{{ assert np.allclose(table["cv_rmse"], sk.compare(explore.CAR_MODELS, cars, k=4)["cv_rmse"]) }}
"""

# %% winner [markdown]
r"""
### Does B always win?

The blue line below is the table's column `cv_rmse`, and the star marks the winner. The grey lines come
from other shuffles. The vertical axis is logarithmic.

Move the seed: can a shuffle change the winner? Try 2 folds, where D must estimate 11 coefficients from 16 cars.
Why does the seed do nothing with 32 folds?
"""

# %% tags=["explorer"]
explore.choose_a_model()

# %% winner-reading [markdown]
r"""
With four folds, B and C take turns to win. When the shuffle can decide, the models are about equally
good, so take the simpler one. D never wins.

With two folds, each fit has only half the data. The errors then overstate those of a fit to all the
cars, most of all for the large model. With 32 folds there is only one way to divide the cars, but
in general it takes 32 fits. Five or ten folds are the usual compromise, and statkit uses ten unless you say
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
final = sk.lm(models["B"], cars)  # the formula that we named B
final.coef_table

# %% exercise-degree [markdown]
r"""
## More exercises

### Exercise 4: choose a degree

The formula `"litermil ~ poly(hp, 3)"` predicts fuel use by a polynomial of degree 3 in horsepower.
Compare the degrees 1 to 5 by leave-one-out cross-validation. Which degree do you choose? In a loop, you can
write `f"litermil ~ poly(hp, {degree})"`.
"""

# %%
best_degree = ...
exercises.best_degree.check(best_degree)

# %% exercise-sure [markdown]
r"""
### Exercise 5: how sure is the choice?

Load the synthetic students of lesson 1 with `sk.load_dataset("gpa")`. Use `sk.compare` on A, `"GPA ~ SAT"`, on
B, `"GPA ~ SAT + high_attendance"`, and on C, `"GPA ~ SAT * high_attendance"`, which gives each group its own slope.
Repeat with `seed=1`, `seed=2` and `seed=3`. Which conclusion holds? Answer with a letter in quotes.

- **a.** Choose B: it is clearly better than A, and at least as good as C.
- **b.** Choose C: it has the highest $R^2$, and its $\mathrm{RMSE}_\text{cv}$ is about as low as B's.
- **c.** Choose A: the seed changes the RMSEs by more than the three models differ.
"""

# %%
grades_choice = ...
exercises.grades_choice.check(grades_choice)

# %% exercise-function [markdown] tags=["optional"]
r"""
### Exercise 6: your own cross-validation

The simplest model of all predicts the mean of its training data. Complete the function, so that it
returns that model's leave-one-out RMSE for a column of numbers, `y`. As a check by hand: for 1, 2 and 6, the three
predictions are 4, 3.5 and 1.5.

`def` names a function and what it is given, and `return` gives its result. Its lines are indented, and those of a loop
inside it once more. You can follow this pattern, in which `i` goes through the positions 0, 1, 2 and so on:

```python
def sum_of_squares(y):
    total = 0
    for i in range(len(y)):
        total = total + y[i] ** 2
    return total
```

`y[i]` is one value, and `np.delete(y, i)` all the others.
"""


# %%
def loo_rmse(y):
    return ...


exercises.loo_rmse.check(loo_rmse)

# %% shortcut [markdown] tags=["optional"] source="statkit.methods.cross_validation.cross_validation_errors, statkit.methods.cross_validation.errors_from_one_fit"
r"""
## What statkit really runs

For a plain least squares model like ours, `sk.cross_validate` does not fit $K$ times. It fits once, to all the rows, and a
formula then gives exactly the errors that the $K$ fits would have given. That is why it agreed with our two rounds by hand.

You have met a case of that formula if you did exercise 6: when the model is just a mean, each leave-one-out error is the
ordinary residual times $n / (n - 1)$. For 1, 2 and 6, the residuals −2, −1 and 3 become −3, −1.5 and 4.5.
{{ assert np.allclose(sk.cross_validate("y ~ 1", pd.DataFrame({"y": [1, 2, 6]}), k="loo").rmse, np.sqrt(np.mean(np.square([-3, -1.5, 4.5])))) }}

The fold-out is for readers who know matrices. Our models run `errors_from_one_fit`. The loop that refits is for
models without such a formula, like the smoothers of later lessons.
"""

# %% recap [markdown]
r"""
## Recap

- In $K$-fold cross-validation each row is tested once, by a fit that has not seen it.
- Add the SSEs of the folds, divide by $n$ and take the root. Do not average their RMSEs.
- Compare models on the same folds, and choose the lowest $\mathrm{RMSE}_\text{cv}$, or a simpler model that is about as good. Then fit it to all the rows.

Now that we can tell how much flexibility the data support, we can turn to
nonlinear models in earnest. See [lesson 5](05-polynomials.ipynb).
"""
