"""Provides a proxy for the rules, so that a round in progress sees the game master's changes to them."""

from typing import Any

from workbench.core.rules import Rules


class RulesInPlay:
    def __init__(self, rules: Rules) -> None:
        self.follow_(rules)

    def follow_(self, rules: Rules) -> None:
        vars(self).update(iter(rules), _rules=rules)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._rules, name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self._rules, name, value)  # rules are frozen, so this raises their usual error

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._rules)

    def __iter__(self) -> Any:
        return iter(self._rules)

    def __eq__(self, other: object) -> bool:
        return bool(self._rules == other)

    def __hash__(self) -> int:
        return hash(self._rules)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self._rules.__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return repr(self._rules)
