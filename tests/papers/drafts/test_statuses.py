"""A true line or a definition is never wrong, and a slip is never checked."""

import pytest

import verify

pytestmark = pytest.mark.slow

SQUARE = r"\[ x^2 \le x \]"  # true just on [0, 1]
PRODUCT_RULE = r"\[ \mathbb{E}[e^{t \sum_{i=1}^n X_i}] = \prod_{i=1}^n \mathbb{E}[e^{t X_i}] \]"
ANY = r"Let $x \in \mathbb{R}$. "
LISTED = r"Let $A = (a_1, \dots, a_n)$ and $B = (b_1, \dots, b_n)$ be probability vectors. "
GAP = LISTED + r"Define \[ G^2(A, B) = \sum_{j=1}^n (a_j - 2b_j) . \] "
AMBIGUOUS = r"Let $a > 1$ and $b > 0$. Choose $c = \ln a/b$. Then "


def lemma(statement, proof=""):
    return rf"\begin{{lemma}} {statement} \end{{lemma}}" + (rf"\begin{{proof}} {proof} \end{{proof}}" if proof else "")


CASES = {
    # where a condition stands
    "before": (rf"Let $0 \le x \le 1$. Then {SQUARE}", "checked"),
    "after": (rf"We have {SQUARE} where $x \in (0, 1)$.", "checked"),
    "in words": (rf"Take $x$ between $0$ and $1$, so {SQUARE}", "checked"),
    "in the display": (r"\[ x^2 \le x \quad \forall x \in [0, 1] \]", "checked"),
    "beside the display": (r"Let $x > 0$. \[ x^2 \le x, \qquad x \le 1 \]", "checked"),
    "in a note": (r"Let $x > 0$. \[ x^2 \overset{x \le 1}{\le} x \]", "checked"),
    "in a tag": (r"Let $x > 0$. \[ x^2 \le x \tag{since $x \le 1$} \]", "checked"),
    "in a comment": (f"% verify: x \\in (0, 1)\n{SQUARE}", "checked"),
    "a comment in a lemma": (lemma(f"\n% verify: x \\in (0, 1)\n\nWe have\n\n\n{SQUARE}"), "checked"),
    "a skip": (f"{ANY}\n% verify: skip\n{SQUARE} Also {SQUARE}", "skipped wrong"),
    "a skipped lemma": (f"% verify: skip\n{lemma(ANY + SQUARE, SQUARE)} {ANY} {SQUARE}", "skipped skipped wrong"),
    # how long it lasts
    "into the proof": (lemma(r"If $x \in [0, 1]$ then $x^3 \le x$.", SQUARE), "checked checked"),
    "not past the proof": (ANY + lemma(r"If $0 < x < 1$ then $x^3 \le x$.", "Clear.") + lemma(SQUARE), "checked wrong"),
    "until declared again": (rf"Let $x \in [0, 1]$. {SQUARE} Now let $x > 0$. Then {SQUARE}", "checked wrong"),
    "narrowed": (rf"Let $x > 0$. Suppose that $x \le 1$. Then {SQUARE}", "checked"),
    "a deferred proof": (
        lemma(r"\label{a} For $x \in [0, 1]$, $x^3 \le x$.") + lemma("For $x > 2$, $x > 1$.")
        + rf"\begin{{proof}}[Proof of Lemma \ref{{a}}] {SQUARE} \end{{proof}}",
        "checked checked checked",
    ),
    "cases": (lemma("Let $x > 0$.", rf"If $x \le 1$, then {SQUARE} If $x > 1$, then {SQUARE}"), "checked wrong"),
    "a base case": (lemma("Let $x > 0$.", rf"For $x = 1$ both sides agree. We have {SQUARE}"), "wrong"),
    "a case of equality": (rf"{ANY} We have {SQUARE} with equality if $x = 1$.", "wrong"),
    "a note on one link": (r"Let $x > 0$. \[ x^3 \overset{x \le 1}{\le} x^2 \le x \]", "checked open"),
    # what is not read
    "an undeclared symbol": (SQUARE, "doubtful"),
    "a condition in words": (rf"Let $x > 0$ be small. Then {SQUARE}", "doubtful"),
    "a hedge": (rf"Let $x > 0$. Without loss of generality, {SQUARE}", "doubtful"),
    "a supposition in words": (rf"Let $x > 0$. Assume the data are separable. Then {SQUARE}", "doubtful"),
    "an unread set": (rf"Let $x \in K$. Then {SQUARE}", "doubtful"),
    "an unread formula": (rf"Let $x > 0$ with $x \ll 1$. Then {SQUARE}", "doubtful"),
    "one of two conditions": (rf"{ANY} If $x = 1$ or $x = 0$, then {SQUARE}", "doubtful"),
    "a remark": (rf"Let $x > 0$. Since $x \le 1$, we get {SQUARE}", "open"),
    "a convention": (r"\[ \frac{a}{n + 1} \le \frac{a}{n} \]", "open"),
    "a count": (r"Let $n \ge 1$. Then \[ n^2 + 2 \ge 3n \]", "open"),
    "an opaque term": (r"\[ 2\|u\|_* + 1 \ge \|u\|_* + \|u\|_* \ge \|u\|_* \]", "checked skipped"),
    "an ambiguous line": (r"Let $n \ge 1$. Then \[ 1/n \le 1/2n + 1/2 \]", "checked"),
    "a line that is true one way": (r"Let $n \ge 2$. Then \[ 1/n \le 1/2n \]", "skipped"),
    "an opaque term under a sum": (r"Let $n \ge 1$. \[ \sum_{i=1}^n \|u_i\|_* = n \|u_i\|_* \]", "open"),
    "a mean of a product": (r"\[ \mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y] \]", "open"),
    # what is not claimed
    "a definition": (r"Let $x > 0$. \[ y = x + 1 \] Then \[ y > 1 \]", "assumed checked"),
    "a hypothesis": (rf"{ANY} Suppose that {SQUARE} Then \[ x \le 1 \]", "assumed checked"),
    "a choice": (rf"Choose $x > 0$ so that {SQUARE}", "assumed"),
    "a requirement": (rf"Let $x > 0$, where $x$ satisfies {SQUARE}", "assumed"),
    "a named condition": (rf"{ANY} We impose the following condition: {SQUARE}", "assumed"),
    "binary logarithms": (r"Logarithms are base 2. \[ \log 8 = 3 \]", "checked"),
    "another norm": (
        r"\[ \|u\|^2 = \langle u, u \rangle \] Now take an arbitrary norm. \[ 2\|u\|^2 = 2\langle u, u \rangle \]",
        "checked open",
    ),
    "a rewriting": (rf"{ANY} Let $g(x) = x^2 - 1$. We can write \[ g(x) = (x - 1)(x - 1) \]", "wrong"),
    "an invitation": (rf"{ANY} Let us expand \[ (x + 1)^2 = x^2 + x + 1 \]", "wrong"),
    "a goal": (rf"{ANY} It suffices to show that {SQUARE}", "wrong"),
    "a wish": (rf"{ANY} We need {SQUARE}", "assumed"),
    "a denial": (rf"{ANY} It is false that {SQUARE}", "open"),
    "an arrow": (r"\[ x \ge 2 \implies x^2 \ge 4 \]", "assumed checked"),
    "a solution": (r"Let $a > 0$. The optimum solves \[ 2at = 1, \] so \[ t = \frac{1}{2a}. \]", "assumed checked"),
    "a false solution": (r"Let $a > 0$. The optimum solves \[ 2at = 1, \] so \[ t = \frac{1}{a}. \]", "assumed wrong"),
    "a new definition": (r"Let $g(x) = x$. \section{B} \[ g(x) = 2x \] So \[ g(1) = 2 \]", "assumed checked"),
    # earlier lines
    "a slip is not used": (rf"{ANY} \[ (x + 1)^2 = x^2 + x + 1 \le x^2 + |x| + 1 \]", "wrong checked"),
    "a slip is reported once": (rf"{ANY} \[ (x + 1)^2 = x^2 + x + 1 \] So \[ (x + 1)^2 > 0 \]", "wrong doubtful"),
    "a lemma keeps its condition": (lemma(rf"Let $x \in [0, 1]$. {SQUARE}") + lemma(ANY + SQUARE), "checked wrong"),
    "a lemma at another value": (
        lemma(r"Let $f$ be convex, $f(0) \le 0$ and $t \in [0, 1]$. \[ f(t) \le t f(1) \]")
        + lemma(r"Let $f$ be convex and $f(0) \le 0$. \[ f(2) \le 2 f(1) \]"), "checked wrong"),
    "a bound that a sentence introduces": (
        r"The points $x_t \in \mathbb{R}$ satisfy $|x_t| \le R$. Then \[ x_t^2 \le R^2 \]", "checked"),
    "a condition after a description": (
        r"Let $a, b$ be positive numbers with $a + b = 1$. Then \[ ab \le 1/5 \]", "wrong"),
    "a bound in the negative": (rf"Let $x$ be positive and no larger than one. {SQUARE}", "checked"),
    "a property of something else": (r"Let $x$ be the logarithm of a positive number. \[ x > 0 \]", "open"),
    "a bound with a qualifier": (r"Let $x$ be at most $1$ times $y$. \[ x \le 1 \]", "open"),
    "a bound on a function's slope": (r"Let $f$ be convex, with slopes at most $1$. \[ f(0) \le 1 \]", "open"),
    "an average of numbers": (r"Let $x_1, \dots, x_n$ be numbers with mean $m$. \[ \mathbb{E}[x_1] = m \]", "open"),
    "a probability vector": (
        r"Let $p = (p_1, \dots, p_K)$ be a probability vector. \[ \sum_{i=1}^K 2p_i = 2 \]", "checked"),
    "a monotone sequence": (
        r"Let $(a_t)_{t \ge 1}$ be a non-increasing sequence. \[ a_{t+1} \le a_t \le a_{t+1} \]", "checked wrong"),
    "a least value": (r"Let $f^* = \inf_x f(x)$. Then \[ f(y) - f^* \ge 0 \]", "checked"),
    "a counter": (r"For $t = 1$ to $T$ we have \[ t^2 = t \]", "wrong"),
    "an endless list": (r"For $t = 0, 1, 2, \dots$ let $a_{t+1} = a_t/2$. So \[ a_{t+1}^2 = a_t^2/2 \]", "wrong"),
    "two independent variables": (
        r"Let $X$ and $Y$ be independent. \[ \mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y] \]", "checked"),
    "identically distributed": (
        r"Let $X_1, \dots, X_n$ be i.i.d. random variables in $[0, 1]$."
        r" \[ \mathbb{E}[X_1] = \mathbb{E}[X_2] = \mathbb{E}[X_2^2] \]", "checked wrong"),
    "a step size": (r"With step size $\eta$ we get \[ 1 \le 1 + \eta \]", "checked"),
    "a step size that may be 0": (r"With step size $\eta \ge 0$ we get \[ 1 < 1 + \eta \]", "wrong"),
    "a number of terms": (r"\[ \frac1n \sum_{i=1}^n 2 = 2 \]", "checked"),
    "a number of terms that may be 0": (r"Let $n \ge 0$. \[ \sum_{i=1}^n 2 \ge 2 \]", "wrong"),
    "an inline quantifier": (lemma(rf"Then $\forall x \in [0, 1]$, {SQUARE}"), "checked"),
    "an infimum": (r"Let $c \in \mathbb{R}$. \[ \inf_{x \in \mathbb{R}} (x^2 - 2cx) = -c^2 \]", "checked"),
    "a range for a section": (rf"Throughout this section $x \in (0, 2)$. We have {SQUARE}", "wrong"),
    "more words for a section": (rf"In this section small $x > 0$ are used. We have {SQUARE}", "doubtful"),
    "a slip after an ambiguous value": (AMBIGUOUS + r"\[ bc + \ln a = 3b \ln a \]", "doubtful"),
    "no slip after an ambiguous value": (AMBIGUOUS + r"\[ bc + \ln a = 2 \ln a \]", "open"),
    # names with an exponent, and listed vectors
    "a name with an exponent": (
        r"Let $x, y > 0$ and $\chi^2(x \| y) := (x - y)^2/y$. \[ \chi^2(2y \| y) = y = \chi^2(3y \| y) \]",
        "checked wrong"),
    "the square of a function": (r"Let $x > 0$ and $d(x, y) := x - y$. \[ d^2(x, 0) = 2x \]", "skipped"),
    "a function of listed vectors": (GAP + r"Then \[ G^2(B, A) \le -1 \]", "assumed checked"),
    "a slip in listed vectors": (
        LISTED + r"Let $F(A) := \sum_{j=1}^n a_j^2$. Then \[ F(B) \le 1/2 \]", "doubtful"),
    "a second formula for a function": (
        LISTED + r"Let $F(A) := \sum_{j=1}^n a_j^2$. Plainly \[ F(A) = 7 \]", "doubtful"),
    "listed vectors in another order": (
        LISTED + r"Let $F(A, B) := \sum_{j=1}^n a_j b_j^2$. Then \[ F(B, A) = \sum_{j=1}^n b_j a_j^2 \]", "checked"),
    "a vector that is not listed": (GAP + r"Then \[ G^2(A, C) = -1 \]", "assumed open"),
    "a vector of another length": (
        GAP + r"Let $C = (c_1, \dots, c_m)$ be a distribution. Then \[ G^2(C, C) = -1 \]", "assumed open"),
    "a vector that is declared again": (GAP + r"Let $B \in \mathbb{R}^n$. Then \[ G^2(A, B) = -1 \]", "assumed open"),
    "words on a listed vector": (LISTED + r"Suppose $A$ is uniform. Then \[ n a_1 \le 1 \]", "open"),
    "a formula on listed vectors": (LISTED + r"Suppose $\|A - B\| \le 0$. Then \[ a_1 \le b_1 \]", "open"),
    "a sum of some entries": (LISTED + r"Let $1 \le m \le n$. Then \[ \sum_{j=1}^m a_j = 1 \]", "open"),
    # sequences, functions and coins
    "a telescoping sum": (
        r"Let $u_t \in \mathbb{R}^d$, $T \ge 1$. \[ \sum_{t=1}^T (\|u_t\| - \|u_{t+1}\|) = \|u_1\| - \|u_{T+1}\|"
        r" = \|u_1\| - \|u_T\| \]", "checked wrong"),
    "independence": (rf"Let $X_1, \dots, X_n$ be independent, and $t > 0$. {PRODUCT_RULE}", "checked"),
    "no independence": (rf"Let $X_1, \dots, X_n$ be random variables, and $t > 0$. {PRODUCT_RULE}", "doubtful"),
    "an update": (r"Let $a_{t+1} = a_t/2$. Then \[ a_{t+1}^2 = a_t^2/4 \le a_t^2/8 \]", "checked wrong"),
    "a constant in an update": (
        r"Let $a_{t+1} = a_t + c$. Let $t \ge 1$ and $c = 1/t$. Then \[ a_{s+1} - a_s = 1/t \]", "checked"),
    "a first value": ("From $a_0 = 0$, let $a_{t+1} = a_t + 1$.\n\nThen \\[ a_1 = a_0 + 1 = 1 \\]", "checked checked"),
    "a first value before its update": (
        r"Starting from $a_1 = 0$, we play \[ a_{t+1} = a_t + 1 . \] Then \[ a_1^2 = a_1 \]",
        "assumed checked",
    ),
    "a first value after its update": (
        "Let $a_{t+1} = a_t/2$." + lemma(r"For any $a_0 > 0$, \[ a_1 \le a_0 \]"), "doubtful"),
    "a first value in words": (r"Starting at zero, let $a_{t+1} = a_t + 1$. Then \[ a_1^2 = a_1 \]", "doubtful"),
    "an earlier remark": (f"Let $x > 0$. Note that $x \\le 1$.\n\nSo {SQUARE}", "open"),
    "an induction hypothesis": (
        lemma("Let $a_k > 0$.", r"Suppose that $a_k \le 1$. Then \[ a_{k+1} \le 1 \]"), "wrong"),
    "a convex function": (
        r"Let $f$ be convex. For all $x, y \in \mathbb{R}$, \[ 2f(x) \le f(x - y) + f(x + y) \]", "checked"),
    "a coin": (
        r"Let $0 < p < 1$, $X \sim \mathrm{Ber}(p)$. \[ \mathrm{Var}(X) = p(1 - p) = p - p^3 \]", "checked wrong"),
}  # fmt: skip


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_a_line_gets_its_status(statuses, text, expected):
    assert statuses(text) == expected


@pytest.mark.parametrize(
    ("line", "repair"),
    [
        (r"(x - y)^2 = x^2 + 2xy + y^2", r"(x - y)^2 = x^2 - 2xy + y^2"),
        (r"(x + y)^2 = x^2 + 3xy + y^2", r"(x + y)^2 = x^2 + 2xy + y^2"),
        (r"x(x + y) = x + xy", r"x(x + y) = x^2 + xy"),
        (r"\sqrt{xy} \ge (x + y)/2", r"\sqrt{xy} \le (x + y)/2"),
        (r"x^2 \le x", r"assume x \le 1"),
    ],
)
def test_a_failure_has_a_repair_and_a_counterexample_that_checks(report, line, repair):
    [found] = report(rf"Let $x, y > 0$. Then \[ {line} \]").findings
    assert (found.status, found.repair) == ("wrong", repair)
    assert verify.check(found.certificate) == "refuted"


def test_a_checked_line_lists_what_it_used(report):
    [*_, found] = report("Let $x > 0$.\nLet $z > 0$.\n\\[ y := 2x \\]\n\\[ y > x \\]").findings
    assert [place.line for place in found.uses] == [1, 3]
    assert verify.check(found.certificate) == "proved"
