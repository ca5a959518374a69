"""The rules of proof. docs/rules.md states each, and why it is sound."""
