"""A radix sort. It takes linear time on any keys, and unlike NumPy's sorts can be called from a kernel."""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros

from ._compiling import Indices, Vector, inner_kernel

_FEW = 24  # runs up to this length are left to the insertion sort
_DIGIT_BITS = 12


@inner_kernel
def sort_together(keys: Indices, items: Vector, room: Vector) -> None:
    """Sorts the keys in place, and stably. `items` is empty, or has an entry for each key that moves with it.

    `room` has two rows, each at least as long as the keys, which are overwritten.
    """
    if len(keys) > _FEW:
        _sort_roughly(keys, items, room[0].view(np.int64), room[1])
    for i in range(1, len(keys)):
        key, place = keys[i], i
        if keys[i - 1] <= key:
            continue
        item = items[i] if len(items) else 0.0
        while place and keys[place - 1] > key:
            keys[place] = keys[place - 1]
            if len(items):
                items[place] = items[place - 1]
            place -= 1
        keys[place] = key
        if len(items):
            items[place] = item


@inner_kernel
def _sort_roughly(keys: Indices, items: Vector, moved_keys: Indices, moved_items: Vector) -> None:
    """Splits each long run by the leading bits in which its keys differ."""
    places, runs = np.empty(1 << _DIGIT_BITS, np.int64), np.empty(2 * len(keys) // _FEW, np.int64)
    runs[0], runs[1], waiting = 0, len(keys), 2
    while waiting:
        waiting -= 2
        start, end = runs[waiting], runs[waiting + 1]
        run = keys[start:end]
        low = high = run[0]
        for i in range(len(run)):
            low, high = min(low, run[i]), max(high, run[i])
        if low == high:
            continue
        # A difference of keys may wrap around, which the mask undoes.
        bits = min(_DIGIT_BITS, 64 - leading_zeros(len(run)))
        shift, mask = max(64 - leading_zeros(high - low) - bits, 0), (1 << bits) - 1
        for digit in range(mask + 1):
            places[digit] = 0
        for i in range(len(run)):
            places[(run[i] - low) >> shift & mask] += 1
        place = 0
        for digit in range(mask + 1):
            count, places[digit] = places[digit], place
            if count > _FEW:
                runs[waiting], runs[waiting + 1] = start + place, start + place + count
                waiting += 2
            place += count
        for i in range(len(run)):
            digit = (run[i] - low) >> shift & mask
            place = places[digit]
            places[digit], moved_keys[place] = place + 1, run[i]
            if len(items):
                moved_items[place] = items[start + i]
        for i in range(len(run)):
            run[i] = moved_keys[i]
        if len(items):
            for i in range(len(run)):
                items[start + i] = moved_items[i]
