"""Turns texts into vectors, by the means that `JIPSABU_EMBEDDINGS` names."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import urlsplit

from core.errors import ServiceError, SetupError
from core.settings import Settings

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]

OPENAI_MODEL = "text-embedding-3-small"
LOCAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_BATCH = 64
_LOCAL_LOCK = Lock()  # The models' tokenizers cannot be shared between threads.


@dataclass(frozen=True)
class Embedder:
    settings: Settings
    kind: Literal["builtin", "openai", "local"]
    model: str = "ngrams-1"

    @property
    def name(self) -> str:
        """Vectors made under one name must not be compared with those of another."""
        return f"{self.kind}:{self.model}" + (f"@{self.host}" if self.remote else "")

    @property
    def remote(self) -> bool:
        return self.kind == "openai"

    @property
    def knows_meaning(self) -> bool:
        return self.kind != "builtin"

    @property
    def host(self) -> str:
        return urlsplit(self._url).hostname or ""

    @property
    def _url(self) -> str:
        return (self.settings.openai_base_url or "https://api.openai.com/v1").rstrip("/") + "/embeddings"

    def embed(self, texts: Sequence[str]) -> "Vectors":
        """One unit row for each of at least one text. Raises ServiceError when the model fails."""
        import numpy as np

        from ingest.documents import ngrams

        run = {"builtin": ngrams.embed, "openai": self._ask_endpoint, "local": self._run_locally}[self.kind]
        try:
            batches = [run(texts[at : at + _BATCH]) for at in range(0, len(texts), _BATCH)]
            vectors = np.concatenate([np.asarray(batch, np.float32) for batch in batches])
            if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
                raise ValueError("not one vector for each text")
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ServiceError(
                "임베딩 모델의 응답을 해석할 수 없습니다. JIPSABU_EMBEDDINGS를 확인해 주세요."
            ) from error
        unit: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        return unit

    def _ask_endpoint(self, texts: Sequence[str]) -> Any:
        import openai

        key, is_query = self.settings.openai_api_key, len(texts) == 1
        try:
            with openai.OpenAI(
                api_key=key.get_secret_value() if key else "none",
                base_url=self._url.removesuffix("/embeddings"),
                timeout=self.settings.service_timeout if is_query else self.settings.model_timeout,
                max_retries=0 if is_query else 2,
            ) as client:
                reply = client.embeddings.create(model=self.model, input=list(texts), encoding_format="float")
        except openai.APIStatusError as error:
            fix = "OPENAI_API_KEY" if error.status_code in (401, 403) else "JIPSABU_EMBEDDINGS와 서버 상태"
            raise ServiceError(
                f"임베딩 서버가 오류(HTTP {error.status_code})로 답했습니다. {fix}를 확인해 주세요."
            ) from None
        except openai.OpenAIError:
            raise ServiceError(
                "임베딩 서버에 연결하지 못했습니다. OPENAI_BASE_URL을 확인해 주세요."
            ) from None
        return [item.embedding for item in sorted(reply.data, key=lambda item: item.index or 0)]

    def _run_locally(self, texts: Sequence[str]) -> Any:
        with _LOCAL_LOCK:
            return _local_model(self.model).encode(list(texts), show_progress_bar=False)


@cache
def _local_model(name: str) -> Any:
    try:
        from sentence_transformers import SentenceTransformer

        return SentenceTransformer(name)
    except ImportError as error:
        raise ServiceError(
            '로컬 임베딩 모델을 쓰려면 `pip install "jipsabu[embeddings]"`를 실행해 주세요.'
        ) from error
    except (OSError, ValueError, RuntimeError) as error:
        raise ServiceError(
            f"임베딩 모델({name})을 불러오지 못했습니다. 모델 이름과 인터넷 연결을 확인해 주세요."
        ) from error


def embedder(settings: Settings) -> Embedder:
    """A key alone sends nothing anywhere: an endpoint has to be asked for."""
    value = (settings.embeddings or "builtin").strip()
    kind, _, model = value.partition(":")
    if kind in ("builtin", "ngram", "ngrams"):
        return Embedder(settings, "builtin")
    if kind in ("local", "sentence-transformers"):
        return Embedder(settings, "local", model or LOCAL_MODEL)
    if kind != "openai" and "/" in value:
        return Embedder(settings, "local", value)
    if not settings.has_model:
        raise SetupError(
            f"JIPSABU_EMBEDDINGS={value} needs OPENAI_API_KEY or OPENAI_BASE_URL. "
            "Set one, or choose `builtin` or `local:<model>`."
        )
    return Embedder(settings, "openai", (model or OPENAI_MODEL) if kind == "openai" else value)
