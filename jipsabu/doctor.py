"""Says what is configured and what is missing. Unless asked to try the model, it calls no outside service."""

import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import timedelta
from urllib.parse import urlsplit

from core.errors import JipsabuError, SetupError
from core.settings import Settings

_SOON = timedelta(days=60)
_SERVICES = {
    "국가법령정보 API": ("law_api_key",),
    "뉴스": ("naver_hub_key", "naver_client_secret", "newsapi_key", "news_rss_url"),
    "실거래가 API": ("molit_key",),
    "기준금리 API": ("ecos_key",),
    "운영자 화면": ("operator_token",),
    "API 토큰": ("api_tokens",),
}


@dataclass(frozen=True)
class Finding:
    name: str
    ok: bool
    detail: str
    broken: bool = False
    """False for an optional part that is merely absent."""


def examine(settings: Settings, *, try_model: bool = False) -> list[Finding]:
    checks: dict[str, Callable[[Settings], Iterator[tuple[bool, str]]]] = {
        "저장소": _storage,
        "답변 엔진 (reasoner)": _reasoner,
        **({"모델 시험": _trial} if try_model else {}),
        "프로필": _profiles,
        "법령": _laws,
        "안내": _guides,
        "문서 검색 (embeddings)": _documents,
        "계산 규칙": _rules,
        "데이터베이스": _databases,
        "글자 인식 (OCR)": _ocr,
    }
    findings = []
    for name, check in checks.items():
        try:
            findings += [Finding(name, ok, detail) for ok, detail in check(settings)]
        except JipsabuError as error:
            findings.append(Finding(name, False, str(error), broken=True))
    for name, fields in _SERVICES.items():
        ready = any(getattr(settings, field) for field in fields)
        variables = " 또는 ".join(f"JIPSABU_{field.upper()}" for field in fields)
        findings.append(Finding(name, ready, "설정됨" if ready else f"설정 안 됨 (선택 사항: {variables})"))
    return findings


def _storage(settings: Settings) -> Iterator[tuple[bool, str]]:
    from core.storage import open_locks, open_storage
    from core.storage.readiness import probe

    with closing(open_storage(settings)) as storage:
        probe(settings, storage.store, open_locks(settings))
    yield True, f"{'PostgreSQL' if settings.database_url else 'SQLite'}, 데이터 폴더 {settings.folder()}"
    if settings.retention_days:
        yield True, f"보관 기간 {settings.retention_days}일"
    elif settings.operator_token:
        yield False, "대화를 기한 없이 보관합니다. JIPSABU_RETENTION_DAYS로 보관 기간을 정할 수 있습니다."


def _reasoner(settings: Settings) -> Iterator[tuple[bool, str]]:
    if settings.has_model:
        host = urlsplit(settings.openai_base_url or "https://api.openai.com").hostname
        yield True, f"model: {settings.model} ({host}). 식별 번호를 가린 질문과 근거가 이 서버로 전송됩니다."
    else:
        yield True, "embedded: 내장 엔진. AI 모델을 쓰려면 OPENAI_API_KEY나 OPENAI_BASE_URL을 설정하세요."


def _trial(settings: Settings) -> Iterator[tuple[bool, str]]:
    if not settings.has_model:
        raise SetupError("시험할 모델이 없습니다. OPENAI_API_KEY나 OPENAI_BASE_URL을 설정하세요.")
    from reasoners.model.trial import trial

    for model in dict.fromkeys([settings.model, settings.judge_model or settings.model]):
        yield trial(settings, model)


def _profiles(settings: Settings) -> Iterator[tuple[bool, str]]:
    from prompts.loader import load_profile, profile_names, render_prompt
    from reasoners.embedded import skills
    from tools import registry

    names = profile_names(settings)
    for profile in (load_profile(settings, name) for name in names):
        registry.expand(profile.tools)
        render_prompt(settings, profile.prompt)
        for skill in profile.skills:
            skills.load(skill)
    yield True, ", ".join(names)


def _laws(settings: Settings) -> Iterator[tuple[bool, str]]:

    from ingest import guides

    status = guides.law_status(settings)
    if not status["synced"]:
        state = "저장된 법령이 손상되었습니다" if status["damaged"] else "조문 원문이 아직 없습니다"
        yield False, f"{state}. `jipsabu laws sync`를 실행하세요."
        return
    rulings = status["cases"] + status["interpretations"]
    yield True, f"법령 {status['laws']}건, 조문 {status['articles']:,}개, 판례·해석례 {rulings}건"
    if missing := status["missing"]:
        names = ", ".join(missing[:5])
        yield False, f"받지 못한 법령 {len(missing)}건({names}). `jipsabu laws sync`를 다시 실행하세요."
    if status["future"]:
        yield False, f"아직 시행 전인 본문만 있습니다: {', '.join(status['future'])}"
    if status["changed_guides"]:
        yield False, f"근거 조문이 바뀐 안내 {len(status['changed_guides'])}건은 답변에서 그 사실을 알립니다."


def _guides(settings: Settings) -> Iterator[tuple[bool, str]]:
    from ingest.guides.library import load

    library = load(settings)
    yield True, f"{len(library.guides)}건"
    yield from ((False, problem) for problem in library.problems)
    soon = settings.now().date() + _SOON
    dated = {guide.id: days[0] for guide in library.guides.values() if (days := guide.last_days)}
    if ending := [f"{name}({day})" for name, day in dated.items() if day <= soon]:
        yield False, f"적힌 기한이 지났거나 {_SOON.days}일 안에 끝나는 안내: {', '.join(ending)}"


def _documents(settings: Settings) -> Iterator[tuple[bool, str]]:
    from ingest import documents

    status = documents.status(settings)
    held = ", ".join(f"{name} {count}건" for name, count in status["collections"].items())
    if status["embeddings"]:
        yield True, f"{status['embeddings']}: {status['description']} 문서: {held or '없음'}"
    yield from ((False, problem) for problem in status["problems"])


def _rules(settings: Settings) -> Iterator[tuple[bool, str]]:
    from housing import rules

    book, today = rules.load(settings.home), settings.now().date()
    problems = book.problems()
    yield from ((False, f"쓰지 않는 규칙이 있습니다. {problem}") for problem in problems)
    if not problems:
        yield True, "규칙 표가 빠짐없이 읽힙니다."
    for row in book.ending(today, today + _SOON):
        state = "기한이 지났습니다" if row.lapsed(today) else "곧 기한이 끝납니다"
        yield False, f"{row.title}: {state}({row.until}까지). rules 폴더에 새 [[{row.table}]] 행을 넣으세요."


def _databases(settings: Settings) -> Iterator[tuple[bool, str]]:
    from analytics.registry import databases

    yield (
        True,
        ", ".join(f"{db.name}{' (샘플)' if db.sample else ''}" for db in databases(settings)) or "없음",
    )


def _ocr(_: Settings) -> Iterator[tuple[bool, str]]:
    program = shutil.which("tesseract")
    listed = (
        subprocess.run([program, "--list-langs"], capture_output=True, timeout=20).stdout if program else b""
    )
    if b"kor" in listed.split():
        yield True, "Tesseract (한국어)"
    else:
        yield False, "사진과 스캔본을 읽으려면 Tesseract와 한국어 자료(tesseract-ocr-kor)를 설치하세요."
