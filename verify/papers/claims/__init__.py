"""Sources and their claims: how they are written down, found and run."""
