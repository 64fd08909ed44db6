"""Dates as Swedish, Korean and American files write them."""

import contextlib
import re

import numpy as np
import pandas as pd

ORDERS = ("dmy", "mdy", "ymd")
DATE = re.compile(
    r"""(?!\d{4}\.\d/\d$)  # a quarter, in Korean tables
    (?P<first>\d{4}(?!\d) | \d\d?(?=[-/.]\ ?\d\d?[-/.]\ ?\d\d)) [-/.M년]\ ?
    (?P<second>\d\d | \d(?=[-/.월]|$))
    ([-/.월]\ ? (?P<third>\d{4}|\d\d?))? [.일월]?
    ((T|,?\ ) (?P<before>오전|오후)?\ ? (?P<hour>\d\d?) [:.] (?P<minute>\d\d)
        ([:.] (?P<seconds>\d\d(\.\d+)?))? \ ?(?P<after>[AP]M)?
    )?$""",
    re.ASCII | re.VERBOSE,
)
_DOTTED = re.compile(r"\d{4}\.\d\d?", re.ASCII)  # a month, or a number
_ISO = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:[\d.]+)?)?", re.ASCII)

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH = (
    rf"({'|'.join(_MONTHS)}|maj|okt)(?:uar[iy]|ruar[iy]|ch|s|il|[eiy]|usti?|t?ember|ober|t)?\.?"
)
_NAMED = re.compile(rf"^(?:(\d\d?)[- ])?{_MONTH}[- ](?:(\d\d?), )?(\d{{4}})(?= |$)", re.IGNORECASE)


def readings(texts: pd.Series, order: str | None) -> list[pd.Series]:
    """Read texts as dates in each order that they allow, day first before month first."""
    if texts.empty or not all(map(_match, texts.iloc[:20])):
        return []
    if _ISO.fullmatch(texts.iloc[0]):
        with contextlib.suppress(ValueError):  # both are quick, if all have the form of the first
            if getattr(texts.dtype, "storage", "") == "pyarrow":
                return [texts.astype("timestamp[us][pyarrow]").astype("datetime64[us]")]
            return [pd.to_datetime(texts, cache=False)]
    found = [*filter(None, map(_match, texts.tolist()))]
    if len(found) < len(texts) or (
        not any(m["third"] for m in found) and not _are_months(found, order)
    ):
        return []
    if all(len(m["first"]) == 4 for m in found):
        orders = ["ymd"]
    else:  # without `order`, nothing tells which is the year in 01/02/24
        years = all(4 in (len(m["first"]), len(m["third"] or "")) for m in found)
        orders = [order] if order else ["dmy", "mdy"] if years else []
    written = (pd.Series([_iso(m, each) for m in found], texts.index) for each in orders)
    return [pd.to_datetime(each, format="ISO8601", errors="coerce") for each in written]


def _match(text: str) -> re.Match[str] | None:
    return DATE.match(text) or DATE.match(_NAMED.sub(_year_first, text))


def _year_first(named: re.Match[str]) -> str:
    """Write '6 mars 2024' or 'Mar 6, 2024' as 2024-3-6."""
    month = _MONTHS.index(named[2].lower().replace("maj", "may").replace("okt", "oct")) + 1
    return f"{named[4]}-{month}-{named[1] or named[3] or 1}"


def _iso(date: re.Match[str], order: str) -> str:
    parts = date["first"], date["second"], date["third"] or "1"
    year, month, day = (parts[("ymd" if len(parts[0]) == 4 else order).index(p)] for p in "ymd")
    century = "" if len(year) > 2 else "19" if year > "68" else "20"
    hour = int(date["hour"] or 0)
    if half := date["before"] or date["after"]:
        hour = hour % 12 + 12 * (half in ("PM", "오후"))
    return f"{century}{year}-{month}-{day} {hour}:{date['minute'] or 0}:{date['seconds'] or 0}"


def _are_months(found: list[re.Match[str]], order: str | None) -> bool:
    """Tell 2010-09 from a code, a school year such as 2010/11, and terms such as 2022-1."""
    years, months = ([int(m[part]) for m in found] for part in ("first", "second"))
    school = all((year + 1) % 100 == month for year, month in zip(years, months, strict=True))
    recur = len(found[0]["second"]) == 1 or min(len(set(years)), len(set(months))) > 1
    terms = max(months) <= 4 and recur and found[0].string[4] in "-/"
    possible = 1700 <= min(years) <= max(years) <= 2100 and 1 <= min(months) <= max(months) <= 12
    return possible and (order == "ymd" or not (school or terms))


def undivided(values: pd.Series, order: str | None) -> pd.Series | None:
    """Read 20231001 or 202310 as dates, if an order is given and they all can be."""
    if not order or values.empty or not values.astype(str).str.fullmatch(r"\d{6}|\d{8}").all():
        return None
    form = {"dmy": "%d%m%Y", "mdy": "%m%d%Y", "ymd": "%Y%m%d"}[order]
    texts = values.astype(str).str.replace(r"^(\d{6})$", r"\g<1>01", regex=True)
    days = pd.to_datetime(texts, format=form, errors="coerce")
    return days if days.dt.year.between(1700, 2100).all() else None


def dotted_months(values: pd.Series) -> pd.Series | None:
    """Read values such as 2020.09 as months, if they all can be."""
    if not all(_DOTTED.fullmatch(str(value)) for value in values):
        return None
    texts = values.astype(str)
    if (texts.str.len() == 6).all():
        return None
    if not texts.str.endswith(".10").any():  # a spreadsheet has made October 2020.1
        texts = texts.str.ljust(7, "0")
    return next(iter(readings(texts, None)), None)


def follow_the_calendar(months: pd.Series) -> bool:
    """Say whether rows go month by month, perhaps once for each group, as no prices do."""
    count = (12 * months.dt.year + months.dt.month).dropna()
    return set(np.diff(count)[count.iloc[1:] != count.iloc[0]]) - {0} in ({1}, {-1})
