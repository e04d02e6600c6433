"""The folder in which a run is kept, and from which it resumes."""
