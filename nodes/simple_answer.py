"""Greetings, thanks, help and rephrasing."""

from core.state import State, advance, work_of


def simple_answer(state: State) -> State:
    work = work_of(state)
    return advance(work, draft=work.turn.reasoner.small_talk(work.turn, work.route))
