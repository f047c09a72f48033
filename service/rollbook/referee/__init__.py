"""The rules of conduct: a state, a member and a request give prepared entries or a refusal.

The server asks the referee what to record, and the verifier asks it what should have been recorded.
"""
