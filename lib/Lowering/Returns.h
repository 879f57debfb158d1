//===- Returns.h - Calls of the promise for co_return -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_RETURNS_H
#define MOVENEXT_LIB_LOWERING_RETURNS_H

#include "Locals.h"

namespace movenext {

class Returns : Part {
public:
  Returns(Subject &Lowered, const Locals &Hoisted)
      : Part(Lowered), Hoisted(Hoisted) {}

  /// `Value` is the operand's residual, and `Guard` has its temporaries, if
  /// any.
  Code statementFor(const clang::CoreturnStmt &Return, Code Value,
                    const Segment *Guard = nullptr);
  /// A local that is returned or thrown is moved from [class.copy.elision], but
  /// one that has become a reference would not be.
  Code movedIfLocal(const clang::Expr *Operand, Code Value);
  /// Whether the promise's function takes default arguments there.
  bool hasDefaults(const clang::CoreturnStmt &Return) const;

private:
  std::optional<bool> returnsVoid(const clang::CoreturnStmt &Return);

  const Locals &Hoisted;
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_RETURNS_H
