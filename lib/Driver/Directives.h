//===- Directives.h - A file's directives, as text --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_DRIVER_DIRECTIVES_H
#define MOVENEXT_LIB_DRIVER_DIRECTIVES_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace movenext {

/// What a file says in any of its branches.
struct Directives {
  /// The operand of each `#include`, with its quotes or brackets if it has any.
  std::vector<std::string> Includes;
  /// The module or partition that it declares, if that can be imported.
  std::string Interface;
  /// The named modules and partitions that it imports.
  std::vector<std::string> Imports;
};

/// Nothing if Clang's scanner cannot read the text.
std::optional<Directives> readDirectives(const std::string &Text);

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_DIRECTIVES_H
