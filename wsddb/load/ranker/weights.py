"""The ranker's network as it ships in the package."""

import dataclasses
from pathlib import Path

import numpy as np

from wsddb.methods.ranker.network import Network

SHIPPED = Path(__file__).with_name("weights.npz")


def shipped_network() -> Network:
    with np.load(SHIPPED, allow_pickle=False) as arrays:
        return Network(**arrays)


def save_network(network: Network, path: Path) -> None:
    with path.open("wb") as file:
        np.savez(file, allow_pickle=False, **dataclasses.asdict(network))
