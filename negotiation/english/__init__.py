"""English press: the message tree in a player's words."""

from negotiation.english.writing import describe_deal, sentence

__all__ = ["describe_deal", "sentence"]
