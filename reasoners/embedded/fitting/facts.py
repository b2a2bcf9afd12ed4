"""Fits the fact classifiers on the labelled sentences. `training/README.md` gives their format."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from difflib import SequenceMatcher
from pathlib import Path

from housing import calculators
from housing.case.facts import declared
from reasoners.embedded.fitting.training import fit
from reasoners.embedded.reading import features, statements
from reasoners.embedded.reading.features import Message
from reasoners.embedded.reading.statements import NO_FACT, Models

TRAINING = Path(__file__).parents[1] / "training"
TODAY = date(2026, 12, 25)
MARKER = re.compile(r"\{([a-z_0-9,]+)(?:=(\w+)|([?!])?(?:@(now|next))?)\}")
_MANNERS = {"?": "supposed", "!": "denied"}


@dataclass
class Example:
    message: Message
    keys: list[str]
    """For each mention."""
    manners: list[set[str]]
    flags: list[set[str]]
    """For each clause."""
    unplaced: int = 0
    """Markers that follow no value that the parsers find."""


def lines(path: Path) -> list[str]:
    return [line for line in path.read_text("utf-8").splitlines() if line.strip() and line[0] != "#"]


def files() -> Iterator[Path]:
    yield from sorted((TRAINING / "facts").glob("*.txt"))
    yield from sorted(Path(calculators.__file__).parent.glob("*/examples.txt"))


def parse(line: str) -> Example:
    typed = MARKER.sub("", line)
    message = Message.of(typed, TODAY)
    mentions, clauses = message.mentions, message.analysis.clauses
    example = Example(message, [""] * len(mentions), [set() for _ in mentions], [set() for _ in clauses])
    edits, removed = SequenceMatcher(None, typed, message.text, autojunk=False).get_opcodes(), 0
    for marker in MARKER.finditer(line):
        end, removed = marker.start() - removed, removed + len(marker[0])
        kind, start, _, moved, moved_end = next(edit for edit in edits if edit[1] < end <= edit[2] or not end)
        end = moved + end - start if kind == "equal" else moved_end
        keys = marker[1].split(",")
        if not all(key in declared() for key in keys) or (
            marker[2] and marker[2] not in declared()[keys[0]].choices
        ):
            raise ValueError(f"{marker[0]} is not in facts.toml: {line}")
        if marker[2]:
            example.flags[message.analysis.clause_at(end - 1)].add(f"{marker[1]}={marker[2]}")
            continue
        near = [
            n
            for n, one in enumerate(mentions)
            if one.start < end <= one.end + 2 and declared()[keys[0]].takes(one)
        ]
        if not near:
            example.unplaced += 1
            continue
        example.keys[near[-1]] = ",".join(sorted({*keys, *filter(None, example.keys[near[-1]].split(","))}))
        example.manners[near[-1]] = set(filter(None, (_MANNERS.get(marker[3]), marker[4])))
    return example


def _fitted(examples: Sequence[Example]) -> Models:
    rows = [(one, n) for one in examples for n in range(len(one.keys))]
    seen = [features.of_mention(one.message, n, one.keys[:n]) for one, n in rows]
    facts = [place for place, (one, n) in enumerate(rows) if one.keys[n]]
    clauses = [(one, n) for one in examples for n in range(len(one.flags))]
    return Models(
        values=fit(seen, [[one.keys[n] or NO_FACT] for one, n in rows], strength=2, by_rarity=0.3),
        manners=fit(
            [seen[p] for p in facts],
            [rows[p][0].manners[rows[p][1]] for p in facts],
            strength=1,
            by_rarity=0.3,
        ),
        flags=fit(
            [features.of_clause(one.message, n) for one, n in clauses],
            [one.flags[n] for one, n in clauses],
            strength=2,
            by_rarity=0.6,
            positive_weight=2,
        ),
    )


def _report(models: Models, examples: Sequence[Example]) -> Iterator[str]:
    counts = {"values": Counter[str](), "flags": Counter[str]()}
    for one in examples:
        labelled = statements.label(one.message, models)
        for name, read, meant in (
            (
                "values",
                {(n, key) for n, found in enumerate(labelled) for key in found.keys},
                {(n, key) for n, keys in enumerate(one.keys) for key in keys.split(",") if key},
            ),
            (
                "flags",
                {(0, f"{said.key}={said.value}") for said in statements.flags(one.message, models)},
                {(0, flag) for flags in one.flags for flag in flags},
            ),
        ):
            counts[name].update(right=len(read & meant), read=len(read), meant=len(meant))
    for name, count in counts.items():
        precision, recall = (count["right"] / count[whole] for whole in ("read", "meant"))
        yield f"left-out {name}: precision {precision:.3f}, recall {recall:.3f}"


def refit() -> Iterator[str]:
    """Measure on a tenth that is left out, then fit on everything and save."""
    examples = [parse(line) for path in files() for line in lines(path)]
    yield f"{len(examples):,} sentences; {sum(one.unplaced for one in examples)} markers follow no value"
    left_out = [zlib.crc32(one.message.text.encode()) % 10 == 0 for one in examples]
    models = _fitted([one for one, out in zip(examples, left_out, strict=True) if not out])
    yield from _report(models, [one for one, out in zip(examples, left_out, strict=True) if out])
    for name, model in vars(_fitted(examples)).items():
        model.save(name)
