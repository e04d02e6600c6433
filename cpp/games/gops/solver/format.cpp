#include "games/gops/solver/format.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "games/gops/rules/rules.hpp"

namespace playout::gops::solver {
namespace {

static_assert(std::endian::native == std::endian::little);

using Bytes = std::span<const std::byte>;

constexpr std::array<char, 16> kMagic{"playout GOPS\r\n\x1a"};

struct Header {
  std::array<char, 16> magic;
  std::uint32_t format_version;
  std::uint32_t rules_version;
  std::uint8_t cards;
  std::uint8_t ties;
  std::uint8_t order;
  std::uint8_t objective;
  Position start;
  Checksum checksum;  // of the bytes above
};
static_assert(sizeof(Header) == 56 && std::has_unique_object_representations_v<Header>);

template <class T>
Bytes bytes_of(const T& object) {
  return std::as_bytes(std::span(&object, 1));
}

template <class T>
bool read_into(T& object, const File& file, std::uint64_t offset) {
  return file.read(offset, std::as_writable_bytes(std::span(&object, 1)));
}

// Every step is one-to-one, so damage within one word always shows. Four chains run at once.
Checksum checksum_of(Bytes bytes, Checksum seed) {
  const auto mix = [](Checksum sum, std::uint64_t word) {
    return std::rotl((sum ^ word) * 0x9e3779b97f4a7c15U, 29);
  };
  std::array<Checksum, 4> sums{1, 2, 3, 4};
  for (std::size_t i = 0; i < bytes.size() / sizeof(Checksum); ++i) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[i * sizeof word], sizeof word);
    sums = {sums[1], sums[2], sums[3], mix(sums[0], word)};
  }
  for (const Checksum sum : sums) seed = mix(seed, sum);
  return seed;
}

Checksum checksum_of(const Header& header) {
  return checksum_of(bytes_of(header).first(sizeof header - sizeof header.checksum), 0);
}

Header header_of(const Problem& problem) {
  const auto& [cards, ties, order] = problem.rules;
  const auto byte = [](auto number) { return static_cast<std::uint8_t>(number); };
  Header header{kMagic,     kFormatVersion, Game::kRulesVersion,     byte(cards),
                byte(ties), byte(order),    byte(problem.objective), problem.start,
                0};
  header.checksum = checksum_of(header);
  return header;
}

// Ties a layer to its problem and its place.
Checksum layer_seed(const Plan& plan, int cards) {
  return header_of(plan.problem).checksum + cards;
}

}  // namespace

Checksum checksum(std::span<const double> values, Checksum seed) {
  return checksum_of(std::as_bytes(values), seed);
}

std::uint64_t layer_offset(const Plan& plan, int cards) {
  std::uint64_t offset = sizeof(Header);
  for (int k = 0; k < cards; ++k)
    offset += plan.layers[k].states() * sizeof(double) + sizeof(Checksum);
  return offset;
}

std::uint64_t file_size(const Plan& plan) { return layer_offset(plan, plan.problem.cards_left()); }

void write_header(const File& file, const Problem& problem) {
  file.write(0, bytes_of(header_of(problem)));
}

Problem read_header(const File& file) {
  const std::string name = file.path().string();
  Header header{};
  const bool is_whole = read_into(header, file, 0);
  if (header.magic != kMagic) throw InputError(name + " is not a GOPS solution");
  if (is_whole && header.format_version != kFormatVersion) {
    throw InputError(name + " has format version " + std::to_string(header.format_version) +
                     ", and this playout reads version " + std::to_string(kFormatVersion));
  }
  if (!is_whole || header.checksum != checksum_of(header)) {
    throw InputError(name + " is damaged: its header fails its checksum");
  }
  if (header.rules_version != Game::kRulesVersion) {
    throw InputError(name + " solves version " + std::to_string(header.rules_version) +
                     " of the rules, and this playout plays version " +
                     std::to_string(Game::kRulesVersion));
  }
  const Problem problem{{header.cards, Ties{header.ties}, Prizes{header.order}},
                        Objective{header.objective},
                        header.start};
  try {
    validate(problem);
  } catch (const InputError& error) {
    throw InputError(name + " is damaged: " + error.what());
  }
  return problem;
}

void write_layer(const File& file, const Plan& plan, int cards, const ReadValues& read) {
  const std::uint64_t states = plan.layers[cards].states();
  const std::uint64_t offset = layer_offset(plan, cards);
  Checksum sum = layer_seed(plan, cards);
  std::vector<double> piece;
  for (std::uint64_t at = 0; at < states; at += kPiece) {
    checkpoint();
    piece.resize(std::min(kPiece, states - at));
    read(cards, at, piece);
    sum = checksum(piece, sum);
    file.write(offset + (at * sizeof(double)), std::as_bytes(std::span(piece)));
    // In steps, because one flush of gigabytes could not be interrupted.
    if ((at / kPiece + 1) % 64 == 0) file.flush_to_disk();
  }
  file.write(offset + (states * sizeof(double)), bytes_of(sum));
}

bool read_layer(const File& file, const Plan& plan, int cards,
                const std::function<void(std::span<const double>)>& visit) {
  const std::uint64_t states = plan.layers[cards].states();
  const std::uint64_t offset = layer_offset(plan, cards);
  Checksum sum = layer_seed(plan, cards);
  std::vector<double> piece;
  for (std::uint64_t at = 0; at < states; at += kPiece) {
    checkpoint();
    piece.resize(std::min(kPiece, states - at));
    const auto bytes = std::as_writable_bytes(std::span(piece));
    if (!file.read(offset + (at * sizeof(double)), bytes)) return false;
    sum = checksum(piece, sum);
    visit(piece);
  }
  Checksum stored = 0;
  return read_into(stored, file, offset + (states * sizeof(double))) && stored == sum;
}

int count_sound_layers(const File& file, const Plan& plan) {
  int cards = 0;
  const auto ignore = [](std::span<const double> /*piece*/) {};
  while (cards < plan.problem.cards_left() && read_layer(file, plan, cards, ignore)) ++cards;
  return cards;
}

}  // namespace playout::gops::solver
