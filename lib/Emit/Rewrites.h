//===- Rewrites.h - The tokens that have other text -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_EMIT_REWRITES_H
#define MOVENEXT_LIB_EMIT_REWRITES_H

#include "movenext/Plan/Plan.h"
#include "llvm/ADT/DenseMap.h"

namespace movenext {

/// Those of the whole unit.
class Rewrites {
public:
  struct Entry {
    TokenRange Range;
    /// Either of these.
    const Code *Text = nullptr;
    const Coroutine *Body = nullptr;
    /// The variant of a value in which alone it holds, if any.
    const Coroutine *Variant = nullptr;

    /// The lambda that it stands for, if it is no more than that.
    const Closure *closure() const {
      return Text && !Text->empty() ? Text->begin()->Made : nullptr;
    }
  };

  void add(Entry New);
  /// The longest that begins at `Token`, ends by `Limit` and `Applies`. Null if
  /// there is none.
  const Entry *at(unsigned Token, unsigned Limit,
                  llvm::function_ref<bool(const Entry &)> Applies) const;

  /// The variant that is being written. Elsewhere a value has its usual plan.
  const Coroutine *Chosen = nullptr;

private:
  bool holds(const Entry &Rewrite) const;

  llvm::DenseMap<unsigned, llvm::SmallVector<Entry, 1>> Entries;
};

} // namespace movenext

#endif // MOVENEXT_LIB_EMIT_REWRITES_H
