"""The routing call: the facts that it returns, the tools that it is shown, and its size."""

import json

import pytest

from bench.relay_server import request_text
from housing.case import memory
from housing.case.merging import current
from tests.graph.drafts import GOOD, LOOK_UP, PLAN, QUESTION
from tests.scripted import PASS, calls, routed

MINA = {"user_id": "mina", "thread_id": "t"}
NOTED = {"route": "simple", "reply": "알겠습니다."}


def fact(key, value, quote, **more):
    return {"key": key, "value": value, "quote": quote, **more}


def kept(graph):
    return {slot: one.value for slot, one in current(memory.load(graph.store, "mina")).items()}


def offered(model, place=-1):
    bodies = [body for step, body in model.requests if step == "compose"]
    return [tool["function"]["name"] for tool in bodies[place]["tools"]]


@pytest.mark.parametrize(
    ("message", "said", "value"),
    [
        ("그건 1억 3천이에요", fact("deposit", 130_000_000, "1억 3천"), 130_000_000),
        ("그건 45예요", fact("monthly_rent", "450000", "45"), 450_000),
        ("그날은 내년 4월 2일이에요", fact("lease_end", "2027-04-02", "내년 4월 2일"), "2027-04-02"),
        ("그건 받아 뒀어요", fact("has_fixed_date", True, "받아 뒀어요"), "yes"),
        ("It is 20 million won", fact("deposit", 20_000_000, "20 million won"), 20_000_000),
        ("그건 1억 3천이에요", fact("recovered", 140_000_000, "1억 3천"), None),
        ("그건 1억 3천이에요", fact("recovered", 140_000_000, "1억 4천"), None),
        ("그날은 내년 4월 2일이에요", fact("repaid_date", "2026-04-02", "내년 4월 2일"), None),
        ("그건 받아 뒀어요", fact("has_loan", "perhaps", "받아 뒀어요"), None),
        ("그건 받아 뒀어요", fact("password", "받아", "받아"), None),
        ("만약 3억이면요", fact("deposit", 300_000_000, "3억", mode="supposed"), None),
    ],
)
def test_a_fact_is_kept_only_if_its_quotation_holds_it(model, model_graph, ask_model, message, said, value):
    model.on("classify", {**NOTED, "facts": [said], "home": "now"})
    ask_model(message, **MINA)
    assert kept(model_graph).get(f"now.{said['key']}") == value
    assert model.steps == ["classify"], "memory needs no call"


def test_the_models_reading_replaces_the_embedded_one_unless_it_gave_none(model, model_graph, ask_model):
    model.on("classify", {**NOTED, "facts": []}, {**NOTED, "facts": "many"})
    ask_model("제 예산은 2억이에요", **MINA)
    assert kept(model_graph) == {}
    ask_model("제 예산은 2억이에요", **MINA)
    assert kept(model_graph) == {"budget": 200_000_000}


def test_a_later_conversation_computes_from_the_case(model, ask_model):
    model.on("classify", {**NOTED, "facts": [fact("monthly_rent", 700_000, "70")], "home": "now"})
    ask_model("지금 사는 집 월세는 70이에요", **MINA)
    model.on("classify", routed(("calc_rent_cap", {}), LOOK_UP, facts=[], home="now")).on("judge", PASS)
    model.on(
        "compose", "월세는 **73만 5천 원**까지 오릅니다. 1년이면 {{monthly_rent × 5% × 12}}을 더 냅니다."
    )
    answer = ask_model(QUESTION, user_id="mina", thread_id="later")
    assert answer["calculations"][0]["inputs"]["monthly_rent"] == 700_000
    assert answer["reasoner"] == "model" and "42만 원을 더 냅니다" in answer["text"]


def test_only_relevant_tools_are_offered_and_the_rest_can_be_asked_for(model, ask_model):
    model.on("classify", PLAN).on(
        "compose", calls(("open_tools", {"names": ["calc_loan_limit", "rm"]})), GOOD
    )
    model.on("judge", PASS)
    assert ask_model("월세 50인데 5% 넘게 올려 달래요. 얼마까지 돼요?")["reasoner"] == "model"
    assert "calc_rent_cap" in offered(model, 0) and "calc_loan_limit" not in offered(model, 0)
    assert set(offered(model)) - set(offered(model, 0)) == {"calc_loan_limit"}
    routing = model.prompts("classify")[0]
    assert "calc_rent_cap(" in routing and "calc_loan_limit(" not in routing and "calc_loan_limit" in routing


def test_the_routing_request_stays_small_in_a_long_conversation(model, ask_model):
    story = "전세 2억에 들어가려는데 등기부도 봐 주시고 보증보험이랑 복비, 대출 한도도 알려 주세요. " * 4
    for _ in range(4):
        model.on("classify", PLAN).on("compose", GOOD + "\n차분히 살펴보세요." * 90).on("judge", PASS)
        ask_model(story, **MINA)
    requests = [body for step, body in model.requests if step == "classify"]
    assert max(len(request_text(body)) for body in requests) <= 8000
    assert json.loads(requests[-1]["messages"][-1]["content"])["question"] == story.strip()
