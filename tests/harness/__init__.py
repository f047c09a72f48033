"""Real servers, and clients of both APIs, for the tests."""
