import json

import pytest

from tests.editors.vscode.launch import build_vsix, installed_server, vscode
from tests.editors.vscode.window import eventually

pytestmark = pytest.mark.editor


def test_a_workspace_chooses_the_server_only_once_trusted(browser, model, tmp_path):
    """Also covers the package without a server, which finds forewrite-ls on PATH."""
    installed = installed_server()
    ran = tmp_path / "ran"
    folder = tmp_path / "workspace"
    (folder / ".vscode").mkdir(parents=True)
    (folder / "own-server").write_text(f'#!/bin/sh\n: > "{ran}"\nexec "{installed}" "$@"\n')
    (folder / "own-server").chmod(0o755)
    (folder / "own.db").write_bytes(model.read_bytes())
    chosen = {"forewrite.server.path": "./own-server", "forewrite.models": ["own.db"]}
    (folder / ".vscode/settings.json").write_text(json.dumps(chosen))

    vsix = build_vsix(tmp_path / "forewrite.vsix", "--no-server")
    settings = {"forewrite.models": [str(model)]}
    with vscode(browser, vsix, tmp_path, settings, programs=[installed], trusted=False) as editor:
        editor.page.locator("[id='status.workspaceTrust']").wait_for()
        editor.open("notes.md")
        eventually(editor.status, "Forewrite: model")
        editor.type("We sailed into the har")
        eventually(editor.ghost, "bour")
        editor.press("Tab")
        eventually(editor.saved_text, "We sailed into the harbour")

        # Not even by way of a relative path in the user's own settings.
        editor.configure({"forewrite.server.path": "./own-server"})
        editor.wait_for_message("was not found")
        assert not ran.exists()

        editor.configure({})
        editor.run("Workspaces: Manage Workspace Trust")
        editor.page.locator(
            ".workspace-trust-buttons .monaco-button", has_text="Trust"
        ).first.click()
        editor.page.locator("[id='status.workspaceTrust']").wait_for(state="hidden")
        editor.open("more.md")
        eventually(editor.status, "Forewrite: own")
        assert ran.exists()
