from verify import Claim, Section, Text

COINS = {"p": "(0, 1)", "q": "(0, 1)"}
KL = {"kl(p, q)": "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q))"}
ENTROPY = {"H(p)": "-p*log(p) - (1 - p)*log(1 - p)"}

pinsker = Claim("pinsker", "2*(p - q)**2 <= kl(p, q)", COINS, where=KL, title="Pinsker's inequality")
refined_pinsker = Claim(
    "refined-pinsker",
    "(q - p)**2/(2*q) <= kl(p, q)",
    {"p": "(0, 1)", "q": "[p, 1)"},
    where=KL,
    title="Pinsker's inequality for small probabilities",
)
kl_chi_square = Claim(
    "kl-chi-square", "kl(p, q) <= (p - q)**2/(q*(1 - q))", COINS, where=KL, title="KL is at most chi-square"
)
donsker_varadhan = Claim(
    "donsker-varadhan",
    "p*t - log(1 - q + q*exp(t)) <= kl(p, q)",
    COINS,
    where=KL,
    title="Donsker and Varadhan's change of measure",
)
log_sum = Claim(
    "log-sum",
    "(a + b)*log((a + b)/(c + d)) <= a*log(a/c) + b*log(b/d)",
    dict.fromkeys("abcd", "(0, oo)"),
    title="The log-sum inequality",
)
entropy_bounds = Claim(
    "entropy-bounds",
    "2*log(2)*min(p, 1 - p) <= H(p) <= log(2)",
    {"p": "(0, 1)"},
    where=ENTROPY,
    title="The binary entropy lies between a tent and log 2",
)

section = Section(
    "divergences",
    "Divergences",
    [
        Text("Each is about two coins, with means $p$ and $q$. Logarithms are natural."),
        *(pinsker, refined_pinsker, kl_chi_square, donsker_varadhan, log_sum, entropy_bounds),
    ],
)
