//===- ProbeSharing.h - Which types one probe can tell ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_PROBESHARING_H
#define MOVENEXT_LIB_EMIT_PROBESHARING_H

#include "Hoisting.h"

namespace movenext {

/// A type joins an earlier probe that has the same surroundings, if all that it
/// mentions is declared by then, and the probe hides none of that.
class ProbeSharing {
public:
  /// What a type mentions.
  struct Needs {
    /// How many of the hoisted declarations must come first.
    size_t Declarations = 0;
    llvm::StringSet<> Words = {};

    void after(size_t Count) { Declarations = std::max(Declarations, Count); }
  };
  struct Offer {
    TypeProbe *Shared;
    /// Its number among the declarations, from 1.
    size_t Position;
    /// The variables that it declares, by their tokens.
    std::map<unsigned, std::string> Declared;
  };

  explicit ProbeSharing(const Coroutine &Planned);

  void offer(TypeProbe &Shared, size_t Position);
  /// Adds `S` to a probe that suits it, if there is one.
  const Offer *join(const Slot &S, const Surroundings &Around,
                    const Needs &Mentioned);

private:
  std::map<unsigned, std::string> declaredBy(const Slot &S) const;

  std::map<unsigned, std::string> Variables;
  /// The latest for each list of arms and repeated declarations.
  std::map<std::vector<unsigned>, Offer> Offers;
};

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_PROBESHARING_H
