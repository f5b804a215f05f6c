"""Exact maximal frequent itemsets.

Samples and itemsets are rows with an item, or -1, per gene. A set of samples is a row of 64-bit words:
`holders[item]` has the samples with that item, and an itemset's cover those with all of its items.
"""

from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import intrinsic, register_jitable

from exprbench.arrays import Ints

_MAX_CELLS = 2**26  # itemsets times genes: 256 MB
_STEPS_PER_ITEMSET = 20_000  # ends a search that meets mostly dead ends


def maximal_itemsets(samples: Ints, min_count: int, budget: int) -> Ints | None:
    """Return the non-empty maximal itemsets that `min_count` samples hold, or None beyond the budget."""
    holders = _holders(samples)
    budget = min(budget, max(_MAX_CELLS // samples.shape[1], len(samples)))
    covers = np.empty((budget + 1, holders.shape[1]), dtype=np.int64)
    if min_count <= 2:
        found = _intersect_samples(samples, holders, min_count, covers)
    else:
        frequent = np.bincount(samples[samples >= 0], minlength=len(holders)) >= min_count
        max_depth, max_steps = min(samples.shape), _STEPS_PER_ITEMSET * max(budget, 1000)
        found = _search(holders[frequent], len(samples), min_count, max_depth, max_steps, covers)
    if found > budget:
        return None
    return _shared_items(samples, holders, covers[:found])


def count_holders(itemsets: Ints, samples: Ints) -> Ints:
    """Return how many of the samples hold all of each non-empty itemset."""
    return _count_holders(itemsets, _holders(samples, itemsets.max(initial=0)))


def _holders(samples: Ints, last_item: int = 0) -> Ints:
    holders = np.zeros((samples.max(initial=last_item) + 1, len(samples) // 64 + 1), dtype=np.int64)
    _fill_holders(samples, holders)
    return holders


def _count_bits(typing_context: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, words: builder.ctpop(words[0])


_popcount: Any = intrinsic(_count_bits)  # one processor instruction


@njit(cache=True)
def _fill_holders(samples: Ints, holders: Ints) -> None:
    for sample in range(len(samples)):
        for item in samples[sample]:
            if item >= 0:
                holders[item, sample // 64] |= 1 << (sample % 64)


@register_jitable  # under njit, an argument that starts as 0 would compile it twice
def _overlap(sets: Ints, row: int, others: Ints, other_row: int) -> int:
    count = _popcount(sets[row, 0] & others[other_row, 0])
    for word in range(1, sets.shape[1]):
        count += _popcount(sets[row, word] & others[other_row, word])
    return count


@register_jitable
def _intersect(target: Ints, target_row: int, sets: Ints, row: int, others: Ints, other_row: int) -> None:
    for word in range(sets.shape[1]):
        target[target_row, word] = sets[row, word] & others[other_row, word]


@register_jitable
def _fill(sets: Ints, row: int, n_samples: int) -> None:
    for word in range(sets.shape[1]):
        sets[row, word] = -1 if word < n_samples // 64 else (1 << (n_samples % 64)) - 1


@register_jitable
def _members(sets: Ints, row: int, members: Ints) -> int:
    """List as many of a set's samples as `members` has room for, and return how many that is."""
    count = 0
    for word in range(sets.shape[1]):
        bits = sets[row, word]
        while bits and count < len(members):
            members[count] = 64 * word + _popcount(~bits & (bits - 1))
            bits &= bits - 1
            count += 1
    return count


@njit(cache=True)
def _count_holders(itemsets: Ints, holders: Ints) -> Ints:
    counts = np.zeros(len(itemsets), dtype=np.int64)
    for itemset in range(len(itemsets)):
        for word in range(holders.shape[1]):
            bits = -1
            for gene in range(itemsets.shape[1]):
                if itemsets[itemset, gene] >= 0:
                    bits &= holders[itemsets[itemset, gene], word]
            counts[itemset] += _popcount(bits)
    return counts


@njit(cache=True)
def _shared_items(samples: Ints, holders: Ints, covers: Ints) -> Ints:
    """Return the items that all samples of each cover hold, unless there are none."""
    itemsets = np.empty((len(covers), samples.shape[1]), dtype=np.int32)
    first = np.zeros(1, dtype=np.int64)
    kept = 0
    for row in range(len(covers)):
        _members(covers, row, first)
        largest = -1
        for gene in range(samples.shape[1]):
            item, lacking = samples[first[0], gene], 0
            for word in range(covers.shape[1]):
                lacking |= covers[row, word] & ~holders[max(item, 0), word]
            item |= -(lacking != 0)  # -1 without a branch, which would be unpredictable
            itemsets[kept, gene] = item
            largest = max(largest, item)
        kept += largest >= 0
    return itemsets[:kept]


@njit(cache=True)
def _intersect_samples(samples: Ints, holders: Ints, min_count: int, covers: Ints) -> int:
    """For a count of 1 or 2, try the items of each sample, or those shared by each pair."""
    n_samples, n_genes = samples.shape
    members = np.empty(n_samples, dtype=np.int64)
    found = 0
    for first in range(n_samples):
        for last in range(first + min_count - 1, n_samples if min_count == 2 else first + 1):
            _fill(covers, found, n_samples)
            for gene in range(n_genes):
                if samples[first, gene] == samples[last, gene] >= 0:
                    _intersect(covers, found, covers, found, holders, samples[first, gene])
            size = _members(covers, found, members)
            # Every choice of samples from one cover could lead here; only the earliest counts.
            maximal = members[0] == first and members[min_count - 1] == last
            member = 0
            while maximal and min_count < size and member < size:
                for item in samples[members[member]]:
                    if item >= 0 and min_count <= _overlap(covers, found, holders, item) < size:
                        maximal = False
                        break
                member += 1
            found += maximal
            if found == len(covers):
                return found
    return found


@njit(cache=True)
def _search(
    holders: Ints, n_samples: int, min_count: int, max_depth: int, max_steps: int, covers: Ints
) -> int:
    """Search depth first, rarest item first, with MAFIA's two shortcuts.

    A node lists the items that are frequent in its cover, but not in all of it: first those whose
    branches are done, then the candidates. A set is maximal when no done item extends it, so no
    comparison with the earlier results is needed.
    """
    n_items = len(holders)
    path = np.empty((max_depth + 3, holders.shape[1]), dtype=np.int64)  # the cover at each depth
    items = np.empty((max_depth + 2) * n_items, dtype=np.int64)  # the nodes' lists, end to end
    starts = np.zeros(max_depth + 4, dtype=np.int64)
    cursors = np.zeros(max_depth + 3, dtype=np.int64)  # each node's next candidate
    counts = np.empty(n_items, dtype=np.int64)
    for item in range(n_items):
        items[item] = item
    starts[1] = n_items
    found, steps, depth, chosen = 0, 0, 1, -1
    _fill(path, depth, n_samples)
    if n_samples < min_count:
        return found

    while True:
        # Narrow the parent's list to this node. Items that the whole cover holds just join the set.
        size, end, repeated = _overlap(path, depth, path, depth), starts[depth], False
        steps += (starts[depth] - starts[depth - 1]) * holders.shape[1]
        for position in range(starts[depth - 1], chosen):
            count = _overlap(path, depth, holders, items[position])
            if count == size:
                repeated = True
                break
            items[end] = items[position]
            end += count >= min_count
        if not repeated:
            first_candidate = end
            for position in range(chosen + 1, starts[depth]):
                count = _overlap(path, depth, holders, items[position])
                if min_count <= count < size:
                    slot = end
                    while slot > first_candidate and counts[slot - first_candidate - 1] > count:
                        items[slot] = items[slot - 1]
                        counts[slot - first_candidate] = counts[slot - first_candidate - 1]
                        slot -= 1
                    items[slot], counts[slot - first_candidate] = items[position], count
                    steps += end - slot
                    end += 1
                    if steps > max_steps:
                        return len(covers)

            # If all candidates together are frequent, their set is the only one to consider below here.
            _intersect(covers, found, path, depth, path, depth)
            together = size
            for position in range(first_candidate, end):
                together = _overlap(covers, found, holders, items[position])
                if together < min_count:
                    break
                _intersect(covers, found, covers, found, holders, items[position])
            if together < min_count:
                cursors[depth], starts[depth + 1] = first_candidate, end
                depth += 1
            else:
                position = starts[depth]
                while (
                    position < first_candidate
                    and _overlap(covers, found, holders, items[position]) < min_count
                ):
                    position += 1
                found += position == first_candidate
        if found == len(covers) or steps > max_steps:
            return len(covers)

        while depth > 1 and cursors[depth - 1] == starts[depth]:
            depth -= 1
        if depth == 1:
            return found
        chosen = cursors[depth - 1]
        cursors[depth - 1] += 1
        _intersect(path, depth, path, depth - 1, holders, items[chosen])
