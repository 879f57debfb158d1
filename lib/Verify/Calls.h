//===- Calls.h - The functions that a body calls, written or not -*- C++
//-*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An await, a range-for and a structured binding imply calls that have no
/// tokens. These cannot be found again one by one, but each callee must still
/// be called somewhere in the machine.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_VERIFY_CALLS_H
#define MOVENEXT_LIB_VERIFY_CALLS_H

#include "Identities.h"
#include "llvm/ADT/DenseSet.h"
#include <vector>

namespace clang {
class Expr;
class FunctionDecl;
} // namespace clang

namespace movenext::verification {

/// Whether `D` belongs to the support of lowered code.
bool isSupport(const clang::Decl *D);

/// The function or constructor that `E` calls directly, or null.
const clang::FunctionDecl *calleeOf(const clang::Expr &E);

/// The lowering answers this by itself, if the operand suspends.
bool asksIfConstant(const clang::Expr &E);

/// The calls in `F` whose callees a machine must call too.
std::vector<const clang::Expr *> callsToKeep(const clang::FunctionDecl &F);

/// Adds what `F` calls, by itself or through the support.
void collectCallees(const clang::FunctionDecl &F, Identities &Ids,
                    llvm::DenseSet<Identity> &Into);

} // namespace movenext::verification

#endif // MOVENEXT_LIB_VERIFY_CALLS_H
