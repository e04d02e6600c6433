// How cells are written, in the names of actions, in drawings and in positions.
#pragma once

#include <string>
#include <string_view>

#include "games/copenhagen/rules/facade.hpp"

namespace playout::copenhagen {

// By colour. A window is a small letter and a brick a capital.
inline constexpr std::string_view kWindowLetters = "rygbp";
inline constexpr std::string_view kBrickLetters = "RYGBP";
inline constexpr char kWhiteLetter = 'w';
inline constexpr char kEmptyLetter = '.';

constexpr char letter_of(const Facade& facade, int cell) {
  if (!has(facade.filled, cell)) return kEmptyLetter;
  const int colour = facade.colour_of(cell);
  if (colour == kNoColour) return kWhiteLetter;
  return (has(facade.windows, cell) ? kWindowLetters : kBrickLetters)[colour];
}

// From "a0" at the bottom left to "e8".
inline std::string cell_name(int cell) {
  return {static_cast<char>('a' + (cell % kWidth)), static_cast<char>('0' + (cell / kWidth))};
}

}  // namespace playout::copenhagen
