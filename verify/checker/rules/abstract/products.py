"""Products of distributions, as the laws of independent draws speak of them."""

from ....language.abstract.definedness import has_value
from ....language.abstract.domains import INTEGERS, parts_of, vector_length
from ....language.abstract.shapes import Shapes
from ....language.binding import generator
from ....language.formulas import TRUE
from ....language.heads import ENTRY, LAMBDA
from ....language.tree import ONE, ZERO, Call, Node, call
from ...outcomes import CertificateError

PRODUCTS = ("iid", "independent", "signs")
_SIGN = Call("signs", (ONE,))


def of_product(name: str, product: Node, shapes: Shapes) -> Node:
    """The draw at place i is drawn[x], for an x from marginal[i]. For signs, x is a list of one."""
    length = vector_length(shapes.carrier(product))
    if not (isinstance(product, Call) and product.head in PRODUCTS and length):
        raise CertificateError("the law needs ordered draws here: iid, independent or signs")
    source = _SIGN if product.head == "signs" else product.args[0]
    is_alike = product.head != "independent"
    match name:
        case "n":
            return length
        case "has_draws":
            return has_value(product, shapes)
        case "marginal":
            return generator(LAMBDA, source, INTEGERS, [shapes.new("i", INTEGERS)]) if is_alike else source
        case "drawn":
            each = shapes.carrier(source) if is_alike else parts_of(parts_of(shapes.of(source))[1][1])[1][0]
            x = shapes.new("x", shapes.member(each))
            return generator(LAMBDA, Call(ENTRY, (x, ZERO)) if product.head == "signs" else x, each, [x])
        case "are_signs" | "is_one_sign" if product.head == "signs" and (name == "are_signs" or product == _SIGN):
            return TRUE
    raise CertificateError("the law does not apply to these draws")


def joined(first: Node, second: Node) -> Node:
    """The draws of both, in this order."""
    match first, second:
        case Call("iid" | "signs" as head, (*source, n)), Call(other, (*same, m)) if (head, source) == (other, same):
            return Call(head, (*source, call("+", n, m)))
    raise CertificateError("the law needs two lists of draws from one distribution")
