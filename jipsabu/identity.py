"""Who is calling: a bearer token, the operator's token or a browser's signed cookie."""

import hashlib
import hmac
import ipaddress
import os
import secrets
import string
import tempfile
from collections.abc import Mapping
from functools import cached_property

from itsdangerous import BadData, Signer, TimestampSigner
from pydantic import SecretStr

from core.errors import SetupError, StorageError
from core.settings import Settings

OPERATOR_SECONDS = 12 * 60 * 60
_SECRET_FILE = "cookie-secret"
# A token's user cannot hold a colon, so no token can stand for a browser.
_BROWSER = "web:"
# A server treats these names as "nobody signed in" and would then believe the request's own user_id.
_RESERVED = ("anonymous", "langgraph-studio-user")


def bearer(authorization: str | None) -> str | None:
    """The token of an `Authorization` header."""
    scheme, _, token = (authorization or "").strip().partition(" ")
    return (token.strip() or None) if scheme.lower() == "bearer" else None


def presented(headers: Mapping[str, str]) -> str | None:
    """A LangGraph client's token. Its SDKs and agent-chat-ui send their `api_key` as `X-Api-Key`."""
    return bearer(headers.get("authorization")) or headers.get("x-api-key")


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def _digest(token: str) -> bytes:
    """Digests have one length, so comparing them does not reveal a token's."""
    return hashlib.sha256(token.encode(errors="replace")).digest()


def _parse(listed: SecretStr | None) -> dict[bytes, str]:
    users: dict[bytes, str] = {}
    entries = [entry for entry in (listed.get_secret_value() if listed else "").split(",") if entry.strip()]
    for place, entry in enumerate(entries, start=1):
        user, _, token = (part.strip() for part in entry.partition(":"))
        problem = f"Fix entry {place} of JIPSABU_API_TOKENS"
        if not user or not token:
            raise SetupError(f"{problem}: write it as user:token, with commas between entries.")
        if user in _RESERVED:
            raise SetupError(f"{problem}: the user name {user} is reserved.")
        if users.setdefault(_digest(token), user) != user:
            raise SetupError(f"{problem}: another user has the same token.")
    return users


class Tokens:
    """`JIPSABU_API_TOKENS` and `JIPSABU_OPERATOR_TOKEN`. It reads no file, so it is safe on an event loop."""

    def __init__(self, settings: Settings) -> None:
        self._users = _parse(settings.api_tokens)
        operator = settings.operator_token.get_secret_value().strip() if settings.operator_token else ""
        self.operator_digest = _digest(operator) if operator else None
        if self.operator_digest in self._users:
            raise SetupError(
                "JIPSABU_OPERATOR_TOKEN is also in JIPSABU_API_TOKENS. Give it a value of its own."
            )

    @property
    def configured(self) -> bool:
        """Whether there are API tokens."""
        return bool(self._users)

    @property
    def has_operator(self) -> bool:
        return self.operator_digest is not None

    def user(self, token: str | None) -> str | None:
        """The user whose API token this is. The operator's token is nobody's."""
        given = _digest(token or "")
        matches = [user for known, user in self._users.items() if hmac.compare_digest(known, given)]
        return matches[0] if matches else None

    def is_operator(self, token: str | None) -> bool:
        known = self.operator_digest
        return known is not None and hmac.compare_digest(known, _digest((token or "").strip()))


class Cookies:
    """Signs the two cookies. Making one reads the secret from the home unless it is configured."""

    def __init__(self, settings: Settings, tokens: Tokens) -> None:
        configured = settings.cookie_secret
        self._secret = configured.get_secret_value() if configured else _kept_secret(settings)
        self._tokens = tokens
        self._visitors = Signer(self._secret, salt="visitor", digest_method=hashlib.sha256)

    def new_visitor(self) -> str:
        # Letters alone (131 bits), since a run of digits could be taken for an identifier and masked.
        return _BROWSER + "".join(secrets.choice(string.ascii_lowercase) for _ in range(28))

    def sign_visitor(self, user_id: str) -> str:
        return self._visitors.sign(user_id.removeprefix(_BROWSER)).decode()

    def visitor(self, cookie: str | None) -> str | None:
        try:
            return _BROWSER + self._visitors.unsign(cookie or "").decode()
        except (BadData, UnicodeError):
            return None

    def sign_operator(self) -> str:
        return self._operators.sign(secrets.token_hex(16)).decode()

    def operator_session(self, cookie: str | None) -> str | None:
        """The id of a sign-in that has not expired. The caller checks that it was not signed out."""
        try:
            session = self._operators.unsign(cookie or "", OPERATOR_SECONDS).decode()
        except (BadData, UnicodeError):
            return None
        return session if self._tokens.has_operator else None

    @cached_property
    def _operators(self) -> TimestampSigner:
        """Salted with the token, so that changing it signs every operator out."""
        salt = b"operator" + (self._tokens.operator_digest or b"")
        return TimestampSigner(self._secret, salt=salt, digest_method=hashlib.sha256)


def _kept_secret(settings: Settings) -> str:
    path = settings.folder() / _SECRET_FILE
    try:
        if not path.exists():
            with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
                draft.write(secrets.token_hex(32))
                draft.flush()
                os.fsync(draft.fileno())
                # A link appears whole or not at all, and fails if another process came first.
                os.link(draft.name, path)
    except FileExistsError:
        pass
    except OSError as error:
        raise StorageError(f"Cannot write {path} ({error.strerror}). Set JIPSABU_COOKIE_SECRET.") from error
    secret = path.read_text(encoding="ascii", errors="replace").strip()
    if len(secret) < 32:
        raise StorageError(f"{path} is damaged. Restore it, or delete it, which signs every browser out.")
    return secret
