from verify import Claim, Experiment, Section, Text

from .training import network_runs

RATES = {"gamma": "(0, 1]", "eps": "(0, 1)", "beta": "[0, 1)", "m": "[1, oo)", "T": "(0, oo)"}
FIRST_CHOICE = {"w": "m**(2*beta - 1)/((gamma*eps)**2*T)", "n": "1/(gamma**2*eps**4)"}
SECOND_CHOICE = {"T": "log(1/eps)**2/(gamma**2*eps)", "w": "1/m", "training": "sqrt(1/(m*w)/(gamma**2*T))"}
SMALL = {"gamma": "(0, 1]", "eps": "(0, 1/2]", "m": "[1, oo)"}

section = Section(
    "section-4-3",
    "Section 4.3: the two-layer network",
    [
        Text(
            r"""Eq 26 has $\beta \in (0, 1]$ where Theorem 6 has $[0, 1)$.

            It is Theorem 6 in brief, but its $K_1$ and $K_2$ are not those of Appendix F. Here the network is
            verify.learners.TwoLayerNetworkClassifier.""",
            kind="typo",
            covers=["eq-26"],
            uses=["theorem-6"],
        ),
        Experiment(
            "eq-27",
            network_runs.EQ_27,
            title="The mean dual smCE of the network is at most the root of Theorem 6's bound",
            about="""The runs are those of Theorem 6. They test the mean, because the minimum says little
            (eq-27-start). A bound of 1/2 or more is vacuous.""",
            uses=["eq-26", "theorem-6"],
        ),
        Claim(
            "eq-27-jensen",
            "mean(G[t] for t in range(T)) <= root",
            vars={"T": "integers [1, oo)", "G": "vector(T)", "root": "(0, oo)"},
            assume=["mean(G[t]**2 for t in range(T)) <= root**2"],
            title="Eq 27 follows from Eq 26",
            scope="step",
            argued="""$G$ holds the gradient's norm at each step, which bounds the error there. The assumption is Eq 26,
            with root the square root of its bound.""",
        ),
        Claim(
            "eq-27-start",
            "dual_smce(sample((sigmoid(0), 1), (sigmoid(0), 0))) == 0",
            title="On balanced labels, the untrained network already attains the minimum in Eq 27",
            scope="case",
            argued="The symmetric start has the logit 0, so every balanced sample has the error of these two points.",
        ),
        Claim(
            "corollary-5-i",
            "m**(2*beta - 1)/(gamma**2*T*w) == eps**2 and m**(1 - 2*beta)*w*T/n == eps**2",
            vars=RATES,
            where=FIRST_CHOICE,
            title="The exponents only: with choice (i), the training term and the complexity term both come to ε",
            scope="step",
            printed=r"T = \Omega(\gamma^{-2}\epsilon^{-2}),\ w = \Theta(\gamma^{-2}\epsilon^{-2}T^{-1}m^{2\beta-1}),\ "
            r"n = \tilde\Omega(\gamma^{-2}\epsilon^{-4})",
            argued=r"""These are the squares of the leading terms of Corollary 6 and Theorem 8, without constants and
            logarithms. The term $K/(\gamma^2 T)$ is of order $\epsilon^2$ by the choice of $T$. Only the exponents are
            checked. Corollary 7 repeats Corollary 5.""",
            covers=["corollary-7"],
            uses=["corollary-6", "theorem-8"],
        ),
        Claim(
            "corollary-5-i-width",
            "w*T <= m*gamma**2",
            vars=RATES,
            assume=["m**(2 - 2*beta) >= 1/(gamma**4*eps**2)"],
            where=FIRST_CHOICE,
            title="Choice (i) is wide enough for Theorem 6's limit on the iterations",
            scope="step",
            argued=r"""The assumption is $m \ge (\gamma^{-2}\epsilon^{-1})^{1/(1 - \beta)}$, raised to the power $2 -
            2\beta$. The limit's constants are left out.""",
        ),
        Text(
            r"""The constants are not given. With choice (i), each term of theorem-8-repair is $O(\epsilon)$, if the
            width is also at least $16K_1^2\log(n/\delta)/\gamma^2$, which that choice does not ensure. Both corollaries
            state the smCE on the training set, where the text around them means the distribution.""",
            title="Two choices of width, step and iterations give the network an smCE of ε",
            kind="not checkable",
            covers=["corollary-5", "corollary-7"],
            uses=["corollary-6", "theorem-8"],
        ),
        Text(
            """Choice (ii) does not follow from the paper's bounds, as the next claim shows, nor from their repairs. It
            needs a faster rate for the network. Its constants are not given, so it is not refuted.""",
            title="Choice (ii), with O(1/ε) iterations",
            kind="not checkable",
            covers=["corollary-5", "corollary-7"],
        ),
        Claim(
            "section-4-3-second-rate",
            "training <= 1000*eps",
            vars=SMALL,
            where=SECOND_CHOICE,
            title="With choice (ii), the training term comes to a multiple of ε",
            scope="step",
            severity="gap",
            printed=r"\beta = 0,\ T = \Theta(\gamma^{-2}\epsilon^{-1}\log^2(1/\epsilon)),\ w = \Theta(m^{-1})",
            about="""Choice (ii) of Corollaries 5 and 7 does not follow from Corollary 6 and Theorem 8. That does not
            refute the corollaries.

            The paper does not print this inequality, but needs it for that route.""",
            argued=r"""The left side is the training term, and the right is $1000\epsilon$.

            The true size of the term shows that no multiple is enough.""",
            hints={"counterexample": {"gamma": "1", "eps": "10**-10", "m": "10**17"}},
            expect="refuted",
            repair=Claim(
                "section-4-3-second-rate-repair",
                "training**2 == eps/log(1/eps)**2",
                vars=SMALL,
                where=SECOND_CHOICE,
                title="With choice (ii), the training term comes only to √ε/log(1/ε)",
                scope="step",
            ),
        ),
    ],
)
