"""The four aspects of relevance, and the order that they give together."""
