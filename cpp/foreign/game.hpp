// The one Game for all rules that users write. It calls the rules through their Table, and derives
// the rest from the Definition: views in view.cpp, positions in position.cpp and text in text.cpp.
#pragma once

#include <array>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/hooks.hpp"
#include "foreign/definition.hpp"
#include "foreign/layout.hpp"
#include "foreign/standing.hpp"

namespace playout::foreign {

class Game {
 public:
  using State = foreign::State;
  using View = foreign::View;
  using ActionInfo = Move;

  Game(const GameInfo& info, const Reader& options);

  const Definition& definition() const { return *definition_; }
  const Layout& layout() const { return *layout_; }
  int players() const { return players_; }
  bool has_secrets() const { return definition_->has_secrets; }

  template <ChanceSource Source>
  State start(Source& chance) const {
    State state = layout_->blank();
    drawing_from(chance, [&](Draws& draws, const Rewind& rewind) { set_up(state, draws, rewind); });
    return state;
  }

  template <ChanceSource Source>
  void apply(State& state, int seat, Action action, Source& chance) const {
    drawing_from(chance, [&](Draws& draws, const Rewind& rewind) {
      move(state, seat, action, draws, rewind);
    });
  }

  static Seats to_act(const State& state) { return state.to_act; }
  static int length(const State& state) { return state.length; }
  void legal(const State& state, int seat, ActionList& actions) const;
  bool is_legal(const State& state, int seat, Action action) const;
  Outcome outcome(const State& state) const;
  void rate(const State& state, int seat, Actions actions, std::span<float> ratings) const;

  std::size_t view_size() const { return definition_->view_size; }
  Fields view_fields() const { return definition_->view_fields; }
  void observe(const State& state, int seat, View& view) const;
  bool can_sample(const View& view) const;
  State sample(const View& view, Rng& rng) const;

  int action_count() const { return static_cast<int>(layout_->moves.size()); }
  int action_number(int seat, Action action) const { return layout_->numbers[action][seat]; }
  int action_numbers() const { return layout_->number_count; }
  Move action_info(Action action) const { return layout_->moves[action]; }
  std::string action_name(Action action) const;
  std::string render(const State& state, int viewer) const;
  Value::Map write(const State& state) const;
  State read(const Reader& position, Chance& chance) const;

 private:
  using Offers = std::array<std::uint64_t, kMaxActions / 64>;
  // Makes the chance as it was before a call, which is then made again to explain its failure.
  using Rewind = std::function<void()>;

  static void drawing_from(Chance& chance, const auto& task) {
    Draws draws{chance};
    task(draws, Rewind());
    chance = draws.chance;
  }

  static void drawing_from(EvenLuck& luck, const auto& task) {
    const EvenLuck before = luck;
    drawing_with([&](int count) { return luck.below(0, count); }, [&] { luck = before; }, task);
  }

  static void drawing_from(Tape& tape, const auto& task) {
    std::size_t next = tape.used().size();
    const std::size_t first = next;
    const auto below = [&](int count) {
      return next++ < tape.used().size() ? std::min(tape.used()[next - 1], count - 1)
                                         : tape.below(0, count);
    };
    drawing_with(below, [&] { next = first; }, task);
  }

  static void drawing_with(const std::function<int(int)>& source, const Rewind& rewind,
                           const auto& task) {
    std::exception_ptr failure;
    Draws draws{{}, &source, &failure};
    task(draws, rewind);
  }

  void set_up(State& state, Draws& draws, const Rewind& rewind) const;
  void move(State& state, int seat, Action action, Draws& draws, const Rewind& rewind) const;
  void offer(const State& state, int seat, Offers& offers) const;
  void find_movers(State& state) const;
  bool imagine(State& state, const View& view, Rng& rng) const;

  std::int64_t change(Entry entry, State& state, Call& call, const Rewind& rewind) const;
  std::int64_t ask(Entry entry, const State& state, Call call) const;
  std::int64_t interpret(Entry entry, State& state, Call& call) const;
  [[noreturn]] void explain(Entry entry, const State& before, Call call) const;
  [[noreturn]] void refuse(const State& state, const std::string& kind,
                           const std::string& problem) const;
  [[noreturn]] void fail(const State& state, const Draws& draws) const;

  const Definition* definition_;
  std::shared_ptr<const Layout> layout_;
  int players_;
};

}  // namespace playout::foreign
