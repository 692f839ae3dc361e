"""English press: the message tree in a player's words, and a player's words read back."""

from negotiation.english.codec import English
from negotiation.english.writing import describe_deal, sentence

__all__ = ["English", "describe_deal", "sentence"]
