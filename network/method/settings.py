"""The choices that, with the pages, decide a network."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from . import exclusions as exclusion_lists
from .actors import ActorRule, Declared
from .errors import InputError
from .wording import counted

METHODS = {"colink": "co-link", "snowball": "snowball", "interactor": "inter-actor"}
MIN_AUTHORITY = 2
MIN_STARTS, MAX_STARTS = 2, 300
MAX_ITERATIONS = MAX_DEPTH = 3


@dataclass(frozen=True)
class Settings:
    method: str = "colink"
    iterations: int = 2
    depth: int = 2
    by: str = "page"
    privilege: bool = False
    max_pages: int = 200
    max_actors: int = 200
    accounts: bool = False  # let accounts on closed platforms go on
    exclusions: tuple[str, ...] = exclusion_lists.DEFAULT
    declared: tuple[Declared, ...] = ()

    @property
    def rounds(self) -> int:
        """How many passes end in a count. One more follows the last of them."""
        return 0 if self.method == "interactor" else self.iterations

    @property
    def pass_names(self) -> list[str]:
        numbers = range(1, self.rounds + 1)
        if self.method == "colink":
            return [*(f"Iteration {number}" for number in numbers), "Closing pass"]
        return ["Starting points", *(f"Degree {number}" for number in numbers)]

    def check(self) -> None:
        problems = {
            f"The method must be one of {', '.join(METHODS)}.": self.method not in METHODS,
            "Co-links are counted by page or by site.": self.by not in ("page", "site"),
            f"Iterations must be 1 to {MAX_ITERATIONS}.": not 0 < self.iterations <= MAX_ITERATIONS,
            f"The depth must be 1 to {MAX_DEPTH}.": not 0 < self.depth <= MAX_DEPTH,
            "The ceiling on pages must be at least 1.": self.max_pages < 1,
            "The ceiling on actors must be at least 1.": self.max_actors < 1,
            "Privileged starting points need the co-link method and at least two iterations.": (
                self.privilege and (self.method != "colink" or self.iterations < 2)
            ),
        }
        for message, found in problems.items():
            if found:
                raise InputError(message)
        exclusion_lists.Exclusions(self.exclusions)
        ActorRule(self.declared)

    def describe(self) -> list[str]:
        """The settings that shape this method, in the Cartographer's words."""
        words = [METHODS[self.method]]
        if self.method == "colink":
            words = [f"co-link by {self.by}", counted(self.iterations, "iteration")]
        if self.method == "snowball":
            words.append(counted(self.iterations, "degree"))
        words.append(f"depth {self.depth}")
        if self.privilege:
            words.append("privileged starting points")
        words.append(f"at most {counted(self.max_pages, 'page')} an actor")
        if self.rounds:
            words[-1] += f" and {counted(self.max_actors, 'actor')}"
        return words

    def remedies(self) -> dict[str, Self]:
        """What can be tried when co-link finds nothing, each under its words."""
        if self.method != "colink":
            return {}
        changed = {"by site": replace(self, by="site")}
        if self.iterations > 1:
            changed["with privilege"] = replace(self, privilege=True)
            changed["with one iteration"] = replace(self, iterations=1, privilege=False)
        return {words: settings for words, settings in changed.items() if settings != self}

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        declared = map(Declared.from_json, values["declared"])
        lists: dict[str, Any] = {
            "exclusions": tuple(values["exclusions"]),
            "declared": tuple(declared),
        }
        return cls(**values | lists)
