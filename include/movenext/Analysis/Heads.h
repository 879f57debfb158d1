//===- Heads.h - The declarations of a function -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_ANALYSIS_HEADS_H
#define MOVENEXT_ANALYSIS_HEADS_H

#include "movenext/Plan/TokenRange.h"
#include "llvm/ADT/SmallVector.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace movenext {

class Tokens;

/// The tokens of a declaration, with its attributes but without its body.
TokenRange headOf(const clang::FunctionDecl &F, const Tokens &Stream);

/// The declarations that need an attribute which is added to `Definition`. An
/// instantiation takes its attributes from the first one.
llvm::SmallVector<const clang::FunctionDecl *, 2>
attributedDeclarations(const clang::FunctionDecl &Definition);

/// The token before which a function takes an attribute. For a lambda, the end
/// of its parameters and the specifiers after it. Empty if there is no place.
TokenRange attributePlace(const clang::FunctionDecl &Declared,
                          const Tokens &Stream);

} // namespace movenext

#endif // MOVENEXT_ANALYSIS_HEADS_H
