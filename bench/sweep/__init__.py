"""Every feature through every interface, as a ratio to a peer, worst first.

python -m bench.sweep [REGEX] [ROUNDS]
"""
