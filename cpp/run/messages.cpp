#include "run/messages.hpp"

#include <array>
#include <charconv>
#include <string_view>
#include <utility>
#include <vector>

namespace playout {
namespace {

// JSON with the usual spaces. Its keys are identifiers, which need no escapes.
class JsonLine {
 public:
  JsonLine(std::string_view type, std::size_t room) {
    text_.reserve(room);
    add(R"({"type": ")").add(type).add("\"");
  }

  JsonLine& add(std::string_view text) {
    text_ += text;
    return *this;
  }

  JsonLine& key(std::string_view name) {
    return add(text_.back() == '{' ? "\"" : ", \"").add(name).add("\": ");
  }

  template <class Number>
  JsonLine& number(Number value) {
    std::array<char, 32> digits;  // NOLINT(*-member-init)
    text_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
    return *this;
  }

  // Nested lists of this shape, or with no shape one number. Returns the end of what it has read.
  template <class Number>
  const Number* nested(const Number* next, std::span<const int> shape) {
    if (shape.empty()) {
      single(*next);
      return next + 1;
    }
    text_ += '[';
    for (int index = 0; index < shape.front(); ++index) {
      if (index > 0) (text_ += ',') += ' ';
      if (shape.size() == 1) {
        single(*next++);
      } else {
        next = nested(next, shape.subspan(1));
      }
    }
    text_ += ']';
    return next;
  }

  JsonLine& list(std::span<const int> numbers) {
    nested(numbers.data(), std::array{static_cast<int>(numbers.size())});
    return *this;
  }

  std::string ended() { return std::move(add("}\n").text_); }

 private:
  void single(int value) {
    if (value >= 0 && value <= 9) {
      text_ += static_cast<char>('0' + value);
    } else {
      number(value);
    }
  }

  std::string text_;
};

constexpr std::size_t kShortLine = 128;

}  // namespace

std::string start_message(int seat) {
  return JsonLine("start", kShortLine).key("seat").number(seat).ended();
}

std::string move_message(const Observation& seen, std::uint32_t seed,
                         std::optional<double> seconds) {
  const Engine& engine = seen.engine();
  JsonLine line("move", (8 * kShortLine) + (4 * engine.info().view_size));
  line.key("view").add("{");
  for (const Field& field : engine.info().view_fields) {
    const void* data = static_cast<const std::byte*>(seen.view()) + field.offset;
    const std::vector<int> shape = field.shape_for(engine.players());
    line.key(field.name);
    if (field.is_byte) {
      line.nested(static_cast<const std::int8_t*>(data), shape);
    } else {
      line.nested(static_cast<const std::int32_t*>(data), shape);
    }
  }
  line.add("}").key("legal").list(seen.legal()).key("seed").number(seed).key("seconds");
  return (seconds ? line.number(*seconds) : line.add("null")).ended();
}

std::string end_message(std::span<const int> scores, std::span<const int> ranks) {
  return JsonLine("end", kShortLine).key("scores").list(scores).key("ranks").list(ranks).ended();
}

}  // namespace playout
