"""The facts that a message states, by the fitted classifiers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Any, cast

from core.case import Home, Mode, Said
from housing.case.facts import declared
from korean import spoken_dates
from korean.mentions import Mention
from reasoners.embedded.linear import Linear
from reasoners.embedded.reading import features
from reasoners.embedded.reading.features import Message

NO_FACT = "-"
_NAMED, _DESCRIBED = 0.4, 1.2
_RISES, _FALLS = ("더", "오르", "올리", "늘", "늘리"), ("덜", "내리", "깎", "줄", "줄이", "낮추")


@dataclass(frozen=True)
class Models:
    values: Linear
    manners: Linear
    flags: Linear

    @classmethod
    def shipped(cls) -> "Models":
        return cls(*map(Linear.load, ("values", "manners", "flags")))


@dataclass
class Labelled:
    mention: Mention
    scores: dict[str, float]
    """By fact, or by several with commas between, among those that its kind allows."""
    manner: dict[str, float]
    keys: list[str]


def label(message: Message, models: Models) -> list[Labelled]:
    found: list[Labelled] = []
    for place, mention in enumerate(message.mentions):
        seen = features.of_mention(message, place, [",".join(one.keys) for one in found])
        scores = {
            name: score
            for name, score in models.values.by_label(seen).items()
            if name == NO_FACT or declared()[name.partition(",")[0]].takes(mention)
        }
        # A fact's own label just before a value is good evidence, however few its examples.
        head = "".join(message.text[max(0, mention.start - 14) : mention.start].split()).rstrip("은는이가:")
        for name in scores.keys() & declared().keys():
            scores[name] += _NAMED * head.endswith(declared()[name].label.replace(" ", ""))
        # So is the label that it describes: 2천짜리 근저당.
        tail = "".join(message.text[mention.end : mention.end + 16].split())
        for name in scores.keys() & declared().keys():
            scores[name] += _DESCRIBED * tail.startswith(f"짜리{declared()[name].label.replace(' ', '')}")
        if mention.kind == "count" and message.text[: mention.end].endswith("채"):  # It counts only homes.
            scores = {name: s for name, s in scores.items() if name == NO_FACT or name.startswith("homes_")}
        best = max(scores, key=scores.__getitem__)
        keys = [key for key in best.split(",") if key != NO_FACT]
        found.append(Labelled(mention, scores, models.manners.by_label(seen), keys))
        if place and corrects(message, found[-2].mention, mention):
            # A correction names its subject once, on either side: 보증금 2억 아니고 3억, 2억 말고 3억 전세.
            both = {name: score + found[-2].scores.get(name, -9) for name, score in scores.items()}
            named = max(found[-2:], key=lambda one: max(one.scores.values()))
            both = {name: score + named.scores.get(name, -9) for name, score in both.items()}
            agreed = [key for key in max(both, key=both.__getitem__).split(",") if key != NO_FACT]
            found[-2].keys, found[-1].keys = agreed, agreed
            found[-2].manner["denied"], found[-1].manner["denied"] = 1, -1
    return found


def corrects(message: Message, first: Mention, second: Mention) -> bool:
    """2억 아니고 3억: the second value takes the place of the first."""
    between = [
        t.form for t in message.tokens if first.end <= t.start < second.start and t.tag[0] not in "JES"
    ]
    alike = {first.kind, second.kind} <= {first.kind, "number"} or first.kind == "number"
    return alike and between in (["아니"], ["말"], ["말고"])


def values(message: Message, labelled: Sequence[Labelled], known: dict[str, Any]) -> Iterator[Said]:
    previous: str | None = None
    for one in labelled:
        mention = one.mention
        words = message.text[mention.start : mention.end]
        mode: Mode = (
            "denied" if one.manner["denied"] > 0 else "supposed" if one.manner["supposed"] > 0 else "stated"
        )
        side = max(("now", "next"), key=one.manner.__getitem__)
        home = cast(Home, side) if one.manner[side] > 0 else None
        for key in one.keys:
            value = declared()[key].value_of(mention, words, message.today)
            if isinstance(value, spoken_dates.Written):
                value = _day(message, mention, key, value, previous, known.get(key))
                previous = value if key not in ("birth_date", "mortgage_date") or not previous else previous
            if value is not None:
                change: Any = (
                    _change(message, mention, key) if key in known and isinstance(value, int | float) else 0
                )
                yield Said(key=key, value=value, words=words, mode=mode, home=home, change=change)
        if mention.kind == "date" and not one.keys and mention.value.year and not mention.value.month:
            previous = str(mention.value.year)


def _day(
    message: Message,
    mention: Mention,
    key: str,
    written: spoken_dates.Written,
    previous: str | None,
    known: Any,
) -> str | None:
    place = message.analysis.clause_at(mention.end)
    sentence = next(
        one
        for one in message.analysis.sentences
        if mention.start < one.end or one is message.analysis.sentences[-1]
    )
    rest = [
        mood
        for mood, clause in zip(message.polarities[place:], message.analysis.clauses[place:], strict=True)
        if clause.start < sentence.end
    ] or message.polarities[place:]
    # Korean marks tense once, at the end: 이사하고 전입했어요.
    marked = next((mood for mood in rest if mood.past or mood.planned or mood.supposed), None)
    tense = declared()[key].tense
    if key == "lease_end":
        over = rest[0].past or {"지나", "지난"} & {m.form for m in message.analysis.clauses[place].morphemes}
        tense = "past" if over else tense
    elif key.endswith("notice_date") and any(mood.past for mood in rest) and not (marked and marked.supposed):
        tense = "past"  # 나가겠다고 문자했어요: the plan is in what was said, and the saying is over.
    elif marked and not tense:
        tense = "past" if marked.past else "future"
    relative = written.month is None and written.year is None
    if known and not previous and len(message.analysis.clauses) <= 2 and (relative or not written.year):
        return spoken_dates.complete(written, message.today, tense=tense, previous=known, corrects=True)
    # Days of one event share a year: 2023년 3월 10일에 이사하고 3월 12일에 전입했어요.
    one_event = key in ("resident_report", "fixed_date", "move_in", "mortgage_date", "last_day_worked")
    beside = previous if relative or one_event else None
    return spoken_dates.complete(written, message.today, tense=tense, previous=beside)


def _change(message: Message, mention: Mention, key: str) -> Any:
    """5천 덜, 0.5% 오르면: a step from the known value. 70으로 올린대요 is the new value itself."""
    after = [
        t.form for t in message.tokens if t.start >= mention.end and t.form not in ("만", "정도", "이", "가")
    ]
    if declared()[key].adds and ("더", "있") in pairwise(takewhile(lambda form: form != "#money", after[:6])):
        return 1  # One more of a kind that is added up.
    return 1 if after[:1] and after[0] in _RISES else -1 if after[:1] and after[0] in _FALLS else 0


def _least(message: Message, place: int, key: str, value: str, lenient: str | None) -> float:
    """A false "it is done" makes a false verdict, so a thing done needs a past tense or strong evidence."""
    if key == lenient:
        return -0.6
    if not declared()[key].event:
        return -0.15
    mood = message.polarities[place]
    is_past = any(later.past for later in message.polarities[place : place + 2])
    if (mood.asks or mood.planned) and not mood.past:
        return 0.5
    return -0.15 if is_past or value in ("no", "none") else 0.25


def flags(message: Message, models: Models, lenient: str | None = None) -> Iterator[Said]:
    """`lenient` is the fact that was just asked for, which needs less evidence."""
    best: dict[str, tuple[float, Said]] = {}
    for place, clause in enumerate(message.analysis.clauses):
        for name, score in models.flags.by_label(features.of_clause(message, place)).items():
            key, _, value = name.partition("=")
            if score > max(_least(message, place, key, value, lenient), best.get(key, (-9,))[0]):
                mode: Mode = "supposed" if message.polarities[place].supposed else "stated"
                best[key] = score, Said(key=key, value=value, words=message.analysis.words(clause), mode=mode)
    return (said for _, said in best.values())
