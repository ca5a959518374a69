from verify import Claim, Experiment, Source, Text, lemmas

SAMPLE, CLASSES = {"S": "sample"}, {"K": "integers [1, oo)", "p": "simplex(K)", "q": "simplex(K)"}
CUTOFF = {"cutoff(S)": "max(mean((y - v)*h(v) for v, y in S) for h in intervals())"}
ROWS = "sample((0, 1), (1/2, 0), (3/4, 1))"

source = Source(
    "The rules and fields that version 1 gained after its first release",
    claims=[
        Text("A definition.", kind="definition", covers=["eq-1"]),
        Claim("anchor", "atan(x) < pi/2", uses=["eq-1"], covers=["eq-2"]),
        Claim("concave", "sin(x) >= 2*x/pi", {"x": "[0, pi/2]"}),
        Claim("change", "log(x/y) <= x/y - 1", {"x": "(0, oo)", "y": "(0, oo)"}, hints={"substitution": {"t": "x/y"}}),
        Claim("periodic", "sin(x) + sin(2*x) <= 1.8"),
        Claim("induction", "factorial(n) >= 2**(n - 1)", {"n": "integers [1, oo)"}),
        Claim("lemma", "log(1 + y**2) <= y**2", hints={"lemmas": [lemmas.log_bounds.at(x="y**2")]}),
        Claim("averages", "abs(smce(S) - smce(T)) <= 2/size(S)", SAMPLE | {"T": "replace_one(S)"}),
        Claim("termwise", "sum(p[i]*log(p[i]/q[i]) for i in range(K)) >= 0", CLASSES),
        Claim("lengths", "max(z) - min(z) >= abs(z[0] - z[1])", {"z": "vector(2)"}),
        Claim("values", f"lower_dce({ROWS}) + int_ce({ROWS}) + cutoff({ROWS}) <= 0", where=CUTOFF, expect="refuted"),
        Claim("refuted", "sum(p[i]**2 for i in range(3)) <= 1/2", {"p": "simplex(3)"}, expect="refuted"),
        Claim(
            "types",
            "mean(1 if smce(T) > 1/4 else 0 for T in iid(sample((1/2, 0), (1/2, 1)), 40)) <= 10**-15",
            expect="refuted",
            hints={"types": [[40, 0]]},
        ),
        Experiment("experiment", lambda seed, effort: effort != "", title="T"),
    ],
    id="stored",
    numbered=["eq-1..2"],
)
