import datetime
import io
import random
import zipfile

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from statkit.base.errors import StatkitError, StatkitWarning, held_warnings
from statkit.base.language import set_language
from statkit.base.limits import MAX_FILE_BYTES
from statkit.data import delimited
from statkit.data.spreadsheets import read_table
from tests.data.saving import workbook

NAN = np.nan
pytestmark = pytest.mark.filterwarnings("error")


def read(written, **options):
    return read_table(written.encode(), **options)


@pytest.mark.parametrize(
    ("written", "columns"),
    [
        ("sep=;\nx;y\n1,5;2\n", {"x": [1.5], "y": [2]}),
        ("vikt\n1,5\n2\n3,25\n", {"vikt": [1.5, 2, 3.25]}),
        ("vikt, kg;längd, m\n1,5;2,5\n", {"vikt, kg": [1.5], "längd, m": [2.5]}),
        ("x;y\n1\u00a0234,5;−2\u202f000\n", {"x": [1234.5], "y": [-2000]}),
        ("x;y\n1.234,5;1,5E-03\n", {"x": [1234.5], "y": [0.0015]}),
        ("x;y\n1,234;2,5\n", {"x": [1.234], "y": [2.5]}),
        ("x;y\n0,234;1\n", {"x": [0.234], "y": [1]}),
        ("x,y\n1.234,2\n", {"x": [1.234], "y": [2]}),
        ('x,y\n"1,5",2\n', {"x": [1.5], "y": [2]}),
        ('월급,상여\n"1,234,567","5,000"\n', {"월급": [1234567], "상여": [5000]}),
        ("월급\t키\n52,000\t172.5\n", {"월급": [52000], "키": [172.5]}),
        ("x;y\nNA;1\n..;2\n;3\n4;5\n", {"x": [NAN, NAN, NAN, 4], "y": [1, 2, 3, 5]}),
        ("g,y\nNone,1\nSome,2\n", {"g": ["None", "Some"], "y": [1, 2]}),
        ("kod,y\n007,1\n113,2\n", {"kod": ["007", "113"], "y": [1, 2]}),
        ("id,y\n12345678901234567891,1\n", {"id": ["12345678901234567891"], "y": [1]}),
        ("b;y\nSANT;1\nFALSKT;2\n", {"b": [True, False], "y": [1, 2]}),
        ("학년,y\n1학년,1\n2학년,2\n", {"학년": ["1학년", "2학년"], "y": [1, 2]}),
        ('" a\nb ";;c;\n;;;\n 1 ;; x ;\n\n', {"a b": [1], "c": ["x"]}),
        ("Löner, 2024\nKälla;SCB\n\nx;y;z\n1;2;3\n", {"x": [1], "y": [2], "z": [3]}),
        ("x,y\r1,2\r", {"x": [1], "y": [2]}),
    ],
)
def test_reads(written, columns):
    assert_frame_equal(read(written), pd.DataFrame(columns))


@pytest.mark.parametrize(
    ("written", "message", "options", "x"),
    [
        ("x;y\n1,234;2\n", "'x' has '1,234' in row 2.*decimal=", {"decimal": ","}, [1.234]),
        ('x,y\n"1,234",2\n', "'1,234'.*decimal=", {"decimal": "."}, [1234]),
        ("x\ty\n1.234\t2\n", "'1.234'.*decimal=", {"decimal": "."}, [1.234]),
        ("x;y\n1.234;2,5\n", "'1.234'.*decimal=", {"decimal": ","}, [1234]),
        ("x;y\n1,5;1\n2.5;2\n", "'1,5' in row 2.*text=", {"text": "x"}, ["1,5", "2.5"]),
        ("x;y\n1;1\n-;2\n", r"'-' in row 3.*missing=", {"missing": "-"}, [1, NAN]),
        ("x;y\n1;1\n4+;2\n", r"text=\['x'\]", {"text": ["x"]}, ["1", "4+"]),
        ("x;y\n12,5 %;1\n", "without units", {"text": ["x"]}, ["12,5 %"]),
        ('x,y\n"1,200원",1\n', "without units", {"text": ["x"]}, ["1,200원"]),
        ("x,y\nEU,1\nNA,2\n", "'NA' in row 3.*text=", {"text": ["x"]}, ["EU", "NA"]),
        ("x,y\nEU,1\nNA,2\n", "missing=", {"missing": ["NA"]}, ["EU", NAN]),
        ("x;2020\nUmeå;1\n", "header_row=1", {"header_row": 1}, ["Umeå"]),
        ("Källa;SCB\nx;y\n1;2\n", "header_row=", {"header_row": 2}, [1]),
        ("x;y\n1;2\n\nKälla: SCB\n", "Row 4.*last_row=2", {"last_row": 2}, [1]),
        ("x;y\nBo;2\nEva;\n", "last_row=3 to read", {"last_row": 3}, ["Bo", "Eva"]),
        ("x,y\n서울,2\n합 계,2\n", "Row 3.*last_row=2", {"last_row": 2}, ["서울"]),
        ("x\n1\n2\n3\n4\n10\n", "Row 6.*last_row=5", {"last_row": 5}, [1, 2, 3, 4]),
    ],
)
def test_what_is_ambiguous_is_refused_until_an_argument_settles_it(written, message, options, x):
    with pytest.raises(StatkitError, match=message):
        read(written)
    assert_frame_equal(read(written, **options)[["x"]], pd.DataFrame({"x": x}))


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"", {}, "no rows"),
        (b"x,y\n,\n", {}, "no rows"),
        (b"x,y\n1,2\n", {"header_row": 9}, "no rows"),
        (b"x,y\n1,2\n", {"header_row": 0}, "header_row must"),
        (b"1,2,3\n4,5,6\n", {}, "should name the columns"),
        (b"x,x \n1,2\n", {}, "named 'x'"),
        (b"x,,z\n1,2,3\n", {}, "Column 2 has '2' in row 2"),
        (b"x,y\n1,2\n1,2,5\n", {}, "Column 3 has '5' in row 3"),
        (b"x,y,z\n1,2\n1,2,3\n", {}, "Row 2 has fewer"),
        (b'x,y\n1,"a\n2,b\n', {}, "Row 2 has a quotation"),
        (b"x,y\n0,1\n0,1\n0,1\n1,1\n?,1\nx,1\n??,1\n", {}, r"'\?' in row 6"),
        (b"x;y\n1,5;2\n", {"decimal": "."}, "'1,5' in row 2"),
        (b"x,y\n1,2\n", {"decimal": ";"}, "decimal cannot"),
        (b"x,y\n1,2\n", {"sep": ",,"}, "sep cannot"),
        (b"lon,y\n1,2\n", {"text": ["Lon"]}, "Did you mean 'lon'"),
        (b"\xe5r,y\n1,2\n", {"encoding": "utf-8"}, "encoding 'utf-8'"),
        (b"x,y\n1,2\n", {"encoding": "svenska"}, "encoding cannot be 'svenska'"),
        (bytes.fromhex("d0cf11e0a1b11ae1") + bytes(500), {}, "save it as xlsx"),
        ("x,y\nUme\ufffd,2\n".encode(), {}, "save it as xlsx"),
        (b"<html><table><tr><td>1,5</td></tr>\n</table>", {}, "save it as xlsx"),
        (workbook(a=[["x"], [1]])[:-50], {}, "save it as xlsx"),
        (workbook(a=[]), {}, "no rows"),
        (workbook(a=[["x"], [1.5], ["#DIV/0!"]]), {}, "'#DIV/0!' in row 3"),
        (workbook(a=[["x"], [1.5], [datetime.date(2024, 5, 1)]]), {}, "'2024-05-01.* row 3"),
        (pd.DataFrame(), {}, "not a DataFrame"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(content, options, message):
    with pytest.raises(StatkitError, match=message):
        read_table(content, **options)


@pytest.mark.parametrize(("language", "words"), [("sv", "på rad 2"), ("ko", "2행")])
def test_refusals_follow_the_language(language, words):
    set_language(language)
    with pytest.raises(StatkitError, match=words):
        read("x;y\n1,234;2\n")


@pytest.mark.parametrize(
    ("place", "encoding"),
    [("Umeå", "utf-8"), ("Umeå", "cp1252"), ("Åre", "cp1252")],
)
def test_the_only_letter_that_shows_the_encoding_may_come_last(place, encoding):
    written = "x;g\n" + f"1;{'a' * 100}\n" * 3000 + f"2;{place}\n"
    assert read_table(written.encode(encoding))["g"].iloc[-1] == place


def test_a_given_encoding_is_used():
    assert list(read_table("똠방,y\n1,2\n".encode("cp949"), encoding="cp949")) == ["똠방", "y"]


def test_a_total_among_the_rows_warns():
    with pytest.warns(StatkitWarning, match="Row 2 .'전국'"):
        assert len(read("지역,y\n전국,3\n서울,1\n부산,2\n")) == 3


def test_a_first_column_without_a_name_labels_the_rows():
    assert_frame_equal(read('"","x","y"\n"a",1,2\n'), pd.DataFrame({"x": 1, "y": 2}, index=["a"]))


def test_dates_that_start_with_the_year_are_dates():
    days = read("dag,y\n2024-01-02,1\n2024. 1. 3.,2\n,3\n")["dag"]
    assert days.tolist() == [pd.Timestamp(2024, 1, 2), pd.Timestamp(2024, 1, 3), pd.NaT]


def test_workbooks_may_hold_numbers_as_text():
    rows = [["Titel"], [], ["x", "y", "kod"], [1.234, 1, "007"], ["2,5", "-99", "010"]]
    expected = pd.DataFrame({"x": [1.234, 2.5], "y": [1, NAN], "kod": ["007", "010"]})
    assert_frame_equal(read_table(workbook(tom=[], data=rows), missing=[-99]), expected)


def test_one_of_several_sheets_must_be_chosen():
    content = workbook(vår=[["x"], [1]], höst=[["x"], [2]])
    with pytest.raises(StatkitError, match=r"'vår', 'höst'.*sheet="):
        read_table(content)
    with pytest.raises(StatkitError, match="Did you mean 'höst'"):
        read_table(content, sheet="host")
    assert read_table(content, sheet="höst")["x"].tolist() == [2]


def test_paths_uploads_and_open_files(tmp_path):
    path = tmp_path / "löner.csv"
    path.write_bytes(content := "år;lön\n1;2\n".encode("cp1252"))
    with path.open("rb") as binary, path.open(encoding="utf-8") as text:
        for source in (path, str(path), memoryview(content), binary, text):
            assert read_table(source).to_dict("list") == {"år": [1], "lön": [2]}
    with pytest.raises(StatkitError, match="Did you mean"):
        read_table(tmp_path / "loner.csv")
    with pytest.raises(StatkitError, match="Cannot open a file"):
        read_table(tmp_path)


def test_what_is_too_large_is_refused(tmp_path):
    with (huge := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    packed = io.BytesIO(workbook(a=[["x"], [1]]))
    with zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.write(huge, "xl/media/image1.bmp")
    far_corner = workbook(a=[{"XFD": 1}] + [[]] * 1000 + [[1]])
    one_long_row = b"x,y\n" * 5000 + b"," * 5000
    for source in (huge, packed.getvalue(), far_corner, one_long_row):
        with pytest.raises(StatkitError, match="too large"):
            read_table(source)


def outcome(written):
    try:
        return read(written)
    except StatkitError as refusal:
        return str(refusal)[:12]


@pytest.mark.parametrize("position", [250, 300])
@pytest.mark.parametrize(
    "odd",
    [
        *("1;2,5;a", "1;;a", "NA;2,5; a ", "1;2,5;", "1;2,5;NA", "1,5;2;a", "1;1,234;a", ";;a"),
        *("", ";;", "1;2,5", "1;2,5;a;b", "007;2,5;a", "1;2.5;a", "1;1.234;a", "1 000;−2;a"),
        *("1;inf;a", "TRUE;2;a", "12345678901234567;2;a", "Källa;;", '1;2;"a', "1;-;a"),
        *("NA;NA;", "Källa;NA;", '1;2;"a\nb"', "x;y;g", "1e3;2;a", "+1; 2,5 ;a", "1;Infinity;a"),
    ],
)
def test_leaving_the_numbers_to_pandas_changes_nothing(odd, position, monkeypatch):
    lines = [f"{i};{i},5;{'ab'[i % 2]}" for i in range(300)]
    lines.insert(position, odd)
    written = "\n".join(["x;y;g", *lines, ""])
    quick = outcome(written)
    monkeypatch.setattr(delimited, "plain_numbers", lambda *_: (None, {}))
    careful = outcome(written)
    if isinstance(careful, str):
        assert quick == careful
    else:
        assert_frame_equal(quick, careful)


def test_pandas_converts_the_numbers_of_a_long_file_with_a_title_and_quotes(monkeypatch):
    parsed, read_csv = [], pd.read_csv
    monkeypatch.setattr(
        pd, "read_csv", lambda *a, **k: parsed.append(read_csv(*a, **k)) or parsed[0]
    )
    assert read('Titel\n\n"x";"g"\n' + '1,5;"a"\nNA;"b"\n' * 150)["x"].sum() == 225
    assert [cells[0].dtype for cells in parsed] == [float]


@pytest.mark.parametrize("odd", [" P1 ", "A\u030a1", "NA", "Summa", ""])
def test_a_long_column_of_ids_is_looked_at_like_a_short_one(odd, tmp_path):
    def told(count):
        lines = [f"P{i},{i % 7},2024-01-01 00:00:00.{i:06}" for i in range(count)]
        lines[300] = f"{odd},1,"
        (path := tmp_path / "ids.csv").write_bytes("\n".join(["Ids", "id,y,t", *lines]).encode())
        with held_warnings() as warnings:
            try:
                table = read_table(path)[:400]
            except StatkitError as refusal:
                return str(refusal)
        return table.to_csv(), table.dtypes.tolist(), [str(each) for each in warnings]

    assert told(10_100) == told(400)


def test_any_text_gives_a_table_or_a_refusal():
    pick = random.Random(0)
    pieces = [
        *';;;,,\t\n\n\n\r" .-−eå나',
        "1",
        "234",
        "0",
        "NA",
        "x",
        "TRUE",
        "2024-13-01",
    ]
    results = [
        outcome(pick.choice(["", "x;y\n"]) + "".join(pick.choices(pieces, k=pick.randint(0, 14))))
        for _ in range(400)
    ]
    assert {type(result) for result in results} == {str, pd.DataFrame}


def test_a_code_for_missing_can_belong_to_one_column():
    content = b"age;wage\n99;80\n31;99\n"
    table = read_table(content, missing={"age": 99})
    assert table.isna().to_numpy().tolist() == [[True, False], [False, False]]
    with pytest.raises(StatkitError, match="Did you mean 'age'"):
        read_table(content, missing={"Age": [99]})
