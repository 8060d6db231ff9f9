import os

import pytest

from forewrite_models.atomic_file import draft_of, drafts_for


def test_a_failure_keeps_the_old_files_and_leaves_no_draft(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(ZeroDivisionError), draft_of(tmp_path / "a") as draft:
        draft.write_text("new") / 0
    with pytest.raises(ZeroDivisionError), drafts_for(tmp_path, "ab") as drafts:
        (drafts / "a").write_text("new") / 0
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(os.name != "posix", reason="uses links and permissions")
def test_a_private_file_stays_private_and_a_link_stays_a_link(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    file.touch(0o600)
    link.symlink_to(file)
    with draft_of(link) as draft:
        draft.write_text("new")
    assert (file.read_text(), file.stat().st_mode & 0o777, link.is_symlink()) == (
        "new",
        0o600,
        True,
    )
