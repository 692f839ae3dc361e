"""Experiments: many games, played in parallel, stored as they end, and analysed."""
