"""Link distances between many synsets at once, met in the middle."""

import numpy as np
from scipy.sparse import csr_array

from wsddb.arrays import Array, offsets
from wsddb.db.links import neighbourhoods
from wsddb.db.store import Store

# A synset d links away weighs 2 ** (-18 d). WordNet has under 2 ** 17 synsets, so a sum of
# products of such weights still shows the smallest sum of distances in its exponent.
_BITS = 18
_ORIGINS_AT_ONCE = 2000
_REMEMBERED = 12_000_000  # neighbours


class Distances:
    """The database walks half of `depth` from each synset; a sparse product joins the halves."""

    def __init__(self, store: Store, synsets: int, depth: int, kinds: int) -> None:
        self._store, self._synsets, self._depth, self._kinds = store, synsets, depth, kinds
        self._known: dict[int, tuple[Array, Array]] = {}
        self._size = 0

    def around(self, synsets: Array) -> dict[int, tuple[Array, Array]]:
        """The neighbourhoods of at least these synsets: their members, and each one's weight."""
        if self._size > _REMEMBERED:
            self._known, self._size = {}, 0
        known = self._known  # stays whole even if another thread starts afresh
        unseen = [synset for synset in np.unique(synsets).tolist() if synset not in known]
        for first in range(0, len(unseen), _ORIGINS_AT_ONCE):
            origins = unseen[first : first + _ORIGINS_AT_ONCE]
            with self._store.reading() as connection:
                radius = (self._depth + 1) // 2
                origin, member, distance = neighbourhoods(connection, origins, radius, self._kinds)
            member, weight = member.astype(np.int32), np.exp2(-_BITS * distance, dtype=np.float32)
            bounds = [*np.searchsorted(origin, origins).tolist(), len(origin)]
            for synset, start, end in zip(origins, bounds, bounds[1:], strict=False):
                known[synset] = member[start:end], weight[start:end]
            self._size += len(member)
        return known

    def between(self, synsets: Array) -> csr_array:
        """1 / link distance for each pair within the depth. A synset is at 1 from itself."""
        known = self.around(synsets)
        members, weights = zip(*(known[synset] for synset in synsets.tolist()), strict=True)
        parts = (np.concatenate(weights), np.concatenate(members), offsets(list(map(len, members))))
        far = csr_array(parts, shape=(len(synsets), self._synsets))
        near = far.copy()
        near.data[near.data < 2.0 ** (-_BITS * (self._depth // 2))] = 0
        near.eliminate_zeros()
        joined = far @ near.T
        distance = (_BITS - np.frexp(joined.data)[1]) // _BITS
        joined.data = 1 / np.maximum(distance, 1)
        return joined

    def path(self, source: int, target: int) -> list[int]:
        """One shortest chain of synsets from the source to a target within the depth."""
        if source == target:
            return [source]
        known = self.around(np.array([source, target]))
        (here, to_here), (there, to_there) = known[source], known[target]
        common, left, right = np.intersect1d(here, there, return_indices=True)
        weight = to_here[left].astype(float) * to_there[right]
        steps = [
            int(each) for each in common[weight == weight.max()] if each not in {source, target}
        ]
        if not steps:
            return [source, target]
        return self.path(source, steps[0])[:-1] + self.path(steps[0], target)
