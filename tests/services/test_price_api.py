"""The rows are recordings, cut into pages here. The error envelopes are built from the documentation."""

import json
import re
import time
from datetime import date
from statistics import median

import pytest
from click.testing import CliRunner

from core.errors import ServiceError
from jipsabu.cli import cli
from services.prices import api
from services.prices.quoting import PriceQuery, find_prices
from tests.conftest import asker
from tests.services.stand_in import configured, graph_with, stored_bytes

KEY = "pr1ce+key/=="
RECORDED = {
    "AptTrade": "APT",
    "AptRent": "APT_RENT",
    "OffiTrade": "OFFICETEL",
    "OffiRent": "OFFICETEL_RENT",
    "RHTrade": "RH",
    "RHRent": "RH_RENT",
    "SHTrade": "SH_TRADE",
    "SHRent": "SH_RENT",
}


@pytest.fixture(autouse=True)
def _unpaced(monkeypatch):
    monkeypatch.setattr(api, "GAP_SECONDS", 0)
    monkeypatch.setattr(api, "BACK_OFF_SECONDS", 0)


def envelope(items="", total=0, code="000"):
    body = f"<body><items>{items}</items><totalCount>{total}</totalCount></body>"
    return f"<response><header><resultCode>{code}</resultCode></header>{body}</response>"


def gateway(code):
    header = f"<errMsg>{KEY}</errMsg><returnReasonCode>{code}</returnReasonCode>"
    return f"<OpenAPI_ServiceResponse><cmmMsgHeader>{header}</cmmMsgHeader></OpenAPI_ServiceResponse>"


@pytest.fixture
def recorded(shared):
    def items(name, district="11680", month="202506"):
        path = shared / f"recorded/molit_api/{RECORDED[name]}_{district}_{month}.xml"
        return re.findall("<item>.*?</item>", path.read_text("utf-8")) if path.exists() else []

    return items


@pytest.fixture
def molit(service, recorded):
    def reply(request):
        if request.query["serviceKey"] != KEY:
            return gateway(30)
        items = recorded(
            request.path.rpartition("Svc")[2], request.query["LAWD_CD"], request.query["DEAL_YMD"]
        )
        return envelope("".join(items[(int(request.query["pageNo"]) - 1) * 200 :][:200]), len(items))

    service.reply = reply
    return service


@pytest.fixture
def live(settings, service):
    return configured(settings, molit_key=KEY, molit_url=service.url, today=date(2025, 7, 10))


def june(settings, address, **args):
    return find_prices(
        PriceQuery(address=address, until="2025-06", months=1, **args), settings, settings.today
    )


def amounts(items, tag, *needed):
    kept = [item for item in items if all(text in item for text in needed)]
    return [int(re.search(f"<{tag}>(.*?)<", item)[1].replace(",", "")) * 10_000 for item in kept]


@pytest.mark.parametrize(
    ("kind", "name", "town"),
    [
        ("apartment", "Apt", ""),
        ("apartment", "Apt", "개포동"),
        ("officetel", "Offi", ""),
        ("villa", "RH", ""),
    ],
)
def test_the_ratio_agrees_with_a_plain_calculation_over_all_pages(molit, live, recorded, kind, name, town):
    sales = amounts(recorded(f"{name}Trade"), "dealAmount", "<cdealType> <", f"{town}</umdNm>")
    leases = amounts(recorded(f"{name}Rent"), "deposit", "<monthlyRent>0<", f"{town}</umdNm>")
    data = june(live, f"서울 강남구 {town}", kind=kind).data
    assert (data["sale"]["count"], data["sale"]["median"]) == (len(sales), median(sales))
    assert (data["jeonse"]["count"], data["jeonse"]["median"]) == (len(leases), median(leases))
    assert data["jeonse_ratio"] == pytest.approx(100 * median(leases) / median(sales), abs=0.05)
    assert data["price"] is None


def test_an_answer_drops_cancelled_sales_and_is_fetched_once_a_day(molit, live, logged):
    with graph_with(live, molit_key="pr1ce%2Bkey%2F%3D%3D") as graph:
        answer = asker(graph)("2025년 6월 강남구 아파트 전세가율 얼마야?")
        calls = len(molit.requests)
        asker(graph)("2025년 6월 강남구 대치동 아파트 시세 알려줘")
    assert (
        answer["status"] == "answered" and "447건" in answer["text"] and "해제된 매매 46건" in answer["text"]
    )
    assert len(molit.requests) == calls
    assert "pr1ce" not in json.dumps(answer) + logged() and b"pr1ce" not in stored_bytes(live)


def test_two_sales_are_too_few(molit, live):
    data = june(live, "강남구", kind="multi_household", trade="sale").data
    assert (data["known"], data["sale"]["count"], data["sale"]["median"]) == (False, 2, None)


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (gateway(12), "폐기"),
        ((403, gateway(20)), "활용신청"),
        (envelope(code="22"), "한도"),
        ((401, "Unauthorized"), "JIPSABU_MOLIT_KEY"),
        ("<html>점검</html>", "점검"),
        (envelope(total=50), "일부만"),
        (envelope("<item><거래금액>1</거래금액></item>", 1), "형식"),
        (envelope(), "거래가 없다고 볼 수는 없습니다"),
        (envelope(code="03"), "거래가 없다고 볼 수는 없습니다"),
    ],
)
def test_a_failure_or_an_empty_reply_is_unknown(service, live, logged, reply, said):
    service.reply = lambda request: reply
    with graph_with(live) as graph:
        answer = asker(graph)("강남구 아파트 최근 1개월 시세 알려줘")
    assert answer["status"] == "unverified" and answer["text"].startswith("시세를 확인하지 못했습니다")
    assert (
        said in answer["text"] and "안전" not in answer["text"] and "pr1ce" not in answer["text"] + logged()
    )


def test_a_failed_page_keeps_none_of_its_series_but_the_other_service_counts(molit, live):
    proper = molit.reply
    molit.reply = lambda r: gateway(22) if "Trade" in r.path and r.query["pageNo"] == "2" else proper(r)
    result = june(live, "강남구")
    assert result.data["sale"] is None and result.data["jeonse"]["median"] and "한도" in result.notices[0]


@pytest.mark.parametrize(
    ("address", "codes"),
    [
        ("경기도 화성시 반송동", {"41591", "41593", "41595", "41597"}),
        ("화성시 동탄구", {"41597"}),
        ("인천광역시 서구 청라동 10", {"28275", "28290"}),
        ("광주광역시 북구", {"12300"}),
        ("전남광주통합특별시 여수시", {"12130"}),
        ("인천 서구", set()),
        ("41590", set()),
        ("29170", set()),
    ],
)
def test_a_retired_code_is_never_sent(molit, live, address, codes):
    result = june(live, address)
    assert {request.query["LAWD_CD"] for request in molit.requests} == codes
    assert not result.ok and not result.data["known"]


def test_fetch_stores_months_for_use_without_the_key(molit, settings):
    env = {"JIPSABU_MOLIT_KEY": KEY, "JIPSABU_MOLIT_URL": molit.url}
    done = CliRunner().invoke(
        cli, ["prices", "fetch", "용산구", "--until", "2025-06", "--months", "2"], env=env
    )
    assert (
        done.exit_code == 0
        and "서울 용산구 아파트 매매" in CliRunner().invoke(cli, ["prices", "status"]).output
    )
    assert f"매매 {june(settings, '용산구').data['sale']['count']}건" in done.output


@pytest.mark.parametrize("status", [200, 429])
def test_the_limit_per_second_is_waited_out_and_named(service, live, monkeypatch, status):
    monkeypatch.setattr(api, "GAP_SECONDS", 0.02)
    monkeypatch.setattr(api, "BACK_OFF_SECONDS", 0.02)
    wanted = api.batches(["11680"], "apartment", True, live.today, 6)
    refusals = [(status, gateway(23))] * 2
    service.reply = lambda _: refusals.pop() if refusals else envelope()
    start = time.monotonic()
    assert len(api.fetch(live, wanted, 30)) == 6 and time.monotonic() - start >= 7 * 0.02
    service.reply = lambda _: (status, gateway(23))
    with pytest.raises(ServiceError, match="초당"):
        api.fetch(live, wanted, 30)
