import asyncio

from forewrite_models.personal import actions
from forewrite_models.personal.learning import learn_paths
from forewrite_models.personal.store import with_store
from forewrite_models.personal.store_file import set_aside_files, store_path
from tests.home import move_home


def about(name):
    return f"We asked {name} about it. We asked {name} again.\n"


def learned():
    return with_store(actions.learned_words, print, create=False)


async def code_actions(editor, marked, trigger=1):
    place = editor.show(marked)
    params = {
        "textDocument": place["textDocument"],
        "range": {"start": place["position"], "end": place["position"]},
        "context": {"diagnostics": [], "triggerKind": trigger},
    }
    commands = [a["command"] for a in await editor.request("textDocument/codeAction", params)]
    return [(c["command"].rpartition(".")[2], *c["arguments"]) for c in commands]


async def test_a_block_holds_at_once_and_after_a_restart(start):
    first = await start()
    assert "moist" in await first.ghost("The cake was moi¦")
    assert ("block", "moist") in await code_actions(first, "was mo¦ist")
    assert ("block", "moist") in await code_actions(first, "was moi¦")
    assert await code_actions(first, "was mo¦ist", trigger=2) == []
    await first.execute("words.block", "moist")
    assert "Blocked" in first.messages[-1]
    for editor in (first, await start()):
        assert "moist" not in str(await editor.menu("moi¦") + await editor.menu("Moi¦")).lower()
        assert "moist" not in str(await editor.ghost("The cake w¦"))
    assert ("allow", "moist") in await code_actions(first, "was ¦moist")


async def test_a_running_server_sees_what_another_process_changes(start, model, tmp_path):
    (file := tmp_path / "a.md").write_text(about("Zorbel"))
    editor = await start()
    learn_paths([file], [model], print)
    assert await editor.menu("We asked Zor¦") == ["Zorbel"]
    actions.change_each("forget", ["zorbel"], print)
    assert await editor.menu("We asked Zor¦") == []
    actions.change_each("add", ["OpenKiln"], print)
    assert await editor.menu("Try openk¦") == ["OpenKiln"]
    with_store(
        lambda store: actions.abbreviate(store, "sig", "Yours,\n$1 {me}"), print, create=True
    )
    assert await editor.accept("Thanks, sig¦") == "Thanks, Yours,\n$1 {me}"
    actions.change_each("allow", ["shit"], print)
    assert "shit" in await editor.menu("Oh shi¦")

    store_path().write_bytes(b"damaged" * 999)
    assert await editor.menu("Try openk¦") == await editor.menu("Try openk¦") == []
    [copy], [message] = set_aside_files(store_path()), editor.messages
    assert str(copy) in message


async def test_learning_a_folder_shows_progress(start, tmp_path):
    (tmp_path / "a.md").write_text(about("Zorbel"))
    editor = await start()
    await editor.execute("words.learn", str(tmp_path), workDoneToken="t")
    kinds = [params["value"]["kind"] for params in editor.said("$/progress")]
    assert (kinds[0], kinds[-1], set(kinds[1:-1])) == ("begin", "end", {"report"})
    assert {"word": "Zorbel", "count": 2, "kind": "learned"} in await editor.execute("words.list")
    await editor.execute("words.learn", str(tmp_path / "missing"))
    assert "no such file" in editor.messages[-1]


async def test_nothing_is_stored_without_history_or_while_paused(start, tmp_path, home):
    editor = await start()
    for settings in ({}, {"history": True, "learning": False}):
        await editor.configure(**settings)
        editor.open(about("Zorbel"), (tmp_path / "a.md").as_uri(), "markdown")
        editor.save((tmp_path / "a.md").as_uri())
        assert await editor.execute("words.list") == []
    await editor.quit()
    assert list(home.iterdir()) == []


async def test_a_save_straight_after_a_pause_is_not_stored(start, tmp_path, home):
    capabilities = {"workspace": {"configuration": True}}
    editor = await start(options={"history": True}, capabilities=capabilities)
    editor.open(about("Zorbel"), (tmp_path / "a.md").as_uri(), "markdown")
    editor.section = {"learning": False}
    editor.notify("workspace/didChangeConfiguration", {"settings": None})
    editor.save((tmp_path / "a.md").as_uri())
    await editor.settle()
    await editor.quit()
    assert list(home.iterdir()) == []


async def test_two_servers_store_their_saves_even_if_stdin_just_closes(start, tmp_path):
    editors = [await start(options={"history": True}) for _ in range(2)]
    for editor, name in zip(editors, ["Zorbel", "Quillon"], strict=True):
        for file, text, language in [
            (f"{name}.md", about("Earlier"), "markdown"),
            (f"{name}.md", about(name), "markdown"),
            (".env", about("Plumtree"), "plaintext"),
            ("a.py", "# " + about("Plumtree"), "python"),
        ]:
            editor.open(text, (tmp_path / file).as_uri(), language)
            editor.save((tmp_path / file).as_uri())
    # The log's pipe stays open until a worker that outlives its server has finished.
    assert await asyncio.gather(*(editor.quit() for editor in editors)) == [(1, "")] * 2
    assert [learned()[name] for name in ("Zorbel", "Quillon", "Earlier")] == [2, 2, 0]
    assert b"plumtree" not in store_path().read_bytes().lower()


async def test_a_home_folder_that_cannot_be_written(start, tmp_path, monkeypatch):
    # A file in the folder's place stops root too, which permission bits do not.
    (tmp_path / "home").touch()
    move_home(monkeypatch, tmp_path / "home")
    editor = await start()
    await editor.execute("words.block", "harbour")
    [message] = editor.messages
    assert "cannot store your words" in message
    assert "harbour" in await editor.menu("the harb¦")
