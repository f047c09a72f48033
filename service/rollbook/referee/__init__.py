"""The rules of conduct: who may do what, when, and at what cost.

A rule takes a `Situation` and a request, and yields prepared entries or refuses. The server records what it
yields, and the verifier holds a log against it.
"""
