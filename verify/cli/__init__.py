"""The command line, and claims as pytest items. Only this package prints."""
