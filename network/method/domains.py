"""What a host's name says: who registered it, whether a service hosts it, and its category."""

from functools import lru_cache

from publicsuffixlist import PSLFILE, PublicSuffixList

from . import rulebook

with open(PSLFILE, encoding="utf-8") as _file:  # noqa: PTH123
    _ICANN_RULES, _, _PRIVATE_RULES = _file.read().partition("// ===END ICANN DOMAINS===")

# Hosts are in Unicode here, so the lists need no punycode twins.
_ICANN = PublicSuffixList(_ICANN_RULES, accept_encoded_idn=False)
_HOSTING = PublicSuffixList(
    "\n".join([_PRIVATE_RULES, *rulebook.words("hosting")]),
    accept_unknown=False,
    accept_encoded_idn=False,
)
_CATEGORY_OF_LABEL = {
    label: category
    for category, labels in rulebook.ADDRESSES["categories"].items()
    for label in labels.split()
}
_RESERVED_ENDINGS = {"test", "example"}


def rules_text() -> str:
    return _ICANN_RULES + _PRIVATE_RULES


def hostname(host: str) -> str:
    return host.partition(":")[0]


def is_number(name: str) -> bool:
    """An IPv4 address: no other valid host ends in a number."""
    return name.rpartition(".")[2].isdigit()


def is_public_suffix(name: str) -> bool:
    return _ICANN.privatesuffix(name) is None


def has_known_ending(name: str) -> bool:
    """Tells `b.org` from `report.pdf`."""
    known = _ICANN.publicsuffix(name, accept_unknown=False) is not None
    return known or name.rpartition(".")[2] in _RESERVED_ENDINGS


@lru_cache(maxsize=50_000)
def registrable(host: str) -> str:
    """The domain that somebody registered: `wordpress.com` for `alice.wordpress.com`."""
    name = hostname(host)
    return name if is_number(name) else _ICANN.privatesuffix(name) or name


@lru_cache(maxsize=50_000)
def hosted_blog(host: str) -> str | None:
    """The customer's name under a hosting service, if the host has one."""
    return _HOSTING.privatesuffix(hostname(host))


def site(host: str) -> str:
    """The hosts of one owner: a hosted blog, or else a registrable domain."""
    return hosted_blog(host) or registrable(host)


def category(host: str) -> str:
    name = hostname(host)
    if special := rulebook.ADDRESSES["category_domains"].get(registrable(host)):
        return special
    *inner, top = (_ICANN.publicsuffix(name) or name).split(".")
    # Under a country, the labels before it decide: `.co` is Colombia, and `.co.uk` a company.
    labels = reversed(inner) if len(top) == 2 else [top]
    return next((_CATEGORY_OF_LABEL[x] for x in labels if x in _CATEGORY_OF_LABEL), "other")
