"""What a Cartographer decides about a result. Decisions name actors, and so outlive a crawl."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, Self

from .wording import counted, listed


class Kind(StrEnum):
    REMOVE = "remove"
    MERGE = "merge"  # into the first of its actors
    SPLIT = "split"  # each of its `actors` is a prefix, which becomes an actor
    DESCRIBE = "describe"
    COLOUR = "colour"


@dataclass(frozen=True)
class Decision:
    kind: Kind
    actors: tuple[str, ...] = ()
    # DESCRIBE: for each actor, any of `label`, `category` and `tags`. An empty tag is taken off.
    # COLOUR: for each category, its colour.
    changes: dict[str, Any] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        return cls(Kind(values["kind"]), tuple(values["actors"]), values["changes"])

    def __str__(self) -> str:
        match self.kind:
            case Kind.REMOVE:
                return f"Removed {listed(self.actors, most=12)}"
            case Kind.MERGE:
                return f"Merged {listed(self.actors[1:], most=12)} into {self.actors[0]}"
            case Kind.SPLIT:
                return f"Split off {listed(self.actors, most=12)}"
            case Kind.COLOUR:
                return f"Recoloured {listed(list(self.changes))}"
        return self._description()

    def _description(self) -> str:
        first, *others = self.changes.values()
        whom, tags = listed(list(self.changes)), first.get("tags", {})
        if any(other != first for other in others) or len(first) > 1 or len(tags) > 1:
            return f"Set names, categories or tags of {counted(len(self.changes), 'actor')}"
        if "label" in first:
            return f"Named {whom} “{first['label']}”" if first["label"] else f"Unnamed {whom}"
        if "category" in first:
            return f"Put {whom} in the category {first['category']}"
        ((tag, value),) = tags.items()
        return f"Tagged {whom} with {tag}: {value}" if value else f"Took the tag {tag} off {whom}"
