"""Which of a site's addresses a crawl's options leave out."""

from collections.abc import Iterable

from orbit.sources.crawl.pages import Role
from orbit.sources.crawl.plan import Plan
from orbit.sources.crawl.robots import Robots


class Choice:
    """Patterns are matched as robots.txt matches its own, which is the way that people know."""

    def __init__(self, plan: Plan) -> None:
        self._excluded = _matcher(plan.exclude)
        self._included = _matcher(plan.include) if plan.include else None
        self.only = frozenset(plan.only)

    def excludes(self, url: str) -> bool:
        return self._excluded.rule_against(url) is not None

    def leaves_out(self, url: str, role: Role, *, is_redirect_target: bool) -> bool:
        if self.excludes(url):
            return True
        if is_redirect_target or role not in (Role.PAGE, Role.REVISIT):
            return False
        is_unlisted = self.only and url not in self.only
        return bool(is_unlisted or (self._included and not self._included.rule_against(url)))


def _matcher(patterns: Iterable[str]) -> Robots:
    rules = "".join(f"\nDisallow: {pattern}" for pattern in patterns)
    return Robots(rules and f"User-agent: *{rules}")
