//===- Signature.h - The promise and the parameters -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_SIGNATURE_H
#define MOVENEXT_LIB_LOWERING_SIGNATURE_H

#include "Locals.h"

namespace movenext {

class Signature : Part {
public:
  Signature(Subject &Lowered, Locals &Hoisted)
      : Part(Lowered), Hoisted(Hoisted) {}

  /// The function's name, its result, its object and its promise.
  void lowerResult();
  void lowerParameters();

private:
  Code resultType() const;
  void lowerObject();
  void lowerParameter(const clang::ParmVarDecl &Parameter);
  void checkParameterCopies();

  Locals &Hoisted;
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_SIGNATURE_H
