"""Playing on other people's servers: one host loop, and a thin adapter for each engine."""
