//===- Respell.h - Annotated functions as standard ones ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_RESPELL_H
#define MOVENEXT_LIB_FRONTEND_RESPELL_H

#include "clang/Lex/Token.h"
#include <vector>

namespace movenext {

struct ParsedUnit;

/// Returns the tokens that the parser is to see in place of `Tokens`, the
/// preprocessor's output. Fills the unit's `Tokens` and `AnnotatedBodies`.
std::vector<clang::Token> respell(std::vector<clang::Token> Tokens,
                                  ParsedUnit &Unit);

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_RESPELL_H
