"""Passes the thread to a person: one ticket, and no word from the bot while that person has it."""

from collections.abc import Sequence
from dataclasses import replace

from core import tickets
from core.profile import Intent
from core.reasoning import PASS_SCORE, Draft
from core.state import State, Work, work_of
from core.wordlists import beside
from nodes import person
from nodes.delivery import deliver
from reasoners.embedded import talk
from services import webhook

_RECENT_QUESTIONS, _QUESTION_CHARS = 3, 150
_OTHER = Intent(name="기타")


def handoff(state: State) -> State:
    work = replace(work_of(state), seen=(), relied_on=(), checks=())
    turn = work.turn
    silent = person.has_the_thread(turn)
    known = tickets.open_in(turn.store, turn.user_id, turn.thread_id)
    text = beside(__file__)["receipt"] if silent else _announcement(work)
    update = deliver(state, work, Draft(text=text, status="handed_off", author=work.route.author))
    if silent:
        del update["messages"]

    transcript = tickets.transcript_of([*state["messages"], *update.get("messages", [])])
    ticket = _ticket(work, transcript, known)
    tickets.save(turn.store, ticket)
    if known is None:
        webhook.announce(turn.settings, ticket)
    update["handoff"] = ticket.id
    update["steps"] = [{"ticket": ticket.id, "result": f"{ticket.reason_label} · {ticket.intent}"}]
    return update


def _reason(work: Work) -> tickets.Reason:
    if work.route.kind == "handoff":
        return "requested"
    gave_up = work.draft is None or work.draft.status in ("handed_off", "unverified")
    return "failed_check" if work.verdict and work.verdict.score < PASS_SCORE and not gave_up else "no_answer"


def _announcement(work: Work) -> str:
    words, turn = beside(__file__), work.turn
    if turn.settings.has_desk:
        return f"{words['opening'][_reason(work)]} {words['staffed']}"
    parts = [f"{words['opening'][_reason(work)]} {words['unstaffed']}"]
    if turn.profile.helplines:
        parts.append("\n- ".join([words["helplines"], *turn.profile.helplines]))
    return "\n\n".join([*parts, words["still_here"]])


def _ticket(work: Work, transcript: list[tickets.Line], known: tickets.Ticket | None) -> tickets.Ticket:
    turn = work.turn
    now = turn.settings.now().isoformat()
    said = _matters([line.text for line in transcript if line.role == "user"])
    intent = _intent(work, said)
    if known:
        raised = {"intent": intent.name, "urgency": intent.urgency} if intent.urgency > known.urgency else {}
        # Until someone has read it, the summary follows the conversation.
        summary = known.summary if known.replies else _summary(said)
        return known.model_copy(
            update={"transcript": transcript, "updated": now, "summary": summary, **raised}
        )
    return tickets.Ticket(
        id=tickets.new_id(turn.store),
        user_id=turn.user_id,
        thread_id=turn.thread_id,
        profile=turn.profile.name,
        reason=_reason(work),
        intent=intent.name,
        urgency=intent.urgency,
        summary=_summary(said),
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


def _intent(work: Work, said: Sequence[str]) -> Intent:
    """Always one of the profile's own, since the name goes to the webhook. A model's pick wins a tie."""
    profile = work.turn.profile
    chosen = [intent for intent in profile.intents if intent.name == work.route.intent]
    shown = [intent for text in reversed(said) if (intent := profile.intent_of(text))]
    return max([*chosen, *shown], key=lambda intent: intent.urgency, default=_OTHER)
