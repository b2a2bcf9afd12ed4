"""Ingest and search, from Python, the tool and the command line."""

import json
import os
import subprocess
import sys
import unicodedata

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from bench import autorag
from core.errors import InputError, SetupError
from core.settings import SHIPPED_GUIDES
from ingest import documents
from ingest.documents import chunks, index
from jipsabu.cli import cli
from tests import needs
from tests.ingest.samples import RULES, pdf, shown, write
from tools import registry
from tools.search_vector_store import search_vector_store


def places(settings, query, collection=None):
    return [(e.source_file, e.page) for e in documents.search(settings, query, collection)]


@hypothesis_settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["보증금", " ", "\n", "입니다. ", " | ", "가" * 170]), max_size=80).map("".join)
)
def test_passages_cover_the_text_within_their_size_and_overlap(text):
    reached = 0
    for start, end in chunks.spans(text):
        assert 0 < end - start <= 500
        assert reached - start <= 100
        assert not text[reached:start].strip()
        reached = end
    assert not text[reached:].strip()


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_word_is_found_through_its_particle_and_cited_by_file_and_page(settings, tmp_path, form):
    pages = [shown("관리비는 따로 냅니다."), shown("확정일자를 받은 임차인은 먼저 변제받습니다.")]
    documents.ingest(
        settings, [write(tmp_path, unicodedata.normalize(form, "전세계약서(최종).pdf"), pdf(pages))]
    )
    assert places(settings, "확정일자") == [("전세계약서(최종).pdf", 2)]
    assert places(settings, "화성 탐사선") == []


def test_ingest_skips_the_unchanged_drops_the_deleted_and_passes_over_the_broken(settings, tmp_path):
    folder = tmp_path / "papers"
    for name in ("same", "edited", "deleted"):
        write(folder, f"{name}.txt", f"{name} 안내")
    documents.ingest(settings, [folder])
    (folder / "deleted.txt").unlink()
    write(folder, "edited.txt", "승강기 점검")
    write(folder, "broken.hwpx", b"PK\x03\x04")
    write(folder, "2027/same.txt", "이듬해 안내")
    report = documents.ingest(settings, [folder], progress=(lines := []).append)
    assert (report.unchanged, report.updated, report.removed) == (
        ["same.txt"],
        ["edited.txt"],
        ["deleted.txt"],
    )
    assert report.added == ["2027/same.txt"]
    assert "손상" in report.failed["broken.hwpx"]
    assert len(lines) == 4
    assert places(settings, "승강기") == [("edited.txt", 1)]
    assert places(settings, "deleted") == []
    assert "broken.hwpx" in documents.status(settings)["problems"][0]


def test_a_dropped_file_counts_at_once_in_the_collection_of_its_folder(settings):
    path = write(settings.data_folder, "단지/규약.txt", RULES)
    write(
        settings.data_folder,
        "support/faq.csv",
        "질문,답변\n배송은요?,사흘 걸립니다.\n반품은요?,일주일 안에 됩니다.",
    )
    write(settings.data_folder, "guides/own.md", next(SHIPPED_GUIDES.rglob("*/*.md")).read_bytes())
    assert documents.collections(settings) == ["housing", "support"]
    assert places(settings, "반려동물") == [("규약.txt", 2)]
    assert [document["name"] for document in documents.list_documents(settings)] == ["규약.txt"]
    assert places(settings, "반품") == []
    assert places(settings, "반품", "support") == [("faq.csv", 2)]
    assert [page.title for page in documents.pages(settings, "support")] == ["배송은요?", "반품은요?"]
    assert documents.page_text(settings, "support", "faq.csv", 1) == "배송은요?\n사흘 걸립니다."
    path.unlink()
    assert places(settings, "반려동물") == []


def test_an_unreadable_dropped_file_is_mentioned_once(settings):
    write(settings.data_folder, "a.hwp", "not a document")
    assert "jipsabu ingest" in documents.find(settings, "관리비").notices[0]
    assert documents.find(settings, "관리비").notices == []


def test_uploads_replace_by_name_and_removal_lasts(settings):
    write(settings.data_folder, "규약.txt", RULES)
    documents.ingest(settings)
    documents.add_upload(settings, "housing", "C:\\docs\\공지.txt", "단수 공지".encode())
    documents.add_upload(settings, "housing", "공지.txt", "정전 공지".encode())
    with pytest.raises(InputError, match="빈 파일"):
        documents.add_upload(settings, "housing", "공지.txt", b"")
    assert (places(settings, "단수"), places(settings, "정전")) == ([], [("공지.txt", 1)])
    for name in ("규약.txt", "공지.txt"):
        documents.remove(settings, "housing", name)
    assert places(settings, "관리비 정전") == documents.list_documents(settings) == []
    with pytest.raises(InputError, match="문서가 없습니다"):
        documents.remove(settings, "housing", "공지.txt")
    with pytest.raises(InputError, match="이름"):
        documents.add_upload(settings, "../elsewhere", "a.txt", b"a")


def test_identifiers_reach_neither_the_disk_nor_the_endpoint(remote, site):
    text = "임차인 900101-1234567, 보증인 850505-\n2345678, 국민은행 123456-01-654321"
    documents.add_upload(remote, "housing", "900101-1234567.txt", text.encode())
    assert "[주민등록번호]" in documents.search(remote, "임차인 900101-1234567")[0].text
    seen = b"".join(path.read_bytes() for path in remote.home.rglob("*") if path.is_file())
    seen += " ".join(site.embedded).encode()
    assert not [number for number in (b"1234567", b"2345678", b"654321") if number in seen]


def test_a_url_is_read_by_its_media_type_and_an_outage_keeps_the_old_text(settings, site):
    site.pages["/notice?key=secret"] = ("text/plain; charset=euc-kr", "승강기 점검 안내".encode("cp949"))
    assert documents.ingest(settings, [f"{site.url}/notice?key=secret"]).added == ["127.0.0.1/notice"]
    site.pages.clear()
    assert "404" in documents.ingest(settings, [f"{site.url}/notice?key=secret"]).failed["127.0.0.1/notice"]
    assert places(settings, "승강기") == [("127.0.0.1/notice", 1)]


def test_remote_embedding_is_announced_done_once_and_finds_by_meaning(remote, site):
    write(remote.data_folder, "규약.txt", RULES)
    assert "임베딩하지 않은" in documents.find(remote, "관리비").notices[0]
    assert site.embedded == []
    lines = []
    for _ in range(2):
        documents.ingest(remote, progress=lambda line: lines.append((line, len(site.embedded))))
    assert [sent for line, sent in lines if "조각 2개" in line and "127.0.0.1" in line] == [0]
    assert len(site.embedded) == 2
    assert places(remote, "댕댕이") == [("규약.txt", 2)]
    assert documents.status(remote)["remote"]


def test_a_failing_endpoint_leaves_keywords_and_a_notice(remote, site):
    write(remote.data_folder, "규약.txt", RULES)
    site.status = 401
    assert "OPENAI_API_KEY" in documents.ingest(remote).notices[0]
    site.status = 200
    assert documents.ingest(remote).notices == []
    site.status = 503
    found = documents.find(remote, "반려동물")
    assert found.evidence[0].page == 2
    assert "낱말로만" in found.notices[0]


def test_a_change_of_embedding_model_is_noticed(settings, remote, site):
    documents.add_upload(settings, "housing", "규약.txt", RULES.encode())
    assert "모델이 바뀌었습니다" in documents.find(remote, "관리비").notices[0]
    assert "모델이 바뀌었습니다" in documents.status(remote)["problems"][0]
    documents.ingest(remote)
    assert places(remote, "댕댕이") == [("규약.txt", 2)]
    assert documents.find(settings, "관리비").notices == []
    with pytest.raises(SetupError, match="OPENAI_API_KEY"):
        documents.ingest(settings.model_copy(update={"embeddings": "openai"}))


@pytest.mark.downloads
@pytest.mark.skipif(not os.environ.get("JIPSABU_TEST_EMBEDDINGS"), reason="set JIPSABU_TEST_EMBEDDINGS=local")
def test_a_real_model_finds_a_passage_that_shares_no_word(settings):
    local = settings.model_copy(update={"embeddings": os.environ["JIPSABU_TEST_EMBEDDINGS"]})
    assert documents.add_upload(local, "housing", "규약.txt", RULES.encode()).notices == []
    assert places(local, "Can I keep a dog?")[0] == ("규약.txt", 2)


@pytest.mark.parametrize("exact_up_to", [4000, 10])
def test_built_in_vectors_forgive_typos_that_defeat_keywords(settings, monkeypatch, exact_up_to):
    monkeypatch.setattr(index, "EXACT_UP_TO", exact_up_to)
    monkeypatch.setattr(index, "_CLUSTER_SIZE", 40)
    pages = ["Deposit guarantee", *(f"제{n}호 세대의 관리비 고지" for n in range(90))]
    documents.add_upload(settings, "housing", "a.txt", "\f".join(pages).encode())
    assert places(settings, "guarantie")[0] == ("a.txt", 1)


def test_searching_nothing_imports_and_creates_nothing(settings):
    program = (
        "import sys; from core.settings import Settings; from ingest import documents;"
        "print(documents.search(Settings.load(), '전세'), {'faiss', 'numpy'} & set(sys.modules))"
    )
    environment = {**os.environ, "JIPSABU_DATA_FOLDER": str(SHIPPED_GUIDES.parent / "guides" / "none")}
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, cwd=needs.ROOT, env=environment
    )
    assert done.stdout.strip() == b"[] set()"
    assert not settings.home.exists()


def test_the_tool_returns_guides_and_passages_of_the_profiles_collections_only(settings, turn):
    documents.add_upload(settings, "housing", "안내.txt", "확정일자는 주민센터에서 받습니다.".encode())
    documents.add_upload(settings, "support", "비밀.txt", "확정일자 응대 요령".encode())
    result = registry.invoke(search_vector_store, {"query": "확정일자 받는 법"}, turn)
    assert result.evidence[0].kind == "guide"
    assert [e.source_file for e in result.evidence if e.kind == "document"] == ["안내.txt"]
    elsewhere = {"query": "확정일자", "collection": "support"}
    assert not registry.invoke(search_vector_store, elsewhere, turn).ok


def test_the_commands(tmp_path):
    def run(*arguments, lines=None):
        return CliRunner().invoke(cli, arguments, input=lines)

    done = run("ingest", str(write(tmp_path, "규약.txt", RULES)), "missing.pdf", "--collection", "단지")
    assert done.exit_code == 1
    assert "추가 1개" in done.stdout
    assert "missing.pdf: 파일을 찾을 수 없습니다" in done.stdout
    assert run("ingest", "--list").stdout == "단지\t규약.txt\t2쪽\n"
    (source,) = json.loads(run("search", "방문 차량", "--collection", "단지", "--top-k", "1").stdout)
    assert (source["kind"], source["source_file"], source["page"]) == ("document", "규약.txt", 2)
    lines = run("search", "--collection", "단지", "--json", lines="연체료\n\n맹견\n").stdout.splitlines()
    assert [[source["page"] for source in json.loads(line)] for line in lines] == [[1], [], [2]]


def test_autorag_target(shared):
    assert autorag.ndcg(shared / "questions" / "autorag") >= 0.92
