"""A question, a plan and drafts for the scripted model."""

from tests.scripted import PASS, routed

QUESTION = "집주인이 월세를 많이 올리겠대요. 한도가 있나요?"
LOOK_UP = ("search_korean_law", {"query": "주택 월세 인상 5% 상한"})
PLAN = routed(LOOK_UP, refine_question="주택 차임 증액의 상한은 얼마인가요?")
GOOD = "## 핵심 요약\n월세는 기존 금액의 5%를 넘게 올려 달라고 할 수 없습니다(주택임대차보호법 제7조)."
INVENTED = "## 핵심 요약\n보랏빛 월세 인상은 주택임대차보호법 제99조로 금지됩니다."


def rejected_then_good(model):
    model.on("classify", PLAN).on("compose", INVENTED, GOOD).on("judge", PASS)


def nodes(answer):
    return [step["node"] for step in answer["steps"]]
