//===- Support.h - Where the support headers come in ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_SUPPORT_H
#define MOVENEXT_LIB_EMIT_SUPPORT_H

#include "movenext/Analysis/Tokens.h"
#include "movenext/Emit/Emit.h"
#include "llvm/ADT/ArrayRef.h"

namespace movenext {

/// Inserts `Lines` before the top-level declaration that holds the first of
/// `Users` in each file: as late as can be, after the user's own macros, but
/// outside modules and pragmas. The first line is an `#include`.
void insertSupport(Edits &Into, const ParsedUnit &Unit, const Tokens &Stream,
                   llvm::ArrayRef<unsigned> Users,
                   llvm::ArrayRef<std::string> Lines,
                   const EmitOptions &Options);

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_SUPPORT_H
