import shutil
import sqlite3
from contextlib import closing, suppress

from forewrite_models.atomic_file import draft_of


def delete(path):
    while path.exists():
        with suppress(PermissionError):  # Windows, until the server lets go
            path.unlink()


async def test_a_model_is_followed_through_damage_deletion_and_rebuilding(
    start, model, build_model, tmp_path
):
    path = tmp_path / "mine.db"
    editor = await start(models=[path])
    assert await editor.menu("the harbo¦") == []
    assert len(editor.messages) == 1

    shutil.copy(model, path)
    assert await editor.menu("the harbo¦") == ["harbour"]
    with draft_of(path) as draft:  # as a rebuild does, which on Windows waits for the server
        shutil.copy(build_model("the harbinger came"), draft)
    assert await editor.menu("the harb¦") == ["harbinger"]
    assert editor.said("forewrite/status")[-1] == {
        "models": [{"name": "mine", "path": str(path)}],
        "language": {"code": "en", "name": "English"},
        "problems": [],
    }

    for harm in (lambda: path.write_bytes(path.read_bytes()[:5000]), lambda: delete(path)):
        harm()
        assert await editor.menu("the harbo¦") == await editor.menu("the h¦") == []
    assert len(editor.messages) == 3
    assert all(str(path) in message for message in editor.messages)
    assert await editor.quit() == (1, "")


async def test_a_model_that_fails_a_read_leaves_the_others_working(start, model, tmp_path):
    damaged = shutil.copy(model, tmp_path / "damaged.db")
    with closing(sqlite3.connect(damaged)) as connection, connection:
        connection.execute("UPDATE contexts1 SET entries = x'ff'")
    editor = await start(models=[damaged, model])
    assert await editor.menu("the harbo¦") == await editor.menu("into the harbo¦") == ["harbour"]
    [message] = editor.messages
    assert "damaged.db" in message


async def test_the_setting_wins_and_starts_at_the_workspace(start, build_model, tmp_path):
    build_model("the harbinger came").replace(tmp_path / "other.db")
    editor = await start(folder=tmp_path, options={"models": ["other.db"], "workspace": False})
    assert await editor.menu("the harb¦") == ["harbinger"]
    await editor.configure(models=[])
    assert await editor.menu("the harbo¦") == ["harbour"]
