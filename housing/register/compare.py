"""What changed between two copies of one register."""

from dataclasses import dataclass

from housing.register.fields import squeeze
from housing.register.model import Register, Right
from korean.money import format_won


@dataclass(frozen=True)
class Change:
    text: str
    worse: bool


def same_property(one: Register, other: Register) -> bool:
    if one.number and one.number == other.number:
        return True
    if one.number and other.number and not (one.ocr or other.ocr):
        return False
    same_address = one.address and squeeze(one.address) == squeeze(other.address or "")
    return bool(same_address and one.category == other.category)


def describe(right: Right) -> str:
    return f"{right.place} {right.kind}" + (f" {format_won(right.amount)}" if right.amount else "")


def compare(old: Register, new: Register) -> list[Change]:
    changes = []
    if old.owners and new.owners and _title(old) != _title(new):
        changes.append(Change(f"소유자나 지분이 바뀌었습니다: {_title(old)} → {_title(new)}", True))
    before = {(right.place, right.kind): right for right in old.live}
    after = {(right.place, right.kind): right for right in new.live}
    for key, right in after.items():
        earlier = before.get(key)
        if earlier is None:
            changes.append(Change(f"새로 생겼습니다: {describe(right)}", True))
            continue
        if earlier.amount and right.amount and earlier.amount != right.amount:
            amounts = f"{format_won(earlier.amount)} → {format_won(right.amount)}"
            changes.append(
                Change(
                    f"{right.place} {right.kind}의 금액이 바뀌었습니다: {amounts}",
                    right.amount > earlier.amount,
                )
            )
        if earlier.holder != right.holder and not (old.ocr or new.ocr):
            changes.append(
                Change(
                    f"{right.place} {right.kind}의 권리자가 바뀌었습니다: {earlier.holder} → {right.holder}",
                    False,
                )
            )
    ended = {right.place for right in new.cancelled}
    for key, right in before.items():
        if key not in after:
            sure = right.place in ended or new.settled
            state = (
                "말소되었습니다" if sure else "새 등기부에서 찾지 못했습니다(말소인지는 확인이 필요합니다)"
            )
            changes.append(Change(f"{state}: {describe(right)}", False))
    return changes


def _title(register: Register) -> str:
    return ", ".join(sorted(owner.label for owner in register.owners))
