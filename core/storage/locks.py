"""One turn at a time per thread, across processes. Without it, concurrent turns lose messages silently."""

import asyncio
import hashlib
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Protocol

from filelock import FileLock, Timeout

from core.errors import StorageError

WAIT_SECONDS = 300
_POLL_SECONDS = 0.02
_BUSY = "이 대화의 앞선 질문을 아직 처리하고 있습니다. 잠시 뒤에 다시 보내 주세요."

Release = Callable[[], None]


class Locks(Protocol):
    def attempt(self, name: str) -> Release | None:
        """Take the lock without waiting. It must also be freed when its process dies."""


class FileLocks:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def attempt(self, name: str) -> Release | None:
        return self._take(self._folder / f"{hashlib.sha256(name.encode()).hexdigest()[:32]}.lock")

    def sweep(self) -> None:
        """Remove the files that killed processes left."""
        for path in self._folder.glob("*.lock"):
            if release := self._take(path):
                release()

    def _take(self, path: Path) -> Release | None:
        lock = FileLock(path, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return None
        except OSError as error:
            raise StorageError(
                f"{self._folder}에 쓸 수 없습니다({error.strerror}). "
                "JIPSABU_HOME의 쓰기 권한과 디스크의 빈 공간을 확인해 주세요."
            ) from error

        def release() -> None:
            # Safe only while it is held: filelock lets go of a file that it finds unlinked.
            with suppress(OSError):
                path.unlink()
            lock.release()

        return release


@contextmanager
def held(locks: Locks, name: str) -> Iterator[None]:
    deadline = time.monotonic() + WAIT_SECONDS
    while (release := locks.attempt(name)) is None:
        if time.monotonic() > deadline:
            raise StorageError(_BUSY)
        time.sleep(_POLL_SECONDS)
    try:
        yield
    finally:
        release()


@asynccontextmanager
async def aheld(locks: Locks, name: str) -> AsyncIterator[None]:
    """Waits on the event loop, so that waiting turns do not use up the threads that the holder needs."""
    deadline = time.monotonic() + WAIT_SECONDS
    while (release := await _attempt(locks, name)) is None:
        if time.monotonic() > deadline:
            raise StorageError(_BUSY)
        await asyncio.sleep(_POLL_SECONDS)
    try:
        yield
    finally:
        await asyncio.shield(asyncio.to_thread(release))


async def _attempt(locks: Locks, name: str) -> Release | None:
    loop = asyncio.get_running_loop()
    attempt = loop.run_in_executor(None, locks.attempt, name)

    def give_back(done: "asyncio.Future[Release | None]") -> None:
        if not done.exception() and (release := done.result()):
            loop.run_in_executor(None, release)

    try:
        return await asyncio.shield(attempt)
    except asyncio.CancelledError:
        attempt.add_done_callback(give_back)
        raise
