// The part of a game's Engine that is compiled once: text, positions, and moves under a tape.
// run/describe.hpp defines its members, and run/engine_of.hpp adds the hot part.
#pragma once

#include <atomic>
#include <memory>
#include <new>
#include <string>

#include "core/cpu_path.hpp"
#include "run/engine.hpp"

namespace playout {

template <Game G>
class EngineBase : public Engine {
 public:
  EngineBase(const GameInfo& info, const Reader& options);

  const GameInfo& info() const final;
  int action_count() const final;
  void action_info(Action action, void* info) const final;
  std::string action_name(Action action) const final;
  void start(void* state, Tape& tape) const final;
  void apply(void* state, int seat, Action action, Tape& tape) const final;
  std::string render(const void* state, int viewer) const final;
  Value write(const void* state) const final;
  void read(const Reader& position, Chance& chance, void* state) const final;
  bool can_sample(const void* view) const final;
  bool adds_up(const void* view) const final;
  float spread() const final;

  using Engine::apply;
  using Engine::start;

 protected:
  using State = typename G::State;

  static State& typed(void* state) { return *static_cast<State*>(state); }
  static const State& typed(const void* state) { return *static_cast<const State*>(state); }
  // By a copy: a user's state is larger than its Storage, so no function may return one into that.
  static void put(const State& made, void* state) { new (state) State(made); }

  const G game_;

 private:
  EngineBase(const GameInfo& info, const G& game);

  const GameInfo& info_;
  mutable std::atomic<float> spread_ = 0;  // until it is first needed
};

template <Game G, int Number, class... Bots>
std::shared_ptr<Engine> make_engine(OnPath<Number> path, BotList<Bots...> bots,
                                    const GameInfo& info, const Reader& options);

}  // namespace playout
