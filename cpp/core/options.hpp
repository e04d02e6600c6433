// Options of games and bots, declared once: for checking, for defaults and for `playout games`.
#pragma once

#include <string_view>
#include <vector>

#include "core/value.hpp"

namespace playout {

struct Option {
  enum class Kind { kInteger, kReal, kChoice, kText };

  std::string_view name;
  std::string_view help;
  Kind kind = Kind::kText;
  Value fallback;
  double least = 0;
  double most = 0;
  Names choices;
  // Lets a choice also be a table of the user's own, which Python may read from a TOML file.
  // Checks the table and returns it in the one form that is stored.
  Value (*read_table)(const Reader&) = nullptr;
  enum class Needs { kNothing, kValue, kAnyGuide };
  Needs needs = Needs::kNothing;  // without which it has no effect
};

using Options = std::vector<Option>;

Option integer_option(std::string_view name, int fallback, int least, int most,
                      std::string_view help);
Option real_option(std::string_view name, double fallback, double least, double most,
                   std::string_view help);
// The first choice is the default. `choices` must outlive the option.
Option choice_option(std::string_view name, Names choices, std::string_view help,
                     Value (*read_table)(const Reader&) = nullptr);
Option text_option(std::string_view name, std::string_view help);
Option needing(Option::Needs needs, Option option);

// Every option's checked value or default, in the order of declaration.
Value resolve(const Options& options, const Value& given, std::string_view owner);

}  // namespace playout
