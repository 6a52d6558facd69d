"""Long work. Rows are the truth, and a Celery message is only a wake-up call."""
