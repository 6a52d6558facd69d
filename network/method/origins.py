"""The start of an address, which decides its actor on most hosts. No rule is applied here."""

import pyarrow as pa
import pyarrow.compute as pc

from .columns import before_slash, is_any

# Before whatever is not `http(s)://` and an authority. It passes for a first label.
AS_WRITTEN = "/"


def origins(addresses: pa.Array) -> pa.Array:
    """What stands between the second slash and the third, or else `/.` and all up to the third."""
    parts = pc.split_pattern(addresses, "/", max_splits=3)
    is_odd = pc.invert(
        pc.or_(*(pc.starts_with(addresses, start) for start in ("http://", "https://")))
    )
    is_odd = pc.replace_with_mask(
        is_odd,
        is_odd,
        pc.invert(pc.match_substring_regex(addresses.filter(is_odd), "(?i)^https?://")),
    )
    places = pc.add(parts.offsets[:-1], pa.scalar(2, pa.int32()))
    if not is_any(is_odd):
        return parts.values.take(places)
    odd = pc.binary_join_element_wise(AS_WRITTEN, before_slash(addresses.filter(is_odd), 3), ".")
    among_odd = pc.add(
        pc.cumulative_sum(is_odd.cast(pa.int32())), pa.scalar(len(parts.values) - 1, pa.int32())
    )
    return pa.concat_arrays([parts.values, odd]).take(pc.if_else(is_odd, among_odd, places))


def as_address(origin: str) -> str:
    return origin[2:] if origin.startswith(AS_WRITTEN) else f"http://{origin}"
