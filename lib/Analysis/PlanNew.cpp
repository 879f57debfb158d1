//===- PlanNew.cpp - A new-expression that suspends -----------------------===//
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

#include "Planner.h"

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
  auto Callee = [&](const FunctionDecl *F, StringRef Name) {
    return (isa<CXXMethodDecl>(F) ? Type : Code()) + "::operator " + Name + "(";
  };
  Code Size = "sizeof(" + Type + ")";
  Code Alignment = "std::align_val_t(alignof(" + Type + "))";
  std::vector<Code> Extra = Placement;
  if (passesAlignment(New))
    Extra.insert(Extra.begin(), Alignment);
  auto After = [](const std::vector<Code> &Items) {
    return (Items.empty() ? "" : ", ") + commaSeparated(Items) + ")";
  };

  Calls Result{Callee(New.getOperatorNew(), "new") + Size + After(Extra), {}};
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
  Result.Release = Callee(Deallocator, "delete") + Block + After(Extra);
  return Result;
}

/// For a type that only an instantiation knows.
Calls genericCalls(const Code &Type, const Code &Block) {
  Code Allocator = "mnx::allocator_for<" + Type + ">::";
  Code Size = "sizeof(" + Type + ")";
  return {Allocator + "allocate(mnx::rank<2>(), " + Size + ")",
          Allocator + "release(" + Block + ", " + Size + ")"};
}

} // namespace

Code Planner::lowerNew(const Node &N, bool Kept) {
  const auto &New = *cast<CXXNewExpr>(N.Written);
  ArrayRef<Use> Uses = Instances.usesOf(N);
  const auto *Shape =
      Uses.empty() ? nullptr : cast<CXXNewExpr>(Uses[0].Of->Written);
  bool HasInit = N.Operands.size() > New.getNumPlacementArgs() + New.isArray();
  // Nothing can tell when the replaceable functions are called [expr.new].
  bool Observable = anyUse(N, [](const Use &U) {
    const FunctionDecl *Allocator =
        cast<CXXNewExpr>(U.Of->Written)->getOperatorNew();
    return !Allocator->isReplaceableGlobalAllocationFunction() &&
           !Allocator->isReservedGlobalPlacementOperator();
  });
  bool MayFail = anyUse(N, [](const Use &U) {
    return cast<CXXNewExpr>(U.Of->Written)->shouldNullCheckAllocation();
  });
  // An initialiser that does not suspend still has steps, if its temporaries
  // must outlast a later suspension.
  if (!HasInit ||
      !(suspends(N.Operands.back()) || needsParts(N.Operands.back(), Kept) ||
        ((Observable || MayFail) && isBusy(N, N.Operands.back(), Kept))))
    return lowerOperands(N, N.Sequenced, Kept, false);

  const Node &Init = N.Operands.back();
  bool Generic = New.getAllocatedType()->isDependentType() &&
                 New.getNumPlacementArgs() == 0 && !New.isGlobalNew();
  bool InPlace =
      Shape && Shape->getOperatorNew()->isReservedGlobalPlacementOperator();
  const TypeSourceInfo *Written = New.getAllocatedTypeSourceInfo();
  if (New.isArray() || Written->getType()->getContainedDeducedType() ||
      Build.inElement() || (!Generic && !Shape) ||
      (InPlace && !needsParts(Init, Kept))) {
    if (Observable)
      refuse(N.Range.Begin,
             suspends(Init)
                 ? "cannot call this operator new before the initialiser "
                   "suspends; "
                   "await into a variable first"
                 : "cannot call this operator new before the temporaries of "
                   "its initialiser are saved; give it a statement of its own");
    return lowerOperands(N, N.Sequenced, Kept, false);
  }

  std::vector<Code> Placement;
  for (const Node &Argument : ArrayRef(N.Operands).drop_back())
    Placement.push_back(
        operand(Argument, {/*Kept=*/true, /*Closed=*/true, true}));
  Slot &Storage = newSlot(Slot::Role::Temporary, N.Range.Begin, *Temporaries);
  Storage.Holds = Slot::Form::Plain;
  Storage.Type = "mnx::storage";
  describe(Storage, Context.VoidPtrTy);
  Code Block = Code(Piece::Member, Storage) + "block";
  Code Type = alias(Stream.of(Written->getTypeLoc().getSourceRange()),
                    Storage.Name + "_object", N.Range.Begin);

  Calls Call = Generic ? genericCalls(Type, Block)
                       : explicitCalls(*Shape, Type, Placement, Block);
  if (!Call.Release.empty())
    Build.guard(*Temporaries,
                "mnx::on_end([&] { if (" + Block + ") " + Call.Release + "; })",
                Block + " = nullptr;");
  Build.statement(Block + " = " + Call.Allocate + ";");

  unsigned TypeBegin = N.Range.Begin + (New.isGlobalNew() ? 2 : 1);
  if (!Placement.empty())
    TypeBegin = Stream.brackets(TypeBegin).End;
  Code Object;
  auto Initialize = [&] {
    if (const InitListExpr *List = needsParts(Init, Kept)) {
      Object = "static_cast<" + Type + "*>(" + Block + ")";
      buildInParts(Init, *List, "(*" + Object + ")", [] {});
      Object = {Piece::Taken,
                save(Code(Piece::Member, Storage) + "keep(" + Object + ")",
                     nullptr, N.Range.Begin, *Temporaries)};
      return;
    }
    Code Value = operand(Init, {Kept, false, false, /*PassedOn=*/true});
    Object = Code(Piece::Member, Storage) + "keep(::new (" + Block + ") " +
             splice({TypeBegin, N.Range.End}, {{Init.Range, Value}}) + ")";
  };
  if (!MayFail) {
    Initialize();
    return Object;
  }
  Code Allocated = saveFlag(Block + " != nullptr", N.Range.Begin);
  Build.branch(Allocated, Initialize, [] {});
  return "(" + Allocated + " ? " + Object + " : nullptr)";
}

} // namespace movenext
