"""Greetings, thanks, help and rephrasing."""

from core.reasoning import Turn
from core.state import State, route_of


def simple_answer(state: State, turn: Turn) -> State:
    return {"draft": turn.reasoner.small_talk(turn, route_of(state))}
