"""Downloads the statutes that the manifest lists from the keyless legalize-kr mirror."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from urllib.parse import quote

import httpx

from core.errors import ServiceError
from core.settings import Settings
from ingest.laws import manifest, mirror_markdown
from ingest.laws.folders import MAX_FILE_BYTES, Found
from ingest.laws.texts import Statute

ATTEMPTS = 3
_AT_ONCE = 4
_PAUSE_SECONDS = 0.2
_FILE_SECONDS = 45
_RENAMED = {"건설교통부령": "국토교통부령", "국토해양부령": "국토교통부령"}
_MINISTRIES = ("국토교통부령", "법무부령", "행정안전부령", "재정경제부령", "보건복지부령", "총리령")


def download(settings: Settings, progress: Callable[[str], None]) -> Found:
    """All or nothing, except that a law which the mirror no longer has is reported and left as it was."""
    wanted = manifest.laws()
    found = Found()
    with (
        httpx.Client(timeout=settings.service_timeout, follow_redirects=True) as client,
        ThreadPoolExecutor(_AT_ONCE) as pool,
    ):
        fetch = partial(_find, client, settings.law_mirror_url.rstrip("/"))
        # `map` cancels the downloads that have not begun when one fails.
        for count, (name, statute) in enumerate(zip(wanted, pool.map(fetch, wanted), strict=True), 1):
            progress(f"[{count}/{len(wanted)}] {name}")
            if statute:
                found.texts.append((Path(wanted[name]["path"]), statute))
            else:
                found.skipped.append(f"{name}: 미러에 없습니다")
    if not found.texts:
        raise _failure("법령", "미러에 파일이 없습니다")
    return found


def _places(path: str) -> list[str]:
    """A ministry's rule is filed under the ministry's name, so it moves when that changes."""
    folder, _, file = path.removesuffix(".md").rpartition("/")
    if not file.endswith(("부령", "총리령")):
        return [path]
    # The present name goes first, since the old file may have been left behind.
    files = dict.fromkeys([_RENAMED.get(file, file), file, *_MINISTRIES])
    return [f"{folder}/{one}.md" for one in files]


def _find(client: httpx.Client, base: str, name: str) -> Statute | None:
    found = (_fetch(client, f"{base}/{quote(path)}", name) for path in _places(manifest.laws()[name]["path"]))
    return next(filter(None, found), None)


def _fetch(client: httpx.Client, url: str, name: str) -> Statute | None:
    cause = ""
    for attempt in range(ATTEMPTS):
        time.sleep(_PAUSE_SECONDS * attempt)
        try:
            with client.stream("GET", url) as response:
                if response.status_code == httpx.codes.NOT_FOUND:
                    return None
                if not response.is_success:
                    cause = f"HTTP {response.status_code}"
                    continue
                statute = mirror_markdown.parse(_body(response))
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = "응답 시간 초과" if isinstance(error, httpx.TimeoutException) else "연결 실패"
            continue
        except ValueError as error:
            raise _failure(name, "받은 파일을 읽을 수 없습니다") from error
        if not isinstance(statute, Statute):
            raise _failure(name, "받은 파일이 법령이 아닙니다")
        return statute
    raise _failure(name, cause)


def _body(response: httpx.Response) -> str:
    deadline, content = time.monotonic() + _FILE_SECONDS, bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if len(content) > MAX_FILE_BYTES:
            raise ValueError("The file is too large.")
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("The file trickles in.")
    return content.decode("utf-8-sig")


def _failure(name: str, cause: str) -> ServiceError:
    return ServiceError(
        f"법령 미러에서 내려받지 못했습니다({name}: {cause}). 저장되어 있던 법령은 그대로입니다. "
        "인터넷 연결과 JIPSABU_LAW_MIRROR_URL을 확인하거나, `jipsabu laws sync --from 폴더`로 불러와 주세요."
    )
