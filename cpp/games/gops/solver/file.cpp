#include "games/gops/solver/file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "core/error.hpp"

namespace playout::gops::solver {

File::File(std::filesystem::path path, Mode mode)
    : path_(std::move(path)),
      // Without O_NONBLOCK, opening a named pipe would wait for a writer.
      descriptor_(::open(
          path_.c_str(),
          (mode == Mode::kRead ? O_RDONLY : O_RDWR | O_CREAT) | O_CLOEXEC | O_NONBLOCK, 0666)) {
  if (descriptor_ < 0) fail(errno);
  if (mode == Mode::kUpdate && ::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 &&
      errno == EWOULDBLOCK) {
    ::close(descriptor_);
    throw InputError("another solve is writing " + path_.string());
  }
}

File::~File() {
  // A mapping would keep the lock after the file is closed.
  ::flock(descriptor_, LOCK_UN);
  ::close(descriptor_);
}

std::uint64_t File::size() const {
  struct stat status = {};
  if (::fstat(descriptor_, &status) != 0) fail(errno);
  return status.st_size;
}

bool File::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::pread(descriptor_, bytes.data(), bytes.size(), offset);
    if (count == 0) return false;
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail(errno);
    offset += count;
    bytes = bytes.subspan(count);
  }
  return true;
}

void File::write(std::uint64_t offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail(errno);
    offset += count;
    bytes = bytes.subspan(count);
  }
}

void File::truncate(std::uint64_t size) const {
  if (::ftruncate(descriptor_, size) != 0) fail(errno);
}

void File::flush_to_disk() const {
  if (::fsync(descriptor_) != 0) fail(errno);
}

std::shared_ptr<const std::byte> File::map() const {
  const std::uint64_t length = size();
  void* start = ::mmap(nullptr, length, PROT_READ, MAP_SHARED, descriptor_, 0);
  if (start == MAP_FAILED) fail(errno);
  return {static_cast<const std::byte*>(start),
          [start, length](const std::byte* /*bytes*/) { ::munmap(start, length); }};
}

void File::fail(int error) const {
  throw std::filesystem::filesystem_error("cannot use the file", path_,
                                          std::error_code(error, std::generic_category()));
}

}  // namespace playout::gops::solver
