"""A collection survives damage, a kill, a second process and a full disk."""

import errno
import json
import os
import subprocess
import sys
import zipfile

import pytest

from core.errors import StorageError
from ingest import documents
from ingest.documents.shelf import Shelf
from tests.ingest.samples import RULES, write

INGEST = [sys.executable, "-c", "from jipsabu.cli import main; main()", "ingest"]


@pytest.fixture
def shelf(settings):
    documents.add_upload(settings, "housing", "규약.txt", RULES.encode())
    return Shelf.of(settings, "housing")


def is_found(settings):
    return [evidence.page for evidence in documents.search(settings, "맹견")] == [2]


@pytest.mark.parametrize("harm", [lambda d: b"", lambda d: d[:900], lambda d: d[:900] + b"x" * 50 + d[950:]])
def test_a_damaged_index_is_rebuilt(settings, shelf, harm):
    shelf.index_file.write_bytes(harm(shelf.index_file.read_bytes()))
    assert documents.find(settings, "맹견").notices == ["문서 색인이 손상되어 다시 만들었습니다."]
    assert is_found(settings)


def test_a_damaged_text_is_restored_from_the_index(settings, shelf):
    next(shelf.folder.glob("texts/*.json")).write_text("{")
    documents.ingest(settings)
    shelf.index_file.unlink()
    assert is_found(settings)


def test_when_both_are_damaged_the_loss_is_reported_and_the_data_folder_read_again(settings, shelf):
    write(settings.data_folder, "공지.txt", "승강기 점검")
    documents.ingest(settings)
    for path in (shelf.index_file, *shelf.folder.glob("texts/*.json")):
        path.write_text("garbage")
    found = documents.find(settings, "승강기")
    assert found.evidence[0].source_file == "공지.txt"
    assert "다시 넣어" in found.notices[0]


def test_a_newer_index_is_refused_untouched(settings, shelf):
    with zipfile.ZipFile(shelf.index_file, "w") as archive:
        archive.writestr("header.json", json.dumps({"format": 2}))
    before = {path: path.read_bytes() for path in shelf.folder.rglob("*") if path.is_file()}
    for attempt in (is_found, documents.ingest, lambda s: documents.add_upload(s, "housing", "a.txt", b"a")):
        with pytest.raises(StorageError, match="업그레이드"):
            attempt(settings)
    assert before == {path: path.read_bytes() for path in shelf.folder.rglob("*") if path.is_file()}


def test_a_full_disk_is_named_and_the_old_index_still_answers(settings, shelf, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StorageError, match="디스크 공간이 부족"):
        documents.add_upload(settings, "housing", "공지.txt", "승강기 점검".encode())
    assert is_found(settings)


def test_a_killed_ingest_is_finished_by_two_at_once(settings, shelf, tmp_path):
    for number in range(60):
        write(tmp_path / "ab"[number % 2], f"{number}.txt", f"{number}동 공지 " * 200)
    with subprocess.Popen([*INGEST, tmp_path / "a"], stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        process.kill()
    assert is_found(settings)
    assert documents.search(settings, "0동 공지")[0].source_file == "0.txt"
    both = [subprocess.Popen([*INGEST, tmp_path / name], stderr=subprocess.DEVNULL) for name in "ab"]
    assert [process.wait() for process in both] == [0, 0]
    assert len({page.source_file for page in documents.pages(settings)}) == 61
