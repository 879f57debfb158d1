//===- Rewrites.cpp - The tokens that have other text ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rewrites.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace movenext {

void Rewrites::add(Entry New) {
  auto &Same = Entries[New.Range.Begin];
  Same.insert(
      partition_point(
          Same, [&](const Entry &E) { return E.Range.End >= New.Range.End; }),
      New);
}

bool Rewrites::holds(const Entry &Rewrite) const {
  const Coroutine *Variant = Rewrite.Variant;
  return !Variant || (Chosen && Chosen->Body == Variant->Body
                          ? Chosen == Variant
                          : !Variant->AsValue->Variants.empty());
}

const Rewrites::Entry *
Rewrites::at(unsigned Token, unsigned Limit,
             function_ref<bool(const Entry &)> Applies) const {
  if (auto Found = Entries.find(Token); Found != Entries.end())
    for (const Entry &Each : Found->second)
      if (Each.Range.End <= Limit && holds(Each) && Applies(Each))
        return &Each;
  return nullptr;
}

} // namespace movenext
