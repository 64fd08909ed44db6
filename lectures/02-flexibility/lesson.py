# %% title [markdown] slides="Stockholm 11"
r"""
# 2. Flexibility

You can now fit a regression, interpret it and measure its fit with $R^2$. But there are many models to
pick from: we can add predictors, and transform them so that the line becomes a curve. Choosing among
them is called model selection. Why not just take the one that fits best?

**Time:** about 90 minutes, in two parts, and 10 more for the optional sections. **You need:** least squares, $R^2$ and the Python of
[lesson 0](00-start-here.ipynb), and formulas with several predictors from [lesson 1](01-dummy-variables.ipynb).

Afterwards you can

- judge whether $R^2$ can choose between models,
- recognise overfitting and underfitting, and read a residual plot,
- explain bias and variance,
- compute adjusted R², and say where it falls short.
"""

# %% tags=["hide-input"]
# Run this cell first: it loads the tools.
import numpy as np
import pandas as pd

import statkit as sk
from statkit.teaching.exercises import flexibility as exercises
from statkit.teaching.explorers import flexibility as explore
from statkit.teaching.lesson import use_course_style

sk.set_language("en")
use_course_style()

# %% everything [markdown] slides="Stockholm 12"
r"""
## Why not use every variable?

We explain `litermil`, the cars' fuel use in litres per 10 km, by weight and horsepower. Then we roll a die
for each car and add the rolls as a third predictor, which cannot possibly help. We try this 100 times,
with new rolls each time.

**Guess first:** how often does $R^2$ end up below the line, its value without the die?
"""

# %% tags=["guess"]
explore.guess_the_die()

# %% never-falls [markdown] slides="Stockholm 12" tags=["conclusion"]
r"""
Never. Least squares could give the die the coefficient 0 and keep the old fit. It picks another value
only if that lowers SSE, and by chance some value nearly always does.

So **$R^2$ never falls when a variable is added**. It need not rise: the weight in kilograms would add
nothing to the weight in tonnes. But no model beats the one with every variable, whether or not the
variables mean anything.
"""

# %% die [markdown] slides="Stockholm 12"
r"""
Here is the first attempt in code. The loop fits three models, each with one predictor more.
"""

# %%
cars = sk.load_dataset("cars")
cars["die"] = explore.roll_dice(32)  # one roll for each car
formulas = [
    "litermil ~ viktton",
    "litermil ~ viktton + hp",
    "litermil ~ viktton + hp + die",
]

# %%
for formula in formulas:
    fit = sk.lm(formula, cars)
    print(f"R² = {fit.r_squared:.4f}   {formula}")

# %% sketch [markdown] slides="Stockholm 13"
r"""
## From lines to curves

Now we use horsepower alone. Each point is a car.

**Guess first:** how does fuel use depend on horsepower? Draw, from the weakest car to the strongest, the
curve that you would use to predict a new car.
"""

# %% tags=["guess"]
explore.guess_the_curve()

# %% sketch-result [markdown] tags=["conclusion"]
r"""
Fuel use rises with horsepower and then levels off. You probably drew a smooth curve, although a zigzag from
point to point would have given a higher $R^2$. If so, you took some of the variation for pattern and the
rest for *noise*: chance variation, which will not repeat in new cars. A model has to make the same distinction.
"""

# %% polynomials [markdown] slides="Stockholm 13"
r"""
### Polynomials

A model's flexibility is how closely it is able to follow the data. More variables give more of it, and
so do powers of a single variable. With $x$ for horsepower, a polynomial of degree $d$ is

$$
\hat y = b_0 + b_1 x + b_2 x^2 + \dots + b_d x^d
$$

Degree 1 is a line, and degree 2 a parabola. To least squares, each power is just one more column. We can
make it by hand, or let `poly` do it.
[Lesson 5](05-polynomials.ipynb) has the details.
"""

# %%
cars["hp2"] = cars["hp"] ** 2  # the square, as a new column
by_hand = sk.lm("litermil ~ hp + hp2", cars)
parabola = sk.lm("litermil ~ poly(hp, 2)", cars)  # the same curve
print(f"R² = {by_hand.r_squared:.4f}, R² = {parabola.r_squared:.4f}")

# %% three-models [markdown] slides="Stockholm 13"
r"""
### Three models of the same cars

The degree sets the flexibility. Here are degrees 1, 2 and 12. {{ assert np.allclose(by_hand.fitted, parabola.fitted) }}

```r
cars <- transform(mtcars, litermil = 3.785 / 0.16 / mpg, viktton = 0.45359237 * wt)
sapply(c(1, 2, 12), function(d) summary(lm(litermil ~ poly(hp, d), cars))$r.squared)
```
"""

# %% tags=["picture"]
explore.show_three_models()

# %% three-reading [markdown] slides="Stockholm 14-15"
r"""
The straight line is the least flexible. The middle curve follows the overall pattern. The right one
adapts to single cars, and plunges where there are none. The more flexible the model, the closer it comes
to the points, and the higher its $R^2$.
"""

# %% chase [markdown] slides="Stockholm 14" tags=["optional"]
r"""
### One car moves the curve

Here are just eight of the cars, and one has been moved. Drag that red car up and down, as if its fuel use had been measured
wrongly. The line hardly moves. Then raise the degree and drag again. From which degree does the curve
follow the car all the way, and what is $R^2$ then?
"""

# %% tags=["explorer"]
explore.chase_a_car()

# %% exercise-perfect [markdown]
r"""
### Exercise 1: a perfect fit

Ten cars all have different horsepower. What is the lowest degree that is sure to hit all ten points,
whatever their fuel use?
"""

# %%
perfect_degree = ...
exercises.perfect_degree.check(perfect_degree)

# %% degree [markdown] slides="Stockholm 15"
r"""
### Which curve would you trust?

The curve below is fitted to all 32 cars. A new car has 300 hp, and the red diamond is its prediction. The right panel zooms out
as far as it must to show the whole curve, so watch its axis.

Raise the degree step by step. When does the prediction become absurd? Then drag the new car to 110 hp,
where it has many neighbours, and repeat.
"""

# %% tags=["explorer"]
explore.raise_the_degree()

# %% predict [markdown]
r"""
In code, we fit degree 12 and predict at both horsepowers. `pd.DataFrame` makes a table of the new cars from a column's
name and its values, and `predict` gives the curve's height for each row.
"""

# %%
flexible = sk.lm("litermil ~ poly(hp, 12)", cars)
new_cars = pd.DataFrame({"hp": [110, 300]})
new_cars["litermil"] = flexible.predict(new_cars)
new_cars.round(2)

# %% degree-result [markdown] slides="Stockholm 15"
r"""
At degree 12, $R^2$ is {{ flexible.r_squared:.2f }}, yet the car with 300 hp is predicted to use
{{ new_cars["litermil"][1]:.0f }} litres per 10 km. It would produce fuel! {{ assert new_cars["litermil"][1] < 0 }}
At 110 hp the neighbours hold the curve in place. $R^2$ looks only at the cars we have, so nothing that
the curve does between them can lower it.
"""

# %% other-cars [markdown] slides="Stockholm 16"
r"""
## What if we had other cars?

We care about cars in general, not just these 32. A model generalises well if other data of
the same kind would have given about the same curve, and that curve suits new cases too.

We have no more cars, so we simulate some. Suppose that the parabola is the truth. Each car keeps its
horsepower, but gets a new fuel use: the parabola's value plus random noise, as large as the real cars'.
In the picture, each colour is one such sample with its curve.
"""

# %% tags=["picture"]
explore.show_three_samples()

# %% overfitting [markdown] slides="Stockholm 17-18"
r"""
On the left the three curves agree, because they catch only the overall pattern. On the right each has
bumps of its own, although the truth has none, and among the strong cars they have nothing in common.

This is overfitting: the model is so flexible that it takes noise for pattern, and therefore
generalises badly.
"""

# %% new-cars [markdown] slides="Stockholm 16-18"
r"""
### Draw a new sample

Now repeat the experiment yourself. The number under the picture is the curves' typical distance to the
dashed truth. It is measured at 200 *new* cars, whose horsepowers lie among and between the real ones.

Draw a few samples at degree 2, at degree 12 and at degree 1. Which comes closest? Then try 320 cars,
which also fill the gaps. Which degree gains the most?
"""

# %% tags=["explorer"]
explore.draw_new_cars()

# %% new-cars-result [markdown]
r"""
Degree 2 comes closest, and with 32 cars degree 12 is by far the worst. With 320, even degree 12 stays near
the truth: the more data, the more flexible a model can be. The straight lines agree with each other, but all
depart from the truth in the same way, and more cars do not cure that.
"""

# %% break [markdown]
r"""
## A good place to stop

More flexibility never lowers $R^2$. But too much of it makes a curve follow the noise, and predict badly.
Part 2 turns to too little flexibility, and to finding the middle way.

To go on later, save, open the lesson again and continue from the next cell. If you get a `NameError`, choose **Run ▸ Run All Cells**.
"""

# %% underfitting [markdown] slides="Stockholm 19"
r"""
## Too little flexibility

The straight lines had the opposite fault, underfitting: the model is not flexible enough to catch the overall pattern.
It is plainest when the pattern is an arch, as in these simulated points.
"""

# %% tags=["picture"]
explore.show_an_arch()

# %% underfitting-reading [markdown] slides="Stockholm 19"
r"""
The red line is too high at both ends and too low in the middle. Its $R^2$ is about 0, although the
relationship is strong.
"""

# %% residual-plot [markdown]
r"""
### The residual plot

A *residual plot* shows what a model has missed. It plots each residual, $y - \hat y$, against the predictor or, if there are several,
against the fitted value. Here are the residuals of the line and of the parabola above.
"""

# %% tags=["picture"]
explore.show_residual_plots()

# %% residual-reading [markdown]
r"""
The line's residuals still hold the whole arch: they are negative at both ends and positive in the middle. Such long stretches on
one side of zero are the sign of underfitting. The parabola's residuals scatter around zero with no pattern, as noise should.

A residual plot cannot reveal overfitting, for a curve that follows the noise leaves small residuals with no pattern.
"""

# %% exercise-diagnosis [markdown]
r"""
### Exercise 2: make a diagnosis

Two students fit the same model, each to their own random sample of 20 flats from one town. Both get an
$R^2$ above 0.95, but their curves of price against floor area look very different. What is the likely
reason? Answer with a letter in quotes, such as `"c"`.

- **a.** The model is underfitted.
- **b.** The model is overfitted.
- **c.** Nothing is wrong: with so high an $R^2$, both curves are right.
"""

# %%
diagnosis = ...
exercises.diagnosis.check(diagnosis)

# %% exercise-residuals [markdown]
r"""
### Exercise 3: read the residuals

You fit a line to a town's daily use of electricity against the temperature. The residuals are positive on the coldest and the hottest days,
and negative on mild ones. What should you do?

- **a.** Add the square of the temperature.
- **b.** Keep the line, and collect more days.
- **c.** Keep the line, since the residuals add up to 0.
"""

# %%
remedy = ...
exercises.remedy.check(remedy)

# %% bias-variance [markdown]
r"""
## Bias and variance

We have seen two ways to miss the truth, and the next picture shows both. Each thin curve is fitted to one simulated sample of 32 cars.
The red curve is the mean over all possible samples, and the dashed one is the truth.
"""

# %% tags=["picture"]
explore.show_bias_and_variance()

# %% bias-variance-reading [markdown]
r"""
The **bias** is how far the mean curve lies from the truth. On the left, the lines are too low in the middle and too high at the
ends, sample after sample. An underfitted model has a large bias.

The **variance** is how much the curves differ from sample to sample. On the right their mean is the truth, but a single curve can be far off, and a
single curve is all that we ever get. An overfitted model has a large variance.

More flexibility usually lowers the bias and raises the variance.
"""

# %% exercise-words [markdown]
r"""
### Exercise 4: say it in words

A classmate says: "With ten times as many cars, both the straight line and the flexible curve would come close to the truth."
Answer in two sentences, one for each model, with the words *bias* and *variance*.
"""

# %%
# Write your two sentences between the triple quotes.
my_answer = """

"""

# %% words-answer [markdown]
r"""
<details>
<summary>Write first, then compare with a model answer</summary>

The flexible curve would come close, since its fault is variance, and that shrinks as the sample grows.
The line would not, since its main fault is bias: however many cars we have, a line cannot bend.

</details>
"""

# %% trade-off [markdown] slides="Stockholm 20"
r"""
## The middle way

We want a model that is flexible enough to catch the pattern, but not so flexible that it follows the noise.
Below, each degree is fitted to 500 simulated samples of 32 cars. On the right, each step on the vertical
axis is a factor of ten.
"""

# %% tags=["picture"]
explore.show_the_trade_off()

# %% trade-off-reading [markdown] slides="Stockholm 20"
r"""
The distance to the sample's own points falls at every step. The distance to the truth is least at degree 2,
which we simulated from. Degree 1 loses by its bias, and the higher degrees by their growing variance.
{{ assert (np.diff(explore.distances_by_degree()[0]) < 0).all() and np.argmin(explore.distances_by_degree()[1]) == 1 }}

With real data we do not know the truth. We see only the left panel, and it always asks for more flexibility.
"""

# %% adjusted [markdown] slides="Stockholm 21"
r"""
## Adjusted R²

$R^2$ reaches 1 when the curve hits every point, noise and all. To maximise it is to overfit. Adjusted R²
penalises flexibility. With $n$ observations and $k$ coefficients besides the intercept,

$$
R^2_{\text{adj}} = 1 - \frac{\mathrm{SSE} / (n - k - 1)}{\mathrm{SST} / (n - 1)}
$$

A new column may lower SSE, but it also lowers the divisor $n - k - 1$, the *residual* degrees of freedom. The measure
rises only if SSE falls by more than a useless column would achieve on average. Here it is for the
model with the die:
"""

# %%
with_die = sk.lm("litermil ~ viktton + hp + die", cars)
y = cars["litermil"]
sse = np.sum(with_die.residuals**2)  # what the model leaves unexplained
sst = np.sum((y - y.mean()) ** 2)  # the total variation
n, k = 32, 3
adjusted = 1 - (sse / (n - k - 1)) / (sst / (n - 1))
print(f"{adjusted:.4f}")  # by hand
print(f"{with_die.adj_r_squared:.4f}")  # from the library

# %% adjusted-library [markdown] slides="Stockholm 21"
r"""
`sk.compare` sets models side by side. Its column `df` holds the *model's* degrees of freedom, $k + 1$: the number of
coefficients, intercept included. The residual degrees of freedom are what is left of $n$.
{{ assert np.isclose(adjusted, with_die.adj_r_squared) }}

```r
summary(lm(litermil ~ viktton + hp, data = cars))$adj.r.squared
```
"""

# %%
table = sk.compare(formulas, cars)
table[["df", "r_squared", "adj_r_squared"]].round(4)

# %% adjusted-reading [markdown] slides="Stockholm 21"
r"""
Horsepower raises adjusted R², and the die lowers it. So it picks the middle model, where $R^2$ picked the largest.
{{ assert np.argmax(table["adj_r_squared"]) == 1 and np.argmax(table["r_squared"]) == 2 }}
"""

# %% exercise-adjust [markdown]
r"""
### Exercise 5: adjust it yourself

A report gives only $R^2$, $n$ and $k$. Complete the function so that it returns adjusted R².
Remember that $R^2 = 1 - \mathrm{SSE} / \mathrm{SST}$.

`def` makes a function of your own. The names in its parentheses stand for the values that it is given, and its
result goes after `return`. With `def double(x):` and the indented line `return 2 * x`, `double(4)` gives 8.
"""


# %%
def adjust(r2, n, k):
    return ...


exercises.adjust.check(adjust)

# %% exercise-needed [markdown]
r"""
### Exercise 6: how much must R² rise?

A model with 2 predictors has $R^2 = 0.60$ on 21 observations. You add 6 more predictors. At what $R^2$ does the larger model tie with the
smaller one in adjusted R²? Give two decimals. Solve for it, or try values in your function.
"""

# %%
break_even = ...
exercises.break_even.check(break_even)

# %% exercise-choose [markdown]
r"""
### Exercise 7: choose a model

The column `disp` is the engine's size, `drat` the rear axle's gear ratio and `gear` the number of gears.
Compare these three models by a measure that is fair to models of different sizes. Which one wins? Answer with the fitted model, `sk.lm(...)`.

- `litermil ~ viktton`
- `litermil ~ viktton + disp`
- `litermil ~ viktton + disp + drat + gear`
"""

# %%
best_fit = ...
exercises.best_fit.check(best_fit)

# %% limits [markdown]
r"""
### Does it see through overfitting?

The blue bars show $R^2$ for our three curves of fuel use against horsepower.

**Guess first:** which of them has the highest *adjusted* R²?
"""

# %% tags=["guess"]
explore.guess_the_favourite()

# %% limits-reading [markdown] tags=["conclusion"]
r"""
Degree 12, the curve that made a car produce fuel. It fits these 32 cars so much better that even a considerably harsher penalty would choose it.
{{ assert flexible.adj_r_squared > parabola.adj_r_squared and flexible.bic < parabola.bic }}

The curve fails between 264 and 335 hp, where there is no car, and like $R^2$ the measure looks only at the cars that the model was fitted to.
It is a useful guide among a few modest models, but no proof that a model predicts well.
{{ assert sorted(cars["hp"])[-2:] == [264, 335] }}
"""

# %% noise [markdown] slides="Stockholm 12, 21" tags=["optional"]
r"""
### Can noise explain fuel use?

We start from the model with weight alone and add predictors that are pure random numbers. How many does it
take to reach $R^2 = 1$? Then go back to 20 and draw again several times. Does adjusted R² always end
below where it started?
"""

# %% tags=["explorer"]
explore.add_noise_predictors()

# %% noise-result [markdown] slides="Stockholm 21"
r"""
With 30 noise columns, the weight and the intercept, there is one coefficient for each car, and $R^2 = 1$.

On average, adjusted R² stays where it started. But it ends higher about half the time, and it swings more and more
as the residual degrees of freedom run out. If we try many models and keep the highest, we may just keep the luckiest.
"""

# %% recap [markdown]
r"""
## Recap

- More variables or higher powers make a model more flexible. Its $R^2$ then never falls, so $R^2$ cannot tell us when to stop.
- An overfitted model follows the noise, and changes much from sample to sample: it has high variance.
- An underfitted model misses the pattern in the same way in every sample: it has high bias. A residual plot shows what it missed.
- Adjusted R² penalises each coefficient. It helps, but can be fooled.

Next: a more direct test is to let the model predict cases that it has never seen. See [lesson 3](03-training-and-test.ipynb).
"""
