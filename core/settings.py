"""Typed settings from the environment and `.env`."""

import io
import os
from datetime import date, datetime
from pathlib import Path
from typing import Literal, Self
from zoneinfo import ZoneInfo

from dotenv import dotenv_values
from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError, field_validator

from core.errors import InputError, SetupError, StorageError
from core.files import read_text

SEOUL = ZoneInfo("Asia/Seoul")
SHIPPED_GUIDES = Path(__file__).resolve().parent.parent / "data_folder" / "guides"
MAX_QUESTION_CHARS = 8000
MAX_UPLOAD_BYTES = 20 * 1024 * 1024


def _variable(name: str) -> str:
    return name.upper() if name.startswith("openai_") else f"JIPSABU_{name.upper()}"


class Settings(BaseModel):
    """Field `x` is read from `JIPSABU_X`; the two `openai_` fields keep OpenAI's own names."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    home: Path = Field(default_factory=lambda: Path.home() / ".jipsabu")
    data_folder: Path = Field(default_factory=lambda: Path("data_folder").resolve())
    today: date | None = None
    database_url: SecretStr | None = None
    retention_days: int | None = Field(default=None, gt=0, le=36500)
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"

    openai_api_key: SecretStr | None = None
    openai_base_url: str | None = None
    model: str = "gpt-6-luna"
    judge_model: str | None = None
    model_timeout: float = Field(default=40, gt=0)
    model_api: Literal["auto", "chat", "responses"] = "auto"
    model_effort: str | None = None
    model_max_tokens: int | None = Field(default=None, gt=0)
    model_window: int | None = Field(default=None, ge=2048)
    embeddings: str | None = None
    query_seconds: float = Field(default=10, gt=0, le=15)

    service_timeout: float = Field(default=8, gt=0)
    law_mirror_url: str = "https://raw.githubusercontent.com/legalize-kr/legalize-kr/main"
    law_api_key: SecretStr | None = None
    law_api_url: str = "https://www.law.go.kr/DRF"
    naver_client_id: SecretStr | None = None
    naver_client_secret: SecretStr | None = None
    naver_url: str = "https://openapi.naver.com"
    naver_hub_key_id: SecretStr | None = None
    naver_hub_key: SecretStr | None = None
    naver_hub_url: str = "https://naverapihub.apigw.ntruss.com"
    newsapi_key: SecretStr | None = None
    newsapi_url: str = "https://newsapi.org"
    news_rss_url: str | None = None
    molit_key: SecretStr | None = None
    molit_url: str = "https://apis.data.go.kr/1613000"
    ecos_key: SecretStr | None = None
    ecos_url: str = "https://ecos.bok.or.kr/api"

    operator_token: SecretStr | None = None
    api_tokens: SecretStr | None = None
    cookie_secret: SecretStr | None = None
    allowed_hosts: str = ""
    visitor_profiles: str = "*"
    visitor_databases: str | None = None
    requests_per_minute: int = Field(default=60, gt=0)
    desk_staffed: bool | None = None
    webhook_url: SecretStr | None = None

    @field_validator("home", "data_folder")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().absolute()

    @classmethod
    def load(cls) -> Self:
        """Read `.env` in the working folder, then the environment, which wins."""
        try:
            written = read_text(Path(".env")) if Path(".env").is_file() else ""
        except InputError:
            raise SetupError("The file .env is not UTF-8, CP949 or UTF-16 text. Save it as UTF-8.") from None
        found = {**dotenv_values(stream=io.StringIO(written)), **os.environ}
        values = {name: value for name in cls.model_fields if (value := found.get(_variable(name)))}
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            problems = "; ".join(f"{_variable(str(e['loc'][0]))}: {e['msg']}" for e in error.errors())
            raise SetupError(f"Fix this setting in the environment or in .env. {problems}") from None

    @property
    def has_model(self) -> bool:
        return bool(self.openai_api_key or self.openai_base_url)

    @property
    def has_desk(self) -> bool:
        """Whether someone answers tickets. Unless told, an operator token or a webhook implies it."""
        implied = bool(self.operator_token or self.webhook_url)
        return implied if self.desk_staffed is None else self.desk_staffed

    def now(self) -> datetime:
        """The time in Seoul, on the pinned date if there is one."""
        now = datetime.now(SEOUL)
        return datetime.combine(self.today, now.timetz()) if self.today else now

    def folder(self, *parts: str) -> Path:
        """A folder under the home, created on first use."""
        path = self.home.joinpath(*parts)
        try:
            self.home.mkdir(parents=True, exist_ok=True, mode=0o700)
            path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(
                f"데이터 폴더 {self.home}에 쓸 수 없습니다({error.strerror}). "
                "JIPSABU_HOME을 쓰기 권한과 빈 공간이 있는 폴더로 지정해 주세요."
            ) from error
        return path
