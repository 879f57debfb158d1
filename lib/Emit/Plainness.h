//===- Plainness.h - Whether a type needs an alias --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_PLAINNESS_H
#define MOVENEXT_LIB_EMIT_PLAINNESS_H

#include "movenext/Plan/Plan.h"
#include "llvm/ADT/StringSet.h"

namespace movenext {

/// The names that mean something else in a machine's struct, or in its body.
llvm::StringSet<> hidingNames(const Coroutine &Planned);

/// Reads a type, and tells whether it can be written as it is, in the struct
/// and all over the body: it has no brackets or literals, and no hidden name.
class Plainness {
public:
  explicit Plainness(const llvm::StringSet<> &Hiding) : Hiding(Hiding) {}

  /// A part that has a spelling, and no tokens.
  void read(llvm::StringRef Spelling);
  void read(const Tokens &Stream, unsigned Token);
  void ruleOut() { IsPlain = false; }

  bool holds() const { return IsPlain; }

private:
  void word(llvm::StringRef Word);

  const llvm::StringSet<> &Hiding;
  bool IsPlain = true, AfterScope = false;
};

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_PLAINNESS_H
