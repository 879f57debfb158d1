//===- SingleFile.h - Output that compiles alone ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_DRIVER_SINGLEFILE_H
#define MOVENEXT_LIB_DRIVER_SINGLEFILE_H

#include <string>

namespace movenext {

struct LoweredSource;

/// The lowered main file, with the user's headers and any lowered system header
/// in place of their `#include`.
std::string singleFile(const LoweredSource &Source, bool LineDirectives);

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_SINGLEFILE_H
