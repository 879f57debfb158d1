//===- Allocations.cpp - New-expressions ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The allocation comes before the initialiser, and is undone if that throws:
///
///     new Node(co_await next())
///
///     m.temp_1.block = Node::operator new(sizeof(Node));
///     ...suspend, while a guard would call Node::operator delete...
///     m.temp_1.keep(::new (m.temp_1.block) Node(m.awaiter_1->await_resume()))
///
//===----------------------------------------------------------------------===//

#include "Spiller.h"

using namespace clang;

namespace movenext {
namespace {

struct Calls {
  Code Allocate;
  /// Takes `block`. Empty if nothing is called.
  Code Release;
};

bool passesAlignment(const CXXNewExpr &New) {
  const FunctionDecl *Allocator = New.getOperatorNew();
  return Allocator->getNumParams() > 1 &&
         Allocator->getParamDecl(1)->getType()->isAlignValT() &&
         (New.getNumPlacementArgs() == 0 ||
          !New.getPlacementArg(0)->getType()->isAlignValT());
}

/// The calls that Sema chose for `New`.
Calls explicitCalls(const CXXNewExpr &New, const Code &Type,
                    const std::vector<Code> &Placement, const Code &Block) {
  auto ClassOf = [&](const FunctionDecl *F) {
    return isa<CXXMethodDecl>(F) ? Type : Code();
  };
  Code Size = form::SizeOf(Type), Alignment = form::AlignmentArgument(Type);
  std::vector<Code> Extra = Placement;
  if (passesAlignment(New))
    Extra.insert(Extra.begin(), Alignment);

  Calls Result{form::OperatorNew(ClassOf(New.getOperatorNew()),
                                 commaSeparated({Size, commaSeparated(Extra)})),
               {}};
  const FunctionDecl *Deallocator = New.getOperatorDelete();
  if (!Deallocator)
    return Result;
  if (Placement.empty()) {
    Extra.clear();
    for (const ParmVarDecl *Each : Deallocator->parameters().drop_front())
      if (Each->getType()->isAlignValT())
        Extra.push_back(Alignment);
      else if (isa<CXXMethodDecl>(Deallocator))
        Extra.push_back(Size);
  }
  Result.Release = form::OperatorDelete(
      ClassOf(Deallocator), commaSeparated({Block, commaSeparated(Extra)}));
  return Result;
}

/// Whether only an instantiation knows which functions `New` calls.
bool isGeneric(const CXXNewExpr &New) {
  return New.getAllocatedType()->isDependentType() &&
         New.getNumPlacementArgs() == 0 && !New.isGlobalNew();
}

const CXXNewExpr &newOf(const Node &N) { return *cast<CXXNewExpr>(N.Written); }

} // namespace

// Nothing can tell when the replaceable functions are called [expr.new].
bool Allocations::isObservable(const Node &N) const {
  return anyEvaluation(N, [](const Evaluation &E) {
    const FunctionDecl *Allocator = newOf(*E.Of).getOperatorNew();
    return !Allocator->isReplaceableGlobalAllocationFunction() &&
           !Allocator->isReservedGlobalPlacementOperator();
  });
}

bool Allocations::mayFail(const Node &N) const {
  return anyEvaluation(N, [](const Evaluation &E) {
    return newOf(*E.Of).shouldNullCheckAllocation();
  });
}

bool Allocations::comesBeforeSteps(const Node &N, bool Early) {
  const CXXNewExpr &New = newOf(N);
  size_t Written =
      llvm::count_if(New.placement_arguments(), [](const Expr *Each) {
        return !Each->isDefaultArgument();
      });
  if (N.Operands.size() == Written + New.isArray())
    return false;
  // An initialiser that does not suspend still has steps, if its temporaries
  // must outlast a later suspension.
  const Node &Init = N.Operands.back();
  return suspends(Init) || Spill.Lists.needsParts(Init, Early) ||
         ((isObservable(N) || mayFail(N)) && Query.isBusy(N, Init, Early));
}

bool Allocations::canAllocateFirst(const Node &N, bool Early) {
  const CXXNewExpr &New = newOf(N);
  if (New.isArray() || Build.element() ||
      New.getAllocatedTypeSourceInfo()->getType()->getContainedDeducedType())
    return false;
  ArrayRef<Evaluation> All = evaluationsOf(N);
  if (All.empty())
    return isGeneric(New);
  return !newOf(*All[0].Of)
              .getOperatorNew()
              ->isReservedGlobalPlacementOperator() ||
         Spill.Lists.needsParts(N.Operands.back(), Early);
}

Code Allocations::lower(const Node &N, bool Early) {
  if (comesBeforeSteps(N, Early)) {
    if (canAllocateFirst(N, Early))
      return allocateFirst(N, Early);
    if (isObservable(N))
      refuse(N.Range.Begin,
             suspends(N.Operands.back())
                 ? "cannot call this operator new before the initialiser "
                   "suspends; await into a variable first"
                 : "cannot call this operator new before the temporaries of "
                   "its initialiser are saved; give it a statement of its own");
  }
  return Spill.lowerOperands(N, N.Sequenced, Early);
}

Code Allocations::allocateFirst(const Node &N, bool Early) {
  const CXXNewExpr &New = newOf(N);
  const Node &Init = N.Operands.back();
  unsigned Token = N.Range.Begin;
  std::vector<Code> Placement;
  for (const Node &Argument : ArrayRef(N.Operands).drop_back())
    Placement.push_back(
        Spill.operand(Argument, {/*Early=*/true, /*Spilled=*/true, true}));
  Slot &Allocation =
      Temporaries.newSlot(Slot::Role::Temporary, Token, Temporaries.current());
  Allocation.Stored = Slot::Storage::Plain;
  Allocation.Type = form::AllocationType();
  describe(Allocation, Context.VoidPtrTy);
  Code Holder(Piece::Member, Allocation), Block = form::AllocatedBlock(Holder);
  Code Type = Build.alias(
      Stream.of(
          New.getAllocatedTypeSourceInfo()->getTypeLoc().getSourceRange()),
      Allocation.Name + "_object", Token);

  Calls Call = isGeneric(New) ? Calls{form::AllocateAny(Type),
                                      form::ReleaseAny(Type, Block)}
                              : explicitCalls(newOf(*evaluationsOf(N)[0].Of),
                                              Type, Placement, Block);
  if (!Call.Release.empty())
    Build.releaseOnExit(Allocation, Call.Release, Temporaries.current());
  Build.add(step::Assign{Block, Call.Allocate});

  unsigned TypeBegin = Token + (New.isGlobalNew() ? 2 : 1);
  if (!Placement.empty())
    TypeBegin = Stream.brackets(TypeBegin).End;
  Code Object;
  auto Initialize = [&] {
    if (Spill.Lists.isBuiltInParts(Init, Early)) {
      Object = form::Cast(form::Pointer(Type), Block);
      Spill.Lists.buildInParts(Init, form::Paren(form::Dereference(Object)));
      Object =
          Temporaries.saveValue(form::KeepAllocation(Holder, Object), Token);
      return;
    }
    Code Value = Spill.operand(Init, Demand::passedOn(Early));
    Object = form::KeepAllocation(
        Holder, form::NewAt(Block, splice({TypeBegin, N.Range.End},
                                          {{Init.Range, Value}})));
  };
  if (!mayFail(N)) {
    Initialize();
    return Object;
  }
  Code Allocated = Temporaries.saveFlag(form::NotNull(Block), Token);
  Build.branch(Allocated, Initialize, [] {});
  return form::Paren(form::Choice(Allocated, Object, form::Null()));
}

} // namespace movenext
