// A bot as a program, for any game. It plays at random: put your own idea into `choose`.
//
//   g++ -O2 -o bot bot.cpp
//   playout check gops "program:command=./bot"
//
// All that a move holds is numbers, so a few lines read it. A JSON library will do as well.
#include <cctype>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

namespace {

// The number at a key, or all those in its nested lists; none for null. Use it for the fields of
// the view too.
std::vector<double> numbers_at(const std::string& line, const std::string& key) {
  std::vector<double> numbers;
  const std::size_t place = line.rfind('"' + key + "\":");
  if (place == std::string::npos) return numbers;
  for (const char* next = &line[place + key.size() + 3]; *next != '"' && *next != '}';) {
    if (*next == '-' || std::isdigit(*next) != 0) {
      char* end = nullptr;
      numbers.push_back(std::strtod(next, &end));
      next = end;
    } else {
      ++next;
    }
  }
  return numbers;
}

// Take all chance from the seed, so that games can be repeated.
int choose(const std::string& move) {
  const std::vector<double> legal = numbers_at(move, "legal");
  const auto seed = static_cast<std::uint32_t>(numbers_at(move, "seed").front());
  return static_cast<int>(legal[seed % legal.size()]);
}

bool has_type(const std::string& line, const std::string& type) {
  return line.rfind(R"({"type": ")" + type + '"', 0) == 0;
}

}  // namespace

// stdout is for answers alone, and each must be flushed. To log, use std::cerr.
int main() {
  std::ios::sync_with_stdio(false);
  for (std::string line; std::getline(std::cin, line);) {
    if (has_type(line, "hello")) {  // it has "game", "options" and "actions": load things here
      std::cout << "{}\n" << std::flush;
    } else if (has_type(line, "move")) {
      std::cout << choose(line) << '\n' << std::flush;
    }
    // On "start", which has "seat", forget the last game.
  }
}
