# %% title [markdown] slides="Stockholm 11"
r"""
# 2. Flexibility

You can now fit a regression, interpret it and measure its fit with $R^2$. But there are many models to
pick from: we can add predictors, and transform them so that the line bends. Choosing among them is
called model selection. Why not just take the one that fits best?

This lesson takes about 40 minutes and builds on [lesson 1](01-dummy-variables.ipynb). Afterwards you can

- explain why $R^2$ favours the larger model,
- recognise overfitting and underfitting,
- compute adjusted R², and say where it falls short.
"""

# %%
import numpy as np
import pandas as pd

import statkit as sk
from statkit.teaching.exercises import flexibility as exercises
from statkit.teaching.explorers import flexibility as explore
from statkit.teaching.lesson import BLACK, RED, figure, scatter, tr, use_course_style

sk.set_language("en")
use_course_style()

# %% everything [markdown] slides="Stockholm 12"
r"""
## Why not use every variable?

We explain the cars' fuel use by weight, then add horsepower, and then a column that cannot possibly
help: a roll of a die for each car. **Guess first:** will the die make $R^2$ rise, fall or stay the same?
"""

# %%
cars = sk.load_dataset("cars")
cars["die"] = np.random.default_rng(0).integers(1, 7, len(cars))

formulas = ["litermil ~ viktton", "litermil ~ viktton + hp", "litermil ~ viktton + hp + die"]
fits = [sk.lm(formula, cars) for formula in formulas]
for formula, fit in zip(formulas, fits, strict=True):
    print(f"R² = {fit.r_squared:.4f}   {formula}")

# %% never-falls [markdown] slides="Stockholm 12"
r"""
Even the die raises it. {{ assert fits[0].r_squared < fits[1].r_squared < fits[2].r_squared - 0.001 }}
Least squares could give the new column the coefficient 0 and keep the old fit. It picks another value
only if that lowers SSE, and by chance some value nearly always does.

So **$R^2$ never falls when a variable is added**. It need not rise: the weight in kilograms would add
nothing to the weight in tonnes. But the model with every variable always has the highest $R^2$ or
shares it, whether or not the variables mean anything.
"""

# %% polynomials [markdown] slides="Stockholm 13"
r"""
## Letting the curve bend

A model's flexibility is how closely it is able to follow the data. More variables give more of it, and
so do powers of a single variable. With $x$ for horsepower, a polynomial of degree $d$ is

$$
\hat y = b_0 + b_1 x + b_2 x^2 + \dots + b_d x^d
$$

Each power is one more column for least squares. Here is degree 2 by hand, and with `poly` in a formula.
[Lesson 5](05-polynomials.ipynb) has the details; for now, think of the degree as a dial for flexibility.
"""

# %%
x, y = cars["hp"], cars["litermil"]
design = np.column_stack([x**0, x, x**2])
b = np.linalg.lstsq(design, y, rcond=None)[0]
by_hand = 1 - np.sum((y - design @ b) ** 2) / np.sum((y - y.mean()) ** 2)

parabola = sk.lm("litermil ~ poly(hp, 2)", cars)
print(f"R² = {by_hand:.4f}, parabola.r_squared = {parabola.r_squared:.4f}")

# %% three-models [markdown] slides="Stockholm 13"
r"""
### Three models of the same cars

The two agree. {{ assert np.isclose(by_hand, parabola.r_squared) }} Now we fit three degrees and draw each
curve, by predicting at many values of horsepower. The `f` before the formula fills in `{degree}`.

```r
cars <- transform(mtcars, litermil = 3.785 / 0.16 / mpg, viktton = 0.45359237 * wt)
sapply(c(1, 2, 12), function(d) summary(lm(litermil ~ poly(hp, d), cars))$r.squared)
```
"""

# %%
grid = pd.DataFrame({"hp": np.linspace(x.min(), x.max(), 300)})
models = {degree: sk.lm(f"litermil ~ poly(hp, {degree})", cars) for degree in [1, 2, 12]}

alt = tr("The cars three times: with a line, a gentle curve and a curve that swings wildly.")
fig, axes = figure(1, 3, size=(8, 3.2), sharey=True, alt=alt)
for ax, (degree, model) in zip(axes, models.items(), strict=True):
    scatter(ax, x, y, color=BLACK, markersize=4)
    ax.plot(grid["hp"], model.predict(grid))
    ax.set(title=f"{tr('Degree')} {degree}: R² = {model.r_squared:.2f}")
explore.frame_cars(*axes)
fig

# %% three-reading [markdown] slides="Stockholm 14-15"
r"""
The straight line is the least flexible. The middle curve follows the overall pattern: fuel use rises
with horsepower and then levels off. The right one chases single cars, and swings out of the picture
between them. The more flexible the model, the closer it comes to the points, and the higher its $R^2$.
{{ assert models[1].r_squared < models[2].r_squared < models[12].r_squared and b[2] < 0 }}
{{ assert models[12].predict(grid).min() < 0 }}
"""

# %% degree [markdown] slides="Stockholm 15"
r"""
### Which curve would you trust?

A new car has 300 hp. **Guess first** from the points: how much fuel does it use?

Raise the degree step by step, and watch both $R^2$ and the prediction, the red diamond. When does the
prediction become absurd? Then move the new car to 110 hp, where it has many neighbours, and repeat.
"""

# %%
explore.raise_the_degree()

# %% degree-result [markdown] slides="Stockholm 15"
r"""
At degree 12, $R^2$ is {{ models[12].r_squared:.2f }}, and the new car is predicted to use
{{ models[12].predict(pd.DataFrame({"hp": [300]})).iloc[0]:.0f }} litres per 10 km. It would produce fuel!
{{ assert models[12].predict(pd.DataFrame({"hp": [300]})).iloc[0] < 0 }}
At 110 hp the neighbours hold the curve in place. $R^2$ looks only at the cars we have, so nothing that
the curve does between them can lower it.
"""

# %% exercise-perfect [markdown]
r"""
### Exercise 1: a perfect fit

Ten cars all have different horsepower. What is the lowest degree that is sure to hit all ten points,
whatever their fuel use?
"""

# %%
perfect_degree = ...
exercises.perfect_degree.check(perfect_degree)

# %% other-cars [markdown] slides="Stockholm 16"
r"""
## What if we had other cars?

We care about cars in general, not just these {{ len(cars) }}. A model generalises well if other data of
the same kind would have given about the same curve, and that curve suits new cases too.

We have no more cars, so we simulate some. We pretend that the parabola is the truth, spread
{{ len(cars) }} cars evenly over the range of horsepower, and add random noise as large as the real cars'.
**Guess first:** over three such samples, which changes more, degree 2 or degree 12?
"""

# %%
rng = np.random.default_rng(1)
new = pd.DataFrame({"hp": np.linspace(x.min(), x.max(), len(cars))})
truth = parabola.predict(new)
samples = [new.assign(litermil=rng.normal(truth, parabola.sigma)) for _ in range(3)]

alt = tr("Fits to three simulated samples. Those of degree 2 agree; those of degree 12 do not.")
fig, axes = figure(1, 2, size=(8, 3.4), sharey=True, alt=alt)
for ax, degree in zip(axes, [2, 12], strict=True):
    for sample, style in zip(samples, ["-", "--", ":"], strict=True):
        (curve,) = ax.plot(grid["hp"], models[degree].refit(sample).predict(grid), style)
        scatter(ax, sample["hp"], sample["litermil"], color=curve.get_color(), markersize=3)
    ax.set(title=f"{tr('Degree')} {degree}")
explore.frame_cars(*axes)
fig

# %% overfitting [markdown] slides="Stockholm 17-18"
r"""
Each colour is one sample with its curve. On the left the three curves tell the same story, because they
catch only the overall pattern. On the right each has bumps of its own, although the truth has none.
Those bumps are noise that the model has taken for a pattern.
{{ assert np.std([models[12].refit(s).fitted for s in samples], 0).mean() > 1.5 * np.std([parabola.refit(s).fitted for s in samples], 0).mean() }}

This is overfitting: the model is so flexible that it follows single observations, and therefore
generalises badly.
"""

# %% new-cars [markdown] slides="Stockholm 16-18"
r"""
### Draw new cars

Here you can repeat the experiment. The thin curves come from other samples. Draw new cars a few times at
degree 2, then at degree 12, and then at degree 1. Which degree comes closest to the dashed truth?

**Guess first:** is degree 12 as bad with ten times as many cars?
"""

# %%
explore.draw_new_cars()

# %% new-cars-result [markdown]
r"""
Degree 2 comes closest. With 320 cars, even degree 12 stays near the truth: how much flexibility we can
afford depends on how much data we have. The straight lines agree with each other, but all miss the
truth in the same way, and more cars do not cure that.
"""

# %% underfitting [markdown] slides="Stockholm 19"
r"""
## Too stiff

The opposite fault is underfitting: the model is too stiff to catch the overall pattern. It is plainest
when the pattern is an arch, as in these simulated points. **Guess first:** what $R^2$ does a line get?
"""

# %%
rng = np.random.default_rng(2)
arch = pd.DataFrame({"x": np.linspace(0, 10, 50)})
arch["y"] = rng.normal(arch["x"] * (10 - arch["x"]), 2.5)
line, bend = sk.lm("y ~ x", arch), sk.lm("y ~ poly(x, 2)", arch)

fig, ax = figure(alt=tr("Points along an arch. A flat red line misses it; a parabola follows it."))
scatter(ax, arch["x"], arch["y"], color=BLACK)
ax.plot(arch["x"], line.fitted, color=RED, label=f"{tr('Degree')} 1")
ax.plot(arch["x"], bend.fitted, "--", label=f"{tr('Degree')} 2")
ax.set(xlabel="x", ylabel="y")
ax.legend()
fig

# %% underfitting-reading [markdown] slides="Stockholm 19"
r"""
The red line is too high at both ends and too low in the middle. Its $R^2$ is {{ line.r_squared:.4f }},
against {{ bend.r_squared:.2f }} for the parabola. The relationship is strong, but a line cannot see it.
Residuals that lie on the same side over long stretches are the sign of underfitting.
{{ assert line.r_squared < 0.02 and bend.r_squared > 0.85 }}
{{ assert (line.residuals.iloc[[0, 1, -2, -1]] < 0).all() and (line.residuals.iloc[18:32] > 0).all() }}
"""

# %% trade-off [markdown] slides="Stockholm 20"
r"""
### The middle way

We want a model that is flexible enough to catch the pattern, but stiff enough to leave the noise alone.
In a simulation we can measure both. For each degree we fit 500 samples of cars, and find the curves'
typical distance (the root of the mean square) to their own points and to the truth.
"""

# %%
rng = np.random.default_rng(3)
fuel = rng.normal(truth, parabola.sigma, size=(500, len(new))).T
degrees, to_points, to_truth = range(1, 13), [], []
for degree in degrees:
    columns = np.vander((new["hp"] - 200) / 100, degree + 1)
    fitted = columns @ np.linalg.lstsq(columns, fuel, rcond=None)[0]
    to_points.append(np.sqrt(np.mean((fitted - fuel) ** 2)))
    to_truth.append(np.sqrt(np.mean((fitted.T - truth.to_numpy()) ** 2)))

# %%
alt = tr("With rising degree, the distance to the points falls. That to the truth is least at 2.")
fig, ax = figure(alt=alt)
ax.plot(degrees, to_points, "o-", label=tr("To the sample's own points"))
ax.plot(degrees, to_truth, "s--", label=tr("To the truth"))
ax.set(xlabel=tr("Degree"), ylabel=tr("Typical distance (litres per 10 km)"))
ax.set(xticks=degrees, ylim=(0, None))
ax.legend()
fig

# %% trade-off-reading [markdown] slides="Stockholm 20"
r"""
The distance to the points falls at every step. The distance to the truth is least at degree
{{ degrees[np.argmin(to_truth)] }}, the degree we simulated from. To its left the model is underfitted,
and to its right ever more overfitted.
{{ assert (np.diff(to_points) < 0).all() and np.argmin(to_truth) == 1 and (np.diff(to_truth[1:]) > 0).all() }}

With real data we can compute only the upper curve, and it always asks for more flexibility.
{{ assert (np.array(to_points) > to_truth).all() }}
"""

# %% exercise-diagnosis [markdown]
r"""
### Exercise 2: make a diagnosis

Two students fit the same model, each to their own random sample of 20 flats from one town. Both get an
$R^2$ above 0.95, but their curves of price against floor area look very different. What is the likely
reason? Answer with a letter in quotes.

- **a.** The model is underfitted.
- **b.** The model is overfitted.
- **c.** Nothing is wrong: with so high an $R^2$, both curves are right.
"""

# %%
diagnosis = ...
exercises.diagnosis.check(diagnosis)

# %% adjusted [markdown] slides="Stockholm 21"
r"""
## A price for each coefficient

$R^2$ never falls as a model grows, and reaches 1 when the curve hits every point, noise and all. To
maximise it is to overfit. Adjusted R² charges for flexibility. With $n$ observations and $k$ coefficients
besides the intercept,

$$
R^2_{\text{adj}} = 1 - \frac{\mathrm{SSE} / (n - k - 1)}{\mathrm{SST} / (n - 1)}
$$

A new column may lower SSE, but it also lowers the divisor $n - k - 1$, the residuals' degrees of freedom. The measure
rises only if SSE falls by more than a useless column would achieve on average. First by hand, for the
model with the die:
"""

# %%
n, k = len(cars), 3
sse, sst = np.sum(fits[2].residuals ** 2), np.sum((y - y.mean()) ** 2)
adjusted = 1 - (sse / (n - k - 1)) / (sst / (n - 1))
print(f"1 - ({sse:.4f} / {n - k - 1}) / ({sst:.4f} / {n - 1}) = {adjusted:.4f}")

# %% adjusted-library [markdown] slides="Stockholm 21"
r"""
Every fit has this number as `adj_r_squared`, and `sk.compare` sets models side by side. Its column `df`
counts all the coefficients, $k + 1$. {{ assert np.isclose(adjusted, fits[2].adj_r_squared) }}

```r
summary(lm(litermil ~ viktton + hp, data = cars))$adj.r.squared
```
"""

# %%
sk.compare(formulas, cars)[["df", "r_squared", "adj_r_squared"]]

# %% adjusted-reading [markdown] slides="Stockholm 21"
r"""
Horsepower earns its place: adjusted R² rises from {{ fits[0].adj_r_squared:.3f }} to
{{ fits[1].adj_r_squared:.3f }}. The die does not, and the measure falls to {{ fits[2].adj_r_squared:.3f }}.
So it picks the middle model, where $R^2$ picked the largest.
{{ assert fits[0].adj_r_squared < fits[2].adj_r_squared < fits[1].adj_r_squared - 0.001 }}
"""

# %% exercise-adjust [markdown]
r"""
### Exercise 3: adjust it yourself

A report gives only $R^2$, $n$ and $k$. Complete the function so that it returns adjusted R².
Remember that $R^2 = 1 - \mathrm{SSE} / \mathrm{SST}$.
"""


# %%
def adjust(r2, n, k):
    return ...


exercises.adjust.check(adjust)

# %% noise [markdown] slides="Stockholm 12, 21"
r"""
### Can noise explain fuel use?

We start from the model with weight alone and add predictors that are pure random numbers.
**Guess first:** how many does it take to reach $R^2 = 1$?

Move the slider all the way to the right. Then go back to 20 and draw again several times. Does adjusted
R² always end below where it started?
"""

# %%
explore.add_noise_predictors()

# %% noise-result [markdown] slides="Stockholm 21"
r"""
With {{ n - 2 }} noise columns, the weight and the intercept, there is one coefficient for each car, and
$R^2 = 1$. The model has memorised the data.

Adjusted R² does not climb steadily. On average it stays at its starting value,
{{ fits[0].adj_r_squared:.3f }}. But it ends above that about half the time, and it swings more and more
as the degrees of freedom run out. If we try many models and keep the highest, we may just keep the luckiest.
"""

# %% limits [markdown]
r"""
### Where it falls short

**Guess first:** which of our three curves of fuel use against horsepower does adjusted R² prefer?
"""

# %%
curves = sk.compare("litermil ~ poly(hp, {degree})", cars, vary={"degree": [1, 2, 12]})
curves[["df", "r_squared", "adj_r_squared"]]

# %% limits-reading [markdown]
r"""
It prefers degree 12, the curve that made a car produce fuel.
{{ assert max(models, key=lambda degree: models[degree].adj_r_squared) == 12 }}
Its price for flexibility is low, and like $R^2$ it looks only at the cars that the model was fitted to.
It is a useful guide among a few modest models, but no proof that a model predicts well.
"""

# %% exercise-choose [markdown]
r"""
### Exercise 4: choose a model

The column `disp` is the engine's size, `drat` the rear axle's gear ratio and `gear` the number of gears.
Which of these models has the highest adjusted R²? Hand in its fit.

- `litermil ~ viktton`
- `litermil ~ viktton + disp`
- `litermil ~ viktton + disp + drat + gear`
"""

# %%
best_fit = ...
exercises.best_fit.check(best_fit)

# %% recap [markdown]
r"""
## Recap

- More variables or higher powers make a model more flexible. Its $R^2$ then never falls, so $R^2$ cannot tell us when to stop.
- An overfitted model follows the noise, and changes much from sample to sample. An underfitted one misses the pattern.
- Adjusted R² charges for each coefficient. It helps, but can be fooled.

Next: a more direct test is to let the model predict cases that it has never seen. See [lesson 3](03-training-and-test.ipynb).
"""
