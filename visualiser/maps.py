"""The kinds of map."""

from collections.abc import Callable

from network.method.tuning import Network

from .circle import draw_circle_map
from .cluster import draw_cluster_map
from .geographic import draw_geographic_map
from .look import Look

MAPS: dict[str, Callable[[Network, Look], str]] = {
    "circle": draw_circle_map,
    "cluster": draw_cluster_map,
    "geographic": draw_geographic_map,
}
