//===- Defaults.h - The temporaries of default arguments --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_DEFAULTS_H
#define MOVENEXT_LIB_LOWERING_DEFAULTS_H

#include "SpillerPart.h"

namespace movenext {

class Defaults : SpillerPart {
public:
  using SpillerPart::SpillerPart;

  /// The default arguments of the call that `CallOf` picks, up to the last one
  /// that makes a temporary.
  Code arguments(const Node &N, const clang::Expr *(*CallOf)(const Node &));
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_DEFAULTS_H
