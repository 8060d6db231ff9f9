import pytest

CHANGE_FOLDERS = "workspace/didChangeWorkspaceFolders"
WATCHING = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}


def about(name):
    return f"We asked {name} about it. We asked {name} again.\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "a.md").write_text(about("Zorbel"))
    return tmp_path


def tell(editor, path, kind):
    changes = [{"uri": path.as_uri(), "type": kind}]
    editor.notify("workspace/didChangeWatchedFiles", {"changes": changes})


async def test_the_index_follows_the_files_and_writes_nothing(start, folder, home):
    editor = await start(folder=folder, capabilities=WATCHING)
    await editor.comes_to_offer("We asked Zor¦", "Zorbel")
    assert editor.said("client/registerCapability")

    (folder / "b.txt").write_text(about("Quillon"))
    tell(editor, folder / "b.txt", 1)
    await editor.comes_to_offer("We asked Qui¦", "Quillon")
    (folder / "notes").rename(folder / ".notes")
    tell(editor, folder / "notes", 3)
    await editor.comes_to_offer("We asked Zor¦", "Zorbel", wanted=False)

    await editor.configure(workspace=False)
    assert await editor.menu("We asked Qui¦") == []
    assert await editor.quit() == (1, "")
    assert list(home.iterdir()) == []


async def test_an_edited_file_counts_as_it_is_in_the_editor(start, folder):
    file = folder / "notes" / "a.md"
    editor = await start(folder=folder)
    await editor.comes_to_offer("We asked Zor¦", "Zorbel")
    editor.open(file.read_text(), file.as_uri(), "markdown")
    editor.edit(0, 99, about("Quillon"), file.as_uri())
    await editor.comes_to_offer("We asked Zor¦", "Zorbel", wanted=False)

    file.write_text(about("Quillon"))
    editor.save(file.as_uri())
    editor.close(file.as_uri())
    await editor.comes_to_offer("We asked Qui¦", "Quillon")


async def test_typing_in_a_long_note_leaves_its_phrases_to_others(start, folder):
    filler = "".join(f"{about(name)}\n" for name in ["Abel", "Bela", "Cleo"] * 300)
    (file := folder / "long.md").write_text("The velvet harbour lamp glows.\n\n" + filler + "End")
    editor = await start(folder=folder)
    await editor.comes_to_offer("We asked Cle¦", "Cleo")
    editor.open(file.read_text(), file.as_uri(), "markdown")
    editor.edit(10**6, 10**6, "s", file.as_uri())
    (folder / "b.txt").write_text(about("Quillon"))
    tell(editor, folder / "b.txt", 1)
    await editor.comes_to_offer("We asked Qui¦", "Quillon")
    assert (await editor.menu("The velvet harbour ¦"))[0] == "lamp"


async def test_saving_adds_no_weight(start, folder):
    file = folder / "draft.txt"
    editor = await start(folder=folder)
    await editor.comes_to_offer("We asked Zor¦", "Zorbel")
    editor.open("", file.as_uri())
    editor.edit(0, 0, "A gardne here.\nThen the gard", file.as_uri())
    for _ in range(10):
        file.write_text(editor.texts[file.as_uri()])
        editor.save(file.as_uri())
    (folder / "b.txt").write_text(about("Quillon"))
    editor.save((folder / "b.txt").as_uri())
    await editor.comes_to_offer("We asked Qui¦", "Quillon")
    result = await editor.request("textDocument/completion", editor.place(99, file.as_uri()))
    assert result["items"][0]["label"] == "garden"


async def test_private_files_feed_only_themselves(start, folder, tmp_path_factory):
    (folder / ".gitignore").write_text("drafts/\n")
    names = [".plans.md", "drafts/a.md", "passwords.txt", "diary.md", ".git/COMMIT_EDITMSG"]
    files = [folder / name for name in names]
    for file in files:
        file.parent.mkdir(exist_ok=True)
        file.write_text(about("Plumtree"))
    (folder / "c.md").write_text("Use plumKq83zv, yes plumKq83zv.\n\n```\nplumcode plumcode\n```")
    capabilities = {"workspace": {"configuration": True}}
    editor = await start(folder=folder, capabilities=capabilities, section={"exclude": ["diary.*"]})
    await editor.comes_to_offer("We asked Zor¦", "Zorbel")

    uris = [file.as_uri() for file in files] + ["file:///dev/shm/pass.Xy12Ab34Cd56E/bank.txt"]
    for uri in uris:
        assert "Plumtree" in await editor.menu(about("Plumtree") + "We asked Plu¦", uri=uri)
    for name in ("drafts/a.ipynb", "diary.ipynb", ".notes/a.ipynb"):
        cell = (folder / name).as_uri().replace("file://", "vscode-notebook-cell:") + "#W0"
        editor.open(about("Plumtree"), cell, "markdown")
    assert await editor.menu("We asked Plu¦") == []
    assert "Zorbel" in await editor.menu("We asked Zor¦", uri=files[-1].as_uri())


async def test_a_secret_stays_in_its_document_and_the_rest_is_lent(start):
    editor = await start()
    editor.open("Plumtree Plumtree\n\n" + about("Quillon"), "untitled:b")
    assert await editor.menu("We asked Plu¦") == ["Plumtree"]
    editor.edit(0, 0, "Disk passphrase:\n", "untitled:b")
    assert await editor.menu("We asked Plu¦") == []
    assert await editor.menu("We asked Qui¦") == ["Quillon"]
    own = editor.texts["untitled:b"] + "Plu¦"
    assert await editor.menu(own, uri="untitled:b") == ["Plumtree"]


async def test_a_file_from_another_repository_feeds_only_that(start, folder, tmp_path_factory):
    (other := tmp_path_factory.mktemp("other")).joinpath(".git").mkdir()
    editor = await start(folder=folder)
    editor.open(about("Quillon"), (other / "a.md").as_uri())
    assert await editor.menu("We asked Qui¦", uri=(folder / "b.md").as_uri()) == []
    assert await editor.menu("We asked Qui¦", uri=(other / "b.md").as_uri()) == ["Quillon"]


async def test_while_learning_is_paused_a_document_feeds_only_itself(start):
    editor = await start()
    editor.open(about("Quillon"), "untitled:b")
    assert await editor.menu("We asked Qui¦") == ["Quillon"]
    await editor.configure(learning=False)
    assert await editor.menu("We asked Qui¦") == []


async def test_workers_import_nothing_from_the_open_folder(start, folder):
    (folder / "multiprocessing.py").write_text("raise SystemExit('imported from the folder')")
    editor = await start(folder=folder, cwd=folder)
    await editor.comes_to_offer("We asked Zor¦", "Zorbel")
    assert await editor.quit() == (1, "")


async def test_folders_come_and_go(start, folder):
    editor = await start()
    folders = [{"uri": folder.as_uri(), "name": "notes"}]
    editor.notify(CHANGE_FOLDERS, {"event": {"added": folders, "removed": []}})
    await editor.comes_to_offer("We asked Zor¦", "Zorbel")
    editor.notify(CHANGE_FOLDERS, {"event": {"added": [], "removed": folders}})
    assert await editor.menu("We asked Zor¦") == []
