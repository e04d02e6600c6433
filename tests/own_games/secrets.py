"""The secrets of the example games that the conformance suite plays."""

import itertools


def _redeal(position, seat, rng, shared, by_seat):
    """Mixes the cards in these places, except those that the seat was shown."""
    known = position["so_far"]["known"]
    places = [(position[name], known.get(name)) for name in shared]
    for name, other in itertools.product(by_seat, range(len(position["hands"]))):
        if other != seat:
            places.append((position[name][other], name in known and known[name][other]))
    open_slots = []
    for cards, knowledge in places:
        shown = list(knowledge[seat]) if knowledge else []
        for index, card in enumerate(cards):
            if card in shown:
                shown.remove(card)
            else:
                open_slots.append((cards, index))
    for last in range(1, len(open_slots)):
        (one, here), (other, there) = open_slots[last], open_slots[rng.below(last + 1)]
        one[here], other[there] = other[there], one[here]
    for _, knowledge in places:
        for viewer, shown in enumerate(knowledge or ()):
            if viewer != seat:
                shown.clear()


REDEALS = {
    "LoveLetter": lambda *given: _redeal(*given, ["stock"], ["hands"]),
    "SixNimmt": lambda *given: _redeal(*given, ["stock"], ["hands", "face_down"]),
}
