"""What can always be rebuilt from the Markdown: findings, keywords and vectors."""
