from verify import Claim, Section

CONFIDENCE = {"n": "integers [1, oo)", "delta": "(0, 1)"}
EQ_157 = (
    r"\sqrt{\frac{\log\frac{2}{\frac23\delta}}{2n}} + \sqrt{\frac{\log\frac{1}{\frac13\delta}}{n}}"
    r" = \left(1 + \frac{1}{\sqrt2}\right)\sqrt{\frac{\log\frac{3}{\delta}}{n}}"
    r" \le \sqrt{\frac{2\log\frac{3}{\delta}}{n}}"
)

section = Section(
    "appendix-c",
    "Appendix C: the linear programs, and two steps of the proofs",
    [
        Claim(
            "eq-60-example",
            "smce(sample((0, 1), (1/2, 0))) == 3/8",
            title="The linear program for smCE, on two points",
            printed=r"\mathrm{smCE}(f, S) = \max_\omega \frac1n \sum_{i=1}^n (y_i - v_i)\,\omega_i, \qquad"
            r" \lvert\omega_i\rvert \le 1, \quad \lvert\omega_i - \omega_j\rvert \le \lvert v_i - v_j\rvert",
        ),
        Claim(
            "eq-114-example",
            "abs(dual_smce(sample((1/4, 1), (3/4, 0))) - 3*log(3)/16) < 10**-8",
            title="The linear program for the dual smCE, on two points",
            printed=r"\mathrm{smCE}^\sigma(g, S) = \max_\omega \frac1n \sum_{i=1}^n (y_i - v_i)\,\omega_i, \qquad"
            r" \lvert\omega_i\rvert \le 1, \quad \lvert\omega_i - \omega_j\rvert"
            r" \le \frac14 \lvert g(X_i) - g(X_j)\rvert",
        ),
        Claim(
            "eq-129",
            "abs(smce(S) - smce(T)) <= 1/size(S)",
            vars={"S": "sample", "T": "replace_one(S)"},
            title="Replacing one point moves smCE by at most 1/n",
            printed=r"\left\lvert \mathrm{smCE}(f, S_n) - \mathrm{smCE}(f, S'_n) \right\rvert \le \frac1n",
            about="""This is the bounded-difference constant in the proof of Lemma 1. The steps before it lose the
            change in the label, and the new point may change both the label and the prediction.""",
            expect="refuted",
            repair=Claim(
                "eq-129-repair",
                "abs(smce(S) - smce(T)) <= 2/size(S)",
                vars={"S": "sample", "T": "replace_one(S)"},
                title="Replacing one point moves smCE by at most 2/n",
            ),
        ),
        Claim(
            "eq-157-equality",
            "sqrt(log(2/(2/3*delta))/(2*n)) + sqrt(log(1/(1/3*delta))/n) == (1 + 1/sqrt(2))*sqrt(log(3/delta)/n)",
            vars=CONFIDENCE,
            title="The sum of the two confidence terms",
            printed=EQ_157,
        ),
        Claim(
            "eq-157",
            "(1 + 1/sqrt(2))*sqrt(log(3/delta)/n) <= sqrt(2*log(3/delta)/n)",
            vars=CONFIDENCE,
            title="That sum is at most the root with the constant 2",
            printed=EQ_157,
            about=r"""The last step of the proof of Theorem 2 needs $1 + 1/\sqrt2 \le \sqrt2$. This breaks the proof's
            constant; it does not refute the theorem.""",
            expect="refuted",
            repair=Claim(
                "eq-157-repair",
                "(1 + 1/sqrt(2))*sqrt(log(3/delta)/n) == sqrt((3/2 + sqrt(2))*log(3/delta)/n)"
                " <= sqrt(3*log(3/delta)/n)",
                vars=CONFIDENCE,
                title="The constant under the root is 3/2 + √2, or 3 if rounded",
            ),
        ),
    ],
)
