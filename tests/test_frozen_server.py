"""The frozen server of the package that `--no-neural` makes, with no editor."""

import asyncio
import shutil
import sys
from pathlib import Path

import pytest

from editors.vscode.build import stage_server
from tests.server.editor import Editor

pytestmark = pytest.mark.install


async def test_it_suggests_indexes_and_says_where_the_neural_model_is(tmp_path):
    stage_server(tmp_path / "stage", tmp_path / "scratch", has_neural=False)
    folder = tmp_path / "stage" / "server"
    assert not [path for path in folder.rglob("*") if path.is_symlink()]
    # Under Wine, numpy needs the C runtime that Windows itself has.
    for runtime in Path(sys.base_prefix).glob("ucrtbase.dll"):
        shutil.copy(runtime, folder)
    (workspace := tmp_path / "workspace").mkdir()
    (workspace / "log.md").write_text("The pilot boarded near Quillhaven.\n\n" * 5)

    pipe = asyncio.subprocess.PIPE
    program = shutil.which("forewrite-ls", path=folder)
    process = await asyncio.create_subprocess_exec(program, stdin=pipe, stdout=pipe, stderr=pipe)
    editor = Editor(process, "utf-16")
    try:
        await editor.initialize(folder=workspace)
        assert "possible" in await editor.menu("As soon as poss¦")
        await editor.comes_to_offer("The pilot boarded near Quil¦", "Quillhaven")
        await editor.execute("words.add", "zorbelling")
        await editor.comes_to_offer("We went zorb¦", "zorbelling")
        assert not (await editor.settle())["problems"]
        await editor.configure(neural={"enabled": True})
        assert "full VS Code package" in editor.messages[-1]
    finally:
        await editor.quit()
