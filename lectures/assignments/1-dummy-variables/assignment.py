# %% title [markdown]
r"""
# Assignment 1: Dummy variables

Men in information jobs earn more than men in industry. Is that due to the job, or to the men who hold it? You
first build the tools for comparing groups, and then answer that question.

Allow about two hours. Five functions give 16 points and a written answer gives 4. The tasks are
independent, so go on to the next if you are stuck.

Complete each function in the cell where it is begun, and run the test under it. After you submit, each function is
also tested on other data, so it must work from its arguments and must not round its result. Data
come as single numbers or as NumPy arrays, which you can use like a table's columns. To use `sk.lm`,
first put the arrays in a table: `pd.DataFrame({"x": x, "y": y})`.

The Python of lessons 0 and 1 is enough, together with the hints, and you need not follow the code
of the tests. Restart the kernel, run all cells and save before you submit.

Here is the pattern of a function. `def` gives its name and its arguments, the values that it is given, and `return` its
result. Its lines are indented, and those of a loop inside it once more. `values[0]` is the first value, and
`values[1:]` all the rest, so `doubled_rest([5, 1, 3])` gives `[2, 6]`.

```python
def doubled_rest(values):
    result = []
    for value in values[1:]:
        result.append(2 * value)
    return result
```
"""

# %% setup
import numpy as np
import pandas as pd
import statkit as sk

sk.set_language("en")

# %% dummies-task [markdown]
r"""
## 1. More than two categories (3 points)

A survey asks whether people walk, take the bus or cycle to work. A categorical variable with $K$
levels needs $K - 1$ dummy variables: for a person at the reference level, all of them are 0.

Write `dummies(groups, levels)`. `groups` holds each person's answer and `levels` the possible
answers, with the reference level first. Return a matrix of 0 and 1 with a row for each person and a
column for each of the other levels, in the order of `levels`. A level that nobody chose gets a
column of zeros.

*Hint:* `groups == "bus"` gives true or false for each person, which count as 1 and 0. Collect such
columns in a list; `np.column_stack(columns)` then sets them side by side as a matrix.
"""


# %% dummies
def dummies(groups, levels):
    ### BEGIN SOLUTION
    columns = []
    for level in levels[1:]:
        columns.append(groups == level)
    return np.column_stack(columns)
    ### END SOLUTION


# %% dummies-test points=3
from statkit.course.grading.expect import N_, expect

expect(
    dummies(np.array(["bus", "walk", "bike", "walk"]), np.array(["walk", "bus", "bike"])),
    [[1, 0], [0, 0], [0, 1], [0, 0]],
    ([[0, 1, 0], [1, 0, 0], [0, 0, 1], [1, 0, 0]], N_("The reference level gets no column.")),
    ([[1, 0, 0, 0], [0, 0, 1, 0]], N_("The rows and the columns have changed places.")),
    ([[0, 1], [0, 0], [1, 0], [0, 0]], N_("Follow the order of levels, not the alphabet.")),
)
### BEGIN HIDDEN TESTS


def hidden(rng):
    levels = rng.permutation(list("abcdef"))[: rng.integers(3, 7)]
    codes = rng.choice(np.delete(np.arange(len(levels)), 1), 25)
    expect(dummies(levels[codes], levels.copy()), np.eye(len(levels))[codes][:, 1:])


for seed in range(6):
    hidden(np.random.default_rng(seed))
### END HIDDEN TESTS

# %% means-task [markdown]
r"""
## 2. What the coefficients are (3 points)

Now explain the travel time $y$ by those dummy variables alone:

$$\hat y = b_0 + b_1 d_1 + \dots + b_{K-1} d_{K-1}.$$

Write `group_coefficients(y, groups, levels)`, which returns the list $b_0, b_1, \dots, b_{K-1}$ by
least squares. Here every level occurs.

You can solve this without fitting the model. Everyone in a group gets the same fitted value. Which
single number makes a group's sum of squared errors smallest? Write the model out for each group,
and solve for the coefficients.
"""


# %% means
def group_coefficients(y, groups, levels):
    ### BEGIN SOLUTION
    reference = y[groups == levels[0]].mean()
    coef = [reference]
    for level in levels[1:]:
        coef.append(y[groups == level].mean() - reference)
    return coef
    ### END SOLUTION


# %% means-test points=3
from statkit.course.grading.expect import N_, expect

expect(
    group_coefficients(
        np.array([10.0, 14, 20, 22, 27, 5]),
        np.array(["walk", "walk", "bus", "bus", "bus", "bike"]),
        np.array(["walk", "bus", "bike"]),
    ),
    [12, 11, -7],
    ([12, 23, 5], N_("These are the means. A dummy's coefficient is a difference between means.")),
    ([5, 18, 7], N_("Follow the order of levels, not the alphabet.")),
    ([12, 11, -18], N_("Compare each level with the reference, not with the level before it.")),
)
### BEGIN HIDDEN TESTS


def hidden(rng):
    levels = rng.permutation(list("abcdef"))[: rng.integers(2, 7)]
    codes = rng.permutation([*range(len(levels)), *rng.integers(len(levels), size=30)])
    y = rng.normal(20 + 3 * codes, 4)
    design = np.column_stack([np.ones(len(y)), np.eye(len(levels))[codes][:, 1:]])
    right = np.linalg.lstsq(design, y)[0]
    expect(group_coefficients(y, levels[codes], levels), right)


for seed in range(6):
    hidden(np.random.default_rng(seed))
### END HIDDEN TESTS

# %% reference-task [markdown]
r"""
## 3. Another reference, without the data (3 points)

A report gives $\hat y = 12 + 11 d_1 - 7 d_2$, where level 0 is walking, level 1 the bus and level 2
the bicycle. You want to compare with the bus instead, but the data are not published.

Write `change_reference(coef, new)`. `coef` holds the intercept and the coefficients of levels 1, 2,
and so on. `new` is the number of the new reference level, at least 1. Return the new intercept, and
then the coefficients of all the other levels in rising order, beginning with level 0.

*Hint:* a change of coding changes no prediction. Work out each level's prediction first.
`np.delete(values, new)` gives `values` without the one at position `new`.
"""


# %% reference
def change_reference(coef, new):
    ### BEGIN SOLUTION
    predictions = [coef[0]]
    for difference in coef[1:]:
        predictions.append(coef[0] + difference)
    changed = [predictions[new]]
    for other in np.delete(predictions, new):
        changed.append(other - predictions[new])
    return changed
    ### END SOLUTION


# %% reference-test points=3
from statkit.course.grading.expect import N_, expect

expect(
    change_reference(np.array([12.0, 11, -7]), 1),
    [23, -11, -18],
    ([23, -11, -7], N_("Every coefficient changes, since each is compared with the reference.")),
    ([12, -11, -18], N_("The intercept is the prediction for the new reference.")),
)
### BEGIN HIDDEN TESTS


def hidden(rng):
    size = rng.integers(3, 7)
    new, coef, unit = int(rng.integers(1, size)), rng.normal(0, 10, size), np.eye(size)
    before = np.column_stack([np.ones(size), unit[:, 1:]])
    after = np.column_stack([np.ones(size), np.delete(unit, new, axis=1)])
    right = np.linalg.solve(after, before @ coef)
    expect(change_reference(coef, new), right)


for seed in range(6):
    hidden(np.random.default_rng(seed))
### END HIDDEN TESTS

# %% gap-task [markdown]
r"""
## 4. Comparing like with like (4 points)

A firm tries a training course in its offices. `d` is 1 for those who took it and 0 for the rest,
`y` is their sales, and `office` is their office's number. The course was more popular in offices
that already sold a lot, so the plain difference between the two means overstates its effect.

Write `adjusted_gap(y, d, office)`, which returns the coefficient of `d` in a regression of `y` on
`d` and the office. That compares people within the same office. An office's number is only a name:
office 3 is not three times office 1.
"""


# %% gap
def adjusted_gap(y, d, office):
    ### BEGIN SOLUTION
    table = pd.DataFrame({"y": y, "d": d, "office": office})
    return sk.lm("y ~ d + factor(office)", table).coef["d"]
    ### END SOLUTION


# %% gap-test points=4
from statkit.course.grading.expect import N_, expect

expect(
    adjusted_gap(
        np.array([10.0, 10, 12, 20, 22, 22, 14, 16]),
        np.array([0, 0, 1, 0, 1, 1, 0, 1]),
        np.array([1, 1, 1, 2, 2, 2, 3, 3]),
    ),
    2,
    (4.5, N_("That is the plain difference. Put the office in the model too.")),
    (3.894737, N_("The office was treated as a number. Give it dummy variables.")),
)
### BEGIN HIDDEN TESTS


def hidden(rng):
    size = rng.integers(3, 7)
    codes, level = rng.integers(size, size=120), rng.normal(0, 1, size)
    d = rng.binomial(1, 1 / (1 + np.exp(-level[codes])))
    y = rng.normal(50 + 10 * level[codes] + 3 * d, 4)
    right = np.linalg.lstsq(np.column_stack([d, np.eye(size)[codes]]), y)[0][0]
    expect(adjusted_gap(y, d, 3 * codes + 2), right)


for seed in range(6):
    hidden(np.random.default_rng(seed))
### END HIDDEN TESTS

# %% crossing-task [markdown]
r"""
## 5. Lines that are not parallel (3 points)

A dummy variable alone shifts a line. Multiplied by $x$, it changes the slope too. This is called an
interaction:

$$\hat y = b_0 + b_1 x + b_2 d + b_3 x d.$$

Let $y$ be the yearly cost of a car, $x$ the distance driven, and $d$ be 1 for electric cars and 0
for the rest. Write `crossing(x, y, d)`, which fits the model and returns the $x$ at which both
kinds of car are predicted to cost the same.

*Hint:* write the line for $d = 0$ and the line for $d = 1$, and set them equal. In a formula,
`x * d` gives all three terms, and the product's coefficient is called `"x:d"`.
"""


# %% crossing
def crossing(x, y, d):
    ### BEGIN SOLUTION
    coef = sk.lm("y ~ x * d", pd.DataFrame({"x": x, "y": y, "d": d})).coef
    return -coef["d"] / coef["x:d"]
    ### END SOLUTION


# %% crossing-test points=3
from statkit.course.grading.expect import N_, expect

expect(
    crossing(
        np.array([0.0, 1, 2, 0, 2, 6]),
        np.array([1.0, 3, 5, 7, 8, 10]),
        np.array([0, 0, 0, 1, 1, 1]),
    ),
    4,
    (-4, N_("Check the sign when you solve for x.")),
    (9, N_("That is the height of the point. Return its x.")),
)
### BEGIN HIDDEN TESTS


def hidden(rng):
    x, d = rng.uniform(2, 30, 50), rng.integers(2, size=50)
    y = rng.normal(20 + 1.5 * x + d * (rng.uniform(8, 20) - x), 2)
    apart = np.polyfit(x[d == 1], y[d == 1], 1) - np.polyfit(x[d == 0], y[d == 0], 1)
    expect(crossing(x, y, d), np.roots(apart)[0])


for seed in range(6):
    hidden(np.random.default_rng(seed))
### END HIDDEN TESTS

# %% study [markdown]
r"""
## 6. The job or the man? (4 points)

The Wage data hold the yearly wages, in thousands of dollars, of men in the Mid-Atlantic region of
the USA. Run the three cells: a model of the job class alone, a model with education too, and the
share of each level of education in the two job classes.
"""

# %% job-alone
wage = sk.load_dataset("wage")
sk.lm("wage ~ jobclass", wage).coef_table

# %% with-education
sk.lm("wage ~ jobclass + education", wage).coef_table

# %% shares
pd.crosstab(wage["jobclass"], wage["education"], normalize="index").round(2)

# %% question [markdown]
r"""
A newspaper writes: "Move from industry to an information job, and your wage rises by 17,000
dollars." Answer it in 100 to 150 words. Say what the coefficient of the job class means in each
model, why the two differ, and whether the second shows what a man would gain by changing jobs.
"""

# %% rubric [markdown]
r"""
**Rubric**, one point each:

1. The first coefficient, about 17.3, is the difference in mean wage, information minus industry, in
   thousands of dollars.
2. The second, about 5.5, compares men with the same education.
3. It explains the fall with both links: information jobs have more highly educated men, and those
   earn more.
4. It denies that either shows a cause, and gives a reason, such as age or ability being left out.
"""

# %% interpretation [markdown] points=4
r"""
The newspaper quotes the first model: on average, men in information jobs earn about 17,300 dollars
more than men in industry. Among men with the same education the difference is only about 5,500
dollars. It shrinks because degrees are far more common in information jobs, and men with degrees
earn more in either job class. Most of the gap therefore follows education, which a man does not
gain by changing jobs. Not even the smaller figure is a promised rise. Nobody was assigned a job at
random, and the groups may also differ in age, ability or working hours.
"""
