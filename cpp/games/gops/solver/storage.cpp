#include "games/gops/solver/storage.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "games/gops/solver/format.hpp"

namespace playout::gops::solver {
namespace {

namespace fs = std::filesystem;

using OpenFile = std::shared_ptr<const File>;
using Piece = std::span<const double>;

OpenFile open_to_read(const fs::path& path) {
  return std::make_shared<const File>(path, File::Mode::kRead);
}

[[noreturn]] void refuse_damaged(const File& file) {
  throw InputError(file.path().string() + " is damaged: its values fail their checksum");
}

Values held_layer(const File& file, const Plan& plan, int cards, bool verify) {
  const std::uint64_t states = plan.layers[cards].states();
  const auto values = std::make_shared<std::vector<double>>();
  values->reserve(states);
  const bool is_sound = read_layer(file, plan, cards, [&](Piece piece) {
    values->insert(values->end(), piece.begin(), piece.end());
  });
  if (values->size() < states || (verify && !is_sound)) refuse_damaged(file);
  return {values, values->data()};
}

// The values of a large file. A mapping would end the process if the file were cut short, and
// follow it if it were overwritten. So each block is read when needed, and compared with what it
// was when the file was verified.
class ValuesOnDisk {
 public:
  ValuesOnDisk(OpenFile file, std::shared_ptr<const Plan> plan, fs::path name, bool verify)
      : file_(std::move(file)),
        plan_(std::move(plan)),
        name_(std::move(name)),
        opened_(file_->status()) {
    for (int cards = 0; cards < plan_->problem.cards_left(); ++cards) {
      offsets_.push_back(layer_offset(*plan_, cards));
      if (verify) digests_.push_back(digests_of(cards));
    }
  }

  void operator()(int cards, std::uint64_t first, std::span<double> into) const {
    std::array<double, kBlock> space;
    while (!into.empty()) {
      const Piece rest = read_block(cards, first / kBlock, space).subspan(first % kBlock);
      const std::size_t count = std::min(rest.size(), into.size());
      std::copy_n(rest.begin(), count, into.begin());
      first += count;
      into = into.subspan(count);
    }
  }

 private:
  using Digest = std::uint32_t;
  static constexpr std::uint64_t kBlock = 128;
  static_assert(kPiece % kBlock == 0);

  static Digest digest_of(Piece block) {
    const Checksum sum = checksum(block, 0);
    return static_cast<Digest>(sum ^ (sum >> 32));
  }

  std::vector<Digest> digests_of(int cards) const {
    std::vector<Digest> digests;
    digests.reserve((plan_->layers[cards].states() / kBlock) + 1);
    const bool is_sound = read_layer(*file_, *plan_, cards, [&](Piece piece) {
      for (std::uint64_t at = 0; at < piece.size(); at += kBlock) {
        digests.push_back(digest_of(piece.subspan(at, std::min(kBlock, piece.size() - at))));
      }
    });
    if (!is_sound) refuse_damaged(*file_);
    return digests;
  }

  Piece read_block(int cards, std::uint64_t index, std::span<double> space) const {
    const std::uint64_t first = index * kBlock;
    const auto block = space.first(std::min(kBlock, plan_->layers[cards].states() - first));
    if (file_->read(offsets_[cards] + (first * sizeof(double)), std::as_writable_bytes(block)) &&
        (digests_.empty() ? file_->status().written == opened_.written
                          : digest_of(block) == digests_[cards][index])) {
      return block;
    }
    throw InputError(name_.string() +
                     " has changed since it was opened, and is too large to be held in memory: "
                     "load it again");
  }

  OpenFile file_;
  std::shared_ptr<const Plan> plan_;
  fs::path name_;
  File::Status opened_;
  std::vector<std::uint64_t> offsets_;
  std::vector<std::vector<Digest>> digests_;  // by layer and block; none unless verified
};

// `name` is what the file is called while the solution lives.
Solution solution_in(const OpenFile& file, const std::shared_ptr<const Plan>& plan,
                     const fs::path& name, bool verify, std::uint64_t most_held = kMostBytesHeld) {
  const std::uint64_t size = file_size(*plan);
  if (file->size() != size) {
    throw InputError(file->path().string() + " is unfinished or damaged: it has " +
                     std::to_string(file->size()) + " bytes, and a whole solution has " +
                     std::to_string(size));
  }
  if (size > most_held) return {plan, ValuesOnDisk(file, plan, name, verify)};
  std::vector<Values> layers(plan->problem.cards_left());
  for (int cards = 0; Values& layer : layers) layer = held_layer(*file, *plan, cards++, verify);
  return {plan, reader_of(std::move(layers))};
}

void check_is_of(const File& file, const Problem& problem) {
  if (read_header(file) != problem) {
    throw InputError(
        file.path().string() +
        " is of another game, objective or position: choose another name, or delete it");
  }
}

// Leaves the file with a header and its sound layers, and returns their number.
int resume(const File& file, const Plan& plan) {
  if (file.size() == 0) write_header(file, plan.problem);
  check_is_of(file, plan.problem);
  const int layers = count_sound_layers(file, plan);
  file.truncate(layer_offset(plan, layers));
  return layers;
}

}  // namespace

Solution load(const fs::path& path, bool verify, std::uint64_t most_held) {
  const auto file = open_to_read(path);
  const auto plan = std::make_shared<const Plan>(read_header(*file));
  return solution_in(file, plan, path, verify, most_held);
}

void save(const Solution& solution, const fs::path& path) {
  const Plan& plan = *solution.plan;
  const File file(path, File::Mode::kUpdate);
  write_header(file, plan.problem);
  for (int cards = 0; cards < plan.problem.cards_left(); ++cards) {
    write_layer(file, plan, cards, solution.read);
  }
}

fs::path partial_path(const fs::path& path) { return fs::path(path) += ".partial"; }

Solution solve_to_file(const std::shared_ptr<const Plan>& plan, const fs::path& path, int threads,
                       Progress& progress) {
  if (fs::exists(path)) {
    const auto file = open_to_read(path);
    check_is_of(*file, plan->problem);
    progress = plan->matrix_games();
    return solution_in(file, plan, path, true);
  }
  const File file(partial_path(path), File::Mode::kUpdate);
  const int finished = resume(file, *plan);
  for (int cards = 0; cards < finished; ++cards) progress += plan->layers[cards].matrix_games;
  Values last = finished == 0 ? nullptr : held_layer(file, *plan, finished - 1, true);
  for (int cards = finished; cards < plan->problem.cards_left(); ++cards) {
    last = solve_layer(*plan, cards, last, threads, progress);
    write_layer(file, *plan, cards, reader_of(std::vector(cards + 1, last)));
  }
  file.flush_to_disk();
  last = nullptr;
  // Another program may have written to it meanwhile.
  const auto written = open_to_read(file.path());
  Solution solution = solution_in(written, plan, path, true);
  check_is_of(*written, plan->problem);
  if (fs::exists(path)) {
    throw InputError(path.string() +
                     " has appeared during the solve; move it away, and run the same again");
  }
  fs::rename(file.path(), path);
  return solution;
}

}  // namespace playout::gops::solver
