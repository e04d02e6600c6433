"""A run's folder, from which it resumes."""
