"""Put the same problems to statkit and to a live R, and report how far they differ.

    python -m tests.reference.differential [--cases 1000] [--store]

It needs Rscript on PATH, with the packages gam, mgcv, jsonlite, MASS and ISLR. `--store` keeps a
sample of the problems with R's answers, which the ordinary tests then check without R.
"""

import argparse
import gzip
import json
import subprocess
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import statkit as sk
from tests.reference.cases import MODELS, REAL, random_case, real_cases

SCRIPT = Path(__file__).with_suffix(".R")
STORED = Path(__file__).with_suffix(".json.gz")
STORED_EACH, STORED_ROWS = 12, 150

# The largest difference in a prediction, over the standard deviation of the response.
TARGETS = dict.fromkeys(MODELS, 1e-3) | {
    "lm": 1e-8,
    "glm": 1e-5,
    "loess": 1e-6,
    "loess, several predictors, direct": 1e-6,
    "loess, two predictors, interpolated": 0.05,
    "spline by CV": 2e-3,
    "gam, two-variable lo": 0.05,
}
# The largest difference in df, where the data chose it.
DF_TARGETS = {"spline by CV": 0.02, "REML, Gaussian": 0.05, "REML, binomial or Poisson": 0.05}


def as_problem(case):
    """Add points to predict at, between pairs of rows, and make it all fit for JSON."""
    data = case["data"]
    new = data.dropna().head(12).reset_index(drop=True)
    for name in new.select_dtypes("number"):
        new[name] = 0.75 * new[name] + 0.25 * new[name].to_numpy()[::-1]
    columns = {
        key: {name: json.loads(frame[name].to_json(orient="values")) for name in frame}
        for key, frame in {"data": data, "new": new}.items()
    }
    return case | columns


def ask_r(problems, folder):
    asked, answered = folder / "problems.json", folder / "answers.json"
    asked.write_text(json.dumps(problems), encoding="utf-8")
    subprocess.run(["Rscript", SCRIPT, "answer", asked, answered], check=True)
    return json.loads(answered.read_text(encoding="utf-8"))


def differences(problem, answer):
    """Return each figure's difference from R's: in sd of y, in standard errors, or relative."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", sk.StatkitWarning)
        fitter = getattr(sk, problem["fitter"])
        fit = fitter(problem["formula"], pd.DataFrame(problem["data"]), **problem["options"])
        # R's gam has standard errors, and a trustworthy lo(), only at its own rows.
        is_gam = problem["fitter"] == "gam"
        new = None if is_gam else pd.DataFrame(problem["new"])
        prediction = fit.predict(new)
        errors = "se" in answer and fit.predict(new, True, scale="link" if is_gam else "response")

    def largest(ours, key, unit):
        theirs = np.array(answer[key], dtype=float)
        return float(np.max(np.abs(np.asarray(ours) - theirs) / unit))

    found = {"prediction": largest(prediction, "prediction", fit.observed.std())}
    if "se" in answer:
        found["se"] = largest(errors["se"], "se", errors["se"])
    if "df" in answer:
        found["df"] = largest(fit.df, "df", 1)
    if "coef" in answer:
        table = fit.coef_table.dropna(subset="estimate")
        found["coef"] = max(
            largest(table["estimate"], "coef", table["std_error"]),
            largest(table["std_error"], "coef_se", table["std_error"]),
        )
        found["aic"] = largest(fit.aic, "aic", abs(fit.aic))
        # A label of cut() may have more digits than R's.
        found["labels"] = float("cut" not in fit.formula and list(table.index) != answer["names"])
    return found


def is_within_target(problem, found):
    method = problem["method"]
    judged = found if method in ("lm", "glm") else ["prediction"]
    df_agrees = method not in DF_TARGETS or found["df"] <= DF_TARGETS[method]
    return df_agrees and all(found[key] <= TARGETS[method] for key in judged)


def report(problems, answers):
    rows = []
    for problem, answer in zip(problems, answers, strict=True):
        call = f"{problem['name']}: {problem['fitter']}({problem['formula']}, {problem['options']})"
        if "failed" in answer:
            print(f"R failed  {call}: {answer['failed'].strip()}")
            continue
        try:
            found = differences(problem, answer)
        except sk.StatkitError as refusal:
            print(f"refused   {call}: {refusal}")
            found = {"prediction": np.inf, "df": np.inf}
        rows.append(
            {"method": problem["method"], "within": is_within_target(problem, found), **found}
        )
        if not rows[-1]["within"]:
            figures = ", ".join(f"{key} {value:.2g}" for key, value in found.items())
            print(f"outside   {call}: {figures}; R's df {answer.get('df')}")
    table = pd.DataFrame(rows).groupby("method", sort=False)
    summary = table.agg(
        cases=("within", "size"),
        within=("within", "sum"),
        median=("prediction", "median"),
        largest=("prediction", "max"),
        largest_se=("se", "max"),
    )
    print(summary.assign(target=pd.Series(TARGETS)).to_string(float_format="{:.1e}".format))


def store(problems, answers):
    """Keep the first small problems of each method, whatever statkit makes of them."""
    sample = []
    for method in MODELS:
        small = [
            {"problem": problem, "answer": answer}
            for problem, answer in zip(problems, answers, strict=True)
            if problem["method"] == method
            and problem["name"].startswith("seed")
            and len(problem["data"]["x"]) <= STORED_ROWS
            and "failed" not in answer
        ]
        sample += small[:STORED_EACH]
    STORED.write_bytes(gzip.compress(json.dumps(sample).encode(), mtime=0))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=1200)
    parser.add_argument("--store", action="store_true")
    arguments = parser.parse_args()
    cases = [random_case(seed) for seed in range(arguments.cases)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for data_set, columns in REAL.items():
            subprocess.run(["Rscript", SCRIPT, "export", data_set, folder / "data.csv"], check=True)
            cases += real_cases(data_set, pd.read_csv(folder / "data.csv")[list(columns)])
        problems = [as_problem(case) for case in cases]
        answers = ask_r(problems, folder)
    report(problems, answers)
    if arguments.store:
        store(problems, answers)


if __name__ == "__main__":
    main()
