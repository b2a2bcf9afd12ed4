"""A home, and its Postgres tables if it has any, as one ZIP file. It is taken while servers run."""

import json
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from core.errors import InputError, StorageError
from core.files import replacing
from core.records import FORMAT
from core.settings import Settings
from core.storage import require_postgres
from core.storage.sqlite import FILE_NAME

_MANIFEST, _HOME = "manifest.json", "home"
_LEFT_OUT = ("locks", "logs")
_PASSING = ("-wal", "-shm", "-journal", ".tmp", ".new", "scrub-owed")
_WAIT_SECONDS = 300


def back_up(settings: Settings, target: Path) -> None:
    home = settings.home
    if not settings.database_url and not (home / FILE_NAME).is_file():
        raise InputError(f"{home}에 백업할 {FILE_NAME}이 없습니다. JIPSABU_HOME을 확인해 주세요.")
    if target.resolve().is_relative_to(home.resolve()):
        raise InputError("백업 파일은 JIPSABU_HOME 바깥에 만들어 주세요.")
    with (
        _explained(target),
        replacing(target) as scratch,
        zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        manifest: dict[str, object] = {"format": FORMAT, "taken": settings.now().isoformat()}
        if settings.database_url:
            require_postgres()
            from core.storage import postgres_backup

            manifest["postgres"] = postgres_backup.dump(settings.database_url.get_secret_value(), archive)
        else:
            _add_snapshot(archive, home / FILE_NAME, target.parent)
        _add_files(archive, home)
        archive.writestr(_MANIFEST, json.dumps(manifest))


def restore(settings: Settings, source: Path) -> str:
    """Into an empty home and an empty database only. Returns when the backup was taken."""
    home = settings.home
    if any(path.is_file() and _is_kept(path, home) for path in home.rglob("*")):
        raise InputError(
            f"{home}에 이미 데이터가 있습니다. "
            "서버를 멈추고 그 폴더를 옮기거나 JIPSABU_HOME을 빈 폴더로 지정해 주세요."
        )
    with _explained(source), zipfile.ZipFile(source) as archive:
        manifest = json.loads(archive.read(_MANIFEST))
        if manifest["format"] > FORMAT:
            raise StorageError("더 새로운 버전의 집사부가 만든 백업입니다. 집사부를 업그레이드해 주세요.")
        if "postgres" in manifest and not settings.database_url:
            raise InputError("Postgres의 백업입니다. JIPSABU_DATABASE_URL을 빈 데이터베이스로 지정해 주세요.")
        if "postgres" not in manifest and settings.database_url:
            raise InputError(
                "SQLite의 백업입니다. JIPSABU_DATABASE_URL 없이 복원한 뒤 `jipsabu migrate`로 옮겨 주세요."
            )
        # Unpacked apart first, so that a damaged archive leaves nothing behind.
        with tempfile.TemporaryDirectory(dir=settings.folder()) as scratch:
            archive.extractall(scratch, [name for name in archive.namelist() if name.startswith(f"{_HOME}/")])
            if settings.database_url:
                require_postgres()
                from core.storage import postgres_backup

                postgres_backup.load(settings.database_url.get_secret_value(), archive, manifest["postgres"])
            unpacked = Path(scratch, _HOME)
            for path in [path for path in unpacked.rglob("*") if path.is_file()]:
                place = path.relative_to(unpacked)
                path.chmod(0o600)
                shutil.move(path, settings.folder(*place.parts[:-1]) / place.name)
        return str(manifest["taken"])


def _add_snapshot(archive: zipfile.ZipFile, database: Path, room: Path) -> None:
    """One read transaction, which no writer waits for."""
    with tempfile.TemporaryDirectory(dir=room) as scratch:
        copy = Path(scratch, FILE_NAME)
        with closing(sqlite3.connect(database)) as source, closing(sqlite3.connect(copy)) as snapshot:
            source.backup(snapshot)
        archive.write(copy, f"{_HOME}/{FILE_NAME}")


def _add_files(archive: zipfile.ZipFile, home: Path) -> None:
    """Under the locks of their writers, so that an index and its list of documents agree."""
    with ExitStack() as stack:
        for path in sorted(home.rglob("*lock")):
            if _is_lock(path) and path.relative_to(home).parts[0] not in _LEFT_OUT:
                stack.enter_context(FileLock(path, timeout=_WAIT_SECONDS))
        for path in sorted(home.rglob("*")):
            if path.is_file() and _is_kept(path, home) and path != home / FILE_NAME:
                with suppress(FileNotFoundError):
                    archive.write(path, f"{_HOME}/{path.relative_to(home).as_posix()}")


def _is_lock(path: Path) -> bool:
    return path.is_file() and (path.name == "lock" or path.suffix == ".lock") and not path.stat().st_size


def _is_kept(path: Path, home: Path) -> bool:
    return (
        path.relative_to(home).parts[0] not in _LEFT_OUT
        and not path.name.endswith(_PASSING)
        and not _is_lock(path)
    )


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except Timeout:
        raise StorageError("문서나 법령을 갱신하는 중입니다. 끝난 뒤에 다시 백업해 주세요.") from None
    except OSError as error:
        raise StorageError(
            f"{path} 백업 파일을 다루지 못했습니다({error.strerror}). 경로와 빈 공간을 확인해 주세요."
        ) from error
    except sqlite3.Error as error:
        raise StorageError(
            f"{FILE_NAME}을 복사하지 못했습니다({error}). 파일과 빈 공간을 확인해 주세요."
        ) from error
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, json.JSONDecodeError):
        raise InputError(
            f"{path}은(는) 집사부의 백업이 아니거나 손상되었습니다. 다른 백업을 골라 주세요."
        ) from None
