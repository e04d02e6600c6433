def redeal(position, seat, rng):
    """Nobody knows another's bid until all are shown, nor even whether it has been made."""
    bids = position["bids"]
    others = [other for other in range(len(bids)) if other != seat]
    if bids[seat]:
        others.remove(waited_for := rng.choice(others))
        bids[waited_for] = 0
    for other in others:
        bids[other] = rng.choice([0, *position["hands"][other]])
