"""Derived rules. They are not trusted: each turns a step of a certificate into sequents, which the checker makes."""
