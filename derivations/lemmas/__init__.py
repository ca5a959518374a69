"""Standard lemmas of learning theory. Each is an attribute, for claims to cite: `lemmas.hoeffding.at(t="2*s")`."""

from verify import Claim, Section, Source, Text

from . import concentration, divergences, elementary, moments, samples, surrogates, tails

_TAILS, _SAMPLES, _MOMENTS = (
    {item.id: item for item in vars(module).values() if isinstance(item, Claim)} for module in (tails, samples, moments)
)
_SECTIONS = [
    elementary.section,
    concentration.section,
    divergences.section,
    surrogates.section,
    Section(
        "tails",
        "Tail bounds",
        [Text("Each holds for every distribution, and none rests on a textbook theorem."), *_TAILS.values()],
    ),
    Section(
        "samples",
        "Independent draws and Rademacher complexities",
        [
            Text("Each holds for every distribution and every size of sample. A class is fixed before the sample."),
            *(claim for id, claim in _SAMPLES.items() if id not in _TAILS),
        ],
    ),
    Section(
        "moments",
        "Sums of independent draws",
        [claim for id, claim in _MOMENTS.items() if claim not in (concentration.rademacher, tails.sub_gaussian_tail)],
    ),
]
_BY_NAME = {item.id.replace("-", "_"): item for part in _SECTIONS for item in part.claims if isinstance(item, Claim)}

source = Source(
    "Standard lemmas of learning theory",
    id="lemmas",
    about="""Tail bounds and Rademacher bounds for every distribution, and the real inequalities on which they, regret
    bounds and surrogate risk bounds rest. Your own claims can cite any of them, by its id with underscores for
    dashes.""",
    claims=_SECTIONS,
)


def __getattr__(name: str) -> Claim:
    if name not in _BY_NAME:
        raise AttributeError(f"there is no lemma {name!r}; there are {', '.join(_BY_NAME)}")
    return _BY_NAME[name]


def __dir__() -> list[str]:
    return ["source", *_BY_NAME]
