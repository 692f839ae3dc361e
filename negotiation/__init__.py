"""What can be said: the L1 language, its protocol, and what deals mean and are worth."""
