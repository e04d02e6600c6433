"""All that touches numba, which is an extra and slow to import."""
