"""Nothing is lost or leaked, and nothing ends in a raw exception."""

import asyncio
import gzip
import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
import xlsxwriter

import fairquality as fq
from fairquality.cli import demo
from fairquality_collection import Log, Simulation, collect
from support import audit, one

TABLE = "g,p\nA,1\nB,0\n"
RULE = {"checks": [{"measure": "semantic_consistency", "rule": "p > 0"}]}
WRITERS = {
    "a report": lambda path, **how: fq.audit(pl.scan_csv(path), RULE).save(path, **how),
    "failing rows": lambda path, **how: fq.audit(pl.scan_csv(TABLE.encode()), RULE, failures=path, **how),
    "a simulation": lambda path, **how: Simulation(pl.DataFrame({"group": ["a"], "initial_rates": "b"}), ()).save(
        path, **how
    ),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_a_table_is_replaced_only_if_we_wrote_it_or_by_force(write, writer):
    path = write("in.csv", TABLE)
    with pytest.raises(fq.InputError, match="--force"):
        WRITERS[writer](path)
    assert [(file.name, file.read_text()) for file in path.parent.iterdir()] == [("in.csv", TABLE)]
    WRITERS[writer](path, force=True)
    assert path.read_text("utf-8") != TABLE


@pytest.mark.parametrize("name", ["r.csv", "r.json", "r.html", "bad.csv", "bad.parquet"])
def test_our_own_files_are_replaced(tmp_path, name):
    written = set()
    for cells in ([0, 1], [0, 0]):
        found = fq.audit({"p": cells}, RULE, failures=tmp_path / name if "bad" in name else None)
        if "bad" not in name:
            found.save(tmp_path / name)
        written.add((tmp_path / name).read_bytes())
    assert len(written) == 2


def test_json_and_parquet_tables_and_links_to_them_are_kept(write, tmp_path):
    page, records = fq.Page(title="A", conclusion="B"), write("t.json", '[{"a": 1}]')
    (tmp_path / "link.html").symlink_to(write("t.csv", TABLE))
    pl.DataFrame({"p": [1]}).write_parquet(tmp_path / "t.parquet")
    for attempt in (
        lambda: page.save(records),
        lambda: page.save(tmp_path / "link.html"),
        lambda: fq.audit({"p": [0]}, RULE, failures=tmp_path / "t.parquet"),
    ):
        with pytest.raises(fq.InputError, match="could be a table"):
            attempt()


def test_a_tilde_is_the_home_folder_and_an_input_is_never_replaced(write, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    write("in.csv", TABLE)
    found = fq.audit("~/in.csv", RULE)
    with pytest.raises(fq.InputError, match="would change an input"):
        found.save("in.csv", force=True)
    found.save("~/a.json")
    assert fq.Audit.load("~/a.json").data.rows == 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.json", "in.csv"]


def command(*arguments):
    return [sys.executable, "-m", "fairquality", *arguments]


def test_standard_input_and_someones_file_are_not_replaced_from_the_command_line(cli, write, tmp_path):
    with write("in.csv", TABLE).open() as table:
        done = subprocess.run(
            command("audit", "-", "-o", "in.csv", "--force"), stdin=table, cwd=tmp_path, capture_output=True
        )
    assert done.returncode == cli("demo", "--save-table", "in.csv").returncode == 2
    assert (tmp_path / "in.csv").read_text() == TABLE
    edited = write("hiring.csv", demo.table().fill_nan(None)[1:].write_csv())
    assert cli("demo", "--save-table", edited).returncode == 2
    assert (
        cli("demo", "--save-table", edited, "--force").returncode == cli("demo", "--save-table", edited).returncode == 0
    )


def test_two_rounds_at_once_are_both_kept_and_an_empty_round_keeps_the_picks(tmp_path):
    rows = demo.table().with_row_index("id")
    keys = {"label": "qualified", "score": "score", "log": tmp_path / "log.json", "output": tmp_path / "next.csv"}
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda _: collect(rows[:500], rows[500:], budget=20, **keys), range(3)))
    assert len(Log.load(keys["log"]).chances) == 60
    collect(rows[:500], rows[500:], budget=0, **keys)
    assert len(pl.read_csv(keys["output"])) == 20


URL = "postgresql://auditor:s3cret@db.example.org/hr"


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: fq.audit(Path(URL)),
        lambda: fq.audit({"p": [1]}, URL),
        lambda: fq.audit({"p": [1]}, URL.replace("s3cret", "my s3cret") + ".yaml"),
        lambda: fq.audit({"p": [1]}, tables={"t": Path(URL)}),
        lambda: fq.audit(URL.replace("://", ":/")),
        lambda: fq.audit(URL.replace("://", "//")),
        lambda: fq.audit(URL.removeprefix("postgresql://")),
        lambda: fq.Audit.load(URL),
        lambda: fq.audit({"p": [1]}).save(URL + ".html"),
    ],
)
def test_a_password_is_in_no_error(attempt):
    with pytest.raises(fq.InputError) as error:
        attempt()
    assert "s3cret" not in repr(error.value)


def test_a_password_is_not_repeated_by_the_command_line(cli):
    done = cli("audit", "t.csv", URL)
    assert (done.returncode, "s3cret" in done.stderr, "extra argument" in done.stderr) == (2, False, True)


@pytest.mark.parametrize("name", ["SIGHUP", "SIGINT", "SIGTERM"])
def test_a_signal_while_reading_standard_input_stops_it_and_leaves_no_copy(tmp_path, name):
    with subprocess.Popen(
        command("audit", "-"),
        stdin=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(getattr(signal, name), signal.SIG_DFL),
    ) as child:
        while not list(tmp_path.glob("*/input.csv")):
            assert child.poll() is None
            time.sleep(0.05)
        time.sleep(0.2)
        child.send_signal(getattr(signal, name))
        assert child.wait(20) == 130
    assert not list(tmp_path.iterdir())


def test_a_stray_cell_or_an_endless_line_is_refused(tmp_path, write):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["v", 1, 2])
        sheet.write("XFD1048576", "x")
    with pytest.raises(fq.InputError, match="column XFD and row 1,048,576"):
        fq.audit(tmp_path / "t.xlsx")
    with pytest.raises(fq.InputError, match="A line is over the limit"):
        fq.audit(write("t.csv.gz", gzip.compress(b"a,b\n" + b"x" * 40_000_000, 1)))


def test_formatting_far_from_the_table_is_no_cell(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["v", 1, 2])
        sheet.write_blank("XFD1048576", None, book.add_format({"bold": True}))
    assert fq.audit(tmp_path / "t.xlsx").data.rows == 2


@pytest.mark.parametrize("make", [dict, pd.DataFrame, pl.DataFrame])
def test_a_column_of_bytes(make):
    assert (
        one(make({"b": [b"\xff\xfe", b"a", None], "n": [1, 2, 3]}), "attribute_completeness", column="b").value == 2 / 3
    )


@pytest.mark.parametrize("seconds", [0, 0.01])
def test_a_measure_that_awaits_the_event_loop_is_an_error_result(seconds):
    @fq.measure()
    async def sleepy(table: fq.Table) -> float:
        await asyncio.sleep(seconds)
        return 1

    async def in_a_notebook():
        return fq.audit({"p": [1]}, {"checks": [{"measure": "sleepy"}, *RULE["checks"]]}, plugins=[sleepy])

    assert [result.verdict for result in asyncio.run(in_a_notebook()).results] == ["error", "info"]


def test_packed_json_lines_leave_no_file_open(write):
    path = write("t[1].jsonl.gz", gzip.compress(json.dumps({"p": 1}).encode()))

    @fq.measure()
    def open_copies(table: fq.Table) -> float:
        links = (os.path.realpath(link) for link in Path("/dev/fd").iterdir())
        return sum(link.endswith(".jsonl") for link in links)

    assert audit(path, "open_copies", plugins=[open_copies]).results[0].value == 0


def test_an_xml_file_is_replaced_only_by_one_of_its_kind(tmp_path):
    found, path = fq.audit(pl.DataFrame({"a": [1]})), tmp_path / "data.xml"
    for _ in range(2):
        found.save(path)
    path.write_text("<records><record/></records>")
    with pytest.raises(fq.InputError, match="--force"):
        found.save(path)
    assert path.read_text() == "<records><record/></records>"
