r"""
**Logistic additive models**

- Log-odds: $\eta = \log \dfrac{p}{1 - p} = \beta_0 + f_1(x_1) + f_2(x_2) + \dots$
- Probability: $p = e^\eta / (1 + e^\eta)$
- Odds ratio between two cases: $e^{\eta_1 - \eta_2}$
"""

import numpy as np
import pandas as pd

from statkit.plots.style import BLACK, BLUE, RED


def _probability(eta):
    return 1 / (1 + np.exp(-eta))


def calculate_probability(rng):
    r"""
    A logistic additive model for whether a train is late has the intercept ${{ b0 }}$. For one departure, the partial effect of
    the time of day is ${{ hour }}$ and that of the temperature is ${{ cold }}$, on the log-odds scale.
    What is the probability that this train is late?

    [solution] Add first: $\eta = {{ b0 }} {{ hour:+g }} {{ cold:+g }} = {{ eta:.1f }}$. The odds are $e^\eta = {{ odds:.4f }}$,
    so $p = {{ odds:.4f }} / {{ 1 + odds:.4f }} = {{ answer:.2f }}$.
    [mistake odds] Those are the odds. Divide them by 1 + odds.
    [mistake on_time] That is the probability that the train is on time.
    [mistake no_intercept] The intercept belongs in the sum too.

    ```r
    plogis({{ b0 }} + {{ hour }} + {{ cold }})
    ```
    """
    b0, hour = -rng.integers(12, 25) / 10, rng.integers(3, 14) / 10
    cold = rng.choice([-0.4, -0.3, -0.2, 0.3, 0.5, 0.7, 0.9, 1.1])
    eta = b0 + hour + cold
    odds, answer = np.exp(eta), _probability(eta)
    on_time, no_intercept = 1 - answer, _probability(hour + cold)
    return locals()


def read_odds_ratio(rng):
    r"""
    An insurer fits `claim ~ s(age) + region` to whether each driver made a claim. The model is logistic, and the regions are A, B, C and D.

    {{ table:.2f }}

    How many times as large are the odds of a claim in region {{ first }} as in region {{ second }}, for drivers of the same age?

    [solution] The intercept and the curve for age cancel. The log-odds differ by
    ${{ b[first]:.2f }} - {{ b[second]:.2f }} = {{ difference:.2f }}$, so the odds ratio is $e^{ {{ difference:.2f }} } = {{ answer:.2f }}$.
    [mistake difference] That is the difference in log-odds. Its exponential is the odds ratio.
    [mistake against_a] That compares with A, the reference level.
    [mistake inverted] The ratio is upside down.

    ```r
    odds <- function(p) p / (1 - p)
    odds(plogis(-2 + {{ b[first] }})) / odds(plogis(-2 + {{ b[second] }}))
    ```
    """
    b = pd.Series(rng.uniform(0.15, 1.2, 3).round(2), list("BCD"))
    table = pd.DataFrame({"estimate": b, "std_error": rng.uniform(0.1, 0.2, 3)})
    table = table.add_prefix("region", axis=0)
    first, second = rng.permutation(b.index)[:2]
    difference = b[first] - b[second]
    answer, against_a, inverted = np.exp([difference, b[first], -difference])
    return locals()


def read_counts(rng):
    r"""
    A nursery wants to fit a logistic model for whether a seedling survives, with a curve for its height and a term for its species.

    {{ table }}

    Which species causes separation?

    [species] Species
    [died] Died
    [lived] Survived
    [choice a] Species A => Both outcomes occur for A, so its log-odds are finite.
    [choice b] Species B => Both outcomes occur for B, so its log-odds are finite.
    [choice c] Species C => Both outcomes occur for C, so its log-odds are finite.
    [choice d] Species D => Both outcomes occur for D, so its log-odds are finite.
    [solution] Only one outcome occurs for species {{ answer.upper() }}, so its log-odds have no finite estimate.
    A small group or a rare outcome gives a wide interval, but no separation.
    """
    many = rng.integers(30, 150, 4)
    empty, rare = rng.permutation([0, many[0]]), rng.permutation([1, many[1]])
    order = rng.permutation(4)
    counts = np.array([empty, rare, rng.integers(2, 6, 2), many[2:]])[order]
    table = pd.DataFrame({"species": list("ABCD"), "died": counts[:, 0], "lived": counts[:, 1]})
    answer = "abcd"[order.argmin()]
    return locals()


def judge_binned_residuals(rng):
    r"""
    These are the binned residuals of a logistic model: the mean of $y - p$ in each bin of fitted probability $p$, with 95% bounds.
    What do they say about the cases with $p$ near 0.5?

    [alt] Binned residuals against the fitted probability, with an upper and a lower bound.
    [choice right] The fitted probabilities look right. => Then nearly all points would lie within the bounds, with no pattern.
    [choice low] The fitted probabilities are too low. => Then the event would be more common than predicted. Which sign would $y - p$ have?
    [choice high] The fitted probabilities are too high. => Then the event would be rarer than predicted. Which sign would $y - p$ have?
    [solution] {{ say(answer) }}
    [right] The points scatter around zero within the bounds, so nothing speaks against the model.
    [low] A run of bins lies above the upper bound. There $y$ is on average greater than $p$, so the model predicts too few events.
    [high] A run of bins lies below the lower bound. There $y$ is on average less than $p$, so the model predicts too many events.
    """
    answer = rng.choice(["right", "low", "high"])
    p, size = np.linspace(0.1, 0.9, 25), rng.integers(100, 200)
    error = np.sqrt(p * (1 - p) / size)
    bend = np.exp(-(((p - 0.5) / 0.15) ** 2))
    shift = {"right": 0, "low": 5, "high": -5}[answer] * (bend - bend.mean())
    residuals = error * (shift + rng.normal(0, 0.9, 25).clip(-1.7, 1.7))

    def picture(ax):
        ax.axhline(0, color=BLACK, linewidth=0.8)
        ax.plot(p, 1.96 * np.c_[error, -error], color=RED, linewidth=1)
        ax.plot(p, residuals, "o", color=BLUE, markersize=4)
        ax.set(xlabel="p", ylabel="y − p")

    return locals()


def find_flaw(rng):
    r"""
    A student compares two models for the delivery time of {{ n }} parcels. Model A gets the RMSE {{ a:.2f }} hours and model B {{ b:.2f }},
    so she declares B the better predictor. {{ say(answer) }} What is the flaw?

    [rows] Both figures are cross-validated. B has a predictor that is missing for all parcels from abroad, so those were dropped for B alone.
    [training] B has many more knots than A, and each figure comes from the residuals of a fit to all the parcels.
    [chance] Both were cross-validated on the same ten folds. B was better in five of them, and the differences went up to an hour either way.
    [choice rows] The models were scored on different cases. => Does anything say that the rows differ between the models?
    [choice training] The error was measured on training data. => Were the scored parcels used to fit the model that predicted them?
    [choice chance] The winner changes from fold to fold. => Are we told how the models did in the single folds?
    [solution] {{ say("why_" + answer) }}
    [why_rows] The parcels from abroad may be the hardest to predict, and only A had to predict them. Compare on the same rows and folds.
    [why_training] A more flexible model nearly always fits its own data better. Only held-out data show which predicts better.
    [why_chance] The difference is small beside its variation between folds, so another split could reverse it. The simpler model is a good choice.
    """
    answer = rng.choice(["rows", "training", "chance"])
    n, a = 10 * rng.integers(40, 99), rng.integers(700, 1200) / 100
    b = a - rng.integers(4, 15) / 100
    return locals()


def explain_huge_error(rng):
    r"""
    In a logistic model for dropping out of a course, the evening class gets the coefficient $-{{ b }}$, with the standard error {{ se }} and $p > 0.9$.
    Not one of its {{ n }} students dropped out, against {{ share }}% of the others. A colleague concludes that the evening class does not differ from the rest.
    Explain in two sentences why the standard error is so large, and whether he is right.

    [solution] With no dropout in the class, the fit improves without end as its log-odds fall, so this is separation and the numbers only show where the program stopped.
    He is wrong: the p-value means nothing here, and 0 of {{ n }} is strong evidence of a lower risk.
    [rubric]
    - Says that a level with only one outcome has no finite estimate. The word "separation" alone is not enough.
    - Says that the p-value cannot be trusted, and that the counts point to a lower risk.
    """
    b, se = rng.integers(150, 185) / 10, rng.integers(400, 900)
    n, share = rng.integers(45, 90), rng.integers(18, 30)
    return locals()
