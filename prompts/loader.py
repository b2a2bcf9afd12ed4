"""Loads profiles and prompt files. A file of the same name in `<home>/profiles/` wins over a shipped one."""

import tomllib
from functools import lru_cache
from pathlib import Path
from string import Template

from pydantic import ValidationError

from core.errors import InputError, SetupError, field_problems
from core.files import read_text
from core.profile import Profile
from core.settings import Settings
from core.wordlists import read_toml

DEFAULT_PROFILE = "counsellor"
_SHIPPED = Path(__file__).parent


def _files(settings: Settings) -> dict[str, Path]:
    folders = (_SHIPPED / "profiles", settings.home / "profiles")
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.toml"))}


def profile_names(settings: Settings) -> list[str]:
    """The default first."""
    return sorted(_files(settings), key=lambda name: (name != DEFAULT_PROFILE, name))


def load_profile(settings: Settings, name: str = DEFAULT_PROFILE) -> Profile:
    path = _files(settings).get(name)
    if path is None:
        known = ", ".join(profile_names(settings))
        raise InputError(f"'{name[:40]}' 프로필(profile)은 없습니다. 다음 중에서 골라 주세요: {known}")
    return _parse(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=64)
def _parse(path: Path, _modified: int) -> Profile:
    """A user's file named after a shipped profile needs only the keys that it changes."""
    shipped = _SHIPPED / "profiles" / path.name
    try:
        base = read_toml(shipped) if shipped.exists() else {}
        profile = Profile.model_validate({**base, **read_toml(path), "name": path.stem})
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise SetupError(f"The profile {path} is not valid TOML: {error}") from error
    except ValidationError as error:
        problems = field_problems(error)
        raise SetupError(f"Correct the profile {path}. {problems}") from None
    # The counsel skill needs its own tool, which a profile from before the tool existed does not list.
    lacks = "counsel" in profile.skills and "apply_rule" not in profile.tools
    return profile.model_copy(update={"tools": [*profile.tools, "apply_rule"]}) if lacks else profile


def render_prompt(settings: Settings, name: str, /, **values: str) -> str:
    """Fill the `$placeholders` of a prompt file."""
    for path in (settings.home / "profiles" / name, _SHIPPED / name):
        if path.is_file():
            return Template(read_text(path)).safe_substitute(values).strip()
    raise SetupError(f"The prompt file {name} is missing. Put it in {settings.home / 'profiles'}.")
