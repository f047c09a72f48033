"""What both APIs share of HTTP: bodies, tokens, the rate limit and the form of a refusal."""
