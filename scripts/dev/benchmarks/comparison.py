"""One piece of work, done by exprbench and by its peers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from benchmarks.external import NotInstalled
from benchmarks.measure import fastest, print_row


def relative_error(ours: Any, theirs: Any) -> float:
    """Return the largest difference, as a share of the largest value."""
    return float(np.abs(np.ravel(ours) - np.ravel(theirs)).max() / np.abs(theirs).max())


def share_unequal(ours: Any, theirs: Any) -> float:
    return float(np.mean(ours != theirs))


class Peer(NamedTuple):
    timed: Callable[[], tuple[float, Any]]  # returns CPU seconds and a result like ours
    tolerance: float = 1e-6
    difference: Callable[[Any, Any], float] = relative_error

    @classmethod
    def here(cls, work: Callable[[], Any], tolerance: float = 1e-6) -> "Peer":
        """A peer that runs in this process."""
        return cls(lambda: fastest(work), tolerance)


@dataclass(frozen=True)
class Comparison:
    title: str
    ours: Callable[[], Any]
    peers: Mapping[str, Peer] = field(default_factory=dict)

    def run(self) -> bool:
        """Print a row for each peer, and say whether all the results agree."""
        self.ours()  # compile or load the kernels
        seconds, ours = fastest(self.ours)
        if not self.peers:
            print_row(self.title, seconds, "", "", "", "")
        agree = True
        for name, peer in self.peers.items():
            try:
                peer_seconds, theirs = peer.timed()
            except (NotInstalled, ModuleNotFoundError):
                print_row(self.title, seconds, name, "skipped: not installed", "", "")
                continue
            difference = peer.difference(ours, theirs)
            verdict = f"{difference:.1g}" + ("" if difference <= peer.tolerance else " DISAGREES")
            agree &= difference <= peer.tolerance
            print_row(self.title, seconds, name, peer_seconds, peer_seconds / seconds, verdict)
        return agree
