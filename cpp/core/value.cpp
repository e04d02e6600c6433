#include "core/value.hpp"

#include <algorithm>
#include <sstream>

#include "core/containers.hpp"
#include "core/error.hpp"

namespace playout {

Value::Value() = default;
Value::Value(bool flag) : content(flag) {}
Value::Value(std::int64_t number) : content(number) {}
Value::Value(double number) : content(number) {}
Value::Value(const char* text) : content(std::string(text)) {}
Value::Value(std::string_view text) : content(std::string(text)) {}
Value::Value(std::string text) : content(std::move(text)) {}
Value::Value(List items) : content(std::move(items)) {}
Value::Value(Map entries) : content(std::move(entries)) {}

namespace {

const Value& nothing() {
  static const Value none;
  return none;
}

std::string quoted(const std::string& text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  while (length < text.size() && (text[length] & 0xc0) == 0x80) ++length;  // a whole character
  return "'" + text.substr(0, length) + (length < text.size() ? "...'" : "'");
}

std::string decimal(double number) {
  std::ostringstream text;
  text << number;
  const bool looks_whole = text.str().find_first_not_of("-0123456789") == std::string::npos;
  return text.str() + (looks_whole ? ".0" : "");
}

std::string shown(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value.content)) return *flag ? "true" : "false";
  if (const auto* whole = std::get_if<std::int64_t>(&value.content)) return std::to_string(*whole);
  if (const auto* real = std::get_if<double>(&value.content)) return decimal(*real);
  if (const auto* text = std::get_if<std::string>(&value.content)) return quoted(*text);
  if (const auto* list = std::get_if<Value::List>(&value.content)) {
    return "a list of " + std::to_string(list->size());
  }
  return "a table";
}

constexpr char lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

constexpr bool is_gap(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n' || letter == '-' ||
         letter == '_';
}

[[gnu::cold]] bool fold_alike(std::string_view one, std::string_view other) {
  return folded(one) == folded(other);
}

// Whether they are the same when `folded`. Most differ where neither needs folding.
[[gnu::always_inline]] inline bool are_alike(std::string_view one, std::string_view other) {
  const auto [at_one, at_other] = std::ranges::mismatch(one, other);
  if (at_one == one.end() && at_other == other.end()) return true;
  const auto is_plain = [](auto at, std::string_view name) {
    return at == name.end() || (*at >= 'a' && *at <= 'z');
  };
  if (is_plain(at_one, one) && is_plain(at_other, other)) return false;
  return fold_alike(one, other);
}

}  // namespace

std::string folded(std::string_view name) {
  std::string result;
  bool after_gap = false;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const char letter = name[at];
    const bool is_no_break_space = name.substr(at).starts_with("\xc2\xa0");
    at += is_no_break_space;
    if (is_no_break_space || is_gap(letter)) {
      after_gap = !result.empty();
      continue;
    }
    if (std::exchange(after_gap, false)) result += '_';
    result += lower(letter);
  }
  return result;
}

std::string joined(Names names) {
  std::string result;
  for (const std::string_view name : names) (result += result.empty() ? "" : ", ") += name;
  return result;
}

Reader::Reader(const Value& value, std::string path) : value_(&value), path_(std::move(path)) {}

bool Reader::given() const { return !std::holds_alternative<std::monostate>(value_->content); }
bool Reader::is_map() const { return std::holds_alternative<Value::Map>(value_->content); }

void Reader::fail(const std::string& problem) const {
  throw InputError(path_.empty() ? problem : path_ + " " + problem);
}

void Reader::require(bool condition, std::string_view problem) const {
  if (!condition) fail(std::string(problem));
}

void Reader::expected(const std::string& what) const {
  fail(given() ? "must be " + what + ", not " + shown(*value_) : "is missing: it must be " + what);
}

std::vector<std::string> Reader::keys() const {
  if (!given()) return {};
  if (!is_map()) expected("a table of keys and values");
  std::vector<std::string> result;
  for (const Entry& entry : std::get<Value::Map>(value_->content)) result.push_back(entry.key);
  return result;
}

Reader Reader::operator[](std::string_view key) const {
  Reader found(nothing(), path_);
  if (!path_.empty()) found.path_ += '.';
  found.path_ += key;
  if (!given()) return found;
  if (!is_map()) expected("a table of keys and values");
  for (const Entry& entry : std::get<Value::Map>(value_->content)) {
    if (!are_alike(entry.key, key)) continue;
    if (found.given()) found.fail("is given twice");
    found.value_ = &entry.value;
  }
  return found;
}

void Reader::allow_keys(Names allowed) const {
  for (const std::string& key : keys()) {
    const auto matches = [&](std::string_view name) { return are_alike(name, key); };
    if (std::ranges::any_of(allowed, matches)) continue;
    throw InputError("unknown key " + quoted(key) + (path_.empty() ? "" : " in " + path_) +
                     "; the keys are " + joined(allowed));
  }
}

void Reader::allow_keys(std::initializer_list<std::string_view> keys) const {
  allow_keys(Names(keys.begin(), keys.size()));
}

std::vector<Reader> Reader::items(int least, int most) const {
  const auto* list = std::get_if<Value::List>(&value_->content);
  const std::int64_t size = list != nullptr ? std::ssize(*list) : least;
  if ((given() && list == nullptr) || size < least || size > most) {
    expected("a list of " + std::to_string(least) +
             (least == most ? "" : " to " + std::to_string(most)) + " items");
  }
  std::vector<Reader> result;
  result.reserve(size);
  for (int index = 0; index < size; ++index) {
    Reader& item = result.emplace_back(list != nullptr ? (*list)[index] : nothing(), path_);
    ((item.path_ += '[') += std::to_string(index)) += ']';
  }
  return result;
}

std::int64_t Reader::wide_integer(std::int64_t least, std::int64_t most) const {
  const auto* number = std::get_if<std::int64_t>(&value_->content);
  if (number != nullptr && *number >= least && *number <= most) return *number;
  if (least == most) expected(std::to_string(least));
  expected("a whole number from " + std::to_string(least) + " to " + std::to_string(most));
}

int Reader::integer(int least, int most) const {
  return static_cast<int>(wide_integer(least, most));
}

int Reader::integer(int least, int most, int fallback) const {
  return given() ? integer(least, most) : fallback;
}

double Reader::real(double least, double most) const {
  const auto* whole = std::get_if<std::int64_t>(&value_->content);
  const auto* real = std::get_if<double>(&value_->content);
  if (whole != nullptr || real != nullptr) {
    const double number = whole != nullptr ? static_cast<double>(*whole) : *real;
    if (number >= least && number <= most) return number;
  }
  expected("a number from " + decimal(least) + " to " + decimal(most));
}

bool Reader::flag(bool fallback) const {
  if (const auto* flag = std::get_if<bool>(&value_->content)) return *flag;
  if (given()) expected("true or false");
  return fallback;
}

const std::string& Reader::text() const {
  if (const auto* text = std::get_if<std::string>(&value_->content)) return *text;
  expected("text");
}

int Reader::choice(Names names) const {
  if (const auto* text = std::get_if<std::string>(&value_->content)) {
    for (int index = 0; index < std::ssize(names); ++index) {
      if (are_alike(names[index], *text)) return index;
    }
  }
  expected("one of " + joined(names));
}

int Reader::choice(Names names, int fallback) const { return given() ? choice(names) : fallback; }

std::uint64_t Reader::set(int least, int most) const {
  std::uint64_t result = 0;
  for (const Reader& item : items(0, most - least + 1)) {
    const int member = item.integer(least, most);
    if (has(result, member - least)) fail("lists " + std::to_string(member) + " twice");
    result |= bit<std::uint64_t>(member - least);
  }
  return result;
}

Value::List list_of_set(std::uint64_t set, int least) {
  Value::List result;
  for (const int member : Members(set)) result.emplace_back(member + least);
  return result;
}

}  // namespace playout
