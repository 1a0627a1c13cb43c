"""The inner loops of scoring and distilling. The build compiles them, and `machine` calls them."""
