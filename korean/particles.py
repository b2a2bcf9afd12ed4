"""Chooses between a particle's two forms."""

import re

_PAIRS = re.compile(r"(\w)(\W*)(은\(는\)|이\(가\)|을\(를\)|과\(와\)|\(으\)로)")
_RIEUL = 8


def _final(word: str) -> int:
    """The index of the last sound's final consonant, or 0 after a vowel."""
    last = re.sub(r"\W+$", "", word)[-1:].lower() or " "
    if "가" <= last <= "힣":
        return (ord(last) - ord("가")) % 28
    return _RIEUL if last in "178l" else int(last in "036mn")


def particle(word: str, closed: str, opened: str) -> str:
    """`word` with 은 or 는, 이 or 가, 으로 or 로, as its last sound requires."""
    final = _final(word)
    return word + (opened if not final or (final == _RIEUL and closed == "으로") else closed)


def settle(text: str) -> str:
    """Resolve each 은(는), 이(가), 을(를), 과(와) and (으)로 of a filled template."""

    def choose(match: re.Match[str]) -> str:
        forms = ("으로", "로") if match[3] == "(으)로" else (match[3][0], match[3][2])
        return match[1] + match[2] + particle(match[1], *forms)[1:]

    return _PAIRS.sub(choose, text)
