"""The single calls of a commit, on disks and under users that allow less than usual."""

import errno
import os

import pytest

from memls.commit import files

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs modes and owners")


@pytest.fixture
def note(tmp_path):
    (tmp_path / "a.md").write_text("old")
    return tmp_path / "a.md"


def refuse(*_, **__):
    raise PermissionError("Not allowed")


def test_a_new_file_gets_the_users_usual_permissions(note):
    files.write(f"{note}.new", b"", None)
    assert os.stat(f"{note}.new").st_mode == note.stat().st_mode


def test_a_file_is_private_until_it_gets_its_mode(note, monkeypatch):
    monkeypatch.delattr(os, "chmod")
    with pytest.raises(AttributeError):
        files.write(str(note), b"new", 0o640)
    assert note.stat().st_mode & 0o777 == 0o600


def test_all_of_the_text_is_sent_to_the_disk(note, monkeypatch):
    sizes = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: sizes.append(os.fstat(descriptor).st_size))
    files.write(str(note), b"longer", None)
    assert sizes == [6]


def test_a_disk_that_takes_no_time_and_no_owner_still_takes_the_text(note, monkeypatch):
    monkeypatch.setattr(os, "utime", refuse)
    monkeypatch.setattr(os, "chown", refuse)
    files.write(f"{note}.tmp", b"new", None, modified=5)
    files.replace(f"{note}.tmp", str(note))
    assert note.read_text() == "new"


def test_a_replaced_file_keeps_its_owner(note, monkeypatch):
    owners = []
    monkeypatch.setattr(os, "chown", lambda _, *owner: owners.append(owner))
    files.replace(str(note), str(note))
    assert owners == [(note.stat().st_uid, note.stat().st_gid)]


def test_a_system_without_owners_can_replace_a_file(note, monkeypatch):
    monkeypatch.delattr(os, "chown")
    files.write(f"{note}.tmp", b"new", None)
    files.replace(f"{note}.tmp", str(note))
    assert note.read_text() == "new"


def test_a_file_is_read_only_by_its_mode_or_for_this_user(note, monkeypatch):
    assert not files.is_read_only(f"{note}.gone")
    note.chmod(0o555)
    assert files.is_read_only(str(note))
    note.chmod(0o644)
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert files.is_read_only(str(note))


@pytest.mark.parametrize(("mode", "copied"), [(0o777, 0o664), (0o440, 0o640)])
def test_a_copy_can_be_edited_and_cannot_be_run(note, mode, copied):
    note.chmod(mode)
    assert files.mode_for_copy(str(note)) == copied


def test_only_two_spellings_of_one_file_are_the_same_name(note):
    upper, linked = note.with_name("A.md"), note.with_name("b.md")
    if upper.exists():
        pytest.skip("needs a disk that tells case apart")
    assert not files.same_name(str(note), str(upper))
    assert not files.same_name(str(upper), str(note))
    upper.touch()
    assert not files.same_name(str(note), str(upper))
    linked.hardlink_to(note)
    assert not files.same_name(str(note), str(linked))


def test_a_rename_overwrites_nothing_on_a_disk_without_hard_links(note, monkeypatch):
    monkeypatch.setattr(os, "link", refuse)
    note.with_name("b.md").touch()
    with pytest.raises(FileExistsError):
        files.rename(str(note), str(note.with_name("b.md")), f"{note}.tmp")


def test_an_error_without_a_number_still_gives_its_reason():
    assert files.reason(OSError("Not allowed")) == "Not allowed"


def test_a_move_across_devices_starts_its_copy_anew(note, monkeypatch):
    def link(source, target):
        if source.endswith("link.md"):
            raise OSError(errno.EXDEV, "Another device")
        os.symlink(os.readlink(source), target)

    monkeypatch.setattr(os, "link", lambda source, target, **_: link(source, target))
    note.with_name("link.md").symlink_to("a.md")
    note.with_name("spare").write_text("half")
    files.rename(*(str(note.with_name(name)) for name in ("link.md", "moved.md", "spare")))
    assert os.readlink(note.with_name("moved.md")) == "a.md"
