"""Decides what each quantity is, from the words around it.

Korean puts a label on either side (전세 2억, 2억 전세), so a word between two quantities must be
given to one of them.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from reasoners.embedded.reading.mention import Mention
from reasoners.embedded.reading.vocabulary import cue, pattern, words

_HIGHEST_RENT = 15_000_000
_SPOKEN_DATE_REACH = 9


@dataclass(frozen=True)
class _Label:
    start: int
    end: int
    role: str


def label(text: str, mentions: Sequence[Mention]) -> None:
    """Fill in `roles` and `mode`. `mentions` are in order and do not overlap."""
    _label_dates(text, [mention for mention in mentions if mention.kind == "date"])
    taken: set[_Label] = set()
    labels = {
        kind: _labels(text, kind) for kind in {m.kind for m in mentions} & {"money", "percent", "months"}
    }
    for index, mention in enumerate(mentions):
        previous = mentions[index - 1] if index else None
        following = mentions[index + 1] if index + 1 < len(mentions) else None
        left, right = previous.end if previous else 0, following.start if following else len(text)
        mention.mode = _mode(mention, text[left : mention.start], text[mention.end : right])
        if mention.kind not in labels:
            continue
        fitting = [item for item in labels[mention.kind] if item not in taken and _fits(mention, item.role)]
        before = [item for item in fitting if left <= item.start and item.end <= mention.start]
        after = [item for item in fitting if mention.end <= item.start and item.end <= right]
        if chosen := _choose(text, mention, before, after, following):
            taken.add(chosen)
            mention.roles, mention.label_follows = [chosen.role], chosen.start >= mention.end
            if cue("monthly_outgoing").search(text[max(0, mention.start - 16) : mention.start]):
                mention.roles = ["other"]  # 이자는 월 68, 할부 월 45
        elif (
            previous
            and previous.role == "mortgage_date"
            and cue("attached").fullmatch(text, left, mention.start)
        ):
            mention.roles = ["senior"]
    amounts = [mention for mention in mentions if mention.kind == "money"]
    for first, second in pairwise(amounts):
        _pair(text, first, second)
    rates = [mention for mention in mentions if mention.kind == "percent"]
    dates = [mention for mention in mentions if mention.kind == "date"]
    for first, second in (*pairwise(amounts), *pairwise(rates), *pairwise(dates)):
        # 2억 아니고 2억5천, 60에서 70으로: the second is the same thing as the first.
        if (
            first.mode in ("wrong", "from")
            and (not second.role or (second.role == "home" and second.mode))
            and second.start - first.end <= 20
        ):
            second.roles = list(first.roles)


def _labels(text: str, kind: str) -> list[_Label]:
    """The longest label wins where two overlap: 전세대출 is a loan."""
    found = [
        _Label(*match.span(), role)
        for role, source in words("cues")["roles"][kind].items()
        for match in pattern(source).finditer(text)
    ]
    kept: list[_Label] = []
    for item in sorted(found, key=lambda item: (item.start, -item.end)):
        if not kept or item.start >= kept[-1].end:
            kept.append(item)
    return kept


def _fits(mention: Mention, role: str) -> bool:
    lowest, highest = words("cues")["sizes"].get(role, (0, float("inf")))
    return mention.kind != "money" or not mention.value or bool(lowest <= mention.value <= highest)


def _mode(mention: Mention, before: str, after: str) -> str:
    for mode, sides in words("cues")["modes"].items():
        if mention.kind not in sides.get("kinds", [mention.kind]):
            continue
        if "after" in sides and pattern(sides["after"]).match(after):
            return str(mode)
        if "before" in sides and pattern(f"(?:{sides['before']})$").search(before[-30:]):
            return str(mode)
    return ""


def _choose(
    text: str, mention: Mention, before: list[_Label], after: list[_Label], following: Mention | None
) -> _Label | None:
    left = before[-1] if before and cue("reaches").fullmatch(text, before[-1].end, mention.start) else None
    right = after[0] if after and cue("attached").fullmatch(text, mention.end, after[0].start) else None
    if right and right.role == "home" and len(after) > 1 and not text[right.end : after[1].start].strip():
        right = after[1]  # 2억 아파트 전세
    if right and cue("starts_a_clause").match(text, right.end):
        right = None
    wanted_next = (
        right
        and following
        and following.kind == mention.kind
        and not text[right.end : following.start].strip()
    )
    if right and following and wanted_next:
        # 2억 전세 4천만 월세로: the label stays behind only if the next quantity has words of its own.
        rest = text[following.end :]
        served = _mode(following, "", rest) or any(
            not rest[: item.start].strip() for item in _labels(rest, following.kind)
        )
        if mention.weak or right.role == "other" or not (served or right.role == "home"):
            right = None
    if not (left and right):
        return left or right
    loose = left.role == "home" or len(text[left.end : mention.start].split()) > 1
    return right if loose and not wanted_next and right.role != "home" else left


def _pair(text: str, first: Mention, second: Mention) -> None:
    """1000에 50 and 300/35 are a deposit and a rent; a third figure is the service charge."""
    between = text[first.end : second.start]
    if first.role == "rent" and first.weak and between.strip() in ("/", "+"):
        second.roles = ["other"]
    if second.role not in ("", "rent", "home", "deposit", "fee") or second.value > _HIGHEST_RENT:
        return
    joined = cue("pair").fullmatch(between) or (
        second.role == "rent" and cue("loose_pair").fullmatch(between)
    )
    if (
        joined
        and first.role in ("", "rent", "home", "deposit", "fee")
        and (first.value >= second.value or not first.value)
    ):
        first.roles, second.roles = ["deposit"], ["rent"]
        # What follows the rent speaks of both, unless it is an increase of the rent alone.
        if second.mode not in ("up", "part") and (cue("pair").fullmatch(between) or not first.mode):
            first.mode = second.mode = "aside" if first.mode == "aside" else second.mode or first.mode


def _label_dates(text: str, dates: Sequence[Mention]) -> None:
    labels = [item for item in _labels(text, "date") if not cue("not_done").match(text, item.end)]
    edges: list[Mention | None] = [None, *dates, None]
    for left, right in pairwise(edges):
        start, end = left.end if left else 0, right.start if right else len(text)
        gap = [item for item in labels if start <= item.start and item.end <= end]
        if left and right and cue("range").fullmatch(text, start, end):
            left.roles, right.roles = left.roles[:1] if left.role == "start" else ["move_in"], ["lease_end"]
        owner = None
        for index, item in enumerate(gap):
            # 입주+전입 happened on one day.
            between = text[gap[index - 1].end : item.start] if index and owner is left else None
            if not (
                between and (cue("joined").fullmatch(between) or (between == " " and item is not gap[-1]))
            ):
                owner = _owner(text, item, gap, left, right)
            if (
                left
                and left.roles == ["contract_date"]
                and item.role == "lease_end"
                and item.start - start <= 2
                and not (right and owner is right)
            ):
                left.roles = [item.role]  # 계약이 6월 30일에 끝나요
            elif owner and item.role not in owner.roles:
                owner.roles.append(item.role)
    for mention in dates:
        if mention.role in ("", "contract_date") and re.match(r"\s*까지", text[mention.end :]):
            lease = cue("lease_until").search(text[max(0, mention.start - 16) : mention.start])
            mention.roles = ["lease_end"] if lease else ["other"]


def _owner(
    text: str, item: _Label, gap: list[_Label], left: Mention | None, right: Mention | None
) -> Mention | None:
    head = text[left.end : item.start] if left else ""
    tail = text[item.end : right.start] if right else text[item.end :]
    first = left is not None and not left.roles
    topical = cue("topic").match(tail) is not None
    points_forward = right is not None and (
        cue("leads_to_date").fullmatch(tail) is not None
        # 열쇠 받고 들어간 건 22일: the whole phrase describes the date after it.
        or (item.role == gap[-1].role and cue("described").fullmatch(tail) is not None)
    )
    if item.role != "mortgage_date" and re.search(r"\d", tail):
        points_forward = False  # In 통장 2년, the label is already spoken for.
    if left and item.role == left.role and not head.strip():
        return left
    if right and right.weak and len(tail) > _SPOKEN_DATE_REACH:
        points_forward = False
    if left and not cue("sentence_end").search(head):
        near = len(head) <= (_SPOKEN_DATE_REACH if left.weak else 18)
        if first and near and not (points_forward and topical):
            return left
        if not points_forward and left.roles and len(head) <= 30 and cue("also_done").match(tail):
            return left
    return right if points_forward else None
