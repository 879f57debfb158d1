//===- AsyncFunctions.h - What each MN_ASYNC marks --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_ASYNCFUNCTIONS_H
#define MOVENEXT_LIB_FRONTEND_ASYNCFUNCTIONS_H

#include "movenext/Frontend/ParsedUnit.h"
#include <map>

namespace clang {
class DiagnosticsEngine;
} // namespace clang

namespace movenext {

class TokenSyntax;

/// What MN_ASYNC expands to during the parse.
inline constexpr llvm::StringLiteral MarkerWord = "__movenext_async";

/// The annotated definitions, by the position of the body's first token.
using AsyncFunctions = std::map<size_t, Annotation>;

/// `Markers` holds, for each marker, the position of the token after it.
AsyncFunctions findAsyncFunctions(const TokenSyntax &Tokens,
                                  llvm::ArrayRef<size_t> Markers,
                                  clang::DiagnosticsEngine &Diags);

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_ASYNCFUNCTIONS_H
