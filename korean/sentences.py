"""Where one written sentence ends and the next begins."""

import re

# A bracket after the full stop, such as a citation, still belongs to the sentence. 가. opens a list item.
_BOUNDARY = re.compile(r"(?<=[가-힣)][.?!])(?<![ (][가나다라마바사]\.)\s+(?![()」])")


def split(line: str) -> list[str]:
    return _BOUNDARY.split(line)
