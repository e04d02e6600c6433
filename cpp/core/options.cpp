#include "core/options.hpp"

#include <algorithm>
#include <string>

#include "core/error.hpp"

namespace playout {

Option integer_option(std::string_view name, int fallback, int least, int most,
                      std::string_view help) {
  Option option = real_option(name, fallback, least, most, help);
  option.kind = Option::Kind::kInteger;
  option.fallback = fallback;
  return option;
}

Option real_option(std::string_view name, double fallback, double least, double most,
                   std::string_view help) {
  return {name, help, Option::Kind::kReal, fallback, least, most, {}, nullptr};
}

Option choice_option(std::string_view name, Names choices, std::string_view help,
                     Value (*read_table)(const Reader&)) {
  return {name, help, Option::Kind::kChoice, choices.front(), 0, 0, choices, read_table};
}

Option text_option(std::string_view name, std::string_view help) {
  return {name, help, Option::Kind::kText, "", 0, 0, {}, nullptr};
}

Option needing(Option::Needs needs, Option option) {
  option.needs = needs;
  return option;
}

namespace {

Value table_or_choice(const Option& option, const Reader& given) {
  if (given.is_map()) return option.read_table(given);
  try {
    return option.choices[given.choice(option.choices)];
  } catch (const InputError& error) {
    throw InputError(std::string(error.what()) + "; it also takes a .toml file or a dict");
  }
}

Value checked(const Option& option, const Reader& given) {
  if (!given.given()) return option.fallback;
  switch (option.kind) {
    case Option::Kind::kInteger:
      return given.integer(static_cast<int>(option.least), static_cast<int>(option.most));
    case Option::Kind::kReal:
      return given.real(option.least, option.most);
    case Option::Kind::kChoice:
      if (option.read_table != nullptr) return table_or_choice(option, given);
      return option.choices[given.choice(option.choices)];
    case Option::Kind::kText:
      break;
  }
  return given.text();
}

}  // namespace

Value resolve(const Options& options, const Value& given, std::string_view owner) {
  const Reader reader(given);
  std::vector<std::string_view> names;
  for (const Option& option : options) names.push_back(option.name);
  for (const std::string& key : reader.keys()) {
    if (std::ranges::find(names, folded(key)) != names.end()) continue;
    throw InputError(std::string(owner) + " has no option '" + key + "'; " +
                     (names.empty() ? "it has no options" : "its options are " + joined(names)));
  }
  Value::Map resolved;
  for (const Option& option : options) {
    try {
      resolved.push_back({std::string(option.name), checked(option, reader[option.name])});
    } catch (const InputError& error) {
      throw InputError(std::string(owner) + ": " + error.what());
    }
  }
  return resolved;
}

}  // namespace playout
