"""Tells writing from the debris of a broken font map or of a failed recognition."""

import re

# About half of the syllables of any Korean prose or form are among these; of random ones, a few in a hundred.
_COMMON = frozenset(
    "이다의는에을를하가한고지기로사서은대자인정수시있도리으부일적전제보주어해상동등구공소금계관및원경우장위"
    "권임차약세용신호조법유비성과여그나아니스라할것업연년월간개화국회행중면분요건물치산입명실안내"
)
_EXPECTED = re.compile(
    r"[가-힣ㄱ-ㆎ!-~·§°×÷\u1100-\u11ff\u2010-\u27bf\u3000-\u303f\u3200-\u33ff\uff01-\uffe6]"
)
_WORD = re.compile(r"\W{0,2}(?>(?:[A-Z]?[a-z]++|[A-Z]++|\d++|[가-힣]++)[-–'’./:,@%]{0,3})+\W{0,3}")
_VOWELLESS = re.compile(r"[^aeiouyAEIOUY\W\d]{4}")


def letters(text: str) -> int:
    return len(re.findall(r"[가-힣A-Za-z]", text))


def is_junk(text: str) -> bool:
    """Whether the text is garbled. Too little text is not junk."""
    visible = re.sub(r"[ \t\r\n\xa0\u3000]|([.·…_\-─])\1{2,}", "", re.sub(r"\(cid:\d+\)", "\ufffd", text))
    if len(visible) < 12:
        return False
    hangul = re.findall("[가-힣]", visible)
    hanja = min(len(re.findall("[一-鿿]", visible)), len(hangul))
    if len(_EXPECTED.findall(visible)) + hanja < 0.8 * len(visible):
        return True
    # EUC-KR spends two bytes on each of the 2,350 syllables in real use, and eight on any other.
    if len(hangul) >= 10 and sum(len(s.encode("euc-kr")) > 2 for s in hangul) > 0.15 * len(hangul):
        return True
    if len(set(hangul)) >= 40 and sum(s in _COMMON for s in hangul) < 0.12 * len(hangul):
        return True
    if len(hangul) > 0.1 * len(visible):
        return False
    words = [word for word in text.split() if len(word) > 1 and not re.fullmatch(r"(.)\1+", word)]
    sound = [w for w in words if len(w) < 40 and _WORD.fullmatch(w) and not _VOWELLESS.match(w)]
    return sum(map(len, sound)) < 0.5 * sum(map(len, words))
