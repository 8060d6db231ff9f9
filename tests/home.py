import pytest


def move_home(patch, folder):
    for name in ("HOME", "USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        patch.setenv(name, str(folder))
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        patch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty home folder, so that no test reads or changes the developer's own words."""
    folder = tmp_path_factory.mktemp("home")
    move_home(monkeypatch, folder)
    return folder
