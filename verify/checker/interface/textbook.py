"""The theorems that are taken without proof, for pages that name them and load no rule."""

from ..textbook import THEOREMS, textbook_name
