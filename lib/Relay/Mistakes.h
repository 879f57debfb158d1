//===- Mistakes.h - What a machine may hide ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_RELAY_MISTAKES_H
#define MOVENEXT_LIB_RELAY_MISTAKES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace movenext {

struct Mistake {
  /// The group of Clang's warning, and words of its message.
  llvm::StringLiteral Group, Phrase;
  /// A part of the flag under which GCC reports it. Empty if it never does.
  llvm::StringLiteral GCCFlag;
  /// The same mistake in a plain function. The user's compiler is shown this,
  /// to learn whether it warns.
  llvm::StringLiteral Sample;
};

/// The first that matches counts.
llvm::ArrayRef<Mistake> mistakes();

} // namespace movenext

#endif // MOVENEXT_LIB_RELAY_MISTAKES_H
