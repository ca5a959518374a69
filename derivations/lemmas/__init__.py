"""Standard lemmas of learning theory. Each is an attribute, for claims to cite: `lemmas.hoeffding.at(t="2*s")`."""

from types import ModuleType

from verify import Claim, Section, Source, Text

from . import concentration, divergences, elementary, moments, samples, surrogates, tails


def _own(module: ModuleType, *earlier: ModuleType) -> list[Claim]:
    """Its claims, less those that it imports to cite."""
    cited = {id(item) for other in (concentration, *earlier) for item in vars(other).values()}
    return [item for item in vars(module).values() if isinstance(item, Claim) and id(item) not in cited]


_SECTIONS = [
    elementary.section,
    concentration.section,
    divergences.section,
    surrogates.section,
    Section(
        "tails",
        "Tail bounds",
        [Text("Each holds for every distribution, and none rests on a textbook theorem."), *_own(tails)],
    ),
    Section(
        "samples",
        "Independent draws and Rademacher complexities",
        [
            Text("Each holds for every distribution and every size of sample. A class is fixed before the sample."),
            *_own(samples, tails),
        ],
    ),
    Section(
        "moments",
        "Sums of independent draws",
        _own(moments, tails),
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
