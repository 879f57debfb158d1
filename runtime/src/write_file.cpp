// Writes a whole file so that a failure leaves the old one as it was.
//
// The bytes go to a new file, which then takes the old one's name. Where that would change more
// than the contents, or cannot be done, they go over the old ones, which are put back on failure.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <fcntl.h>
#include <linux/magic.h>
#include <mn/files.h>
#include <poll.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <climits>
#include <csignal>
#include <cstdio>
#include <optional>

#include "file.h"
#include "process.h"

namespace mn::detail {
namespace {

/// A name in a folder.
struct Place {
  File folder;
  std::string name;
};

/// Whether it is in /proc or the like, where a file is an interface and a link is a descriptor.
bool is_kernels(const File& file) noexcept {
  struct statfs system{};
  if (fstatfs(file.descriptor(), &system) != 0) return false;
  constexpr std::array<unsigned long, 8> kinds{
      PROC_SUPER_MAGIC, SYSFS_MAGIC, CGROUP_SUPER_MAGIC, DEBUGFS_MAGIC,
      0x63677270,  // The second version of cgroup,
      0x74726163,  // tracefs,
      0x62656570,  // configfs,
      0x42494e4d,  // and binfmt_misc, which old headers lack.
  };
  return std::count(kinds.begin(), kinds.end(), system.f_type) > 0;
}

/// Follows symbolic links, even to a file that is not there yet. Gives nothing for the kernel's.
std::optional<Place> locate(int start, std::string path) {
  constexpr int most_links = 40;
  Place place;
  for (int links = 0; links <= most_links; ++links, start = place.folder.descriptor()) {
    const std::size_t name = path.rfind('/') + 1;
    File folder(start, name == 0 ? "." : path.substr(0, name), O_PATH | O_DIRECTORY);
    if (!folder) throw FileError();
    if (is_kernels(folder)) return std::nullopt;
    place = {std::move(folder), path.substr(name)};
    std::array<char, PATH_MAX> target;
    const ssize_t size =
        readlinkat(place.folder.descriptor(), place.name.c_str(), target.data(), target.size());
    if (size < 0) return {std::move(place)};
    path.assign(target.data(), size);
  }
  throw FileError{ELOOP};
}

/// A file beside another, which is removed unless it takes the other's name.
class Draft {
 public:
  /// If it cannot be made, `file` is false, and `errno` says why.
  Draft(const Place& target, mode_t mode) : target_(target) {
    static std::atomic<unsigned> count{0};
    do {
      name_ = ".mn-" + std::to_string(getpid()) + '-' + std::to_string(++count) + ".tmp";
      file = File(folder(), name_, O_WRONLY | O_CREAT | O_EXCL, mode);
    } while (!file && errno == EEXIST);
    exists_ = static_cast<bool>(file);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (exists_) unlinkat(folder(), name_.c_str(), 0);
  }

  bool rename() {
    file.close();
    exists_ = renameat(folder(), name_.c_str(), folder(), target_.name.c_str()) != 0;
    return !exists_;
  }

  File file;

 private:
  int folder() const noexcept { return target_.folder.descriptor(); }

  const Place& target_;
  std::string name_;
  bool exists_ = false;
};

/// Copies the owner, the permissions, and the extended attributes, which hold any access list.
bool copy_attributes(const File& from, const File& to) {
  constexpr std::size_t longest = 65536;
  const struct stat old = from.status();
  const struct stat made = to.status();
  if ((old.st_uid != made.st_uid || old.st_gid != made.st_gid) &&
      fchown(to.descriptor(), old.st_uid, old.st_gid) != 0)
    return false;
  fremovexattr(to.descriptor(), "system.posix_acl_access");  // The folder may have given it one.
  std::string names(longest, '\0');
  std::string value(longest, '\0');
  const ssize_t size = flistxattr(from.descriptor(), names.data(), longest);
  for (const char* name = names.data(); name - names.data() < size;
       name += std::string_view(name).size() + 1) {
    const ssize_t length = fgetxattr(from.descriptor(), name, value.data(), longest);
    if (length < 0 || fsetxattr(to.descriptor(), name, value.data(), length, 0) != 0) return false;
  }
  return fchmod(to.descriptor(), old.st_mode & ALLPERMS) == 0;
}

/// False, with nothing changed, if a new file cannot stand for the old one.
bool replace_file(const Place& place, const File& old, std::string_view bytes) {
  if (old.status().st_nlink > 1) return false;
  Draft draft(place, S_IRUSR | S_IWUSR);
  if (!draft.file) return false;
  draft.file.write(bytes);
  if (!copy_attributes(old, draft.file)) return false;
  if (despite_signals([&] { return fsync(draft.file.descriptor()); }) != 0 && errno != EINVAL)
    throw FileError();
  return draft.rename();
}

void create_file(const Place& place, std::string_view bytes) {
  Draft draft(place, DEFFILEMODE);
  if (!draft.file) throw FileError();
  draft.file.write(bytes);
  if (!draft.rename()) throw FileError();
}

void set_size(const File& file, std::size_t size) {
  if (despite_signals([&] { return ftruncate(file.descriptor(), size); }) != 0) throw FileError();
}

/// `reader` is the same file, or false if it may not be read.
void overwrite_file(File& file, const File& reader, std::string_view bytes) {
  const std::size_t old_size = file.status().st_size;
  std::string old(reader ? std::min(old_size, bytes.size()) : 0, '\0');
  std::size_t saved = 0;
  while (const std::size_t count = reader ? reader.read(&old[saved], old.size() - saved, {}) : 0)
    saved += count;
  try {
    // The part that needs more room goes first, since it is the likeliest to fail.
    const std::size_t shared = std::min(old_size, bytes.size());
    lseek(file.descriptor(), static_cast<off_t>(shared), SEEK_SET);
    file.write(bytes.substr(shared));
    lseek(file.descriptor(), 0, SEEK_SET);
    file.write(bytes.substr(0, shared));
    set_size(file, bytes.size());
  } catch (const FileError&) {
    lseek(file.descriptor(), 0, SEEK_SET);
    catching([&] { set_size(file, old_size); });
    catching([&] { file.write(std::string_view(old).substr(0, saved)); });
    throw;
  }
  file.close();
}

/// Makes a pipe that has lost its reader, or a limit on size, an error rather than a signal.
class QuietSignals {
 public:
  QuietSignals() noexcept {
    sigemptyset(&quiet_);
    sigaddset(&quiet_, SIGPIPE);
    sigaddset(&quiet_, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &quiet_, &usual_);
  }
  QuietSignals(const QuietSignals&) = delete;
  QuietSignals& operator=(const QuietSignals&) = delete;
  ~QuietSignals() {
    const timespec at_once{};
    while (despite_signals([&] { return sigtimedwait(&quiet_, nullptr, &at_once); }) > 0) {
    }
    pthread_sigmask(SIG_SETMASK, &usual_, nullptr);
  }

 private:
  sigset_t quiet_;
  sigset_t usual_;
};

/// False if there is no such file. For a FIFO it waits for a reader.
File open_existing(int folder, const std::string& path, const CancellationToken& token) {
  for (;;) {
    File file(folder, path, O_WRONLY | O_NONBLOCK);
    if (file || errno == ENOENT) return file;
    const FileError error;
    struct stat status{};
    const bool awaits_reader = error.code == ENXIO &&
                               fstatat(folder, path.c_str(), &status, 0) == 0 &&
                               S_ISFIFO(status.st_mode);
    if (!awaits_reader && error.code != EWOULDBLOCK) throw FileError(error);
    if (token.is_canceled() || process().pool.is_stopping()) throw OperationCanceled();
    const ThreadPool::Blocking blocking;
    poll(nullptr, 0, cancellation_poll_ms);
  }
}

}  // namespace

void write_file(const Folder* folder, std::string_view path, std::string_view bytes,
                const CancellationToken& token) try {
  token.throw_if_canceled();
  check_path(folder, path);
  const int start = Folder::descriptor_of(folder);
  const std::string name(path);
  File file = open_existing(start, name, token);

  const QuietSignals quiet;
  const bool is_stream = file && (!S_ISREG(file.status().st_mode) || is_kernels(file));
  const std::optional<Place> place = is_stream ? std::nullopt : locate(start, name);
  if (is_stream) {
    file.write(bytes);
    file.close();
  } else if (!file) {
    if (!place || place->name.empty()) throw FileError{ENOENT};
    create_file(*place, bytes);
  } else if (!place || !replace_file(*place, file, bytes)) {
    overwrite_file(file, File(start, name, O_RDONLY), bytes);
  }
} catch (const FileError& error) {
  throw_file_error("write", path, error.code);
}

}  // namespace mn::detail
