//===- Builder.h - Records steps, slots and lifetimes -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_ANALYSIS_BUILDER_H
#define MOVENEXT_LIB_ANALYSIS_BUILDER_H

#include "movenext/Analysis/Model.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace movenext {

/// What some slots live for: a scope or a full expression.
struct Region {
  TokenRange Range;
  /// What its guards are called.
  llvm::StringRef GuardName;
  Segment *Current = nullptr;
  unsigned SegmentBegin = 0;
  std::vector<Slot *> Owned = {};
};

/// Appends to a coroutine's plan. It knows where the next step goes, and
/// whether that place is always reached, and nothing of Clang.
class Builder {
public:
  using Action = llvm::function_ref<void()>;

  explicit Builder(Coroutine &Result) : Result(Result), Out(&Result.Plan) {}

  void add(Step S) { Out->push_back(std::move(S)); }
  void append(Steps More);
  void statement(const Code &Text);
  void compound(std::vector<Arm> Arms, Code Tail = {}, bool Sealed = false);
  /// The steps that `Fill` adds, instead of adding them here.
  Steps collect(Action Fill);

  /// Begins a region here, and a new segment of one at the token `Begin`.
  Region open(TokenRange Range, llvm::StringRef GuardName);
  void beginSegment(Region &R, unsigned Begin);
  void close(Region &R);

  Slot &slot(Slot::Role Is, std::string Name, unsigned Token);
  /// Says that `S` lives from now until `Owner` closes.
  void own(Slot &S, Region &Owner);
  /// Evaluates `Construction`, after which `Owner` must end `S` if `NeedsEnd`.
  void fill(Slot &S, const Code &Construction, Region &Owner, bool NeedsEnd);
  /// Has `Owner` end `Entry` from here on. `Reset` makes that end() do nothing,
  /// for the paths that do not come here.
  void guard(Region &Owner, const Code &Entry, const Code &Reset);

  /// `if (Condition) { Then } else { Else }` within one full expression.
  void branch(const Code &Condition, Action Then, Action Else);
  /// Runs `Fill` as the steps for each element of `Pack`.
  void eachElement(const Expansion &Pack, Region &Owner, Action Fill);
  /// Runs `Fill` as statements, whose regions are their own, inside a branch.
  void unconditionally(Action Fill);
  /// Runs `Fill` under the branch that the innermost unconditionally() left.
  void conditionallyAgain(Action Fill);
  bool inElement() const { return Element != nullptr; }

  /// Numbers `Point` and adds it.
  void suspend(Suspension Point);

  /// Whether `Text` expands over the saved elements of a pack.
  bool needsIndices(const Code &Text) const;
  /// `Statement`, inside lambdas that supply the indices that it needs.
  Code withIndices(const Code &Statement) const;

private:
  /// The outermost branch of a full expression: the last place always reached.
  struct Fork {
    Steps *Before = nullptr;
    unsigned State = 0;
    unsigned Clock = 0;
  };

  const std::string &guardOf(Region &R);
  void resetBeforeFork(Region &Owner, const Code &Entry, const Code &Reset);
  unsigned state() const { return Result.Suspensions.size(); }

  Coroutine &Result;
  Steps *Out;
  unsigned Clock = 0;
  Fork Forked, ForkOutside;
  const Expansion *Element = nullptr;
  std::vector<Slot *> ElementSlots, ElementSlotsToEnd;
};

} // namespace movenext

#endif // MOVENEXT_LIB_ANALYSIS_BUILDER_H
