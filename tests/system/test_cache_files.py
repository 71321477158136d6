"""A cache file is whole or not there, few are kept, and an erasure reaches them all."""

import os
from pathlib import Path

import pytest

import memls
from memls.system import cache_location
from memls.system.cache_files import read_checksummed, take_write_failure, write_checksummed
from memls.system.cache_location import code_version, purge_caches, store_cache, version_of
from memls.system.disk import DiskHost
from memls.system.folders import cache_folder

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs modes and symlinks")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    return Path(cache_folder())


def put(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def refuse(*_, **__):
    raise PermissionError("Not allowed")


def test_what_is_written_is_private_and_can_be_read(tmp_path):
    assert write_checksummed(f"{tmp_path}/new/check-1", b"data")
    assert read_checksummed(f"{tmp_path}/new/check-1") == b"data"
    assert (tmp_path / "new").stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("damaged", [b"", bytes(4), b"1234data"])
def test_a_damaged_file_counts_as_missing(tmp_path, damaged):
    (tmp_path / "check-1").write_bytes(damaged)
    assert read_checksummed(f"{tmp_path}/check-1") is None


def test_only_the_newest_files_of_a_kind_are_kept(tmp_path):
    for name, time in {"check-a": 3, "check-b": 1, "check-c": 5, "check-d": 2, "check-e": 4, "recall-a": 0}.items():
        os.utime(put(tmp_path / name), (time, time))
    write_checksummed(f"{tmp_path}/check-f", b"data")
    assert sorted(os.listdir(tmp_path)) == ["check-a", "check-c", "check-e", "check-f", "recall-a"]


def test_half_a_file_goes_before_any_whole_one(tmp_path, monkeypatch):
    for name in "abcd":
        os.utime(put(tmp_path / f"check-{name}"), (1, 1))
    monkeypatch.setattr(os, "replace", refuse)
    assert not write_checksummed(f"{tmp_path}/check-e", b"data")
    assert sorted(os.listdir(tmp_path)) == ["check-a", "check-b", "check-c", "check-d"]
    assert take_write_failure(str(tmp_path)) == "Not allowed"


def test_a_failure_is_told_once_and_only_of_its_own_folder(tmp_path):
    assert not write_checksummed(f"{put(tmp_path / 'file')}/sub/check-1", b"data")
    assert take_write_failure(f"{tmp_path}/other") == ""
    assert take_write_failure(str(tmp_path)) == "Not a directory"
    assert take_write_failure(str(tmp_path)) == ""


def test_a_store_has_one_cache_under_all_of_its_names(tmp_path):
    (tmp_path / "alias").symlink_to("store")
    assert store_cache(f"{tmp_path}/alias") == store_cache(f"{tmp_path}/store") != store_cache(f"{tmp_path}/other")


def test_the_version_follows_the_modules_and_not_what_python_compiles(tmp_path, monkeypatch):
    monkeypatch.setattr(memls, "__file__", str(put(tmp_path / "__init__.py")))
    first = code_version.__wrapped__()
    put(tmp_path / "__pycache__/a.pyc")
    assert code_version.__wrapped__() == first
    put(tmp_path / "rules/a.py")
    assert code_version.__wrapped__() != first


def test_a_purge_takes_every_store_and_preview_and_the_records_that_name_the_file(cache):
    for name in ("stores/a/check-1", "preview-1/a.md", "sessions/one/record"):
        put(cache / name, "/memory/quince.md")
    other = put(cache / "sessions/two/record", "/memory/pear.md")
    folder = put(cache / "sessions/two/folder/file").parent
    assert purge_caches(["/memory/quince.md"]) == []
    assert os.listdir(cache) == ["sessions"]
    assert set(cache.glob("sessions/*/*")) == {other, folder}


def test_a_record_that_cannot_be_read_goes_too(cache, monkeypatch):
    record = put(cache / "sessions/one/record")
    monkeypatch.setattr(Path, "read_bytes", refuse)
    purge_caches(["/memory/quince.md"])
    assert not record.exists()


def test_a_purge_follows_no_symlink(cache, tmp_path):
    theirs = put(tmp_path / "theirs/one/record", "quince")
    mode = (tmp_path / "theirs").stat().st_mode
    cache.mkdir(parents=True)
    (cache / "stores").symlink_to(tmp_path / "theirs")
    (tmp_path / f"memls-sessions-{os.getuid()}").symlink_to(tmp_path / "theirs")
    assert purge_caches(["quince"]) == []
    assert theirs.exists()
    assert (tmp_path / "theirs").stat().st_mode == mode


def test_a_purge_leaves_the_temporary_folder_of_another_user(cache, tmp_path, monkeypatch):
    user = os.getuid() + 1
    monkeypatch.setattr(os, "getuid", lambda: user)
    theirs = put(tmp_path / f"memls-sessions-{user}/one/record", "quince")
    purge_caches(["quince"])
    assert theirs.exists()


def test_a_purge_works_on_a_system_without_user_ids(cache, monkeypatch):
    monkeypatch.delattr(os, "getuid")
    assert purge_caches(["quince"]) == []


def test_what_cannot_be_deleted_is_made_writable_and_named(cache, monkeypatch):
    kept = put(cache / "stores/a/check-1")
    kept.chmod(0o400)
    monkeypatch.setattr(Path, "unlink", refuse)
    assert purge_caches([]) == [kept.as_posix()]
    assert kept.stat().st_mode & 0o777 == 0o700


def test_a_cache_that_is_not_there_is_not_named_even_if_nothing_can_be_deleted(cache, monkeypatch):
    monkeypatch.setattr(Path, "unlink", refuse)
    assert purge_caches([]) == []


def test_a_file_whose_mode_cannot_be_set_is_still_deleted(cache, monkeypatch):
    put(cache / "stores/a/check-1")
    monkeypatch.setattr(Path, "chmod", refuse)
    assert purge_caches([]) == []


def test_only_a_settled_file_on_disk_has_a_version(tmp_path, monkeypatch):
    path, unsettled = str(put(tmp_path / "a.md")), DiskHost()
    unsettled.unsettled.add(path)
    monkeypatch.setattr(cache_location, "is_recent", lambda _: False)
    assert version_of(DiskHost(), path) != ""
    assert version_of(DiskHost(), f"{path}.gone") == ""
    assert version_of(DiskHost({path: "typed"}), path) == ""
    assert version_of(unsettled, path) == ""
    assert version_of(object(), path) == ""
    monkeypatch.setattr(cache_location, "is_recent", lambda _: True)
    assert version_of(DiskHost(), path) == ""


def test_the_version_is_that_of_the_text_that_was_read(tmp_path):
    host, path = DiskHost(), str(put(tmp_path / "a.md"))
    host.signatures[path] = (1, 1, 1)
    assert version_of(host, path) == "(1, 1, 1)"


@pytest.mark.parametrize("user", [7, None])
def test_the_temporary_folder_is_found_by_the_users_id_or_by_zero_without_one(cache, tmp_path, monkeypatch, user):
    if os.getuid():
        pytest.skip("needs to give a folder away")
    record = put(tmp_path / f"memls-sessions-{user or 0}/one/record", "quince")
    os.chown(record.parents[1], user or 0, -1)
    if user:
        monkeypatch.setattr(os, "getuid", lambda: user)
    else:
        monkeypatch.delattr(os, "getuid")
    purge_caches(["quince"])
    assert not record.exists()
