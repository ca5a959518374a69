from verify import Claim, Experiment, Outcome, Section, Source, Text

source = Source(
    "Every rule and every field of version 1",
    claims=[
        Text("Loose text, with $x$.", title="A heading"),
        Claim("anchor", "log(1 + x) <= x", {"x": "(-1, oo)"}, hints={"anchor": {"x": "0"}}),
        Claim("increasing", "sqrt(x*y) <= m(x, y)", assume=["x >= 0", "y >= 0"], where={"m(a, b)": "(a + b)/2"}),
        Claim("rewrite", "(1 + u)*log(1 + u) >= u + u**2/(2 + 2*u/3)", {"u": "[0, oo)"}, timeout=60),
        Claim("substitute", "x*y <= 1/4", assume=["x + y == 1"], title="T", about="A", argued="B", printed="y"),
        Claim("integers", "y**2 == y", {"y": "integers [0, 1]"}),
        Section(
            "errata",
            "Errata",
            [
                Claim("refuted", "x**2 <= x", {"x": "[0, 2]"}, expect="refuted", repair="x**2 <= 2*x"),
                Claim("undefined", "log(x) <= x", expect="undefined", hints={"counterexample": {"x": "-1"}}),
                Claim("metrics", "dual_pgap(S) <= smce(S)", {"S": "sample"}, expect="refuted", timeout=20),
                Experiment("experiment", lambda: Outcome(True, "A summary.", table=[["n"], [1]]), title="T"),
            ],
        ),
    ],
    id="stored",
    about="Words.",
)
