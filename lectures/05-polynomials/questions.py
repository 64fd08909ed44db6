r"""
**Polynomials**

- 95% confidence interval for the mean: $\hat f(x_0) \pm 2 \cdot \mathrm{SE}$
- Nested models, where the larger has $k$ slopes, $q$ of them new: $F = \dfrac{(\mathrm{SSE}_{\text{small}} - \mathrm{SSE}_{\text{large}}) / q}{\mathrm{SSE}_{\text{large}} / (n - k - 1)}$
- Log-odds and probability: $\eta = \log \dfrac{p}{1 - p}$, $p = \dfrac{e^\eta}{1 + e^\eta}$
"""

import numpy as np
import pandas as pd

from statkit.plots.style import BLUE


def calculate_probability(rng):
    r"""
    A logistic regression gives the log-odds that a seed sprouts at the temperature $x$, in °C:

    $$\eta = {{ b0 }} + {{ b1 }} x - {{ b2 }} x^2$$

    What is the probability that it sprouts at {{ x }} °C?

    [solution] The log-odds are $\eta = {{ b0 }} + {{ b1 }} \cdot {{ x }} - {{ b2 }} \cdot {{ x }}^2 = {{ eta:.2f }}$, so the odds are
    $e^\eta = {{ odds:.3f }}$. The probability is ${{ odds:.3f }} / (1 + {{ odds:.3f }}) = {{ answer:.2f }}$.
    [mistake eta] Those are the log-odds. Convert them to a probability.
    [mistake odds] Those are the odds. Divide by 1 + odds.
    [mistake opposite] That is the probability that it does not sprout.

    ```r
    plogis({{ b0 }} + {{ b1 }} * {{ x }} - {{ b2 }} * {{ x }}^2)
    ```
    """
    b0, b1, b2 = -rng.integers(50, 75) / 10, rng.integers(75, 86) / 100, 0.02
    x = rng.integers(8, 31)
    eta = b0 + b1 * x - b2 * x**2
    odds = np.exp(eta)
    answer, opposite = odds / (1 + odds), 1 / (1 + odds)
    return locals() if abs(eta) < 2.5 and abs(answer * 100 % 1 - 0.5) > 0.06 else None


def read_sums(rng):
    r"""
    Polynomials of four degrees are fitted to the wheat yield of {{ n }} fields, against the amount of fertiliser.

    {{ table }}

    Compute $F$ for degree {{ k }} against degree {{ k - 2 }}.

    [degree] Degree
    [solution] The larger model adds $q = 2$ coefficients, and has $n - k - 1 = {{ df }}$ residual degrees of freedom. So
    $F = \dfrac{({{ small }} - {{ large }}) / 2}{ {{ large }} / {{ df }} } = {{ answer:.2f }}$.
    [mistake undivided] Two coefficients were added. Divide the drop in SSE by 2.
    [mistake from_small] The denominator must come from the larger model.
    [mistake no_intercept] The intercept uses a degree of freedom too.

    ```r
    (({{ small }} - {{ large }}) / 2) / ({{ large }} / ({{ n }} - {{ k }} - 1))
    ```
    """
    n, k = rng.integers(20, 45), rng.integers(3, 5)
    gains = rng.integers([150, 30, 5], [500, 120, 40])
    sse = rng.integers(200, 400) + np.append(np.cumsum(gains[::-1])[::-1], 0)
    table = pd.DataFrame({"degree": [1, 2, 3, 4], "SSE": sse})
    small, large, df = sse[k - 3], sse[k - 1], n - k - 1
    answer = (small - large) / 2 / (large / df)
    undivided, no_intercept = 2 * answer, answer * (df + 1) / df
    from_small = (small - large) / 2 / (small / (df + 2))
    return locals()


def judge_degree(rng):
    r"""
    What is the lowest degree of a polynomial that can follow the trend in these data?

    [alt] A scatter plot of y against x.
    [choice one] Degree 1 => A line never turns. Count the trend's peaks and valleys.
    [choice two] Degree 2 => A parabola has one turn. Count the trend's peaks and valleys.
    [choice three] Degree 3 => A cubic has up to two turns. Count the trend's peaks and valleys.
    [choice four] Degree 4 => That allows three turns. Count the trend's peaks and valleys.
    [solution] A polynomial of degree $d$ can turn at most $d - 1$ times. The number of turns here is {{ degree - 1 }},
    so the lowest degree is {{ degree }}. A higher one would mostly follow the noise.
    """
    degree = rng.integers(1, 5)
    answer = ["one", "two", "three", "four"][degree - 1]
    x = np.linspace(0, 10, 70)
    trend = np.polynomial.Chebyshev.basis(degree, domain=[0, 10])(x)
    y = 20 + rng.choice([-1, 1]) * rng.uniform(4, 6) * trend + rng.normal(0, 0.9, 70)

    def picture(ax):
        ax.plot(x, y, "o", color=BLUE, markersize=4)
        ax.set(xlabel="x", ylabel="y")

    return locals()


def find_flaw(rng):
    r"""
    A coach fits a cubic to the race times of {{ n }} runners, aged 18 to {{ oldest }}. {{ say(answer) }} What is the flaw?

    [band] He tells a runner of {{ age }} that her time will lie inside the confidence band, with 95% probability.
    [beyond] The curve fits well, so he uses it to set a target time for runners of {{ oldest + 20 }}.
    [alone] The coefficient of age is negative, so he says that runners get faster with every year.
    [choice band] An interval for the mean is used for one person. => Does he make a claim about a single runner's time?
    [choice beyond] The polynomial is trusted outside the data. => Does he use an age outside the range of the data?
    [choice alone] One coefficient is interpreted on its own. => Does he draw a conclusion from a single coefficient?
    [solution] {{ say("why_" + answer) }}
    [why_band] The band shows how uncertain the mean time is. One runner varies far more, and needs a prediction interval.
    [why_beyond] No runner is near that age, and a polynomial quickly runs off outside the data, however well it fits inside.
    [why_alone] Age cannot change while its square and cube stay fixed. Only the whole curve shows where times rise or fall.
    """
    answer = rng.choice(["band", "beyond", "alone"])
    n, oldest, age = 10 * rng.integers(9, 50), rng.integers(50, 61), rng.integers(25, 45)
    return locals()


def explain_band(rng):
    r"""
    A cubic is fitted to the prices of {{ n }} used cars, against their age. Most are under {{ usual }} years old, and the oldest is {{ oldest }}.
    Only {{ share }}% of the cars lie inside the 95% confidence band, which is widest at {{ oldest }} years.
    Explain in two sentences why so few lie inside, and why the band is widest there.

    [solution] The band shows the uncertainty of the mean price at each age, and single cars vary far more than that.
    It is widest at the edge, where few cars decide the curve, so that another sample could give quite another height.
    [rubric]
    - Says that the band is for the mean, not for single cars.
    - Says that the curve is uncertain where data are scarce, or at their edge. That old cars vary more in price earns no point.
    """
    n, share = 10 * rng.integers(20, 40), rng.integers(14, 21)
    usual, oldest = rng.integers(8, 12), rng.integers(18, 26)
    return locals()
