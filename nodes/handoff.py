"""Passes the thread to a person: one ticket, and no word from the bot while that person has it."""

from collections.abc import Sequence

from checks import grounding, policy
from core import tickets
from core.profile import Intent, Profile
from core.reasoning import PASS_SCORE, Draft, Route, Turn
from core.state import State, evidence_of, route_of
from core.wordlists import beside
from nodes import person
from nodes.delivery import deliver
from reasoners.embedded import talk
from services import webhook

_RECENT_QUESTIONS, _QUESTION_CHARS = 3, 150
_OTHER = Intent(name="기타")


def handoff(state: State, turn: Turn) -> State:
    route, reason = route_of(state), _reason(state)
    silent = person.keeps_the_bot_quiet(turn)
    known = tickets.open_in(turn.store, turn.user_id, turn.thread_id)
    known = known or tickets.opened_by(turn.store, turn.thread_id, turn.message_id)
    text = beside(__file__)["receipt"] if silent else _announcement(turn, reason, _explanation(state))
    update = deliver(state, turn, Draft(text=text, status="handed_off", author=route.author))
    if silent:
        del update["messages"]

    transcript = tickets.transcript_of([*state["messages"], *update.get("messages", [])])
    ticket = _ticket(state, turn, transcript, known)
    tickets.save(turn.store, ticket)
    if known is None:
        webhook.announce(turn.settings, ticket)
    update["handoff"] = ticket.id if ticket.status == "open" else None
    update["steps"] = [{"ticket": ticket.id, "result": f"{ticket.reason_label} · {ticket.intent}"}]
    return update


def _reason(state: State) -> tickets.Reason:
    draft, verdict = state["draft"], state["verdict"]
    if route_of(state).kind == "handoff":
        return "requested"
    gave_up = draft is None or draft.status in ("handed_off", "unverified")
    return "failed_check" if verdict and verdict.score < PASS_SCORE and not gave_up else "no_answer"


def _explanation(state: State) -> str | None:
    """What a model that gave up had to say, if it passed the judge or claims nothing."""
    draft, verdict = state["draft"], state["verdict"]
    if draft is None or (draft.author, draft.status) != ("model", "unverified"):
        return None
    passed = verdict is not None and verdict.score >= PASS_SCORE
    is_safe = not policy.inspect(draft, evidence_of(state))
    return draft.text if is_safe and (passed or grounding.only_admits(draft.text)) else None


def _announcement(turn: Turn, reason: tickets.Reason, explanation: str | None) -> str:
    words = beside(__file__)
    opening = f"{explanation}\n\n" if explanation else f"{words['opening'][reason]} "
    if turn.settings.has_desk:
        return f"{opening}{words['staffed']}"
    parts = [f"{opening}{words['unstaffed']}"]
    if turn.profile.helplines:
        parts.append("\n- ".join([words["helplines"], *turn.profile.helplines]))
    return "\n\n".join([*parts, words["still_here"]])


def _ticket(
    state: State, turn: Turn, transcript: list[tickets.Line], known: tickets.Ticket | None
) -> tickets.Ticket:
    now = turn.settings.now().isoformat()
    said = _matters([line.text for line in transcript if line.role == "user"])
    intent = _intent(turn.profile, route_of(state), said)
    if known:
        raised = {"intent": intent.name, "urgency": intent.urgency} if intent.urgency > known.urgency else {}
        # Until someone has read it, the summary follows the conversation.
        is_redone = known.id == tickets.id_for(turn.store, turn.thread_id, turn.message_id)
        opening = _summary(said) if is_redone else known.opening or known.summary
        later = [line for text in said if (line := _summary([text])) not in opening][1 - _RECENT_QUESTIONS :]
        summary = known.summary if known.replies else " / ".join([opening, *later])
        return known.model_copy(
            update={
                "transcript": transcript,
                "updated": now,
                "summary": summary,
                "opening": opening,
                **raised,
            }
        )
    return tickets.Ticket(
        id=tickets.id_for(turn.store, turn.thread_id, turn.message_id),
        user_id=turn.user_id,
        thread_id=turn.thread_id,
        profile=turn.profile.name,
        reason=_reason(state),
        intent=intent.name,
        urgency=intent.urgency,
        summary=_summary(said),
        opening=_summary(said),
        transcript=transcript,
        opened=now,
        updated=now,
    )


def _matters(questions: Sequence[str]) -> list[str]:
    """The user's last messages that say what the matter is."""
    telling = [text for text in questions if not talk.kind_of(text) and not person.is_yes(text)]
    return list(dict.fromkeys(telling or questions))[-_RECENT_QUESTIONS:]


def _summary(said: Sequence[str]) -> str:
    """In the user's own words, so that it cannot be wrong."""
    lines = (" ".join(text.split()) for text in said)
    return " / ".join(
        line if len(line) <= _QUESTION_CHARS else f"{line[:_QUESTION_CHARS]}…" for line in lines
    )


def _intent(profile: Profile, route: Route, said: Sequence[str]) -> Intent:
    """Always one of the profile's own, since the name goes to the webhook. A model's pick wins a tie."""
    chosen = [intent for intent in profile.intents if intent.name == route.intent]
    shown = [intent for text in reversed(said) if (intent := profile.intent_of(text))]
    return max([*chosen, *shown], key=lambda intent: intent.urgency, default=_OTHER)
