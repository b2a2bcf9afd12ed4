"""Whether a clause is denied, supposed, asked, past or planned. Korean says all of it in the endings."""

from typing import NamedTuple

from korean.morphemes import Stretch

_NEGATIVE = {
    *(
        ("안", "MAG"),
        ("못", "MAG"),
        ("않", "VX"),
        ("못하", "VX"),
        ("말", "VX"),
        ("없", "VA"),
        ("없이", "MAG"),
    ),
    *(("아니", "VCN"), ("안되", "VV"), ("안되", "VA"), ("못하", "VV"), ("말", "VV")),
}
_SUPPOSING = ("면", "면요", "려면", "거든")
_ASKING = (
    *(
        "나요",
        "가요",
        "까요",
        "까",
        "니까",
        "냐",
        "나",
        "는지",
        "은지",
        "ᆫ지",
        "ᆯ지",
        "을지",
        "지요",
        "죠",
        "니",
    ),
    *("ᆫ가", "는가", "은가", "ᆯ까", "는지요", "나여", "까여", "나용", "가용"),
)
_QUESTION_WORDS = {
    *("얼마", "언제", "어디", "뭐", "무엇", "어떻", "어떡하", "어떻게", "왜", "누구", "몇", "며칠", "어쩌"),
    *("무슨", "어느", "얼마나", "궁금하", "어케", "머"),
}
_PLANNING = ("려고", "려", "ᆯ려고", "을려고", "ᆯ게요", "ᆯ래요", "어야", "겠")


class Polarity(NamedTuple):
    denied: bool
    supposed: bool
    asks: bool
    past: bool
    planned: bool

    @property
    def code(self) -> str:
        """The initials of those that hold, as a feature for a classifier."""
        return "".join(letter for letter, holds in zip("DSAPF", self, strict=True) if holds)


def polarity(stretch: Stretch) -> Polarity:
    parts = stretch.morphemes
    forms = {m.form for m in parts}
    endings = [m.form for m in parts if m.tag in ("EC", "EF")]
    last = endings[-1] if endings else ""
    requests = {"알리", "가르치", "계산", "설명"} & forms and last in ("세요", "어", "어요", "ᆯ래요")
    return Polarity(
        denied=any((m.form, m.tag) in _NEGATIVE for m in parts),
        supposed=last.endswith(_SUPPOSING) or bool({"만약", "만일", "가정"} & forms),
        asks=any("?" in m.form for m in parts)
        or last.endswith(_ASKING)
        or bool(requests)
        or (bool(_QUESTION_WORDS & forms) and not _QUESTION_WORDS.isdisjoint(m.form for m in parts[-7:])),
        past=any(m.tag == "EP" and m.form in ("었", "었었", "았", "였") for m in parts),
        planned=any(m.form in _PLANNING and m.tag[0] == "E" for m in parts) or bool({"예정", "싶"} & forms),
    )
