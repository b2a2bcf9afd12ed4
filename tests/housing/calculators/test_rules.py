"""Dated rows, an operator's additions, and where the base rate comes from."""

import json
import logging
import re
import threading
from dataclasses import replace
from datetime import date
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from pydantic import SecretStr

from housing import rules
from housing.rules.rows import TABLES, SmallDeposit
from ingest import laws
from korean.money import find_money
from tools import calc, registry

STANDING = 'checked = 2026-12-24\nconfidence = "primary"\n'


def add_rule(settings, text):
    (settings.folder("rules") / "local.toml").write_text(text, "utf-8")


def convert(turn, **args):
    return registry.invoke(calc.member("calc_conversion"), {"converted_deposit": "1억2천", **args}, turn)


def test_every_shipped_row_is_complete_and_cites_real_articles(settings):
    book = rules.load()
    basis = {pair for kind in TABLES.values() for row in book.rows(kind) for pair in row.basis}
    assert book.problems() == []
    assert [pair for pair in basis if laws.cite(settings, *pair) is None] == []


def test_small_deposit_tables_match_each_version_of_the_decree(shared):
    index = (shared / "statutes" / "history" / "INDEX.tsv").read_text("utf-8").splitlines()
    versions = [line.split("\t") for line in index if line.startswith("history/주택임대차보호법/시행령")]
    assert len(versions) > 20
    for file, *_, effective in versions:
        text = (shared / "statutes" / file).read_text("utf-8")
        table = rules.load().on(SmallDeposit, date.fromisoformat(effective))
        for place, title in enumerate(("우선변제를 받을 임차인의 범위", "보증금 ?중 일정액의 범위 ?등")):
            article = re.search(rf"^#+ 제\d+조 \({title}\)(.*?)^#", text, re.S | re.M)[1]
            assert {money.won for money in find_money(article)} == {
                pair[place] for pair in table.amounts.values()
            }


def test_an_added_row_applies_from_its_start(settings, turn):
    assert convert(turn).calculations[0].results["monthly_rent"] == 525_000
    add_rule(settings, f"[[base_rate]]\nstart = 2026-12-24\n{STANDING}percent = 4\n")
    result = convert(turn)
    assert result.calculations[0].results["monthly_rent"] == 600_000
    assert result.evidence[0].warning is None
    assert convert(replace(turn, today=date(2026, 12, 23))).calculations[0].results["monthly_rent"] == 525_000


def test_a_fee_table_that_lost_a_row_is_not_used(settings, ask):
    add_rule(
        settings,
        f"[[brokerage]]\nstart = 2026-12-01\n{STANDING}"
        "sale = [{lower = 0, upper = 900_000_000, percent = 0.4}, {lower = 1_200_000_000, percent = 0.6}]\n",
    )
    answer = ask("아파트 매매 10억 복비 얼마예요?")
    assert answer["calculations"][0]["results"]["max_fee"] == 5_000_000
    assert "불완전" in answer["text"]
    assert "ends at 900000000" in rules.load(settings.home).problems()[0]


@pytest.mark.parametrize(
    "text",
    [
        "not toml [",
        "[[base_rat]]\npercent = 4",
        "base_rate = 4",
        "[[base_rate]]\nstart = 2026-12-24\npercent = 4",
        f"[[base_rate]]\nstart = 2026-12-24\n{STANDING}percnt = 4",
    ],
)
def test_a_faulty_file_is_reported_and_changes_nothing(settings, turn, text):
    add_rule(settings, text)
    assert convert(turn).calculations[0].results["monthly_rent"] == 525_000
    assert [problem.partition(":")[0] for problem in rules.load(settings.home).problems()] == ["local.toml"]


def test_second_hand_stale_and_unconfirmed_rules_are_named(turn, ask):
    assert "2차 자료" in convert(turn).evidence[0].warning
    assert "바뀌었을 수" in convert(replace(turn, today=date(2027, 6, 1))).evidence[0].warning
    assert convert(turn, base_rate_pct=3).evidence[0].warning is None
    assert "확인하지 못한" in ask("남양주 호평동 보증금 7천 근저당 2024년 1월 최우선변제 얼마")["text"]


@pytest.fixture
def ecos(turn):
    """A loopback server whose replies are built from the service's documented shape, not recorded."""
    replies, paths = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            paths.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(replies[0].encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        keyed = {"ecos_key": SecretStr("hush-key"), "ecos_url": f"http://127.0.0.1:{server.server_port}"}
        yield replace(turn, settings=turn.settings.model_copy(update=keyed)), replies, paths
        server.shutdown()


def series(total=2):
    found = [{"TIME": "20261222", "DATA_VALUE": "3.25"}, {"TIME": "20261224", "DATA_VALUE": "3.5"}]
    return json.dumps({"StatisticSearch": {"list_total_count": total, "row": found}})


def test_the_latest_ecos_rate_is_used_unless_the_user_states_one(ecos):
    turn, replies, paths = ecos
    replies.append(series())
    assert convert(turn, base_rate_pct=2).calculations[0].results["monthly_rent"] == 400_000
    assert paths == []
    assert [convert(turn).calculations[0].results["monthly_rent"] for _ in range(2)] == [550_000] * 2
    assert paths == ["/StatisticSearch/hush-key/json/kr/1/100/722Y001/D/20261124/20261225/0101000"]


@pytest.mark.parametrize(
    "reply", ['{"RESULT": {"CODE": "INFO-200"}}', "<html>점검</html>", series(total=300)]
)
def test_an_unusable_ecos_reply_falls_back_to_the_table_and_says_so(ecos, caplog, reply):
    turn, replies, _ = ecos
    replies.append(reply)
    with caplog.at_level(logging.INFO):
        result = convert(turn)
    assert result.calculations[0].results["monthly_rent"] == 525_000
    assert "저장해 둔 기준금리" in result.notices[0]
    assert "hush-key" not in result.model_dump_json() + str([vars(record) for record in caplog.records])
