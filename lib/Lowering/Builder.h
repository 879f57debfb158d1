//===- Builder.h - Appends steps to a plan ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_BUILDER_H
#define MOVENEXT_LIB_LOWERING_BUILDER_H

#include "movenext/Plan/Plan.h"

namespace movenext {

/// What some slots live for: a block or a full expression.
struct Scope {
  unsigned Number = 0;
  TokenRange Range;
  enum class Kind : std::uint8_t { Block, FullExpression } Is = Kind::Block;
  Segment *Current = nullptr;
  unsigned SegmentBegin = 0;
  /// The number of suspensions before it.
  unsigned State = 0;
  std::vector<Slot *> Owned = {};
};

/// Keeps the live ranges and the cleanups right as steps are added. It knows
/// where the next step goes, and whether that place is always reached, and
/// nothing of Clang.
class Builder {
public:
  using Action = llvm::function_ref<void()>;

  explicit Builder(Coroutine &Result) : Result(Result), Out(&Result.Plan) {}

  void add(decltype(Step::Does) Does, std::vector<Steps> Bodies = {});
  /// Adds a step that has one body.
  void nest(decltype(Step::Does) Does, Steps Body);
  void append(Steps More);
  /// The steps that `Fill` adds, instead of adding them here.
  Steps collect(Action Fill);

  /// Begins a scope here, and a new segment of one at the token `Begin`.
  Scope open(TokenRange Range, Scope::Kind Is);
  void beginSegment(Scope &In, unsigned Begin);
  /// With `CleansUp`, its cleanups run here, and not at the end of the block.
  void close(Scope &Ended, bool CleansUp = false);

  Slot &slot(Slot::Role Is, std::string Name, unsigned Token);
  /// The type of `S`, for use in the body.
  Code typeOf(const Slot &S);
  /// A name for `Type`, which makes sense at `Token`.
  Code alias(const Code &Type, llvm::StringRef Name, unsigned Token);

  /// Says that `S` lives from now until `Owner` closes.
  void own(Slot &S, Scope &Owner);
  void construct(Slot &S, Initializer From, Scope &Owner, bool NeedsCleanup);
  /// Has `Owner` evaluate `Release` if it ends while `Allocation` holds a
  /// block.
  void releaseOnExit(Slot &Allocation, Code Release, Scope &Owner);
  /// The construction that the last step is, if an await's field could hold
  /// its slot instead.
  step::Construct *lastPart(const Scope &Owner);
  /// Moves the slot of lastPart() into `Field`, which is constructed next.
  void absorbOperand(Slot &Field, Scope &Owner);
  /// The await that the last step is, if it is the only one since `Owner`
  /// opened and has a field. With `Resumed`, one more step follows it.
  const Suspension *soleAwait(const Scope &Owner, bool Resumed) const;
  /// What the last step evaluates, if that is one plain full expression.
  Code lastResidual() const;
  /// Has the field of that await hold and end all the slots of `Owner`'s guard,
  /// if they are made just before it.
  void dissolveGuard(Scope &Owner);
  /// Gives the guard of `Owner` its name, if it needs one.
  void nameGuard(Scope &Owner);
  /// Numbers `Point` and adds it.
  void suspend(Suspension Point);

  /// `if (Condition) { Then } else { Else }` within one full expression.
  void branch(const Code &Condition, Action Then, Action Else);
  /// Runs `Fill` as the steps for each element of `Pack`.
  void eachElement(const Expansion &Pack, Scope &Owner, Action Fill);
  /// Runs `Fill` as statements, whose scopes are their own, inside a branch.
  void unconditionally(Action Fill);
  /// Runs `Fill` under the branch that the innermost unconditionally() left.
  void conditionallyAgain(Action Fill);

  /// The number of suspensions so far.
  unsigned state() const { return Result.Suspensions.size(); }
  /// The expansion whose element is being lowered, if any.
  const Expansion *element() const { return Element; }
  /// Whether `Text` expands over the spilled elements of a pack.
  bool needsIndices(const Code &Text) const {
    return !Text.expansionsOutside(Element).empty();
  }

private:
  /// The outermost branch of a full expression: the last place always reached.
  struct Fork {
    Steps *Before = nullptr;
    unsigned State = 0;
    unsigned Clock = 0;
  };

  Segment &guardOf(Scope &Owner);
  void enlist(Cleanup Due, Scope &Owner);
  void liveFromFork(Slot &S) const;

  Coroutine &Result;
  Steps *Out;
  unsigned Clock = 0;
  unsigned Scopes = 0;
  Fork Forked, ForkOutside;
  const Expansion *Element = nullptr;
  std::vector<Slot *> ElementSlots;
  llvm::SmallVector<const Slot *, 1> ElementSlotsToEnd;
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_BUILDER_H
