"""Judges a 특약 by the rules in `rules/`.

A clause is cut into statements, each with the party that it binds. Double negatives ("막지 않는다") are
turned into a plain promise first, so that a protective clause does not read like a waiver.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal

from pydantic import BaseModel, ConfigDict

from core.wordlists import beside
from housing.lease.model import Clause, Verdict

Party = Literal["tenant", "landlord", "nobody"]
MAX_CLAUSE_CHARS = 1000
_SUBJECT = re.compile(r"(임차인|임대인)(?:은|는|측은)")
_BREAK = re.compile(r"(?<=[다함음됨임것])\.|다만,?|(?<![가-힣])단,|;|(?<=[고며되나]),?\s*(?=임[차대]인은)")


class _Data(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Rule(_Data):
    id: str
    verdict: Verdict
    when: list[list[str]]
    """Alternatives. Each is a list of patterns that must all be found."""
    unless: str | None = None
    not_of: Party | None = None
    """The rule does not fit a statement that binds this party."""
    whole: bool = False
    """Hold the rule against the whole clause instead of each statement."""
    basis: list[str]
    reason: str
    better: str | None = None


class Protection(_Data):
    title: str
    given_by: list[str]
    wording: str
    only_with_mortgage: bool = False


class Rulebook(_Data):
    words: dict[str, str]
    synonyms: dict[str, str]
    promises: dict[str, str]
    rules: list[Rule]
    protections: list[Protection]


@cache
def rulebook() -> Rulebook:
    merged: dict[str, list[object]] = {"rules": []}
    for name in ("words", "void", "unfavourable", "fine"):
        data = beside(__file__, f"rules/{name}")
        merged["rules"] += [{"verdict": name, **rule} for rule in data.pop("rules", [])]
        merged |= data
    return Rulebook.model_validate(merged)


@cache
def _pattern(source: str) -> re.Pattern[str]:
    while named := re.search(r"<([A-Z_]+)>", source):
        source = source.replace(named[0], f"(?:{rulebook().words[named[1]]})")
    return re.compile(source)


def judge(text: str) -> Clause:
    """The worst verdict of the rules that fit, or `unknown`."""
    statements = list(_statements(text[:MAX_CLAUSE_CHARS]))
    whole: list[tuple[Party, str]] = [("nobody", "".join(words for _, words in statements))]
    fitting = [
        rule
        for rule in rulebook().rules
        if any(_fits(rule, party, words) for party, words in (whole if rule.whole else statements))
    ]
    if not fitting or (fitting[0].verdict == "fine" and _has_catch(text, statements)):
        unknown = Clause(
            text=text, verdict="unknown", reason="제가 아는 유형이 아니어서 판단하지 못했습니다."
        )
        if _pattern("<STATUTORY>").search(whole[0][1]):
            unknown.reason += " 법이 보장한 권리를 줄이는 내용이라면 효력이 없으니 전문가에게 보여 주세요."
            unknown.basis = "주택임대차보호법 제10조"
        return unknown
    worst = [rule for rule in fitting if rule.verdict == fitting[0].verdict]
    worst = worst[:2] if worst[0].verdict == "void" else worst[:1]
    return Clause(
        text=text,
        verdict=worst[0].verdict,
        basis=", ".join(dict.fromkeys(article for rule in worst for article in rule.basis)),
        reason=" ".join(rule.reason for rule in worst),
        better=" ".join(rule.better for rule in worst if rule.better) or None,
        rules=[rule.id for rule in fitting if rule.verdict == worst[0].verdict],
    )


def missing_protections(clauses: Sequence[Clause], *, mortgaged: bool) -> list[Protection]:
    given = {rule for clause in clauses for rule in clause.rules}
    wanted = (p for p in rulebook().protections if mortgaged or not p.only_with_mortgage)
    return [protection for protection in wanted if given.isdisjoint(protection.given_by)]


def _statements(text: str) -> Iterator[tuple[Party, str]]:
    text = unicodedata.normalize("NFKC", text)
    for pattern, plain in rulebook().synonyms.items():
        text = re.sub(pattern, plain, text)
    party: Party = "nobody"
    for part in _BREAK.split(text):
        words = re.sub(r"[\s\"'“”‘’「」]", "", part)
        if subjects := _SUBJECT.findall(words):
            both = len(set(subjects)) > 1 or re.search("임[대차]인(?:과|및|또는)임[대차]인은", words)
            party = "nobody" if both else "tenant" if subjects[-1] == "임차인" else "landlord"
        words = _pattern(rulebook().promises["anyone"]).sub("보장한다", words)
        if party != "nobody":
            words = _pattern(rulebook().promises[party]).sub("보장한다", words)
        if words:
            yield party, words


def _fits(rule: Rule, party: Party, words: str) -> bool:
    if party == rule.not_of or (rule.unless and _pattern(rule.unless).search(words)):
        return False
    return any(all(_pattern(source).search(words) for source in option) for option in rule.when)


def _has_catch(text: str, statements: Sequence[tuple[Party, str]]) -> bool:
    """A harmless topic does not make the rest of the clause harmless."""
    catch = _pattern("<CATCH>")
    return len(text) > MAX_CLAUSE_CHARS or any(
        p != "landlord" and catch.search(words) for p, words in statements
    )
