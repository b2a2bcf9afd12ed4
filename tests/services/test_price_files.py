import csv
import sqlite3
from contextlib import closing
from statistics import median

import openpyxl
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from core.errors import InputError, StorageError
from core.files import decode
from housing.prices import csv_file, districts, make_districts
from jipsabu.cli import cli
from services.prices import store
from services.prices.quoting import PriceQuery, find_prices

HEADER = "NO,시군구,번지,본번,부번,단지명,전용면적(㎡),계약년월,계약일,거래금액(만원),동,층,해제사유발생일"


def sale(amount="82,500", name="한빛", town="신림동", lot="10-2", area=84.9, month=202611, cancelled="-"):
    return f'1,서울특별시 관악구 {town},{lot},0010,0002,{name},{area},{month},3,"{amount}",-,5,{cancelled}'


def sales(*rows):
    return "\n".join([HEADER, *rows])


def three(amount, **more):
    return [sale(f"{amount + step}", **more) for step in (-100, 0, 500)]


def load(settings, *rows):
    store.add(settings, csv_file.read(sales(*rows), "deals.csv"))


def prices(settings, address, **args):
    return find_prices(PriceQuery(address=address, **args), settings, settings.today)


@pytest.mark.parametrize("encoding", ["cp949", "utf-8-sig", "utf-16"])
def test_amounts_are_read_in_man_won_from_any_encoding(tmp_path, settings, encoding):
    (tmp_path / "a.csv").write_bytes(
        sales(sale(), sale(), sale(), sale("1", cancelled="20261120")).encode(encoding)
    )
    for _ in range(2):
        assert "거래 3건 (해제된 1건 제외)" in CliRunner().invoke(cli, ["prices", "add", "a.csv"]).output
    result = prices(settings, "관악구 신림동 10-2")
    assert (result.data["price"], result.data["sale"]["count"]) == (825_000_000, 3)
    assert "8억 2,500만 원" in result.evidence[0].text


def test_a_workbook_is_read_as_its_csv_is(settings):
    book = openpyxl.Workbook()
    for row in csv.reader(sales(*three(80_000)).splitlines()):
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save("a.xlsx")
    assert "거래 3건" in CliRunner().invoke(cli, ["prices", "add", "."]).output
    assert prices(settings, "관악구 신림동 10-2").data["price"] == 800_000_000


def test_a_later_file_cancels_a_stored_sale(settings):
    load(settings, *three(80_000))
    load(settings, sale("80000", cancelled="20261201"))
    data = prices(settings, "관악구 신림동 10-2").data
    assert (data["known"], data["price"], data["sale"]["count"], data["sale"]["median"]) == (
        False,
        None,
        2,
        None,
    )


def test_a_lot_that_a_spreadsheet_turned_into_a_date_is_restored():
    assert csv_file.read(sales(sale(lot="10월 02일")), "a.csv")[0].lot == "10-2"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (sales(sale("82.500")), "2행 '거래금액"),
        (sales(sale(), sale()[:-9]), "3행"),
        (sales(sale(month=202613)), "계약년월"),
        (sales(), "한 건도"),
        (sales(sale("825,000,000")), "2행.*만 원 단위"),
        (sales(sale("8")), "만 원 단위"),
        (sales(*three(8_250_000)), "㎡당"),
        (sales(sale()).replace("해제사유발생일", "비고"), "해제사유발생일"),
        (sales(sale()).replace("(만원)", "(원)"), "거래금액"),
        ("실거래구분 : 분양/입주권(매매)\n" + sales(sale()), "만 읽을 수"),
        ("이름,나이\n가,1", "열 이름"),
    ],
)
def test_a_file_that_could_be_misread_is_refused(text, said):
    with pytest.raises(InputError, match=said):
        csv_file.read(text, "a.csv")


@hypothesis_settings(derandomize=True, max_examples=100, deadline=None)
@given(st.integers(0, 160), st.integers(0, 8), st.text('",\n\r\0\t-.0９가', max_size=6))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(start, length, noise):
    text = sales(sale())
    try:
        found = csv_file.read(text[:start] + noise + text[start + length :], "a.csv")
    except InputError:
        return
    assert all(deal.amount % 10_000 == 0 and deal.district in districts.by_code() for deal in found)


@pytest.mark.parametrize(
    ("pattern", "kind", "trade", "column"),
    [
        ("아파트(매매)*", "apartment", "sale", "거래금액(만원)"),
        ("아파트(전월세)*", "apartment", "jeonse", "보증금(만원)"),
        ("오피스텔*", "officetel", "jeonse", "보증금(만원)"),
        ("단독*", "multi_household", "jeonse", "보증금(만원)"),
    ],
)
def test_medians_agree_with_a_plain_calculation_on_real_downloads(
    shared, settings, pattern, kind, trade, column
):
    [path] = (shared / "recorded/molit_csv").glob(pattern)
    lines = path.read_text("cp949").splitlines()
    rows = list(csv.DictReader(lines[0 if trade == "sale" else 15 :]))
    rows = [r for r in rows if r.get("해제사유발생일", "-") == "-" and r.get("전월세구분", "전세") == "전세"]
    store.add(settings, csv_file.read(decode(path.read_bytes()), "renamed.csv"))

    def expected(rows):
        return len(rows), median(int(r[column].replace(",", "")) * 10_000 for r in rows)

    def found(address, **args):
        figures = prices(settings, address, kind=kind, **args).data[trade]
        return figures["count"], figures["median"]

    assert found(rows[0]["시군구"].rpartition(" ")[0]) == expected(rows)
    for row in rows[:3] if kind == "apartment" else []:
        area = float(row["전용면적(㎡)"])
        alike = [r for r in rows if (r["시군구"], r["단지명"]) == (row["시군구"], row["단지명"])]
        alike = [r for r in alike if abs(float(r["전용면적(㎡)"]) / area - 1) <= 0.05]
        if len(alike) >= 3:
            assert found(row["시군구"], building=row["단지명"], area=area) == expected(alike)


@pytest.mark.parametrize(
    ("address", "args", "price"),
    [
        ("서울특별시 관악구 신림동 10-2 한빛아파트 제101동 제5층 제501호", {"area": 84.97}, 800_000_000),
        ("관악구 신림동", {"building": "한빛아파트", "area": 59.8}, 600_000_000),
        ("관악구 봉천동", {"building": "한빛"}, 500_000_000),
        ("신림동 한빛 2차", {}, 900_000_000),
        ("관악구 신림동 한빛", {}, None),  # Two sizes.
        ("관악구 한빛", {"area": 84}, None),  # In two 동.
        ("관악구 신림동 한빛 3차", {"area": 84}, None),
        ("관악구 남현동", {"building": "한빛 2차"}, None),
        ("관악구 신림동 77", {"building": "새빛", "area": 84}, None),
        ("관악구 신림동", {"building": "옛집"}, None),  # Sold too long ago.
    ],
)
def test_only_recent_sales_of_the_same_building_and_size_give_a_price(settings, address, args, price):
    load(
        settings,
        *three(80_000),
        *three(60_000, area=59.9),
        *three(90_000, name="한빛2차", lot="11"),
        *three(50_000, town="봉천동"),
        *three(10_000, name="옛집", lot="12", month=202101),
    )
    assert prices(settings, address, **args).data["price"] == price


def test_a_conversation_narrows_down_to_a_building(settings, ask):
    load(settings, *three(80_000), *three(60_000, area=59.9))
    assert ask("아파트 시세 알려주세요", thread_id="t")["status"] == "needs_info"
    assert "어느 한 집의 시세는 아닙니다" in ask("관악구 신림동이요", thread_id="t")["text"]
    assert "전용 59㎡대의 중앙값: 매매 6억 원" in ask("한빛아파트는요?", thread_id="t")["text"]
    answer = ask("전용 84는요?", thread_id="t")
    assert answer["status"] == "answered" and "3건의 중앙값이 8억 원" in answer["text"]
    assert len(answer["table"]["rows"]) == 3
    risky = ask("신림동 한빛 84㎡ 전세 7억이면 전세가율이 얼마예요?")["text"]
    assert "매매 중앙값의 87.5%" in risky and "의심 포인트" in risky


def test_a_stated_price_stands_in_for_deals(ask):
    assert ask("도봉구 빌라 전세 2억 5천이면 시세보다 비싼가요?", thread_id="t")["status"] == "unverified"
    assert "전세가율은 83.3%" in ask("집값은 3억이래요", thread_id="t")["text"]
    assert "전세가율은 **60%" in ask("매매가 5억, 전세 3억이면 전세가율이?")["text"]


@pytest.mark.parametrize(
    "question", ["월세 세액공제는요?", "전세 만기 통보는?", "수원 맛집은요?", "전세권은요?"]
)
def test_a_new_topic_is_not_taken_for_a_follow_up(ask, question):
    ask("관악구 아파트 시세", thread_id="t")
    assert "get_prices" not in [step.get("tool") for step in ask(question, thread_id="t")["steps"]]


@pytest.mark.parametrize(
    "question",
    [
        "내년에 관악구 집값 오를까요?",
        "전세가율이 뭐예요?",
        "시세는 어디서 확인해요?",
        "삼성전자 주식 시세 알려줘",
    ],
)
def test_forecasts_and_definitions_are_not_price_look_ups(ask, question):
    assert "get_prices" not in [step.get("tool") for step in ask(question)["steps"]]


def test_the_analyst_queries_the_same_deals(tmp_path, ask):
    rows = [sale("80000"), sale("60000"), sale("1", cancelled="20261120"), sale("50000", town="봉천동")]
    (tmp_path / "a.csv").write_text(sales(*rows), "utf-8")
    assert CliRunner().invoke(cli, ["prices", "add", "a.csv"]).exit_code == 0
    answer = ask("실거래가 동별 평균 매매가 보여줘", profile="analyst")
    assert {row[0]: row[1] for row in answer["table"]["rows"]} == {
        "신림동": 700_000_000,
        "봉천동": 500_000_000,
    }


def test_a_damaged_store_starts_again_and_a_newer_one_is_left_alone(settings):
    load(settings, sale())
    store.path(settings).write_bytes(b"junk" * 500)
    with pytest.raises(StorageError, match="손상"):
        store.load(settings)
    load(settings, sale())
    with closing(sqlite3.connect(store.path(settings))) as db:
        db.execute("PRAGMA user_version = 99")
    before = store.path(settings).read_bytes()
    with pytest.raises(StorageError, match="업그레이드"):
        load(settings, sale())
    assert store.path(settings).read_bytes() == before


def test_the_district_table_is_what_its_source_gives_and_every_name_finds_its_code(shared):
    source = (shared / "recorded/region_codes/region_codes.txt").read_text("utf-8-sig")
    assert make_districts.table(source) == (make_districts.HERE / "districts.tsv").read_text("utf-8")
    assert [d for d in districts.by_code().values() if districts.named(d.label) != [d]] == []
