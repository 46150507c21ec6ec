"""The ranker's network as it ships in the package."""

import dataclasses
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

import numpy as np

from wsddb.errors import DataError
from wsddb.methods.ranker.network import Network

SHIPPED = Path(__file__).with_name("weights.npz")


def shipped_network(signals: Sequence[str]) -> Network:
    """`signals` names the inputs that the network will be given, in order."""
    with np.load(SHIPPED, allow_pickle=False) as stored:
        arrays = dict(stored)
    fitted = arrays.pop("signals").tolist()
    for given, expected in zip_longest(signals, fitted):
        if given != expected:
            raise DataError(
                f"The ranker's weights expect the signal '{expected}' where this code gives "
                f"'{given}'. Train them again."
            )
    return Network(**arrays)


def save_network(network: Network, signals: Sequence[str], path: Path) -> None:
    with path.open("wb") as file:
        np.savez(file, allow_pickle=False, signals=np.array(signals), **dataclasses.asdict(network))
