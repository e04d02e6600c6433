from collections import Counter


def redeal(position, seat, rng):
    """Nobody knows the cards that another was dealt, or those of the first pile."""
    # One who is paying is known to have the means.
    payer = position["to_act"] if position["phase"] == "pay" else None
    rivals = [other for other in range(len(position["hands"])) if other not in (seat, payer)]
    unseen = Counter() if position["reshuffled"] else Counter(position["pile"])
    unseen = list(sum((Counter(position["hidden"][one]) for one in rivals), unseen).elements())
    for rival in rivals:
        old = Counter(position["hidden"][rival])
        new = Counter(unseen.pop(rng.below(len(unseen))) for _ in range(old.total()))
        position["hands"][rival] = dict(Counter(position["hands"][rival]) - old + new)
        position["hidden"][rival] = dict(new)
    if not position["reshuffled"]:
        position["pile"] = dict(Counter(unseen))
