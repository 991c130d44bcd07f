import subprocess
import sys
import zipfile

from support import ROOT


def test_the_wheel_alone_runs_the_demo(tmp_path):
    """An editable install would hide a file that the wheel lacks."""
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    [wheel] = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    assert not (tmp_path / "site" / "plugins").exists()
    code = f"""
import sys
sys.path = [{str(tmp_path / "site")!r}, *(p for p in sys.path if p not in ({str(ROOT)!r}, {str(ROOT / "plugins")!r}))]
from fairquality.cli import main
main()"""
    done = subprocess.run([sys.executable, "-c", code, "demo"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "failed to load" not in done.stdout
    assert (tmp_path / "fairquality-demo.html").stat().st_size > 10_000
