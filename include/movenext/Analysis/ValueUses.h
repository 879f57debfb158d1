//===- ValueUses.h - What a unit does with Machine and Sequence -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_ANALYSIS_VALUEUSES_H
#define MOVENEXT_ANALYSIS_VALUEUSES_H

#include <vector>

namespace clang {
class ASTContext;
class Expr;
class FunctionDecl;
} // namespace clang

namespace movenext {

/// Reports each use of the two names that the output could not follow. Gives
/// every written declaration whose return type must become `auto`.
std::vector<const clang::FunctionDecl *>
checkValueUses(clang::ASTContext &Context);

/// Whether the value of `E`, a constant, may hang on a value's size or traits.
bool asksAboutValue(const clang::Expr &E);

} // namespace movenext

#endif // MOVENEXT_ANALYSIS_VALUEUSES_H
