"""Exact odds, as whole numbers of ways to reach each total."""
