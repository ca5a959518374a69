from verify import Claim, Source

source = Source(
    "Stored with fingerprints",
    [
        Claim("anchor", "1 + x <= exp(x)"),
        Claim("refuted", "x**2 <= x", expect="refuted"),
        Claim("undecided", "diff(abs(x), x) <= 1", {"x": "[0, 0]"}, expect="unknown"),
    ],
)
