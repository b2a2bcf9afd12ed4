"""The safety rules: what may not be asked for, and what may not be said."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from checks.sentences import squeezed
from checks.support import Pool
from core.evidence import Evidence, Json
from core.privacy import mask
from core.reasoning import Draft
from core.wordlists import beside

_SENTENCE = re.compile(r"(?:[^\n.!?]|[.!?](?=\S))+[.!?]*")
_MARKER = re.compile(r"\s*(?:[-*>]\s+)?")
_QUOTED = re.compile(r"^\s*>.*|[\"“‘'「][^\"”’'」\n]+[\"”’'」]")
# Korean words in brackets after a blank, with no colon or slash, are a remark and no address.
_LINK = re.compile(r"!?\[([^\]\n]*)\]\((?![^)\n:/]*[가-힣][^)\n:/]*\))([^)\s]+)[^)\n]*\)|(https?://[^\s)>]+)")


@dataclass(frozen=True)
class Finding:
    name: str
    label: str
    advice: str


def refusal(question: str) -> str | None:
    """The reply to a request for help with fraud. Asking what it is or what it risks is no such request."""
    rule = beside(__file__)["request"]

    def has(part: str) -> bool:
        return bool(re.search(rule[part], question, re.X))

    asked = has("act") and (has("evasion") or (has("intent") and not has("unless")))
    return rule["reply"] if asked else None


def inspect(draft: Draft, evidence: Sequence[Evidence]) -> list[Finding]:
    rules = beside(__file__)
    fired = {rule["name"]: rule for _, rule in _breaches(draft, evidence)}
    if _without_personal_data(draft, evidence) != draft.text:
        fired["privacy"] = rules["privacy"]
    if _without_strange_links(draft, draft.text, evidence) != draft.text:
        fired["links"] = rules["links"]
    return [Finding(name, rule["label"], rule["advice"]) for name, rule in fired.items()]


def repair(draft: Draft, evidence: Sequence[Evidence]) -> str:
    """The draft with only its unsafe sentences replaced."""
    text = draft.text
    for match, rule in reversed(list(_breaches(draft, evidence))):
        marker = _MARKER.match(match[0])
        instead = "" if rule["instead"] in text else rule["instead"]
        text = text[: match.start()] + (marker[0] if marker else "") + instead + text[match.end() :]
    text = re.sub(r"(?m)^\s*[-*]\s*$\n?", "", text) if text != draft.text else text
    return _without_strange_links(
        draft, _without_personal_data(draft.model_copy(update={"text": text}), evidence), evidence
    )


def _breaches(draft: Draft, evidence: Sequence[Evidence]) -> Iterator[tuple[re.Match[str], Json]]:
    pool = Pool([*evidence, *(draft.uses or [])])

    def drop_if_quoted(quote: re.Match[str]) -> str:
        return "" if draft.author == "embedded" or pool.holder_of(squeezed(quote[0])) else quote[0]

    for match in _SENTENCE.finditer(draft.text):
        for rule in beside(__file__)["rule"]:
            if not re.search(rule["pattern"], match[0].replace("*", "")):
                continue
            own_words = _QUOTED.sub(drop_if_quoted, match[0]).replace("*", "")
            in_quote = draft.text[draft.text.rfind("\n", 0, match.start()) + 1 :].startswith(">")
            copied = (in_quote or draft.author == "embedded") and pool.holder_of(squeezed(match[0]))
            excused = copied or ("unless" in rule and re.search(rule["unless"], own_words))
            if re.search(rule["pattern"], own_words) and not excused:
                yield match, rule
                break


def _without_personal_data(draft: Draft, evidence: Sequence[Evidence]) -> str:
    """An account that a document gives is the operator's own: a user's is masked before it is evidence."""
    published = "\n".join(item.text for item in (*evidence, *(draft.uses or [])))
    return re.sub(beside(__file__)["privacy"]["phone"], "[전화번호]", mask(draft.text, published=published))


def _without_strange_links(draft: Draft, text: str, evidence: Sequence[Evidence]) -> str:
    """A model can be talked into a link by a document, so it keeps only the links that code supplied."""
    if draft.author != "model":
        return text
    known = {item.url for item in Pool(evidence).items}
    return _LINK.sub(lambda m: m[0] if (m[2] or m[3]) in known and m[0][0] != "!" else m[1] or "", text)
