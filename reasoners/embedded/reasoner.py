"""Routes by rule, and lets the profile's skills plan and write."""

from collections.abc import Sequence

from checks import policy
from core.evidence import Evidence
from core.reasoning import Draft, Fact, Observation, Plan, Route, ToolCall, Turn, Verdict
from reasoners.embedded import facts, skills, talk
from reasoners.embedded.skills import about_me


class EmbeddedReasoner:
    def classify(self, turn: Turn) -> Route:
        if turn.profile.hands_over and talk.wants_a_person(turn.question):
            return Route(kind="handoff", intent="person", follows=True)
        # A desk that hands over what it cannot answer hands over a complaint too.
        soothes = turn.profile.on_failure != "handoff"
        chat = None if turn.new_attachments else talk.kind_of(turn.question, feelings=soothes)
        if chat and not chat.get("after_skills"):
            return Route(kind="simple", intent=chat["name"])
        plan = _claim(turn)
        if chat and not (plan and plan.follows):
            return Route(kind="simple", intent=chat["name"])
        if plan is None:
            return Route(kind="decline")
        return Route(kind="tools", intent=plan.intention, follows=plan.follows, proposal=plan)

    def small_talk(self, turn: Turn, route: Route) -> Draft:
        return talk.reply(talk.kind_of(turn.question, feelings=True), turn.profile)

    def plan(self, turn: Turn, route: Route) -> Plan:
        if route.proposal and route.proposal.skill:
            return route.proposal
        return _claim(turn) or Plan(refine_question=turn.question, intention=route.intent)

    def compose(
        self, turn: Turn, plan: Plan, seen: Sequence[Observation], *, feedback: str | None, may_call: bool
    ) -> Draft | list[ToolCall]:
        if plan.skill is None:
            # Standing in for a model: a skill reads only the results of its own calls.
            own = _claim(turn)
            if own is None:
                return Draft(text="", status="out_of_scope")
            plan = own
            seen = [observation for observation in seen if not observation.call.by_model]
            if plan.tool_plan and not seen:
                return plan.tool_plan
        assert plan.skill is not None
        written = skills.load(plan.skill).compose(turn, plan, seen)
        return _with_reminder(turn, written) if isinstance(written, Draft) else written

    def judge(self, turn: Turn, draft: Draft, evidence: Sequence[Evidence]) -> Verdict:
        if not draft.text.strip():
            return Verdict(score=0, reason="답변이 비어 있습니다.")
        for finding in policy.inspect(draft, evidence):
            if finding.name == "certainty" and draft.author == "model":
                return Verdict(score=3, reason=finding.advice)
        return Verdict(score=5, reason="코드 검사에서 근거와 어긋나는 조문이나 수치를 찾지 못했습니다.")

    def review(self, turn: Turn, text: str, findings: Sequence[str]) -> str:
        """The rules' own repair, which always follows, is all that can be done without a model."""
        return text

    def extract_facts(self, turn: Turn) -> list[Fact]:
        return facts.extract(turn.question, turn.memory)


def _claim(turn: Turn) -> Plan | None:
    for name in turn.profile.skills:
        if plan := skills.load(name).plan(turn):
            return plan.model_copy(update={"skill": name})
    return about_me.acknowledgement(turn) if "about_me" in turn.profile.skills else None


def _with_reminder(turn: Turn, draft: Draft) -> Draft:
    from_a_guide = draft.status == "answered" and any(item.kind == "guide" for item in draft.uses or [])
    line = facts.reminder(turn.question, turn.memory) if from_a_guide else None
    if line is None:
        return draft
    heading = "" if draft.text.rpartition("## ")[2].startswith("추가 확인") else "\n\n## 추가 확인"
    return draft.model_copy(update={"text": f"{draft.text.rstrip()}{heading}\n- {line}"})
