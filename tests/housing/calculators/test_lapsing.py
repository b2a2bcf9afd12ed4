"""Rules and guides notice their own dates."""

from datetime import date

from housing import rules
from ingest import guides
from ingest.guides.guide import parse
from jipsabu.doctor import examine

GUIDE = """---
title: 한시 지원
as_of: 2026-06-01
asks: [한시 지원]
---
## 핵심 요약
2026년 5월 9일까지 계약했다면 2026년 {}까지 신청합니다. 2026년 2월 30일까지는 없는 날입니다.
"""


def ending(settings, by):
    return {row.table for row in rules.load(settings.home).ending(date(2026, 12, 25), by)}


def test_a_row_is_listed_until_another_follows_it(settings):
    assert "income_line" not in ending(settings, date(2026, 12, 30))
    assert "income_line" in ending(settings, date(2026, 12, 31))
    row = '[[income_line]]\nstart = 2027-01-01\nchecked = 2026-12-24\nconfidence = "primary"\n'
    (settings.folder("rules") / "local.toml").write_text(row, "utf-8")
    assert "income_line" not in ending(settings, date(2026, 12, 31))


def test_doctor_names_what_lapses_soon(settings):
    notes = [found for found in examine(settings) if "[[public_loans]]" in found.detail]
    assert [(note.ok, note.broken) for note in notes] == [(False, False)]


def test_a_guide_says_that_a_date_passed_after_it_was_checked(settings):
    passed, current = (
        guides._evidence(settings, parse("x", GUIDE.format(d))) for d in ("12월 24일", "12월 25일")
    )
    assert "기한(2026년 12월 24일)이 지났습니다" in passed.warning
    assert current.warning is None
