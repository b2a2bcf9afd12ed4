"""Says what the product is for, or gives the evidence alone when no draft passed."""

from checks.support import distinct
from core.evidence import Evidence
from core.profile import Profile
from core.reasoning import Draft, Turn
from core.state import State, evidence_of, route_of
from nodes.delivery import deliver

_NO_ANSWER = (
    "근거와 맞는지 확인된 답변을 만들지 못했습니다. 잘못 안내해 드릴 수 있어 설명은 덧붙이지 않겠습니다."
)
_EVIDENCE_ONLY = "대신 찾은 자료를 그대로 보여 드립니다."
_SHOWN, _QUOTE_CHARS = 3, 260
_COMPUTED = ("calculation", "query")


def decline(state: State, turn: Turn) -> State:
    route, seen = route_of(state), state["observations"]
    # After a draft has failed, the question is in scope even if the stand-in does not know it.
    is_unknown = state["draft"] and state["draft"].status == "out_of_scope" and not state["verdict"]
    if route.kind == "decline" or is_unknown:
        refusal = Draft(text=_decline_text(turn.profile), status="out_of_scope", author=route.author)
        return deliver(state, turn, route.reply if route.kind == "decline" and route.reply else refusal)

    shown = sorted(
        (e for e in distinct(evidence_of(state)) if e.text), key=lambda e: e.kind not in _COMPUTED
    )[:_SHOWN]
    parts = [f"{_NO_ANSWER} {_EVIDENCE_ONLY}" if shown else _NO_ANSWER, *map(_quoted, shown)]
    parts += dict.fromkeys(one.result.summary for one in seen if not one.result.ok and not shown)
    return deliver(state, turn, Draft(text="\n\n".join(parts), status="unverified"), seen, shown)


def _decline_text(profile: Profile) -> str:
    examples = "".join(f"\n- {example}" for example in profile.examples[:2])
    return f"{profile.decline}\n\n이렇게 물어보실 수 있습니다.{examples}" if examples else profile.decline


def _quoted(evidence: Evidence) -> str:
    text = " ".join(word for line in evidence.text.splitlines() if line[:1] != "#" for word in line.split())
    cut = text if len(text) <= _QUOTE_CHARS else text[:_QUOTE_CHARS].rsplit(" ", 1)[0] + " …"
    return f"**{evidence.title}**\n> {cut}"
