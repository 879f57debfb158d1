//===- Fingerprints.h - Telling generated lambdas apart ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A lambda's mangled name counts the lambdas before it in its function. Two
/// units that instantiate a template differently may give it different probes
/// and factories, and the linker would then take one lambda for another. So
/// each has a parameter whose type is its own:
///
///     auto make_open = [&](mnx::index<0x3fa1c2d4> = {}) { return [] {...}; };
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_FINGERPRINTS_H
#define MOVENEXT_LIB_EMIT_FINGERPRINTS_H

#include "movenext/Plan/Plan.h"
#include "llvm/ADT/DenseMap.h"

namespace movenext {

/// Numbers that depend on what some code says and where in the body it stands,
/// and on nothing else in the unit.
class Fingerprints {
public:
  explicit Fingerprints(TokenRange Body) : Body(Body) {}

  std::uint32_t of(const Code &Text);
  std::uint32_t of(const Slot &S);

private:
  TokenRange Body;
  llvm::DenseMap<const Slot *, std::uint32_t> Slots;
};

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_FINGERPRINTS_H
