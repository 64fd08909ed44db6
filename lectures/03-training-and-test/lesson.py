# %% title [markdown]
r"""
# 3. Training and test data

A student who has seen the exam questions will score well, but the score says little. A model is
in the same position when we judge it on the data it was fitted to. In this lesson we hide some
of the questions.

**Time:** about 85 minutes, in two parts. **You need:** SSE, $R^2$ and the Python of [lesson 0](00-start-here.ipynb), and
polynomials and overfitting from [lesson 2](02-flexibility.ipynb).

Afterwards you can

- split data into training data and test data, and say why we shuffle first,
- compute SSE, MSE and RMSE on the test data, and use them to compare models,
- explain why a single split can mislead.
"""

# %% tags=["hide-input"]
# Run this cell first: it loads the tools.
import numpy as np
import pandas as pd

import statkit as sk
from statkit.teaching.exercises import training_and_test as exercises
from statkit.teaching.explorers import training_and_test as explore
from statkit.teaching.lesson import use_course_style

sk.set_language("en")
use_course_style()

# %% new-data [markdown] slides="Stockholm 22-23"
r"""
## Does it work on new data?

A model generalises if it also predicts observations that it has never seen. We can simply try.
The observations that we fit it to are its training data, and those that we try it on are its
test data.

The 15 black points are simulated around a wave. A straight line
and a polynomial of degree 13 have been fitted to them.

**Guess first:** which will have the smaller errors on 25 new points from the same wave?
"""

# %% tags=["guess"]
explore.guess_the_better_model()

# %% two-models [markdown] slides="Stockholm 23" tags=["conclusion"]
r"""
The line has the smaller errors, although it is underfitted. The red segments are the prediction errors. To pass close to every
training point, the curve swings far out between them, and a few large errors outweigh many small ones.
The training errors would never have revealed this overfitting.
"""

# %% recipe [markdown] slides="Stockholm 24-25"
r"""
### Set some data aside

We can seldom order new data, so we hide some of what we have:

1. **Split** the rows, say 70% for training and 30% for testing.
2. **Fit** the model to the training data alone.
3. **Evaluate** its predictions on the test data.

Both parts should resemble the whole. But files are often sorted: if households are listed by
district, the last 30% may all be neighbours. So we shuffle the rows before we split them.
"""

# %% exercise-sorted [markdown]
r"""
### Exercise 1: a sorted file

A file lists 200 flats by price, with the cheapest first. Without shuffling, you fit `price ~ area` to the first
140 rows and test it on the last 60. What should you expect? Answer with a letter in quotes.

- **a.** The test flats are mostly predicted too low, so the model looks worse than it is.
- **b.** The test flats are alike and so easy to predict, and the model looks better than it is.
- **c.** The test is fair, since the model has seen none of the test flats.
"""

# %%
sorted_file = ...
exercises.sorted_file.check(sorted_file)

# %% rmse [markdown] slides="Stockholm 26-28"
r"""
## One number for the errors

For each of the $n_\text{test}$ test rows we have an observed $y_i$ and a prediction $\hat y_i$.
Three steps give the sum of squared errors, the mean squared error and the root mean squared error:

$$
\begin{aligned}
\mathrm{SSE}_\text{test} &= \sum_{i=1}^{n_\text{test}} (y_i - \hat y_i)^2 \\
\mathrm{MSE}_\text{test} &= \mathrm{SSE}_\text{test} / n_\text{test} \\
\mathrm{RMSE}_\text{test} &= \sqrt{\mathrm{MSE}_\text{test}}
\end{aligned}
$$

Dividing makes test sets of different sizes comparable. The root brings back the unit of $y$, so
read RMSE as the size of a typical error.
"""

# %% exercise-rmse [markdown]
r"""
### Exercise 2: RMSE by hand

A model predicts how many minutes a delivery takes. What is its RMSE on these four test deliveries?

| Delivery | 1 | 2 | 3 | 4 |
|:--|--:|--:|--:|--:|
| Observed | 21 | 29 | 43 | 45 |
| Predicted | 20 | 30 | 40 | 50 |

Use pen and paper, or `np.sqrt` for the root.
"""

# %%
delivery_rmse = ...
exercises.delivery_rmse.check(delivery_rmse)

# %% exercise-rival [markdown]
r"""
### Exercise 3: one large miss

A rival model predicts three of the four deliveries exactly, but misses the fourth. Its RMSE is the same as
that of the model above. By how many minutes does it miss?
"""

# %%
one_miss = ...
exercises.one_miss.check(one_miss)

# %% example [markdown] slides="Stockholm 29-30"
r"""
## An example in three steps

These simulated data have 100 observations of a response `y` and three possible predictors.
Which of them should we use to predict well? We will split, fit and evaluate to find out.
Here are the first rows. Python numbers them from 0.

```r
set.seed(123)
sim <- data.frame(x1 = runif(100, 12, 29), x2 = runif(100, 2, 8), x3 = rnorm(100))
sim$y <- with(sim, 4 + 0.7 * x1 + 2 * x2 + rnorm(100, sd = 2))
head(sim[c("y", "x1", "x2", "x3")], 4)
```
"""

# %%
data = sk.load_dataset("simulated")
data.head(4)

# %% split [markdown] slides="Stockholm 31"
r"""
### Step 1: split

`shuffled=True` puts the rows in a random order that is the same for everyone. Then
`[:70]` takes the first 70 rows and `[70:]` the remaining 30.

```r
set.seed(123)
shuffled <- sim[sample.int(100), ]
train <- shuffled[1:70, ]
test <- shuffled[71:100, ]
```
"""

# %%
shuffled = sk.load_dataset("simulated", shuffled=True)
train = shuffled[:70]  # to fit the model
test = shuffled[70:]  # hidden until step 3

# %% tags=["picture"]
explore.show_the_shuffle()

# %% split-reading [markdown] slides="Stockholm 24, 31"
r"""
Each mark is one row. The test rows are the last 30 after shuffling, but they come from all over
the file. {{ assert set(test.index // 25) == {0, 1, 2, 3} }}

For other data, `sk.train_test_split` shuffles and splits in one go. The seed is any whole number: the same
seed always gives the same shuffle. We give the two parts new names, so that `train` and `test` stay as they are.
"""

# %%
my_train, my_test = sk.train_test_split(data, train=0.7, seed=1)
print(len(my_train), len(my_test))

# %% fit [markdown] slides="Stockholm 32"
r"""
### Step 2: fit

Model 1 is $\hat y = b_0 + b_1 x_1 + b_2 x_2$. It gets to see `train`, and nothing else.

```r
model1 <- lm(y ~ x1 + x2, data = train)
summary(model1)
```
"""

# %%
model1 = sk.lm("y ~ x1 + x2", train)
model1.summary()

# %% evaluate [markdown] slides="Stockholm 33"
r"""
### Step 3: evaluate

Both predictors have tiny p-values, and $R^2$ is {{ model1.r_squared:.2f }}. But all of that
describes the training data, as does the rest of the summary.
Now we predict the test rows, and follow the three formulas.
{{ assert model1.coef_table["p_value"].iloc[1:].max() < 1e-10 }}

```r
sse <- sum((test$y - predict(model1, newdata = test))^2)
mse <- sse / nrow(test)
c(R2 = summary(model1)$r.squared, SSE = sse, MSE = mse, RMSE = sqrt(mse))
```
"""

# %%
errors = test["y"] - model1.predict(test)  # observed minus predicted
sse = np.sum(errors**2)  # square and add
mse = sse / len(test)  # divide by the number of test rows
rmse = np.sqrt(mse)  # back to the unit of y
print(f"R² = {model1.r_squared:.7f}, SSE = {sse:.7f}")
print(f"MSE = {mse:.7f}, RMSE = {rmse:.7f}")

# %% holdout [markdown] slides="Stockholm 33"
r"""
On a new row, the model's error is typically about {{ rmse:.1f }}. On its own training rows the
RMSE is only {{ sk.holdout(model1, train).rmse:.1f }}. {{ assert sk.holdout(model1, train).rmse < rmse }}
Training errors tend to be the smaller, but with so simple a model most of this gap is the luck of the split.
{{ assert 2 * (np.sqrt(73 / 70) - np.sqrt(67 / 70)) < 0.25 * (rmse - sk.holdout(model1, train).rmse) }}

`sk.holdout` does the whole calculation, and its result has the parts `.sse`, `.mse` and `.rmse`.
"""

# %%
sk.holdout(model1, test)

# %% exercise-baseline [markdown]
r"""
### Exercise 4: no predictors at all

Is {{ rmse:.1f }} a good RMSE? We need something to compare it with. Without predictors, you must give every
test row the same prediction. Use a mean of `y` that keeps to the rules of the three steps. What is its test RMSE?
"""

# %%
baseline_rmse = ...
exercises.baseline_rmse.check(baseline_rmse)

# %% break [markdown]
r"""
## A good place to stop

You can now judge one model: shuffle and split the rows, fit it to the training data, and compute its RMSE on the
test data. In part 2 we use that to choose between models, and see how much of the result is luck.

To go on later, open the lesson again and continue from the next cell. The cells that it builds on are run for you.
"""

# %% second-model [markdown] slides="Stockholm 34"
r"""
## Does a third predictor help?

Model 2 is $\hat y = b_0 + b_1 x_1 + b_2 x_2 + b_3 x_3$. For a fair comparison it gets the same
training rows and the same test rows.

```r
model2 <- update(model1, . ~ . + x3)
sapply(list(model1, model2), function(model) {
  sse <- sum((test$y - predict(model, newdata = test))^2)
  c(R2 = summary(model)$r.squared, SSE = sse, MSE = sse / 30, RMSE = sqrt(sse / 30))
})
```
"""

# %%
model2 = sk.lm("y ~ x1 + x2 + x3", train)
score2 = sk.holdout(model2, test)
score2

# %% comparison [markdown] slides="Stockholm 34-35"
r"""
| Model | Training $R^2$ | Test SSE | Test MSE | Test RMSE |
|:--|--:|--:|--:|--:|
| 1 | {{ model1.r_squared:.7f }} | {{ sse:.7f }} | {{ mse:.7f }} | {{ rmse:.7f }} |
| 2 | {{ model2.r_squared:.7f }} | {{ score2.sse:.7f }} | {{ score2.mse:.7f }} | {{ score2.rmse:.7f }} |

$R^2$ prefers model 2, which is no surprise: adding a predictor never lowers it. The test data prefer model 1,
but the gap is tiny. {{ assert model2.r_squared > model1.r_squared and score2.rmse > rmse }}
"""

# %% other-splits [markdown]
r"""
### Would another split agree?

We shuffle and split 100 times. Each split will get a point: model 2's test RMSE minus model 1's.

**Guess first:** in how many of the splits does model 2 have the lower test RMSE?
"""

# %% tags=["guess"]
explore.guess_the_third_predictor()

# %% other-splits-result [markdown] slides="Stockholm 35" tags=["conclusion"]
r"""
Model 2 wins only the few splits that are marked with orange triangles, and so narrowly that they almost touch
the zero line. The coefficient of `x3` fits noise in the training rows, which tends to do harm on the test rows.
So we keep the simpler model. Here we know that this is right, for `y` was simulated from `x1` and `x2` alone.

But new splits are not new data. All of them reuse the same 100 rows, in which `x3` happens to be unusually useless.
If we simulate fresh rows each time, model 2 wins about four times in ten. A narrow win on one test set
therefore says little.
"""

# %% exercise-smaller [markdown]
r"""
### Exercise 5: only one predictor

Suppose that you can afford to measure only one of the three predictors. Choose it without looking at `test`.
What is the test RMSE of that model, and how much worse is it than model 1? Give the RMSE as your answer.
"""

# %%
x1_rmse = ...
exercises.x1_rmse.check(x1_rmse)

# %% degree [markdown]
r"""
## How flexible should the model be?

Back to the wave, now with 200 test points. The left panel shows one polynomial. The right one shows the
training and test RMSE of every degree. Its scale is compressed above 0.6, to make room for large errors. The dotted line is the
typical size of the noise, its standard deviation.

Drag the degree from 1 to 13, and draw again a few times. Does the training RMSE ever rise? Is degree 13
as harmful with 100 training rows as with 15?
"""

# %% tags=["explorer"]
explore.errors_by_degree()

# %% degree-reading [markdown]
r"""
The training RMSE never rises with the degree, so it cannot tell us when to stop. The test RMSE
falls and then rises again. On the left the model underfits, and has the large bias that we saw in lesson 2.
On the right it overfits, and has a large variance.

Except by luck, the test RMSE stays above the noise level, since no model can predict noise. A training RMSE far below that
level means that the model has fitted noise.

With 100 rows the two curves lie close together, and degree 13 does little harm. The more data, the more
flexible a model can be.
"""

# %% luck [markdown] slides="Stockholm 36-38"
r"""
## How much is luck?

Test data give a more honest picture than training data, but a small test set gives an uncertain one.
We predict `litermil`, fuel use in litres per 10 km, from weight for our 32 cars, with 12 of them as test data:
first the last 12, and then the first 12. We keep the file's order, so that the splits are easy to follow.

```r
cars <- transform(mtcars, litermil = 3.785 / 0.16 / mpg, viktton = 0.45359237 * wt)
test_rmse <- function(rows) {
  fit <- lm(litermil ~ viktton, data = cars[-rows, ])
  sqrt(mean((cars$litermil[rows] - predict(fit, cars[rows, ]))^2))
}
c(last = test_rmse(21:32), first = test_rmse(1:12))
```
"""

# %%
cars = sk.load_dataset("cars")
fit = sk.lm("litermil ~ viktton", cars[:20])
last = sk.holdout(fit, cars[20:])  # test on the last 12
fit = sk.lm("litermil ~ viktton", cars[12:])
first = sk.holdout(fit, cars[:12])  # test on the first 12
print(f"RMSE = {last.rmse:.7f}, RMSE = {first.rmse:.7f}")

# %% luck-reading [markdown] slides="Stockholm 37-39"
r"""
The formula and the data are the same, yet one RMSE is
{{ 100 * (last.rmse / first.rmse - 1):.0f }}% above the other. Only the split has changed.
"""

# %% exercise-words [markdown]
r"""
### Exercise 6: explain in words

Ali tests `litermil ~ viktton` on the last 12 cars, and gets an RMSE of {{ last.rmse:.3f }}. Bea adds the axle ratio,
`drat`, tests on the first 12, and gets {{ sk.holdout(sk.lm("litermil ~ viktton + drat", cars[12:]), cars[:12]).rmse:.3f }}.
She concludes that `drat` improves the predictions. Write two sentences: why does that not follow, and what should they do?
This exercise has no automatic check.
"""

# %%
# Write your two sentences between the quotation marks.
my_answer = """

"""

# %% words-answer [markdown]
r"""
<details><summary>Write first, then open a model answer</summary>

They changed both the model and the test cars, so the gap may only mean that Bea's cars are easier to predict.
They should test both models on the same split: on Bea's cars, weight alone also gives {{ first.rmse:.3f }}, so there `drat` adds nothing.
{{ assert 0 < sk.holdout(sk.lm("litermil ~ viktton + drat", cars[12:]), cars[:12]).rmse - first.rmse < 0.0004 }}

Check that your answer says both that the test cars differ, and that the same split is needed.

</details>
"""

# %% move [markdown] slides="Stockholm 36"
r"""
### Split the cars yourself

The line is fitted to the cars on the left and tested on those on the right, which at first are the last 12.
Drag a car to the other panel, or click it.

Move the three heaviest cars to the test data, one at a time, and watch both the line and the test RMSE. Then
cheat: can you get the test RMSE below 0.10? Has the model become any better?
"""

# %% tags=["explorer"]
explore.move_the_cars()

# %% reshuffle [markdown]
r"""
### Leave it to chance

By choosing the test cars we can get almost any RMSE, so the split should be random. Below, the left panel
shows one random split. On the right, the red line is its RMSE, the triangles are the splits you have tried,
and the grey histogram holds 500 splits.

Shuffle a few times. Does the scatter go away if we test on more cars? Try 2, 12 and 26.
"""

# %% tags=["explorer"]
explore.reshuffle()

# %% reshuffle-reading [markdown] slides="Stockholm 36, 39"
r"""
With few test cars, the RMSE depends on whether a hard car happens to be among them. With many,
few are left to fit the line, so it gets worse and the histogram moves to the right. The scatter
remains whatever the number of test cars. We would like to use many cars for training *and* many for testing, and that
is what cross-validation does.
"""

# %% exercise-lucky [markdown]
r"""
### Exercise 7: the best of 50

A friend shuffles the cars 50 times, and reports the lowest of the 50 test RMSEs. As an estimate of
the error on new cars, what is that figure? Answer with a letter in quotes.

- **a.** Fair, since it was computed on test data.
- **b.** Too high, since the line was not fitted to all the cars.
- **c.** Too low, since the split was chosen for its result.
"""

# %%
lucky_split = ...
exercises.lucky_split.check(lucky_split)

# %% exercise-grades [markdown]
r"""
### Exercise 8: all three steps

`sk.load_dataset("gpa")` gives the synthetic students of lesson 1. Does `high_attendance` help to predict `GPA`,
when `SAT` is already in the model? Split with `train=60` and `seed=1`, and compare the model with it and the model without.
Give the test RMSE of the better one, with three decimals.
"""

# %%
grades_rmse = ...
exercises.grades_rmse.check(grades_rmse)

# %% recap [markdown]
r"""
## Recap

- Shuffle and split, fit to the training data, and evaluate on the test data: `sk.train_test_split`, `sk.lm`, `sk.holdout`.
- SSE adds the squared errors, MSE is their mean, and RMSE is the root of that, in the unit of the response.
- Training error rewards every added term. Test error also reveals overfitting, so compare models by it, on the same split.
- With few observations, the test RMSE depends much on the split.

Next: can every row be used for testing? See [lesson 4](04-cross-validation.ipynb).
"""
