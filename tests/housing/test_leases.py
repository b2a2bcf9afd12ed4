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


def lease_with(*lines):
    top = ["원룸 임대 계약서", "소재지: 경상남도 창원시 성산구 달빛로 7, 203호", "보증금: 3,000만 원"]
    return read_pasted("\n".join([*top, *lines, "임대인: 문해든 (인)", "임차인: 배은솔 (인)"])).lease


@pytest.mark.parametrize(
    ("written", "start", "end"),
    [
        ("계약기간: 2027.03.02 ~ 2029.03.01 (24개월)", "2027-03-02", "2029-03-01"),
        ("기간은 27.3.2.부터 28.3.1.까지", "2027-03-02", "2028-03-01"),
        ("2027년 3월 2일(화)부터 2년간 빌린다.", "2027-03-02", "2029-03-01"),
        ("입주일: 2027-03-02\n계약 기간: 1년 6개월", "2027-03-02", "2028-09-01"),
        ("시작일 2027. 3. 2.\n만료일 2028. 3. 1.", "2027-03-02", "2028-03-01"),
        ("2027년 3월 2일에 집을 넘겨주고, 인도일부터 (12)개월로 한다.", "2027-03-02", "2028-03-01"),
        ("잔금은 2027년 3월 2일에 낸다. 기간은 잔금일로부터 24개월이다.", "2027-03-02", "2029-03-01"),
        ("2027년 8월 31일부터 6개월", "2027-08-31", "2028-02-29"),
        ("도배 2027.2.1~2027.2.3\n임대차 기간 2027.3.2~2029.3.1", "2027-03-02", "2029-03-01"),
        ("2027년 3월 2일부터 24개월간(2029년 3월 1일까지)", "2027-03-02", "2029-03-01"),
    ],
)
def test_ways_to_write_the_term(written, start, end):
    lease = lease_with(written)
    assert (str(lease.start), str(lease.end), lease.read) == (start, end, "complete")


def test_a_lease_without_its_first_day_is_not_complete():
    lease = lease_with("열쇠는 2027년 3월 2일 전달. 기간은 2029년 3월 1일까지.")
    assert lease.end == date(2029, 3, 1) and "계약 시작일" in lease.doubts[0]


@pytest.mark.parametrize(
    ("written", "rent"),
    [
        ("(월세와 관리비) 관리비 금 오만원정 (₩50,000)\n월세 금 사십만원정", 400_000),
        ("세입자는 매달 25일에 40만 원을 낸다.", 400_000),
        ("관리비는 매월 5만 원이다.", 0),
        ("차임은 매월 25일에 낸다.", None),
    ],
)
def test_the_rent_is_no_other_amount(written, rent):
    assert lease_with(written).monthly_rent == rent


@pytest.mark.parametrize(
    ("written", "agent"),
    [
        ("임대인의 대리인 길도하", True),
        ("대리인 | 주소 | 경상남도 김해시 물결로 9 | 성명 | 길도하", True),
        ("임대인의 아들이 위임을 받아 계약한다.", True),
        ("임대인의 딸이 대리인으로 나와 계약함.", True),
        ("대리인 | 주소 | 주민등록번호 | 성명", False),
        ("임차인의 대리인: 길도하", False),
        ("임대인을 대리하여 계약할 경우 위임장을 낸다.", False),
    ],
)
def test_an_agent_of_the_landlord(written, agent):
    assert lease_with(written).agent == agent


@pytest.mark.parametrize(
    ("written", "flagged"),
    [
        ("입금 계좌: 달빛은행 123-456-789012 (길도하)", True),
        ("잔금은 길도하 명의 계좌로 보낸다.", True),
        ("입금 계좌: 달빛은행 123-456-789012 예금주 문해든", False),
        ("잔금은 임대인 명의 계좌로 보낸다.", False),
        ("관리비 예금주: 길도하", False),
    ],
)
def test_a_payee_who_is_not_the_landlord(written, flagged):
    points = build_report(House(date(2026, 12, 25), lease=lease_with(written))).points
    assert ["길도하" in point.detail for point in points if point.id == "payee"] == [True] * flagged


@pytest.mark.parametrize(
    ("section", "count"),
    [
        ("2. 특약\n1. 금연한다.\n2. 못을 박지 않는다.\n3. 주차는 한 대만 한다.", 3),
        ("2. 특약\n1. 금연한다.\n2. 못을 박지 않는다.\n3. 연락처\n010-0000-0000", 2),
        ("제5조(특약사항)\n- 금연한다.\n제6조(분쟁) 서로 협의한다.", 1),
        ("[특약]\n1. 실내 금연 2. 주차 한 대 3. 못질 금지", 3),
        ("[특약]\n금연한다.\n[붙임 서류]\n신분증 사본", 1),
    ],
)
def test_where_the_special_terms_end(section, count):
    assert len(lease_with(section).clauses) == count


def test_a_lease_without_line_breaks():
    whole, flat = (read_pasted(text).lease for text in (BROKERS_FORM, " ".join(BROKERS_FORM.split())))
    assert flat == whole


def test_a_coarse_scan_is_still_a_lease():
    text = "월세 게약서\n소재지: 창원시 달빛로 7\n"
    text += "보증금: 금 밀천만원청 (\\10.000.000)\n밍대민: 문해든\n멈차인: 배은솔"
    lease = read_pasted(text, ocr=True).lease
    assert (lease.read, lease.deposit, lease.landlord) == ("needs_confirmation", 10_000_000, "문해든")
