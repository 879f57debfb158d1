// Whole files, read and written on the pool.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <mn/files.h>
#include <mn/scheduling.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace mn {
namespace {

class File {
 public:
  enum class Mode : bool { read, write };

  File(const std::string& path, Mode mode) : path_(path), mode_(mode) {
    if (path.find('\0') != std::string::npos) fail(EINVAL);
    stream_.reset(std::fopen(path.c_str(), mode == Mode::read ? "rbe" : "wbe"));
    if (!stream_) fail(errno);
  }

  /// Reads to the end rather than to a size, which pipes and /proc don't have.
  template <class Bytes>
  Bytes read(const CancellationToken& token) {
    constexpr std::size_t chunk = 16384;
    Bytes bytes;
    while (!std::feof(stream_.get())) {
      token.throw_if_canceled();
      const std::size_t size = bytes.size();
      bytes.resize(size + chunk);
      const std::size_t count = std::fread(&bytes[size], 1, chunk, stream_.get());
      if (std::ferror(stream_.get())) fail(errno);
      bytes.resize(size + count);
    }
    bytes.shrink_to_fit();
    return bytes;
  }

  void write(const void* data, std::size_t size) {
    if (size > 0 && std::fwrite(data, 1, size, stream_.get()) != size) fail(errno);
    if (std::fclose(stream_.release()) != 0) fail(errno);
  }

 private:
  struct Close {
    void operator()(std::FILE* stream) const noexcept { std::fclose(stream); }
  };

  [[noreturn]] void fail(int error) const {
    throw std::system_error(
        error, std::generic_category(),
        (mode_ == Mode::read ? "cannot read '" : "cannot write '") + path_ + "'");
  }

  const std::string& path_;
  Mode mode_;
  std::unique_ptr<std::FILE, Close> stream_;
};

template <class Bytes>
Task<Bytes> read_file(std::string path, CancellationToken token) {
  return run([path = std::move(path), token = std::move(token)] {
    token.throw_if_canceled();
    return File(path, File::Mode::read).read<Bytes>(token);
  });
}

/// Once it has begun it is not canceled, which would leave half a file.
template <class Bytes>
Task<> write_file(std::string path, Bytes bytes, CancellationToken token) {
  return run([path = std::move(path), bytes = std::move(bytes), token = std::move(token)] {
    token.throw_if_canceled();
    File(path, File::Mode::write).write(bytes.data(), bytes.size());
  });
}

}  // namespace

Task<std::string> read_all_text(std::string path, CancellationToken token) {
  return read_file<std::string>(std::move(path), std::move(token));
}

Task<std::vector<std::uint8_t>> read_all_bytes(std::string path, CancellationToken token) {
  return read_file<std::vector<std::uint8_t>>(std::move(path), std::move(token));
}

Task<> write_all_text(std::string path, std::string text, CancellationToken token) {
  return write_file(std::move(path), std::move(text), std::move(token));
}

Task<> write_all_bytes(std::string path, std::vector<std::uint8_t> bytes, CancellationToken token) {
  return write_file(std::move(path), std::move(bytes), std::move(token));
}

}  // namespace mn
