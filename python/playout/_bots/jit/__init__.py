"""All that needs numba, which is an extra and slow to import."""
