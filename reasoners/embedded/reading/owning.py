"""Sets apart what a message does not state of the user: another person's facts, and what is in doubt."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from core.case import Said
from core.wordlists import beside
from housing.case.facts import declared
from reasoners.embedded.reading.features import Message


def own(message: Message, facts: Sequence[Said]) -> Iterator[Said]:
    """Another person's fact is a what-if: the answer at hand may use it, and it is never kept."""
    stated = [said for said in facts if _is_stated(message, said)]
    mine = [said for said in stated if not _is_anothers(message, said)]
    for said in stated:
        if said in mine:
            yield said
        elif said.mode != "denied" and all(said.key != other.key for other in mine):
            yield said.model_copy(update={"mode": "supposed"})


def _is_stated(message: Message, said: Said) -> bool:
    rules = beside(__file__)
    if not re.search(rules["needs_word"].get(f"{said.key}={said.value}", ""), message.text):
        return False
    doubts = re.finditer(rules["doubt"], message.text)
    end = message.text.find(said.words) + len(said.words)
    return not (declared()[said.key].choices and any(d.start() < end <= d.end() for d in doubts))


def _is_anothers(message: Message, said: Said) -> bool:
    """By the last person named as a subject. A neighbour's doings may still be facts of the user's home."""
    rules, start = beside(__file__), message.text.find(said.words)
    if not said.words or start < 0:
        return False
    personal = declared()[said.key].scope == "person"
    others = rules["acquaintances"] + (rules["neighbours"] if personal else [])
    stretches = message.analysis.sentences if personal else message.analysis.clauses
    first = max((one.start for one in stretches if one.start <= start), default=0)
    anothers = False
    for token, after in pairwise(message.tokens):
        if first <= token.start < start + len(said.words):
            if token.form in rules["selves"] and token.tag in ("NP", "MM"):
                anothers = False
            elif token.form in others and (
                after.tag in ("JKS", "JKG", "NNG") or after.form in ("은", "는", "네")
            ):
                anothers = True
    return anothers
