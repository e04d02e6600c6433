#include "games/gops/solver/storage.hpp"

#include <string>

#include "core/error.hpp"
#include "games/gops/solver/format.hpp"

namespace playout::gops::solver {
namespace {

namespace fs = std::filesystem;

Values layer_in(const std::shared_ptr<const std::byte>& mapping, const Plan& plan, int cards) {
  return {mapping, reinterpret_cast<const double*>(mapping.get() + layer_offset(plan, cards))};
}

std::shared_ptr<const File> open_to_read(const fs::path& path) {
  return std::make_shared<const File>(path, File::Mode::kRead);
}

Solution map_solution(const std::shared_ptr<const File>& file,
                      const std::shared_ptr<const Plan>& plan, bool verify) {
  const auto check_size = [file, size = file_size(*plan)] {
    if (file->size() == size) return;
    throw InputError(file->path().string() + " is unfinished or damaged: it has " +
                     std::to_string(file->size()) + " bytes, and a whole solution has " +
                     std::to_string(size));
  };
  check_size();
  if (verify && count_sound_layers(*file, *plan) != plan->problem.cards_left()) {
    throw InputError(file->path().string() + " is damaged: its values fail their checksum");
  }
  Solution solution{plan, {}, check_size};
  const auto mapping = file->map();
  for (int cards = 0; cards < plan->problem.cards_left(); ++cards) {
    solution.layers.push_back(layer_in(mapping, *plan, cards));
  }
  return solution;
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

Solution load(const fs::path& path, bool verify) {
  const auto file = open_to_read(path);
  return map_solution(file, std::make_shared<const Plan>(read_header(*file)), verify);
}

void save(const Solution& solution, const fs::path& path) {
  solution.check_readable();
  const Plan& plan = *solution.plan;
  const File file(path, File::Mode::kUpdate);
  write_header(file, plan.problem);
  for (int cards = 0; cards < plan.problem.cards_left(); ++cards) {
    write_layer(file, plan, cards, solution.layers[cards].get());
  }
}

fs::path partial_path(const fs::path& path) { return fs::path(path) += ".partial"; }

Solution solve_to_file(const std::shared_ptr<const Plan>& plan, const fs::path& path, int threads,
                       Progress& progress) {
  if (fs::exists(path)) {
    const auto file = open_to_read(path);
    check_is_of(*file, plan->problem);
    progress = plan->matrix_games();
    return map_solution(file, plan, true);
  }
  const File file(partial_path(path), File::Mode::kUpdate);
  const int finished = resume(file, *plan);
  for (int cards = 0; cards < finished; ++cards) progress += plan->layers[cards].matrix_games;
  Values last = finished == 0 ? nullptr : layer_in(file.map(), *plan, finished - 1);
  for (int cards = finished; cards < plan->problem.cards_left(); ++cards) {
    last = solve_layer(*plan, cards, last, threads, progress);
    write_layer(file, *plan, cards, last.get());
  }
  file.flush_to_disk();
  fs::rename(file.path(), path);
  return map_solution(open_to_read(path), plan, false);
}

}  // namespace playout::gops::solver
