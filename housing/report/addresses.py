"""Whether two addresses are of one home."""

import re

from housing.register.fields import squeeze
from korean.places import find_region


def same_address(one: str, other: str) -> bool | None:
    """By the parts that both give. None where they agree but a road address stands against a lot number."""
    both = one, other
    lots = [re.search(r"([가-힣]+\d?[동리가])\s*(산?\s*\d+(?:-\d+)?)(?![\d동층호길])", a) for a in both]
    parts = [
        [found and squeeze(found[2]) for found in lots],
        [found and found[1][-3:] for found in lots],
        *(
            [next(iter(re.findall(rf"([\dA-Z]+)\s*{unit}(?![가-힣])", a)), None) for a in both]
            for unit in "동호"
        ),
    ]
    ours, theirs = find_region(one), find_region(other)
    if ours and theirs:
        parts += [[getattr(ours, part), getattr(theirs, part)] for part in ("province", "city", "district")]
    if any(first and second and first != second for first, second in parts):
        return False
    return True if all(lots) else None
