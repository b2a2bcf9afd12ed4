"""Providers' documented refusals and failures, each played by a loopback mock to the real client."""

import json
import time

import pytest
from langchain_core.messages import HumanMessage, SystemMessage

from core.errors import ModelError
from core.reasoning import Usage
from jipsabu import build_graph
from jipsabu.doctor import examine
from reasoners.model import schemas, wire
from reasoners.model.client import Client
from tests.conftest import asker
from tests.graph.drafts import GOOD, LOOK_UP, PLAN, QUESTION
from tests.scripted import PASS, Failure, calls, completion, error, response, routed

MESSAGES = [SystemMessage("Write."), HumanMessage("안녕하세요")]
TOOLS = [wire.function("ask_user", "Ask.", schemas.AskUser)]
ASKS = calls(("ask_user", {"text": "주택인가요?"}))
NO_TOOLS_HERE = error(
    "Function tools with reasoning_effort are not supported for this model in /v1/chat/completions. "
    "To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
    param="reasoning_effort",
)


@pytest.fixture
def configured(settings, model):
    return lambda **changes: settings.model_copy(update={"openai_base_url": model.url, **changes})


@pytest.fixture
def client(configured, settings):
    return lambda name=settings.model, **changes: Client(configured(**changes), name)


def ended(reply, reason):
    body = completion(reply)
    body["choices"][0]["finish_reason"] = reason
    return Failure(200, json.dumps(body))


def test_openai_is_called_through_the_responses_api_with_a_living_model(settings):
    endpoint = Client(settings, settings.model).endpoint
    assert endpoint.responses and endpoint.options()["store"] is False
    assert (endpoint.effort, endpoint.temperature, endpoint.max_tokens) == ("low", None, 10_000)


def test_a_whole_turn_works_on_the_responses_api(model, configured):
    model.on("classify", routed(("get_current_datetime", {}))).on("compose", calls(LOOK_UP), GOOD)
    model.on("judge", PASS)
    assert asker(build_graph(configured(model_api="responses")))(QUESTION)["reasoner"] == "model"
    judge = model.requests[-1][1]
    assert judge["text"]["format"]["strict"] and judge["store"] is False
    assert judge["reasoning"] == {"effort": "low"}


@pytest.mark.parametrize("has_responses", [True, False])
def test_tools_work_on_a_model_that_refuses_them_with_reasoning(model, client, has_responses):
    def refuses(body):
        if "input" in body:
            return not has_responses and Failure(404, error("Unknown path"))
        return body.get("reasoning_effort") != "none" and Failure(400, NO_TOOLS_HERE)

    model.refuses, usage, gateway = refuses, Usage(), client()
    model.on("compose", ASKS, ASKS)
    assert gateway.write(MESSAGES, Usage(), TOOLS).tool_calls
    assert gateway.write(MESSAGES, usage, TOOLS).tool_calls and usage.calls == 1
    assert all("tools" in body for _, body in model.requests)


def test_results_go_in_as_data_and_never_as_calls_that_the_model_did_not_make(model, ask_model):
    model.refuses = lambda body: any("tool_calls" in m or m["role"] == "tool" for m in body["messages"])
    model.on("classify", PLAN).on("compose", calls(LOOK_UP), GOOD).on("judge", PASS)
    assert ask_model(QUESTION)["reasoner"] == "model"
    _, again = json.loads(model.requests[2][1]["messages"][-1]["content"])["tool_results"]
    first = model.prompts("compose")[0]
    assert not [item for item in again.get("evidence", []) if item["text"] and wire.dumps(item) in first]


def test_a_request_that_is_too_long_is_cut_and_nothing_is_latched(model, ask_model):
    too_long = Failure(
        400, error("This model's maximum context length is 8192.", code="context_length_exceeded")
    )
    model.on("classify", PLAN, PLAN).on("compose", too_long, GOOD, GOOD).on("judge", PASS, PASS)
    assert [ask_model(QUESTION)["reasoner"] for _ in range(2)] == ["model", "model"]
    whole, cut, later = model.prompts("compose")
    assert len(cut) < len(whole) == len(later)
    assert all("tools" in body for step, body in model.requests if step == "compose")


def test_a_refusal_that_names_no_feature_turns_nothing_off(model, client):
    model.on("compose", Failure(400, error("Bad request")), "네.", ASKS)
    flaky = client()
    flaky.write(MESSAGES, Usage(), TOOLS)
    assert flaky.write(MESSAGES, Usage(), TOOLS).tool_calls and "tools" in model.requests[-1][1]


def test_an_endpoint_without_tool_calls_is_asked_for_them_in_words(model, client):
    model.refuses = lambda body: "tools" in body
    model.on("compose", '```json\n{"calls": [{"name": "ask_user", "args": {"text": "주택인가요?"}}]}\n```')
    (call,) = client().write(MESSAGES, Usage(), TOOLS).tool_calls
    assert call["args"] == {"text": "주택인가요?"} and "ask_user" in model.prompts()[0]


def test_the_cap_grows_for_an_unknown_model_that_reasons_unless_it_is_set(model, client):
    model.on("compose", ended("", "length"), "네.", ended("", "length"))
    assert client("my-deployment").write(MESSAGES, Usage()).text == "네."
    with pytest.raises(ModelError):
        client("my-deployment", model_max_tokens=300, model_effort="high").write(MESSAGES, Usage())
    assert [body["max_completion_tokens"] for _, body in model.requests] == [2500, 10_000, 300]
    assert model.requests[-1][1]["reasoning_effort"] == "high"


@pytest.mark.parametrize(
    ("name", "parameter"),
    [
        ("my-deployment", "temperature"),
        ("gpt-6-luna", "reasoning_effort"),
        ("solar", "max_completion_tokens"),
    ],
)
def test_a_parameter_that_is_refused_is_left_out(model, client, name, parameter):
    model.refuses = lambda body: (
        parameter in body and Failure(400, error(f"Unsupported parameter: {parameter}"))
    )
    model.on("compose", ASKS)
    usage = Usage()
    assert client(name).write(MESSAGES, usage, TOOLS).tool_calls and usage.calls == 2


def test_requests_are_cut_to_the_window_and_capped_in_a_way_that_ollama_knows(model, configured):
    model.on("classify", PLAN).on("compose", GOOD).on("judge", PASS)
    answer = asker(build_graph(configured(model="qwen3:8b", model_window=8192)))(QUESTION)
    assert answer["reasoner"] == "model"
    for prompt, (_, body) in zip(model.prompts(), model.requests, strict=True):
        assert wire.tokens(prompt + wire.dumps(body.get("tools"))) + body["max_tokens"] <= 8192


def test_a_request_that_the_server_silently_cut_is_not_trusted(model, client):
    body = completion("네.")
    body["usage"] = {"prompt_tokens": 4096, "completion_tokens": 1, "total_tokens": 4097}
    model.on("compose", Failure(200, json.dumps(body)))
    ollama = client("qwen3:8b")
    with pytest.raises(ModelError, match="JIPSABU_MODEL_WINDOW"):
        ollama.write([*MESSAGES, HumanMessage("보증금 " * 4000)], Usage())
    assert ollama.endpoint.window == 4096


@pytest.mark.parametrize(("status", "wait", "made"), [(429, "0.05", 2), (503, "0", 2), (429, "60", 1)])
def test_a_busy_server_is_tried_once_more_if_its_wait_is_short(model, client, status, wait, made):
    busy, usage = Failure(status, headers={"Retry-After": wait}), Usage()
    model.on("compose", busy, busy)
    with pytest.raises(ModelError, match=str(status)):
        client().write(MESSAGES, usage)
    assert usage.calls == made


def test_a_finished_draft_survives_one_busy_judge(model, ask_model):
    model.on("classify", PLAN).on("compose", GOOD).on(
        "judge", Failure(429, headers={"Retry-After": "0"}), PASS
    )
    assert ask_model(QUESTION)["reasoner"] == "model"


def test_a_dripping_reply_meets_the_deadline_and_the_endpoint_is_left_alone_for_a_while(model, client):
    model.on("compose", "네.", Failure(200, json.dumps(completion("네.")), drip=0.1), "네.")
    slow, usage = client(), Usage()
    slow.write(MESSAGES, Usage())
    slow._seconds, start = 0.5, time.monotonic()
    for _ in range(2):
        with pytest.raises(ModelError, match="제한 시간"):
            slow.write(MESSAGES, usage)
    assert usage.calls == 1 and time.monotonic() - start < 10
    slow._seconds, slow._resting_until = 20, time.monotonic()
    assert slow.write(MESSAGES, usage).text == "네."


def broken_call():
    body = completion(ASKS)
    body["choices"][0]["message"]["content"] = "먼저 확인해 보겠습니다."
    body["choices"][0]["message"]["tool_calls"][0]["function"]["arguments"] = '{"text": 주택}'
    return Failure(200, json.dumps(body))


def cut_short():
    cut = {"status": "incomplete", "incomplete_details": {"reason": "content_filter"}}
    return Failure(200, json.dumps(response("보증금은") | cut))


@pytest.mark.parametrize(
    ("reply", "api"),
    [(ended("보증금은", "content_filter"), "chat"), (broken_call(), "chat"), (cut_short(), "responses")],
)
def test_half_a_reply_is_unusable(model, client, reply, api):
    model.on("compose", reply)
    with pytest.raises(ModelError, match="쓸 수 없는"):
        client(model_api=api).write(MESSAGES, Usage(), TOOLS)


def test_a_wrong_key_reported_as_400_is_named_at_once(model, ask_model):
    model.on("classify", Failure(400, error("API key not valid. Please pass a valid API key.")))
    assert "OPENAI_API_KEY" in ask_model("확정일자는 어디서 받나요?")["text"] and model.steps == ["classify"]


def test_a_schema_keeps_the_limits_that_validation_enforces():
    score = wire.response_format("json_schema", schemas.Judgement)["response_format"]["json_schema"]
    assert score["schema"]["properties"]["score"] == {"type": "integer", "minimum": 0, "maximum": 5}
    assert score["strict"] and set(score["schema"]["required"]) == set(score["schema"]["properties"])


def test_doctor_tries_the_model_only_when_asked(model, configured):
    def tried():
        return next(f for f in examine(configured(), try_model=True) if f.name == "모델 시험")

    examine(configured())
    assert model.requests == []
    model.on("compose", {"ok": True}, ASKS, Failure(404, error("The model does not exist")))
    assert "도구 호출 지원" in tried().detail
    assert tried().broken
