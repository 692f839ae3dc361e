"""The compiled core: arrays in, arrays out, no Python objects, no global state and no GIL."""
