import time

import pytest

from core.errors import SetupError, StorageError
from jipsabu.identity import OPERATOR_SECONDS, Cookies, Tokens, bearer
from tests.services.stand_in import configured


def cookies(settings, **changes):
    changed = configured(settings, **changes)
    return Cookies(changed, Tokens(changed))


def test_a_token_names_its_user_and_the_operator_is_nobody(settings):
    tokens = Tokens(configured(settings, api_tokens=" mina : a:b ,준:토큰,", operator_token="desk"))
    assert [tokens.user(token) for token in ("a:b", "토큰", "a", "", None, "desk")] == [
        "mina",
        "준",
        *[None] * 4,
    ]
    assert tokens.is_operator("desk") and not any(map(tokens.is_operator, ("a:b", "", None)))
    assert not Tokens(configured(settings, operator_token=" ")).is_operator("")
    assert [bearer(header) for header in ("bearer  x ", "Basic x", "Bearer", None)] == ["x", None, None, None]


@pytest.mark.parametrize(
    "listed", ["s3cret", "a:", ":s3cret", "a:s3cret,b:s3cret", "anonymous:s3cret", "a:desk"]
)
def test_a_faulty_list_is_refused_without_quoting_a_token(settings, listed):
    with pytest.raises(SetupError, match="JIPSABU_API_TOKENS") as raised:
        Tokens(configured(settings, api_tokens=listed, operator_token="desk"))
    assert "s3cret" not in str(raised.value)


def test_a_cookie_holds_across_restarts_and_only_under_its_own_secret(settings):
    first = cookies(settings)
    user, other = first.new_visitor(), first.new_visitor()
    signed = first.sign_visitor(user)
    assert user != other and cookies(settings).visitor(signed) == user
    swapped = f"{other.removeprefix('web:')}.{signed.rpartition('.')[2]}"
    assert not any(map(first.visitor, (swapped, user, "", None, "한글.값")))
    assert cookies(settings, cookie_secret="another").visitor(signed) is None
    assert (settings.home / "cookie-secret").stat().st_mode & 0o077 == 0


def test_a_damaged_secret_is_not_used(settings):
    (settings.folder() / "cookie-secret").write_text("")
    with pytest.raises(StorageError, match="damaged"):
        cookies(settings)


def test_the_operators_cookie_ends_with_time_or_with_the_token(settings, monkeypatch):
    desk = cookies(settings, operator_token="one")
    signed = desk.sign_operator()
    assert desk.operator_session(signed) and not desk.operator_session(desk.sign_visitor("operator"))
    assert not cookies(settings, operator_token="two").operator_session(signed)
    later = time.time() + OPERATOR_SECONDS + 5
    monkeypatch.setattr(time, "time", lambda: later)
    assert not desk.operator_session(signed)
