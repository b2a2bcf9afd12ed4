"""What happens to a draft with one bad sentence."""

import json

import pytest

from checks import repair
from jipsabu.web.rendering import _templates
from tests.graph.drafts import GOOD, INVENTED, PLAN, QUESTION
from tests.scripted import PASS, calls, routed

WRONG = "보랏빛 집은 9%까지 올릴 수 있습니다."
LONG = f"{GOOD}\n\n## 주의사항\n- {WRONG} 먼저 문자로 뜻을 알리세요.\n- 합의한 내용은 글로 남기세요."


def sent(model, step, place=-1):
    return json.loads(
        [body for name, body in model.requests if name == step][place]["messages"][-1]["content"]
    )


def judged(n, finding, quote="", problem=""):
    return {"claims": [{"n": n, "finding": finding, "quote": quote, "problem": problem}], **PASS}


def test_a_retry_sees_its_draft_and_mends_one_sentence_at_no_judges_cost(model, ask_model):
    model.on("classify", PLAN).on("compose", LONG, "[2] 요구를 받으면 기록해 두세요.").on("judge", PASS)
    answer = ask_model(QUESTION)
    assert model.steps == ["classify", "compose", "compose", "judge"]
    rejected = sent(model, "compose")["rejected"]
    assert f"[2] - {WRONG}" in rejected["draft"] and [fault["n"] for fault in rejected["faults"]] == [2]
    assert answer["text"].startswith(LONG.replace(WRONG, "요구를 받으면 기록해 두세요."))
    first, second = model.prompts("compose")
    assert second.startswith(first[:-1]), "the retry can be served from the provider's cache"
    assert not [step for step in answer["steps"] if step["node"] == "judge" and "점" in step["result"]]


def test_every_fault_is_reported_at_once(model, ask_model):
    many = "\n".join(f"- 요율은 {rate}%입니다." for rate in range(71, 80))
    model.on("classify", PLAN).on("compose", f"{GOOD}\n{many}", GOOD).on("judge", PASS)
    ask_model(QUESTION)
    assert [fault["n"] for fault in sent(model, "compose")["rejected"]["faults"]] == list(range(2, 11))


def test_when_retries_are_spent_the_rest_of_the_draft_is_judged_and_sent(model, ask_model):
    model.on("classify", PLAN).on("compose", *[LONG] * 4).on("judge", PASS)
    answer = ask_model(QUESTION)
    assert (answer["status"], answer["reasoner"]) == ("answered", "model")
    assert answer["text"].startswith(LONG.replace(f"{WRONG} ", "")) and "뺐습니다" in answer["text"]
    assert "보랏빛" not in str(answer) + model.prompts("judge")[0]


@pytest.mark.parametrize(
    ("draft", "judges"), [(INVENTED, []), (LONG, [{"score": 2, "reason": "답이 없습니다"}])]
)
def test_when_what_is_left_does_not_answer_the_embedded_reasoner_does(model, ask_model, draft, judges):
    model.on("classify", PLAN).on("compose", *[draft] * 4).on("judge", *judges)
    answer = ask_model("확정일자는 어디서 받나요?")
    assert (answer["status"], answer["reasoner"]) == ("answered", "embedded")
    assert "내장 엔진" in answer["text"] and "보랏빛" not in str(answer)


@pytest.mark.parametrize(
    "verdict",
    [
        judged(2, "contradicted", "5%", "세입자가 아니라 집주인입니다"),
        judged(2, "unsupported"),
        judged(2, "supported", "세입자가 먼저 올려 주어야 한다고 정한다"),
    ],
)
def test_one_failed_claim_or_an_invented_quotation_fails_a_draft_whatever_the_score(
    model, ask_model, verdict
):
    model.on("classify", PLAN).on("compose", f"{GOOD} 보랏빛 세입자가 먼저 올려 줘야 합니다.", "[2]")
    model.on("judge", verdict, PASS)
    answer = ask_model(QUESTION)
    assert [step["score"] for step in answer["steps"] if step["node"] == "judge"] == [3, 5]
    assert answer["text"].startswith(f"{GOOD}\n\n") and "보랏빛" not in str(answer)


def test_meaning_is_said_to_be_checked_only_where_a_quotation_was_found(model, ask_model):
    def quoting(body):
        evidence = json.loads(body["messages"][-1]["content"])["evidence"]
        return judged(1, "supported", next(item["text"] for item in evidence if item["text"])[20:50])

    model.on("classify", PLAN, PLAN).on("compose", GOOD, GOOD).on("judge", quoting, PASS)
    assert "문장 1개의 뜻" in str(ask_model(QUESTION)["checks"])
    assert "뜻" not in str(ask_model(QUESTION)["checks"])


def test_an_expression_reaches_the_user_as_its_value_and_the_judge_as_a_formula(model, ask_model):
    draft = "월세는 5%인 {{80만 원 × 5%}}까지 올릴 수 있습니다."
    model.on("classify", PLAN).on("compose", draft).on("judge", PASS)
    answer = ask_model("월세 80만 원인데 얼마나 오르나요?")
    assert answer["text"].startswith("## 핵심 요약\n월세는 5%인 4만 원까지 올릴 수 있습니다.")
    assert sent(model, "judge")["sums"] == ["80만 원 × 5%"]


def test_a_question_in_english_is_answered_in_english(model, ask_model):
    draft = "Your landlord may raise the rent by at most 5% a year (주택임대차보호법 제7조)."
    model.on("classify", PLAN).on("compose", draft).on("judge", PASS)
    answer = ask_model("How much can my landlord raise my 월세?")
    assert answer["reasoner"] == "model" and answer["text"].startswith(draft)


def test_a_calculation_is_shown_while_the_model_writes_and_its_files_are_named_apart(model, model_graph):
    plan = routed(*(("calc_notice_end", {"notice_date": day}) for day in ("2026-12-26", "2026-12-28")))
    model.on("classify", plan).on("compose", "계약은 **2027년 3월 26일**에 끝납니다.").on("judge", PASS)
    *_, last = chunks = list(
        model_graph.stream({"question": "언제 끝나요?"}, stream_mode=["custom", "values"])
    )
    step = next(chunk["step"] for mode, chunk in chunks if mode == "custom" and "tool" in chunk["step"])
    assert "card calculation" in _templates.get_template("step.html").render(step=step)
    assert len({file["name"] for file in last[1]["answer"]["downloads"]}) == 2


@pytest.mark.parametrize(
    ("text", "judges", "is_shown"),
    [
        ("달나라 배송은 안내 자료에서 확인하지 못했습니다.", [], True),
        ("보랏빛 포장은 됩니다. 달나라 배송은 확인하지 못했습니다.", [PASS], True),
        ("보랏빛 포장은 됩니다. 달나라 배송은 확인하지 못했습니다.", [judged(1, "unsupported")], False),
        ("달나라 배송비는 9,900원인지 확인하지 못했습니다.", [], False),
    ],
)
def test_a_hand_off_keeps_the_models_explanation_if_it_passes(model, ask_model, text, judges, is_shown):
    model.on("classify", routed(("search_manual", {"query": "배송"})))
    model.on("compose", calls(("cannot_answer", {"text": text}))).on("judge", *judges)
    answer = ask_model("멀리도 보내 주나요?", profile="support")
    assert (answer["status"], text in answer["text"]) == ("handed_off", is_shown)


def test_taking_a_sentence_out_leaves_no_empty_item_or_heading():
    text = "## 요약\n됩니다. 맞습니다.\n\n## 주의\n1. 틀립니다.\n\n## 확인\n- 틀려요. 보세요."
    assert (
        repair.without(text, ["1. 틀립니다.", "- 틀려요."])
        == "## 요약\n됩니다. 맞습니다.\n\n## 확인\n- 보세요."
    )
    assert repair.without(text, ["됩니다.", "맞습니다."]) is None
