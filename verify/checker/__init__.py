"""The trusted core: the only code that can say proved, refuted or undefined.

It uses exact rationals and Arb balls, and has no tolerance. docs/rules.md states each rule
and why it is sound. Its public face is `verify.check`; the modules here are internal.
"""
