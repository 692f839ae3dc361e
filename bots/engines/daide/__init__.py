"""DAIDE's binary protocol, as Parlance and the `diplomacy` server speak it."""
