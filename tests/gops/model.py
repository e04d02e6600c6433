"""GOPS in plain Python, from the rules. It shares nothing with the core."""


class Gops:
    def __init__(self, options, chance):
        self.options = options
        self.chance = iter(chance)
        self.seats = range(options["players"])
        self.points = [0 for _ in self.seats]
        self.deals_won = [0 for _ in self.seats]
        self.deal = self.rounds = 0
        self.bids = {}
        self.is_over = False
        self.begin_deal()

    @property
    def scores(self):
        return self.points if self.options["series"] == "points" else self.deals_won

    @property
    def to_act(self):
        return tuple(seat for seat in self.seats if seat not in self.bids and not self.is_over)

    def begin_deal(self):
        cards = range(1, self.options["cards"] + 1)
        self.hands = [set(cards) for _ in self.seats]
        self.deck = list(cards)
        self.deal_points = [0 for _ in self.seats]
        self.history = []
        self.pot = 0
        self.turn_prize()

    def turn_prize(self):
        order = self.options["prizes"]
        place = next(self.chance) if order == "shuffled" else 0 if order == "ascending" else -1
        self.prize = self.deck.pop(place)
        self.pot += self.prize

    def bid(self, seat, card):
        self.bids[seat] = card
        if not self.to_act:
            self.settle([self.bids.pop(seat) for seat in self.seats])

    def settle(self, bids):
        contenders = bids
        if self.options["winner"] == "highest_unique":
            contenders = [bid for bid in bids if bids.count(bid) == 1]
        if contenders and bids.count(max(contenders)) == 1:
            winner = bids.index(max(contenders))
            self.points[winner] += self.pot
            self.deal_points[winner] += self.pot
            self.pot = 0
        elif self.options["ties"] == "discard":
            self.pot = 0
        for hand, bid in zip(self.hands, bids, strict=True):
            hand.remove(bid)
        self.history.append((self.prize, bids))
        self.rounds += 1
        if self.deck:
            self.turn_prize()
        else:
            self.end_deal()

    def end_deal(self):
        self.prize = self.pot = 0
        best = max(self.deal_points)
        if self.deal_points.count(best) == 1:
            self.deals_won[self.deal_points.index(best)] += 1
        extra_played = self.deal + 1 - self.options["deals"]
        is_level = self.scores.count(max(self.scores)) > 1
        if extra_played < 0 or (is_level and extra_played < self.options["extra_deals"]):
            self.deal += 1
            self.begin_deal()
        else:
            self.is_over = True
