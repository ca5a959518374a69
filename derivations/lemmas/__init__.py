"""Standard lemmas of learning theory. Each is an attribute, for claims to cite: `lemmas.hoeffding.at(t="2*s")`."""

from verify import Claim, Source

from . import concentration, divergences, elementary, surrogates

_SECTIONS = [elementary.section, concentration.section, divergences.section, surrogates.section]
_BY_NAME = {item.id.replace("-", "_"): item for part in _SECTIONS for item in part.claims if isinstance(item, Claim)}

source = Source(
    "Standard lemmas of learning theory",
    id="lemmas",
    about="""The real inequalities on which tail bounds, regret bounds and surrogate risk bounds rest. Your own claims
    can cite any of them, by its id with underscores for dashes.""",
    claims=_SECTIONS,
)


def __getattr__(name: str) -> Claim:
    if name not in _BY_NAME:
        raise AttributeError(f"there is no lemma {name!r}; there are {', '.join(_BY_NAME)}")
    return _BY_NAME[name]


def __dir__() -> list[str]:
    return ["source", *_BY_NAME]
