"""Results as a paper needs them: LaTeX tables, a paragraph of methods, and references."""
