// Counts lines, words and bytes as `wc` does in the C locale. All of the files are read at once.
#include <mn/async.h>

#include <cctype>
#include <cstdio>
#include <string>
#include <system_error>
#include <vector>

struct Counts {
  std::size_t lines = 0;
  std::size_t words = 0;
  std::size_t bytes = 0;
};

Counts count(const std::string& text) {
  Counts counts;
  counts.bytes = text.size();
  bool in_word = false;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte == '\n') ++counts.lines;
    // A byte that is neither space nor printable neither starts nor ends a word.
    if (std::isspace(byte)) {
      in_word = false;
    } else if (std::isprint(byte) && !in_word) {
      in_word = true;
      ++counts.words;
    }
  }
  return counts;
}

MN_ASYNC mn::Task<Counts> count_file(std::string path) {
  const std::string text = await(mn::read_all_text(path));
  return count(text);
}

MN_ASYNC int main(int argc, char** argv) {
  const std::vector<std::string> paths(argv + 1, argv + argc);
  if (paths.empty()) {
    std::fputs("usage: word_count FILE...\n", stderr);
    return 2;
  }

  // A task starts when it is made, so every file is being read before the first await.
  std::vector<mn::Task<Counts>> tasks;
  tasks.reserve(paths.size());
  for (const std::string& path : paths) tasks.push_back(count_file(path));

  int status = 0;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    try {
      const Counts counts = await(tasks[i]);
      std::printf("%7zu %7zu %7zu %s\n", counts.lines, counts.words, counts.bytes,
                  paths[i].c_str());
    } catch (const std::system_error& error) {
      std::fprintf(stderr, "word_count: %s\n", error.what());
      status = 1;
    }
  }
  return status;
}
