// Whole files.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "support.h"

namespace test {
namespace {

namespace fs = std::filesystem;

TEST(Files, RoundTripEveryByte) {
  const std::string path = testing::TempDir() + "mn é " + std::to_string(getpid());
  std::vector<std::uint8_t> bytes(100'000);
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<std::uint8_t>(i);
  mn::write_all_bytes(path, bytes).get();
  EXPECT_EQ(mn::read_all_bytes(path).get(), bytes);

  const std::string text("\xEF\xBB\xBF\r\n\0.", 7);
  mn::write_all_text(path, text).get();
  EXPECT_EQ(mn::read_all_text(path).get(), text);

  const mn::CancellationSource source;
  source.cancel();
  EXPECT_THROW(mn::write_all_text(path, "", source.token()).get(), mn::OperationCanceled);
  EXPECT_EQ(mn::read_all_text(path).get(), text);
  EXPECT_EQ(std::remove(path.c_str()), 0);
}

TEST(Files, AnErrorNamesThePathAndTheCause) {
  const auto error_of = [](auto task) {
    return message_of<std::system_error>([&] { task.get(); });
  };
  const std::string folder = testing::TempDir();
  const std::string missing = folder + "no such folder/file";
  EXPECT_EQ(error_of(mn::read_all_text(missing)),
            "cannot read '" + missing + "': No such file or directory");
  EXPECT_EQ(error_of(mn::write_all_text(missing, "")),
            "cannot write '" + missing + "': No such file or directory");
  EXPECT_EQ(error_of(mn::read_all_bytes(folder)), "cannot read '" + folder + "': Is a directory");
}

class InAFolder : public testing::Test {
 protected:
  InAFolder() {
    fs::create_directory(folder_);
    fs::current_path(folder_);
  }
  ~InAFolder() override {
    fs::current_path(before_);
    fs::remove_all(folder_);
  }

  static void write(const char* path, std::string text) {
    mn::write_all_text(path, std::move(text)).get();
  }
  static std::string read(const char* path) { return mn::read_all_text(path).get(); }
  static long count_files() { return std::distance(fs::directory_iterator("."), {}); }

 private:
  fs::path before_ = fs::current_path();
  fs::path folder_ = testing::TempDir() + "mn-files-" + std::to_string(getpid());
};

TEST_F(InAFolder, AFailedWriteChangesNothing) {
  write("plain", "the old text");
  write("linked", "the old text");
  fs::create_hard_link("linked", "twin");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{4, usual.rlim_max};
  for (const char* path : {"plain", "linked", "missing"}) {
    for (const char* text : {"shorter", "a text that is longer"}) {
      setrlimit(RLIMIT_FSIZE, &small);
      const std::string error = message_of<std::system_error>([&] { write(path, text); });
      setrlimit(RLIMIT_FSIZE, &usual);
      EXPECT_EQ(error, "cannot write '" + std::string(path) + "': File too large");
    }
  }
  EXPECT_EQ(read("plain") + read("twin"), "the old textthe old text");
  EXPECT_EQ(count_files(), 3);
}

TEST_F(InAFolder, AWriteKeepsPermissionsAndLinks) {
  fs::create_directory("deep");
  fs::create_symlink("../target", "deep/link");
  fs::create_symlink("deep/link", "link");
  write("link", "made");
  EXPECT_EQ(read("target"), "made");

  const auto permissions = fs::perms::owner_all | fs::perms::group_write;
  fs::permissions("target", permissions);
  write("link", "replaced");
  EXPECT_EQ(fs::status("target").permissions(), permissions);
  EXPECT_TRUE(fs::is_symlink("link") && fs::is_symlink("deep/link"));

  fs::create_hard_link("target", "twin");
  write("twin", "short");
  EXPECT_EQ(read("target"), "short");
  EXPECT_EQ(count_files(), 4);
}

TEST_F(InAFolder, ADescriptorsFileIsWrittenInPlace) {
  const int descriptor = open("log", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  write(("/dev/fd/" + std::to_string(descriptor)).c_str(), "text");
  EXPECT_EQ(lseek(descriptor, 0, SEEK_END), 4);
  close(descriptor);
}

TEST_F(InAFolder, AFifoIsWaitedForFromEitherEnd) {
  ASSERT_EQ(mkfifo("fifo", 0600), 0);
  const auto reading = [](const auto& token) { return mn::read_all_text("fifo", token); };
  const auto writing = [](const auto& token) { return mn::write_all_text("fifo", "x", token); };
  EXPECT_THROW(mn::with_timeout(5 * moment, reading).get(), mn::TimeoutError);
  EXPECT_THROW(mn::with_timeout(5 * moment, writing).get(), mn::TimeoutError);

  std::string text(2'500'000, ' ');
  for (std::size_t i = 0; i < text.size(); ++i) text[i] = static_cast<char>(i % 251);
  auto written = mn::write_all_text("fifo", text);
  EXPECT_TRUE(read("fifo") == text);
  written.get();
  EXPECT_TRUE(fs::is_fifo("fifo"));

  mn::read_all_text("fifo").detach();
  mn::delay(5 * moment).get();
  mn::shutdown();
}

TEST_F(InAFolder, ARelativePathIsFixedAtTheCall) {
  fs::create_directory("inner");
  std::vector<mn::Task<>> writes;
  for (int i = 0; i < 50; ++i) {
    writes.push_back(mn::write_all_text(std::to_string(i), ""));
    fs::current_path(i % 2 == 0 ? "inner" : "..");
  }
  mn::when_all(writes).get();
  for (int i = 0; i < 50; ++i) EXPECT_EQ(fs::exists(std::to_string(i)), i % 2 == 0) << i;
}

TEST_F(InAFolder, AShutdownFinishesEveryWrite) {
  for (int i = 0; i < 100; ++i) mn::write_all_text(std::to_string(i), "text").detach();
  mn::shutdown();
  EXPECT_EQ(count_files(), 100);
  EXPECT_EQ(read("99"), "text");
}

TEST(Files, ASignalInterruptsNothing) {
  struct sigaction action{};
  action.sa_handler = [](int) {};
  sigaction(SIGUSR1, &action, nullptr);
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  auto task = mn::read_all_text("/dev/fd/" + std::to_string(ends[0]));
  for (int i = 0; i < 5; ++i) {
    ASSERT_EQ(write(ends[1], "x", 1), 1);
    std::this_thread::sleep_for(5 * moment);
    for (const auto& thread : fs::directory_iterator("/proc/self/task"))
      tgkill(getpid(), std::stoi(thread.path().filename()), SIGUSR1);
  }
  close(ends[1]);
  EXPECT_EQ(task.get(), "xxxxx");
  close(ends[0]);
}

}  // namespace
}  // namespace test
