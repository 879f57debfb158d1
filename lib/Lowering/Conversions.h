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
  void refuseBitField(const Node &N) const;
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_CONVERSIONS_H
