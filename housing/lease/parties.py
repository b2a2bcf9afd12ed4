"""Who a lease names: the parties, an agent, and whose account is paid."""

import re

from housing.register.fields import squeeze

_ROLES = {"임대인": r"(?:임\s?대\s?인|집주인)", "임차인": r"(?:임\s?차\s?인|세입자)"}
_AGENT = r"대\s?리\s?인"
_NAME = (
    r"((?:\(주\)|주식회사)\s?[가-힣]{2,15}|[가-힣]{2,15}\s?(?:주식회사|\(주\))"
    r"|[가-힣]{2,4}?(?=(?:과|와|은|는)\s+(?:임차인|세입자|아래|다음|위))"
    r"|[가-힣]{2,5}(?![가-힣])|[가-힣] [가-힣] [가-힣](?![가-힣]))"
)
_NOT_A_NAME = re.compile(
    r"^(?:임[대차]|주소|성명|서명|날인|전화|주민|대리|부담|쌍방|또는|이름|명의|본인|계좌|사이|간|동의|연락|개업|공인|사무|소재|법인|모두"
    r"|양|각|귀책|상호|주택|아래|다음|표시|보증금|생년|정보|인적|요청|사정|과실|책임|소유|변경|확인|지위|등록|기재|집주인|세입자|이하|위임|없음|해당|공동|자격|은행|입금|송금|보증|월세|차임|잔금|계약|매월|관리비|또한|경우)|(?:에게|한다|하여|하는|으로|은행|뱅크|에서|하며)$"
)


def party(text: str, role: str) -> str | None:
    ours, other = _ROLES[role], _ROLES["임차인" if role == "임대인" else "임대인"]
    signed = text[max(text.rfind("증명하"), 0) :]
    places = (
        (rf"{ours}\s*(?:\(\s*[갑을]\s*\))?\s*(?::\s*(?:성\s*명[\s:]*)?|\(\s*|성\s*명[\s:]*){_NAME}", text),
        (rf"(?<![가-힣]){_NAME}\s*\(\s*이하\s*\W?{ours}", text),
        (rf"{ours}\s+{_NAME}", text[:400]),
        (rf"^{ours}\s+{_NAME}\s*(?:\(|$|주민|\d)", text),
        (rf"^{ours}(?![은이의과에])(?:(?!{other}|{_AGENT})[\s\S]){{0,200}}?성\s*명[ :]*{_NAME}", signed),
    )
    for pattern, where in places:
        for found in re.finditer(pattern, where, re.MULTILINE):
            if not _NOT_A_NAME.search(name := squeeze(found[1])):
                joint = re.match(r"\s*[,·]\s*([가-힣]{2,4})(?![가-힣])", where[found.end() :])
                return f"{name}, {joint[1]}" if joint and not _NOT_A_NAME.search(joint[1]) else name
    return None


def has_agent(text: str) -> bool:
    """Whether someone signs for the landlord. An empty box and the tenant's own agent do not count."""
    parties = "|".join(_ROLES.values())
    named = (
        rf"{_AGENT}[ :()]+(?:성\s*명[ :]*)?{_NAME}",
        rf"{_AGENT}(?![은이의과에])(?:(?!{parties}|중개)[\s\S]){{0,120}}?성\s*명[ :]*{_NAME}",
    )
    starts = [
        found.start()
        for pattern in named
        for found in re.finditer(pattern, text)
        if not _NOT_A_NAME.search(squeeze(found[1])) and not re.search("[을를]$", found[1])
    ]
    acting = r"(?:대리하여|대리인(?:으로|\s*자격)|대신하여|위임을?\s*받[아은])[^.\n]{0,30}"
    acting += r"(?:계약|서명|날인)|대리\s*계약"
    starts += [
        found.start()
        for found in re.finditer(rf"(?:{acting})([^.\n]*)", text)
        if not re.search(r"경우|때|^\s*시|하면", found[1])
    ]
    whose = (["", *re.findall(parties, text[:start])] for start in starts)
    return any(not re.fullmatch(_ROLES["임차인"], mentioned[-1]) for mentioned in whose)


def payees(text: str) -> list[str]:
    """The holders of the accounts that the lease names, but for one that takes only the 관리비 or the fee."""
    account = r"(?:\[계좌번호\]|\d[\d-]{8,}\d)"
    patterns = (
        rf"(?:예\s?금\s?주|계좌\s?명의인?|받는\s?분)(?:\s?명|는)?[ :(]*{_NAME}",
        rf"(?<![가-힣]){_NAME}\s*명의의?\s*(?:[가-힣]+\s*)?(?:계좌|통장)",
        rf"(?:은행|뱅크|농협|신협|금고|우체국|계좌)[^\n]{{0,8}}?{account}[ ,/(]*{_NAME}\s*(?:\)|$)",
    )
    names = [
        squeeze(found[1])
        for line in text.splitlines()
        if re.search("보증금|월세|차임|잔금|계약금", line) or not re.search("관리비|중개", line)
        for pattern in patterns
        for found in re.finditer(pattern, line)
        if not re.search("반환|돌려", line)
    ]
    return [name for name in dict.fromkeys(names) if not _NOT_A_NAME.search(name) and name != "예금주"]
