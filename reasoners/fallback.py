"""Chooses the reasoner, and lets the embedded one stand in, visibly, when a model call fails."""

import logging
from collections.abc import Callable, Sequence
from typing import TypeVar

from core.errors import ModelError
from core.evidence import Evidence
from core.reasoning import Draft, Observation, Plan, Reasoner, Route, ToolCall, Turn, Verdict
from core.settings import Settings
from housing.case import in_hand
from reasoners.embedded.reasoner import EmbeddedReasoner

log = logging.getLogger("jipsabu.model")
T = TypeVar("T")


def make_reasoner(settings: Settings) -> Reasoner:
    if not settings.has_model:
        return EmbeddedReasoner()
    # Importing the OpenAI client takes longer than a whole embedded turn.
    from reasoners.model.reasoner import ModelReasoner

    return FallbackReasoner(ModelReasoner(settings), EmbeddedReasoner())


class FallbackReasoner:
    def __init__(self, model: Reasoner, embedded: Reasoner) -> None:
        self._model, self._embedded = model, embedded

    def classify(self, turn: Turn) -> Route:
        """The embedded reading and scores cost no call. The model decides the way, with the case in view."""
        own = self._embedded.classify(turn)
        route = self._attempt(turn, lambda model: model.classify(in_hand.routed(turn, own)), final=False)
        if route is None:
            return own
        found = {"asked": own.asked, "scores": own.scores, "supposed": own.supposed}
        return route.model_copy(update={**found, "reading": route.reading or own.reading})

    def small_talk(self, turn: Turn, route: Route) -> Draft:
        return (self._model if route.reply else self._embedded).small_talk(turn, route)

    def plan(self, turn: Turn, route: Route) -> Plan:
        return self._either(turn, lambda reasoner: reasoner.plan(turn, route))

    def compose(
        self, turn: Turn, plan: Plan, seen: Sequence[Observation], *, feedback: str | None, may_call: bool
    ) -> Draft | list[ToolCall]:
        return self._either(
            turn,
            lambda reasoner: reasoner.compose(turn, plan, seen, feedback=feedback, may_call=may_call),
            final=True,
        )

    def judge(self, turn: Turn, draft: Draft, evidence: Sequence[Evidence]) -> Verdict:
        if draft.author == "embedded":
            return self._embedded.judge(turn, draft, evidence)
        # A draft that could not be judged has not passed, so the embedded reasoner writes the next one.
        verdict = self._attempt(turn, lambda model: model.judge(turn, draft, evidence), final=True)
        return verdict or Verdict(score=0, reason="모델이 답변을 평가하지 못했습니다.")

    def review(self, turn: Turn, text: str, findings: Sequence[str]) -> str:
        return self._either(turn, lambda reasoner: reasoner.review(turn, text, findings))

    def _either(self, turn: Turn, step: Callable[[Reasoner], T], *, final: bool = False) -> T:
        result = self._attempt(turn, step, final=final)
        return step(self._embedded) if result is None else result

    def _attempt(self, turn: Turn, step: Callable[[Reasoner], T], *, final: bool) -> T | None:
        """After a `final` step fails, the embedded reasoner finishes the turn."""
        if turn.usage.model_is_down:
            return None
        try:
            return step(self._model)
        except ModelError as error:
            log.warning("model_failed", extra={"cause": str(error)})
            turn.usage.model_is_down = error.lasting or final
            standing_in = (
                "내장 엔진으로 답했습니다"
                if turn.usage.model_is_down
                else "일부 단계는 내장 엔진이 맡았습니다"
            )
            turn.usage.fallbacks.insert(0, f"{error} 그래서 {standing_in}.")
            return None
