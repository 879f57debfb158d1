// Open files, and the reading of a whole one.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "file.h"

#include <fcntl.h>
#include <mn/files.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <deque>
#include <mutex>
#include <system_error>

#include "process.h"

namespace mn::detail {
namespace {

/// Part of a file whose size is not known. It goes back to the system as soon as it is copied, so
/// the file is never in memory twice.
class Chunk {
 public:
  static constexpr std::size_t capacity = 1 << 20;

  Chunk() {
    if (data_ == MAP_FAILED) throw std::bad_alloc();
  }
  Chunk(const Chunk&) = delete;
  Chunk& operator=(const Chunk&) = delete;
  ~Chunk() { munmap(data_, capacity); }

  char* data() const noexcept { return static_cast<char*>(data_); }
  std::size_t size = 0;

 private:
  void* data_ = mmap(nullptr, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
};

/// Reads to the end rather than to a size, which pipes and /proc don't have.
void read_to_end(const File& file, ByteSink& sink, const CancellationToken& token) {
  const struct stat status = file.status();
  // A FIFO that has never had a writer reads as if it had ended.
  if (S_ISFIFO(status.st_mode)) file.wait_until_readable(token);
  const std::size_t expected = S_ISREG(status.st_mode) ? status.st_size : 0;
  sink.reserve(expected);

  std::array<char, 32768> buffer;
  std::size_t total = 0;
  std::size_t count = 0;
  while ((count = file.read(buffer.data(), buffer.size(), token)) > 0) {
    sink.append(buffer.data(), count);
    total += count;
    if (total > expected + buffer.size()) break;
  }

  std::deque<Chunk> rest;
  for (; count > 0; total += count) {
    if (rest.empty() || rest.back().size == Chunk::capacity) rest.emplace_back();
    Chunk& chunk = rest.back();
    count = file.read(chunk.data() + chunk.size, Chunk::capacity - chunk.size, token);
    chunk.size += count;
  }
  if (!rest.empty()) sink.reserve(total);
  for (; !rest.empty(); rest.pop_front()) sink.append(rest.front().data(), rest.front().size);
}

}  // namespace

File::File(int folder, const std::string& path, int flags, mode_t mode) noexcept
    : descriptor_(despite_signals([&] {
        return openat(folder, path.c_str(), flags | O_CLOEXEC | O_NOCTTY | O_LARGEFILE, mode);
      })) {}

File::~File() {
  if (*this) ::close(descriptor_);
}

struct stat File::status() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) throw FileError();
  return status;
}

std::size_t File::read(char* data, std::size_t size, const CancellationToken& token) const {
  for (;; wait_until_readable(token)) {
    token.throw_if_canceled();
    const ssize_t count = despite_signals([&] { return ::read(descriptor_, data, size); });
    if (count >= 0) return count;
    if (errno != EAGAIN) throw FileError();
  }
}

void File::wait_until_readable(const CancellationToken& token) const {
  pollfd request{descriptor_, POLLIN, 0};
  const ThreadPool::Blocking blocking;
  while (poll(&request, 1, cancellation_poll_ms) <= 0)
    if (token.is_canceled() || blocking.interrupted()) throw OperationCanceled();
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count =
        despite_signals([&] { return ::write(descriptor_, bytes.data(), bytes.size()); });
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EAGAIN) {
      pollfd request{descriptor_, POLLOUT, 0};
      const ThreadPool::Blocking blocking;
      poll(&request, 1, -1);
    } else {
      throw FileError();
    }
  }
}

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0 && errno != EINTR) throw FileError();
}

int Folder::descriptor_of(const Folder* folder) noexcept {
  return folder ? folder->file.descriptor() : AT_FDCWD;
}

// Calls in one folder share its descriptor, so that any number may be queued.
std::shared_ptr<const Folder> folder_for(std::string_view path) {
  if (!path.empty() && path.front() == '/') return nullptr;
  struct Latest {
    std::mutex mutex;
    std::weak_ptr<const Folder> folder;
  };
  static Latest& latest = *new Latest;

  const std::lock_guard lock(latest.mutex);
  struct stat current{};
  if (auto known = latest.folder.lock(); known && stat(".", &current) == 0 &&
                                         known->status.st_dev == current.st_dev &&
                                         known->status.st_ino == current.st_ino)
    return known;
  auto folder = std::make_shared<Folder>();
  folder->file = File(AT_FDCWD, ".", O_PATH | O_DIRECTORY);
  if (!folder->file || fstat(folder->file.descriptor(), &folder->status) != 0)
    folder->error = errno;
  latest.folder = folder;
  return folder;
}

void check_path(const Folder* folder, std::string_view path) {
  if (path.find('\0') != std::string_view::npos) throw FileError{EINVAL};
  if (folder && folder->error != 0) throw FileError{folder->error};
}

void throw_file_error(const char* verb, std::string_view path, int code) {
  throw std::system_error(code, std::generic_category(),
                          std::string("cannot ") + verb + " '" + std::string(path) + "'");
}

void read_file(const Folder* folder, std::string_view path, ByteSink& sink,
               const CancellationToken& token) try {
  token.throw_if_canceled();
  check_path(folder, path);
  const File file(Folder::descriptor_of(folder), std::string(path), O_RDONLY | O_NONBLOCK);
  if (!file) throw FileError();
  read_to_end(file, sink, token);
} catch (const FileError& error) {
  throw_file_error("read", path, error.code);
}

}  // namespace mn::detail
