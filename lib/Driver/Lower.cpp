//===- Lower.cpp - From an AST to edits -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Lower.h"
#include "movenext/Driver/Options.h"

namespace movenext {

Edits lower(const ParsedUnit &, const LoweringOptions &) { return {}; }

} // namespace movenext
