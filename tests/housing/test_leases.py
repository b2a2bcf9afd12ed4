import json
from datetime import date

import pytest

from bench.house import labelled_clauses
from housing.files.reading import read_file, read_pasted
from housing.lease.clauses import judge, rulebook
from housing.lease.reader import read_lease
from housing.report.build import build_report
from housing.report.model import House
from housing.report.texts import texts
from ingest import laws
from ingest.laws.citations import find_citations

BROKERS_FORM = """부동산(다세대주택) 월세 계약서
임대인과 임차인 쌍방은 아래 표시 부동산에 관하여 다음과 같이 임대차계약을 체결한다.
소 재 지 | 경상남도 창원시 성산구 달빛동 41-7
임대할부분 | 203호 전부
제 1 조 (목적) 임차인은 보증금 및 차임을 아래와 같이 지불한다.
보 증 금 | 一金 오천만 원정 (₩ 50,000,000)
계 약 금 | 금 오백만원정은 계약시에 지불함
잔    금 | 금 사천만원정은 2027년 02월 01일에 지불한다
차    임 | 금 450,000원정은 매월 1일에 지불한다
제 2 조 (존속기간) 임대인은 2027년 02월 01일까지 임차인에게 인도하며,
기간은 인도일로부터 2029년 01월 31일까지로 한다.
제 3 조 (해지) 임차인이 차임을 1회라도 연체하면 임대인은 즉시 해지할 수 있다.
특약사항
- 현 시설 상태의 계약임
- 전입신고 불가
본 계약을 증명하기 위하여 서명 날인한다.
임대인 | 주 소 | 경상남도 김해시 물결로 7
주민등록번호 | 770315-1234567 | 전화 | 성명 | 문해든
임차인 | 주 소 | 경상남도 김해시 물결로 9
주민등록번호 | 810920-2234567 | 전화 | 성명 | 배은솔
"""


@pytest.mark.parametrize("name", ["01.txt", "02.pdf", "03.txt", "04.pdf"])
def test_specimens_match_their_truth(shared, name):
    path = shared / "specimens" / "leases" / name
    truth = json.loads(path.with_suffix(".json").read_text("utf-8"))
    lease = read_file(name, path.read_bytes())[1].lease.model_dump(mode="json")
    verdicts = [[(c["text"], c["verdict"]) for c in found.pop("clauses")] for found in (lease, truth)]
    assert verdicts[0] == verdicts[1]
    assert {key: lease[key] for key in truth} == truth and lease["read"] == "complete"


@pytest.mark.parametrize("suffix", ["pdf", "hwp"])
def test_the_blank_standard_form_raises_no_alarm(shared, suffix):
    path = shared / "documents" / f"housing_lease_standard_2023.{suffix}"
    lease = read_file(path.name, path.read_bytes())[1].lease
    assert lease.blank and (lease.deposit, lease.monthly_rent, lease.landlord) == (None, None, None)
    assert {clause.verdict for clause in lease.clauses} == {"fine"}
    assert build_report(House(date(2026, 12, 25), lease=lease)).points == []


def test_a_guide_to_lawsuits_is_not_a_lease(shared):
    path = shared / "documents" / "seoul_legal_procedures.pdf"
    assert read_file(path.name, path.read_bytes())[1].kind == "unknown"


def test_a_brokers_form():
    lease = read_pasted(BROKERS_FORM).lease
    assert (lease.landlord, lease.tenant, lease.deposit, lease.monthly_rent) == (
        "문해든",
        "배은솔",
        50_000_000,
        450_000,
    )
    assert (lease.start, lease.end) == (date(2027, 2, 1), date(2029, 1, 31))
    assert lease.address.endswith("41-7 203호")
    assert [clause.verdict for clause in lease.clauses + lease.body_clauses] == ["fine", "void", "void"]
    assert "instalments" in [
        point.id for point in build_report(House(date(2026, 12, 25), lease=lease)).points
    ]


@pytest.mark.parametrize(
    ("written", "deposit", "digits"),
    [
        ("보증금: 1억 2천만 원", 120_000_000, None),
        ("보증금 120,000,000원 (금 일억이천만원)", 120_000_000, None),
        ("보증금 금 일억이천만원정(\\102,000,000)", 120_000_000, 102_000_000),
        ("전세보증금 일금 일억 이천만 원정 ₩120,000,000-", 120_000_000, None),
        ("보증금 12,000만원", 120_000_000, None),
    ],
)
def test_ways_to_write_a_deposit(written, deposit, digits):
    lease = read_lease(f"전세계약서\n{written}\n")
    assert (lease.deposit, lease.deposit_in_digits) == (deposit, digits)


def test_labelled_clauses():
    for _, label, text in labelled_clauses():
        assert judge(text).verdict in ({label, "unknown"} if label == "fine" else {label}), text


def test_a_clause_of_no_known_kind_is_not_called_fine():
    assert judge("임차인은 매주 화단에 물을 준다.").verdict == "unknown"
    assert judge("관리비는 별도이며 임차인은 일체의 권리를 포기한다.").verdict != "fine"


def test_better_wordings_pass_the_rules_themselves():
    book = rulebook()
    for wording in [
        *(rule.better for rule in book.rules if rule.better),
        *(p.wording for p in book.protections),
    ]:
        assert judge(wording).verdict in ("fine", "unknown"), wording
    for protection in book.protections:
        assert set(judge(protection.wording).rules) & set(protection.given_by), protection.title


def test_every_cited_article_exists(settings):
    cited = find_citations(" / ".join([str(texts()), *(a for rule in rulebook().rules for a in rule.basis)]))
    assert len(cited) > 50
    assert [c for c in cited if not (c.law and laws.cite(settings, c.law, c.article))] == []
