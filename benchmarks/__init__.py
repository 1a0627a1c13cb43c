"""Measurements behind docs/benchmarks.md. Run each through its make target."""
