"""Untrusted evaluators and simplifiers. They steer a search, and decide nothing."""
