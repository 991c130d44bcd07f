import json

import pytest

from support import selected

PARITY = "data: {prediction: p}\nchecks: [{measure: independence, by: g, max: 0.1}]"


@pytest.mark.parametrize(
    ("groups", "options", "status"),
    [
        ({"A": (500, 1000), "B": (500, 1000)}, [], 0),
        ({"A": (100, 1000), "B": (500, 1000)}, ["--allow-inconclusive"], 1),
        ({"A": (4, 40), "B": (6, 40)}, [], 3),
        ({"A": (4, 40), "B": (6, 40)}, ["--allow-inconclusive"], 0),
    ],
)
def test_exit_status(cli, write, tmp_path, groups, options, status):
    selected(**groups).write_csv(tmp_path / "t.csv")
    assert cli("audit", "t.csv", "-c", write("c.yaml", PARITY), *options).returncode == status
    assert sorted(path.name for path in tmp_path.iterdir()) == ["c.yaml", "t.csv"]


def test_a_check_that_cannot_run_exits_2_and_the_report_is_still_written(cli, write, tmp_path):
    write("t.csv", "g,p\nA,1\nB,0\n")
    write("c.yaml", "checks: [{measure: separation_tpr, by: g}]")
    assert cli("audit", "t.csv", "-c", "c.yaml", "-o", "a.json").returncode == 2
    assert json.loads((tmp_path / "a.json").read_text())["verdict"] == "error"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["audit", "absent.csv"], "No such file"),
        (["audit", "header.csv"], "no rows"),
        (["audit", "t.csv", "--where", "p > 5"], "no rows that meet"),
        (["audit", "t.csv", "-o", "t.csv"], "would change an input"),
        (["audit", "t.csv", "-o", "r.htm"], "Did you mean 'html'"),
        (["audit", "t.csv", "-s", "G2"], "Did you mean 'g'"),
        (["audit", "t.csv", "--favourable", "good"], "'positive' or 'negative'"),
        (["audit", "t.csv", "--plugin", "absent.py"], "absent.py"),
        (["audit", "t.parquet"], "damaged"),
        (["report", "t.csv", "-o", "r.html"], "not an audit file"),
        (["measures", "independance"], "Did you mean"),
    ],
)
def test_bad_input_gets_one_line(cli, write, arguments, message):
    table = write("t.csv", "g,p\nA,1\nB,0\n")
    write("header.csv", "g,p\n")
    write("t.parquet", "PAR1 and no more")
    done = cli(*arguments)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert message in done.stderr
    assert table.read_text() == "g,p\nA,1\nB,0\n"


def test_the_demo_finds_what_was_planted(cli, tmp_path):
    done = cli("demo")
    assert done.returncode == 0
    assert all(
        words in done.stdout for words in ("synthetic", "Female is worse off", ">=55 is worse off", "fairquality audit")
    )
    assert (tmp_path / "fairquality-demo.html").exists()


def test_unicode_under_the_c_locale(cli, write, tmp_path):
    write("t.csv", "Größe,p\n" + "女性,1\nx,0\n" * 9)
    cli("audit", "t.csv", "-s", "Größe", "--prediction", "p", "-o", "r.html", LC_ALL="C", LANG="C")
    assert all(text in (tmp_path / "r.html").read_text("utf-8") for text in ("Größe", "女性"))


def test_browsing(cli):
    assert "independence" in cli("measures").stdout
    assert "TP / (TP + FN)" in cli("measures", "equal_opportunity").stdout
    assert json.loads(cli("measures", "Com-I-2", "--json").stdout)["name"] == "attribute_completeness"
    assert {"range", "frame_gini"} <= {entry["name"] for entry in json.loads(cli("measures", "--json").stdout)}
    assert cli("catalogs").stdout.startswith("default")
    assert "four-fifths" in cli("catalogs", "default").stdout


def test_heavy_libraries_load_only_where_they_are_used(cli, write):
    write("t.csv", "g,p\nA,1\nB,0\n")

    def imported(*arguments):
        return {
            line.split("|")[-1].strip() for line in cli(*arguments, PYTHONPROFILEIMPORTTIME="1").stderr.splitlines()
        }

    assert not imported("--help") & {"polars", "numpy", "pydantic"}
    audit = imported("audit", "t.csv", "-s", "g", "--prediction", "p", "-o", "r.html")
    assert "polars" in audit
    assert not audit & {"pandas", "sklearn", "scipy.stats", "pyarrow"}
