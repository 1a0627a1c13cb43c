"""Fitted bins as one SELECT. `dialect` spells the parts, and `bins` puts them together."""
