"""The distributions and the pairs of samples on which the bounds of Section 3 can be computed exactly."""

# A predictor that outputs 0 on the inputs labelled 1, which have the mass p, and v on the others.
TWO_ATOMS = {"D": "sample((0, 1, p), (v, 0, 1 - p))"}
ATOMS = {"p": "(0, 1)", "v": "[0, 1]"}
GAP = TWO_ATOMS | {"gap(S, T)": "abs(smce(S) - smce(T))"}
BOTH_SAMPLES = "for S in iid(D, n) for T in iid(D, n)"
MEAN_GAP = GAP | {"expected": f"mean(gap(S, T) {BOTH_SAMPLES})"}
DRAWS = ATOMS | {"n": "integers [1, oo)", "delta": "(0, 1)"}
# Small enough to search, and near the even mixtures, on which the gap varies most.
FEW_DRAWS = {"p": "[2/5, 3/5]", "v": "[0, 1/2]", "n": "integers [1, 8]", "delta": "[1/10, 1)"}
ONE_PREDICTOR = r"""The class holds one predictor, so each covering number is 1 and the Rademacher complexity is 0. The
distribution has two atoms. The left side is the probability that the bound fails."""


def chance_of(failure: str) -> str:
    return f"mean(1 if {failure} else 0 {BOTH_SAMPLES})"


def unit_interval(names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), "[0, 1]")


def labels(names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), "integers [0, 1]")


# Eq 60 for two points at the distance d: the most that a*w1 + b*w2 can be. The smaller of two opposed terms gains d.
PROGRAM = {"program(a, b, d)": "abs(a + b) + d*(abs(a) + abs(b) - abs(a + b))/2"}
TWO_POINTS = {"ce(v, y, u, z)": "smce(sample((v, y), (u, z)))"}
IN_CLOSED_FORM = PROGRAM | {"ce(v, y, u, z)": "program(y - v, z - u, abs(u - v))/2"}
AS_IN_EQ_60 = "Each smCE is written in the closed form that the claim eq-60 proves."

# Eq 146 for n = 2. S is (v1, y1), (v2, y2), and S' is (u1, z1), (u2, z2). The sign -1 swaps a pair between them.
SWAPS = TWO_POINTS | {
    "pick(sigma, kept, swapped)": "kept if sigma > 0 else swapped",
    "half(s1, s2, v1, v2, u1, u2)": "ce(pick(s1, v1, u1), pick(s1, y1, z1), pick(s2, v2, u2), pick(s2, y2, z2))",
    "X(s, v1, v2, u1, u2)": "half(s[0], s[1], v1, v2, u1, u2) - half(-s[0], -s[1], v1, v2, u1, u2)",
}
FOUR_LABELS = labels("y1 y2 z1 z2")
FOUR_POINTS = unit_interval("v1 v2 u1 u2") | FOUR_LABELS
SWAPPED = r"""Here $n = 2$. $S$ has the predictions $v$ and labels $y$, and $S'$ has $u$ and $z$. $X$ is the difference
of the two smCEs after the swaps that the signs ask for, as in Eq 146."""

FINITE_CLASS = {"K": "integers [1, oo)", "x": "vector(K)"}  # one number for each of K predictors
