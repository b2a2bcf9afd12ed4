"""Says what the product is for, or gives the evidence alone when no draft passed."""

from dataclasses import replace

from core.evidence import Evidence
from core.reasoning import Draft
from core.state import State, Work, work_of
from nodes.delivery import deliver

_NO_ANSWER = (
    "근거와 맞는지 확인된 답변을 만들지 못했습니다. 잘못 안내해 드릴 수 있어 설명은 덧붙이지 않겠습니다."
)
_EVIDENCE_ONLY = "대신 찾은 자료를 그대로 보여 드립니다."
_SHOWN, _QUOTE_CHARS = 3, 260
_COMPUTED = ("calculation", "query")


def decline(state: State) -> State:
    work = work_of(state)
    if work.route.kind == "decline" or (work.draft and work.draft.status == "out_of_scope"):
        refusal = Draft(text=_decline_text(work), status="out_of_scope", author=work.route.author)
        return deliver(state, replace(work, seen=(), relied_on=(), checks=()), work.route.reply or refusal)

    shown = sorted((e for e in work.evidence if e.text), key=lambda e: e.kind not in _COMPUTED)[:_SHOWN]
    parts = [f"{_NO_ANSWER} {_EVIDENCE_ONLY}" if shown else _NO_ANSWER, *map(_quoted, shown)]
    parts += dict.fromkeys(seen.result.summary for seen in work.seen if not seen.result.ok and not shown)
    draft = Draft(text="\n\n".join(parts), status="unverified")
    return deliver(state, replace(work, relied_on=tuple(shown), checks=()), draft)


def _decline_text(work: Work) -> str:
    profile = work.turn.profile
    examples = "".join(f"\n- {example}" for example in profile.examples[:2])
    return f"{profile.decline}\n\n이렇게 물어보실 수 있습니다.{examples}" if examples else profile.decline


def _quoted(evidence: Evidence) -> str:
    text = " ".join(word for line in evidence.text.splitlines() if line[:1] != "#" for word in line.split())
    cut = text if len(text) <= _QUOTE_CHARS else text[:_QUOTE_CHARS].rsplit(" ", 1)[0] + " …"
    return f"**{evidence.title}**\n> {cut}"
