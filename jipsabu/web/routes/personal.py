"""REST: what is kept about a user. Memory, the case and uploads."""

import asyncio

from fastapi import APIRouter, UploadFile

from core import attachments
from core.attachments import Attachment
from core.errors import InputError
from graph.erasure import forget_user
from housing.case import editing, memory
from housing.files.attach import attach
from jipsabu.web.failures import not_found
from jipsabu.web.schemas import CaseFacts, Correction, Memory, Upload
from jipsabu.web.site import Here, Site, User

router = APIRouter()
MAX_UPLOADS_PER_USER = 50


@router.get("/memory", tags=["memory"])
def read_memory(site: Here, user: User) -> Memory:
    return Memory(facts=memory.recall(site.store, user))


@router.delete("/memory", tags=["memory"], status_code=204)
async def forget_everything(site: Here, user: User) -> None:
    """Erase the caller's memory, sessions, uploads and tickets."""
    await site.turns.settle(user)
    await asyncio.to_thread(forget_user, site.graph, user)


@router.delete("/memory/{key:path}", tags=["memory"], status_code=204)
def forget_fact(key: str, site: Here, user: User) -> None:
    if key not in {fact.key for fact in memory.recall(site.store, user)}:
        raise not_found("그 정보를")
    memory.forget_fact(site.store, user, key)
    _scrub(site)


@router.get("/case", tags=["case"])
def read_case(site: Here, user: User) -> CaseFacts:
    return CaseFacts(facts=editing.entries(site.store, user))


@router.put("/case/{key}", tags=["case"])
@router.patch("/case/{key}", tags=["case"])
async def set_fact(key: str, body: Correction, site: Here, user: User) -> editing.Entry:
    """Correct or add one fact."""
    await site.turns.settle(user)
    today = site.settings.now().date()
    return await asyncio.to_thread(editing.set_fact, site.store, user, key, body.value, today)


@router.delete("/case", tags=["case"], status_code=204)
async def erase_case(site: Here, user: User) -> None:
    """Erase every fact. Sessions and uploads stay."""
    await _erase(site, user, None)


@router.delete("/case/{key:path}", tags=["case"], status_code=204)
async def erase_from_case(key: str, site: Here, user: User) -> None:
    """Erase one fact, or with `now` or `next` one home's facts."""
    if not await _erase(site, user, key):
        raise not_found("그 정보를")


async def _erase(site: Site, user: str, key: str | None) -> bool:
    await site.turns.settle(user)
    if found := await asyncio.to_thread(editing.erase, site.store, user, key):
        await asyncio.to_thread(_scrub, site)
    return found


@router.post("/uploads", tags=["uploads"], status_code=201)
async def upload(file: UploadFile, site: Here, user: User) -> Upload:
    """Read a file for the caller alone. Its masked text is kept; the file is not."""

    def read() -> Upload:
        stored = {attachment.id for attachment in attachments.list_all(site.store, user)}
        if len(stored) >= MAX_UPLOADS_PER_USER:
            raise InputError(
                f"첨부 파일은 {MAX_UPLOADS_PER_USER}개까지 보관합니다. '내 정보'에서 지난 파일을 지워 주세요."
            )
        added = attach(site.settings, site.store, user, file.filename or "", file.file.read())
        return _described(added).model_copy(update={"known": added.id in stored})

    return await site.read_file(read)


@router.get("/uploads", tags=["uploads"])
def list_uploads(site: Here, user: User) -> list[Upload]:
    return [_described(attachment) for attachment in attachments.list_all(site.store, user)]


@router.delete("/uploads/{upload_id}", tags=["uploads"], status_code=204)
def delete_upload(upload_id: str, site: Here, user: User) -> None:
    if attachments.find(site.store, user, upload_id) is None:
        raise not_found("첨부 파일을")
    attachments.delete(site.store, user, upload_id)
    _scrub(site)


def _scrub(site: Site) -> None:
    assert site.graph.storage is not None
    site.graph.storage.scrub()


def _described(attachment: Attachment) -> Upload:
    kind = (attachment.facts or {}).get("kind")
    return Upload(
        id=attachment.id, name=attachment.name, added=attachment.added, pages=len(attachment.pages), kind=kind
    )
