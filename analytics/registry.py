"""Which databases there are. Each has a record and a catalogue in `<home>/databases/`."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from analytics import catalogue
from core.errors import InputError, StorageError
from core.files import replacing
from core.settings import Settings

VERSION = 1
SAMPLES = ("interface_log", "server_log", "sales")
SHIPPED = Path(__file__).parent / "samples"


@dataclass(frozen=True)
class Database:
    settings: Settings = field(repr=False, compare=False)
    name: str
    dialect: str
    location: str = field(repr=False)
    """A file's path, or a URL with its password. Show `connection.shown` instead."""
    sample: bool = False
    generated: bool = False

    @property
    def seconds(self) -> float:
        return self.settings.query_seconds

    @property
    def catalogue_path(self) -> Path:
        own = path_of(self.settings, self.name, "toml")
        return SHIPPED / own.name if self.generated and not own.exists() else own

    @property
    def catalogue(self) -> catalogue.Catalogue:
        try:
            return catalogue.load(self.catalogue_path)
        except OSError:
            raise StorageError(
                f"카탈로그 {self.catalogue_path}를 읽을 수 없습니다. `jipsabu db add`로 다시 등록해 주세요."
            ) from None

    @property
    def title(self) -> str:
        return self.catalogue.title + (" (샘플)" if self.sample else "")


def check_name(name: str) -> str:
    name = unicodedata.normalize("NFC", name)
    if not re.fullmatch(r"[^\W\d][\w-]{0,39}", name):
        raise InputError(
            "데이터베이스 이름은 글자로 시작하고 글자, 숫자, _, -만 써서 40자 이내로 지어 주세요."
        )
    return name


def path_of(settings: Settings, name: str, suffix: str) -> Path:
    return settings.home / "databases" / f"{name}.{suffix}"


@contextmanager
def writing(settings: Settings, path: Path) -> Iterator[Path]:
    """A scratch file for `path`, with a failure explained."""
    settings.folder("databases")
    try:
        with replacing(path) as scratch:
            yield scratch
    except OSError as error:
        raise StorageError(
            f"{path}에 쓸 수 없습니다({error.strerror}). 권한과 빈 공간을 확인해 주세요."
        ) from error


def write(settings: Settings, name: str, suffix: str, text: str) -> None:
    with writing(settings, path_of(settings, name, suffix)) as scratch:
        scratch.write_text(text, "utf-8")


def save(database: Database) -> None:
    location, home = database.location, database.settings.home
    if database.dialect == "sqlite" and Path(location).is_relative_to(home):
        location = Path(location).relative_to(home).as_posix()  # So that a moved home keeps its tables.
    record = {"dialect": database.dialect, "location": location, "sample": database.sample}
    write(database.settings, database.name, "json", json.dumps({"version": VERSION, **record}))


def refuse_newer(path: Path, version: int) -> None:
    if version > VERSION:
        raise StorageError(f"{path}는 더 새로운 집사부가 만든 파일입니다. 집사부를 업데이트해 주세요.")


def find(settings: Settings, name: str) -> Database | None:
    path = path_of(settings, name, "json")
    try:
        record = json.loads(path.read_text("utf-8"))
        refuse_newer(path, record["version"])
        if record.get("removed"):
            return None
        is_file = record["dialect"] == "sqlite"
        location = str(settings.home / record["location"]) if is_file else record["location"]
        return Database(settings, name, record["dialect"], location, record["sample"])
    except (FileNotFoundError, NotADirectoryError):
        location = str(path_of(settings, name, "sample.sqlite"))
        return Database(settings, name, "sqlite", location, True, True) if name in SAMPLES else None
    except (OSError, ValueError, KeyError, TypeError):
        raise StorageError(
            f"{path}가 손상되었습니다. 이 파일을 지우고 `jipsabu db add`로 다시 등록해 주세요."
        ) from None


def databases(settings: Settings, offered: Sequence[str] = ("*",)) -> list[Database]:
    """The registered databases that a profile's `databases` list admits."""
    added = sorted(path.stem for path in (settings.home / "databases").glob("*.json"))
    names = [name for name in dict.fromkeys([*SAMPLES, *added]) if "*" in offered or name in offered]
    return [database for name in names if (database := find(settings, name))]


def get(settings: Settings, name: str, offered: Sequence[str] = ("*",)) -> Database:
    known = {database.name: database for database in databases(settings, offered)}
    if name not in known:
        raise InputError(
            f"그런 이름의 데이터베이스는 없습니다. 다음 중에서 골라 주세요: {', '.join(known) or '없음'}"
        )
    return known[name]


def remove(settings: Settings, name: str) -> None:
    """Forget a database. A user's own file or server is never touched."""
    get(settings, name)
    for suffix in ("json", "toml", "toml.bak", "toml.draft", "tables.sqlite", "sample.sqlite"):
        path_of(settings, name, suffix).unlink(missing_ok=True)
    if name in SAMPLES:
        write(settings, name, "json", json.dumps({"version": VERSION, "removed": True}))
