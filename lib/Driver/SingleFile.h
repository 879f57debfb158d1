//===- SingleFile.h - Output that compiles alone ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_DRIVER_SINGLEFILE_H
#define MOVENEXT_LIB_DRIVER_SINGLEFILE_H

#include "movenext/Emit/Edit.h"

namespace movenext {

struct LoweredSource;

/// The lowered main file, with the user's headers and any lowered system header
/// in place of their `#include`.
TracedText tracedSingleFile(const LoweredSource &Source, bool LineDirectives);

inline std::string singleFile(const LoweredSource &Source,
                              bool LineDirectives) {
  return tracedSingleFile(Source, LineDirectives).Text;
}

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_SINGLEFILE_H
