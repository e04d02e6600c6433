"""The tasks that several commands share."""
