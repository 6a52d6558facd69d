"""The choices that cut a network from a dataset."""

from dataclasses import asdict, dataclass, replace
from datetime import date
from typing import Any, NamedTuple, Self

from .actors import Declared
from .errors import InputError
from .wording import counted

KINDS = {"anchor": "anchors", "embed": "embeds", "all": "anchors and embeds"}
LEVELS = {"actor": "by actor", "host": "by host", "domain": "by domain"}
WEIGHTS = {
    "links": "weighed by links",
    "pages": "weighed by linking pages",
    "once": "each edge once",
}
SERIES = {
    "": "one network",
    "dataset": "one for each dataset",
    "year": "one a year",
    "month": "one a month",
}
TESTS = {
    "contains": "~",
    "does not contain": "!~",
    "is": "=",
    "is not": "!=",
    "is at least": ">=",
    "is at most": "<=",
}


class Filter(NamedTuple):
    """Rows are kept if this holds. Case does not matter."""

    column: str
    test: str
    value: str

    def __str__(self) -> str:
        return f"{self.column} {self.test} “{self.value}”"


@dataclass(frozen=True)
class Recipe:
    since: date | None = None
    until: date | None = None
    kind: str = "anchor"
    filters: tuple[Filter, ...] = ()
    one_harvest: bool = True  # for each site and period
    level: str = "actor"
    declared: tuple[Declared, ...] = ()
    only_declared: bool = False
    exclusions: tuple[str, ...] = ()
    drop_buttons: bool = False  # share buttons and short links
    weight: str = "links"
    self_links: bool = False
    least_weight: float = 0
    series: str = ""

    def check(self) -> None:
        problems = {
            "The last day comes before the first.": self.since
            and self.until
            and self.until < self.since,
            "To keep only links between declared actors, declare some.": self.only_declared
            and not self.declared,
            "The least weight must be 0 or more.": not 0 <= self.least_weight < 1e15,
            f"A filter’s test is one of: {', '.join(TESTS)}.": any(
                f.test not in TESTS for f in self.filters
            ),
        }
        for message, found in problems.items():
            if found:
                raise InputError(message)

    def describe(self) -> list[str]:
        optional = {
            f"from {self.since}": self.since,
            f"until {self.until}": self.until,
            **{f"where {one}": True for one in self.filters},
            counted(len(self.declared), "declared actor"): self.declared,
            "only links between those": self.only_declared,
            counted(len(self.exclusions), "exclusion"): self.exclusions,
            "no short links or share buttons": self.drop_buttons,
            "with self-links": self.self_links,
            f"a least weight of {self.least_weight:g}": self.least_weight,
            "every harvest": not self.one_harvest,
        }
        always = [KINDS[self.kind], LEVELS[self.level], WEIGHTS[self.weight]]
        return always + [words for words, is_chosen in optional.items() if is_chosen]

    def to_json(self) -> dict[str, Any]:
        days = {
            "since": self.since and self.since.isoformat(),
            "until": self.until and self.until.isoformat(),
        }
        return (
            asdict(replace(self, declared=())) | days | {"declared": list(map(vars, self.declared))}
        )

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        rebuilt: dict[str, Any] = {
            **{
                name: values[name] and date.fromisoformat(values[name])
                for name in ("since", "until")
            },
            "filters": tuple(Filter(*one) for one in values["filters"]),
            "declared": tuple(map(Declared.from_json, values["declared"])),
            "exclusions": tuple(values["exclusions"]),
        }
        return cls(**values | rebuilt)
