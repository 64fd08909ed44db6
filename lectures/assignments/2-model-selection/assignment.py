# %% title [markdown]
r"""
# Assignment 2: Model selection and cross-validation

Which model will predict new data best? You build $K$-fold cross-validation step by step, use it to
choose between models, and then examine a study in which it misleads.

Allow about two hours. Five functions give 16 points and a written answer gives 4. Each task is
marked by itself, so go on to the next if you are stuck.

Complete each function in the cell where it is begun. Run that cell, and then the test under it. After you
submit, each function is also tested on other data, so it must work from its arguments and must not round its result.

The Python of lessons 0 to 4 is enough, together with the hints, and you need not follow the code
of the tests. Restart the kernel, run all cells and save before you submit.

Here is the pattern of a function. `def` gives its name and its arguments, the values that it is given, and `return` its
result. Its lines are indented, and those of a loop inside it once more. `sum_of_squares([1, 2, 3])` gives 14.

```python
def sum_of_squares(values):
    total = 0
    for value in values:
        total = total + value**2
    return total
```
"""

# %% setup
import numpy as np
import pandas as pd
import statkit as sk

sk.set_language("en")

# %% skill-task [markdown]
r"""
## 1. Better than no model? (2 points)

Is an RMSE of 5 good? That depends on how well you would do with no model, by predicting the mean of
the training data every time. Compare the two, with both sums taken over the test data:

$$R^2_\text{test} = 1 - \frac{\sum_i (y_i - \hat y_i)^2}{\sum_i (y_i - \bar y_\text{train})^2}.$$

Write `r_squared_on_test(y_train, y_test, predicted)`, where `predicted` holds the model's
predictions of `y_test`. You can calculate with all three as with a table's columns. Unlike the usual $R^2$, this one can be negative. Think about what that
would mean, and return the value as it is.
"""


# %% skill
def r_squared_on_test(y_train, y_test, predicted):
    ### BEGIN SOLUTION
    return 1 - np.sum((y_test - predicted) ** 2) / np.sum((y_test - y_train.mean()) ** 2)
    ### END SOLUTION


# %% skill-test points=2
from statkit.course.grading.expect import N_, expect

expect(
    r_squared_on_test(np.array([1.0, 2, 3]), np.array([4.0, 6]), np.array([5.0, 5])),
    0.9,
    (0, N_("Use the mean of the training data. The test data's mean is not known in advance.")),
    (0.1, N_("That is the ratio alone. Subtract it from 1.")),
)
### BEGIN HIDDEN TESTS


def hidden(rng):
    train, test = rng.normal(10, 3, 40), rng.normal(11, 3, 15)
    predicted = test + rng.normal(0, rng.choice([1, 8]), 15)
    ratio = np.linalg.norm(test - predicted) / np.linalg.norm(test - train.mean())
    expect(r_squared_on_test(train, test, predicted), 1 - ratio**2)
    expect(r_squared_on_test(np.zeros(3), np.ones(2), np.full(2, 3.0)), -3)


for seed in range(6):
    hidden(np.random.default_rng(seed))
### END HIDDEN TESTS

# %% round-task [markdown]
r"""
## 2. One round (3 points)

In tasks 2 to 4, `data` is a table with a column `fold`, which tells what fold each row belongs to. `formula` is a
text such as `"litermil ~ viktton"`.

Write `fold_sse(formula, data, number)`, which does one round of cross-validation. The rows whose fold is `number`
are the test data, and all other rows are the training data. Return the SSE on the test data.

*Hint:* after `is_test = data["fold"] == number`, the two parts of the table are `data[is_test]` and `data[~is_test]`.
Then use `sk.lm` and `sk.holdout`, as in lesson 3.

*Try it:* the next cell gives the cars the two folds of lesson 4. There, `fold_sse("litermil ~ viktton", cars, 1)` is about 0.5331.
"""

# %% cars
cars = sk.load_dataset("cars")
cars["fold"] = np.repeat([1, 2], 16)


# %% round
def fold_sse(formula, data, number):
    ### BEGIN SOLUTION
    is_test = data["fold"] == number
    fit = sk.lm(formula, data[~is_test])
    return sk.holdout(fit, data[is_test]).sse
    ### END SOLUTION


# %% round-test points=3
from statkit.course.grading.expect import N_, expect

table = pd.DataFrame({"x": range(1, 8), "y": [2, 3, 7, 8, 8, 7, 9], "fold": [1, 1, 2, 2, 2, 3, 3]})
expect(
    fold_sse("y ~ x", table, 2),
    18.444896,
    (6.540816, N_("The line has seen the rows that it predicts. Fit it without them.")),
    (33.61111, N_("The two parts are swapped. Test on the fold, and fit to the other rows.")),
    (2.479576, N_("That is the RMSE of the round. Return its SSE.")),
)
table = sk.load_dataset("cars").assign(fold=np.arange(32) % 4 + 1)
expect(fold_sse("litermil ~ viktton + hp", table, 3), 0.3240172)
### BEGIN HIDDEN TESTS


def hidden(rng):
    x, fold = rng.uniform(0, 20, 31), rng.permutation(np.arange(31) % 5 + 1)
    y, number = rng.normal(40 + 2 * x, 3), int(rng.integers(1, 6))
    line = np.polyfit(x[fold != number], y[fold != number], 1)
    right = np.sum((y - np.polyval(line, x))[fold == number] ** 2)
    expect(fold_sse("y ~ x", pd.DataFrame({"x": x, "y": y, "fold": fold}), number), right)


for seed in range(6):
    hidden(np.random.default_rng(seed))
### END HIDDEN TESTS

# %% pooled-task [markdown]
r"""
## 3. All the rounds (4 points)

Write `cv_rmse(formula, data)`, which lets each fold be the test data once and returns $\mathrm{RMSE}_\text{cv}$.
There may be any number of folds, and they may differ in size.

*Hint:* `np.unique(data["fold"])` lists each fold's number once, so you can loop over it and build up a sum, as
`sum_of_squares` does. Copy the lines that you need from task 2. What do you divide by, and when do you take the root?

*Try it:* `cv_rmse("litermil ~ viktton", cars)` is about 0.2208, as in lesson 4.
"""


# %% pooled
def cv_rmse(formula, data):
    ### BEGIN SOLUTION
    sse = 0
    for number in np.unique(data["fold"]):
        is_test = data["fold"] == number
        fit = sk.lm(formula, data[~is_test])
        sse = sse + sk.holdout(fit, data[is_test]).sse
    return np.sqrt(sse / len(data))
    ### END SOLUTION


# %% pooled-test points=4
from statkit.course.grading.expect import N_, expect

table = pd.DataFrame({"x": range(1, 8), "y": [2, 3, 7, 8, 8, 7, 9], "fold": [1, 1, 2, 2, 2, 3, 3]})
expect(
    cv_rmse("y ~ x", table),
    3.381988,
    (3.432377, N_("That is the mean of the folds' RMSEs. Add up their squared errors first.")),
    (3.509905, N_("That weighs the folds equally. Every row should count equally.")),
    (5.166072, N_("You divided by the number of folds. Divide by the number of rows.")),
    (1.269742, N_("The line has seen the rows that it predicts. Fit it without them.")),
    (1.899248, N_("Only the last round was counted. Add each SSE to the sum inside the loop.")),
    (2.279411, N_("Only the first round was counted. Indent return less, to after the loop.")),
)
table = sk.load_dataset("cars").assign(fold=np.arange(32) % 4 + 1)
expect(cv_rmse("litermil ~ viktton + hp", table), 0.1895404)
### BEGIN HIDDEN TESTS


def hidden(rng):
    count = rng.integers(2, 7)
    fold = rng.permutation(np.repeat(np.arange(count), rng.integers(4, 15, count)))
    x = rng.uniform(0, 20, len(fold))
    y = rng.normal(40 + 2 * x, 3)
    lines = np.array([np.polyfit(x[fold != k], y[fold != k], 1) for k in range(count)])[fold]
    right = np.sqrt(np.mean((y - lines[:, 0] * x - lines[:, 1]) ** 2))
    expect(cv_rmse("y ~ x", pd.DataFrame({"x": x, "y": y, "fold": fold + 1})), right)


for seed in range(6):
    hidden(np.random.default_rng(seed))
### END HIDDEN TESTS

# %% choice-task [markdown]
r"""
## 4. Choose a model (4 points)

`formulas` is a list of candidate models, such as `["litermil ~ viktton", "litermil ~ viktton + hp"]`.
Write `best_formula(formulas, data)`, which cross-validates them all on the table's folds, and returns the
formula that you would expect to predict new rows best.

*Hint:* `sk.cross_validate(formula, data, folds="fold").rmse` does the work of task 3. Collect the
results in a list with `.append`, as in lesson 0. `np.argmin(values)` is the position of the smallest value, and
`formulas[0]` is the formula at position 0.
"""


# %% choice
def best_formula(formulas, data):
    ### BEGIN SOLUTION
    scores = []
    for formula in formulas:
        scores.append(sk.cross_validate(formula, data, folds="fold").rmse)
    return formulas[np.argmin(scores)]
    ### END SOLUTION


# %% choice-test points=4
from statkit.course.grading.expect import N_, expect

table = sk.load_dataset("cars").assign(fold=np.arange(32) % 4 + 1)
candidates = [
    "litermil ~ hp",
    "litermil ~ viktton",
    "litermil ~ viktton + hp",
    "litermil ~ viktton + hp + disp + qsec + drat + gear",
]
expect(
    best_formula(candidates, table),
    candidates[2],
    (
        candidates[3],
        N_("That model fits the training data best. Compare the cross-validated RMSEs."),
    ),
    (candidates[0], N_("That model has the highest RMSE. Choose the lowest.")),
    (2, N_("That is the candidate's position. Return the candidate itself.")),
)
table = pd.DataFrame({"x": range(1, 7), "y": [1, 9, 2, 6, 4, 5], "fold": [1, 2, 2, 1, 1, 2]})
expect(best_formula(["y ~ x", "y ~ 1"], table), "y ~ 1")
### BEGIN HIDDEN TESTS


def hidden(rng):
    x, fold = rng.uniform(-1, 1, 30), rng.permutation(np.arange(30) % 4 + 1)
    y, degrees, sse = rng.normal(np.sin(2 * x), 0.4), rng.permutation([1, 2, 3, 5]), np.zeros(4)
    for test in (fold == k for k in range(1, 5)):
        curves = [np.poly1d(np.polyfit(x[~test], y[~test], degree)) for degree in degrees]
        sse += [np.sum((y[test] - curve(x[test])) ** 2) for curve in curves]
    formulas = [f"y ~ poly(x, {degree})" for degree in degrees]
    table = pd.DataFrame({"x": x, "y": y, "fold": fold})
    expect(best_formula(formulas, table), f"y ~ poly(x, {degrees[sse.argmin()]})")


for seed in range(8):
    hidden(np.random.default_rng(seed))
### END HIDDEN TESTS

# %% simplest-task [markdown]
r"""
## 5. When the winner wins by luck (3 points)

In lesson 4 a new shuffle could change the winner, so a narrow win means little. A standard error tells how
uncertain a model's RMSE is. The *one-standard-error rule* uses it to say what "about as good" means:

1. Find the model with the lowest RMSE.
2. Add that model's standard error to its RMSE. This is the limit.
3. Choose the simplest model whose RMSE is at most the limit.

Write `simplest_good_model(rmse, standard_error)`. Both are columns of numbers with one value for each model, from the
simplest model to the most flexible. Return the position of the chosen model, counted from 0.

*Hint:* `np.argmin(values)` is the position of the smallest value, and `np.argmax(values <= limit)` the position of the
first value that is at most `limit`.

*Check by hand:* with the RMSEs 9, 6, 5.5, 5 and the standard errors 2, 1.5, 0.2, 0.5, the limit is 5.5 and the answer is 2.
"""


# %% simplest
def simplest_good_model(rmse, standard_error):
    ### BEGIN SOLUTION
    best = np.argmin(rmse)
    limit = rmse[best] + standard_error[best]
    return np.argmax(rmse <= limit)
    ### END SOLUTION


# %% simplest-test points=3
from statkit.course.grading.expect import N_, expect

expect(
    simplest_good_model(np.array([9, 6, 5.5, 5.25, 5, 7]), np.array([2, 1.5, 0.2, 0.2, 0.5, 1])),
    2,
    (4, N_("That model has the lowest RMSE. A simpler one lies within a standard error of it.")),
    (1, N_("Use the standard error of the model with the lowest RMSE.")),
    (3, N_("An RMSE that equals the limit is good enough, and positions count from 0.")),
)
### BEGIN HIDDEN TESTS


def hidden(rng):
    for _table in range(20):
        rmse = rng.normal(5 + (np.arange(12) - 8) ** 2 / 30, 0.2)
        errors = rng.uniform(0.1, 0.9, 12)
        limit = sum(min(zip(rmse, errors, strict=True)))
        right = next(place for place, value in enumerate(rmse) if value <= limit)
        expect(simplest_good_model(rmse, errors), right)


for seed in range(6):
    hidden(np.random.default_rng(seed))
### END HIDDEN TESTS

# %% study [markdown]
r"""
## 6. Too good to be true (4 points)

A researcher has measured 2,000 genes in 40 patients. She keeps the eight genes that, each on its own,
have the highest $R^2$ with blood pressure, and cross-validates a regression on them. Later, 1,000 new
patients arrive.

We simulate her study with pure noise: no gene has anything to do with the response, whose standard
deviation is 1. The cell shows the RMSE from her cross-validation (`cv`), on the new patients
(`test`), and on the new patients with no genes at all (`y ~ 1`). You need not follow its code.
"""

# %% genes
noise = np.random.default_rng(7).normal(size=(1040, 2001))
people = pd.DataFrame(noise, columns=["y", *(f"gene{j}" for j in range(2000))])
study, later = people[:40], people[40:]
kept = study.drop(columns="y").corrwith(study["y"]).abs().nlargest(8).index
formula = "y ~ " + " + ".join(kept)
results = {
    "cv": sk.cross_validate(formula, study, k=10).rmse,
    "test": sk.holdout(sk.lm(formula, study), later).rmse,
    "y ~ 1": sk.holdout(sk.lm("y ~ 1", study), later).rmse,
}
pd.Series(results).to_frame("RMSE").round(2)

# %% question [markdown]
r"""
She says: "I cross-validated, so the model cannot be overfitted." Answer her in 100 to 150 words:

1. What do the three numbers show?
2. In which step did she use the patients who later served as test data?
3. Why does the model predict worse with the genes than without them?
4. What should she have done, and about what RMSE would she then have found?
"""

# %% rubric [markdown]
r"""
**Rubric**, one point each:

1. It reads the numbers: cross-validation promises an error well below 1, but on new patients the
   model does worse than the mean.
2. It finds the leak: the genes were chosen with all 40 patients, those in each test fold included.
3. Among so many genes some correlate by chance, and their coefficients only add noise to new
   predictions.
4. It repeats the choice within each fold, or sets test data aside before choosing, and expects an
   RMSE of about 1 or more.
"""

# %% interpretation [markdown] points=4
r"""
Her cross-validation promises an error far below the spread of the response, but on new patients the
model is worse than predicting the mean. The leak came before the folds: she chose the genes with
all 40 patients, so every test fold had already helped to choose genes that fit it. Among 2,000
genes, some are bound to match 40 values by chance. Those matches do not recur in new patients, and
the coefficients then just add noise to each prediction. She should have chosen the genes anew
within each training part. The RMSE would then have been about 1 or higher, and she would have seen
that the genes predict nothing.
"""
