"""Files as surveys, statistics offices and weather services export them."""

import datetime
import inspect
import io

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import statkit as sk
from statkit.base.errors import StatkitError, StatkitWarning
from statkit.data.problems import TableError
from statkit.data.spreadsheets import read_table
from tests.data.saving import ods, replaced, workbook, xls

NAN = np.nan
pytestmark = pytest.mark.filterwarnings("error")


def check(source, columns, index=None, **options):
    content = source.encode() if isinstance(source, str) else source
    assert_frame_equal(read_table(content, **options), pd.DataFrame(columns, index))


def pasted(source, **options):
    """Run the call that ends the refusal."""
    with pytest.raises(TableError) as refusal:
        read_table(source, **options)
    return eval(str(refusal.value).splitlines()[-1], {"sk": sk, "source": source})


def test_the_header_is_kept_above_a_fuller_row():
    columns = {"group": ["a", "b", "a"], "score": [NAN, 3, 4]}
    check(",group,score\nAda,a,NA\nBo,b,3\nCy,a,4", columns, ["Ada", "Bo", "Cy"])


@pytest.mark.parametrize(
    ("written", "columns"),
    [
        ("height weight\n170 60\n181 72", {"height": [170, 181], "weight": [60, 72]}),
        ("  x   g\n1.5   a \n 12   b\n", {"x": [1.5, 12], "g": ["a", "b"]}),
        ("x y\n1,5 2,5\n3,5 4,5\n", {"x": [1.5, 3.5], "y": [2.5, 4.5]}),
        ("lön (kr)\n28 500\n31 200\n", {"lön (kr)": [28500, 31200]}),
        ("vikt, kg\n1,5\n2,25\n", {"vikt, kg": [1.5, 2.25]}),
        ("full name\nAda L\nBo K\n", {"full name": ["Ada L", "Bo K"]}),
        (
            "지역,인구,면적\n지역,2020,2020\n가,9600,605",
            {"지역": ["가"], "인구 2020": [9600], "면적 2020": [605]},
        ),
        ("시점,2020,2021\n시점,남,남\n가,1,2", {"시점": ["가"], "2020 남": [1], "2021 남": [2]}),
        (
            ",2020,,2021,\nlän,m,k,m,k\nA,1,2,3,4",
            {"län": ["A"], "2020 m": [1], "2020 k": [2], "2021 m": [3], "2021 k": [4]},
        ),
        ("Q1,Q2\nHow old are you?,Town\n31,Lund\n45,Åre", {"Q1": [31, 45], "Q2": ["Lund", "Åre"]}),
        (
            "Q1,Q2\nAge?,Pay?\n{id:1},{id:2}\n31,2\n45,3\n50,4",
            {"Q1": [31, 45, 50], "Q2": [2, 3, 4]},
        ),
        ("vikt;längd\n(kg);(cm)\n60;170\n", {"vikt (kg)": [60], "längd (cm)": [170]}),
        ("Källa;SCB\n\nx;y\n1;2\n", {"x": [1], "y": [2]}),
        ("Q1,Q2\nTown?,Job?\nLund,a\n", {"Q1": ["Lund"], "Q2": ["a"]}),
        ("# made by hand, twice\nx,y\n1,2\n", {"x": [1], "y": [2]}),
        ("name\nRoom 1\nRoom 2\n", {"name": ["Room 1", "Room 2"]}),
        ("x,q\n2020.1,2020.1/4\n", {"x": [2020.1], "q": ["2020.1/4"]}),
        ("Rapport;2024\nx;y;z\n1;2;3\n", {"x": [1], "y": [2], "z": [3]}),
        ("x,y\n1,2\nx,y\n3,4\n", {"x": [1, 3], "y": [2, 4]}),
        ("g,a,b\n,1990,2012\nBo,1985,\n", {"g": [NAN, "Bo"], "a": [1990, 1985], "b": [2012, NAN]}),
        ("x,,y\n1,,2\n3,,\n", {"x": [1, 3], "y": [2, NAN]}),
        ("pris,y\n2020.05,1\n2020.50,2\n", {"pris": [2020.05, 2020.5], "y": [1, 2]}),
        ("läsår,y\n2010/11,1\n2011/12,2\n", {"läsår": ["2010/11", "2011/12"], "y": [1, 2]}),
        ("ålder,y\n15-19,1\n20-24,2\n", {"ålder": ["15-19", "20-24"], "y": [1, 2]}),
    ],
)
def test_layouts(written, columns):
    check(written, columns)


def test_spaces_separate_columns_and_the_other_reading_is_named():
    with pytest.warns(StatkitWarning, match="'60 170'.*sep=';'"):
        check("weight height\n60 170\n72 181", {"weight": [60, 72], "height": [170, 181]})
    check("net pay\n60 170\n72 181", {"net pay": [60170, 72181]}, sep=";")


def test_the_row_labels_of_write_table():
    check('"x" "y"\n"a" 1.125 2\n"b" 3 4\n', {"x": [1.125, 3], "y": [2, 4]}, ["a", "b"])


@pytest.mark.parametrize("rows", [3, 300])
@pytest.mark.parametrize("options", [{}, {"header_row": 7}])
def test_a_weather_export_with_notes_beside_its_first_rows(rows, options):
    written = (
        "Stationsnamn;Nummer;Nät;Mäthöjd\nStockholm;98210;SMHI;2.0\n\n"
        "Från;Till;Höjd;Latitud;Longitud\n1859-01-01;2024-01-01;44.0;59.3;18.0\n\n"
        "Tid;Temperatur;Kvalitet;Vind;;Tidsutsnitt:\n07:00;1.5;G;2;;Kontrollerade data\n"
    ) + "07:00;1.5;G;2\n" * (rows - 1)
    check(
        written, {"Tid": "07:00", "Temperatur": [1.5] * rows, "Kvalitet": "G", "Vind": 2}, **options
    )


@pytest.mark.parametrize("repeats", [1, 150])
@pytest.mark.parametrize("code", [-99, -99.0, "-99", "−99,0"])
@pytest.mark.parametrize("spelling", ["-99", "-99.0", "-99,0", "−99,00"])
def test_a_missing_code_is_matched_by_value(spelling, code, repeats):
    written = "x;y\n" + f"{spelling};1\n99;1\n" * repeats
    check(written, {"x": [NAN, 99] * repeats, "y": 1}, missing=[code])


@pytest.mark.parametrize("label", ["Riket", "00 Riket", "Hela riket", "Totalt antal", "합계(명)"])
def test_a_total_is_noticed_behind_a_code(label):
    with pytest.warns(StatkitWarning, match="Row 2 .* total"):
        read_table(f"region,n\n{label},30\n01 A,10\n03 B,20".encode())
    assert pasted(f"kod,region,n\n01,A,10\n03,B,20\n00,{label},30".encode())["n"].sum() == 30


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2020.09|2020.10", "2020-09-01|2020-10-01"),
        ("2020.9|2020.10", "2020-09-01|2020-10-01"),
        ("2020.09|2020.1|2020.11", "2020-09-01|2020-10-01|2020-11-01"),
        ("2021.01|2020.12|2021.01|2020.12", "2021-01-01|2020-12-01|2021-01-01|2020-12-01"),
        ("2020M09|2020M10", "2020-09-01|2020-10-01"),
        ("2024년 03월 06일|2024년 3월 7일", "2024-03-06|2024-03-07"),
        ("25 Jan 2024|6 maj 2024|Oct 3, 2024", "2024-01-25|2024-05-06|2024-10-03"),
        ("25/12/2017|01/02/2018", "2017-12-25|2018-02-01"),
        ("12/25/2017 12:05 AM|1/2/2018 1:05:09 PM", "2017-12-25 00:05|2018-01-02 13:05:09"),
        ("2024. 3. 6 오후 12:30:00|2024. 3. 6 오전 9:00:00", "2024-03-06 12:30|2024-03-06 09:00"),
    ],
)
def test_dates(written, expected):
    table = read_table(("day;y\n" + written.replace("|", ";1\n") + ";1\n").encode())
    assert table["day"].tolist() == [pd.Timestamp(day) for day in expected.split("|")]


def test_months_stay_months_in_a_long_file_and_in_a_workbook():
    months = pd.date_range("1990-01", periods=300, freq="MS")
    written = "month,y\n" + "".join(f"{month:%Y.%m},1\n" for month in months)
    stored = workbook(a=[["month"], *([float(f"{month:%Y.%m}")] for month in months)])
    for content in written.encode(), stored:
        assert read_table(content)["month"].tolist() == months.tolist()
        assert read_table(content, numbers="month")["month"][9] == 1990.1


def column(values, sep=";"):
    return f"x{sep}y\n{values.replace('|', f'{sep}1{chr(10)}')}{sep}1\n".encode()


@pytest.mark.parametrize(
    "written",
    [
        "2010.05",
        "2010.05|1999.10|2005.03",
        "2010.07|2010.05|2010.06",
        "2010.05|2010.06|2010.05|2010.07",
        "|".join(f"{1990 + 7 * i % 30}.{1 + 5 * i % 12:02}" for i in range(300)),
    ],
    ids=range(5),
)
def test_numbers_in_no_order_are_not_taken_for_months(written):
    numbers = [float(value) for value in written.split("|")]
    for content in column(written), workbook(a=[["x"], *([n] for n in numbers)]):
        with pytest.raises(TableError, match=r"numbers=\['x'\].*dates='ymd'"):
            read_table(content)
        assert pasted(content)["x"].tolist() == numbers
        assert read_table(content, dates="ymd")["x"][0] == pd.Timestamp(
            written[:7].replace(".", "-")
        )


def test_a_few_sorted_months_with_gaps_are_offered_as_months():
    assert pasted(column("2020.03|2020.10|2021.01"))["x"].dt.month.tolist() == [3, 10, 1]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2020.1|2020.2|2021.1", [2020.1, 2020.2, 2021.1]),
        ("2010,05|2010,06", [2010.05, 2010.06]),
        ("1200.05|1200.06", [1200.05, 1200.06]),
        ("2010.05|2011", [2010.05, 2011]),
        ("20240102|20240103", [20240102, 20240103]),
        ("1.2.3|1.10.12", None),
        ("4711-01|4711-02", None),
        ("19900101-1234|19851231-5678", None),
        ("010-1234-5678|02-123-4567", None),
        ("3/4|1/2", None),
        ("|".join(map(str, range(1000, 1300))) + "|0114", None),
        ("1,234|12,5", [1.234, 12.5]),
        ("1,234|1,234.5", [1234, 1234.5]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_only_looks_like_something_else(written, expected):
    assert read_table(column(written))["x"].tolist() == (expected or written.split("|"))


def test_day_and_month_in_doubt():
    with pytest.raises(StatkitError, match=r"'01/02/2024' in row 2.*dates='mdy'"):
        read_table(content := b"day,y\n01/02/2024,1\n")
    assert read_table(content, dates="mdy")["day"][0] == pd.Timestamp(2024, 1, 2)
    assert read_table(b"day,y\n01/02/24,1\n", dates="dmy")["day"][0] == pd.Timestamp(2024, 2, 1)


@pytest.mark.parametrize("number_format", [*range(27, 37), *range(50, 59)])
def test_east_asian_date_formats(number_format):
    content = workbook(
        a=[["day"], [45352]], change=lambda s: setattr(s["A2"], "number_format", "mm-dd-yy")
    )
    content = replaced(content, b'numFmtId="14"', b'numFmtId="%d"' % number_format)
    assert read_table(content)["day"].tolist() == [pd.Timestamp(2024, 3, 1)]


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("똠방", "cp949"),
        ("Umeå", "mac_roman"),
        ("ålder", "mac_roman"),
        ("Temperature(°C) and dew point(°C)", "cp1252"),
    ],
)
def test_rare_letters(word, encoding):
    check(f"{word},y\n1,2\n".encode(encoding), {word: [1], "y": [2]})


@pytest.mark.parametrize(
    ("header", "row", "encoding"),
    [
        ("날짜,도시,기온", "2024-01-02,108,1.5\n", "cp949"),
        ("år,civilstånd,lön", "2004,Never Married,75.5\n", "cp1252"),
        ("id,age,pay", "1,20–24,2.5\n", "cp1252"),
        ("id,town,pay", "1,Lund,2\u00a0500\n", "cp1252"),
    ],
)
def test_a_few_letters_among_many_rows(header, row, encoding):
    written = f"{header}\n{row * 600}"
    assert_frame_equal(read_table(written.encode(encoding)), read_table(written.encode()))


def test_short_files_in_utf_16_and_windows_1252():
    check("키\t시간\n171\t3".encode("utf-16"), {"키": [171], "시간": [3]})
    names = {"ID": ["ake"], "First_name": ["Åke"], "Last_name": ["Sjöö"]}
    check("ID;First_name;Last_name\nake;Åke;Sjöö".encode("cp1252"), names, text=True)


def test_a_formula_without_a_saved_value_is_named():
    content = workbook(a=[["x", "y"], [1, "=2*A2"], [2, "=2*A3"]])
    with pytest.raises(StatkitError, match=r"'y' has .* in row 2.*formula with no saved value"):
        read_table(content)
    assert pasted(content)["y"].isna().all()
    check(replaced(content, b"</f>(<v ?/>|<v></v>)", b"</f><v>7</v>"), {"x": [1, 2], "y": [7, 7]})


def test_a_merged_label_fills_every_row():
    rows = [["g", "y"], ["a", 1], ["", 2], ["b", 3]]
    cell = b'office:value-type="string"><text:p>a<'
    for content in (
        workbook(a=rows, change=lambda sheet: sheet.merge_cells("A2:A3")),
        xls(rows, merged=[(1, 2, 0, 0)]),
        replaced(ods(rows), cell, b'table:number-rows-spanned="2" ' + cell),
    ):
        check(content, {"g": ["a", "a", "b"], "y": [1, 2, 3]})


def test_a_line_break_in_a_header_is_a_space():
    check(workbook(a=[["net_x000D_\npay"], [1]]), {"net pay": [1]})


def test_a_formatted_empty_cell_far_away_is_ignored():
    content = workbook(
        a=[["x"], [1], [2]], change=lambda s: setattr(s["XFD900000"], "number_format", "0.0")
    )
    check(content, {"x": [1, 2]})


def test_one_message_lists_every_problem_and_ends_in_a_call(tmp_path):
    rows = [
        ["g", *"abcd"],
        ["-", 1, 2, 3, 4],
        ["+", *"----"],
        ["+", 5, 6, 7, 8],
        ["Summa", 6, 8, 10, 12],
    ]
    (path := tmp_path / "år's.xlsx").write_bytes(workbook(info=[["About"], ["it"]], data=rows))
    with pytest.raises(TableError) as refusal:
        read_table(path)
    problems = refusal.value.problems
    assert [p.column or p.choices for p in problems] == [["info", "data"], [4, 5], *"abcd"]
    assert refusal.value.arguments == {
        "sheet": "data",
        "last_row": 4,
        "missing": {n: ["-"] for n in "abcd"},
    }
    expected = {"g": ["-", "+", "+"]} | {n: [i, NAN, i + 4] for i, n in enumerate("abcd", 1)}
    assert_frame_equal(pasted(path), pd.DataFrame(expected))
    assert pasted(io.BytesIO(path.read_bytes()), missing=[8])["d"].count() == 1


@pytest.mark.parametrize(
    ("written", "columns"),
    [
        ("1,2\n3,4\n", {"x1": [1, 3], "x2": [2, 4]}),
        ("län,2020\nA,4\n", {"län": ["A"], "2020": [4]}),
        ("x,x,\n1,2,3\n", {"x": [1], "x_2": [2], "x_3": [3]}),
        ("g,,y\nAda,a,NA\nBo,b,3\n", {"g": ["Ada", "Bo"], "x_2": ["a", "b"], "y": [NAN, 3]}),
        ("x;y\n12,5 %;1 200 kr\n-;900 kr\n", {"x": [12.5, NAN], "y": [1200, 900]}),
        ("x,y\n1천원,1\n2만원,2\n", {"x": ["1천원", "2만원"], "y": [1, 2]}),
        (
            "x;y\n114 55;1.234\n752 36;1.234.567\n",
            {"x": ["114 55", "752 36"], "y": [1234, 1234567]},
        ),
        ("x,y\nEU,Lund\nNA,NA\n", {"x": ["EU", "NA"], "y": ["Lund", NAN]}),
        ('x,y\n"1,200",?\n"2,500",3\n', {"x": [1200, 2500], "y": [NAN, 3]}),
        ("x,y\n2024-03-01,1\n-,2\n", {"x": [datetime.datetime(2024, 3, 1), None], "y": [1, 2]}),
    ],
)
def test_the_offered_call_works(written, columns):
    assert_frame_equal(pasted(written.encode()), pd.DataFrame(columns))


@pytest.mark.parametrize("row", ["Ada,sick,absent", "Ada,(none),2", "Ada,?,?"])
def test_a_first_row_of_words_is_not_taken_into_the_header_in_silence(row):
    with pytest.raises(TableError):
        read_table(f"name,a,b\n{row}\nBo,3,4\nCy,4,5\n".encode())


def test_names_do_not_turn_a_header_into_data():
    assert pasted(b"x,y\n1,2\n", names=["a", "b"]).to_dict("list") == {"a": [1], "b": [2]}


@pytest.mark.parametrize("cell", ["007", "1.50", "TRUE"])
def test_a_repeated_cell_is_kept_as_written(cell):
    check("id,y\n" + f"{cell},1\n" * 300, {"id": [cell] * 300, "y": 1}, text="id")


def test_every_column_can_be_kept_as_text():
    check("id;mark\n0012;-\n13;2,5\n", {"id": ["0012", "13"], "mark": ["-", "2,5"]}, text=True)


@pytest.mark.parametrize("value", [object(), [[1]], -1.5j, {"x": {}}, False])
@pytest.mark.parametrize("name", list(inspect.signature(read_table).parameters)[1:])
def test_a_senseless_value_is_refused_by_name(name, value):
    with pytest.raises(StatkitError, match=name):
        read_table(b"x,y\n1,2\n", **{name: value})


@pytest.mark.parametrize("options", [{"sep": ";"}, {"encoding": "cp949"}, {"names": ["a", "b"]}])
def test_an_argument_that_cannot_be_obeyed_is_refused(options):
    with pytest.raises(StatkitError, match=f"{min(options)}="):
        read_table(workbook(a=[["x"], [1]]), **options)
    with pytest.raises(StatkitError, match="sheet="):
        read_table(b"x\n1\n", sheet="a")


@pytest.mark.parametrize("label", ["totalt", "totalt ålder", "소계"])
def test_totals_within_groups_are_named(label):
    rows = f"A;män;10\nA;{label};10\nB;{label};1\nB;män;1\n"
    with pytest.warns(StatkitWarning, match="Row 3"):
        read_table(f"län;kön;n\n{rows}".encode())
    read_table(f"län;nivå;n\n{rows.replace(label, 'medel')}".encode())


@pytest.mark.parametrize("label", ["Hela landet", "Samtliga län", "Summa Norden"])
def test_a_total_may_say_what_of(label):
    assert len(pasted(f"län;n\nA;10\nB;20\n{label};30\n".encode())) == 2


def test_years_over_unnamed_labels_stay_the_header():
    rows = [["0114", "Väsby", "män", 10, 11], [None, None, "kvinnor", 12, 13]]
    content = workbook(a=[["Folkmängd"], [], [None, None, None, "2021", "2022"], *rows])
    assert pasted(content)["2022"].tolist() == [11, 13]


def test_a_time_with_full_stops():
    check("t,y\n2024-03-05 10.11.12,1\n", {"t": [pd.Timestamp("2024-03-05 10:11:12")], "y": [1]})


@pytest.mark.parametrize("terms", ["2022-1|2022-2", "2022/1|2022/4", "2022-01|2022-02|2023-01"])
def test_terms_are_no_months_unless_one_says_so(terms):
    assert read_table(column(terms))["x"].tolist() == terms.split("|")
    assert read_table(column(terms), dates="ymd")["x"][0] == pd.Timestamp(2022, 1, 1)


@pytest.mark.parametrize(("before", "last"), [(1, "08.30"), (300, "08.30"), (1, "008.3")])
def test_a_clock_time_or_a_code_is_no_number_unless_one_says_so(before, last):
    content = column("10.15|" * before + last)
    assert pasted(content)["x"].iloc[-1] == last
    assert read_table(content, numbers="x")["x"].iloc[-1] == 8.3


@pytest.mark.parametrize("repeats", [1, 300])
@pytest.mark.parametrize(
    ("day", "order"), [(20231001, "ymd"), (202310, "ymd"), ("01102023", "dmy")]
)
def test_dates_without_separators_obey_the_order(day, order, repeats):
    rows = [["day", "pay"], *[[day, 35000000]] * repeats]
    for content in "\n".join(f"{a},{b}" for a, b in rows).encode(), workbook(a=rows):
        expected = {"day": [datetime.datetime(2023, 10, 1)] * repeats, "pay": 35000000}
        check(content, expected, dates=order)


@pytest.mark.parametrize("first", ["2024-01-0", "202", "2024. 1. "])
def test_a_total_above_dates_or_years_only_warns(first):
    written = f"날짜,지점,기온\n전체,평균,38\n{first}1,서울,3\n{first}2,부산,4\n"
    with pytest.warns(StatkitWarning, match="Row 2 .'전체'"):
        assert read_table(written.encode())["기온"].tolist() == [38, 3, 4]


@pytest.mark.parametrize(
    "header",
    [
        "Rang,,Kommun,Folk,\n2020,2019,,2020,2019",
        "Rang,Rang,Kommun,Folk,Folk\n2020,2019,,2020,2019",
    ],
)
def test_years_join_the_names_above_them(header):
    columns = {
        "Rang 2020": 83,
        "Rang 2019": 84,
        "Kommun": ["Aby"],
        "Folk 2020": 31,
        "Folk 2019": 30,
    }
    check(f"{header}\n83,84,Aby,31,30", columns)


def test_other_numbers_under_spanning_names_are_offered_as_names():
    table = pasted(b"Kommun,Kvartal,\n,1,2\nAby,31,30\nBro,5,6")
    assert table.to_dict("list") == {
        "Kommun": ["Aby", "Bro"],
        "Kvartal 1": [31, 5],
        "Kvartal 2": [30, 6],
    }


@pytest.mark.parametrize("labels", [["0 år", "1 år"], [2020, 2021]])
def test_a_label_that_is_written_once_is_named(labels):
    a, b = labels
    rows = [["län", "g", "kön", "n"], ["A", a, "m", 58], ["", "", "k", 55], ["", b, "m", 59]]
    rows += [["", "", "k", 56], ["B", a, "m", 7], ["", "", "k", 8]]
    for content in "\n".join(",".join(map(str, row)) for row in rows).encode(), workbook(a=rows):
        filled = {"län": [*"AAAABB"], "g": [a, a, b, b, a, a]}
        assert_frame_equal(pasted(content)[["län", "g"]], pd.DataFrame(filled))
        assert read_table(content, fill=[])["g"].count() == 3
