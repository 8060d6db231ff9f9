import asyncio
import signal
import subprocess
import sys

import psutil
import pytest

from tests.server.editor import Editor, Refused, until


async def test_an_orderly_life(model):
    editor = await Editor.launch("--model", model)
    with pytest.raises(Refused) as early:
        await editor.request("shutdown")
    await editor.initialize()
    assert await editor.request("shutdown") is None
    with pytest.raises(Refused) as late:
        await editor.menu("the h¦")
    editor.notify("exit")
    assert (early.value.code, late.value.code) == (-32002, -32600)
    assert await editor.wait() == (0, "")


async def test_exit_without_shutdown_is_a_failure(start):
    editor = await start()
    editor.notify("exit")
    assert await editor.wait() == (1, "")


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
async def test_an_interrupt_ends_it(start):
    editor = await start()
    editor.process.send_signal(signal.SIGINT)
    assert await editor.wait() == (130, "")


async def test_it_leaves_when_the_editor_dies(start):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as parent:
        editor = await start(process_id=parent.pid)
        parent.kill()
    assert await editor.wait() == (1, "")


async def test_the_indexer_leaves_with_a_killed_server(start, tmp_path):
    for number in range(30):
        (tmp_path / f"{number}.md").write_text("*a* [b](c) `d`\n\n" * 60_000)
    editor = await start(folder=tmp_path)
    [indexer] = await until(psutil.Process(editor.process.pid).children)
    await until(lambda: indexer.num_threads() > 1)
    editor.process.kill()
    await editor.wait()  # which the log's pipe holds up for as long as the indexer lives
    assert not indexer.is_running() or sum(indexer.cpu_times()[:2]) < 3


async def test_values_from_a_later_protocol_are_passed_over(start):
    later = {"valueSet": [99, "later"]}
    item = {"documentationFormat": ["later"], "tagSupport": later, "insertTextModeSupport": later}
    completion = {"completionItem": item, "completionItemKind": later, "insertTextMode": 99}
    edits = {"resourceOperations": ["later"], "failureHandling": "later"}
    editor = await start(
        capabilities={
            "general": {"positionEncodings": ["later", "utf-16"]},
            "textDocument": {"completion": completion, "hover": {"contentFormat": ["later"]}},
            "workspace": {"symbol": {"symbolKind": later}, "workspaceEdit": edits},
        }
    )
    place = {**editor.show("the harb¦"), "context": {"triggerKind": 99}}
    assert (await editor.request("textDocument/completion", place))["items"]


async def test_the_writers_text_is_in_no_log_or_error(start):
    editor = await start()
    editor.notify("textDocument/didOpen", {"textDocument": {"text": "zorbel", "version": "zorbel"}})
    editor.notify("textDocument/didChange", {"textDocument": {}, "contentChanges": ["zorbel"]})
    editor.notify("other", {"text": "zorbel"})
    editor.send_bytes(b'{"text": "zorbel"')
    position = {"line": "zorbel", "character": 0}
    _, answer = editor.ask("textDocument/completion", {**editor.show("¦"), "position": position})
    response = await asyncio.wait_for(answer, 60)
    _, log = await editor.quit()
    assert "didOpen" in log
    assert "zorbel" not in f"{log}{editor.heard}{response}"


def test_what_only_workers_need_is_not_imported():
    code = "import sys, forewrite_server.server; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sqlite_utils", "pyarrow", "rich", "pandas"} & set(modules)
