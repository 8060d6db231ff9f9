"""The extension's package.json against the server and the manual. These need no editor."""

import json
import re
import tomllib
from dataclasses import fields, is_dataclass
from pathlib import Path

import pytest

from editors.vscode.build import stage_page
from forewrite_server.settings import Settings, json_name, read_settings

REPOSITORY = Path(__file__).resolve().parents[3]
MANIFEST = json.loads((REPOSITORY / "editors/vscode/package.json").read_bytes())
SCHEMA = MANIFEST["contributes"]["configuration"]["properties"]
EDITOR_ONLY = {"forewrite.enabled", "forewrite.languages", "forewrite.server.path"}


def server_fields(kind=Settings, section="forewrite"):
    for field in fields(kind):
        name = f"{section}.{json_name(field.name)}"
        yield from server_fields(field.type, name) if is_dataclass(field.type) else [(name, field)]


SERVER = dict(server_fields())


def server_accepts(name, value):
    for key in reversed(name.split(".")[1:]):
        value = {key: value}
    return not read_settings(value)[1]


def test_both_know_the_same_settings():
    assert SCHEMA.keys() - EDITOR_ONLY == SERVER.keys()


# A checkbox cannot be unset, so the extension sends this one only if the user has set it.
@pytest.mark.parametrize("name", sorted(SERVER.keys() - {"forewrite.neural.enabled"}))
def test_defaults_agree(name):
    assert json.dumps(SCHEMA[name]["default"]) == json.dumps(SERVER[name].default)


@pytest.mark.parametrize("name", SERVER)
def test_allowed_values_agree(name):
    schema = SCHEMA[name]
    if "enum" in schema:
        assert SERVER[name].metadata["expected"] == f"one of {', '.join(schema['enum'])}"
    elif schema["type"] in ("integer", "number"):
        low, high = schema["minimum"], schema["maximum"]
        values = [low - 1, low, low + 0.5, high, high + 1]
        allowed = [False, True, schema["type"] == "number", True, False]
        assert [server_accepts(name, value) for value in values] == allowed
    else:
        for kind, value in {"boolean": True, "string": "a", "array": ["a"], "number": 2}.items():
            # The server takes one string for a list of one.
            is_allowed = kind in schema["type"] or (kind, schema["type"]) == ("string", "array")
            assert server_accepts(name, value) == is_allowed


def test_an_untrusted_workspace_sets_only_what_is_harmless():
    restricted = MANIFEST["capabilities"]["untrustedWorkspaces"]["restrictedConfigurations"]
    user_only = [name for name, schema in SCHEMA.items() if schema.get("scope") == "application"]
    harmless = ["exclude", "ghostMinLength", "ghostThreshold", "maxSuggestions", "mode"]
    harmless += ["smoothing", "typos"]
    assert SCHEMA.keys() - {*restricted, *user_only} == {f"forewrite.{name}" for name in harmless}


def test_no_setting_of_the_editor_is_changed_and_no_key_is_always_taken():
    assert "configurationDefaults" not in MANIFEST["contributes"]
    assert all("forewrite." in key["when"] for key in MANIFEST["contributes"]["keybindings"])


def test_settings_and_commands_are_described():
    manual = (REPOSITORY / "docs/vscode.md").read_text(encoding="utf-8")
    for name, schema in SCHEMA.items():
        assert schema.get("description") or schema.get("markdownDescription")
        assert f"`{name}`" in manual
    for command in MANIFEST["contributes"]["commands"]:
        assert command["title"].rstrip("…") in manual


def test_the_page_has_a_picture_only_if_vs_code_could_show_it(tmp_path):
    stage_page(tmp_path, "https://example.org/files/")
    page = (tmp_path / "README.md").read_text(encoding="utf-8")
    [picture] = re.findall(r"!\[.*\]\(https://example.org/files/(.*)\)", page)
    assert (REPOSITORY / picture).is_file()
    stage_page(tmp_path, None)
    assert "![" not in (tmp_path / "README.md").read_text(encoding="utf-8")


def test_versions_are_the_projects_and_exact():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert MANIFEST["version"] == project["version"]
    for version in (MANIFEST["dependencies"] | MANIFEST["devDependencies"]).values():
        assert re.fullmatch(r"\d+\.\d+\.\d+", version)
    lock = json.loads((REPOSITORY / "editors/vscode/package-lock.json").read_bytes())
    assert not [name for name, package in lock["packages"].items() if "resolved" in package]
