"""The bundled sources. They are installed as `verify.derivations`, and `verify run` checks them."""

# Each is a package with a `source`. None is imported here, so that citing a lemma does not load the paper.
BUNDLED = ("paper", "note", "lemmas")
