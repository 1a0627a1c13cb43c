"""How each database spells the parts of a query."""
