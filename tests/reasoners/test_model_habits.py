"""What real models write beside the thing that was asked for."""

import json
from dataclasses import replace

import pytest

from checks import grounding
from core.evidence import Evidence
from core.reasoning import Draft
from tests.graph.drafts import GOOD, PLAN, QUESTION
from tests.scripted import PASS

RULES = Evidence(
    kind="guide", title="갱신", text="기간은 2년이고 갱신하면 2년을 더 삽니다. 인상 한도는 5%입니다."
)
EXAMPLE = "인상 한도는 5%입니다. 예를 들어 보증금이 2억 원이라면 {}까지 올릴 수 있습니다."


def test_thoughts_fences_nulls_and_half_points_are_read_past(model, ask_model):
    model.on("classify", "<think>{갱신}</think>" + json.dumps({**PLAN, "reply": None}))
    model.on("compose", f"<think>혼잣말</think>\n```markdown\n{GOOD}\n```").on(
        "judge", {**PASS, "score": 4.5}
    )
    answer = ask_model(QUESTION)
    assert answer["reasoner"] == "model" and answer["text"].startswith("## 핵심 요약")
    assert not [word for word in ("혼잣말", "```", "내장 엔진") if word in answer["text"]]


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        ("처음 2년에 2년을 더해 총 4년을 삽니다.", True),
        ("처음 2년에 2년을 더해 총 6년을 삽니다.", False),
        ("100% 돌려받는 것은 아닙니다.", True),
        (EXAMPLE.format("1,000만 원"), True),
        (EXAMPLE.format("2,000만 원"), False),
        ("전세피해지원센터(1533-8119)에 문의하세요.", True),
        ("전세피해지원센터(1588-9999)에 문의하세요.", False),
    ],
)
def test_free_wording_passes_only_when_true(turn, text, passes):
    draft = Draft(text=f"## 핵심 요약\n{text}", author="model")
    assert (not grounding.check(turn, draft, [RULES]).problems) == passes


def test_the_users_own_period_is_no_deadline(turn):
    asked = replace(turn, question="만기 1개월 전에 말하면 되죠?")
    draft = Draft(text="## 핵심 요약\n만기 1개월 전까지 요구하시면 됩니다.", author="model")
    assert grounding.check(asked, draft, [RULES]).problems


def test_an_article_is_rightly_cited_for_the_period_that_it_borrows(turn):
    law = "주택임대차보호법"
    texts = {
        "제6조": "임대차기간이 끝나기 6개월 전부터 2개월 전까지의 기간에 임차인에게 통지한다.",
        "제6조의3": "제6조제1항 전단의 기간 이내에 계약갱신을 요구할 경우 거절하지 못한다.",
    }
    articles = [Evidence(kind="statute", title=n, law=law, article=n, text=t) for n, t in texts.items()]
    guide = Evidence(kind="guide", title="갱신", text="6개월, 2개월", cites=articles)
    text = f"## 핵심 요약\n임대차기간이 끝나기 6개월 전부터 2개월 전까지 통지하세요({law} 제6조의3)."
    assert not grounding.check(turn, Draft(text=text, author="model"), [guide]).problems
