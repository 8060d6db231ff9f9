import pytest

from tests.editors.neovim.driver import ADD_PLUGIN, Neovim

LITERAL_TABS = "vim.g.markdown_recommended_style = 0"
CORPUS = (
    "the harbour is quiet\n" * 400
    + "weather permitting we sail\n" * 400
    + "we saw the candle\n" * 400
    + "we saw the candy\n" * 40
    + "we saw the candid\n" * 4
    + "a lighthouse stands here\n" * 400
    + "it isn't far\n" * 400
    + "тихая гавань\n" * 400
)


@pytest.fixture(scope="session")
def model(build_model):
    return build_model(CORPUS)


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


@pytest.fixture
def project(home):
    (home / "project" / ".git").mkdir(parents=True)
    return home / "project"


@pytest.fixture
def launch(home, project):
    """Starts Neovim with the given init.lua."""
    started = []

    def launch(init, *arguments, folder=project):
        started.append(Neovim(home, folder, init, arguments))
        return started[-1]

    yield launch
    for editor in started:
        editor.close()


@pytest.fixture
def start(launch, model, project):
    """Starts Neovim with the small model, and waits until a file is served."""

    def start(options="", *, init="", file="notes.md", folder=project):
        # With so low a threshold, a phrase runs to its end however the ranker is fitted.
        eager = "ghostThreshold = 0.02, ghostMinLength = 2"
        settings = f"models = {{ [[{model}]] }}, {eager}, {options}"
        setup = f"require('forewrite').setup({{ {settings} }})"
        editor = launch("\n".join([ADD_PLUGIN, LITERAL_TABS, init, setup]), folder=folder)
        if file:
            editor.edit(file)
        return editor

    return start


@pytest.fixture
def nvim(start):
    """In Insert mode in an empty Markdown file."""
    editor = start()
    editor.press("i")
    return editor
