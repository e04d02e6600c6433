"""Cards, what each seat knows of them, and the redeal."""

import contextlib
import itertools
import random
from collections import Counter

import pytest

import playout
from playout.rules import NOBODY, OWNER, PLAYERS, Cards, Deck, Die, Int, Option, Pile, Rules, action
from tests.fuzzing import ROUNDS, mutated, play_on
from tests.own_games.modes import both_modes, play

DECK = Deck([1, 1, 2, 2, 3, 3, 4, 5])
PICKS = Deck([1, 2, 3, 4, 5, 6] * 3)
WIDE = Deck(range(1, 105))


class Table(Rules):
    """Every way to move a card, between every kind of place."""

    players = 3
    turns = Option(40, 1, 1000)
    pile = Pile(DECK, NOBODY, full=True)
    hands = Cards(DECK, OWNER)[PLAYERS]
    stacks = Pile(DECK, OWNER)[PLAYERS]
    bag = Cards(DECK, NOBODY)
    discards = Pile(DECK)
    dice = Die(4, OWNER)[PLAYERS]
    made = Int(0, 1000)

    def legal(self, seat, offer):
        offer.shuffle()
        offer.gather()
        offer.spill()
        offer.trade()
        if self.pile:
            offer.draw()
            offer.peek()
            offer.burn()
        if self.bag:
            offer.pick()
        if self.stacks[seat]:
            offer.unstack()
        for card in self.hands[seat]:
            offer.tuck(card)
            offer.stack(card)
            offer.drop(card)
            offer.discard(card)
            for other in range(self.players):
                offer.show(card, other)
                offer.hand_over(card, other)

    def done(self):
        self.made += 1
        self.over = self.made == self.turns
        self.turn = (self.turn + 1) % self.players

    @action()
    def draw(self, seat, chance):
        self.pile.draw(self.hands[seat])
        self.done()

    @action()
    def peek(self, seat, chance):
        self.pile.show_top(min(2, len(self.pile)), to=seat)
        self.done()

    @action()
    def burn(self, seat, chance):
        self.pile.deal(self.bag, chance)
        self.done()

    @action()
    def pick(self, seat, chance):
        self.bag.deal(self.hands[seat], chance)
        self.done()

    @action()
    def shuffle(self, seat, chance):
        self.pile.shuffle(chance)
        self.dice[seat] = 1 + chance.below(4)
        self.done()

    @action()
    def gather(self, seat, chance):
        self.discards.give_all(self.pile)
        self.done()

    @action()
    def spill(self, seat, chance):
        self.hands[seat].show_all(to=(seat + 1) % self.players)
        self.bag.give_all(self.hands[seat])
        self.done()

    @action()
    def trade(self, seat, chance):
        self.hands[seat].swap(self.hands[(seat + 1) % self.players])
        self.done()

    @action()
    def unstack(self, seat, chance):
        self.stacks[seat].give(self.stacks[seat][0], self.pile)
        self.stacks[seat].give_all(self.bag)
        self.done()

    @action(card=DECK.cards)
    def tuck(self, seat, card, chance):
        self.hands[seat].tuck(card, under=self.pile)
        self.done()

    @action(card=DECK.cards)
    def stack(self, seat, card, chance):
        self.hands[seat].give(card, self.stacks[seat])
        self.done()

    @action(card=DECK.cards)
    def drop(self, seat, card, chance):
        self.hands[seat].give(card, self.bag)
        self.done()

    @action(card=DECK.cards)
    def discard(self, seat, card, chance):
        self.hands[seat].give(card, self.discards)
        self.done()

    @action(card=DECK.cards, other=PLAYERS)
    def show(self, seat, card, other, chance):
        self.hands[seat].show(card, to=other)
        self.done()

    @action(card=DECK.cards, other=PLAYERS)
    def hand_over(self, seat, card, other, chance):
        self.hands[seat].give(card, self.hands[other])
        self.done()

    def score(self, seat):
        return sum(self.hands[seat]) + (self.pile.top() if self.pile else 0)

    def tie_break(self, seat):
        return self.dice[seat]


def position(game, **fields):
    return game.from_dict({"hands": [[1, 5], [2, 3], [4]], "pile": [3, 2, 1]} | fields)


def samples(state, seat, field, count=300):
    view, rng = state.view(seat), playout.Rng(1)
    return [view.sample(rng).to_dict()[field] for _ in range(count)]


@pytest.fixture(params=["compiled", "plain"])
def game(request):
    return both_modes(Table)[request.param == "plain"]


def test_a_shown_card_is_in_every_redeal_of_that_seat_alone(game):
    state = play(position(game), "show 5 1")
    assert state.view(1).hands[2].tolist() == [0, 0, 0, 0, 0, 1]
    assert all(5 in hands[0] for hands in samples(state, 1, "hands"))
    assert not state.view(2).hands[1].any()
    assert not all(5 in hands[0] for hands in samples(state, 2, "hands"))


def test_a_seat_forgets_a_card_that_may_have_left(game):
    state = play(position(game), "show 5 1", "shuffle", "shuffle")
    assert play(state.copy(), "discard 1").view(1).hands[2][5] == 1
    assert play(state.copy(), "drop 1").view(1) == play(state.copy(), "drop 5").view(1)


def test_a_peek_follows_the_card_into_a_hand(game):
    state = play(position(game), "peek", "draw")
    assert (state.view(0).pile_top, state.view(2).pile_top) == (2, -1)
    assert state.view(0).pile[:3].tolist() == [-1, 2, -1]
    assert all(1 in hands[1] for hands in samples(state, 0, "hands"))
    assert {pile[-1] for pile in samples(state, 0, "pile")} == {2}
    assert play(state, "shuffle").view(0).pile_top == -1


def test_a_third_seat_follows_a_swap(game):
    state = play(position(game), "show 5 2", "shuffle", "shuffle", "trade")
    assert state.to_dict()["hands"] == [[2, 3], [1, 5], [4]]
    assert state.view(0).hands[1].tolist() == [0, 1, 0, 0, 0, 1]
    assert state.view(2).hands[1:].tolist() == [[0] * 6, [0, 0, 0, 0, 0, 1]]


def test_piles_keep_their_order(game):
    state = play(position(game), "tuck 5", "discard 3", "discard 4", "gather")
    assert state.to_dict()["pile"] == [5, 3, 2, 1, 3, 4]
    assert state.view(0).pile[:6].tolist() == [5, -1, -1, -1, 3, 4]
    assert state.view(1).pile[:6].tolist() == [-1, -1, -1, -1, 3, 4]


def test_unseen_cards_and_dice_are_drawn_evenly():
    state = position(playout.load(Table), dice=[3, 1, 1])
    cards = Counter(hands[2][0] for hands in samples(state, 0, "hands", 6000))
    assert {card: round(count / 1000) for card, count in cards.items()} == {1: 1, 2: 2, 3: 2, 4: 1}
    dice = Counter(tuple(one[:2]) for one in samples(state, 0, "dice", 4000))
    assert {one: round(count / 1000) for one, count in dice.items()} == {
        (3, side): 1 for side in (1, 2, 3, 4)
    }


def test_a_full_pile_starts_shuffled():
    game = playout.load(Table)
    assert {game.start(seed).to_dict()["pile"][-1] for seed in range(100)} == {1, 2, 3, 4, 5}


def test_the_tie_break_ranks_equal_scores(game):
    state = position(game, hands=[[5], [2, 3], [1, 1]], pile=[2, 3, 4], dice=[1, 2, 4])
    assert (state.scores, state.ranks) == ((9, 9, 6), (2, 1, 3))


def test_knowledge_is_true_and_no_move_of_a_rival_shows_a_secret():
    game, rng = playout.load(Table), playout.Rng(3)
    for index in range(15):
        for state in playout.replay(game, "random", seed=2, index=index).states()[:-1]:
            assert game.from_dict(state.to_dict()) == state  # which refuses false knowledge
            mover = state.to_act[0]
            viewer = (mover + 1) % 3
            assert state.view(viewer).sample(rng).view(viewer) == state.view(viewer)
            for secret in ("tuck", "stack", "drop"):
                names = [f"{secret} {card}" for card in state.to_dict()["hands"][mover]]
                assert len({play(state.copy(), name).view(viewer) for name in names}) <= 1


def test_both_modes_and_the_quick_loop_play_the_same_games():
    compiled, plain = both_modes(Table)
    results = [
        playout.simulate(game, "random", 25, seed=4, per_game=True, final_views=views)
        for game, views in [(compiled, False), (compiled, True), (plain, True)]
    ]
    assert results[0].scores.tolist() == results[1].scores.tolist() == results[2].scores.tolist()
    assert results[1].final_views.tobytes() == results[2].final_views.tobytes()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"pile": [5]}, r"hands\[0\]\[1\] is one more of that card than the deck has"),
        ({"pile": [3], "bag": [], "stacks": [[], [], []], "discards": []}, "no place for 2 cards"),
        ({"bag": 9}, "bag must be a whole number from 0 to 8"),
        ({"dice": [0, 1, 1]}, r"dice\[0\] must be a whole number from 1 to 4"),
        ({"turn": 3}, "turn must be a whole number from 0 to 2"),
        ({"hand": []}, "unknown key 'hand'"),
        (
            {"so_far": {"known": {"bag": [[1], [], []]}}},
            r"so_far.known.bag\[0\] must be a list of 0",
        ),
    ],
)
def test_a_wrong_position_is_refused(fields, message):
    with pytest.raises(playout.InputError, match=message):
        position(playout.load(Table), **fields)


def test_a_position_may_give_only_how_many_cards():
    found = playout.load(Table).from_dict({"hands": [[5], 2, 1]}).to_dict()
    assert [len(cards) for cards in (*found["hands"], found["pile"])] == [1, 2, 1, 4]


class Draft(Rules):
    """All pick a card face down, show it, and pass their hands on."""

    players = 3
    stock = Cards(PICKS, NOBODY, full=True)
    hands = Cards(PICKS, OWNER)[PLAYERS]
    picked = Cards(PICKS, OWNER)[PLAYERS]
    table = Cards(PICKS)[PLAYERS]

    def setup(self, chance):
        for hand in self.hands:
            for _ in range(4):
                self.stock.deal(hand, chance)

    def acts(self, seat):
        return not self.picked[seat]

    def legal(self, seat, offer):
        for card in self.hands[seat]:
            offer.pick(card)

    @action(card=PICKS.cards)
    def pick(self, seat, card, chance):
        self.hands[seat].give(card, self.picked[seat])
        if all(len(one) for one in self.picked):
            for one in range(self.players):
                self.picked[one].give_all(self.table[one])
            for one in range(1, self.players):
                self.hands[0].swap(self.hands[one])
            self.over = not self.hands[0]

    def score(self, seat):
        return sum(self.table[seat])


def test_every_seat_of_a_draft_knows_as_much_as_the_others():
    rng = playout.Rng(1)
    for game, index in itertools.product(both_modes(Draft), range(5)):
        known = []
        for state in playout.replay(game, "random", seed=1, index=index).states()[:-1]:
            view = state.view(state.to_act[0])
            known.append(view.hands[1:].sum(axis=1).tolist())
            assert view.sample(rng).view(view.seat) == view == game.view_of(view.row())
            assert game.from_dict(state.to_dict()) == state
        assert known == [one for one in ([0, 0], [3, 0], [2, 2], [1, 1]) for _ in range(3)]


def test_a_card_that_is_set_aside_may_be_any_of_the_known_hand():
    hands = {"hands": [[1, 2, 3], [4, 5, 6], [1, 2, 6]]}
    state = playout.load(Draft).from_dict(hands)
    for seat, card in (0, 1), (1, 4), (2, 1):
        state.apply(seat, state.game.action(f"pick {card}"))
    states = [play(state.copy(), f"pick {card}") for card in (2, 6)]  # of seat 2's old hand
    assert states[0].view(2) == states[1].view(2)
    assert "2 6 (less 1 set aside)" in str(states[0].view(2))
    assert {picked[0][0] for picked in samples(states[0], 2, "picked")} == {2, 6}


class Refill(Draft):
    def pick(self, seat, card, chance):
        self.hands[seat].give(card, self.picked[seat])
        self.table[seat].give_all(self.hands[seat])


def test_a_card_that_came_later_is_not_the_one_set_aside():
    game = both_modes(Refill)[1]
    state = play(game.from_dict({"hands": [[1, 2], [3], [3]], "table": [[6], [], []]}), "pick 1")
    assert all(6 in hands[0] for hands in samples(state, 1, "hands", 50))


class Pass(Draft):
    def acts(self, seat):
        return not self.picked[(seat + 1) % 3]

    def pick(self, seat, card, chance):
        self.hands[seat].give(card, self.picked[(seat + 1) % 3])


def test_a_redeal_tells_the_rivals_nothing():
    known = {"known": {"hands": [[[], [], [1, 2]], [[]] * 3, [[]] * 3]}}
    state = both_modes(Pass)[1].from_dict({"hands": [[1, 2], [3], [3]], "so_far": known})
    sample = play(state, "pick 1").view(2).sample(playout.Rng(1))
    assert (state.view(0).picked[1][1], sample.view(0).picked[1].sum()) == (1, 0)


def test_damaged_positions_and_rows_of_a_draft_are_refused_or_safe():
    game, rng, loaded = playout.load(Draft), random.Random(1), 0
    states = playout.replay(game, "random", seed=1).states()[3:-1]
    for _ in range(ROUNDS):
        state = rng.choice(states)
        stored, row = state.to_dict(), state.view(2).row()
        stored["so_far"] = mutated(stored["so_far"], rng.choice(states).to_dict()["so_far"], rng)
        row[rng.choice(["hands_aside", "picked_aside", "picked_size"])][rng.randrange(3)] = (
            rng.randrange(-1, 8)
        )
        with contextlib.suppress(playout.InputError):
            play_on(game.from_dict(stored), playout.Rng(1))
            loaded += 1
        with contextlib.suppress(playout.InputError):
            view = game.view_of(row)
            assert view.sample(playout.Rng(1)).view(2) == view
    assert 0 < loaded < ROUNDS


def test_storage_suits_the_deck():
    class Wide(Rules):
        pile = Cards(WIDE, full=True)
        rows = Cards(WIDE)[9]

        def legal(self, seat, offer):
            offer.end()

        @action()
        def end(self, seat, chance):
            self.over = True

        def score(self, seat):
            return 0

    assert playout.load(Wide)._type.schema.state_size < 10 * 32
