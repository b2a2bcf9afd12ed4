"""Cuts a page into overlapping passages, at the best break near each limit."""

import re

SIZE, OVERLAP = 500, 100
_REACH = 250
_BREAKS = [re.compile(p) for p in (r"(?<=[가-힣)][.?!])\s+|\n\s*\n", r"\n", r" \| ", r"\s")]
_SENTENCE_BREAKS = [re.compile(rf"{_BREAKS[0].pattern}|\n(?= *[•※○□■①-⑳]|.* \| )"), _BREAKS[1]]


def spans(text: str) -> list[tuple[int, int]]:
    """Start and end of each passage: at most SIZE long, sharing at most OVERLAP with the one before."""
    found, start = [], 0
    while len(text) - start > SIZE:
        limit = start + SIZE
        ends = ([match.end() for match in p.finditer(text, limit - SIZE // 3, limit)] for p in _BREAKS)
        end = next((at[-1] for at in ends if at), limit)
        found.append((start, end))
        starts = (p.search(text, end - OVERLAP, end - OVERLAP // 5) for p in _BREAKS)
        start = next((match.end() for match in starts if match), end - OVERLAP)
    return [(start, end) for start, end in [*found, (start, len(text))] if text[start:end].strip()]


def widened(text: str, start: int, end: int) -> str:
    """A passage with the rest of the sentences that it cuts, so that no quotation loses its condition."""
    for pattern in _SENTENCE_BREAKS:
        before = [match.end() for match in pattern.finditer(text, max(0, start - _REACH), start)]
        if before or start <= _REACH:
            start = before[-1] if before else 0
            break
    afters = (pattern.search(text, end - 2, end + _REACH) for pattern in _SENTENCE_BREAKS)
    end = len(text) if len(text) - end <= _REACH else next((match.end() for match in afters if match), end)
    return text[start:end].strip()
