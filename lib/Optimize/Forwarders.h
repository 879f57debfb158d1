//===- Forwarders.h - Functions that return another's result ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_FORWARDERS_H
#define MOVENEXT_LIB_OPTIMIZE_FORWARDERS_H

namespace clang {
class CallExpr;
class FunctionDecl;
} // namespace clang

namespace movenext {

class Quietness;

/// The call that makes the result of `F` in place, if that is all that the
/// plain function `F` does: `[&] { return fetch(key); }`.
const clang::CallExpr *forwardedCall(const clang::FunctionDecl &F);

/// Whether an offer that stands when `F` is called is sure to reach `Call`.
bool passesOffersOn(const clang::FunctionDecl &F, const clang::CallExpr &Call,
                    Quietness &Quiet);

} // namespace movenext

#endif // MOVENEXT_LIB_OPTIMIZE_FORWARDERS_H
