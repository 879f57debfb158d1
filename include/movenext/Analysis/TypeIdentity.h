//===- TypeIdentity.h - Local types that a program tells apart --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_ANALYSIS_TYPEIDENTITY_H
#define MOVENEXT_ANALYSIS_TYPEIDENTITY_H

#include "movenext/Plan/TokenRange.h"
#include <optional>
#include <vector>

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace movenext {

class Tokens;

/// A type inside move_next is another type in a file that lowers the function
/// differently. A program can tell by typeid, by a handler, or by a static of a
/// template that the type is given to.
class TypeIdentity {
public:
  /// With `CountsPointers`, so can one that converts a lambda to a pointer.
  TypeIdentity(clang::ASTContext &Context, const Tokens &Stream,
               bool CountsPointers)
      : Context(Context), Stream(Stream), CountsPointers(CountsPointers) {}

  /// The tokens of the closures and classes of `F`, whose body is `Body`, of
  /// which this unit could tell that.
  std::vector<unsigned> observedIn(const clang::FunctionDecl &F,
                                   TokenRange Body);

private:
  clang::ASTContext &Context;
  const Tokens &Stream;
  bool CountsPointers;
  /// Those of the whole unit, in order, once one has been asked for.
  std::optional<std::vector<unsigned>> All;
};

} // namespace movenext

#endif // MOVENEXT_ANALYSIS_TYPEIDENTITY_H
