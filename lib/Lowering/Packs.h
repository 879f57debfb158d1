//===- Packs.h - Pack expansions and folds ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_PACKS_H
#define MOVENEXT_LIB_LOWERING_PACKS_H

#include "SpillerPart.h"

namespace movenext {

class Packs : SpillerPart {
public:
  using SpillerPart::SpillerPart;

  Code lowerExpansion(const Node &N, Demand D);
  /// Gives nothing if the fold is `Discarded` and has no residual.
  Code lowerFold(const Node &N, bool Early, bool Discarded);
  /// Runs `Fill` as the steps for `Element`, the pattern of `Whole`.
  void eachElement(const Node &Whole, const Node &Element,
                   Builder::Action Fill);
  /// A pattern that expands to the indices below `Count`, for a pack that the
  /// user did not write. It belongs to the closing bracket at `Token`.
  Code indices(const Code &Count, unsigned Token);

private:
  using Captures = llvm::DenseSet<
      std::pair<const clang::LambdaExpr *, const clang::NamedDecl *>>;

  bool captureElement(const Survey::PackUse &Use, const Expansion &Pack,
                      Captures &Done);
  bool makesNoTemporaries(const Node &N) const;
  Code saveElements(const Node &Whole, const Node &Element, bool Ordered);
  Code lowerLogicalFold(const Node &N, const Node &Element);
  Code lowerShiftFold(const Node &N, const Node &Element, const Node &Init);
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_PACKS_H
