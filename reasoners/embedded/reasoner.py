"""Reads and routes with no model, and lets the topic's skill plan and write."""

from collections.abc import Sequence

from checks import policy
from core.evidence import Evidence
from core.reasoning import Draft, Observation, Plan, Route, ToolCall, Turn, Verdict
from housing.case import in_hand
from reasoners.embedded import skills, talk
from reasoners.embedded.routing import router, topics

_SMALL_TALK = ("talk.chat", "talk.feeling")


class EmbeddedReasoner:
    def classify(self, turn: Turn) -> Route:
        if turn.profile.hands_over and talk.wants_a_person(turn.question):
            return Route(kind="handoff", intent="person", follows=True)
        # A desk that hands over what it cannot answer hands over a complaint too.
        soothes = turn.profile.on_failure != "handoff"
        chat = None if turn.new_attachments else talk.kind_of(turn.question, feelings=soothes)
        if chat and not chat.get("after_skills"):
            return Route(kind="simple", intent=chat["name"])
        if "counsel" in turn.profile.skills and turn.profile.in_english and talk.is_english(turn):
            return Route(kind="simple", intent="english")
        route = router.route(turn, skills.evidence)
        first = route.asked[0]
        waits = turn.history[-1:] and turn.history[-1].answer["status"] == "handed_off" and first.leans
        if first.topic == "talk.person" or (waits and "연락" in turn.question):
            return route.model_copy(
                update={"kind": "handoff" if turn.profile.hands_over else "decline", "follows": True}
            )
        answers = first.resumes or first.topic in ("talk.not_that", "house_check", "analysis")
        if (chat and not answers) or first.topic in _SMALL_TALK:
            name = chat["name"] if chat else "worry" if first.topic == "talk.feeling" else "assent"
            return route.model_copy(update={"kind": "simple", "intent": name})
        plan = _plan(in_hand.routed(turn, route), route)
        if plan is None:
            return route.model_copy(update={"kind": "decline"})
        return route.model_copy(update={"follows": plan.follows, "proposal": plan})

    def small_talk(self, turn: Turn, route: Route) -> Draft:
        return talk.reply(route.intent, turn.profile)

    def plan(self, turn: Turn, route: Route) -> Plan:
        if route.proposal and route.proposal.skill:
            return route.proposal
        return self._own_plan(turn) or Plan(refine_question=turn.question, intention=route.intent)

    def compose(
        self, turn: Turn, plan: Plan, seen: Sequence[Observation], *, feedback: str | None, may_call: bool
    ) -> Draft | list[ToolCall]:
        if plan.skill is None:
            # Standing in for a model: a skill reads only the results of its own calls.
            own = self._own_plan(turn)
            if own is None:
                return Draft(text="", status="out_of_scope")
            plan = own
            seen = [observation for observation in seen if not observation.call.by_model]
            if plan.tool_plan and not seen:
                return plan.tool_plan
        assert plan.skill is not None
        return skills.load(plan.skill).compose(turn, plan, seen)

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

    def _own_plan(self, turn: Turn) -> Plan | None:
        route = (
            turn.route
            if turn.route and turn.route.asked
            else router.route(in_hand.routed(turn, None), skills.evidence)
        )
        return _plan(in_hand.routed(turn, route), route)


def _plan(turn: Turn, route: Route) -> Plan | None:
    """The best topic's plan. If its skill finds nothing to do, the guides have the question."""
    topic = route.asked[0].topic
    for name in dict.fromkeys([topics.skill_of(topic), "counsel"]) if topic else ():
        if name in turn.profile.skills and (plan := skills.load(name).plan(turn)):
            return plan.model_copy(update={"skill": name, "topic": plan.topic or topic})
    return None
