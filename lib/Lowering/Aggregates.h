//===- Aggregates.h - Aggregates, arrays and lists --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_AGGREGATES_H
#define MOVENEXT_LIB_LOWERING_AGGREGATES_H

#include "SpillerPart.h"

namespace movenext {

/// The fields that a list initialises, in order. Empty for an array.
llvm::SmallVector<const clang::FieldDecl *> fieldsOf(const clang::Expr &List);

class Aggregates : SpillerPart {
public:
  using SpillerPart::SpillerPart;

  /// Whether an object in the aggregate `N` is built before some step in it.
  bool needsParts(const Node &N, bool Early = false);
  /// The same, where nothing converts `N` on the way to what it initialises.
  bool isBuiltInParts(const Node &N, bool Early);
  /// Whether a member that `N` leaves out must be made before it suspends.
  bool skipsMember(const Node &N) const;
  std::optional<Code> aggregateType(const Node &N);
  bool canSaveInParts(const Node &N, bool Early) {
    return needsParts(N, Early) && aggregateType(N);
  }
  /// Builds `Target` member by member.
  void buildInParts(const Node &N, const Code &Target);
  /// Does that in a new slot, if `N` needs it.
  Slot *saveInParts(const Node &N, unsigned Token, Scope &Owner, Slot::Role Is);
  /// Saves the object that braces with no type make, if its type has a name.
  Slot *saveList(const Node &N, Scope &Owner);

  /// Whether the array behind an initializer_list needs a slot.
  bool needsArray(const Node &N, bool Early);
  Code lowerArray(const Node &N, bool Deduced);

private:
  using Parts = std::vector<Slot *>;

  /// One list of members, as each evaluation has it.
  using Lists = llvm::SmallVector<const clang::Expr *, 1>;

  llvm::ArrayRef<Node> resultsOf(const Node &N) const;
  bool listNeedsParts(const Node &N, bool Early);
  bool canBuildParts(const clang::Expr &List) const;
  void buildWhole(const Node &N, const Code &Target, Parts &Owned);
  void buildMembers(const Node &N, const Lists &All, const Code &Target,
                    Parts &Owned);
  Code baseType(const Node &N, const Lists &Elements);
  Code omittedMember(const Node &N, const Lists &Elements, const Code &Target);
  Slot &own(const Code &Construction, const Code &Type, unsigned Token,
            Scope &In);
  void buildElements(const Node &N, const Code &Target, Parts &Owned);
  void buildMember(const Node *Operand, const Code &Default, const Code &Member,
                   unsigned Token, bool NeedsCleanup, Parts &Owned);
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_AGGREGATES_H
