"""The laws of sums, means, suprema, inner products and the classes of functions, in the total reading.

A law says that its premise implies its conclusion, whatever stands for its parameters. In each, `e` and `P` are written
out as function(... for x in C), and a, b are the ends of C if it is a range; `f` is a real function on the domain C.
S is a product of n distributions: iid, independent or signs.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from ....language.abstract.boundedness import Loops, loose_parts
from ....language.abstract.definedness import has_value, is_distribution, is_inner_point
from ....language.abstract.domains import FUNCTIONS, REALS, parts_of
from ....language.abstract.formulas import both, for_all, for_some
from ....language.abstract.membership import is_inhabited
from ....language.abstract.shapes import Shapes
from ....language.expansion import Scope
from ....language.formulas import TRUE
from ....language.heads import LAMBDA
from ....language.parser import parse
from ....language.tree import INFINITY, MINUS_INFINITY, Call, Node, Symbol, variables
from ...outcomes import CertificateError
from .context import is_instance
from .products import joined, of_product


class Law(NamedTuple):
    parameters: str
    premise: str
    conclusion: str


_SUM, _MEAN, _PRODUCT, _SUP = (f"{name}(e(z) for z in C)" for name in ("sum", "mean", "prod", "sup"))
_REMAINDER = "(f(y) - f(x) - inner(grad(f, x), y - x))"
_CHORD = "f(s*x + (1 - s)*y) <= s*f(x) + (1 - s)*f(y) - mu*s*(1 - s)*norm(x - y)**2/2"
_CHORDS = f'all({_CHORD} for x in C for y in C for s in "[0, 1]")'
_SLOPES = "all(abs(f(x) - f(y)) <= L*norm(x - y) for x in C for y in C)"
_RISES = "all(implies(x <= y, f(x) <= f(y)) for x in C for y in C)"
_MOVES = "(grad(f, y) - grad(f, x))"
_BOTH = "x in C and y in C"
_LEAST = "x in C and all(f(x) <= f(z) for z in C)"
_ONLY = "[{} for k in range(1)]"
_HALVES = "e([z[k] for k in range(n)])([z[n + k] for k in range(m)])"


def _of_draw(function: str, place: str) -> str:
    return f"mean({function}(drawn[x]) for x in marginal[{place}])"


def _finite_mean(term: str, value: str) -> str:
    return f"mean({term} for z in S) == {value} and is_finite(mean({term} for z in S))"


LAWS = {
    "congruence": Law("e x y", "is_plain and x == y", "e(x) == e(y)"),
    "induction": Law("P m n", "m <= n and P(m) and all(implies(P(k), P(k + 1)) for k in range(m, n))", "P(n)"),
    "choice": Law(
        "P",
        "is_defined and all(any(P(x)(y) for y in B) for x in C)",
        'any(all(P(x)(g(x)) for x in C) for g in "function(C, B)")',
    ),
    "some member": Law("P", "has_members and all(P(z) for z in C)", "any(P(z) for z in C)"),
    # Bounds
    "magnitude": Law("u r", "u <= r and -u <= r", "abs(u) <= r"),
    "larger": Law("u v r", "u <= r and v <= r", "max(u, v) <= r"),
    "smaller": Law("u v r", "u >= r and v >= r", "min(u, v) >= r"),
    "root": Law("u r", "r >= 0 and 0 <= u <= r**2", "sqrt(u) <= r"),
    "limit": Law("u v w r", 'r > 0 and all(u + s*v + s**2*w >= 0 for s in "(0, r)")', "u >= 0"),
    # Inner products
    "square": Law("u", "", "inner(u, u) >= 0"),
    "definiteness": Law("u", "inner(u, u) <= 0", "u == 0"),
    "norm": Law("u", "", "norm(u) >= 0 and norm(u)*norm(u) == inner(u, u)"),
    "norm bound": Law("u r", "norm(u) <= r", "inner(u, u) <= r**2"),
    "square bound": Law("u r", "r >= 0 and inner(u, u) <= r**2", "norm(u) <= r"),
    "scaling": Law("u r", "", "norm(r*u) == abs(r)*norm(u)"),
    "cauchy-schwarz": Law("u v", "", "-norm(u)*norm(v) <= inner(u, v) <= norm(u)*norm(v)"),
    "squared cauchy-schwarz": Law("u v", "", "inner(u, v)**2 <= inner(u, u)*inner(v, v)"),
    "triangle": Law("u v", "", "norm(u + v) <= norm(u) + norm(v)"),
    # Sums and products
    "empty": Law("e", "b <= a", f"{_SUM} == 0"),
    "count": Law("e", "a <= b", "sum(1 for z in C) == b - a"),
    "split": Law("e m", "a <= m <= b", f"{_SUM} == sum(e(z) for z in range(a, m)) + sum(e(z) for z in range(m, b))"),
    "reversal": Law("e", "", f"{_SUM} == sum(e(a + b - 1 - z) for z in C)"),
    "sum": Law("e", "all(e(z) >= 0 for z in C)", f"{_SUM} >= 0"),
    "sum of zeros": Law("e", "all(e(z) == 0 for z in C)", f"{_SUM} == 0"),
    "term": Law("e x", "x in C and all(e(z) >= 0 for z in C)", f"{_SUM} >= e(x)"),
    "binomial theorem": Law(
        "u v n", "n >= 0", "sum(binomial(n, k)*u**k*v**(n - k) for k in range(n + 1)) == (u + v)**n"
    ),
    "empty product": Law("e", "b <= a", f"{_PRODUCT} == 1"),
    "product": Law("e", "all(e(z) >= 0 for z in C)", f"{_PRODUCT} >= 0"),
    "positive product": Law("e", "all(e(z) > 0 for z in C)", f"{_PRODUCT} > 0"),
    "split product": Law(
        "e m", "a <= m <= b", f"{_PRODUCT} == prod(e(z) for z in range(a, m))*prod(e(z) for z in range(m, b))"
    ),
    # Means, over a range or a distribution
    "average": Law("e", "a < b", f"(b - a)*{_MEAN} == {_SUM}"),
    "mean": Law("e", f"has_weights and is_finite({_MEAN}) and all(e(z) >= 0 for z in C)", f"{_MEAN} >= 0"),
    "positive mean": Law("e", f"has_weights and is_finite({_MEAN}) and all(e(z) > 0 for z in C)", f"{_MEAN} > 0"),
    "mean of zeros": Law("e", "has_weights and all(e(z) == 0 for z in C)", f"{_MEAN} == 0"),
    "finite combination": Law(
        "e g r",
        f"is_finite({_MEAN}) and is_finite(mean(g(z) for z in C))",
        "is_finite(mean(e(z) + r*g(z) for z in C))",
    ),
    "finite size": Law("e", f"is_finite({_MEAN})", "is_finite(mean(norm(e(z)) for z in C))"),
    "domination": Law(
        "e g",
        "has_weights and is_finite(mean(g(z) for z in C)) and all(norm(e(z)) <= g(z) for z in C)",
        f"is_finite({_MEAN})",
    ),
    "bounded mean": Law("e", "is_bounded", f"is_finite({_MEAN})"),
    "almost surely": Law(
        "e P",
        f"has_weights and is_finite({_MEAN}) and chance(P(z) for z in C) == 0 and all(P(z) or e(z) >= 0 for z in C)",
        f"{_MEAN} >= 0",
    ),
    "event": Law("P Q", "implies(P, Q)", "(1 if P else 0) <= (1 if Q else 0)"),
    "either event": Law("P Q", "", "(1 if P or Q else 0) <= (1 if P else 0) + (1 if Q else 0)"),
    # Independent draws
    "draw": Law(
        "e S i",
        f"has_draws and 0 <= i < n and is_finite({_of_draw('e', 'i')})",
        _finite_mean("e(z[i])", _of_draw("e", "i")),
    ),
    "two draws": Law(
        "e g S i j",
        "has_draws and 0 <= i < n and 0 <= j < n and i != j"
        f" and is_finite({_of_draw('e', 'i')}) and is_finite({_of_draw('g', 'j')})",
        _finite_mean("inner(e(z[i]), g(z[j]))", f"inner({_of_draw('e', 'i')}, {_of_draw('g', 'j')})"),
    ),
    "all draws": Law(
        "e S",
        f"has_draws and all(is_finite({_of_draw('e(i)', 'i')}) for i in range(n))",
        _finite_mean("prod(e(i)(z[i]) for i in range(n))", f"prod({_of_draw('e(i)', 'i')} for i in range(n))"),
    ),
    "fair sign": Law("e", "is_one_sign and is_defined", f"2*{_MEAN} == e({_ONLY.format(1)}) + e({_ONLY.format(-1)})"),
    "signs": Law(
        "e",
        "are_signs and is_defined and n >= 1",
        f"{_MEAN} == mean(e([z[i][0] for i in range(n)]) for z in iid(signs(1), n))",
    ),
    "split draws": Law(
        "e",
        f"is_defined and is_finite(mean({_HALVES} for z in S))",
        f"mean({_HALVES} for z in S) == mean(mean(e(x)(y) for y in B) for x in C)"
        " and is_finite(mean(mean(e(x)(y) for y in B) for x in C))",
    ),
    # A finite sum or mean changes places with any other.
    **{
        f"{outer} of {inner}s": Law(
            "e",
            "has_finitely_many",
            f"{outer}({inner}(e(x)(y) for y in B) for x in C) == {inner}({outer}(e(x)(y) for x in C) for y in B)",
        )
        for outer in ("sum", "mean")
        for inner in ("sum", "mean")
    },
    **{
        f"finite {inner}": Law(
            "e",
            f"all(is_finite(mean(e(x)(y) for y in B)) for x in C) and {has_terms}",
            f"is_finite(mean({inner}(e(x)(y) for x in C) for y in B))",
        )
        for inner, has_terms in (("sum", "a <= b"), ("mean", "a < b"))
    },
    "fubini": Law(
        "e",
        "has_weights and has_inner_weights and all(is_finite(mean(e(x)(y) for y in B)) for x in C)"
        " and is_finite(mean(mean(norm(e(x)(y)) for y in B) for x in C))"
        " and all(is_finite(mean(e(x)(y) for x in C)) for y in B)",
        "mean(mean(e(x)(y) for y in B) for x in C) == mean(mean(e(x)(y) for x in C) for y in B)"
        " and is_finite(mean(mean(e(x)(y) for x in C) for y in B))",
    ),
    "cauchy-schwarz for sums": Law(
        "e g", "", "sum(e(z)*g(z) for z in C)**2 <= sum(e(z)**2 for z in C)*sum(g(z)**2 for z in C)"
    ),
    "cauchy-schwarz for means": Law(
        "e g",
        "has_weights and is_finite(mean(e(z)**2 for z in C)) and is_finite(mean(g(z)**2 for z in C))",
        "mean(e(z)*g(z) for z in C)**2 <= mean(e(z)**2 for z in C)*mean(g(z)**2 for z in C)",
    ),
    # Suprema
    "upper bound": Law("e x", f"is_finite({_SUP}) and x in C and is_instance", f"e(x) <= {_SUP}"),
    "least bound": Law("e r", "has_members and all(e(z) <= r for z in C)", f"is_finite({_SUP}) and {_SUP} <= r"),
    "bounded supremum": Law("e", "is_bounded and has_members", f"is_finite({_SUP})"),
    "members": Law("e", f"is_finite({_SUP})", "has_members"),
    "maximum": Law("e", "has_members", "any(e(x) == max(e(z) for z in C) for x in C)"),
    # Classes of functions
    "chords": Law("f mu", "is_convex(f, mu)", _CHORDS),
    "convex by chords": Law("f mu", _CHORDS, "is_convex(f, mu)"),
    "weaker convexity": Law("f mu r", "is_convex(f, mu) and r <= mu", "is_convex(f, r)"),
    "tangent": Law(
        "f mu x y", f"is_convex(f, mu) and has_gradient and {_BOTH}", f"{_REMAINDER} >= mu*norm(y - x)**2/2"
    ),
    "growth": Law("f mu x y", f"is_convex(f, mu) and {_LEAST} and y in C", "f(y) >= f(x) + mu*norm(y - x)**2/2"),
    "stationary": Law(
        "f x y", f"is_differentiable(f, x) and {_LEAST} and y in C", "inner(grad(f, x), y - x) >= 0"
    ),
    "differentiable": Law("f L x", "is_smooth(f, L) and x in C", "is_differentiable(f, x)"),
    "descent": Law(
        "f L x y",
        f"is_smooth(f, L) and {_BOTH}",
        f"-L*norm(y - x)**2/2 <= {_REMAINDER} <= L*norm(y - x)**2/2",
    ),
    "gradients": Law("f L x y", f"is_smooth(f, L) and {_BOTH}", f"norm({_MOVES}) <= L*norm(y - x)"),
    "interpolation": Law(
        "f L mu x y",
        f"is_smooth(f, L) and is_convex(f, mu) and {_BOTH}",
        f"2*(L - mu)*{_REMAINDER} >= norm({_MOVES})**2 + mu*L*norm(y - x)**2 - 2*mu*inner({_MOVES}, y - x)",
    ),
    "smooth by remainders": Law(
        "f L g",
        "all(abs(f(y) - f(x) - inner(g(x), y - x)) <= L*norm(y - x)**2/2 for x in C for y in C) and is_wide",
        "is_smooth(f, L) and all(grad(f, x) == g(x) for x in C)",
    ),
    "slopes": Law("f L", "is_lipschitz(f, L)", _SLOPES),
    "lipschitz by slopes": Law("f L", _SLOPES, "is_lipschitz(f, L)"),
    "gradient bound": Law(
        "f L x", "is_lipschitz(f, L) and L >= 0 and has_gradient and is_inner", "norm(grad(f, x)) <= L"
    ),
    "rises": Law("f", "is_increasing(f)", _RISES),
    "increasing by rises": Law("f", _RISES, "is_increasing(f)"),
    "jensen": Law(
        "f e",
        f"is_convex(f) and has_weights and is_finite({_MEAN}) and is_finite(mean(f(e(z)) for z in C))"
        " and all(e(z) in D for z in C)",
        f"{_MEAN} in D and f({_MEAN}) <= mean(f(e(z)) for z in C)",
    ),
    "weighted jensen": Law(
        "f e p",
        "is_convex(f) and sum(p(z) for z in C) == 1 and all(p(z) >= 0 and e(z) in D for z in C)",
        "sum(p(z)*e(z) for z in C) in D and f(sum(p(z)*e(z) for z in C)) <= sum(p(z)*f(e(z)) for z in C)",
    ),
}  # fmt: skip


def law_at(name: str, values: Mapping[str, Node], shapes: Shapes) -> tuple[Node, Node]:
    """Its premise and its conclusion."""
    law, derived = LAWS.get(name), _derived
    if law is None:
        from .integrals import INTEGRAL_LAWS, integral_part  # only now, so that other proofs do not trust them

        law, derived = INTEGRAL_LAWS.get(name), integral_part
    if law is None:
        raise CertificateError(f"there is no law {name[:40]!r}")
    if values.keys() != set(law.parameters.split()):
        raise CertificateError(f"the law '{name}' needs a value for each of: {law.parameters}")
    texts = (law.premise or "0 == 0", law.conclusion)
    needed = frozenset[str]().union(*(variables(_parsed(text)) for text in texts)) - values.keys()
    bound = {**values, **{each: derived(each, values, shapes) for each in needed}}
    scope = scope_for(bound.values(), shapes)
    premise, conclusion = (scope.expand(_parsed(text), "formula", bound) for text in texts)
    return premise, conclusion


_parsed = cache(parse)


def scope_for(trees: Iterable[Node], shapes: Shapes) -> Scope:
    """It knows the trees' variables, and those in their shapes, but has none of the user's names for functions."""
    scope, pending = Scope(is_in_proof=True), list(trees)
    while pending:
        for name in variables(pending.pop()) - scope.shapes.known.keys():
            scope.shapes.known[name] = shapes.known[name]
            pending.append(shapes.of(Symbol(name)))
    return scope


def _derived(name: str, values: Mapping[str, Node], shapes: Shapes) -> Node:
    """What a law's other names stand for."""
    if "S" in values:
        return of_product(name, values["S"], shapes)
    subject = values.get("e") or values.get("P") or values["f"]
    source = domain_of(values["f"] if name == "D" else subject, shapes)
    is_range = isinstance(source, Call) and source.head == "range"
    match name:
        case "C" | "D":
            return source
        case "a" | "b" if isinstance(source, Call) and is_range:
            return source.args[name == "b"]
        case "B":
            return domain_of(Call("()", (subject, shapes.new("x", shapes.member(source)))), shapes)
        case "has_members":
            return is_inhabited(source, shapes)
        case "has_weights":
            return is_inhabited(source, shapes) if is_range else has_value(source, shapes)
        case "has_inner_weights":
            inner = _derived("B", values, shapes)
            return is_inhabited(inner, shapes) if getattr(inner, "head", "") == "range" else has_value(inner, shapes)
        case "has_finitely_many" if not all(
            is_distribution(each, shapes) for each in (source, _derived("B", values, shapes))
        ):
            return TRUE
        case "is_plain" if all(shapes.sort(values[each]) in ("number", "space", "member") for each in "xy"):
            return TRUE
        case "is_bounded" if isinstance(subject, Call) and subject.head == LAMBDA:
            return both(
                has_value(subject, shapes), *(_has_bound(*each, shapes) for each in loose_parts(subject, shapes))
            )
        case "n" | "are_signs" | "is_one_sign":
            return of_product(name, source, shapes)
        case "m":
            return of_product("n", _derived("B", values, shapes), shapes)
        case "S":
            return joined(source, _derived("B", values, shapes))
        case "is_defined":
            return has_value(subject, shapes)
        case "is_instance":
            return is_instance(values["x"], shapes)
        case "has_gradient":
            return has_value(Call("grad", (subject, values["x"])), shapes)
        case "is_inner":
            return is_inner_point(subject, values["x"], shapes)
        case "is_wide":
            return Call("<", parts_of(source)[1]) if all(map(_is_finite, parts_of(source)[1] or [None])) else TRUE
    raise CertificateError("the law does not apply to this collection")


def _has_bound(part: Node, loops: Loops, shapes: Shapes) -> Node:
    bound = shapes.new("r", REALS)
    formula: Node = Call("<=", (Call("abs" if shapes.is_number(part) else "norm", (part,)), bound))
    for variable, collection, _ in reversed(loops):
        formula = for_all(variable, collection, formula) if variable.name in variables(formula) else formula
    return for_some(bound, REALS, formula)


def _is_finite(end: Node | None) -> bool:
    return end is not None and end not in (INFINITY, MINUS_INFINITY)


def domain_of(function: Node, shapes: Shapes) -> Node:
    kind, args = parts_of(shapes.of(function))
    if kind != FUNCTIONS:
        raise CertificateError("the law needs a function here")
    return args[0]
