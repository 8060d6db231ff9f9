"""What goes wrong only on Windows. Click's CliRunner hides most of it, so these run the command."""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from forewrite_builder import pipeline
from tests.builder.conftest import cache, counted, run  # noqa: F401
from tests.home import move_home
from tests.server.conftest import model, start  # noqa: F401

pytestmark = pytest.mark.skipif(os.name != "nt", reason="needs Windows, or .ci/wine")


def forewrite(*arguments):
    command = [sys.executable, "-m", "forewrite_builder", *map(str, arguments)]
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    assert result.returncode == 0, result.stderr.decode(errors="replace")
    return result.stdout.decode()


@pytest.fixture
def share(tmp_path):
    """The test's folder, by way of the share that Windows keeps for each drive."""
    return Path(rf"\\localhost\{tmp_path.drive[0]}$", *tmp_path.parts[1:])


def test_patterns_and_abbreviations_are_taken_as_typed():
    for file, name in [("draft-1.md", "Plumtree"), ("draft-2.md", "Quillon"), ("a.md", "Zorbel")]:
        Path(file).write_text(f"We asked {name}. We asked {name} again.")
    forewrite("learn", ".", "--exclude", "draft-*")
    forewrite("words", "abbreviate", "sig", "~ %OS% $OS")
    listed = forewrite("words", "list", "--json")
    assert [name for name in ("Plumtree", "Quillon", "Zorbel") if name in listed] == ["Zorbel"]
    assert "~ %OS% $OS" in listed


def test_a_pipe_gets_letters_that_the_code_page_lacks(model):  # noqa: F811
    forewrite("words", "add", "Łódź")
    assert "Łódź" in forewrite("words", "list")
    assert "→" in forewrite("doctor", "--model", model)


async def test_a_model_in_use_is_rebuilt(start, model, tmp_path):  # noqa: F811
    path = shutil.copy(model, tmp_path / "mine.db")
    Path("text.txt").write_text("the harbinger came")
    editor = await start(models=[path])
    assert await editor.menu("the harb¦") == ["harbour"]
    build = asyncio.create_task(asyncio.to_thread(forewrite, "build", "text.txt", "-o", path))
    while not build.done():  # the writer goes on typing
        await editor.menu("the harb¦")
        await asyncio.sleep(0.1)
    await build
    assert await editor.menu("the harb¦") == ["harbinger"]


async def test_a_model_and_a_store_on_a_share(start, share, monkeypatch):  # noqa: F811
    move_home(monkeypatch, share)
    Path("text.txt").write_text("the harbinger came")
    forewrite("build", "text.txt", "-o", share / "mine.db")
    forewrite("words", "add", "Zorbel")
    assert Path("forewrite", "personal.db").exists()
    editor = await start(models=[share / "mine.db"])
    assert await editor.menu("the harb¦") == ["harbinger"]
    assert await editor.menu("Ask zorb¦") == ["Zorbel"]


def test_more_cores_than_a_pool_may_have(counted, monkeypatch):  # noqa: F811
    monkeypatch.setattr(os, "cpu_count", lambda: 128)
    monkeypatch.setattr(pipeline, "_WORTH_A_POOL", 0)
    assert "red kite" in counted("red kite", "--memory", "100G")
