//===- Sizes.cpp - How much memory a coroutine takes ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Sizes.h"
#include "Functions.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Analysis/Tokens.h"
#include "movenext/Layout/Layout.h"
#include "movenext/Plan/Plan.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace movenext {

void Measure::append(Measure Next) {
  Alignment = std::max(Alignment, Next.Alignment);
  Size = llvm::alignTo(Size, Next.Alignment) +
         llvm::alignTo(Next.Size, Next.Alignment);
}

void Measure::cover(Measure Other) {
  Alignment = std::max(Alignment, Other.Alignment);
  Size = std::max(Size, Other.Size);
}

static Measure measure(QualType T, const ASTContext &Context) {
  if (T->isReferenceType())
    T = Context.VoidPtrTy;
  if (T->isDependentType() || T->isPlaceholderType() || T->isUndeducedType() ||
      !T->isObjectType() || T->isIncompleteType())
    return {};
  TypeInfoChars Info = Context.getTypeInfoInChars(T);
  return {uint64_t(Info.Width.getQuantity()),
          uint64_t(Info.Align.getQuantity())};
}

static Measure measure(const Expr &E, const ASTContext &Context) {
  return measure(E.isGLValue() && !isa<MaterializeTemporaryExpr>(E)
                     ? Context.VoidPtrTy
                     : E.getType(),
                 Context);
}

static Measure measure(const VarDecl &Variable) {
  const ASTContext &Context = Variable.getASTContext();
  Measure Own = measure(Variable.getType(), Context);
  Own.cover({0, Variable.getMaxAlignment() / Context.getCharWidth()});
  return Own;
}

static Measure measure(const Slot &S) {
  Measure Own;
  Own.cover({S.Size, S.Alignment});
  if (S.Conditional)
    Own.append({1, 1});
  return Own;
}

/// What the calls that an await implies give.
static Measure impliedBy(const CoroutineSuspendExpr &Await,
                         const ASTContext &Context) {
  const Expr *Operand =
      isa<CoawaitExpr>(Await) ? Await.getOperand()->IgnoreImplicit() : nullptr;
  Measure All;
  for (const Expr *E = Await.getCommonExpr()->IgnoreImplicit(); E != Operand;) {
    All.append(measure(*E, Context));
    const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
    if (!Call)
      break;
    E = Call->getArg(0)->IgnoreImplicit();
  }
  return All;
}

namespace {

/// The largest things that begin at each token, in any instantiation.
struct Largest {
  Largest(const Coroutine &Planned, const Tokens &Stream) : Stream(Stream) {
    for (const FunctionDecl *F : Planned.Instantiations)
      forEachPart(writtenBody(*F),
                  [&](const Stmt *S) { add(*S, F->getASTContext()); });
  }

  void add(const Stmt &S, const ASTContext &Context) {
    auto Add = [&](const VarDecl *Variable) {
      if (Variable)
        Variables[Variable->getLocation()].cover(measure(*Variable));
    };
    unsigned First = Stream.at(S.getBeginLoc());
    if (const auto *Declarations = dyn_cast<DeclStmt>(&S)) {
      for (const Decl *Each : Declarations->decls())
        Add(dyn_cast<VarDecl>(Each));
    } else if (const auto *For = dyn_cast<CXXForRangeStmt>(&S)) {
      Add(For->getLoopVariable());
      for (const DeclStmt *Each : {For->getBeginStmt(), For->getEndStmt()})
        Values[Stream.at(For->getColonLoc())].cover(
            measure(*cast<VarDecl>(Each->getSingleDecl())));
    } else if (const auto *E = dyn_cast<Expr>(&S)) {
      Values[First].cover(measure(*E, Context));
      if (const auto *Await = dyn_cast<CoroutineSuspendExpr>(E))
        Implied[First].cover(impliedBy(*Await, Context));
    }
  }

  Measure of(const Slot &S) {
    if (S.Declaration)
      return Variables[S.Declaration->getLocation()];
    unsigned First = S.Token;
    Measure Found = Values[First];
    Found.cover(Implied[First]);
    while (Stream.is(First, tok::l_paren))
      Found.cover(Values[++First]);
    return Found;
  }

  const Tokens &Stream;
  llvm::DenseMap<SourceLocation, Measure> Variables;
  std::map<unsigned, Measure> Values, Implied;
};

} // namespace

void measureSlots(Coroutine &Planned, const Tokens &Stream) {
  Largest Seen(Planned, Stream);
  auto Set = [](Slot &S, Measure To) {
    S.Size = llvm::alignTo(To.Size, To.Alignment);
    S.Alignment = To.Alignment;
  };
  for (Slot &Each : Planned.Slots)
    if (Each.hasStorage() && !Each.Await && (Each.Declaration || !Each.Size))
      if (Measure Found = Seen.of(Each); Found.Size)
        Set(Each, Found);

  llvm::DenseMap<const Slot *, Measure> Fields;
  for (const Suspension &Point : Planned.Suspensions) {
    if (!Point.Field)
      continue;
    const AwaitField &Parts = *Point.Field->Await;
    Measure &All = Fields[Point.Field];
    for (const Slot *Each : Parts.Temporaries)
      All.append(measure(*Each));
    Measure Implied = Seen.Implied[Stream.at(Point.Expression->getBeginLoc())];
    if (Parts.Operand)
      All.append(measure(*Parts.Operand));
    else if (!Implied.Size)
      Implied = measure(Planned.Function->getASTContext().VoidPtrTy,
                        Planned.Function->getASTContext());
    All.append(Implied);
  }
  for (Slot &Each : Planned.Slots)
    if (auto Found = Fields.find(&Each); Found != Fields.end())
      Set(Each, Found->second);
}

static const Expr &awaiterOf(const Stmt *Implied) {
  return *cast<CoroutineSuspendExpr>(cast<Expr>(Implied)->IgnoreImplicit())
              ->getCommonExpr();
}

// This follows mnx::frame.
Measure frameOf(const Coroutine &Planned) {
  const FunctionDecl &Written = *Planned.Function;
  const ASTContext &Context = Written.getASTContext();
  Measure Word = measure(Context.VoidPtrTy, Context);
  Measure Promise, Awaiters, Parameters, Machine;
  for (const FunctionDecl *F : Planned.Instantiations) {
    const CoroutineBodyStmt &Body = coroutineBody(*F);
    Promise.cover(measure(*Body.getPromiseDecl()));
    Awaiters.cover(measure(awaiterOf(Body.getInitSuspendStmt()), Context));
    Awaiters.cover(measure(awaiterOf(Body.getFinalSuspendStmt()), Context));
    Measure Own;
    for (const ParmVarDecl *Each : F->parameters())
      Own.append(measure(*Each));
    Parameters.cover(Own);
  }
  Machine.append(Parameters);
  Layout Laid = fieldsOf(Planned, Packing::Compact);
  for (const Field &Each : Laid.Fields) {
    Measure Union{Each.Size, Each.Alignment};
    for (const Slot *Member : Each.Slots)
      Union.cover(measure(*Member));
    Machine.append(Union);
  }
  Machine.append({Laid.StateSize, Laid.StateSize});

  uint64_t Captures = isa<CXXMethodDecl>(Written);
  if (isLambdaCallOperator(&Written))
    for (const FunctionDecl *F : Planned.Instantiations)
      Captures = std::max<uint64_t>(
          Captures, cast<CXXMethodDecl>(F)->getParent()->capture_size());
  Measure Frame{std::max(Promise.Alignment, Word.Size), Word.Alignment};
  Frame.append({2 * Word.Size, Word.Alignment});
  Frame.append(Promise);
  Frame.append({0, Word.Alignment});
  if (Awaiters.Alignment == 1 &&
      llvm::offsetToAlignment(Machine.Size, llvm::Align(Machine.Alignment)) >=
          Awaiters.Size)
    Awaiters = {};
  Frame.append(Machine);
  Frame.append({Captures * Word.Size, Captures ? Word.Alignment : 1});
  Frame.append(Awaiters);
  return {llvm::alignTo(Frame.Size, Frame.Alignment), Frame.Alignment};
}

uint64_t stackOf(const Coroutine &Planned) {
  // Smaller ones are mostly in registers, or share their places.
  constexpr uint64_t Large = 128, Unbounded = UINT32_MAX;
  const ASTContext &Context = Planned.Function->getASTContext();
  llvm::DenseSet<SourceLocation> InFrame;
  for (const Slot &Each : Planned.Slots)
    if (Each.Declaration && Each.inFrame())
      InFrame.insert(Each.Declaration->getLocation());

  uint64_t Most = 0;
  for (const FunctionDecl *F : Planned.Instantiations) {
    uint64_t Sum = 0;
    auto Add = [&](QualType T) {
      uint64_t Size =
          T->isVariableArrayType() ? Unbounded : measure(T, Context).Size;
      Sum += Size >= Large ? Size : 0;
    };
    forEachPart(ownBody(*F), [&](const Stmt *S) {
      Sum += callsAlloca(S) ? Unbounded : 0;
      if (const auto *E = dyn_cast<Expr>(S);
          isa<CallExpr, CXXConstructExpr, InitListExpr>(S) && E->isPRValue())
        Add(E->getType());
      if (const auto *Declarations = dyn_cast<DeclStmt>(S))
        for (const Decl *Each : Declarations->decls())
          if (const auto *Variable = dyn_cast<VarDecl>(Each);
              Variable && Variable->hasLocalStorage() &&
              !InFrame.contains(Variable->getLocation()))
            Add(Variable->getType());
    });
    Most = std::max(Most, Sum);
  }
  return Most;
}

} // namespace movenext
