//===- ForeignCode.h - Errors that need not stop lowering -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_FOREIGNCODE_H
#define MOVENEXT_LIB_FRONTEND_FOREIGNCODE_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace clang {
class Diagnostic;
class FunctionDecl;
class Sema;
class Token;
} // namespace clang

namespace movenext {

/// A library that believes it faces GCC may use what Clang lacks, as Eigen does
/// with `__builtin_ia32_sqrtsd`. That does no harm inside a function which has
/// no coroutine, and whose body cannot affect a type or a constant.
class ForeignCode {
public:
  explicit ForeignCode(clang::Sema &S) : S(S) {}

  /// The function that confines an error which Sema is reporting, or null.
  const clang::FunctionDecl *confine(const clang::Diagnostic &Error) const;

  /// The parse takes a machine to be small, trivially copyable and relocatable,
  /// which may make a call fail. This gives the plain function that would
  /// confine such an error, or null.
  const clang::FunctionDecl *confineGuess(const clang::Diagnostic &Error) const;
  /// Whether `Message` says that a condition on a type has failed, or may have
  /// chosen another type, in a unit that has machines.
  bool mayComeFromGuess(const clang::Diagnostic &Message) const;
  /// Says that such errors are left to the user's compiler.
  void leaveGuesses() const;

  /// To be called for an error that nothing confines. A library's template
  /// that has gone wrong may go on to eat all memory, so this ends all
  /// instantiation after an error in one.
  void stopIfAstray(const clang::Diagnostic &Error) const;
  bool hasStopped() const;

  /// Notes where the coroutines are. `Tokens` have been respelled.
  void findCoroutines(llvm::ArrayRef<clang::Token> Tokens);
  /// Lambdas that end before `From` do not count.
  bool hasCoroutine(const clang::FunctionDecl &Function,
                    clang::SourceLocation From = {}) const;

private:
  clang::Sema &S;
  std::vector<clang::SourceLocation> Keywords;
};

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_FOREIGNCODE_H
