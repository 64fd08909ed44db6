r"""
**Cross-validation**

- $\mathrm{SSE}_\text{cv} = \mathrm{SSE}_\text{test}^{(1)} + \dots + \mathrm{SSE}_\text{test}^{(K)}$
- $\mathrm{RMSE}_\text{cv} = \sqrt{\mathrm{SSE}_\text{cv} / n}$
"""

import numpy as np
import pandas as pd

from statkit.plots.style import GREY, RED


def calculate_pooled(rng):
    r"""
    A model predicts the height of spruces, in metres. Cross-validation with three folds gives this table.

    {{ table }}

    What is $\mathrm{RMSE}_\text{cv}$?

    [fold] Fold
    [rows] Test trees
    [solution] Every tree is tested once. The SSEs add up to {{ sse.sum() }} and the trees to {{ n }}, so
    $\mathrm{RMSE}_\text{cv} = \sqrt{ {{ sse.sum() }} / {{ n }} } = {{ answer:.2f }}$ metres.
    [mistake averaged] That is the mean of the folds' RMSEs. Add the SSEs first, and take the root once.
    [mistake by_folds] Divide by the number of trees, not by the number of folds.
    [mistake no_root] That is the MSE. Take its square root.

    ```r
    sqrt(weighted.mean(c({{ sse }}) / c({{ sizes }}), c({{ sizes }})))
    ```
    """
    sizes = rng.integers(7, 15) + (np.arange(3) < rng.integers(1, 3))
    n, sse = sizes.sum(), (sizes * rng.permutation(rng.uniform([1, 3, 7], [3, 6, 12]))).astype(int)
    table = pd.DataFrame({"fold": [1, 2, 3], "rows": sizes, "SSE": sse})
    answer, no_root = np.sqrt(sse.sum() / n), sse.sum() / n
    averaged, by_folds = np.sqrt(sse / sizes).mean(), np.sqrt(sse.mean())
    return locals()


def calculate_left_out(rng):
    r"""
    Three patients waited {{ y[0] }}, {{ y[1] }} and {{ y[2] }} minutes at a clinic. A model with no predictors always predicts the mean of its
    training data. What is its $\mathrm{RMSE}_\text{cv}$ under leave-one-out cross-validation?

    [solution] Each wait is predicted by the mean of the other two: {{ predicted }}. The errors are {{ errors }}, so
    $\mathrm{RMSE}_\text{cv} = \sqrt{ {{ sse }} / 3} = {{ answer:.2f }}$ minutes.
    [mistake seen] That uses the mean of all three. Leave out the wait that you predict.
    [mistake averaged] That is the mean of the rounds' RMSEs. Add the squared errors first.
    [mistake no_root] That is the MSE. Take its square root.

    ```r
    y <- c({{ y }})
    sqrt(mean(sapply(1:3, function(i) y[i] - mean(y[-i]))^2))
    ```
    """
    y = 2 * rng.choice(np.arange(2, 16), 3, replace=False)
    predicted = (y.sum() - y) // 2
    errors = y - predicted
    sse = errors @ errors
    answer, seen, averaged, no_root = np.sqrt(sse / 3), y.std(), np.abs(errors).mean(), sse / 3
    return locals()


def read_comparison(rng):
    r"""
    Four models predict a runner's time over 10 km, in minutes. They were cross-validated on the same folds, and then again
    after a new shuffle. Which model should you choose?

    {{ table:.2f }}

    [model] Model
    [size] Predictors
    [first] CV RMSE, shuffle 1
    [second] CV RMSE, shuffle 2
    [choice A] Model A => Is another model clearly better in both shuffles, or a simpler one about as good?
    [choice B] Model B => Is another model clearly better in both shuffles, or a simpler one about as good?
    [choice C] Model C => Is another model clearly better in both shuffles, or a simpler one about as good?
    [choice D] Model D => Is another model clearly better in both shuffles, or a simpler one about as good?
    [solution] $R^2$ favours the largest model whatever it predicts, so we go by cross-validation. Models {{ answer }} and {{ rival }} are clearly
    the best, and they take turns to win. When the shuffle decides, we take the one with fewer predictors: model {{ answer }}.
    """
    names, best, level = rng.permutation(list("ABCD")), rng.integers(2), rng.uniform(2.5, 4.5)
    answer, rival = names[best : best + 2]
    rmse = level * rng.uniform(1.2, 1.35, (4, 1)) + rng.uniform(-0.05, 0.05, (4, 2))
    rmse[best : best + 2] = level + rng.permutation(np.eye(2)) * rng.uniform(0.02, 0.05, 2)
    gains = rng.uniform(0.01, 0.02, 4) + 0.15 * (np.arange(4) == best)
    columns = {"size": [1, 3, 5, 12], "R²": rng.uniform(0.4, 0.6) + gains.cumsum()}
    table = pd.DataFrame({"model": names, **columns, "first": rmse[:, 0], "second": rmse[:, 1]})
    return locals()


def judge_rounds(rng):
    r"""
    The picture is a plan for cross-validating a model on 12 observations $i$. In round $k$ it is tested on the
    diamonds, and fitted to the dots. Is this a correct $K$-fold cross-validation?

    [alt] A grid with a row for each round and a column for each observation, in which each place is a dot or a diamond.
    [choice right] Yes, it is correct. => Count the diamonds in each column.
    [choice never] No, an observation is never tested. => Is there a column without a diamond?
    [choice twice] No, an observation is tested twice. => Is there a column with two diamonds?
    [solution] Every observation must be tested exactly once, so each column needs one diamond. {{ say(answer) }}
    [right] That holds here. The observations of a fold need not be neighbours.
    [never] Observation {{ odd + 1 }} has none, so its error is missing from the sum.
    [twice] Observation {{ odd + 1 }} has two, so its error would be counted twice.
    """
    answer, k, odd = rng.choice(["right", "never", "twice"]), rng.integers(3, 5), rng.integers(12)
    tested = rng.permutation(12) % k == np.arange(k)[:, None]
    if answer == "never":
        tested[:, odd] = False
    elif answer == "twice":
        tested[:, odd] |= np.roll(tested[:, odd], 1)

    def picture(ax):
        for chosen, marker, colour in ((~tested, ".", GREY), (tested, "D", RED)):
            rounds, rows = np.nonzero(chosen)
            ax.plot(rows + 1, rounds + 1, marker, color=colour, markersize=8)
        ax.set(xlabel="i", ylabel="k", xticks=range(1, 13), yticks=range(1, k + 1))
        ax.set_ylim(k + 0.5, 0.5)

    return locals()


def find_flaw(rng):
    r"""
    An analyst predicts the rent of {{ n }} offices, and uses {{ k }}-fold cross-validation. {{ say(answer) }} What is the flaw?

    [folds] She shuffles anew for each of two models, and chooses the one whose RMSE is {{ gap }}% lower.
    [winner] She compares {{ many }} models on the same folds, and gives the lowest RMSE as the error to expect from that model.
    [round] She compares two models on the same folds, and then predicts with the better one's fit from its best round.
    [choice folds] The models were compared on different folds. => Does she shuffle more than once?
    [choice winner] The reported error is likely to be too low. => That happens when the best of many errors is reported. Does she report one?
    [choice round] The final model was not fitted to all the data. => Does she use a fit from a single round?
    [solution] {{ say("why_" + answer) }}
    [why_folds] A new shuffle alone can change the RMSE by that much. She should give both models the same folds.
    [why_winner] The best of {{ many }} models has partly been lucky. For an honest figure, she should set test data aside before she compares.
    [why_round] The best round probably just had the easiest test data, and its fit leaves out a fold. She should fit the chosen model to all the rows.
    """
    answer = rng.choice(["folds", "winner", "round"])
    n, k = rng.integers(60, 160), rng.choice([5, 10])
    gap, many = rng.integers(1, 3), 50 * rng.integers(2, 9)
    return locals()


def explain_spread(rng):
    r"""
    A biologist predicts the weight of {{ n }} perch from their length, and shuffles the data 100 times. With a single split, the test RMSE varies from
    {{ low }} to {{ high }} grams. With five folds, $\mathrm{RMSE}_\text{cv}$ varies only from {{ middle - 1 }} to {{ middle + 2 }}.
    Explain in two sentences why it varies less, and whether the error on new perch must then lie in that narrow range.

    [solution] A single split tests only some of the fish, which may be easy or hard, whereas cross-validation tests every fish in every shuffle.
    The error on new perch may still lie outside the range, since all the shuffles reuse the same {{ n }} fish and another sample would give another figure.
    [rubric]
    - Says that cross-validation tests every observation each time, so that it matters little which fold a hard one is in.
    - Says no, because the shuffles reuse one sample: the luck of the sample remains.
    """
    n, middle = 5 * rng.integers(7, 13), rng.integers(30, 55)
    low, high = middle - rng.integers(11, 17), middle + rng.integers(14, 24)
    return locals()
