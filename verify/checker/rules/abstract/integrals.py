"""The laws of integrals, in the total reading. An integral is finite if its term is measurable and integrable.

`e` is written out as function(... for z in "(a, b)"). C is that open interval, which is empty unless a < b, and K is
the closed one. Either end may be infinite.
"""

from collections.abc import Mapping

from ....language.abstract.definedness import has_value
from ....language.abstract.domains import REALS, interval, parts_of
from ....language.abstract.formulas import FALSE, both, for_all
from ....language.abstract.membership import applied, is_inhabited
from ....language.abstract.shapes import Shapes
from ....language.binding import generator
from ....language.formulas import TRUE
from ....language.functions import instantiate
from ....language.heads import INTEGRAL
from ....language.tree import INFINITY, MINUS_INFINITY, ZERO, Call, Node, call, difference, number
from ...arithmetic.quadrature import enclosure
from ...outcomes import CertificateError
from .integrands import ENDLESS, Integrands
from .laws import Law, domain_of


def _of(term: str = "e(z)", low: str = "a", high: str = "b") -> str:
    return f"integral({term}, z, {low}, {high})"


def _finite(*integrals: str, joined: str = " and ") -> str:
    return joined.join(f"is_finite({each})" for each in integrals)


def _equal(integral: str, value: str) -> str:
    return f"is_finite({integral}) and {integral} == {value}"


_I, _LEFT, _RIGHT = _of(), _of(high="m"), _of(low="m")
_SQUARES = _of("e(z)**2"), _of("g(z)**2")
_MEANS = f"mean({_of('h(x)(z)')} for x in D)", _of("mean(h(x)(z) for x in D)")
_EACH_FINITE = f"all({_finite(_of('h(x)(z)'))} for x in D)"

INTEGRAL_LAWS = {
    # Order and additivity
    "integral": Law("e", f"{_finite(_I)} and all(e(z) >= 0 for z in C)", f"{_I} >= 0"),
    "positive integral": Law("e", f"is_wide and {_finite(_I)} and all(e(z) > 0 for z in C)", f"{_I} > 0"),
    "integral of zeros": Law("e", "all(e(z) == 0 for z in C)", _equal(_I, "0")),
    "split integral": Law(
        "e m", f"m in K and {_finite(_I)}", f"{_finite(_LEFT, _RIGHT)} and {_I} == {_LEFT} + {_RIGHT}"
    ),
    **{
        f"{name} grid": Law(
            "e g n",
            f"n >= 0 and all({low} <= {high} for k in range(n)) and {_finite(_of('e(z)', *ends))}",
            f"{' <= '.join(ends)} and sum({_of('e(z)', low, high)} for k in range(n)) == {_of('e(z)', *ends)}",
        )
        for name, low, high, ends in (
            ("rising", "g(k)", "g(k + 1)", ("g(0)", "g(n)")), ("falling", "g(k + 1)", "g(k)", ("g(n)", "g(0)"))
        )
    },
    "cauchy-schwarz for integrals": Law(
        "e g", _finite(*_SQUARES, _of("e(z)*g(z)")), f"{_of('e(z)*g(z)')}**2 <= {'*'.join(_SQUARES)}"
    ),
    # Finiteness
    "proper integral": Law("e", "is_bounded", _finite(_I)),
    "improper integral": Law("e s", "s < 1 and is_continuous and is_small_at_a and is_small_at_b", _finite(_I)),
    "inner integral": Law("e u v", f"u in K and v in K and {_finite(_I)}", _finite(_of("e(z)", "u", "v"))),
    "joined integral": Law("e m", _finite(_LEFT, _RIGHT), _finite(_I)),
    "combined integral": Law("e g r", _finite(_I, _of("g(z)")), _finite(_of("e(z) + r*g(z)"))),
    "dominated integral": Law(
        "e g", f"is_measurable and {_finite(_of('g(z)'))} and all(abs(e(z)) <= abs(g(z)) for z in C)", _finite(_I)
    ),
    # Values
    "antiderivative": Law(
        "e g u v",
        "is_ordered and has_slope_e and starts_at_u and ends_at_v"
        f" and ({_finite(_I)} or all(e(z) >= 0 for z in C) or all(e(z) <= 0 for z in C))",
        _equal(_I, "v - u"),
    ),
    **{
        f"{name} substitution": Law(
            "e g", f"is_{name}_onto and ({_finite(_I)} or is_finite(J))", f"is_finite(J) and {_equal(_I, 'J')}"
        )
        for name in ("rising", "falling")
    },
    "gamma integral": Law(
        "w s r p",
        "s > 0 and r > 0 and p > 0",
        _equal(_of("w*z**(p*s - 1)*exp(-r*z**p)", "0", "oo"), "w*gamma(s)/(p*r**s)"),
    ),
    "beta integral": Law(
        "w s t",
        "s > 0 and t > 0",
        _equal(_of("w*z**(s - 1)*(1 - z)**(t - 1)", "0", "1"), "w*gamma(s)*gamma(t)/gamma(s + t)"),
    ),
    "factorial": Law("n", 'n in "integers [0, oo)"', "gamma(n + 1) == factorial(n)"),
    "enclosure": Law("e u v", "is_ordered and is_defined and is_enclosed", f"{_finite(_I)} and u <= {_I} <= v"),
    # Of h = function(e for x in D)
    "sum of integrals": Law(
        "h", _EACH_FINITE, _equal(_of("sum(h(x)(z) for x in D)"), f"sum({_of('h(x)(z)')} for x in D)")
    ),
    "mean of integrals": Law(
        "h",
        f"has_weights and is_built_in and all(h(x)(z) >= 0 for x in D for z in C) and {_EACH_FINITE}"
        f" and all(is_finite(mean(h(x)(z) for x in D)) for z in C) and ({_finite(*_MEANS, joined=' or ')})",
        f"{_finite(_MEANS[1])} and {_equal(*_MEANS)}",
    ),
}  # fmt: skip


def integral_part(name: str, values: Mapping[str, Node], shapes: Shapes) -> Node:
    """What a law's other names stand for."""
    if name in ("z", "oo"):  # an integral reads these itself
        return ZERO
    source = domain_of(values["h"], shapes) if "h" in values else None
    e = applied(values["h"], shapes.new("x", shapes.member(source)), shapes) if source else values["e"]
    ends, z = _ends(e, shapes), shapes.new("z", REALS)
    inside, closed = Integrands(z, interval(*ends, "()"), shapes), Integrands(z, interval(*ends), shapes)
    term, is_endless = applied(e, z, shapes), bool(set(ends) & set(ENDLESS))
    match name:
        case "a" | "b" | "C" | "K":
            return {"a": ends[0], "b": ends[1], "C": inside.interval, "K": closed.interval}[name]
        case "D" if source:
            return source
        case "has_weights" if source:
            return is_inhabited(source, shapes) if getattr(source, "head", "") == "range" else has_value(source, shapes)
        case "is_wide" | "is_ordered":
            return TRUE if is_endless else Call("<" if name == "is_wide" else "<=", ends)
        case "is_bounded":
            return FALSE if is_endless else closed.is_bounded(term)
        case "is_measurable" | "is_continuous" | "is_built_in":
            return getattr(inside, name)(term)  # type: ignore[no-any-return]
        case "is_small_at_a" | "is_small_at_b":
            side = int(name[-1] == "b")
            return inside.tends(term, side, ZERO, difference(number(2 * (ends[side] in ENDLESS)), values["s"]))
        case "is_defined":
            return both(has_value(inside.interval, shapes), for_all(z, inside.interval, has_value(term, shapes)))
        case "is_enclosed":
            least, most = map(number, enclosure(term, z.name, *ends))
            return both(Call("<=", (values["u"], least)), Call("<=", (most, values["v"])))
    g = applied(values["g"], z, shapes)
    slope, has_slope = inside.slope(g)
    if name == "has_slope_e":
        return for_all(z, inside.interval, both(has_slope, Call("==", (slope, term))))
    if name in ("starts_at_u", "ends_at_v"):
        return inside.reaches(g, int(name[-1] == "v"), values[name[-1]])
    own = _ends(values["g"], shapes)
    moving, is_rising = Integrands(z, interval(*own, "()"), shapes), name == "is_rising_onto"
    if name == "J":  # the integral after the substitution
        return generator(INTEGRAL, call("*", applied(e, g, shapes), call("abs", slope)), moving.interval, [z])
    limits = (
        moving.reaches(call("atan", g), side, instantiate("pi/2" if end == INFINITY else "-pi/2"))
        if end in ENDLESS
        else moving.reaches(g, side, end)
        for side, end in enumerate(ends if is_rising else ends[::-1])
    )
    is_strict = for_all(z, moving.interval, both(has_slope, Call(">" if is_rising else "<", (slope, ZERO))))
    return both(TRUE if set(own) & set(ENDLESS) else Call("<=", own), is_strict, *limits)


def _ends(function: Node, shapes: Shapes) -> tuple[Node, Node]:
    kind, ends = parts_of(domain_of(function, shapes))
    if not kind.startswith("reals") or ends[0] == INFINITY or ends[1] == MINUS_INFINITY:
        raise CertificateError("the law needs a function on an interval")
    return ends[0], ends[1]
