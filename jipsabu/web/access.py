"""What an anonymous browser may use. Token holders, and browsers signed in as the operator, are staff."""

from dataclasses import dataclass

from analytics.registry import SAMPLES, find
from core.errors import AccessDeniedError, SetupError
from core.settings import Settings
from prompts.loader import profile_names


@dataclass(frozen=True)
class Access:
    settings: Settings
    is_staff: bool
    is_public: bool
    """Whether strangers can reach this server."""

    def profiles(self) -> list[str]:
        """The first is the page's default."""
        known, listed = profile_names(self.settings), _names(self.settings.visitor_profiles)
        if "*" in listed:
            return known
        if not listed or not set(listed) <= set(known):
            raise SetupError(f"Fix JIPSABU_VISITOR_PROFILES. The profiles are {', '.join(known)}.")
        return list(dict.fromkeys([*listed, *known])) if self.is_staff else listed

    def check(self, profile: str) -> None:
        if profile not in self.profiles():
            raise AccessDeniedError("담당자만 쓸 수 있는 상담입니다. 다른 상담을 골라 주세요.")

    def databases(self) -> list[str] | None:
        """None for all that the profile lists."""
        listed = self.settings.visitor_databases
        if self.is_staff or (not self.is_public if listed is None else "*" in _names(listed)):
            return None
        # An operator's own data can take a sample's name.
        samples = [name for name in SAMPLES if (found := find(self.settings, name)) and found.generated]
        return [*samples, *_names(listed or "")]


def _names(listed: str) -> list[str]:
    return [name.strip() for name in listed.split(",") if name.strip()]
