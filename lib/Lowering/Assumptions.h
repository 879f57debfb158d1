//===- Assumptions.h - Checks on later instantiations -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_ASSUMPTIONS_H
#define MOVENEXT_LIB_LOWERING_ASSUMPTIONS_H

#include "SpillerPart.h"

namespace movenext {

/// A template may be instantiated with other types once it is lowered. This has
/// the compiler check that those make no temporaries which have no slots.
class Assumptions : SpillerPart {
public:
  using SpillerPart::SpillerPart;

  /// For the argument `N`, whose residual is `Value`.
  void assumeUnconverted(const Node &N, const Code &Value);
  /// For every operand inside `N`, which stays as it is written.
  void assumeNoneConverted(const Node &N);
  /// For the arguments of a call whose callee depends on the instantiation,
  /// written or not.
  void assumePlainCall(const Node &N, const Replacements &Residuals);

private:
  std::optional<Code> referenceParameter(const Node &N);
  std::optional<Code> plainCall(const Node &Call, const Code &Residual,
                                const Code &Defaults, const Code &Arguments);
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_ASSUMPTIONS_H
