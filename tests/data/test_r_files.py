"""The files come from r/make.R, which also shows the expected values."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from statkit.base.errors import StatkitError
from statkit.data.spreadsheets import read_table

R = Path(__file__).parent / "r"
# pandas 2 keeps missing text as None, and warns when a test compares that with NaN.
pytestmark = pytest.mark.filterwarnings("error", "ignore:Mismatched null-like")


@pytest.mark.parametrize(
    ("name", "sheet"), [("people.rds", None), ("one.RData", None), ("several.RData", "people")]
)
def test_every_type_of_column(name, sheet):
    expected = {
        "age": [31, np.nan, -99],
        "wage": [28.5, 41.25, np.nan],
        "town": ["Umeå", np.nan, "서울"],
        "level": pd.Categorical(["low", "high", None], ["low", "mid", "high"]),
        "size": pd.Categorical(["S", "L", "S"], ["S", "L"], ordered=True),
        "member": pd.array([True, False, None]),
        "day": pd.to_datetime(["2024-03-06", None, "1999-12-31"]).as_unit("us"),
        "seen": pd.to_datetime(["2024-03-06 14:30", None, "2024-07-01 00:00"]).as_unit("us"),
        "id": [1, 2, 3],
    }
    pd.testing.assert_frame_equal(read_table(R / name, sheet=sheet), pd.DataFrame(expected))


def test_row_names_and_matrices():
    assert read_table(R / "old.RData").loc["Datsun 710"].tolist() == [22.8, 2.32]
    grid = read_table(R / "several.RData", sheet="grid")
    assert grid.to_dict("list") == {"a": [1, 2], "b": [3, 4]}


def test_missing_and_text_are_obeyed():
    people = read_table(R / "people.rds", missing=[-99, "low"], text="id")
    assert (people["age"].count(), people["id"][0]) == (1, "1")
    assert list(people["level"].cat.categories) == ["mid", "high"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("several.RData", {}, "'people', 'cars', 'grid'.*sheet="),
        ("several.RData", {"sheet": "car"}, "Did you mean 'cars'"),
        ("unknown.RData", {"sheet": "big"}, "'id' .*integer64"),
        ("unknown.RData", {"sheet": "parts"}, "'day' .*POSIXlt"),
        ("unknown.RData", {"sheet": "lists"}, "'tags' .*list"),
        ("unknown.RData", {"sheet": "marked"}, "'q' .*spss"),
        ("unknown.RData", {"sheet": "twins"}, "named 'y'"),
        ("latin1.rds", {}, "encoding="),
        ("vector.rds", {}, "no data frame"),
        ("endless.rds", {}, "too large"),
        ("people.rds", {"header_row": 2}, "header_row="),
    ],
)
def test_refusals(name, options, message):
    with pytest.raises(StatkitError, match=message):
        read_table(R / name, **options)


@pytest.mark.parametrize("name", ["old.RData", "people.rds"])
def test_a_damaged_file(name):
    with pytest.raises(StatkitError, match="damaged"):
        read_table((R / name).read_bytes()[:60])


def test_matrix_columns_numbered_rows_and_time_series():
    odd = read_table(R / "odd.RData", sheet="odd")
    assert list(odd) == ["y", "g", "z", "m.1", "m.2"]
    assert odd.loc[1948].tolist() == [2, "NA", 0, 5, 8]
    assert read_table(R / "odd.RData", sheet="series").to_dict("list") == {"a": [1, 2], "b": [3, 4]}


def test_a_table_is_read_beside_those_that_are_refused():
    assert read_table(R / "unknown.RData", sheet="two")["x"].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("name", "encoding", "word"), [("cp949.rds", None, "서울"), ("latin1.rds", "cp1252", "Umeå")]
)
def test_texts_are_in_the_files_own_encoding_or_the_given_one(name, encoding, word):
    assert read_table(R / name, encoding=encoding).to_dict("list") == {word: [word], "text": [word]}
