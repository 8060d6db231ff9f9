import subprocess

import pytest

from tests.editors.vscode.launch import build_vsix, chromium, vscode
from tests.editors.vscode.window import eventually

# Each opening has one likely end, so no test hangs on a fine point of ranking.
SENTENCES = {
    "we sailed into the harbour": 60,
    "weather permitting we sail": 60,
    "please fix the lighthouse": 60,
    "they will receive": 60,
    "she said don't": 60,
    "it is bold": 60,
    # Likelier words come later in the alphabet, which is the editor's own order.
    "he painted it maroon": 270,
    "he painted it magenta": 90,
    "he painted it madder": 30,
    "the cake was moist": 60,
}


@pytest.fixture(scope="package")
def model(build_model):
    return build_model("\n".join(line for line, n in SENTENCES.items() for _ in range(n)))


@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def shared_window(browser, model, tmp_path_factory):
    """The platform package, with no Python on PATH."""
    root = tmp_path_factory.mktemp("vscode")
    vsix = build_vsix(root / "forewrite.vsix")
    subprocess.run(["git", "init", "-q", root / "workspace"], check=True)
    settings = {
        "forewrite.models": [str(model)],
        "forewrite.workspace": False,
        "forewrite.ghostMinLength": 2,
        "forewrite.neural.enabled": False,
    }
    with vscode(browser, vsix, root, settings) as window:
        yield window


@pytest.fixture
def editor(shared_window):
    yield shared_window
    shared_window.reset()


@pytest.fixture
def write(editor):
    """Opens a file, and waits for the server to be ready."""

    def open_when_ready(name="notes.md", text=""):
        file = editor.open(name, text)
        eventually(editor.status, "Forewrite: model")
        return file

    return open_when_ready
