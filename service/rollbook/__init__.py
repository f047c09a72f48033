"""Rollbook: the referee and the record for tabletop role-playing campaigns."""
