"""The predictions of one bin, under any distribution: the repair of Eq 54, and Eq 48 within that bin."""

from verify import Claim

# P is the law of the prediction within the bin, and m(v) the mean label at the prediction v.
BIN = {"P": "distribution([0, 1])", "m": "function([0, 1], [0, 1])", "L": "[0, oo)"}
LIPSCHITZ = 'all(abs(m(a) - m(b)) <= L*abs(a - b) for a in "[0, 1]" for b in "[0, 1]")'
MEANS = {"label": "mean(m(v) for v in P)", "centre": "mean(v for v in P)", "spread": "mean(abs(v - centre) for v in P)"}
THE_BIN = """$P$ is the law of the prediction within one bin, and $m(v)$ the mean label at the prediction $v$. The
printed line is the mean of this over the bins."""

eq_54_repair = Claim(
    "eq-54-repair",
    "mean(abs(m(v) - label) for v in P) <= 2*L*spread",
    vars=BIN,
    assume=[LIPSCHITZ],
    where=MEANS,
    steps=[
        "0 <= centre <= 1",
        "all(abs(m(v) - m(centre)) <= L*abs(v - centre) for v in P)",
        "label - m(centre) <= L*spread",
        "m(centre) - label <= L*spread",
        "all(abs(m(v) - label) <= L*abs(v - centre) + L*spread for v in P)",
        "mean(abs(m(v) - label) for v in P) <= mean(L*abs(v - centre) + L*spread for v in P)",
        "mean(L*abs(v - centre) + L*spread for v in P) == 2*L*spread",
    ],
    title="In each bin, it spreads at most 2L times as much",
    scope="step",
    argued=THE_BIN,
)
eq_48_one_bin = Claim(
    "eq-48-one-bin",
    "mean(abs(m(v) - v) for v in P) <= abs(label - centre) + (1 + L)*width",
    vars={"low": "[0, 1]", "high": "[low, 1]"} | BIN | {"P": "distribution([low, high])"},
    assume=[LIPSCHITZ],
    where=MEANS | {"width": "high - low"},
    steps=[
        "all(L*abs(v - u) <= L*width for v in P for u in P)",
        "all(m(v) - m(u) <= L*width for v in P for u in P)",
        "all(m(v) - label <= L*width for v in P)",
        "all(label - m(v) <= L*width for v in P)",
        "low <= centre <= high",
        "all(m(v) - v <= label - centre + (1 + L)*width for v in P)",
        "all(v - m(v) <= centre - label + (1 + L)*width for v in P)",
        "all(abs(m(v) - v) <= abs(label - centre) + (1 + L)*width for v in P)",
    ],
    title="Eq 48 holds within each bin, of any width, for every distribution",
    scope="step",
    argued=THE_BIN,
)
