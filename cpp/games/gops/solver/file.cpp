#include "games/gops/solver/file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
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
  // A forked process would keep the lock after the file is closed.
  ::flock(descriptor_, LOCK_UN);
  ::close(descriptor_);
}

File::Status File::status() const {
  struct stat status = {};
  if (::fstat(descriptor_, &status) != 0) fail(errno);
#ifdef __APPLE__
  const std::array times{status.st_mtimespec, status.st_ctimespec};
#else
  const std::array times{status.st_mtim, status.st_ctim};
#endif
  const auto since_epoch = [](const timespec& time) {
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  };
  return {static_cast<std::uint64_t>(status.st_dev), status.st_ino,
          static_cast<std::uint64_t>(status.st_size), since_epoch(times[0]), since_epoch(times[1])};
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

void File::fail(int error) const {
  throw std::filesystem::filesystem_error("cannot use the file", path_,
                                          std::error_code(error, std::generic_category()));
}

}  // namespace playout::gops::solver
