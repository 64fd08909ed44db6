# %% title [markdown]
r"""
# 6. Step and basis functions

A polynomial is one formula for all ages, so the wages of teenagers help to decide its shape at 80.
Now we try the opposite: cut age into groups, and give each group a level of its own. The two methods will
turn out to be one and the same idea.

**Time:** about 75 minutes, in two parts, and 10 more for the optional sections. **You need:** dummy variables from [lesson 1](01-dummy-variables.ipynb),
cross-validation from [lesson 4](04-cross-validation.ipynb), and polynomials, bands and logistic regression
from [lesson 5](05-polynomials.ipynb). You should know sine and cosine.

Afterwards you can

- fit a step function and read its coefficients,
- say what is gained and lost by cutting a variable into groups,
- build a curve from basis functions, and pick a basis that suits the problem.
"""

# %% tags=["hide-input"]
# Run this cell first: it loads the tools.
import numpy as np
import pandas as pd

import statkit as sk
from statkit.teaching.exercises import basis_functions as exercises
from statkit.teaching.explorers import basis_functions as explore
from statkit.teaching.lesson import use_course_style

sk.set_language("en")
use_course_style()

# %% one-cut [markdown]
r"""
## Two levels

Each point below is the mean wage at one age, for the men of lesson 5. Suppose that we may only divide them
into a younger and an older group, and predict one wage for each.

**Guess first:** where should the older group begin, for the smallest RMSE? Drag the cut point there.
"""

# %% tags=["guess"]
explore.guess_the_cut()

# %% best-cut [markdown] tags=["conclusion"]
r"""
At 30, although most of the men are over 40. A cut point helps where the mean wage changes quickly, not
simply where the men are many.
{{ assert min(range(19, 78), key=lambda c: sk.lm("wage ~ I(age >= %d)" % c, sk.load_dataset("wage")).deviance) == 30 }}
{{ assert np.mean(sk.load_dataset("wage")["age"] > 40) > 0.5 }}
"""

# %% indicators [markdown] slides="Seoul 8"
r"""
## Cutting age into groups

Choose cut points $c_1 < c_2 < \dots < c_K$. They split the ages into $K + 1$ intervals, which makes age a
categorical variable. Each interval gets a dummy variable:

$$
\begin{aligned}
C_0(x) &= I(x < c_1) \\
C_k(x) &= I(c_k \le x < c_{k+1}), \qquad k = 1, \dots, K - 1 \\
C_K(x) &= I(c_K \le x)
\end{aligned}
$$

The indicator function $I$ is 1 when its condition holds, and otherwise 0. We cut at 34, 50 and 65.
"""

# %%
wage = sk.load_dataset("wage")
x, y = wage["age"].to_numpy(), wage["wage"].to_numpy()
C0 = x < 34
C1 = (x >= 34) & (x < 50)  # & means that both must hold
C2 = (x >= 50) & (x < 65)
C3 = x >= 65
print(np.column_stack([x, C0, C1, C2, C3])[:5])  # the first five men

# %% model [markdown] slides="Seoul 8-9"
r"""
### The step function

Each row shows a man's age and his four indicators. Exactly one is 1, so $C_0 + C_1 + \dots + C_K = 1$,
which is the intercept's own column. To avoid the dummy trap we leave out $C_0$:
{{ assert (np.sum([C0, C1, C2, C3], axis=0) == 1).all() }}

$$
y_i = \beta_0 + \beta_1 C_1(x_i) + \dots + \beta_K C_K(x_i) + \varepsilon_i
$$

This is a step function: flat within each interval, with a jump at each cut point. We fit it, and compare
the coefficients with the groups' mean wages.
"""

# %%
X = np.column_stack([x**0, C1, C2, C3])
b = np.linalg.lstsq(X, y)[0]  # least squares
means = np.array([y[C0].mean(), y[C1].mean(), y[C2].mean(), y[C3].mean()])
print(b.round(2))
print(means.round(2))

# %% means [markdown] slides="Seoul 9"
r"""
The intercept is the mean of the youngest group, our reference level. Each other coefficient is a difference
from it: ${{ b[0]:.2f }} + {{ b[1]:.2f }} = {{ means[1]:.2f }}$. So every step lies at its own group's mean.
{{ assert np.allclose(b[0] + np.append(0, b[1:]), means) }}

No step depends on the wages in another group, and none can leave the range of the wages. The wild ends of a
high-degree polynomial cannot happen here.
"""

# %% cut [markdown] slides="Seoul 11" source="statkit.methods.bases.steps.Steps"
r"""
### Let `cut` do it

`cut(age, 4)` splits the range of ages into four intervals of equal width, and looks up each man's interval
with the code in the fold-out. Equal width does not mean equally many men:

```r
library(ISLR)
table(cut(Wage$age, 4))
```
"""

# %%
sk.cut(x, 4).value_counts().to_dict()

# %% closed [markdown] slides="Seoul 11"
r"""
The label `(33.5,49]` means above 33.5, up to and including 49. So `cut` puts a cut point in the interval
*below* it, while our formula put it in the one above (`right=FALSE` does that). Since ages are whole years,
these are exactly the groups that we made by hand.
{{ assert (sk.cut(x, 4).codes == np.digitize(x, [34, 50, 65])).all() }}

```r
steps <- lm(wage ~ cut(age, 4), data = Wage)
coef(summary(steps))
```
"""

# %%
steps = sk.lm("wage ~ cut(age, 4)", wage)
steps.coef_table

# %% table [markdown] slides="Seoul 11"
r"""
Unlike a polynomial's coefficients, these are easy to put into words: men aged 34 to 49 earn on average
about 24,000 dollars more than younger men. {{ assert np.allclose(steps.coef, b) and round(b[1]) == 24 }}

The oldest group has only {{ C3.sum() }} men, and so the largest standard error. Its p-value,
{{ steps.coef_table["p_value"].iloc[3]:.2f }}, means that we cannot tell its mean from that of the *youngest* group.
It says nothing about a comparison with the middle groups.
{{ assert steps.coef_table["std_error"].argmax() == 3 and steps.coef_table["p_value"].iloc[3] > 0.1 }}
"""

# %% exercise-height [markdown]
r"""
### Exercise 1: read the table

What wage does the step function predict for a man of 55? Use the table, and give two decimals.
"""

# %%
wage_at_55 = ...
exercises.wage_at_55.check(wage_at_55)

# %% picture [markdown] slides="Seoul 10"
r"""
### Steps for a wage, and for a probability

The same dummies work in logistic regression, here for a wage above 250,000 dollars, as in lesson 5. The picture shows both fits with their confidence bands.

```r
logistic <- glm(I(wage > 250) ~ cut(age, 4), family = binomial, data = Wage)
tapply(fitted(logistic), cut(Wage$age, 4), mean)
```
"""

# %%
logistic = sk.glm("I(wage > 250) ~ cut(age, 4)", wage, family="binomial")

# %% tags=["picture"]
explore.show_both_models()

# %% picture-reading [markdown] slides="Seoul 10"
r"""
On the left, the first step misses the steep rise among the young. It predicts {{ means[0]:.0f }} thousand dollars
for all of them, though men under 21 average {{ y[x < 21].mean():.0f }}. And nobody gets a raise of 24,000 dollars just for
turning 34. The narrow band gives no warning of this, since it takes the model's shape for granted.
{{ assert y[x < 21].mean() < means[0] - 25 }}

On the right, each step is simply the share of high earners in its group. The last rests on one high earner
among {{ C3.sum() }} men, hence its wide band. {{ assert np.sum(y[C3] > 250) == 1 }}
{{ assert all(np.allclose(logistic.fitted[g], np.mean(y[g] > 250), rtol=1e-4) for g in (C0, C1, C2, C3)) }}
"""

# %% try-cuts [markdown]
r"""
## Where should we cut?

The cut at 50 separates two steps of almost the same height, so it is wasted.
{{ assert abs(means[1] - means[2]) < 1 }}
**Drag the three cut points**, and try to get the RMSE below 40.
"""

# %% tags=["explorer"]
explore.move_the_cuts()

# %% cuts-result [markdown]
r"""
Two of the cut points belong among the young, where the curve is steep. But you chose them by looking at the
wages, so your RMSE is lower than it would be for new men. Choose cut points in advance when you can, for example at a legal
retirement age.
"""

# %% how-many [markdown]
r"""
### How many steps?

More steps are another way to follow the curve. We let cross-validation compare equal steps and polynomials
with the same number of coefficients, the intercept included. `sk.compare` fills in the braces with each value in `vary`.
"""

# %%
by_steps = sk.compare("wage ~ cut(age, {k})", wage, vary={"k": range(2, 13)})
by_powers = sk.compare("wage ~ poly(age, {d})", wage, vary={"d": range(1, 12)})

# %% tags=["picture"]
explore.show_errors()

# %% how-many-reading [markdown]
r"""
It takes {{ by_steps["cv_rmse"].lt(by_powers["cv_rmse"][2]).idxmax() }} steps to match a parabola, which has 3
coefficients, and none of these step functions beats the cubic. Steps are easy to explain, but a wasteful way
to draw a smooth curve: a few steps have much bias, and many have much variance (see [lesson 2](02-flexibility.ipynb)).
 {{ assert by_powers["cv_rmse"][3] < by_steps["cv_rmse"].min() < by_powers["cv_rmse"][2] }}
"""

# %% exercise-stages [markdown]
r"""
### Exercise 2: stages of life

A report counts a man as young until the day he turns 26, and as a senior from the day he turns 66. Fit the step
function for its three groups. In place of a number of intervals, `cut` can take all their limits, the outer ones
too, written as `c(...)`. Think about which interval a limit belongs to.
"""

# %%
life_stages = ...
exercises.life_stages.check(life_stages)

# %% exercise-words [markdown]
r"""
### Exercise 3: in your own words

In that model the seniors' coefficient is about 26. The report concludes: "Wages rise by 26,000 dollars at 66."
{{ assert round(y[x > 65].mean() - y[x <= 25].mean()) == 26 }}

Write two sentences. What does the coefficient really say? And what can no such model say about wages *within* a group?
"""

# %%
# Write your two sentences between the quotation marks.
my_answer = """

"""

# %% words-answer [markdown]
r"""
<details>
<summary>Write first, then open a model answer</summary>

Seniors earn on average 26,000 dollars more than the *young*, the reference level, but less than the middle group.
The model gives everyone in a group the same wage, so it hides any trend there, such as the rise from 26 to 40.
{{ assert y[x > 65].mean() < y[(x > 25) & (x <= 65)].mean() }}

</details>
"""

# %% exercise-indicator [markdown] tags=["optional"]
r"""
### Exercise 4: your own indicator

Complete the function, so that `indicator(x, 34, 50)` gives the column `C1`, and likewise for any array and limits.
Two neighbouring intervals must never both claim the same man.
"""


# %%
def indicator(x, low, high):
    return ...


exercises.indicator.check(indicator)

# %% break [markdown]
r"""
## A good place to stop

In part 1 you fitted step functions, whose steps are group means: easy to read, but blind to trends within a group.
Part 2 shows what steps and polynomials have in common. To go on later, open the lesson again and continue from the next cell.
"""

# %% basis [markdown] slides="Seoul 12"
r"""
## One idea: basis functions

Twice now we have made new columns from $x$ and handed them to least squares. In general, we pick basis
functions $b_1, \dots, b_K$ and fit

$$
y_i = \beta_0 + \beta_1 b_1(x_i) + \dots + \beta_K b_K(x_i) + \varepsilon_i
$$

Here $b_j$ is a function, not a coefficient as before.
A polynomial has $b_j(x) = x^j$, and a step function has $b_j(x) = C_j(x)$. The functions are fixed in advance,
and only their coefficients are estimated. So the model is linear whatever its shape, and standard errors,
bands and F tests all carry over.
"""

# %% exercise-own [markdown]
r"""
### Exercise 5: a basis of your own

An economist thinks that experience adds to the wage in proportion to the square root of age, while every year also takes
a fixed amount away. Which basis functions does that call for? Fit them; a formula may contain `sqrt()`.
Does `own_basis.plot()` show an arch?
"""

# %%
own_basis = ...
exercises.own_basis.check(own_basis)

# %% exercise-linear [markdown]
r"""
### Exercise 6: linear or not?

Which of these curves can `sk.lm` *not* fit, when every $\beta$ is unknown? Answer with a letter in quotes.

- **a.** $\beta_0 + \beta_1 \sin(x) + \beta_2 \log(x)$
- **b.** $\beta_0 + \beta_1 x + \beta_2 \, x \, I(x \ge 50)$
- **c.** $\beta_0 + \beta_1 \sin(\beta_2 x)$
"""

# %%
not_linear = ...
exercises.not_linear.check(not_linear)

# %% waves [markdown] slides="Seoul 12"
r"""
### Waves and wavelets

A Fourier basis consists of sines and cosines that repeat after a period $T$:
$\sin(2\pi j x / T)$ and $\cos(2\pi j x / T)$ for $j = 1, 2, \dots$

A wavelet basis consists of copies of one short wave, squeezed and shifted. The simplest is Haar's: first $+1$,
then $-1$, and 0 elsewhere. The first copy covers the whole range, the next two a half each, the next four a
quarter each. Here are the first three functions of each basis.
"""

# %% tags=["picture"]
explore.show_waves_and_wavelets()

# %% try-mix [markdown]
r"""
### Mix a curve yourself

On the left are three basis functions, each multiplied by its coefficient, and on the right is their sum.
(The powers are of age rescaled to run from $-1$ to $1$.) **Drag the three terms** up or down, and get as
close to the least RMSE as you can. Then try the other bases. Which of them let you change one part of the
curve and leave the shape of the rest alone?
"""

# %% tags=["explorer"]
explore.mix_a_curve()

# %% by-hand [markdown] slides="Seoul 12" source="statkit.methods.bases.fourier_waves.Fourier, statkit.methods.bases.haar_wavelets.Haar"
r"""
### Waves for the seasons

Steps and the short wavelets act locally, while powers and waves reshape the whole curve. Least squares finds
the best coefficients in the same way for them all.

Waves suit something that repeats, such as Stockholm's monthly mean temperature from 1800 to 2011. The period is
12 months. We fit one sine and one cosine by hand, and then by formula.
"""

# %%
weather = sk.load_dataset("stockholm_temperature")
t = 2 * np.pi * weather["month"] / 12
B = np.column_stack([t**0, np.sin(t), np.cos(t)])
coef = np.linalg.lstsq(B, weather["temperature"])[0]

seasons = sk.lm("temperature ~ fourier(month, 1, period=12)", weather)
print(coef.round(2), seasons.coef.round(2).tolist())

# %% tags=["picture"]
explore.show_seasons()

# %% seasons-reading [markdown] slides="Seoul 12"
r"""
The points are each month's mean over all the years. The wave follows them, and passes smoothly from December to January.
A parabola also has three coefficients, but it makes January {{ weather.query("month == 1")["temperature"].mean() - sk.lm("temperature ~ poly(month, 2)", weather).predict({"month": [1]}).iloc[0]:.0f }} degrees too cold.
{{ assert np.allclose(coef, seasons.coef) }}

### A basis is an assumption

What happens if we use waves and wavelets for the wages?
"""

# %%
fourier = sk.lm("wage ~ fourier(age, 2, period=62)", wage)  # 80 - 18 = 62
haar = sk.lm("wage ~ haar(age, 3)", wage)

# %% tags=["picture"]
explore.show_two_fits()

# %% built-in [markdown] slides="Seoul 12"
r"""
The points are the mean wages at each age. The Fourier curve must end
where it began, at {{ fourier.predict({"age": [18]}).iloc[0]:.0f }}, as if age 80 were followed by age 18. That suits the
hours of a day or the months of a year, but not ages.
{{ assert np.isclose(*fourier.predict({"age": [18, 80]})) }}

Three levels of Haar wavelets give exactly a step function with eight equal steps. Different bases can build
the same curves, as plain and orthogonal powers did.
{{ assert np.allclose(haar.fitted, sk.lm("wage ~ cut(age, 8, right=FALSE)", wage).fitted) }}
"""

# %% try-match [markdown]
r"""
### Which basis is best?

A good basis describes the curve with *few* functions, for every coefficient that we estimate adds variance.
Below, each basis must copy a brief pulse with only four functions, the most helpful of about thirty.

**Guess first:** which basis comes closest?
"""

# %% tags=["guess"]
explore.guess_the_basis()

# %% match-result [markdown] tags=["conclusion"]
r"""
Powers and waves ripple far away from the pulse, whereas wavelets spend their functions only where something
happens. That is why they are used to compress images. But no basis is best for everything, so use what you know about the problem.
"""

# %% other-shapes [markdown] tags=["optional"]
r"""
### Other shapes

Now try steady growth and repeating seasons, and see how many functions the losers need to catch up. We made it
easy: each shape is built from a few functions of one basis.
"""

# %% tags=["explorer"]
explore.match_the_shape()

# %% exercise-wind [markdown]
r"""
### Exercise 7: choose a basis

You model a city's air pollution from the direction of the wind, which your data give in degrees from 10 to 350.
Which three columns suit it best?

- **a.** an intercept, and a sine and a cosine with the period 360
- **b.** an intercept, and a sine and a cosine with the period 340
- **c.** an intercept, the direction and its square
"""

# %%
wind_basis = ...
exercises.wind_basis.check(wind_basis)

# %% recap [markdown]
r"""
## Recap

- A step function is a regression on dummies for intervals. Each step is its group's mean, and each coefficient a difference from the first group.
- Steps are local and easy to explain, but they jump, and they miss trends within an interval.
- Powers, steps, waves and wavelets are all basis functions: fixed columns whose coefficients least squares finds.

Polynomials are smooth but not local, and steps are local but not smooth. In [lesson 7](07-splines.ipynb) we get
both.
"""
