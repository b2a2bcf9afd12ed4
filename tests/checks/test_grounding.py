from dataclasses import replace

import pytest

from bench import falsified
from checks import grounding
from core.evidence import Evidence
from core.reasoning import Draft
from jipsabu import build_graph
from tools import registry
from tools.llm_as_a_judge import llm_as_a_judge

ACT = "주택임대차보호법"


def statute(article, text):
    return Evidence(kind="statute", title=f"{ACT} {article}", law=ACT, article=article, text=text)


EVIDENCE = [
    statute("제7조", "① 증액 후 1년 안에는 다시 청구하지 못한다.\n② 차임 증액은 20분의 1을 넘지 못한다."),
    statute("제6조의2", "갱신된 계약의 해지는 임대인이 통지를 받은 날부터 3개월이 지나면 효력이 생긴다."),
    statute(
        "제6조", "임대인은 끝나기 6개월 전부터 2개월 전까지 갱신거절을 통지한다. 제99조는 준용하지 않는다."
    ),
    Evidence(kind="calculation", title="중개보수", text="중개보수 상한은 24만 원입니다."),
    Evidence(kind="fact", title="조회", text=f"{ACT} 제77조는 없습니다."),
]


def faults(turn, text, question="집주인이 10% 올려 달래요. 보증금은 2억이에요"):
    draft = Draft(text=f"## 핵심 요약\n{text}", author="model")
    return [
        problem.label
        for problem in grounding.check(replace(turn, question=question), draft, EVIDENCE).problems
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"인상은 5퍼센트까지입니다(「{ACT}」 제7조 제2항).",
        "복비는 최대 240,000원입니다.",
        "말씀하신 10% 인상은 한도를 넘습니다.",
        "집주인이 요구한 2억 2,000만 원은 한도를 넘습니다.",
        "보증금 2억 원을 기준으로 살펴보겠습니다.",
        "예를 들어 보증금이 3억 원이면 5%인 1,500만 원을 더해 3억 1,500만 원이 됩니다.",
        "통지하고 3개월 뒤에 끝납니다.\n예를 들어 3월 10일에 통지가 닿았다면 6월 10일에 끝납니다.",
    ],
)
def test_true_statements_pass(turn, text):
    assert faults(turn, text) == []


@pytest.mark.parametrize(
    ("text", "label"),
    [
        (f"「{ACT}」 제7조 및 같은 법 시행령 제99조에 따릅니다.", "근거에 없는 조문"),
        ("상가건물 임대차보호법 제7조에 따릅니다.", "근거에 없는 조문"),
        (f"{ACT} 제99조에 따릅니다.", "근거에 없는 조문"),
        (f"{ACT} 제77조에 따라 보호받습니다.", "근거에 없는 조문"),
        (f"갱신된 계약의 해지는 임대인이 통지를 받으면 효력이 생깁니다({ACT} 제7조).", "근거에 없는 조문"),
        ("대법원 2031다12345 판결이 있습니다.", "근거에 없는 판례"),
        ("복비는 최대 30만 원입니다.", "근거와 다른 수치"),
        ("복비는 최대 300,000입니다.", "근거와 다른 수치"),
        (f"해지는 통지 후 6개월이 지나면 효력이 생깁니다({ACT} 제6조의2).", "근거와 다른 수치"),
        ("해지는 임대인이 통지를 받은 날부터 6개월이 지나면 효력이 생깁니다.", "근거와 다른 수치"),
        ("집주인은 10%까지 올릴 수 있습니다.", "근거와 다른 수치"),
        ("보증금은 2억 2,000만 원이 됩니다.", "근거와 다른 수치"),
        ("보증금 2억 원을 전액 보호받습니다.", "근거와 다른 수치"),
        ("예를 들어 보증금이 3억 원이면 5%인 2,000만 원까지 오릅니다.", "계산이 맞지 않는 예시"),
        ("예를 들어 집주인은 8%까지 올릴 수 있습니다.", "계산이 맞지 않는 예시"),
    ],
)
def test_false_statements_fail(turn, text, label):
    assert label in faults(turn, text)


def test_an_answer_needs_evidence_and_its_summary(turn):
    report = grounding.check(turn, Draft(text="걱정되시겠습니다.", author="model"), [])
    assert [problem.label for problem in report.problems] == ["근거 없음", "형식 미비"]


def test_the_judge_tool_looks_articles_up(synced_home, settings):
    turn = build_graph(settings.model_copy(update={"home": synced_home})).turn()

    def passed(answer):
        return registry.invoke(llm_as_a_judge, {"question": "인상 한도는요?", "answer": answer}, turn).data[
            "passed"
        ]

    assert passed(f"증액 청구는 5%를 넘지 못합니다({ACT} 제7조).")
    assert not passed(f"증액 청구는 7%를 넘지 못합니다({ACT} 제7조).")
    assert not passed(f"증액 청구는 5%를 넘지 못하므로 무조건 이깁니다({ACT} 제7조).")


def test_falsified_answers_are_caught_and_paraphrases_pass(synced_home, settings):
    counts = falsified.measure(
        build_graph(settings.model_copy(update={"home": synced_home})).turn(), "held_out"
    )
    refused, true = counts.pop("true")
    caught, false = map(sum, zip(*(n for kind, n in counts.items() if "paragraph" not in kind), strict=True))
    assert refused <= 1 < true and caught / false >= 0.9


def test_a_quoted_list_passes_line_by_line(turn):
    text = "1. 제89조의 주택: 100분의 1\n2. 제70조에 따라 등록한 주택으로서 3년이 지난 것"
    draft = Draft(text=f"## 핵심 요약\n{text}")
    assert grounding.check(turn, draft, [statute("제5조", text)]).problems == []
