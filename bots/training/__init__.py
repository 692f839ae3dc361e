"""`gbdi train`: fitting the value network and the order prior to saved games and self-play."""
