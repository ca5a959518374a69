"""What each command does, a module each. It returns what to print, and prints nothing itself."""
