"""The definitions of the metrics, as facts about a table of rows."""
