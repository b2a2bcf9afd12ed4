"""Passes the thread to a person."""

from dataclasses import replace

from core import tickets
from core.reasoning import Draft, Turn
from core.state import State, work_of
from nodes.delivery import deliver


def is_with_a_person(turn: Turn, ticket_id: str | None) -> bool:
    ticket = tickets.find(turn.store, ticket_id) if ticket_id else None
    return ticket is not None and ticket.status == "open" and ticket.thread_id == turn.thread_id


def handoff(state: State) -> State:
    work = work_of(state)
    turn = work.turn
    ticket_id = state.get("handoff")
    if not is_with_a_person(turn, ticket_id):
        ticket_id = tickets.new_id()
        ticket = tickets.Ticket(
            id=ticket_id,
            user_id=turn.user_id,
            thread_id=turn.thread_id,
            profile=turn.profile.name,
            reason="requested" if work.route.kind == "handoff" else "no_answer",
            summary=turn.question[:200],
            transcript=[{"role": m.type, "text": str(m.text)} for m in state["messages"]],
            opened=turn.settings.now().isoformat(),
        )
        tickets.save(turn.store, ticket)
    draft = Draft(text="문의 내용을 담당자에게 전달하겠습니다.", status="handed_off")
    update = deliver(state, replace(work, seen=(), relied_on=(), checks=()), draft)
    update["handoff"] = ticket_id
    return update
