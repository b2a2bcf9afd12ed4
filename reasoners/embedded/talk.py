"""Recognises small talk and a request for a person."""

import re
from string import Template

from checks.grounding import makes_claims
from core.evidence import Json
from core.profile import Profile
from core.reasoning import Draft, Turn
from core.wordlists import beside

_MAX_CHARS = 40


def kind_of(question: str, *, feelings: bool = False) -> Json | None:
    """With `feelings`, a bare complaint or worry is small talk too."""
    rules = beside(__file__)
    kinds = [*(rules["feeling"] if feelings else ()), *rules["kind"]]
    bare = re.sub(r"[\W_]", "", question).lower()
    every = "|".join([*(kind["pattern"] for kind in kinds), rules["filler"]])
    if len(bare) > _MAX_CHARS or re.sub(every, "", bare):
        return None
    return next((kind for kind in kinds if re.search(kind["pattern"], bare)), None)


def is_english(turn: Turn) -> bool:
    words = re.findall(r"[A-Za-z']{2,}", turn.question)
    korean = re.findall("[가-힣]+", turn.question)
    return (
        len(words) >= 2
        and len(words) > len(korean)
        and not turn.new_attachments
        and len(korean) < _MAX_CHARS / 8
    )


def reply(name: str, profile: Profile) -> Draft:
    if name == "english":
        return Draft(text=profile.in_english or "", status="unverified")
    kinds = [*beside(__file__)["kind"], *beside(__file__)["feeling"]]
    template = next((kind for kind in kinds if kind["name"] == name), kinds[0])["reply"]
    # Small talk makes no claims, so examples that hold figures or legal terms are left out.
    examples = "".join(f"\n- {example}" for example in profile.examples if not makes_claims(example))
    return Draft(text=Template(template).substitute(introduction=profile.introduction, examples=examples))


def wants_a_person(question: str) -> bool:
    rule = beside(__file__)["person"]
    request = f"(?:{rule['who']}){rule['asks_for']}|{rule['alone']}"
    return bool(re.search(request, question, re.X)) and not re.search(rule["unless"], question, re.X)
