r"""
**Flexibility**

- A polynomial of degree $d$: $\hat y = b_0 + b_1 x + \dots + b_d x^d$
- With $k$ coefficients besides the intercept: $R^2_{\text{adj}} = 1 - \frac{\mathrm{SSE} / (n - k - 1)}{\mathrm{SST} / (n - 1)}$
"""

import numpy as np
import pandas as pd
from numpy.polynomial import Legendre

from statkit.plots.style import BLACK, BLUE, GREY


def _adjusted(unexplained, n, k):
    return 1 - unexplained * (n - 1) / (n - k - 1)


def calculate_adjusted(rng):
    r"""
    The wheat yield of {{ n }} fields is modelled by an intercept, a polynomial of degree {{ degree }} in the amount of fertiliser, and
    one slope each for rainfall and sunshine. The fit has $\mathrm{SSE} = {{ sse }}$ and $\mathrm{SST} = {{ sst }}$. What is its adjusted R²?

    [solution] Besides the intercept there are $k = {{ degree }} + 2 = {{ k }}$ coefficients, which leaves $n - k - 1 = {{ n - k - 1 }}$ residual degrees of freedom. So
    $R^2_{\text{adj}} = 1 - \frac{{{ sse }} / {{ n - k - 1 }}}{{{ sst }} / {{ n - 1 }}} = {{ answer:.2f }}$.
    [mistake plain] That is the plain $R^2$. Divide SSE and SST by their degrees of freedom first.
    [mistake three_variables] There are three variables, but each power has a coefficient of its own.
    [mistake unexplained] That is the share that is left unexplained. Subtract it from 1.

    ```r
    1 - ({{ sse }} / ({{ n }} - 1 - {{ degree }} - 2)) / ({{ sst }} / ({{ n }} - 1))
    ```
    """
    n, degree, sst = rng.integers(15, 28), rng.integers(3, 6), 10 * rng.integers(20, 60)
    sse, k = round(sst * rng.uniform(0.15, 0.45)), degree + 2
    answer, three_variables = _adjusted(sse / sst, n, k), _adjusted(sse / sst, n, 3)
    plain, unexplained = 1 - sse / sst, 1 - answer
    return locals()


def read_comparison(rng):
    r"""
    Four models are fitted to the race times of {{ n }} runners. Each adds predictors to the one above it, and `df` counts its coefficients, the intercept included.

    {{ table:.3f }}

    Choose a model by the measure that is fair to models of different sizes. How many residual degrees of freedom does that model have?

    [model] Model
    [plain] R²
    [adjusted] Adjusted R²
    [solution] $R^2$ never falls when predictors are added, so we go by adjusted R². It is highest for model {{ "ABCD"[best] }}, which has
    ${{ n }} - {{ df[best] }} = {{ answer }}$ residual degrees of freedom.
    [mistake largest] That is the model with the highest $R^2$, which the largest always has.
    [mistake coefficients] That is the model's number of coefficients. The residual degrees of freedom are what is left of $n$.
    [mistake intercept_twice] `df` already includes the intercept.

    ```r
    df <- c({{ df }})
    adjusted <- 1 - (1 - c({{ plain }})) * ({{ n }} - 1) / ({{ n }} - df)
    {{ n }} - df[which.max(adjusted)]
    ```
    """
    n, best, df = rng.integers(25, 60), rng.integers(3), np.cumsum(rng.integers(2, 4, 4))
    gains = np.where(np.arange(4) <= best, rng.uniform(0.06, 0.12, 4), rng.uniform(0.002, 0.008, 4))
    plain = (rng.uniform(0.3, 0.5) + np.cumsum(gains)).round(3)
    adjusted = _adjusted(1 - plain, n, df - 1)
    if adjusted[best] < np.delete(adjusted, best).max() + 0.003:
        return None
    table = pd.DataFrame({"model": list("ABCD"), "df": df, "plain": plain, "adjusted": adjusted})
    answer, decimals = n - df[best], 0
    largest, coefficients, intercept_twice = n - df[-1], df[best], answer - 1
    return locals()


def judge_fit(rng):
    r"""
    The curve is a polynomial, fitted to the points by least squares. What would you do to predict new points well?

    [alt] A scatter plot of y against x, with a fitted curve.
    [choice under] Raise the degree. => That helps if the curve misses the overall pattern. Does it?
    [choice over] Lower the degree. => That helps if the curve bends for single points. Does it?
    [choice right] Keep the degree. => Does the curve catch the overall pattern, and nothing else?
    [solution] {{ say(answer) }}
    [under] The line misses the bend, so the points lie on one side of it over long stretches. It is underfitted.
    [over] The curve bends for single points, whose noise will not repeat in new data. It is overfitted.
    [right] The curve follows the bend, and the points scatter around it with no pattern. More flexibility would only follow the noise.
    """
    answer = rng.choice(["under", "over", "right"])
    x = 5 - 5 * np.cos(np.linspace(0, np.pi, 20))  # crowded ends keep a high degree in view
    y = rng.normal(20 + rng.choice([-0.4, 0.4]) * (x - rng.uniform(4, 6)) ** 2, 1.4)

    def picture(ax):
        curve = Legendre.fit(x, y, {"under": 1, "right": 2, "over": 17}[answer])
        ax.plot(x, y, "o", color=GREY, markersize=4)
        ax.plot(*curve.linspace(300), color=BLUE)
        ax.set(xlabel="x", ylabel="y")

    return locals()


def judge_residuals(rng):
    r"""
    This is the residual plot of a straight line. What does it say about the line's predictions in the middle of the range of $x$?

    [alt] Residuals against x, with a horizontal line at zero.
    [choice low] They are systematically too low. => Then the residuals there, observed minus fitted, would be mostly positive.
    [choice high] They are systematically too high. => Then the residuals there, observed minus fitted, would be mostly negative.
    [choice fine] They show no systematic error. => Then the residuals there would scatter around zero.
    [solution] {{ say(answer) }}
    [low] The residuals are positive in the middle, so the observations lie above the line there. The arch shows that a curve is needed.
    [high] The residuals are negative in the middle, so the observations lie below the line there. The U shows that a curve is needed.
    [fine] The residuals scatter around zero all along, with no pattern. Nothing here calls for a curve.
    """
    answer, x = rng.choice(["low", "high", "fine"]), np.linspace(0, 10, 60)
    y = rng.normal({"low": -0.25, "high": 0.25, "fine": 0}[answer] * (x - 5) ** 2, 1)
    residuals = y - np.polyval(np.polyfit(x, y, 1), x)
    if answer == "fine" and abs(residuals[20:40].mean()) > 0.12:
        return None

    def picture(ax):
        ax.plot(x, residuals, "o", color=BLUE, markersize=4)
        ax.axhline(0, color=BLACK, linewidth=1)
        ax.set(xlabel="x", ylabel="y − ŷ")

    return locals()


def find_flaw(rng):
    r"""
    An estate agent models the prices of {{ n }} houses. {{ say(answer) }} What is the flaw?

    [rises] She adds {{ k }} predictors to her model. Since $R^2$ rises, she concludes that they are useful.
    [lucky] She tries {{ 100 * k }} sets of predictors, keeps the one with the highest adjusted R², and expects it to do as well on new houses.
    [straight] Her line of price against the year of building has an $R^2$ near 0, so she concludes that the two are unrelated.
    [choice rises] Her measure cannot fall when a model grows. => That holds for the plain $R^2$. Does she use it to compare a model with a larger one?
    [choice lucky] The best of very many models is partly lucky. => Does she pick a winner among many models?
    [choice straight] A model that is too stiff can miss a pattern. => Does she conclude anything from a poor fit?
    [solution] {{ say("why_" + answer) }}
    [why_rises] $R^2$ never falls when predictors are added, and even random numbers raise it. She should at least compare adjusted R².
    [why_lucky] Adjusted R² varies by chance, and the highest of many values tends to be too high. The model must be tried on new houses.
    [why_straight] A line can have an $R^2$ near 0 although the relationship is strong, as when both old and new houses are expensive. She should plot the residuals.
    """
    answer = rng.choice(["rises", "lucky", "straight"])
    n, k = rng.integers(30, 120), rng.integers(3, 9)
    return locals()


def explain_bias_and_variance(rng):
    r"""
    In each of {{ groups }} lab groups, students measure an enzyme's activity at {{ n }} temperatures, and fit both a line and a polynomial of degree {{ degree }}.
    The lines nearly agree, but all miss the peak in the middle. The polynomials all have a peak, but differ much from group to group.
    Say in two sentences which model suffers from bias and which from variance, and why.

    [solution] The line suffers from bias, since it cannot bend and so misses the truth in the same way in every sample.
    The polynomial suffers from variance, since it is flexible enough to follow each group's own noise.
    [rubric]
    - Gives the line the bias, because it is too stiff and makes the same error in every sample.
    - Gives the polynomial the variance, because it follows noise that differs between the samples.
    """
    groups, n, degree = rng.integers(6, 21), rng.integers(12, 19), rng.integers(8, 11)
    return locals()
