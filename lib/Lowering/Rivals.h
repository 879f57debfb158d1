//===- Rivals.h - Overloads that more arguments let in ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A default argument has no say in overload resolution, until it is written
/// out. It is then given its parameter's very type, so that no overload suits
/// it better.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_RIVALS_H
#define MOVENEXT_LIB_LOWERING_RIVALS_H

#include <cstdint>

namespace clang {
class Expr;
class FunctionDecl;
} // namespace clang

namespace movenext {

enum class Rivalry : std::uint8_t {
  None,   ///< No other overload takes that many arguments.
  Beaten, ///< None that does could win, if the new ones have exact types.
  Open,
};

/// For a call or construction with `Count` of its default arguments written.
Rivalry rivalryOf(const clang::Expr &Call, unsigned Count,
                  const clang::FunctionDecl &Caller);

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_RIVALS_H
