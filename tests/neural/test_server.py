"""Whatever befalls the neural model, there is one message and the backoff model carries on."""

import asyncio
import shutil
from contextlib import suppress

import psutil
import pytest

from forewrite_models.neural.manifest import default_folder
from tests.neural.conftest import install
from tests.server.editor import PATIENCE


def on(folder, wait=20_000):
    return {"neural": {"enabled": True, "waitMs": wait, "path": str(folder)}}


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.02)


def is_listed(editor, folder):
    statuses = editor.said("forewrite/status")
    return statuses and str(folder) in [model["path"] for model in statuses[-1]["models"]]


def workers(server):
    """Only the running ones: a process that has ended has no command line."""
    with suppress(psutil.Error):
        return [child for child in server.children() if "spawn_main" in " ".join(child.cmdline())]
    return []


async def loaded_worker(editor, folder):
    await until(lambda: is_listed(editor, folder))
    [worker] = workers(psutil.Process(editor.process.pid))
    return worker


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def carries_on(editor, cause):
    for _ in range(3):
        assert (await editor.menu("into the harb¦"))[0] == "harbour"
    [message] = editor.messages
    assert cause in message
    _, log = await editor.quit()
    assert not log


async def test_missing(start, tmp_path):
    await carries_on(await start(options=on(tmp_path / "none")), "neural")


@pytest.mark.parametrize(
    "name", ["model.weights", "model.embeddings", "tokenizer.json", "forewrite-neural.json"]
)
async def test_damaged(start, tiny, tmp_path, name):
    folder = shutil.copytree(tiny, tmp_path / "copy")
    content = bytearray((folder / name).read_bytes())
    content[len(content) // 2] ^= 0x80
    (folder / name).write_bytes(content)
    await carries_on(await start(options=on(folder)), "is damaged")


async def test_crash(start, tiny):
    editor = await start(options=on(tiny))
    (await loaded_worker(editor, tiny)).kill()
    await carries_on(editor, "stopped unexpectedly")


async def test_too_slow_a_model_is_not_waited_for_nor_complained_of(start, tiny):
    editor = await start(options=on(tiny, wait=1))
    worker = await loaded_worker(editor, tiny)
    worker.suspend()
    for number in range(51):
        await editor.menu(f"{number} into the harb¦")
    await editor.configure(**on(tiny, wait=60_000))
    async with asyncio.timeout(30):
        assert "harbour" in await editor.menu("into the harb¦")
    worker.resume()
    assert not editor.messages


async def test_it_is_unloaded_when_idle_and_comes_back_on_an_edit(start, tiny, monkeypatch):
    monkeypatch.setenv("FOREWRITE_NEURAL_IDLE_SECONDS", "2")
    editor = await start(options=on(tiny))
    server = psutil.Process(editor.process.pid)
    await until(lambda: is_listed(editor, tiny) and not workers(server))
    editor.open("into the har")
    editor.edit(12, 12, "b")
    await until(lambda: workers(server))
    assert "harbour" in await editor.menu("into the harb¦")
    assert is_listed(editor, tiny)
    assert not editor.messages


async def test_an_installed_model_is_used_with_no_setting(start, tiny_source):
    editor = await start()
    assert await editor.menu("into the harb¦")
    assert not psutil.Process(editor.process.pid).children()
    install(tiny_source)
    await editor.settle()
    await loaded_worker(editor, default_folder())
    assert not editor.messages


@pytest.mark.skipif(psutil.MACOS, reason="it does not count a process's writes")
async def test_work_starts_on_the_edit_not_on_the_request(start, tiny):
    editor = await start(options=on(tiny))
    worker = await loaded_worker(editor, tiny)
    assert psutil.Process(editor.process.pid).children() == [worker]
    editor.open("into the har")
    before = worker.io_counters().write_count
    editor.edit(12, 12, "b")
    await until(lambda: worker.io_counters().write_count > before)


async def test_a_frozen_worker_holds_up_no_request(start, tiny):
    editor = await start(options=on(tiny, wait=1))
    worker = await loaded_worker(editor, tiny)
    worker.suspend()
    # Far more text than a pipe holds.
    for number in range(150):
        assert "harbour" in await editor.menu("we sail " * 380 + f"{number} into the harb¦")
    await editor.quit()
    await until(lambda: has_ended(worker))


async def test_it_follows_the_settings_and_a_later_installation(start, tiny_source, tmp_path):
    folder = tmp_path / "later"
    editor = await start()
    assert not psutil.Process(editor.process.pid).children()
    await editor.configure(**on(folder))
    assert "There is no neural model" in editor.messages[0]
    install(tiny_source, "-o", folder)
    assert not (await editor.settle())["problems"]
    worker = await loaded_worker(editor, folder)
    await editor.configure(neural={"enabled": False})
    assert has_ended(worker)
    assert not is_listed(editor, folder)
    assert len(editor.messages) == 1


async def test_the_worker_leaves_with_a_server_that_is_killed(start, tiny):
    editor = await start(options=on(tiny))
    worker = await loaded_worker(editor, tiny)
    editor.process.kill()
    await until(lambda: has_ended(worker))
