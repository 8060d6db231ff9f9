"""The package works when installed outside the checkout, as users install it."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.home import move_home

pytestmark = pytest.mark.install

ROOT = Path(__file__).parents[1]


@pytest.fixture
def home():
    """pip needs the real one, for its settings and its cache."""


def run(*command, cwd=None):
    result = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_build_suggest_and_the_server_work(source, tmp_path, monkeypatch):
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)  # by way of the sdist
        [requirement] = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    programs = tmp_path / "venv" / "bin"
    run(programs / "pip", "install", "--no-compile", requirement)

    move_home(monkeypatch, tmp_path)
    monkeypatch.setenv("PATH", str(programs))
    (tmp_path / "birds.txt").write_text("red kite\n")
    run("forewrite", "build", "birds.txt", "-o", "birds.db", cwd=tmp_path)
    assert run("forewrite", "suggest", "red k", "--model", "birds.db", cwd=tmp_path) == "kite\n"
    assert run("forewrite", "suggest", "as soon ", "-n", 1, cwd=tmp_path) == "as\n"
    assert str(tmp_path / "venv") in run("forewrite", "doctor", cwd=tmp_path)
    run("forewrite", "report", "birds.txt", "-o", "birds.html", cwd=tmp_path)
    assert "kite" in (tmp_path / "birds.html").read_text(encoding="utf-8")
    assert list((tmp_path / "venv").rglob("forewrite_models/data/CREDITS.md"))
