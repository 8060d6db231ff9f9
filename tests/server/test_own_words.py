import asyncio
import sqlite3
from contextlib import closing

from forewrite_models.personal import actions
from forewrite_models.personal.learning import learn_paths
from forewrite_models.personal.store import look_in_store, with_store
from forewrite_models.personal.store_file import set_aside_files, store_path
from tests.home import move_home
from tests.server.editor import until


def about(name):
    return f"We asked {name} about it. We asked {name} again.\n"


def learned():
    return look_in_store(actions.learned_words)


async def code_actions(editor, marked, trigger=1, literals=False):
    place = editor.show(marked)
    params = {
        "textDocument": place["textDocument"],
        "range": {"start": place["position"], "end": place["position"]},
        "context": {"diagnostics": [], "triggerKind": trigger},
    }
    commands = await editor.request("textDocument/codeAction", params)
    if literals:
        commands = [action["command"] for action in commands]
    return [(c["command"].rpartition(".")[2], *c["arguments"]) for c in commands]


async def test_a_block_holds_at_once_and_after_a_restart(start):
    first = await start()
    assert "moist" in await first.ghost("The cake was m¦")
    assert ("block", "moist") in await code_actions(first, "was mo¦ist")
    assert ("block", "moist") in await code_actions(first, "was moi¦")
    assert await code_actions(first, "was mo¦ist", trigger=2) == []
    await first.execute("words.block", "moist")
    assert "Blocked" in first.messages[-1]
    for editor in (first, await start()):
        assert "moist" not in str(await editor.menu("moi¦") + await editor.menu("Moi¦")).lower()
        assert "moist" not in str(await editor.ghost("The cake w¦"))
    literals = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}
    last = await start(capabilities={"textDocument": {"codeAction": literals}})
    assert ("allow", "moist") in await code_actions(last, "was ¦moist", literals=True)


async def test_a_word_is_held_back_only_in_the_language_that_lists_it(start):
    editor = await start(models=[])
    english = "I think that we should have a bi¦te to eat before they come."
    french = "Je pense que nous ne devons pas dire le mot bi¦te dans cette lettre."
    for marked, action in [(english, "block"), (french, "allow"), (english, "block")]:
        assert (await code_actions(editor, marked))[0] == (action, "bite")
    await editor.execute("words.add", "bite")
    assert await editor.execute("words.list") == [{"word": "bite", "count": 0, "kind": "added"}]
    assert (await code_actions(editor, french))[0] == ("block", "bite")
    assert "bite" in await editor.menu(french.replace("bi¦te", "bit¦"))


async def test_the_words_at_a_position_and_a_new_abbreviation(start):
    editor = await start()
    found = await editor.execute("words.at", editor.show("They left the har¦"))
    assert found["ghost"][0] == found["menu"][0] == "harbour"
    assert found["written"] == ["har"]
    for marked, word in [("🌊 o’¦er it", "o'er"), ("Use IP¦v6.", "IPv6"), ("the end. ¦", "end")]:
        assert (await editor.execute("words.at", editor.show(marked)))["written"] == [word]
    await editor.execute("words.abbreviate", "sig", "Yours ever")
    assert await editor.accept("Thanks, sig¦") == "Thanks, Yours ever"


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

    whole = store_path().read_bytes()
    store_path().write_bytes(whole[:9000])
    assert await editor.menu("Try openk¦") == await editor.menu("Try openk¦") == []
    [message] = editor.messages
    assert "being copied" in message
    store_path().write_bytes(whole)
    assert await editor.menu("Try openk¦") == ["OpenKiln"]
    assert not set_aside_files(store_path())


async def test_an_unreadable_model_of_the_store_is_made_again(start, model, tmp_path):
    (file := tmp_path / "a.md").write_text(about("Zorbel"))
    learn_paths([file], [model], print)
    with closing(sqlite3.connect(store_path())) as connection, connection:
        connection.execute("UPDATE model SET contents = zeroblob(9000)")
    editor = await start()
    await editor.comes_to_offer("We asked Zor¦", "Zorbel")
    assert editor.messages == []


async def test_learning_a_folder_shows_progress(start, tmp_path):
    (tmp_path / "a.md").write_text(about("Zorbel"))
    editor = await start()
    await editor.execute("words.learn", str(tmp_path), workDoneToken="t")
    kinds = [params["value"]["kind"] for params in editor.said("$/progress")]
    assert (kinds[0], kinds[-1], set(kinds[1:-1])) == ("begin", "end", {"report"})
    assert {"word": "Zorbel", "count": 2, "kind": "learned"} in await editor.execute("words.list")
    await editor.execute("words.learn", str(tmp_path / "missing"))
    assert "no such file" in editor.messages[-1]


async def test_a_refused_progress_bar_is_not_used_and_no_command_line_is_named(start, tmp_path):
    (tmp_path / "a.md").write_text(about("Zorbel"))
    (tmp_path / "b.md").write_bytes(b"caf\xe9")
    editor = await start(capabilities={"window": {"workDoneProgress": True}})
    editor.refuses = True
    await editor.execute("words.learn", str(tmp_path))
    assert editor.said("window/workDoneProgress/create")
    assert not editor.said("$/progress")
    assert editor.messages[-1].endswith("is not utf-8.")
    await editor.execute("words.unlearn", str(tmp_path))
    assert await editor.execute("words.list") == []


async def test_a_save_that_failed_is_tried_again(start, tmp_path):
    store_path().parent.parent.mkdir(parents=True, exist_ok=True)
    store_path().parent.touch()
    editor = await start(options={"history": True})
    editor.open(about("Zorbel"), uri := (tmp_path / "a.md").as_uri(), "markdown")
    editor.save(uri)
    await until(lambda: editor.messages)
    store_path().parent.unlink()
    await until(lambda: learned()["Zorbel"] == 2)


async def test_what_is_typed_while_paused_stays_in_its_document(start, tmp_path):
    (file := tmp_path / "a.md").write_text(about("Zorbel"))
    editor = await start(folder=tmp_path, options={"history": True})
    editor.open(about("Zorbel"), uri := file.as_uri(), "markdown")
    await editor.configure(learning=False)
    editor.edit(999, 999, about("Plumtree").strip(), uri)
    await editor.configure(learning=True)
    editor.edit(999, 999, "\n" + about("Quillon"), uri)
    assert await editor.menu("We asked Qui¦") == ["Quillon"]
    assert await editor.menu("We asked Plu¦") == []
    file.write_text(editor.texts[uri])
    editor.save(uri)
    editor.close(uri)
    await editor.configure(history=False)
    assert {entry["word"] for entry in await editor.execute("words.list")} >= {"Quillon"}
    assert b"plumtree" not in store_path().read_bytes().lower()
    with_store(actions.clear, print, create=False)
    await editor.comes_to_offer("We asked Qui¦", "Quillon")
    editor.open(file.read_text(), uri, "markdown")
    assert await editor.menu("We asked Plu¦") == []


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
