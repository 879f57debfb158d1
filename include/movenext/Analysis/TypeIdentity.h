//===- TypeIdentity.h - Local types that a program tells apart --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_ANALYSIS_TYPEIDENTITY_H
#define MOVENEXT_ANALYSIS_TYPEIDENTITY_H

#include "movenext/Plan/TokenRange.h"
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace movenext {

class Tokens;

/// A type inside move_next is another type in a file that lowers the function
/// differently. This finds those of which a program could tell that.
class TypeIdentity {
public:
  /// How it could tell. A later one is harder to hide.
  enum class Sign : std::uint8_t {
    Address, ///< That of a function, or what std::function says of its target.
    Type,    ///< typeid, a handler, or a static of a template that is given it.
    Startup, ///< Such a static that is initialised even if nothing uses it.
  };
  /// The token of a closure, a class or a static constant.
  using Observed = std::pair<unsigned, Sign>;

  TypeIdentity(clang::ASTContext &Context, const Tokens &Stream)
      : Context(Context), Stream(Stream) {}

  /// Those in `F`, whose body is `Body`.
  std::vector<Observed> observedIn(const clang::FunctionDecl &F,
                                   TokenRange Body);

private:
  clang::ASTContext &Context;
  const Tokens &Stream;
  /// Those of the whole unit, once one has been asked for.
  std::optional<std::map<unsigned, Sign>> All;
};

} // namespace movenext

#endif // MOVENEXT_ANALYSIS_TYPEIDENTITY_H
