"""What the other steps know of a person: whether one has the thread, and when to offer one."""

import re
from collections.abc import Sequence
from itertools import takewhile

from langchain_core.messages import AnyMessage

from core import tickets
from core.evidence import ToolResult
from core.reasoning import Draft, Turn
from core.state import State, route_of
from core.wordlists import beside

_QUIET_MESSAGES = 8
"""An offer is not repeated within this many messages."""


def has_the_thread(turn: Turn) -> bool:
    """With no desk, nobody would close the ticket, so the bot goes on answering until someone does reply."""
    ticket = tickets.open_in(turn.store, turn.user_id, turn.thread_id)
    return ticket is not None and (turn.settings.has_desk or ticket.replies > 0)


def keeps_the_bot_quiet(turn: Turn) -> bool:
    """The turn that opened the ticket may be run again, and then announces it again."""
    return has_the_thread(turn) and not tickets.opened_by(turn.store, turn.thread_id, turn.message_id)


def offer(state: State, turn: Turn, draft: Draft, results: Sequence[ToolResult]) -> str:
    """The paragraph that ends an answer to an urgent matter, or nothing."""
    messages, refused = state["messages"], route_of(state).reply
    reports = [result.report for result in results if result.report]
    # A 네 must have one meaning, so nothing is offered while the answer asks a question of its own.
    asks = draft.status == "needs_info" or any(report.get("doubts") for report in reports)
    if not turn.profile.hands_over or asks or draft.status == "handed_off" or refused:
        return ""
    intent = turn.profile.intent_of(turn.question)
    words = beside(__file__)
    dangerous = any(point["level"] == "danger" for report in reports for point in report.get("points", []))
    why = (intent and intent.offer) or (dangerous and words["dangerous_report"])
    if not why or any(map(_offers, messages[-_QUIET_MESSAGES:])):
        return ""
    if tickets.open_in(turn.store, turn.user_id, turn.thread_id):
        return ""
    return f"\n\n{why} {words['offer']['staffed' if turn.settings.has_desk else 'unstaffed']}"


def is_accepted(turn: Turn, messages: Sequence[AnyMessage]) -> bool:
    """Whether the newest message says yes to an offer in the one before it."""
    offered = turn.profile.hands_over and len(messages) > 1 and _offers(messages[-2])
    return offered and is_yes(turn.question)


def is_yes(message: str) -> bool:
    return bool(re.fullmatch(beside(__file__)["yes"], re.sub(r"[\W_ㅠㅜ]", "", message).lower()))


def new_replies(messages: Sequence[AnyMessage]) -> list[str]:
    """What the desk wrote between the user's last two messages."""
    between = takewhile(lambda message: message.type != "human", reversed(messages[:-1]))
    return [str(message.text) for message in between if message.name == tickets.OPERATOR][::-1]


def _offers(message: AnyMessage) -> bool:
    return message.type == "ai" and message.text.endswith(tuple(beside(__file__)["offer"].values()))
