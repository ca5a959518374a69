"""The bundled sources. They are installed as `verify.derivations`, and `verify run` checks them."""

from . import lemmas, note, paper

SOURCES = (paper.source, note.source, lemmas.source)
