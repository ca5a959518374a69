"""All that the checker offers to the rest of the engine, beside `outcomes`. import-linter forbids any other way in.

It is in parts, so that a search loads only the theories that its claim needs. Nothing here makes a theorem but a check.
"""
