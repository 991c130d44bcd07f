import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from support import ROOT

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=25,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
NO_DATA = "the public data sets are absent; set FAIRQUALITY_DATA to their folder"


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("FAIRQUALITY_DATA", ROOT.parent / "shared" / "data"))
    if not (folder / "compas.csv").exists():
        pytest.skip(NO_DATA)
    return folder


@pytest.fixture(scope="session")
def pango():
    try:
        import weasyprint  # noqa: F401
    except OSError:
        pytest.skip("PDF needs the Pango library")


@pytest.fixture
def cli(tmp_path):
    """Runs the command line in its own process, in the test's folder."""

    def run(*arguments, stdin=None, **environment):
        done = subprocess.run(
            [sys.executable, "-m", "fairquality", *map(str, arguments)],
            cwd=tmp_path,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | {"COLUMNS": "1000"} | environment,
        )
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def write(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def pytest_sessionfinish(session):
    """CI installs every tool, so a skipped test is a fault. Only the data sets cannot be installed."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    skipped = reporter.stats.get("skipped", []) if reporter else []
    if os.environ.get("FAIRQUALITY_NO_SKIPS") and any(NO_DATA not in str(test.longrepr) for test in skipped):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
