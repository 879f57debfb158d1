// Whole files, read and written on the pool. A failure is a std::system_error that names the path.
// Text is bytes in a std::string: nothing is decoded, added or removed.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_FILES_H
#define MN_FILES_H

#include <mn/cancellation.h>
#include <mn/scheduling.h>
#include <mn/task.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mn {
namespace detail {

// No container is passed to the compiled part, since its layout may depend on the program's macros.

/// The folder that a relative path starts from.
class Folder;
/// The current folder, or null if `path` is absolute.
std::shared_ptr<const Folder> folder_for(std::string_view path);

class ByteSink {
 public:
  virtual void reserve(std::size_t total) = 0;
  virtual void append(const char* data, std::size_t size) = 0;

 protected:
  ~ByteSink() = default;
};

void read_file(const Folder* folder, std::string_view path, ByteSink& sink,
               const CancellationToken& token);
void write_file(const Folder* folder, std::string_view path, std::string_view bytes,
                const CancellationToken& token);

struct FileJob : Job {
  FileJob(std::string&& name, CancellationToken&& stop)
      : folder(folder_for(name)), path(std::move(name)), token(std::move(stop)) {}

  std::shared_ptr<const Folder> folder;
  std::string path;
  CancellationToken token;
};

template <class Bytes>
struct ReadJob : FileJob {
  using Result = Bytes;
  using FileJob::FileJob;

  struct Sink final : ByteSink {
    void reserve(std::size_t total) override { bytes.reserve(total); }
    void append(const char* data, std::size_t size) override {
      const auto* first = reinterpret_cast<const typename Bytes::value_type*>(data);
      bytes.insert(bytes.end(), first, first + size);
    }
    Bytes bytes;
  };

  TaskState* proceed(Slot<Bytes>& result) {
    Sink sink;
    read_file(folder.get(), path, sink, token);
    result.emplace(std::in_place, std::move(sink.bytes));
    return nullptr;
  }
};

template <class Bytes>
struct WriteJob : FileJob {
  using Result = void;
  static constexpr bool outlasts_shutdown = true;

  WriteJob(std::string&& name, Bytes&& content, CancellationToken&& stop)
      : FileJob(std::move(name), std::move(stop)), bytes(std::move(content)) {}

  TaskState* proceed(Slot<void>& result) {
    write_file(folder.get(), path, {reinterpret_cast<const char*>(bytes.data()), bytes.size()},
               token);
    result.emplace(std::in_place);
    return nullptr;
  }

  Bytes bytes;
};

}  // namespace detail

// These are templates only so that a file which does not call them does not compile them.

template <class Text = std::string>
Task<Text> read_all_text(std::string path, CancellationToken token = {}) {
  return detail::start_job_on<detail::ReadJob<Text>>(nullptr, std::move(path), std::move(token));
}

template <class Bytes = std::vector<std::uint8_t>>
Task<Bytes> read_all_bytes(std::string path, CancellationToken token = {}) {
  return detail::start_job_on<detail::ReadJob<Bytes>>(nullptr, std::move(path), std::move(token));
}

// A write creates the file, or replaces what it holds. If it fails, the old file is still there.
// Once it has been called, the program does not exit before it has ended.

template <class Job = detail::WriteJob<std::string>>
Task<> write_all_text(std::string path, std::string text, CancellationToken token = {}) {
  return detail::start_job_on<Job>(nullptr, std::move(path), std::move(text), std::move(token));
}

template <class Job = detail::WriteJob<std::vector<std::uint8_t>>>
Task<> write_all_bytes(std::string path, std::vector<std::uint8_t> bytes,
                       CancellationToken token = {}) {
  return detail::start_job_on<Job>(nullptr, std::move(path), std::move(bytes), std::move(token));
}

}  // namespace mn

#endif  // MN_FILES_H
