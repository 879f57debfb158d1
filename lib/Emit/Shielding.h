//===- Shielding.h - Keeping names out of machines --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_SHIELDING_H
#define MOVENEXT_LIB_EMIT_SHIELDING_H

#include "Fragment.h"
#include "clang/Basic/SourceLocation.h"

namespace movenext {

struct ParsedUnit;

/// `Text`, which takes the place of `Range`, without the macros that could take
/// a generated word such as `state` or `get`. Those that the user's own text
/// there needs stay in force for that text.
Fragment withoutClashingMacros(const Fragment &Text, clang::SourceRange Range,
                               const ParsedUnit &Unit);

/// Those of `std` and `mnx` that some namespace of the unit declares anew.
llvm::SmallVector<llvm::StringRef> hiddenNamespaces(const ParsedUnit &Unit);

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_SHIELDING_H
