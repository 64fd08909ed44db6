r"""
**Training and test data**

- $\mathrm{SSE}_\text{test} = \sum_i (y_i - \hat y_i)^2$, over the test rows
- $\mathrm{MSE}_\text{test} = \mathrm{SSE}_\text{test} / n_\text{test}$ and $\mathrm{RMSE}_\text{test} = \sqrt{\mathrm{MSE}_\text{test}}$
"""

import numpy as np
import pandas as pd

from statkit.plots.style import BLUE, GREY, RED


def calculate_rmse(rng):
    r"""
    A bakery has fitted the line $\hat y = {{ b0 }} + {{ b1 }} x$ to {{ n }} days, where $y$ is the number of cakes sold and
    $x$ the number ordered in advance. Four other days were set aside as test data:

    {{ table }}

    What is the test RMSE?

    [solution] The predictions are {{ predicted }}, so the errors are {{ errors }}. Their squares add up to
    $\mathrm{SSE} = {{ sse }}$, and $\mathrm{RMSE} = \sqrt{ {{ sse }} / 4} = {{ answer:.2f }}$ cakes.
    [mistake no_root] That is the MSE. Take its square root.
    [mistake not_squared] That is the mean size of the errors. RMSE squares them first.
    [mistake training_rows] Divide by the number of test days, not of training days.
    [mistake one_too_few] Divide by 4, not by 3: nothing was estimated from the test data.

    ```r
    sqrt(mean((c({{ table.y }}) - {{ b0 }} - {{ b1 }} * c({{ table.x }}))^2))
    ```
    """
    b0, b1, n = rng.integers(8, 25), rng.integers(2, 5), 10 * rng.integers(3, 9)
    x = np.sort(rng.choice(np.arange(2, 13), 4, replace=False))
    predicted, errors = b0 + b1 * x, rng.integers(-7, 8, 4)
    table, sse = pd.DataFrame({"x": x, "y": predicted + errors}), errors @ errors
    answer, no_root, not_squared = np.sqrt(sse / 4), sse / 4, np.abs(errors).mean()
    training_rows, one_too_few = np.sqrt(sse / n), np.sqrt(sse / 3)
    return locals()


def read_scores(rng):
    r"""
    Three models predict how many minutes a bus is late. They were fitted to the same {{ n }} journeys, and tested on {{ m }} others.

    {{ table }}

    Choose the model that you expect to predict new journeys best. How large is its typical error on them, as an RMSE?

    [model] Model
    [size] Predictors
    [training] Training SSE
    [testing] Test SSE
    [solution] Only the test data tell how a model does on new journeys, and there model {{ "ABC"[best] }} has the lowest SSE.
    Its RMSE is $\sqrt{ {{ test[best] }} / {{ m }} } = {{ answer:.2f }}$ minutes.
    [mistake best_fit] That is the model that fits the training data best. Choose by the test data.
    [mistake on_training] That is the model's training RMSE. New journeys are like the test data.
    [mistake wrong_n] Divide the test SSE by the number of test journeys.
    [mistake no_root] That is the MSE. Take its square root.

    ```r
    min(sqrt(c({{ test }}) / {{ m }}))
    ```
    """
    m, best, noise = 5 * rng.integers(4, 9), rng.integers(2), rng.uniform(6, 20)
    n = 10 * rng.integers(6, 10)
    train = (n * noise * np.array([1 + 0.6 * best, 0.9, 0.7]) * rng.uniform(0.96, 1, 3)).astype(int)
    test = (m * noise * np.where(np.arange(3) == best, 1.1, rng.uniform(1.4, 1.8, 3))).astype(int)
    order = rng.permutation(3)
    sizes, best = np.array([2, 5, 14])[order], order.tolist().index(best)
    train, test = train[order], test[order]
    table = pd.DataFrame({"model": list("ABC"), "size": sizes, "training": train, "testing": test})
    answer, best_fit = np.sqrt(test[[best, train.argmin()]] / m)
    on_training, wrong_n, no_root = np.sqrt(train[best] / n), np.sqrt(test[best] / n), answer**2
    return locals()


def judge_curves(rng):
    r"""
    Polynomials of degree $d$ were fitted to a crop's yield against the amount of fertiliser. One curve is their training RMSE and
    the other their test RMSE. What do you say of degree {{ marked }}, at the dotted line?

    [alt] Two curves of RMSE against the degree d, and a dotted vertical line at one degree.
    [choice under] It is underfitted. => Then a higher degree would have a clearly lower test RMSE. Which curve is the test RMSE?
    [choice right] It is about right. => Then its test RMSE would be about the lowest. Which curve is the test RMSE?
    [choice over] It is overfitted. => Then a lower degree would have a clearly lower test RMSE. Which curve is the test RMSE?
    [solution] The training RMSE never rises with the degree, so the curve that turns upwards is the test RMSE.
    It is lowest at degree {{ best }}. {{ say(answer) }}
    [under] Degree {{ marked }} is too stiff: both of its errors are large.
    [right] The marked degree is thus the one to choose.
    [over] Degree {{ marked }} fits the training data better but predicts worse, so it has fitted noise.
    """
    answer, best = rng.choice(["under", "right", "over"]), rng.integers(3, 9)
    marked = best + {"under": -2, "right": 0, "over": rng.integers(3, 5)}[answer]
    d, noise = np.arange(1, 13), rng.uniform(2, 8)
    bias = 1.2 * np.sqrt(np.maximum(best - d, 0) / best)
    train = noise * (bias + 1 - np.cumsum(rng.uniform(0.01, 0.06, 12)))
    test = noise * (bias + 1.1 + np.cumsum((d > best) * rng.uniform(0.1, 0.2, 12)))
    looks = rng.permutation([BLUE, RED])

    def picture(ax):
        for curve, colour in zip((train, test), looks, strict=True):
            ax.plot(d, curve, "o-", color=colour, markersize=4)
        ax.axvline(marked, color=GREY, linestyle=":")
        ax.set(xlabel="d", ylabel="RMSE", xticks=d, ylim=(0, None))

    return locals()


def find_flaw(rng):
    r"""
    A student wants to know how well a model predicts the price of used bicycles, and has {{ n }} advertisements. {{ say(answer) }} What is the flaw?

    [sorted] The file is sorted by price. He fits the model to the first {{ n - m }} rows, and reports its RMSE on the last {{ m }}.
    [seen] He fits the model to the whole file, draws {{ m }} of its rows at random, and reports its RMSE on those.
    [picked] He draws {{ m }} test rows at random and fits the model to the rest. He does so {{ times }} times, and reports the lowest RMSE.
    [choice sorted] The test rows come from one end of the data. => That happens when a sorted file is split without shuffling. Was it?
    [choice seen] The test rows were also used in the fit. => Which rows was the model fitted to?
    [choice picked] The split was chosen for its result. => How many splits did he try?
    [solution] {{ say("why_" + answer) }}
    [why_sorted] The model is fitted at one end of the price range and tested at the other, so the RMSE is likely to be too high. He should shuffle first.
    [why_seen] The model has already seen those rows, so this is a training error, which tends to be too low. He should set them aside before fitting.
    [why_picked] The lowest of {{ times }} values comes from unusually easy test rows, so it is too low. He should not choose among the splits.
    """
    answer = rng.choice(["sorted", "seen", "picked"])
    n, m, times = 10 * rng.integers(14, 40), 5 * rng.integers(7, 15), 10 * rng.integers(2, 6)
    return locals()


def explain_gap(rng):
    r"""
    Two models predict a house's daily use of electricity, in kWh, and were fitted to the same {{ n }} days. Model A, with 3 predictors,
    has a training RMSE of {{ a:.1f }} and a test RMSE of {{ a_test:.1f }}. Model B adds {{ more }} predictors to those, and has
    {{ b:.1f }} and {{ b_test:.1f }}. Explain in two sentences why B's two errors differ so much, and which model you would use.

    [solution] With so many predictors for so few days, B has fitted noise in the training data, and that noise does not
    return on the test days. I would use A, since its test RMSE is lower and only the test data show how a model does on new days.
    [rubric]
    - Says that B has fitted noise, or chance patterns, that the test data do not share. The word "overfitting" alone is not enough.
    - Chooses A because of its lower test RMSE.
    """
    n, more, a = 5 * rng.integers(8, 12), rng.integers(20, 28), rng.uniform(3, 8)
    a_test, b, b_test = a * rng.uniform([1.05, 0.6, 1.5], [1.15, 0.7, 1.9])
    return locals()
