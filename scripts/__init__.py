"""What the build, the docs and CI run."""
