"""Text tables, figures and pages. They know nothing of what they show."""
