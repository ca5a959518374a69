"""Text and formulas that pdflatex can set with amsmath and amssymb, and that cannot run a command of a user's."""

import re
import unicodedata
from functools import cache

from pylatexenc.latexencode import unicode_to_latex

from .mathml import to_mathml

_MATH_COMMANDS = frozenset(
    """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi pi varpi rho
    varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi
    Omega ell infty partial nabla emptyset varnothing aleph hbar imath jmath Re Im forall exists nexists neg lnot top
    bot prime checkmark dagger ddagger star ast circ bullet square Box blacksquare triangle angle surd backslash le
    leq ge geq lt gt ne neq leqslant geqslant ll gg approx sim simeq cong equiv propto asymp lesssim gtrsim triangleq
    doteq prec preceq succ succeq in notin ni subset subseteq subsetneq supset supseteq perp parallel mid nmid not
    nleq ngeq to gets mapsto implies impliedby iff leftarrow rightarrow leftrightarrow Leftarrow Rightarrow
    Leftrightarrow longrightarrow longleftarrow longmapsto Longrightarrow Longleftrightarrow uparrow downarrow nearrow
    searrow xrightarrow xleftarrow pm mp cdot times div cap cup setminus wedge vee land lor oplus otimes odot colon
    dots ldots cdots vdots ddots dotsc dotsb sum prod int iint oint bigcup bigcap bigoplus bigotimes bigvee bigwedge
    lim limsup liminf sup inf min max arg det dim deg gcd ker Pr exp log ln lg sin cos tan cot sec csc sinh cosh tanh
    coth arcsin arccos arctan mod bmod pmod limits nolimits substack operatorname mathop mathrel mathbin frac dfrac
    tfrac binom dbinom tbinom sqrt left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr
    lvert rvert lVert rVert vert Vert langle rangle lbrace rbrace lbrack rbrack lfloor rfloor lceil rceil hat widehat
    tilde widetilde bar overline underline vec dot ddot check breve overbrace underbrace overset underset stackrel
    mathrm mathbf mathit mathsf mathtt mathcal mathbb mathfrak boldsymbol text textrm textbf textit texttt quad qquad
    displaystyle textstyle scriptstyle phantom begin end
    """.split()  # noqa: SIM905
)
_ENVIRONMENTS = frozenset({"aligned", "gathered", "cases", "array", "matrix", "pmatrix", "bmatrix", "vmatrix"})
_TEXT_COMMANDS = frozenset(
    """
    ensuremath textemdash textendash textquoteleft textquoteright textquotedblleft textquotedblright textellipsis
    ss ae AE oe OE o O l L aa AA i c H v u r
    """.split()  # noqa: SIM905
)
# In the default fonts, which every installation has.
_SIGNS = {"\\": r"\ensuremath{\backslash}", "$": r"\symbol{36}", "^": r"\^{}", "~": r"\ensuremath{\sim}", '"': "''"}
_SIGNS |= {sign: "\\" + sign for sign in "#%&_"} | {"`": r"\`{}", "[": "{[}", "]": "{]}", "\xa0": "~"}
_SIGNS |= {sign: rf"\ensuremath{{{math}}}" for sign, math in zip("<>|{}", ("<", ">", "|", r"\{", r"\}"), strict=True)}
_SIGNS |= {
    sign: rf"\ensuremath{{\{name}}}"
    for sign, name in zip("†·×→←√✓", "dagger cdot times to gets surd checkmark".split(), strict=True)  # noqa: RUF001, SIM905
}
_COMMAND = re.compile(r"\\([A-Za-z]+|.?)", re.DOTALL)


def tex_text(words: str) -> str:
    return "".join(map(_character, unicodedata.normalize("NFC", words))).replace("--", "-{}-")


@cache
def _character(character: str) -> str:
    """One that the default fonts lack is shown by its code point."""
    if character in _SIGNS or (character.isascii() and character.isprintable()):
        return _SIGNS.get(character, character)
    if not character.isprintable():
        return " "
    kind, plain = unicodedata.decomposition(character).partition(" ")[0], unicodedata.normalize("NFKC", character)
    if kind in ("<super>", "<sub>") and re.fullmatch(r"[0-9A-Za-z+−()]", plain):
        return rf"\ensuremath{{{{}}{'^' if kind == '<super>' else '_'}{{{plain.replace('−', '-')}}}}}"
    written: str = unicode_to_latex(character, unknown_char_warning=False)
    names = {name for name in _COMMAND.findall(written) if name.isalpha()}
    known = _TEXT_COMMANDS | (_MATH_COMMANDS if r"\ensuremath" in written else frozenset())
    return f"{{{written}}}" if written.isascii() and names <= known else f"{{[}}U+{ord(character):04X}{{]}}"


def tex_math(latex: str) -> str | None:
    """None unless it is a well-formed formula of standard commands."""
    names = _COMMAND.findall(latex)
    environments = set(re.findall(r"\\(?:begin|end)\s*\{?([^{}]*)", latex))
    is_standard = all(name in _MATH_COMMANDS or name in tuple("\\,;:! {}|_%#&$") for name in names)
    has_raw_marks = re.search(r"[%#$]|\^\^", _COMMAND.sub("", latex)) or (not environments and "\\" in names)
    if not is_standard or not environments <= _ENVIRONMENTS or has_raw_marks or to_mathml(latex) is None:
        return None
    latex = _COMMAND.sub(lambda found: {"lt": "<", "gt": ">"}.get(found[1], found[0]), " ".join(latex.split()))
    return re.sub(r"[^ -~]", lambda found: rf"\text{{{_character(found[0])}}}", latex)
