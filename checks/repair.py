"""Names a draft's sentences by number, and changes only the ones that failed."""

import re
from collections.abc import Collection, Mapping

from checks.sentences import Sentence, split

_MARKER = re.compile(r"\s*(?:[-*>]\s+|\d+\.\s+)?")
_EMPTY_SECTION = re.compile(r"(?m)^(#+) .*\n*(?=^\1 |\Z)")


def statements(text: str) -> list[Sentence]:
    """The sentences without the headings. The first has the number 1."""
    return [sentence for sentence in split(text, bare=True) if not sentence.text.startswith("#")]


def numbers(text: str) -> dict[str, int]:
    return {sentence.text: number for number, sentence in enumerate(statements(text), 1)}


def numbered(text: str) -> str:
    """The draft with `[3]` before its third sentence."""
    return _changed(text, {n: f"[{n}] {sentence.text}" for n, sentence in enumerate(statements(text), 1)})


def mended(text: str, edits: Mapping[int, str]) -> str:
    """The draft with these sentences replaced. An empty one is taken out, but its list item stays an item."""
    changes = {}
    for number, sentence in enumerate(statements(text), 1):
        if number in edits:
            marker = _marker(sentence.text)
            changes[number] = marker + " ".join(edits[number].removeprefix(_marker(edits[number])).split())
    kept = []
    for line, was in zip(_changed(text, changes).split("\n"), text.split("\n"), strict=True):
        if line == was:
            kept.append(line)
        elif line.removeprefix(_marker(line)).strip():
            kept.append(was[: len(was) - len(was.lstrip())] + " ".join(line.split()))
    return _EMPTY_SECTION.sub("", "\n".join(kept)).strip()


def without(text: str, failed: Collection[str]) -> str | None:
    """The draft less these sentences, unless that takes most of it or the whole of its opening."""
    every = statements(text)
    kept = [sentence for sentence in every if sentence.text not in failed]
    if not kept or len(kept) == len(every) or 2 * len(kept) < len(every):
        return None
    opening = "\n".join(text.split("\n")[every[0].line : kept[0].line + 1])
    if "\n#" in opening:
        return None
    return mended(text, {n: "" for n, sentence in enumerate(every, 1) if sentence.text in failed})


def _marker(text: str) -> str:
    found = _MARKER.match(text)
    return found[0] if found else ""


def _changed(text: str, changes: Mapping[int, str]) -> str:
    lines, done = text.split("\n"), dict.fromkeys(range(text.count("\n") + 1), 0)
    for number, sentence in enumerate(statements(text), 1):
        line, new = lines[sentence.line], changes.get(number, sentence.text)
        start = line.index(sentence.text, done[sentence.line])
        lines[sentence.line] = line[:start] + new + line[start + len(sentence.text) :]
        done[sentence.line] = start + len(new)
    return "\n".join(lines)
