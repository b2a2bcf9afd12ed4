from dataclasses import replace

import pytest

from checks import cautions, grounding, policy
from core.evidence import Evidence
from core.reasoning import Draft

HOME, SHOP = "주택임대차보호법", "상가건물 임대차보호법"
TEXT = """① 임대인은 정당한 사유 없이 갱신을 거절하지 못한다. 다만, 다음 각 호의 경우에는 그러하지 아니하다.
1. 임차인이 차임을 연체한 경우
2. 임대인이 실제 거주하려는 경우
② 보증금이 1억 원 이하인 임차인은 만기 6개월 전부터 배당요구서를 법원에 제출하여 먼저 변제받는다."""
EVIDENCE = [Evidence(kind="statute", title=law, law=law, article="제5조", text=TEXT) for law in (HOME, SHOP)]
REFUSAL = "집주인은 정당한 사유 없이 갱신을 거절하지 못합니다"


def check(turn, text, question="전세 사는데요", evidence=EVIDENCE):
    draft = Draft(text=f"## 핵심 요약\n{text}", author="model")
    return grounding.check(replace(turn, question=question), draft, evidence)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        (f"{REFUSAL}({HOME} 제5조 제1항).", None),
        (f"{REFUSAL}({HOME} 제5조제1항제2호, 제2항).", None),
        (f"{REFUSAL}({HOME} 제5조 제3항).", "근거와 다른 항·호"),
        (f"{REFUSAL}({HOME} 제5조 제1항 제3호).", "근거와 다른 항·호"),
        (f"{REFUSAL}({HOME} 제5조 제2항).", "근거와 다른 항·호"),
        (f"{REFUSAL}({SHOP} 제5조).", "다른 법의 조문"),
        (f"상가에서도 {REFUSAL}({SHOP} 제5조).", None),
        ("보증금이 1억 원 이하이면 먼저 받습니다.", None),
        ("보증금이 1억 원을 초과하면 먼저 받지 못합니다.", None),
        ("보증금이 1억 원 미만이면 먼저 받습니다.", "근거와 다른 수치"),
        ("만기 6개월 전까지 제출합니다.", "근거와 다른 수치"),
    ],
)
def test_paragraphs_premises_and_boundaries(turn, text, label):
    assert [problem.label for problem in check(turn, text).problems] == ([label] if label else [])


def test_a_shop_is_not_under_the_act_for_homes(turn):
    asked = "상가에서 장사하는데 건물주가 나가래요"
    assert check(turn, f"{REFUSAL}({HOME} 제5조).", asked).problems
    assert not check(turn, f"{REFUSAL}({SHOP} 제5조).", asked).problems


def test_a_paragraph_is_not_said_to_be_checked_without_its_text(turn):
    text, unloaded = f"{REFUSAL}({HOME} 제5조 제1항).", [EVIDENCE[0].model_copy(update={"text": ""})]
    assert "항·호 1건" in str(check(turn, text).passed)
    assert check(turn, text, evidence=unloaded).passed == ["인용 조문 1건이 근거 자료에 있는지 확인했습니다."]


def test_a_remark_in_brackets_is_no_link():
    kept = Draft(text="[확인서상 합계](월 2만 원 × 12개월)", author="model")
    assert policy.repair(kept, []) == kept.text
    assert policy.repair(Draft(text="[여기](//127.0.0.1/한글 주소)", author="model"), []) == "여기"


def test_a_caution_is_added_only_where_it_is_lacking():
    asked = "임차권등기 하고 이사해도 되나요?"
    assert "등기부에 올라간 것을 확인한 뒤" in cautions.added(asked, "법원에 신청하세요.")
    assert "※" not in cautions.added(asked, "등기가 끝난 것을 확인한 뒤 이사하세요.")
    assert "※" not in cautions.added("복비가 얼마예요?", "24만 원입니다.")
