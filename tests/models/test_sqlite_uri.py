import os
import sqlite3
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

from forewrite_models.sqlite_uri import sqlite_uri


class Share(PureWindowsPath):
    def absolute(self):
        return self


@pytest.mark.skipif(os.name == "nt", reason="needs //tmp to be /tmp")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_sqlite_opens_a_path_that_starts_with_a_host(tmp_path):
    file = tmp_path / "a ?#%.db"
    with closing(sqlite3.connect(sqlite_uri(Share(f"/{file}"), "mode=rwc"), uri=True)) as database:
        database.execute("CREATE TABLE words (word)")
    assert file.exists()
