// Whole files, read and written on the pool. A failure is a std::system_error that names the path.
// Text is bytes in a std::string: nothing is decoded, added or removed.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_FILES_H
#define MN_FILES_H

#include <mn/cancellation.h>
#include <mn/task.h>

#include <cstdint>
#include <string>
#include <vector>

namespace mn {

Task<std::string> read_all_text(std::string path, CancellationToken token = {});
Task<std::vector<std::uint8_t>> read_all_bytes(std::string path, CancellationToken token = {});

/// These create the file, or replace what it holds.
Task<> write_all_text(std::string path, std::string text, CancellationToken token = {});
Task<> write_all_bytes(std::string path, std::vector<std::uint8_t> bytes,
                       CancellationToken token = {});

}  // namespace mn

#endif  // MN_FILES_H
