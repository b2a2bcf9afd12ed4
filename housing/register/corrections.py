"""The user's word on a register that could not be read with certainty."""

import datetime
from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict, Field

from core.errors import InputError
from housing.register.model import Owner, Register, Right, Section

MAX_WON = 10**13


class Correction(BaseModel):
    model_config = ConfigDict(extra="forbid")

    section: Section | None = Field(None, description="갑구 or 을구")
    rank: str | None = Field(None, max_length=10, description="순위번호, such as '2'")
    kind: str | None = Field(
        None, max_length=20, description="근저당권, 가압류 and so on; needed for a missed entry"
    )
    amount: int | None = Field(None, gt=0, le=MAX_WON, description="The right amount in won")
    date: datetime.date | None = Field(None, description="The right 접수일")
    cancelled: bool | None = Field(None, description="Whether the entry is struck out on the paper")
    owner: str | None = Field(None, max_length=60, description="The sole owner's right name")


def corrected(register: Register, corrections: Sequence[Correction], *, confirmed: bool) -> Register:
    """A register that was read completely is left alone: a repaid loan is live until it is struck out."""
    if register.read == "complete":
        return register
    register = register.model_copy(deep=True)
    register.confirmed, register.corrected = confirmed, bool(corrections)
    register.summary_checked &= not corrections
    for correction in corrections:
        if correction.owner:
            register.owners = [Owner(name=correction.owner, share="1/1")]
        if correction.rank or correction.kind or correction.amount:
            _apply(register, correction)
    return register


def _apply(register: Register, correction: Correction) -> None:
    def fits(right: Right) -> bool:
        named = right.rank == correction.rank if correction.rank else correction.kind in (None, right.kind)
        return named and correction.section in (None, right.section)

    found = [r for r in (register.live + register.cancelled if correction.rank else register.live) if fits(r)]
    if len(found) > 1:
        found = [r for r in found if r.kind == correction.kind] or [r for r in found if r in register.live]
    if not found and correction.kind and correction.rank:
        in_second = correction.kind in ("근저당권", "저당권", "전세권", "임차권", "지상권")
        section: Section = correction.section or ("을구" if in_second else "갑구")
        found = [Right(section=section, rank=correction.rank, kind=correction.kind)]
        register.live += found
    if len(found) != 1:
        raise InputError(
            "어느 줄을 고칠지 찾지 못했습니다. '을구 2번 근저당권은 4,200만 원'처럼 알려 주세요."
        )
    right = found[0]
    right.kind = correction.kind or right.kind
    right.amount, right.date = correction.amount or right.amount, correction.date or right.date
    if correction.cancelled is not None:
        register.live = [r for r in register.live if r is not right]
        register.cancelled = [r for r in register.cancelled if r is not right]
        (register.cancelled if correction.cancelled else register.live).append(right)
