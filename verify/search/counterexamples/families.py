"""Seeded samples, from the families on which a bound between calibration metrics is likeliest to break."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement, product, repeat
from random import Random

from ...language.domains import Samples
from ...language.samples import Row, Sample
from ...language.tree import Node

Rows = list[Row]
Domains = tuple[tuple[str, Samples], ...]


def any_prediction(rng: Random) -> Fraction:
    steps = rng.choice((2, 4, 10, 100, 1000))
    return Fraction(rng.randint(0, steps), steps)


def _label(rng: Random, chance: Fraction | float = 0.5) -> int:
    return int(rng.random() < chance)


def _tiny(rng: Random) -> Rows:
    return [Row(any_prediction(rng), _label(rng)) for _ in range(rng.randint(1, 3))]


def _ties(rng: Random) -> Rows:
    atoms = [any_prediction(rng) for _ in range(rng.randint(1, 3))]
    counts = (Fraction(rng.choice((1, 1, 2, 3, 10, 100))) for _ in range(rng.randint(2, 6)))
    return [Row(rng.choice(atoms), _label(rng), count) for count in counts]


def _near_the_ends(rng: Random) -> Rows:
    offsets = (Fraction(rng.randint(0, 3), 10 ** rng.randint(1, 6)) for _ in range(rng.randint(1, 5)))
    return [Row(rng.choice((offset, 1 - offset)), _label(rng)) for offset in offsets]


def _one_class(rng: Random) -> Rows:
    label = _label(rng)
    return [Row(any_prediction(rng), label) for _ in range(rng.randint(1, 6))]


def _near_calibrated(rng: Random) -> Rows:
    rows = []
    for _ in range(rng.randint(1, 4)):
        ones, zeros = Fraction(rng.randint(1, 9)), Fraction(rng.randint(1, 9))
        v = ones / (ones + zeros) + Fraction(rng.randint(-9, 9), 10 ** rng.randint(2, 3))
        rows += [Row(v, 1, ones), Row(v, 0, zeros)]
    return rows


def _anti_calibrated(rng: Random) -> Rows:
    predictions = [any_prediction(rng) for _ in range(rng.randint(2, 8))]
    return [Row(v, _label(rng, 1 - v)) for v in predictions]


def _split_atom(rng: Random) -> Rows:
    """A calibrated atom whose ones and zeros are pulled apart, with its mean prediction kept."""
    ones, zeros = (Fraction(rng.choice((1, 1, 2, 3, 10, 100))) for _ in range(2))
    centre, pull = ones / (ones + zeros), Fraction(rng.randint(-2, 10), 10 ** rng.randint(1, 3))
    low, high = centre * (1 - pull), centre * (1 + pull * ones / zeros)
    return [Row(_clipped(low), 1, ones), Row(_clipped(high), 0, zeros)]


def _calibrated_model(rng: Random) -> Rows:
    predictions = [Fraction(rng.randint(1, 999), 1000) for _ in range(rng.choice((5, 10, 20)))]
    return [Row(v, _label(rng, v)) for v in predictions]


FAMILIES: dict[str, Callable[[Random], Rows]] = {
    "one to three points": _tiny,
    "ties": _ties,
    "at and near 0 and 1": _near_the_ends,
    "one class": _one_class,
    "near-calibrated": _near_calibrated,
    "anti-calibrated": _anti_calibrated,
    "a calibrated atom, split": _split_atom,
    "drawn from a calibrated model": _calibrated_model,
}


def smallest_samples() -> Iterator[Sample]:
    """Every sample of one or two points with predictions 0, 1/2 and 1."""
    rows = [Row(Fraction(halves, 2), label) for halves, label in product((1, 0, 2), (1, 0))]
    return (Sample(chosen) for size in (1, 2) for chosen in combinations_with_replacement(rows, size))


def grid_of(domains: Mapping[str, Samples]) -> Iterator[dict[str, tuple[Row, ...]]]:
    """Every choice of samples with predictions on a small grid, the fewest points first."""
    grid = [Fraction(v) for v in ("1/2", "0", "1", "1/4", "3/4", *(("1/3", "2/3") if len(domains) == 1 else ()))]

    def extended(chosen: dict[str, tuple[Row, ...]], size: int) -> Iterator[dict[str, tuple[Row, ...]]]:
        if len(chosen) == len(domains):
            yield chosen
            return
        name, domain = list(domains.items())[len(chosen)]
        atoms = [Row(v, y) for v in grid for y in (1, 0) if domain.kind != "interior_sample" or 0 < v < 1]
        old = chosen.get(domain.parent or "", ())
        options: Iterable[tuple[Row, ...]] = combinations_with_replacement(atoms, size)
        if domain.kind == "replace_one":
            options = ((*old[:index], atom, *old[index + 1 :]) for index in range(size) for atom in atoms)
        elif domain.kind == "same_labels":
            options = product(*([atom for atom in atoms if atom.label == row.label] for row in old))
        for rows in options:
            yield from extended(chosen | {name: rows}, size)

    return (chosen for size in range(1, 7) for chosen in extended({}, size)) if domains else iter(())


def samples_from(draws: Iterator[Rows], domains: Domains, most: float, rng: Random) -> dict[str, Node]:
    """A sample for each domain, of at most `most` points. Those that have no parent take their rows from the draws."""
    samples: dict[str, Sample] = {}
    has_replacement = any(domain.kind == "replace_one" for _, domain in domains)
    for name, domain in domains:
        if domain.parent:
            samples[name] = _relative_of(samples[domain.parent], domain, rng)
        else:
            sample = _fitted(next(draws), domain, most)
            samples[name] = _with_single_row(sample, rng) if has_replacement else sample
    return {name: sample.to_tree() for name, sample in samples.items()}


@lru_cache(maxsize=20_000)
def seeded_samples(family: str, seed: int, domains: Domains, most: float) -> dict[str, Node]:
    """With a generator of their own, so that every claim meets the same ones."""
    rng = Random(seed)
    return samples_from(map(FAMILIES[family], repeat(rng)), domains, most, rng)


def _fitted(rows: Rows, domain: Samples, most: float) -> Sample:
    if domain.kind == "interior_sample":
        inward = {Fraction(0): Fraction(1, 1000), Fraction(1): Fraction(999, 1000)}
        rows = [row._replace(prediction=inward.get(row.prediction, row.prediction)) for row in rows]
    if (size := Sample(tuple(rows)).size) > most:
        share = (int(most) - len(rows)) / size
        rows = [Row(v, y, Fraction(1 + math.floor(weight * share))) for v, y, weight in rows]
    return Sample(tuple(rows))


def _with_single_row(sample: Sample, rng: Random) -> Sample:
    """The same sample, in which one row has the count 1, so that it can be replaced."""
    rows = list(sample.rows)
    if all(row.weight > 1 for row in rows):
        row = rows.pop(rng.randrange(len(rows)))
        rows += [row._replace(weight=row.weight - 1), row._replace(weight=Fraction(1))]
    return Sample(tuple(rows))


def _relative_of(parent: Sample, domain: Samples, rng: Random) -> Sample:
    rows = list(parent.rows)
    if domain.kind == "same_labels":
        return Sample(tuple(_moved(row, rng) if rng.random() < 0.7 else row for row in rows))
    index = rng.choice([index for index, row in enumerate(rows) if row.weight == 1])
    rows[index] = Row(rng.choice((any_prediction(rng), rng.choice(rows).prediction)), _label(rng))
    return Sample(tuple(rows))


def _moved(row: Row, rng: Random) -> Row:
    v = row.prediction
    step = Fraction(rng.choice((-5, -2, -1, 1, 2, 5)), 10 ** rng.randint(1, 3))
    v = rng.choice((v + step, v + step, v / 10, 1 - (1 - v) / 10, any_prediction(rng)))
    return row._replace(prediction=_clipped(v).limit_denominator(10**8))


def _clipped(v: Fraction) -> Fraction:
    return min(max(v, Fraction(0)), Fraction(1))
