#include "run/guided_bots.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "core/error.hpp"
#include "guided/sealed.hpp"
#include "run/answered_bot.hpp"
#include "run/guided_bot.hpp"

namespace playout {
namespace {

constexpr std::string_view kLearned = "learned";
constexpr std::string_view kExpert = "expert";
constexpr std::string_view kMcts = "mcts";

constexpr int kWidthOfSearch = 256;
constexpr int kMostPositions = 100'000'000;
constexpr int kMostDepth = 10'000;
constexpr int kMostLeaves = 4096;
constexpr int kLineWidth = 6;
constexpr float kLeastInLines = 0.25F;  // of the best weight
constexpr int kWorldsOfFunction = 6;    // exact for a die
constexpr int kWholeTable = 8192;       // positions, where there is no prior to stand in for it

Option width_option(int fallback) {
  return integer_option("width", fallback, 1, kMaxActions, "the most moves that it tries");
}

Option leaves_option() {
  return integer_option("leaves", 32, 1, kMostLeaves, "lines that it plays side by side");
}

// As `learned` plays, with its default options.
guided::Effort usual_effort(const Efforts& efforts, const GivenGuides& guides) {
  const bool has_model = std::holds_alternative<Model>(guides.value);
  const bool has_prior = guides.prior.index() != 0;
  return {.width = efforts.width,
          .least = efforts.pickiness / static_cast<float>(efforts.width),
          .worlds = has_model ? efforts.worlds : kWorldsOfFunction,
          .table = has_prior ? efforts.table : std::max(efforts.table, kWholeTable),
          .needs_worth = false};
}

guided::Settings settings_of(const BotInfo& info, const Reader& options, const Efforts& efforts,
                             const GivenGuides& guides) {
  const std::string_view name = info.name;
  const auto whole = [&](std::string_view option) {
    return options[option].integer(1, kMostPositions);
  };
  const auto budget_in = [&](std::string_view option) {
    const Value& fallback = std::ranges::find(info.options, option, &Option::name)->fallback;
    return Budget::of(whole(option), Reader(fallback).integer(1, kMostPositions), options);
  };
  const guided::Effort usual = usual_effort(efforts, guides);
  guided::Settings settings{.first = usual, .sweeps = {.turns = 3, .lines = {true, usual, usual}}};
  settings.first.width = whole("width");
  settings.first.least = efforts.pickiness / static_cast<float>(settings.first.width);
  if (name == kLearned) return settings;

  guided::SweepSettings& sweeps = settings.sweeps;
  if (name == kExpert) {
    settings.budget = budget_in("positions");
    sweeps.turns = 1 + whole("depth");
    settings.caution = efforts.caution;
    settings.usual_budget = efforts.positions;
  } else {
    settings.budget = budget_in("iterations");
    settings.unit = guided::Settings::Unit::kLines;
    settings.adapt = options["adapt"].given() ? options["adapt"].real(0, 1) : 0;
    sweeps.turns = guides.has_value() ? whole("depth") : 0;
  }
  settings.first.least = 0;
  settings.first.table = std::max(settings.first.table, settings.budget.count);
  sweeps.leaves = whole("leaves");
  const auto* model = std::get_if<Model>(&guides.value);
  const bool responds = model != nullptr && model->network->aim().responds;
  sweeps.lines.by_value = name == kExpert && (guides.rollout.index() == 0 || responds);
  sweeps.lines.effort.width = kLineWidth;
  sweeps.lines.effort.least = kLeastInLines;
  sweeps.lines.effort.worlds = model != nullptr ? kWorldsOfFunction : 1;
  return settings;
}

void add_own_prior(GivenGuides& guides) {
  const auto* model = std::get_if<Model>(&guides.value);
  if (model != nullptr && guides.prior.index() == 0 && model->network->has_policy())
    guides.prior = *model;
}

}  // namespace

void add_guided_bots(const Efforts& efforts, std::vector<BotInfo>& bots) {
  using enum Option::Needs;
  const Option width_of_search = width_option(std::max(kWidthOfSearch, efforts.width));
  BotInfo& mcts = *std::ranges::find(bots, kMcts, &BotInfo::name);
  mcts.takes_value = mcts.takes_prior = mcts.takes_rollout = true;
  mcts.options.push_back(needing(
      kValue, integer_option("depth", 2, 1, kMostDepth, "with a value: turns until it judges")));
  mcts.options.push_back(needing(kAnyGuide, leaves_option()));
  mcts.options.push_back(needing(kAnyGuide, width_of_search));
  bots.push_back({.name = kLearned,
                  .summary = "plays the move that a trained model likes best, with no search",
                  .version = 2,
                  .options = {width_option(efforts.width)},
                  .takes_value = true,
                  .takes_prior = true,
                  .needs_value = true,
                  .advises = true});
  BotInfo& expert = bots.emplace_back(bots.back());
  expert.name = kExpert;
  expert.summary = "searches with a trained model";
  expert.takes_rollout = true;
  expert.options = {
      integer_option("positions", efforts.positions, 1, kMostPositions,
                     "positions that it judges for each move"),
      integer_option("depth", efforts.depth, 1, kMostDepth, "turns that it plays on after its own"),
      width_of_search, leaves_option(), Budget::seconds_option()};
}

std::shared_ptr<Bot> make_bot(const EnginePtr& engine, const BotInfo& info, const Reader& options,
                              GivenGuides guides) {
  if ((guides.has_value() ? !info.takes_value : info.needs_value) ||
      (guides.prior.index() != 0 && !info.takes_prior) ||
      (guides.rollout.index() != 0 && !info.takes_rollout)) {
    throw InputError("these are not the guides that " + std::string(info.name) + " takes");
  }
  if (!info.takes_prior || guides.is_empty()) {
    const auto* compiled = std::get_if<CompiledValue>(&guides.value);
    auto bot =
        engine->make_bot(info.name, options, compiled ? std::optional(*compiled) : std::nullopt);
    const auto* model = std::get_if<Model>(&guides.value);
    return model != nullptr ? answered_by(*model, std::move(bot)) : bot;
  }
  add_own_prior(guides);
  const Efforts& efforts = engine->info().efforts;
  GuidedBot::Parts parts{.engine = engine, .settings = settings_of(info, options, efforts, guides)};
  parts.settings.hides_only_sealed_moves =
      engine->info().is_foreign && guided::hides_only_sealed_moves(*engine);
  if (std::holds_alternative<Model>(guides.value)) {
    parts.of_model = {.value = guides.value};
    add_own_prior(parts.of_model);
    parts.usual = usual_effort(efforts, parts.of_model);
  } else {
    const Options& of_mcts = std::ranges::find(engine->info().bots, kMcts, &BotInfo::name)->options;
    const Value usual = resolve(of_mcts, Value::Map(), kMcts);
    parts.measurer = engine->make_bot(kMcts, info.name == kMcts ? options : Reader(usual), {});
  }
  if (parts.measurer || guides.prior.index() == 0) parts.spread = engine->spread();
  parts.guides = std::move(guides);
  return std::make_shared<GuidedBot>(std::move(parts));
}

}  // namespace playout
