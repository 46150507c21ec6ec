"""WordNet's relation types."""

from collections.abc import Iterable

from wsddb.errors import InputError

BY_POINTER = {
    "@": "hypernym",
    "~": "hyponym",
    "@i": "instance_hypernym",
    "~i": "instance_hyponym",
    "#m": "member_holonym",
    "%m": "member_meronym",
    "#s": "substance_holonym",
    "%s": "substance_meronym",
    "#p": "part_holonym",
    "%p": "part_meronym",
    ";c": "topic_domain",
    "-c": "topic_member",
    ";r": "region_domain",
    "-r": "region_member",
    ";u": "usage_domain",
    "-u": "usage_member",
    "!": "antonym",
    "=": "attribute",
    "+": "derivation",
    "*": "entailment",
    ">": "cause",
    "^": "also_see",
    "$": "verb_group",
    "&": "similar_to",
    "<": "participle",
    "\\": "pertainym",
}

# The order is part of the stored format: it numbers the bits of `links.kinds`.
KINDS = tuple(BY_POINTER.values())


def mask(kinds: Iterable[str]) -> int:
    """The bits of `links.kinds` for these relation types."""
    wanted = set(kinds)
    if unknown := sorted(wanted - set(KINDS)):
        raise InputError(f"There is no relation '{unknown[0]}'. Choose from: {', '.join(KINDS)}.")
    return sum(1 << KINDS.index(kind) for kind in wanted)
