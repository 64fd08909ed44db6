# %% title [markdown]
r"""
# 12. Your own data

So far, someone else has cleaned the data and chosen the question. In a lab report or a thesis, that is
your job. We rehearse on two centuries of temperatures from Stockholm and a year of city bikes in Seoul.
Then you analyse a file of your own.

**Time:** about 80 minutes, in two parts, and 10 more for the optional sections, besides your own analysis. **You need:** dummy variables ([lesson 1](01-dummy-variables.ipynb)),
cross-validation ([lesson 4](04-cross-validation.ipynb)), splines ([lesson 7](07-splines.ipynb)) and
additive models ([lesson 10](10-additive-models.ipynb)). Bring a CSV or Excel file if you have one.

Afterwards you can

- read a spreadsheet, and check that it was read as you meant,
- separate a trend from a season, and cross-validate a time series,
- judge a model of a transformed response by its errors and residuals,
- make a report to hand in, and find the same model in other programs.
"""

# %% tags=["hide-input"]
# Run this cell first: it loads the tools.
import numpy as np
import pandas as pd

import statkit as sk
from statkit.teaching.exercises import own_data as exercises
from statkit.teaching.explorers import own_data as explore
from statkit.teaching.lesson import use_course_style
from statkit.teaching.workbench import Workbench

sk.set_language("en")
use_course_style()

# %% reading [markdown]
r"""
## Was the file read as you meant?

A model needs one row for each observation and one column for each variable. Here is a tiny invented file
of flats, with area, rent and balcony, as Swedish Excel saves it: a title, semicolons, spaces between thousands
and decimal commas. `sk.read_table` usually gets a file's name, but it also takes the contents.

```r
read.csv2("rent.csv", skip = 1)  # the spaces between thousands must then be removed by hand
```
"""

# %%
contents = """Hyror 2024
yta;hyra;balkong
31,5;6 200;nej
54;9 150;ja
72,5;;ja
"""
rents = sk.read_table(contents.encode())
rents

# %% gaps [markdown]
r"""
The empty cell became a missing value, `NaN`. If a file can be read in two ways, `read_table` stops and asks:
`1,250` is a little over one in Stockholm, but over a thousand in Seoul.
{{ assert rents["hyra"].isna().sum() == 1 and rents["yta"].iloc[0] == 31.5 }}

One fault no program can see: surveys often write 0, 99 or −99 for "no answer". Below are 300 workers from the
Wage data, and for some the age has been replaced by such a code (red diamonds). Note the slope, and then tick the box.
"""

# %% tags=["explorer"]
explore.code_the_gaps()

# %% gaps-result [markdown]
r"""
Fifteen coded rows nearly halve the slope, because they lie far out, where leverage is high.
{{ assert 0.5 < sk.lm("wage ~ age", (few := sk.load_dataset("wage")[:300]).assign(age=np.r_[[99] * 15, few["age"][15:]])).coef["age"] / sk.lm("wage ~ age", few[15:]).coef["age"] < 0.6 }}

So look at the smallest and largest value of every column, and declare the codes: `missing={"age": 99}`,
or `missing=[-99]` for all columns. A fit then leaves those rows out. Gaps that are pure accidents only
cost precision, but the result is biased if, say, those with the highest wages decline to answer.
"""

# %% exercise-survey [markdown]
r"""
### Exercise 1: a survey with gaps

Six invented people were asked how many minutes they travel to work, and −99 means no answer.
`survey` holds the file's contents (`b` marks raw bytes, and `\n` a new line). Read it with `sk.read_table`, and compute the mean of the column `commute` among those who answered.
"""

# %%
survey = b"age;commute\n34;12,5\n51;-99\n29;40\n45;22,5\n38;-99\n60;5\n"
mean_commute = ...
exercises.mean_commute.check(mean_commute)

# %% stockholm [markdown]
r"""
## Stockholm: a trend with a season

Has Stockholm become warmer? On the left is the mean temperature of every month from 1800 to 2011, and on
the right the last five years. Summer and winter differ by some 20 degrees, which hides any slow change.
{{ assert 19 < np.ptp(sk.load_dataset("stockholm_temperature").groupby("month")["temperature"].mean()) < 22 }}

*Data: monthly means computed from an older edition of Stockholm Historical Weather Observations, adjusted daily
series (Anders Moberg, Bolin Centre Database; [Moberg et al. 2002](https://doi.org/10.1023/A:1014966724670)).*
"""

# %% tags=["picture"]
explore.show_the_months()

# %% warming [markdown]
r"""
A mean over a whole year has no season. The next picture has one point for each of the first 50 years.

**Guess first:** how did it go on? Draw the trend up to 2011.
"""

# %% tags=["guess"]
explore.guess_the_warming()

# %% warming-result [markdown] tags=["conclusion"]
r"""
The trend is nearly flat at first, and rises fastest in the last decades. Single years still lie a degree or two
above or below it, so a cold year says little about the trend.
"""

# %% by-hand [markdown]
r"""
### Season and trend in one model

By hand, we take the season away by measuring each month from the mean of all months with the same name.
`groupby` forms those twelve groups. Then we fit a line to what is left.
"""

# %%
weather = sk.load_dataset("stockholm_temperature")
# the mean of all Januaries, of all Februaries, and so on
usual = weather.groupby("month")["temperature"].transform("mean")
dy = weather["temperature"] - usual  # the season is gone
dx = weather["year"] - weather["year"].mean()
slope = np.sum(dx * dy) / np.sum(dx**2)  # degrees a year
print(f"{slope:.5f}")

# %% library [markdown]
r"""
A regression with a dummy variable for each month but the first does both steps at once. Without `factor`,
the month would be taken as a number.

```r
lm(temperature ~ factor(month) + year, data = weather)
```
"""

# %%
trend = sk.lm("temperature ~ factor(month) + year", weather)
print(f"{trend.coef['year']:.5f}")

# %% trend-reading [markdown]
r"""
The slope is the same: {{ 100 * slope:.2f }} degrees a century, on average. To let the trend bend, write
`ns(year, df=4)` in place of `year`.
{{ assert abs(slope - trend.coef["year"]) < 1e-10 }}
"""

# %% exercise-season [markdown]
r"""
### Exercise 2: a headline to check

A newspaper fits `temperature ~ time` to the months from January 2009 to July 2011, and reports a warming of one degree a year.
`time` is in years. What is the slope once the season is allowed for? Give two decimals.
{{ assert round(sk.lm("temperature ~ I(year + month / 12)", weather.query("2009 < year + month / 12 < 2011.6")).coef.iloc[1], 1) == 1 }}
"""

# %%
recent = weather.assign(time=weather["year"] + (weather["month"] - 1) / 12)
recent = recent.query("2009 <= time <= 2011.5")
recent_slope = ...
exercises.recent_slope.check(recent_slope)

# %% break [markdown]
r"""
## A good place to stop

Check the gaps and the extremes of every column before you fit. In a time series, allow for the season before you read a trend.
Part 2 goes from raw counts to a report.

Your work is saved. To go on later, open the lesson again and continue from the next cell.
"""

# %% seoul [markdown]
r"""
## Seoul: counts against hour and weather

How many of Seoul's public bikes are needed in a given hour? We have every hour from December 2017 to November 2018.
When the service was closed the count is 0, which says nothing about demand, so we leave those hours out.

*Data: [Seoul Bike Sharing Demand](https://doi.org/10.24432/C5F62R) (2020), UCI Machine Learning Repository,
[CC BY 4.0](https://creativecommons.org/licenses/by/4.0/). The columns are renamed.*
"""

# %%
hours = sk.load_dataset("seoul_bikes")
hours = hours[hours["open"] == "yes"].copy()
hours["rainy"] = hours["rain"] > 0
hours["weekend"] = hours["date"].dt.day_of_week >= 5
hours[["date", "hour", "weekend", "temperature", "rainy", "bikes"]].head(3)

# %% day [markdown]
r"""
**Guess first:** the dashed line is the mean of all hours. Draw how you think the mean changes over the day.
"""

# %% tags=["guess"]
explore.guess_the_day()

# %% day-result [markdown] tags=["conclusion"]
r"""
There are two sharp peaks, at 8 and 18, when people travel to and from work. They belong to the weekdays: at 8 the mean is
{{ hours.query("hour == 8 and not weekend")["bikes"].mean():.0f }} bikes on a weekday, but {{ hours.query("hour == 8 and weekend")["bikes"].mean():.0f }} at the weekend.
A line cannot follow such peaks, and a stiff spline would smooth them away. With over 8,000 rows, there are enough data
for a dummy variable for each hour, with one set for weekdays and one for weekends: `factor(hour) * weekend`.
{{ assert len(hours) > 8000 and (by_hour := hours.groupby("hour")["bikes"].mean()).idxmax() == 18 and by_hour[:12].idxmax() == 8 }}
"""

# %% folds [markdown]
r"""
### Cross-validating a time series

Before we compare models, we must decide how to test them. Below is each day's total. The spline is fitted to the
grey days and predicts the 35 red ones. Drag the handle at the top to move the test days, and then scatter them, as
shuffling does. How far is it from a red day to the nearest grey one?
"""

# %% tags=["explorer"]
explore.hide_some_days()

# %% flatter [markdown]
r"""
Now we let ten folds take turns. The blue curve is the cross-validated RMSE with shuffled folds.

**Guess first:** what is the RMSE at `df=30` if each fold is instead five consecutive weeks?
"""

# %% tags=["guess"]
explore.guess_the_error()

# %% flatter-result [markdown] tags=["conclusion"]
r"""
Shuffled folds flatter the model, and the most flexible splines most of all. Neighbouring days are alike, and after
shuffling nearly every test day has its neighbours in the training data. So the spline only has to fill small gaps.
With consecutive days it must bridge five weeks, or extrapolate at the ends of the year, and a stiffer spline wins.

To predict a period that you have not seen, test on whole periods: `shuffle=False`. For a forecast, be stricter still:
train on the past only, and test on what came later.
"""

# %% exercise-forecast [markdown]
r"""
### Exercise 3: which test is fair?

A shop has three years of daily sales, and wants a model that forecasts next month. Which test comes nearest to that task?
Answer with a letter in quotes.

- **a.** Fit to all but the last month, and test on that month.
- **b.** Cross-validate with ten shuffled folds.
- **c.** Leave out one day at a time.
"""

# %%
fair_test = ...
exercises.fair_test.check(fair_test)

# %% candidates [markdown]
r"""
### A transformed response

We compare three models of the hourly counts, on folds of consecutive rows. Rain is likely to take away a *share* of
the riders, not a fixed number, so the third model is for the logarithm. `sk.compare` turns its predictions back into
bikes, so that the errors can be compared. They then estimate the geometric mean, which is below the ordinary mean. If the residuals are symmetric, it is also the median.
"""

# %%
terms = "factor(hour) * weekend + ns(temperature, df=4) + rainy"
models = {
    "A": "bikes ~ hour + temperature + rainy",
    "B": f"bikes ~ {terms}",
    "C": f"log(bikes) ~ {terms}",
}
table = sk.compare(models, hours, shuffle=False)
table[["df", "cv_rmse"]].round().astype(int)

# %% effects [markdown]
r"""
Model C predicts best. Unlike B, which fits a negative count to {{ (sk.lm(models["B"], hours).fitted < 0).sum() }} of the
hours, it also keeps above zero. But being geometric means, its predictions add up to only {{ 100 * np.exp(sk.lm(models["C"], hours).fitted).sum() / hours["bikes"].sum():.0f }}% of the bikes that were rented.
They suit a typical hour; whoever plans for the total would get too few bikes.

Here are its partial effects, on the logarithmic scale. The weekend has no morning peak.
{{ assert table["cv_rmse"].is_monotonic_decreasing }}

```r
fit <- lm(log(bikes) ~ factor(hour) * weekend + splines::ns(temperature, df = 4) + rainy, data = hours)
termplot(fit, terms = 3:4, se = TRUE)
```
"""

# %%
fit = sk.lm(models["C"], hours)
fit.plot()

# %% diagnostics [markdown]
r"""
Demand rises with the temperature up to about 25 °C, and falls in the heat. The coefficient of rain is
{{ fit.coef["rainyTRUE"]:.2f }}, so at a given hour and temperature, rain multiplies the prediction by $e^{{{ fit.coef["rainyTRUE"]:.2f }}} = {{ np.exp(fit.coef["rainyTRUE"]):.2f }}$.
{{ assert 24 < hours["temperature"][fit.partial_effect("ns(temperature, df=4)")["fit"].idxmax()] < 26 }}

### What is left over?

We draw the residuals against the fitted values, as in [lesson 2](02-flexibility.ipynb), and in time order. Ideally they scatter evenly around zero, with no pattern.
The numbers label the most extreme rows, and the red curve smooths the residuals.
"""

# %%
fit.plot_residuals(which=["fitted", "order"])

# %% diagnostics-reading [markdown]
r"""
On the left, the residuals are skewed: some hours had far fewer riders than predicted. On the right, the residuals come in runs:
the correlation between one hour's residual and the next is {{ fit.residuals.autocorr():.2f }}. The rows are not
independent, so the usual confidence intervals are too narrow and the p-values too small. Say so in your report.
{{ assert fit.residuals.autocorr() > 0.5 and fit.residuals.skew() < -1 }}

### A table for the report

`sk.report` lays a model out for such a report. Here is a short one, for the evening peak alone. Demand falls in the heat,
so the temperature enters as a curve. `sk.report(evening, "table.docx")` would save the table for Word.
"""

# %%
peak = hours[hours["hour"] == 18]
evening = sk.gam("log(bikes) ~ s(temperature) + rainy", peak)
sk.report(evening)

# %% report-reading [markdown]
r"""
A curve has no single coefficient, so its row says "df = {{ evening.term_table["df"].iloc[0]:.1f }}, F = {{ evening.term_table["statistic"].iloc[0]:.2f }}" instead. The df is how flexible the data made the curve: a straight line would have 1.
F and its p-value test the whole curve against no effect of temperature, given the rain. They say neither how large the effect is nor which way it goes, so show `evening.plot()` too.

The residual standard error is the size of a typical residual. AIC weighs the fit against the degrees of freedom: among models of the same response and rows, lower is better.

Such a table needs a sentence beside it: "The residuals of neighbouring evenings have a correlation of {{ evening.residuals.autocorr():.2f }},
so the intervals are somewhat too narrow and the p-values too small."
{{ assert 0.1 < evening.residuals.autocorr() < 0.3 }}
"""

# %% exercise-words [markdown]
r"""
### Exercise 4: say it in words

Write two sentences for the city's bike office, between the quotation marks below: what does the table say about rain, and how far can its interval be trusted?
Mind that the response is a logarithm.
"""

# %%
in_words = """
...
"""

# %% exercise-words-answer [markdown]
r"""
<details>
<summary>Write first, then open a model answer</summary>

On a rainy evening, typically only about {{ 100 * np.exp(evening.coef["rainyTRUE"]):.0f }}% as many bikes are rented as on a dry one with the same temperature: that is $e$ to the power of {{ evening.coef["rainyTRUE"]:.2f }}.
The interval is probably somewhat too narrow, because neighbouring evenings are not independent.

</details>
"""

# %% exercise-cars [markdown]
r"""
## Before you start on your own

### Exercise 5: a small table

Your file may have far fewer rows. For the 32 cars, compare `"litermil ~ viktton + hp"` with
`"litermil ~ s(viktton, 4) + s(hp, 4)"`, using `k="loo"`. What is the cross-validated RMSE of the model that
predicts better? Give three decimals.
"""

# %%
cars = sk.load_dataset("cars")
best_rmse = ...
exercises.best_rmse.check(best_rmse)

# %% exercise-leak [markdown]
r"""
### Exercise 6: too good to be true?

The Wage data have a column `logwage`. With `s(logwage)` as the predictor of `wage`, the cross-validated RMSE
falls from over 30 to {{ sk.cross_validate("wage ~ s(logwage)", sk.load_dataset("wage")).rmse:.1f }}. What do you conclude?
Answer with a letter in quotes.
{{ assert sk.cross_validate("wage ~ year + s(age) + education", sk.load_dataset("wage")).rmse > 30 }}

- **a.** This is the best model so far, and we should use it.
- **b.** The model is overfitted.
- **c.** The predictor gives the answer away, so the model is useless.
"""

# %%
too_good = ...
exercises.too_good.check(too_good)

# %% exercise-names [markdown] tags=["optional"]
r"""
### Exercise 7: awkward names

Real columns have names such as `car weight`. In a formula, such a name goes between backticks:
`` `car weight` ``. Use `sk.lm` and the table `renamed` to fit fuel use as a natural spline of weight, with `df=3`.
"""

# %%
names = {"litermil": "fuel (l/10 km)", "viktton": "car weight"}
renamed = cars.rename(columns=names)
awkward_fit = ...
exercises.awkward_fit.check(awkward_fit)

# %% race [markdown] tags=["optional"]
r"""
### Would the winner win again?

The left panel shows a random sample of workers. On the right, a line and a spline are cross-validated with four
different shuffles, and a bar below zero means that the spline won. Draw again several times, and then raise the number of rows.
"""

# %% tags=["explorer"]
explore.race_the_models()

# %% race-result [markdown]
r"""
With a few dozen rows the line often wins, although wages do bend with age. With several hundred, the spline nearly
always does. So a win for the line does not prove that the relationship is straight.
"""

# %% workbench [markdown]
r"""
## Your turn

The workbench takes you through the same steps. It starts with the Wage data as a sample.

1. Press **Upload a file**. A copy is saved beside this notebook; on a school's server, mind personal data.
   With no file at hand, write `Workbench(hours)` below.
2. Check the table of columns. Are the numbers numbers, and are the extremes possible? If an answer is spelt
   in two ways, such as `Yes` and `yes`, merge them below the table.
3. Choose the response and the predictors, and press **Compare the models**. If the errors are close, take the simpler model.
   The additive model lets the data choose each curve's degrees of freedom, and shows them with a test of the whole curve.
   Read the notes above the p-values: they say why these may be too small.
4. Write your question and conclusions, and press **Make a file to hand in**. New cells that you add under the
   workbench go into the file too, but not what you type in the lesson's cells. It opens in any browser, which can print it as a PDF.

Your choices, results and text are saved with the notebook.
"""

# %% slideshow={"slide_type": "skip"}
bench = Workbench()
bench

# %% bridge [markdown]
r"""
## The same model in other programs

At work you will meet other tools, and the ideas carry over. Here is our evening model, `log(bikes) ~ s(temperature) + rainy`, in three of them.
They are not installed with the course, so this code is for reading.

**mgcv** is R's standard package for additive models, and also chooses the smoothness by REML. Save the data with `peak.to_csv("peak.csv")` first.

```splus
library(mgcv)
peak <- read.csv("peak.csv")
summary(gam(log(bikes) ~ s(temperature, bs = "cr") + rainy,
            data = peak, method = "REML"))
```

**statsmodels** is Python's general package for tests and intervals. Its `alpha` is our $\lambda$, and takes a search of its own, by AIC.

```python
from statsmodels.gam.api import BSplines, GLMGam

curve = BSplines(peak[["temperature"]], df=[10], degree=[3])
formula = "np.log(bikes) ~ rainy"
first = GLMGam.from_formula(formula, peak, smoother=curve)
first.fit()
alpha = first.select_penweight()[0]
GLMGam.from_formula(formula, peak, smoother=curve, alpha=alpha).fit().summary()
```

**scikit-learn** is made for prediction, and gives no p-values. Here it fits a regression spline, with knots that we choose and no penalty.

```python
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer

spline = SplineTransformer(n_knots=4, include_bias=False)
columns = make_column_transformer(
    (spline, ["temperature"]), ("passthrough", ["rainy"])
)
make_pipeline(columns, LinearRegression()).fit(peak, np.log(peak["bikes"]))
```

We ran all three on the {{ len(peak) }} evenings. The last column is the largest difference from our predicted number of bikes.

| Program | Coefficient of rain | The curve's df | Largest difference |
|---|--:|--:|--:|
| statkit | −2.474 | 4.5 | |
| mgcv 1.9 | −2.474 | 4.5 | < 0.001% |
| statsmodels 0.15 | −2.477 | 4.1 | 3% |
| scikit-learn 1.9 | −2.484 | 5 | 14% |

mgcv fits the very same model, though its F differs a little. The other two build the curve differently, so they come close without being equal.
{{ assert round(evening.coef["rainyTRUE"], 3) == -2.474 and abs(evening.term_table["df"].iloc[0] - 4.549996) < 1e-3 }}
"""

# %% recap [markdown]
r"""
## Recap

- Check what was read: the kind, the gaps and the extremes of every column.
- Dummy variables take care of a season or an hour, so that a trend or the weather can be seen.
- Compare a few models on the same folds and in the same unit. If rows belong together, as days in a row or one
  person's repeated measurements do, shuffled folds flatter the models.
- Use only predictors that are known when the prediction is needed, and look at the residuals.
- The more models you try, the more the winner's error owes to luck. For a figure to report, set test data aside before you start.

That is the end of the course. The [glossary](glossary.ipynb) has all its terms.
"""
