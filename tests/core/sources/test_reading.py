"""A file as people really save it gives the clean file's result, or a message that names the setting."""

import csv
import gzip
import io
import json
from datetime import date, timedelta

import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import fairquality as fq
from support import REGISTER, audit, gap, one, values

HEADER = ["group", "amount", "day", "hired"]
ROWS = [
    [["Zoë", "Al", "Mr, X"][i % 3], 900.5 + 25 * i, date(2024, 1, 5) + timedelta(3 * i), int(i % 5 < 2)]
    for i in range(30)
]
CATALOG = {
    "data": {"prediction": "hired", "columns": {"day": {"type": "date"}}},
    "checks": [
        {"measure": "independence", "by": "group"},
        {"measure": "Con-I-6", "rule": "amount >= 1200.5"},
        {"measure": "Con-I-6", "rule": "day < '2024-02-03'"},
        {"measure": "Com-I-1"},
    ],
}


def facts(source, **read):
    found = fq.audit(source, CATALOG, read=read, plugins=REGISTER)
    return found.data.rows, len(found.data.columns), values(found.results[0]), [r.value for r in found.results[1:]]


CLEAN = (30, 4, {"Al": 0.4, "Mr, X": 0.4, "Zoë": 0.4}, [18 / 30, 10 / 30, 1])


def text(header=HEADER, above=(), below=(), number=str, day=str, rows=ROWS, **dialect):
    file = io.StringIO()
    body = [[row[0], number(row[1]), day(row[2]), *row[3:]] if any(row) else row for row in rows]
    csv.writer(file, **{"lineterminator": "\n"} | dialect).writerows(
        [*above, *([header] if header else []), *body, *below]
    )
    return file.getvalue()


def dates(form):
    return text(day=lambda day: day.strftime(form))


def european(number):
    return f"{number:,.2f}".translate(str.maketrans(",.", ".,"))


def indexed(name):
    return "\n".join(f"{index - 1 if index else name},{line}" for index, line in enumerate(text().splitlines()))


SAME = {
    "clean": text(),
    **{f"separator {mark!r}": text(delimiter=mark) for mark in ";\t|"},
    **{f"line end {end!r}": text(lineterminator=end) for end in ("\r\n", "\r")},
    **{name: text().encode(name) for name in ("utf-8-sig", "cp1252", "utf-16", "utf-16-le")},
    "gzip": gzip.compress(text().encode()),
    "all quoted": text(quoting=csv.QUOTE_ALL),
    "spaces after commas": text(delimiter="|").replace("Mr, X", '"Mr, X"').replace("|", ", "),
    "no last line end": text().rstrip(),
    "decimal commas": text(delimiter=";", number=lambda n: str(n).replace(".", ",")),
    "European thousands": text(delimiter=";", number=european),
    "English thousands": text(number=lambda n: f"{n:,}"),
    **{form: dates(form) for form in ("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d %b %Y", "%B %d, %Y", "%Y%m%d")},
    **{form: dates(form) for form in ("%Y-%m-%dT%H:%M:%SZ", "%m/%d/%Y %I:%M %p", "%Y/%m/%d %H:%M")},
    "day numbers": text(day=lambda day: (day - date(1899, 12, 30)).days),
    "title": text(above=[["Hiring, 2024"], []]),
    "padded title": text(above=[["Hiring", "", "", ""], [""] * 4]),
    "title with cells": text(above=[["Exported", "2024-05-01"], ["By", "HR"]]),
    "sep line": "sep=;\n" + text(delimiter=";"),
    "empty rows": text(rows=[[], *ROWS[:9], [], [""] * 4, *ROWS[9:], [""] * 4, []]),
    "trailing separators": text().replace("\n", ",\n"),
    "trailing separators below the header": text().replace("\n", ",\n").replace(",\n", "\n", 1),
    "index": indexed(""),
    "pandas index": indexed("Unnamed: 0"),
    "header case": text(header=["Group", " AMOUNT", "Day ", "Hired"]),
    "equal columns": text(header=[*HEADER, "hired"], rows=[[*row, row[3]] for row in ROWS]),
}


@pytest.mark.parametrize("form", SAME)
def test_forms_of_a_text_file(write, form):
    assert facts(write("d[1].csv", SAME[form])) == CLEAN


AMBIGUOUS = {
    "no header": (text(header=None), "names", {"names": HEADER}),
    "two headers": (text(above=[["X1", "X2", "X3", "Y"]]), "header_row", {"header_row": 2}),
    "units": (text(header=None, above=[HEADER, ["-", "EUR", "-", "-"]]), "first_row", {"first_row": 3}),
    "totals": (text(below=[["Total", 37890, "", 12]]), "footer_rows: 1", {"footer_rows": 1}),
    "footnote": (text(below=[[], ["Source: our records", "", "", ""]]), "footer_rows: 1", {"footer_rows": 1}),
    "short footnote": (text(below=[["End"]]), "Line 32.*footer_rows", {"footer_rows": 1}),
}


@pytest.mark.parametrize("form", AMBIGUOUS)
def test_ambiguous_forms_name_the_setting(write, form):
    content, message, read = AMBIGUOUS[form]
    with pytest.raises(fq.InputError, match=message):
        facts(write("t.csv", content))
    assert facts(write("t.csv", content), **read) == CLEAN


def test_day_or_month_first(write):
    rule, lines = {"rule": "d < '2024-02-01'"}, "d,n\n" + "01/02/2024,1\n" * 3000
    with pytest.raises(fq.InputError, match="day_first"):
        one(write("t.csv", lines), "Con-I-6", **rule)
    assert one(write("t.csv", lines), "Con-I-6", read={"day_first": False}, **rule).value == 1
    assert one(write("t.csv", lines + "13/02/2024,1\n"), "Con-I-6", **rule).value == 0
    assert fq.audit(write("t.csv", lines)).verdict == "info"  # no check reads it as a date


def test_decimal_or_thousands(write):
    path = write("t.csv", "a;n\nx;1,234\ny;2,500\n")
    with pytest.raises(fq.InputError, match="decimal"):
        one(path, "Con-I-6", rule="n > 100")
    assert [one(path, "Con-I-6", rule="n > 100", read={"decimal": mark}).value for mark in ",."] == [0, 1]
    late = write("t.csv", "a;n\n" + "x;1\n" * 3000 + "y;1,5\n")
    assert one(late, "Con-I-6", rule="n BETWEEN 1 AND 2").value == 1


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("c", "has 1 cells"),
        ("c,1,2", "has 3 cells"),
        ("c,1,", "has 3 cells"),
        ('"c,1', "is broken"),
        ('"c"d,1', "is broken"),
        ("g,p", "repeats the header"),
    ],
)
@pytest.mark.parametrize("before", [2, 60_000])
def test_a_broken_line_is_an_error_with_its_number(write, line, fault, before):
    with pytest.raises(fq.InputError, match=f"Line {before + 2} {fault}"):
        one(write("t.csv", "g,p\n" + "a,1\n" * before + line + "\nb,0\n" * 3), "Com-I-2", column="g")


def test_stray_quotes_and_line_breaks_in_cells_shift_nothing(write):
    assert values(gap(write("t.csv", 'h,g,p\n5\'4",A,1\n"two\nlines",B,0\n5\'9",A,1\n'))) == {"A": 1, "B": 0}


def test_a_late_accent_in_a_windows_file(write):
    found = audit(
        write("t.csv", ("g,p\n" + "a,1\n" * 100_000 + "é,0\n").encode("cp1252")), "independence", by="g", prediction="p"
    )
    assert values(found.results[0]) == {"a": 1, "é": 0}
    assert "1252" in found.data.read["encoding"]


def test_one_column(write):
    assert one(write("t.csv", "full name\nAnn Lee\n\n \nBo Li\n"), "Com-I-2").value == 2 / 4


def test_a_column_that_is_empty_at_the_top_is_typed_from_further_down(write):
    path = write("t.csv", "k,a,b\n" + "x,,\n" * 3000 + "x,9,10\n")
    assert one(path, "Con-I-6", rule="a < b").value == 1


@given(st.lists(st.text(' ,;"\n\tab1', max_size=5), min_size=3, max_size=12), st.sampled_from(",;\t"))
def test_any_cells_survive_the_round_trip(tmp_path_factory, cells, separator):
    path = tmp_path_factory.mktemp("cells") / "t.csv"
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(
            [["n", "text", "m"], *([i, f"x{cell}x", len(cell)] for i, cell in enumerate(cells))]
        )
    assert one(path, "Con-I-6", rule="LENGTH(text) = m + 2").details == {"a": len(cells), "b": len(cells)}


FRAME = pd.DataFrame(ROWS, columns=HEADER)


def _xls(path):
    import xlwt

    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for r, row in enumerate([HEADER, *ROWS]):
        for c, cell in enumerate(row):
            sheet.write(r, c, cell, xlwt.easyxf(num_format_str="yyyy-mm-dd" if c == 2 else "general"))
    book.save(path)


def _labelled(writer):
    def write(path):
        import pyreadstat

        names = dict(enumerate(["Zoë", "Al", "Mr, X"]))
        coded = FRAME.assign(group=[i % 3 for i in range(30)])
        getattr(pyreadstat, writer)(coded, str(path), variable_value_labels={"group": names})

    return write


def _xpt(path):
    import pyreadstat

    pyreadstat.write_xport(FRAME, str(path))


WRITERS = {
    "t.xlsx": lambda path: pl.from_pandas(FRAME).write_excel(path),
    "t.xls": _xls,
    "t.ods": lambda path: FRAME.to_excel(path, index=False),
    "t.parquet": lambda path: FRAME.set_axis(range(5, 95, 3)[::-1]).sample(frac=1, random_state=0).to_parquet(path),
    "folder": lambda path: FRAME.to_parquet(path, partition_cols=["hired"], index=False),
    "t.arrow": FRAME.to_feather,
    "t.arrows": lambda path: pl.from_pandas(FRAME).write_ipc_stream(path),
    "t.jsonl": lambda path: pl.from_pandas(FRAME).write_ndjson(path),
    "t.json": lambda path: pl.from_pandas(FRAME).write_json(path),
    "wrapped.json": lambda path: path.write_text(json.dumps({"n": 30, "data": FRAME.to_dict("records")}, default=str)),
    "t.dta": _labelled("write_dta"),
    "t.sav": _labelled("write_sav"),
    "t.xpt": _xpt,
}


@pytest.mark.parametrize("name", WRITERS)
def test_formats(tmp_path, name):
    WRITERS[name](tmp_path / name)
    assert facts(tmp_path / name) == CLEAN


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "folder"])
def test_a_damaged_file_is_one_clear_error(tmp_path, name):
    WRITERS[name](path := tmp_path / name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2 - 3][:600])
    with pytest.raises(fq.InputError, match=name):
        facts(path)


def test_json_with_dirty_cells_and_a_broken_line(write):
    assert one(
        write("t.jsonl", '{"a": 5}\n{"a": true}\n{"a": NaN}\n{"a": "x"}\n'), "Con-I-6", rule="a = 5"
    ).details == {"a": 1, "b": 3}
    with pytest.raises(fq.InputError, match="Line 3"):
        one(write("t.jsonl", '{"a": 1}\n\n{"a": \n{"a": 2}\n'), "Com-I-2")


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index, 1, row)
            if name == "errors":
                sheet.write_formula(len(rows), 1, "=1/0", None, "#DIV/0!")
    return path


def test_sheets(tmp_path):
    titled = [[], ["Hiring"], [], HEADER, *ROWS[:5], [], *ROWS[5:]]
    assert facts(workbook(tmp_path / "a.xlsx", notes=[["About this file"]], data=titled, empty=[])) == CLEAN
    several = workbook(tmp_path / "b.xlsx", old=[HEADER, *ROWS[:3]], new=[HEADER, *ROWS, ["Total", 1, "", 12]])
    with pytest.raises(fq.InputError, match=r"old, new.*sheet"):
        facts(several)
    with pytest.raises(fq.InputError, match="Row 32 looks like a totals row"):
        facts(several, sheet="new")
    assert facts(several, sheet="new", footer_rows=1) == CLEAN


def test_dirty_cells_far_down_a_sheet_and_small_numbers_are_kept(tmp_path):
    path = workbook(tmp_path / "t.xlsx", errors=[["v"], *[[0.1234567891234]] * 1500, [1e-12], ["abc"]])
    assert one(path, "Con-I-6", rule="v > 0").details == {"a": 1501, "b": 1503}


def test_standard_input_and_read_options_leave_no_copy(cli, tmp_path):
    (tmp_path / "scratch").mkdir()
    options = [
        "--names",
        ",".join(HEADER),
        "--separator",
        "tab",
        "-s",
        "group",
        "--prediction",
        "hired",
        "-o",
        "a.json",
    ]
    cli("audit", "-", *options, stdin=text(header=None, delimiter="\t"), TMPDIR=str(tmp_path / "scratch"))
    data = json.loads((tmp_path / "a.json").read_text())["data"]
    assert (data["rows"], data["read"]["separator"], list((tmp_path / "scratch").iterdir())) == (30, "\t", [])


def test_limits(write):
    with pytest.raises(fq.InputError, match="20,001 columns"):
        fq.audit(write("t.csv", ",".join(f"c{i}" for i in range(20_001)) + "\n" + "1," * 20_000 + "1\n"))
    with pytest.raises(fq.InputError, match="1,000,000 groups"):
        one(pl.DataFrame({"g": pl.int_range(1_000_001, eager=True)}), "gini_balance", by="g")


def test_a_stray_nul_near_the_top_is_just_a_character(write):
    path = write("t.csv", "name;n\n" + "a\0b;1\n" + "plain;2\n" * 40)
    assert one(path, "attribute_completeness", column="n").details == {"a": 41, "b": 41}


SURVEY = "id,Gender,Hired\n,Response,Response\n" + "1,Female,Yes\n" * 80 + "1,Male,No\n" * 80
QUALTRICS = """StartDate,Progress,Q1
Start Date,Progress,Your gender?
"{""ImportId"":""startDate""}","{""ImportId"":""progress""}","{""ImportId"":""QID1""}"
2024-05-01 10:00:00,100,F
"""


@pytest.mark.parametrize(
    ("content", "first_row", "rows"),
    [(SURVEY, 3, 160), (QUALTRICS, 4, 1), ("name,height\n,cm\nAl,180\nBo,170\n", 3, 2)],
)
def test_further_headers_are_not_counted_as_people(write, content, first_row, rows):
    with pytest.raises(fq.InputError, match=f"first_row: {first_row}"):
        fq.audit(write("t.csv", content))
    assert fq.audit(write("t.csv", content), read={"first_row": first_row}).data.rows == rows


def test_a_first_record_that_is_unlike_its_sorted_neighbours_is_a_record(write):
    assert fq.audit(write("t.csv", SURVEY.replace(",Response,Response", ",Male,No"))).data.rows == 161


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["Женский", "Мужской"], "cp1251"),
        *((names, "cp1252") for names in (["Männlich", "Größe"], ["Niña", "Sí"], ["Indígena", "Não"], ["€5", "£6"])),
    ],
)
def test_windows_encodings(write, names, encoding):
    content = "g,p\n" + "".join(f"{name},1\n" for name in names) * 10
    assert set(values(gap(write("t.csv", content.encode(encoding))))) == set(names)


def test_row_names_and_a_count_for_each_outcome(write):
    path = write("t.csv", '"dept";"sex";"admit";"reject"\n"1";"A";"m";50;30\n"2";"A";"f";9;2\n"3";"B";"m";5;30\n')
    result = one(path, "impact_ratio", by="sex", prediction="outcome = 'admit'", read={"counts": ["admit", "reject"]})
    assert values(result) == {"f": 9 / 11, "m": 55 / 115}


def test_the_parts_of_a_folder_may_differ_in_width_and_in_columns(tmp_path):
    for name, part in {"k=1": {"v": pl.Series([1], dtype=pl.Int32)}, "k=2": {"v": [2**40], "w": ["x"]}}.items():
        pl.DataFrame(part).write_parquet(tmp_path / name / "part.parquet", mkdir=True)
    assert {r.column: r.value for r in audit(tmp_path, "Com-I-2").results} == {"v": 1, "w": 0.5, "k": 1}


@pytest.mark.parametrize("marker", ["_delta_log/0.json", "metadata/v1.metadata.json", ".hoodie/hoodie.properties"])
def test_a_lake_table_is_never_read_as_bare_parquet(tmp_path, write, marker):
    pl.DataFrame({"v": [1]}).write_parquet(tmp_path / "lake" / "data" / "part.parquet", mkdir=True)
    write(f"lake/{marker}", "{}")
    for folder in (tmp_path, tmp_path / "lake", tmp_path / "lake" / "data"):
        with pytest.raises(fq.InputError, match="replaced or deleted"):
            fq.audit(folder)


def test_two_joined_exports_are_noticed_despite_their_byte_order_marks(tmp_path):
    (tmp_path / "t.csv").write_bytes("id,x\n1,5\n2,6\n".encode("utf-8-sig") * 2)
    with pytest.raises(fq.InputError, match="repeats the header"):
        fq.audit(tmp_path / "t.csv")
