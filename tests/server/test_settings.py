import json
from dataclasses import fields
from pathlib import Path

import pytest

from forewrite_server.settings import NeuralSettings, Settings, json_name, read_settings

DYNAMIC = {
    "workspace": {"configuration": True},
    "textDocument": {"completion": {"dynamicRegistration": True}},
}


@pytest.mark.parametrize(
    "given",
    [
        {"maxSuggestions": 0},
        {"maxSuggestions": True},
        {"ghostThreshold": float("nan")},
        {"mode": ["menu"]},
        {"history": "false"},
        {"models": [1]},
        {"neural": {"waitMs": -1}},
        {"neural": True},
        {"model": []},
    ],
)
def test_a_bad_value_gives_one_message_and_the_default(given):
    settings, [problem] = read_settings({**given, "typos": False})
    assert settings == Settings(typos=False)
    assert f"forewrite.{next(iter(given))}" in problem


def test_a_slip_in_exclude_exposes_nothing():
    assert read_settings({"exclude": "diary/"}) == (Settings(exclude=("diary/",)), [])
    for slip in (["diary/", 1], {"diary/": True}):
        settings, problems = read_settings({"exclude": slip})
        assert (settings.learning, settings.workspace) == (False, False)
        assert "paused" in problems[-1]


def test_later_layers_win_and_empty_ones_change_nothing():
    first = {"mode": "menu", "typos": False, "neural": {"enabled": True}}
    later = {"typos": True, "mode": None, "models": {}, "neural": {"waitMs": 5}}
    expected = Settings(mode="menu", neural=NeuralSettings(enabled=True, wait_ms=5))
    assert read_settings(first, later, None, []) == (expected, [])


def test_every_setting_is_documented_with_its_default():
    page = (Path(__file__).parents[2] / "docs" / "server.md").read_text(encoding="utf-8")
    rows = [
        f"| `{prefix}{json_name(setting.name)}` | `{json.dumps(setting.default)}` |"
        for prefix, kind in (("", Settings), ("neural.", NeuralSettings))
        for setting in fields(kind)
        if setting.name != "neural"
    ]
    assert [row for row in rows if row not in page] == []


async def test_pushed_settings_apply_at_once_and_a_problem_is_shown_once(start):
    editor = await start(options={"mode": "menu", "maxSuggestions": 2, "smoothing": "best"})
    assert set(" '’-a") <= set(editor.capabilities["completionProvider"]["triggerCharacters"])
    assert len(await editor.menu("the ¦")) == 2
    assert "the" in await editor.menu("into teh¦")
    await editor.configure(maxSuggestions=3, typos=False)
    assert len(await editor.menu("the ¦")) == 3
    assert await editor.menu("into teh¦") == []
    [message] = editor.messages
    assert "forewrite.smoothing" in message


async def test_fetched_settings_change_the_trigger_characters(start):
    editor = await start(capabilities=DYNAMIC, section={"maxSuggestions": 1})
    assert "completionProvider" not in editor.capabilities
    for editor.section in ({"maxSuggestions": 2, "mode": "menu"}, None):
        editor.notify("workspace/didChangeConfiguration", {"settings": None})
        await editor.settle()
        assert len(await editor.menu("the ¦")) == 2
    options = [
        params["registrations"][0]["registerOptions"]
        for params in editor.said("client/registerCapability")
    ]
    assert [" " in option["triggerCharacters"] for option in options] == [False, True]
    assert len(editor.said("client/unregisterCapability")) == 1
