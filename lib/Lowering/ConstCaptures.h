//===- ConstCaptures.h - Copies in a closure that is const ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_CONSTCAPTURES_H
#define MOVENEXT_LIB_LOWERING_CONSTCAPTURES_H

#include "Subject.h"

namespace movenext {

/// Whether the coroutine is a lambda that has a const copy of `Variable`.
bool isConstCapture(const Subject &Lowered, const clang::ValueDecl &Variable);

/// Whether `Lambda` asks for the declared type of `Variable`, which a capture
/// with an initialiser would change.
bool asksForType(const Subject &Lowered, const clang::LambdaExpr &Lambda,
                 const clang::ValueDecl &Variable);

/// The whole of `decltype((x))`, if `Token` is that `x` and stands in an inner
/// lambda whose copy would be const. GCC forgets that once `x` is a reference.
TokenRange constTypeAt(const Subject &Lowered, const clang::VarDecl &Variable,
                       unsigned Token);

/// Hides that move_next stands between a coroutine lambda and its body.
void rewriteConstCaptures(Subject &Lowered);

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_CONSTCAPTURES_H
