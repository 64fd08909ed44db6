"""Training and test data, SSE, MSE and RMSE."""

from typing import Any

import numpy as np
import pandas as pd

import statkit as sk
from statkit.base.language import N_
from statkit.teaching.exercise import exercise

ERRORS = np.array([1, -1, 3, -5])  # of the four predictions in the first exercise
NO_ROOT = N_("That is the MSE. Take its square root to get the RMSE.")
ON_TRAINING = N_("That is the RMSE on the training rows. Score the model on the test rows.")


def lesson_variables() -> dict[str, Any]:
    shuffled = sk.load_dataset("simulated", shuffled=True)
    return {"train": shuffled[:70], "test": shuffled[70:]}


@exercise(
    hint=N_("Which flats does the line get to see, and which must it predict?"),
    why=N_("The line has seen only cheap flats, so it expects too low a price for any area."),
    choices=["a", "b", "c"],
)
def sorted_file() -> str:
    return "a"


@sorted_file.mistake(N_("They are like each other, but are they like the training flats?"))
def thought_easy() -> str:
    return "b"


@sorted_file.mistake(N_("Being unseen is not enough. Both parts must also resemble the whole."))
def thought_unseen_is_enough() -> str:
    return "c"


@exercise(
    hint=N_("Find the four errors. Square them, take the mean, and then the root."),
    why=N_("SSE is 36 and MSE is 9. The one large error makes up most of both."),
)
def delivery_rmse() -> float:
    errors = np.array([21, 29, 43, 45]) - np.array([20, 30, 40, 50])
    return np.sqrt(np.mean(errors**2))


@delivery_rmse.mistake(N_("That is the SSE. Divide by the number of errors, and take the root."))
def stopped_at_sse() -> float:
    return np.sum(ERRORS**2)


@delivery_rmse.mistake(NO_ROOT)
def stopped_at_mse() -> float:
    return np.mean(ERRORS**2)


@delivery_rmse.mistake(N_("That is the root of the SSE. Divide by the number of errors first."))
def not_divided() -> float:
    return np.sqrt(np.sum(ERRORS**2))


@delivery_rmse.mistake(N_("That equals the root of the SSE, divided by n. Divide before the root."))
def divided_last() -> float:
    return np.sqrt(np.sum(ERRORS**2)) / len(ERRORS)


@delivery_rmse.mistake(N_("That is the mean size of the errors. RMSE squares them first."))
def not_squared() -> float:
    return np.mean(np.abs(ERRORS))


@delivery_rmse.mistake(N_("Divide by n, not n − 1: nothing was estimated from the test data."))
def one_too_few() -> float:
    return np.sqrt(np.sum(ERRORS**2) / (len(ERRORS) - 1))


@exercise(
    hint=N_("With four deliveries each, the same RMSE means the same SSE."),
    why=N_("One error of 6 counts as much as four that add up to 10: RMSE punishes large errors."),
)
def one_miss() -> float:
    sse = 1**2 + 1**2 + 3**2 + 5**2
    return np.sqrt(sse)


@one_miss.mistake(N_("It is the squares of the errors that must add up to the same total."))
def same_total_size() -> float:
    return np.abs(ERRORS).sum()


@one_miss.mistake(N_("That is four times the RMSE. Go back from the RMSE to the SSE instead."))
def four_rmses() -> float:
    return 4 * np.sqrt(np.mean(ERRORS**2))


@one_miss.mistake(N_("That is the square of the miss."))
def squared_miss() -> float:
    return np.sum(ERRORS**2)


@exercise(
    hint=N_(
        "Fit each predictor alone to `train`, and compare R². Test the best with `sk.holdout`."
    ),
    why=N_("Without `x2` the errors are much larger: unlike `x3`, it carries information."),
    given=lesson_variables,
)
def x1_rmse(train: pd.DataFrame, test: pd.DataFrame) -> float:
    small = sk.lm("y ~ x1", train)
    return sk.holdout(small, test).rmse


@x1_rmse.mistake(ON_TRAINING)
def scored_on_training_rows(train: pd.DataFrame) -> float:
    return sk.holdout(sk.lm("y ~ x1", train), train).rmse


@x1_rmse.mistake(N_("You fitted the model to the test rows. Fit it to `train`."))
def fitted_to_test_rows(test: pd.DataFrame) -> float:
    return sk.holdout(sk.lm("y ~ x1", test), test).rmse


@x1_rmse.mistake(N_("You fitted to all rows, so the model has seen the test data. Use `train`."))
def fitted_to_all_rows(train: pd.DataFrame, test: pd.DataFrame) -> float:
    return sk.holdout(sk.lm("y ~ x1", pd.concat([train, test])), test).rmse


@x1_rmse.mistake(N_("That is still model 1, which has two predictors."))
def still_model_one(train: pd.DataFrame, test: pd.DataFrame) -> float:
    return sk.holdout(sk.lm("y ~ x1 + x2", train), test).rmse


@x1_rmse.mistake(
    N_("That is the model with `x2`. Another predictor fits the training data better.")
)
def chose_x2(train: pd.DataFrame, test: pd.DataFrame) -> float:
    return sk.holdout(sk.lm("y ~ x2", train), test).rmse


@x1_rmse.mistake(NO_ROOT)
def mse_of_x1(train: pd.DataFrame, test: pd.DataFrame) -> float:
    return sk.holdout(sk.lm("y ~ x1", train), test).mse


@exercise(
    hint=N_('The prediction is `train["y"].mean()`. Subtract it from `test["y"]`.'),
    why=N_("This is the error with no predictors at all. A useful model must do better."),
    given=lesson_variables,
)
def baseline_rmse(train: pd.DataFrame, test: pd.DataFrame) -> float:
    errors = test["y"] - train["y"].mean()
    return np.sqrt(np.mean(errors**2))


@baseline_rmse.mistake(N_("You used the mean of the test data, which is not known in advance."))
def mean_of_test_rows(test: pd.DataFrame) -> float:
    return test["y"].std(ddof=0)


@baseline_rmse.mistake(N_("Those are the errors of the training rows. Predict the test rows."))
def spread_of_training_rows(train: pd.DataFrame) -> float:
    return train["y"].std(ddof=0)


@baseline_rmse.mistake(NO_ROOT)
def mse_of_baseline(train: pd.DataFrame, test: pd.DataFrame) -> float:
    return np.mean((test["y"] - train["y"].mean()) ** 2)


@exercise(
    hint=N_("Where in the histogram does the lowest of 50 splits lie? Has the model changed?"),
    why=N_("The lowest value comes from easy test cars. New cars will not be picked to be easy."),
    choices=["a", "b", "c"],
)
def lucky_split() -> str:
    return "c"


@lucky_split.mistake(N_("Each split alone is fair, but this one was picked for its result."))
def thought_fair() -> str:
    return "a"


@lucky_split.mistake(N_("It is the lowest of 50 values. Would a typical split give less, or more?"))
def thought_too_high() -> str:
    return "b"


def _grades_split() -> tuple[pd.DataFrame, pd.DataFrame]:
    return sk.train_test_split(sk.load_dataset("gpa"), train=60, seed=1)


@exercise(
    hint=N_("Split once. Fit both formulas to the first part, and score both on the second."),
    why=N_("Attendance lowers the test RMSE from 0.184 to 0.148, though 24 test rows are few."),
    decimals=3,
)
def grades_rmse() -> float:
    gpa_train, gpa_test = sk.train_test_split(sk.load_dataset("gpa"), train=60, seed=1)
    small = sk.holdout(sk.lm("GPA ~ SAT", gpa_train), gpa_test)
    large = sk.holdout(sk.lm("GPA ~ SAT + high_attendance", gpa_train), gpa_test)
    return min(small.rmse, large.rmse)


@grades_rmse.mistake(N_("That is the model without attendance. Is the other one better?"))
def without_attendance() -> float:
    train, test = _grades_split()
    return sk.holdout(sk.lm("GPA ~ SAT", train), test).rmse


@grades_rmse.mistake(ON_TRAINING)
def grades_on_training_rows() -> float:
    train = _grades_split()[0]
    return sk.holdout(sk.lm("GPA ~ SAT + high_attendance", train), train).rmse
