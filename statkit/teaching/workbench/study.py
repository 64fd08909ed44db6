"""A question put to a table: the models that answer it, and the code that repeats them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from statkit.base.display import Table
from statkit.base.errors import StatkitError, listed
from statkit.base.language import N_, _
from statkit.comparison.compare import compare
from statkit.data.numbers import look_like_numbers
from statkit.fitting.additive import gam
from statkit.fitting.linear import LinearFit, glm, lm
from statkit.formulas.syntax import column_name, without_backticks
from statkit.teaching.workbench import columns
from statkit.teaching.workbench.columns import Recoding, classes, is_date, is_id, is_number
from statkit.teaching.workbench.reading import DATA, keywords

FOLDS = 10
LEAST_VALUES_TO_BEND = 10
MOST_CODES = 31  # a column of numbers with more distinct values is not offered as categories
FEW_ROWS = 5
YES = {"1", "yes", "y", "true", "ja", "j", "예", "네", "있음", "있다", "유", "합격"}
MODELS = {N_("linear"): "{x}", N_("splines"): "ns({x}, df={df})", N_("additive"): "s({x}, df={df})"}
COUNTS = {"quasipoisson": N_("counts (quasi-Poisson)"), "poisson": N_("counts (Poisson)")}
PANELS = ["fitted", "qq", "scale", "leverage", "order", "histogram"]
_DEPENDENT = N_(
    "The p-values and intervals assume independent rows. Rows that follow each other, as in time, "
    "are often alike, and then the p-values are too small and a trend may be chance. Here the "
    "correlation between one residual and the next is {r:.2f}, but a flexible curve can hide it."
)
_SELECTED = N_(
    "This model was chosen among several on the same rows that test it. That makes "
    "p-values too small and intervals too narrow. Only new data can confirm it."
)


@dataclass
class Choices:
    """What the student has chosen. All but the response give way to a default if they must."""

    response: str | None = None  # "" is the first column that can be one, even an id
    outcome: str = ""
    left_side: str = "{y}"
    predictors: list[str] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    rare: dict[str, str | None] = field(default_factory=dict)  # what each column's rare levels join
    merged: Recoding = field(default_factory=dict)
    merging: str = ""  # the column whose values are open for that
    df: int | None = None  # a spline then has 4, and the data decide for a smooth
    in_order: bool | None = None
    model: str = ""


class Study:
    def __init__(self, table: pd.DataFrame, choices: Choices) -> None:
        self.choices, self.merged = choices, columns.recoding(table, choices.merged)
        self.table = table = columns.recoded(table, self.merged)
        self.responses = [name for name, c in table.items() if is_number(c) or classes(c)]
        wanted = [n for n in self.responses if choices.response in (n, "")]
        likely = [n for n in self.responses if n not in choices.predictors and not is_id(table[n])]
        self.response = [*(likely if choices.response is None else wanted), ""][0]
        self._y = table.get(self.response, pd.Series())
        self.predictors = [n for n in table if n in choices.predictors and n != self.response]
        self.classes = classes(self._y)
        yes_first = sorted(self.classes, key=lambda answer: answer.casefold() not in YES)
        self.outcome = _or_first(choices.outcome, yes_first or [""])
        self.left_side = _or_first(choices.left_side, list(self.left_sides))
        by_date = any(is_date(column) and columns.is_series(column) for _n, column in table.items())
        self.in_order = by_date if choices.in_order is None else choices.in_order

    # What there is to choose from.

    @cached_property
    def left_sides(self) -> dict[str, str]:
        """The ways to model the response that its values allow, with their labels."""
        y, allowed = self._y.dropna(), ["{y}"]
        if self.classes or y.empty or not (y >= 0).all():
            return {"{y}": self.response}
        allowed += ["log({y})", "sqrt({y})", "1/{y}"] if y.all() else ["log({y} + 1)", "sqrt({y})"]
        counts = {family: _(label) for family, label in COUNTS.items() if (y % 1 == 0).all()}
        return {each: each.format(y=self.response) for each in allowed} | counts

    @cached_property
    def codes(self) -> list[str]:
        """The predictors whose numbers may stand for categories."""
        numbers = (name for name in self.predictors if is_number(self.table[name]))
        most = min(MOST_CODES, len(self.table) / 2)
        return [name for name in numbers if 2 < self.table[name].nunique() <= most]

    @cached_property
    def rare(self) -> dict[str, tuple[list[str], dict[str | None, str]]]:
        """For each predictor that has rare categories: those, and what may become of them."""
        complete, found = self.table.filter([self.response, *self.predictors]).dropna(), {}
        for name in filter(self._is_category, self.predictors):
            counts = complete[name].astype("string").value_counts()
            rare, common = sorted(counts.index[counts < FEW_ROWS]), counts.index[counts >= FEW_ROWS]
            remedies: dict[str | None, str] = {None: _("leave their rows out")}
            if len(rare) > 1:
                remedies[_("other")] = _("merge them into '{level}'", level=_("other"))
            remedies |= {level: _("merge them into '{level}'", level=level) for level in common}
            if rare and len(remedies) > 1 and len(counts) < len(complete):
                found[name] = rare, remedies
        return found

    # The data and the models.

    @cached_property
    def data(self) -> pd.DataFrame:
        data = columns.recoded(self.table, self._rare_levels)
        for name, days in self._days.items():
            data[days] = (data[name] - data[name].min()).dt.total_seconds() / 86400
        return data

    @cached_property
    def formulas(self) -> dict[str, str]:
        """By the model's name in English. With nothing to bend, only the linear model is left."""
        if not self.response:
            raise StatkitError(_("Choose a response."))
        if not self.predictors:
            raise StatkitError(_("Choose at least one predictor, and not the response itself."))
        curves = MODELS if self.choices.df else MODELS | {"additive": "s({x})"}
        every = {model: self._formula(curve) for model, curve in curves.items()}
        return {m: f for m, f in every.items() if m == "linear" or f != every["linear"]}

    @cached_property
    def comparison(self) -> Table:
        return compare({_(m): f for m, f in self.formulas.items()}, self.data, **self._comparing)

    @property
    def model(self) -> str:
        """The model that was chosen, or else the one that predicts best."""
        errors = dict(zip(self.formulas, self.comparison["cv_rmse"], strict=True))
        return _or_first(self.choices.model, sorted(errors, key=errors.__getitem__))

    def fit(self) -> LinearFit:
        return self._fitter(self.formulas[self.model], self.data, **self._family)

    @property
    def has_odds_ratios(self) -> bool:
        return bool(self.classes) and self.model == "linear"

    def notes(self) -> list[str]:
        """Say in words what is modelled, and what was done to the data."""
        notes = [_("Response: {name}.", name=without_backticks(self._left))]
        if self.classes:
            notes[0] = _(
                "The model gives the probability that {response} is '{modelled}', not '{other}'.",
                response=self.response,
                modelled=self.outcome,
                other=next(answer for answer in self.classes if answer != self.outcome),
            )
        if "scale" in self._comparing:
            message = N_(
                "The CV RMSE is in the unit of {name}, R² and AIC on the transformed scale. With "
                "symmetric residuals, the predictions are medians."
            )
            notes.append(_(message, name=self.response))
        for name, new in self._changes:
            for into in dict.fromkeys(new.values()):
                about = {"name": name, "levels": listed([v for v in new if new[v] == into])}
                notes.append(
                    _("{name}: the rows with {levels} are left out.", **about)
                    if into is None
                    else _("{name}: {levels} merged into '{level}'.", level=into, **about)
                )
        for name, days in self._days.items():
            first = str(self.table[name].min()).removesuffix(" 00:00:00")
            notes.append(_("{name} counts days from {day}.", name=days, day=first))
        k = self._comparing["k"]
        if self.in_order:
            return [*notes, _("Cross-validation with {k} folds of consecutive rows.", k=k)]
        return [*notes, _("Cross-validation with {k} shuffled folds.", k=k)]

    def doubts(self, fit: LinearFit) -> list[str]:
        """Say which assumptions behind the p-values are known or likely to be false."""
        times = [fit.data[days] for days in self._days.values()]
        residuals = fit.residuals.iloc[times[0].argsort(kind="stable")] if times else fit.residuals
        r = residuals.autocorr() if fit.n > 3 else 0
        # A curve in time takes up the correlation, so a small r does not clear such rows.
        sorted_by = [name for name in self.predictors if columns.is_series(self.table[name])]
        is_ordered = bool(times or sorted_by or self.in_order or r > 2 / fit.n**0.5)
        return [_(_DEPENDENT, r=r)] * is_ordered + [_(_SELECTED)] * (len(self.formulas) > 1)

    def code(self, loading: list[str]) -> str:
        """Return the lines that repeat every table and picture, after those that load the table."""
        lines = ["from IPython.display import display", "import statkit as sk", "", *loading]
        for name, new in self._changes:
            column = f"{DATA}[{name!r}]"
            lines.append(f"{column} = {column}.astype('string').replace({new!r})")
        for name, days in self._days.items():
            lines.append(f"bench_time = {DATA}[{name!r}] - {DATA}[{name!r}].min()")
            lines.append(f"{DATA}[{days!r}] = bench_time.dt.total_seconds() / 86400")
        chosen = f"bench_models[{_(self.model)!r}], {DATA}{keywords(self._family)}"
        lines += [
            "bench_models = {",
            *(f"    {_(m)!r}: {f!r}," for m, f in self.formulas.items()),
            "}",
            f"display(sk.compare(bench_models, {DATA}{keywords(self._comparing)}))",
            f"bench_fit = sk.{self._fitter.__name__}({chosen})",
            *["display(bench_fit.term_table)"] * (self.model != "additive"),
            "display(sk.report(bench_fit))",
            *["display(bench_fit.odds_ratios())"] * self.has_odds_ratios,
            "bench_fit.plot()",
            f"bench_fit.plot_residuals(which={PANELS})",
        ]
        return "\n".join(lines)

    def _is_category(self, name: str) -> bool:
        column = self.table[name]
        chosen = name in self.choices.categories and name in self.codes
        return chosen or not (is_number(column) or is_date(column))

    @cached_property
    def _rare_levels(self) -> Recoding:
        asked = [(name, into) for name, into in self.choices.rare.items() if name in self.rare]
        return {n: dict.fromkeys(self.rare[n][0], to) for n, to in asked if to in self.rare[n][1]}

    @property
    def _changes(self) -> list[tuple[str, dict[str, str | None]]]:
        """What is done to the values of the columns in the model, in order."""
        changes = [*self.merged.items(), *self._rare_levels.items()]
        return [(name, new) for name, new in changes if name in (self.response, *self.predictors)]

    @cached_property
    def _days(self) -> dict[str, str]:
        """For each date among the predictors, a free name for it as a number."""
        days = {}
        for name in (name for name in self.predictors if is_date(self.table[name])):
            days[name] = _("{name}_days", name=name)
            while days[name] in self.table:
                days[name] += "_"
        return days

    @property
    def _family(self) -> dict[str, Any]:
        if self.classes:
            return {"family": "binomial"}
        return {"family": self.left_side} if self.left_side in COUNTS else {}

    @property
    def _comparing(self) -> dict[str, Any]:
        rows = len(self.data[[self.response, *self.predictors]].dropna())
        options = {"k": max(2, min(FOLDS, rows))} | self._family
        options |= {"shuffle": False} if self.in_order else {}
        return options | ({} if self.left_side in ("{y}", *COUNTS) else {"scale": "original"})

    @property
    def _fitter(self) -> Callable[..., LinearFit]:
        return gam if self.model == "additive" else glm if self._family else lm

    @property
    def _left(self) -> str:
        y = column_name(self.response).text
        if not self.classes:
            return y if self.left_side in COUNTS else self.left_side.format(y=y)
        values = self.data[self.response].dropna().infer_objects()
        is_text = values.dtype.kind not in "iufb"
        quote = ("'" if '"' in self.outcome else '"') * is_text
        return f"I({y} == {quote}{self.outcome}{quote})"

    def _formula(self, curve: str) -> str:
        terms = []
        for name in self.predictors:
            used = self._days.get(name, name)
            x, column = column_name(used).text, self.data[used]
            if self._is_category(name):
                levels = [str(level) for level in column.dropna().unique()[: MOST_CODES + 1]]
                is_coded = len(levels) <= MOST_CODES and look_like_numbers(levels)
                terms.append(f"factor({x})" if is_coded or is_number(self.table[name]) else x)
            else:
                shape = curve if column.nunique() >= LEAST_VALUES_TO_BEND else "{x}"
                if shape == "s({x})" and name in self._days and column.nunique() > 50:
                    shape = "s({x}, k=20)"  # or it would follow each day's correlated noise
                terms.append(shape.format(x=x, df=self.choices.df or 4))
        return f"{self._left} ~ {' + '.join(terms)}"


def _or_first(chosen: str, allowed: list[str]) -> str:
    return chosen if chosen in allowed else allowed[0]
