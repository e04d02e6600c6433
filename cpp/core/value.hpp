// The JSON-like values that options and states travel in, and a checked way to read them.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace playout {

struct Entry;

struct Value {
  using List = std::vector<Value>;
  using Map = std::vector<Entry>;  // keeps the order in which it was written

  Value();
  Value(bool flag);
  Value(std::int64_t number);
  template <std::integral Integer>
  Value(Integer number);
  Value(double number);
  Value(const char* text);
  Value(std::string_view text);
  Value(std::string text);
  Value(List items);
  Value(Map entries);

  std::variant<std::monostate, bool, std::int64_t, double, std::string, List, Map> content;
};

struct Entry {
  std::string key;
  Value value;
};

template <std::integral Integer>
Value::Value(Integer number) : Value(static_cast<std::int64_t>(number)) {}

using Names = std::span<const std::string_view>;

// The name as it is compared: lower case, with runs of spaces, "-" and "_" as one "_".
std::string folded(std::string_view name);
std::string joined(Names names);

// A place in a Value. A failure is an InputError with the path, such as "hands[1][0] must be...".
// A missing key and null are both "not given", and then the fallback applies if there is one.
class Reader {
 public:
  explicit Reader(const Value& value, std::string path = "");
  explicit Reader(Value&& value, std::string path = "") = delete;

  bool given() const;
  bool is_map() const;
  const Value& value() const { return *value_; }

  // Keys and choices match as `folded` names do.
  Reader operator[](std::string_view key) const;
  std::vector<std::string> keys() const;
  void allow_keys(Names keys) const;
  void allow_keys(std::initializer_list<std::string_view> keys) const;

  // A list's items. One that is not given has `least` items, themselves not given.
  std::vector<Reader> items(int least, int most) const;

  std::int64_t wide_integer(std::int64_t least, std::int64_t most) const;
  int integer(int least, int most) const;
  int integer(int least, int most, int fallback) const;
  double real(double least, double most) const;
  bool flag(bool fallback) const;
  const std::string& text() const;
  int choice(Names names) const;
  int choice(Names names, int fallback) const;
  // A list of different numbers as a bit set, in which bit 0 stands for `least`.
  std::uint64_t set(int least, int most) const;

  [[noreturn]] void fail(const std::string& problem) const;
  void require(bool condition, std::string_view problem) const;

 private:
  [[noreturn]] void expected(const std::string& what) const;

  const Value* value_;
  std::string path_;
};

// The inverse of Reader::set.
Value::List list_of_set(std::uint64_t set, int least);

template <class Items>
Value::List list_of(const Items& items, int count) {
  return Value::List(items.begin(), items.begin() + count);
}

}  // namespace playout
