//===- Discover.h - Finds the coroutines of a unit --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_ANALYSIS_DISCOVER_H
#define MOVENEXT_ANALYSIS_DISCOVER_H

#include <vector>

namespace clang {
class ASTContext;
class CoroutineBodyStmt;
class FunctionDecl;
class Stmt;
} // namespace clang

namespace movenext {

/// Every function that has a body: templates, their instantiations and lambdas
/// too.
std::vector<const clang::FunctionDecl *>
definedFunctions(clang::ASTContext &Context);

/// One coroutine in the user's text.
struct WrittenCoroutine {
  const clang::FunctionDecl *Pattern;
  /// The functions with this body in which nothing is dependent.
  std::vector<const clang::FunctionDecl *> Instantiations;
};

std::vector<WrittenCoroutine> discoverCoroutines(clang::ASTContext &Context);

const clang::CoroutineBodyStmt &coroutineBody(const clang::FunctionDecl &F);

/// The compound statement or function-try-block that the user wrote.
const clang::Stmt *writtenBody(const clang::FunctionDecl &F);

} // namespace movenext

#endif // MOVENEXT_ANALYSIS_DISCOVER_H
