// An open file, with calls that go on after a signal and throw on failure.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_SRC_FILE_H
#define MN_SRC_FILE_H

#include <mn/cancellation.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace mn::detail {

/// Calls `call` again for as long as a signal interrupts it.
template <class Call>
auto despite_signals(Call call) {
  for (;;)
    if (const auto result = call(); result >= 0 || errno != EINTR) return result;
}

/// A failed system call. The caller adds the path.
struct FileError {
  int code = errno;
};

class File {
 public:
  File() = default;
  /// If it cannot be opened, the file is false, and `errno` says why.
  File(int folder, const std::string& path, int flags, mode_t mode = 0) noexcept;
  File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  File& operator=(File other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~File();

  explicit operator bool() const noexcept { return descriptor_ >= 0; }
  int descriptor() const noexcept { return descriptor_; }
  struct stat status() const;

  /// Gives 0 only at the end.
  std::size_t read(char* data, std::size_t size, const CancellationToken& token) const;
  void write(std::string_view bytes) const;
  /// Reports an error that the system has kept until now.
  void close();

  /// A cancellation or a shutdown ends the wait with `OperationCanceled`.
  void wait_until_readable(const CancellationToken& token) const;

 private:
  int descriptor_ = -1;
};

class Folder {
 public:
  static int descriptor_of(const Folder* folder) noexcept;

  File file;
  struct stat status{};
  int error = 0;  // Why it could not be opened.
};

/// How often a wait that the system cannot be asked to end looks at its token.
inline constexpr int cancellation_poll_ms = 10;

[[noreturn]] void throw_file_error(const char* verb, std::string_view path, int code);

/// Throws unless the path can be given to the system, in that folder.
void check_path(const Folder* folder, std::string_view path);

}  // namespace mn::detail

#endif  // MN_SRC_FILE_H
