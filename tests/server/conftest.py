import pytest
import pytest_asyncio

from tests.home import move_home
from tests.server.editor import Editor

TEXT = """We sailed into the harbour at dawn.
The harbour was calm.
They left the harbour as soon as they could.
Come as soon as you can.
It is hard to say.
We crossed the meadow, then the garden.
The cake was moist.
The soil is moist and dark.
I don't know.
"""


@pytest.fixture(scope="session")
def model(build_model):
    return build_model(TEXT * 3)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def editor(model, tmp_path_factory):
    """One server for a module's tests that leave it as they found it."""
    with pytest.MonkeyPatch.context() as patch:
        move_home(patch, tmp_path_factory.mktemp("home"))
        shared = await Editor.launch("--stdio", "--model", model)
    await shared.initialize()
    yield shared
    await shared.quit()


@pytest.fixture
async def start(model):
    """Starts and initializes servers, with an empty home folder."""
    started = []

    async def start(*, models=(model,), encoding="utf-16", section=None, cwd=None, **hello):
        arguments = [argument for path in models for argument in ("--model", path)]
        editor = await Editor.launch(*arguments, encoding=encoding, cwd=cwd)
        editor.section = section
        started.append(editor)
        await editor.initialize(**hello)
        return editor

    yield start
    for editor in started:
        await editor.quit()
