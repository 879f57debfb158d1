//===- Conversions.h - The temporaries of conversions -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_CONVERSIONS_H
#define MOVENEXT_LIB_LOWERING_CONVERSIONS_H

#include "SpillerPart.h"

namespace movenext {

class Conversions : SpillerPart {
public:
  using SpillerPart::SpillerPart;

  /// Makes the conversions of `N`, whose residual is `Value`, explicit. If they
  /// cannot be spelled, they are left to the consumer.
  Code convert(const Node &N, Code Value, bool Required);

  /// Where the template may be instantiated with other types later, has the
  /// compiler check that those need no temporary for the argument `N` either.
  void assumeUnconverted(const Node &N, const Code &Value);
  /// The same for every operand inside `N`, which stays as it is written.
  void assumeNoneConverted(const Node &N);

private:
  std::optional<Code> referenceParameter(const Node &N);
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_CONVERSIONS_H
