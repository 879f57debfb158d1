//===- Evidence.h - What a failed parse shows -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_EVIDENCE_H
#define MOVENEXT_LIB_FRONTEND_EVIDENCE_H

#include "Readings.h"
#include "clang/Basic/Diagnostic.h"

namespace movenext {

struct ParsedUnit;

/// The unit needs only its tokens, here and below.
Footing findFooting(const ParsedUnit &Unit, const IncludeGraph &Graph);

Blame findBlame(const ParsedUnit &Unit, const IncludeGraph &Graph,
                llvm::ArrayRef<clang::StoredDiagnostic> Errors);

/// The constants that are made from `__PRETTY_FUNCTION__`. Its text differs
/// between compilers, so GCC's way to take it apart goes wrong here, and with
/// no error.
Blame findCutNames(const ParsedUnit &Unit, const IncludeGraph &Graph);

/// Each keyword of a coroutine, with its place and all that the macro around
/// it, if any, expands to. Every reading must have those of the first.
llvm::StringSet<> describeKeywords(const ParsedUnit &Unit);

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_EVIDENCE_H
