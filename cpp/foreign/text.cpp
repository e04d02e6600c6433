// The names of actions, and a state as text.
#include <algorithm>
#include <functional>
#include <numeric>

#include "foreign/game.hpp"

namespace playout::foreign {
namespace {

constexpr std::size_t kLongestLine = 100;

std::string word_for(const Slot& slot, int number) {
  if (!slot.labels.empty()) return std::string(slot.labels[number]);
  // Of a number that has few others, -1 is an empty square or the like.
  const bool is_none = number == -1 && slot.low == -1 && slot.high < kMaxSeats && slot.start == -1;
  return is_none || (slot.kind == Slot::Kind::kSeat && number < 0) ? "." : std::to_string(number);
}

std::string text_of(const Item& item, const State& state, int viewer) {
  const Slot& slot = *item.slot;
  if (!slot.is_zone()) return item.is_hidden ? "?" : word_for(slot, item.number(state));
  const Zone& zone = item.zone(state);
  std::string text;
  int unknown = 0;
  const bool is_one_aside = item.is_hidden && zone.holder_for(viewer) != nullptr;
  const auto add = [&](const std::string& word) { text += (text.empty() ? "" : " ") + word; };
  const auto add_unknown = [&] {
    if (unknown > 0)
      add(std::string("(").append(std::to_string(std::exchange(unknown, 0))).append(" hidden)"));
  };
  if (item.is_hidden && !zone.is_pile) {
    unknown = zone.size + is_one_aside;
    zone.known(viewer).for_each([&](int card, int copies) {
      for (; copies > 0; --copies, --unknown) add(word_for(slot, card));
    });
  } else {
    for (int place = 0; const int card : zone.cards()) {
      if (item.is_hidden && !has(zone.knowers()[place++], viewer)) {
        ++unknown;
        continue;
      }
      add_unknown();
      add(word_for(slot, card));
    }
  }
  add_unknown();
  if (is_one_aside) add("(less 1 set aside)");
  return text.empty() ? "-" : text;
}

// The indexes of the `line`-th row, such as "[2][0]".
std::string indexes_of(std::size_t line, std::span<const int> shape) {
  std::string text;
  std::size_t lines = std::accumulate(shape.begin(), shape.end(), 1, std::multiplies());
  for (const int length : shape) {
    lines /= length;
    text.append("[").append(std::to_string(line / lines % length)).append("]");
  }
  return text;
}

std::string wrapped(std::string line, std::size_t indent) {
  std::string text;
  while (line.size() > kLongestLine) {
    const std::size_t gap = line.rfind(' ', kLongestLine);
    if (gap == std::string::npos || gap <= indent) break;
    text.append(line, 0, gap).append("\n");
    line = std::string(indent, ' ').append(line, gap + 1);
  }
  return text + line + "\n";
}

}  // namespace

std::string Game::action_name(Action action) const {
  const Move& move = layout_->moves[action];
  const Method& method = definition_->methods[move.kind];
  std::string name(method.name);
  for (const Parameter& parameter : method.parameters) {
    const int value = move.columns[parameter.column];
    name += ' ';
    if (parameter.labels.empty()) {
      name += std::to_string(value);
    } else {
      name +=
          parameter.labels[std::ranges::find(parameter.values, value) - parameter.values.begin()];
    }
  }
  return name;
}

// A line for each zone, and for each row of numbers.
std::string Game::render(const State& state, int viewer) const {
  std::vector<std::pair<std::string, std::string>> lines;
  for (const Slot& slot : std::span(definition_->slots).subspan(2)) {
    std::vector<std::string> words;
    for (const Item& item : layout_->items_of(slot, viewer))
      words.push_back(text_of(item, state, viewer));
    std::vector<int> shape = layout_->shape_of(slot);
    const std::size_t each = slot.is_zone() || shape.empty() ? 1 : shape.back();
    if (!slot.is_zone() && !shape.empty()) shape.pop_back();
    const bool is_grid = !slot.is_zone() && !shape.empty();
    const std::size_t widest = is_grid ? std::ranges::max(words, {}, &std::string::size).size() : 0;
    for (std::size_t first = 0; first < words.size(); first += each) {
      std::string row;
      for (const std::string& word : std::span(words).subspan(first, each)) {
        row.append(1 + widest - std::min(widest, word.size()), ' ') += word;
      }
      lines.emplace_back(std::string(slot.name) + indexes_of(first / each, shape), row);
    }
  }
  std::string text = state.to_act == 0 ? "the game is over" : "to act:";
  // Who else is to act may be a secret.
  const bool tells_all = viewer == kEveryone || !has_secrets() || !definition_->chooses_movers;
  for (const int seat : Members(state.to_act & (tells_all ? Zone::kAll : bit(viewer)))) {
    text.append(text.back() == ':' ? " seat " : ", seat ").append(std::to_string(seat));
  }
  text += text.back() == ':' ? " another seat\n" : "\n";
  std::size_t indent = 0;
  for (const auto& [label, row] : lines) indent = std::max(indent, label.size() + 1);
  for (auto& [label, row] : lines)
    text += wrapped(label.append(indent - label.size(), ' ') + row, indent + 1);
  text.pop_back();
  return text;
}

}  // namespace playout::foreign
