"""Finds a verb in any of its forms, in text that is too long to analyse."""

from functools import lru_cache

_FIRST, _VOWELS, _FINALS = 0xAC00, 21, 28
_N, _D, _L, _M, _B, _S, _SS = 4, 7, 8, 16, 17, 19, 20
_CONTRACTED = {8: (9,), 11: (10,), 13: (14,), 18: (0, 4), 20: (6,)}
"""ㅗ to ㅘ, ㅚ to ㅙ, ㅜ to ㅝ, ㅡ to ㅏ or ㅓ, and ㅣ to ㅕ."""
_AFTER_ONE = r"(?=[아어으은을는고지기게면려나도서야요다니실시세신셔셨러았었습던자거건까때수]|\b)"


def _syllable(initial: int, vowel: int, final: int = 0) -> str:
    return chr(_FIRST + (initial * _VOWELS + vowel) * _FINALS + final)


def _parts(syllable: str) -> tuple[int, int, int]:
    rest, final = divmod(ord(syllable) - _FIRST, _FINALS)
    return *divmod(rest, _VOWELS), final


@lru_cache(maxsize=4096)
def pattern(stem: str) -> str:
    """A regular expression: that of 빌리 finds 빌려요, 빌린 and 빌립니다. Irregular forms are allowed for."""
    head, last = stem[:-1], stem[-1]
    if not "가" <= last <= "힣":
        return stem
    initial, vowel, final = _parts(last)
    forms = [last]
    if final in (0, _L):
        forms += [_syllable(initial, vowel, each) for each in (_N, _L, _M, _B)]
    if not final:
        merged = (1,) if last == "하" else _CONTRACTED.get(vowel, (vowel,))
        forms += [_syllable(initial, each, past) for each in merged for past in (0, _SS)]
    irregular = {_L: "[는니나시실세셔]", _B: "[워우운울웠]", _S: "[어으은을었]"}.get(final)
    forms += [f"{_syllable(initial, vowel)}(?={irregular})"] if irregular else []
    forms += (
        [f"{_syllable(initial, vowel, _L)}(?=[어으은을었])"] if final == _D and last in "듣걷묻싣" else []
    )
    found = f"{head}(?:{'|'.join(dict.fromkeys(forms))})"
    if last == "르" and head and not _parts(head[-1])[2]:
        found = f"(?:{found}|{head[:-1]}{_syllable(*_parts(head[-1])[:2], _L)}[라러랐렀])"
    return found if head else rf"\b{found}{_AFTER_ONE}"
