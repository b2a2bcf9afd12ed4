import json
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest
from click.testing import CliRunner

from core.errors import InputError, ServiceError, StorageError
from ingest import guides, law_search, laws
from ingest.law_search import search_rulings
from ingest.laws import api_json, manifest, mirror, store
from jipsabu.cli import cli
from jipsabu.commands.laws import command
from jipsabu.doctor import examine

HOME = "주택임대차보호법"
JUDGMENT = """---
사건번호: 2001다1, 22
법원명: 대법원
선고일자: 2001-02-03
---
## 판결요지
울타리 수선은 임대인의 몫이다.
## 참조조문
민법 제623조
## 판례내용
## 판시사항
원고 홍길동
"""


def fence(text):
    return {"제1조 (울타리)": text}


def test_statutes_and_judgments_do_not_wipe_each_other(settings, write_law, tmp_path):
    (tmp_path / "cases").mkdir()
    (tmp_path / "cases" / "a.md").write_text(JUDGMENT, "utf-8")
    statutes = write_law(
        "a.md", "울타리법", "2020-01-01", fence("**①** 확정일자를 받은 울타리 <개정 2020.1.1>")
    )
    for folder in (statutes, tmp_path / "cases", statutes):
        status = laws.sync(settings, folder)

    assert (status["laws"], status["articles"], status["cases"]) == (1, 1, 1)
    assert laws.cite(settings, "울타리법", "제1조").text == "① 확정일자를 받은 울타리"
    assert laws.cite_ruling(settings, "2001다22").title == "대법원 2001다22 판결"
    assert [found.number for found in search_rulings(settings, "울타리 수선", 3)] == ["2001다1, 22"]
    assert "홍길동".encode() not in store.path(settings).read_bytes()


def test_a_decree_without_numbered_articles_is_kept_whole(settings, tmp_path):
    (tmp_path / "decrees").mkdir()
    (tmp_path / "decrees" / "a.md").write_text(
        "---\n제목: 울타리 규정\n시행일자: 2020-01-01\n---\n# 울타리 규정\n낮게 한다.\n## 부칙",
        "utf-8",
    )
    laws.sync(settings, tmp_path / "decrees")
    assert laws.cite(settings, "울타리 규정", "본문").text == "낮게 한다."


def test_a_word_finds_its_article_whatever_particle_follows(settings, write_law):
    laws.sync(settings, write_law("a.md", "울타리법", "2020-01-01", fence("탱자나무를 심은 자")))
    assert law_search.search(settings, "탱자나무", 1)[0].law == "울타리법"


def test_the_version_is_chosen_on_the_day_of_the_question(settings, write_law):
    write_law("history/old.md", "울타리법", "2020-01-01", fence("낮게"))
    laws.sync(settings, write_law("kr/new.md", "울타리법", "2027-03-01", fence("높게")))
    later = settings.model_copy(update={"today": date(2027, 3, 1)})

    now = laws.cite(settings, "울타리법", "제1조")
    assert (now.text, now.effective, now.warning) == ("낮게", "2020-01-01", None)
    assert laws.cite(later, "울타리법", "제1조").text == "높게"
    assert "2019년 5월 1일 당시" in laws.cite(settings, "울타리법", "제1조", date(2019, 5, 1)).warning


def test_a_text_not_yet_in_force_is_cited_with_a_warning(settings, write_law, ask):
    status = laws.sync(settings, write_law("a.md", "울타리법", "2028-03-01", fence("높게 세운다.")))
    assert status["future"] == {"울타리법": "2028-03-01"}
    assert "2028년 3월 1일부터 시행되는 내용" in ask("울타리법 제1조 보여줘")["text"]


def test_an_annex_from_the_official_json_survives_the_mirror_s_link(settings, write_law, tmp_path):
    reply = {
        "기본정보": {"법령명_한글": "울타리법", "시행일자": "20200101", "공포일자": "20200101"},
        "조문": {
            "조문단위": {
                "조문번호": "1",
                "조문가지번호": "2",
                "조문제목": "높이",
                "조문내용": "제1조의2(높이)",
                "항": {"호": [{"호내용": "1.  낮게", "목": {"목내용": [["가. 조금"]]}}]},
            }
        },
        "별표": {
            "별표단위": {
                "별표구분": "별표",
                "별표번호": "0001",
                "별표제목": "높이표",
                "별표내용": [["│1미터│"]],
            }
        },
    }
    (tmp_path / "api").mkdir()
    (tmp_path / "api" / "a.json").write_text(json.dumps({"법령": reply}))
    laws.sync(settings, tmp_path / "api")
    assert laws.cite(settings, "울타리법", "제1조의2").text == "1. 낮게\n가. 조금"

    link = "첨부파일:\n- {별표번호: '0001', 별표구분: 별표, 제목: 높이표}\n"
    laws.sync(settings, write_law("a.md", "울타리법", "2020-01-01", fence("낮게"), extra=link))
    assert laws.cite(settings, "울타리법", "별표 1").text == "│1미터│"


def test_a_changed_article_flags_its_guides_and_their_answers(settings, write_law, ask):
    folder = write_law(
        "a.md", HOME, "2026-12-01", {"제7조 (차임 등의 증감청구권)": "10분의 1을 넘지 못한다."}
    )
    printed = CliRunner().invoke(command, ["sync", "--from", str(folder)])

    assert printed.exit_code == 0 and "안내 점검 필요: rent-increase-cap" in printed.output
    assert guides.get(settings, "repair-duty-boiler").warning is None
    assert "바뀌었습니다" in ask("전월세 상한제가 뭔가요")["text"]


def test_a_broken_file_is_reported_and_the_rest_loads(settings, write_law):
    write_law("bad.md", "담장법", "언젠가", fence("낮게"))
    folder = write_law("good.md", "울타리법", "2020-01-01", fence("낮게"))
    (folder / "README.md").write_text("# 메모")
    status = laws.sync(settings, folder)
    assert status["laws"] == 1 and ["bad.md" in line for line in status["skipped"]] == [True]


@pytest.mark.parametrize("name", ["missing", "."])
def test_a_folder_without_laws_is_refused(settings, tmp_path, name):
    with pytest.raises(InputError, match="폴더"):
        laws.sync(settings, tmp_path / name)


def test_a_damaged_store_falls_back_on_the_manifest_and_is_rebuilt(settings, write_law):
    folder = write_law("a.md", "울타리법", "2020-01-01", fence("낮게"))
    laws.sync(settings, folder)
    store.path(settings).write_bytes(b"not a database" * 99)
    assert laws.status(settings)["damaged"] and laws.cite(settings, "민법", "제623조").text == ""
    assert laws.sync(settings, folder)["laws"] == 1


def test_a_newer_store_is_refused_untouched(settings, write_law):
    folder = write_law("a.md", "울타리법", "2020-01-01", fence("낮게"))
    laws.sync(settings, folder)
    with closing(sqlite3.connect(store.path(settings))) as connection:
        connection.execute(f"PRAGMA user_version = {store.FORMAT + 1}")
    before = store.path(settings).read_bytes()
    with pytest.raises(StorageError, match="업그레이드"):
        laws.sync(settings, folder)
    assert store.path(settings).read_bytes() == before


def test_a_kill_in_mid_write_leaves_the_old_copy_whole(settings, write_law):
    laws.sync(settings, write_law("a.md", "울타리법", "2020-01-01", fence("낮게")))
    folder = write_law("a.md", "울타리법", "2020-01-01", fence("높게"))
    dies_while_indexing = (
        "import os, sys; from core.settings import Settings; from ingest import laws;"
        "from ingest.laws import indexes;"
        "indexes.index_articles = lambda db, _: (db.commit(), os._exit(9));"
        "laws.sync(Settings.load(), sys.argv[1])"
    )
    assert subprocess.run([sys.executable, "-c", dies_while_indexing, str(folder)]).returncode == 9
    assert laws.cite(settings, "울타리법", "제1조").text == "낮게"
    laws.sync(settings, folder)
    assert laws.cite(settings, "울타리법", "제1조").text == "높게"


@pytest.fixture
def loopback_mirror(settings, markdown, monkeypatch):
    """Serves one article for every law; `faults` replaces the reply for a law."""
    by_path = {f"/{entry['path']}": name for name, entry in manifest.laws().items()}
    state = {"text": "처음", "faults": {}, "paths": by_path}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if (name := by_path.get(unquote(self.path))) is None:
                self.send_error(404)
                return
            good = markdown(name, "2020-01-01", fence(state["text"])).encode()
            code, body, missing_bytes = state["faults"].get(name, (200, good, 0))
            self.send_response(code)
            self.send_header("Content-Length", str(len(body or good) + missing_bytes))
            self.end_headers()
            self.wfile.write(body or good)

        def log_message(self, *_):
            pass

    monkeypatch.setattr(mirror, "_PAUSE_SECONDS", 0)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield settings.model_copy(update={"law_mirror_url": f"http://127.0.0.1:{server.server_port}"}), state
    server.shutdown()
    server.server_close()


def test_a_moved_rule_is_found_and_a_vanished_law_is_reported(loopback_mirror, monkeypatch):
    settings, state = loopback_mirror
    rule = "주택공급에 관한 규칙"
    del state["paths"][f"/{manifest.laws()[rule]['path']}"]
    state["paths"]["/kr/주택공급에관한규칙/국토교통부령.md"] = rule
    assert laws.sync(settings)["missing"] == [] and laws.cite(settings, rule, "제1조").text == "처음"
    state["faults"]["약사법"] = (404, b"Not Found", 0)
    monkeypatch.setenv("JIPSABU_LAW_MIRROR_URL", settings.law_mirror_url)
    result = CliRunner().invoke(cli, ["laws", "sync"])
    assert result.exit_code == 1 and "받지 못한 법령: 약사법" in result.output
    assert [one.ok for one in examine(settings) if "약사법" in one.detail] == [False]


@pytest.mark.parametrize(
    ("second", "order"),
    [("2. 다음 각 목의 담", "1. 가. 나. 2. 가. 3."), ("2. 담", "1. 2. 3. (다음 가. 나. 가.")],
)
def test_items_beside_their_numbers_are_put_back_or_marked(second, order):
    paragraph = {
        "항내용": "① 울타리는 다음과 같다.",
        "호": [{"호내용": text} for text in ("1. 다음 각 목의 나무", second, "3. 그물")],
        "목": [{"목내용": text} for text in ("가. 탱자", "나. 사철", "가. 돌담")],
    }
    facts = {"법령명_한글": "울타리법", "시행일자": "20200101", "공포일자": "20200101"}
    law = api_json.parse(
        {"법령": {"기본정보": facts, "조문": {"조문단위": {"조문번호": "1", "항": paragraph}}}}
    )
    assert [line.split()[0] for line in law.articles[0].text.splitlines() if line][1:] == order.split()


def test_the_mirror_is_downloaded_with_progress(loopback_mirror):
    settings, state = loopback_mirror
    state["faults"]["약사법"] = (404, b"Not Found", 0)
    lines = []
    status = laws.sync(settings, progress=lines.append)
    total = len(manifest.laws())
    assert status["laws"] == total - 1 and status["skipped"] == ["약사법: 미러에 없습니다"]
    assert lines[0].startswith(f"[1/{total}]") and laws.cite(settings, HOME, "제1조").text == "처음"


@pytest.mark.parametrize(
    "fault", [(503, b"busy", 0), (200, "<html>안내</html>".encode(), 0), (200, None, 500)]
)
def test_a_failed_download_changes_nothing(loopback_mirror, write_law, fault):
    settings, state = loopback_mirror
    laws.sync(settings, write_law("a.md", "건축법", "2020-01-01", fence("예전")))
    state["faults"]["공인중개사법"] = fault
    with pytest.raises(ServiceError, match="그대로입니다"):
        laws.sync(settings)
    assert laws.cite(settings, "건축법", "제1조").text == "예전"
