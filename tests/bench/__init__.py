"""`make bench`. docs/speed.md gives the method and the figures."""
