// An open file. Failures throw std::filesystem::filesystem_error, with the file's name.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>

namespace playout::gops::solver {

class File {
 public:
  enum class Mode {
    kRead,
    // Made if it is missing, and locked against other writers.
    kUpdate,
  };

  struct Status {
    std::uint64_t device;
    std::uint64_t inode;
    std::uint64_t size;
    std::chrono::nanoseconds written;
    std::chrono::nanoseconds changed;  // also by a new name or mode; no program can set it back

    bool operator==(const Status&) const = default;
  };

  File(std::filesystem::path path, Mode mode);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  const std::filesystem::path& path() const { return path_; }
  Status status() const;
  std::uint64_t size() const { return status().size; }

  // False if the file ends first.
  bool read(std::uint64_t offset, std::span<std::byte> bytes) const;
  void write(std::uint64_t offset, std::span<const std::byte> bytes) const;
  void truncate(std::uint64_t size) const;
  void flush_to_disk() const;

 private:
  [[noreturn]] void fail(int error) const;

  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace playout::gops::solver
