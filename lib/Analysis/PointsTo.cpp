//===- PointsTo.cpp - Which objects an expression may lead to -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PointsTo.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Frontend/Values.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprConcepts.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace movenext {

static constexpr unsigned CalleeBudget = 200000;

PointsTo::PointsTo(const FunctionDecl &Function)
    : Objects(Followed), Top{Function} {
  Objects[Outside].Holds = Top.This = only(Outside);
  SmallVector<const ValueDecl *> Given(Function.parameters());
  if (isLambdaCallOperator(&Function)) {
    for (const LambdaCapture &Each :
         llvm::cast<CXXRecordDecl>(Function.getParent())->captures())
      if (Each.getCaptureKind() == LCK_ByCopy) {
        Given.push_back(Each.getCapturedVar());
      } else if (Each.getCaptureKind() == LCK_StarThis) {
        llvm::DenseMap<const ValueDecl *, FieldDecl *> Others;
        FieldDecl *Copy = nullptr;
        llvm::cast<CXXRecordDecl>(Function.getParent())
            ->getCaptureFields(Others, Copy);
        Objects.push_back({Copy->getType()});
        Objects.back().Holds = only(Outside);
        Top.This = only(Followed);
      }
  }
  for (const ValueDecl *Each : Given) {
    Object &Copy = Objects[object(Each, nullptr)];
    if (!isa<ParmVarDecl>(Each) || Each->getDeclContext() != &Function)
      Copy.Type = Copy.Type.getNonReferenceType();
    Copy.Holds = only(Outside);
  }
  do {
    Top.Changed = false;
    Budget = CalleeBudget;
    statement(writtenBody(Function));
  } while (Top.Changed);
}

Targets PointsTo::only(unsigned Number) {
  Targets Result;
  Result.set(Number);
  return Result;
}

unsigned PointsTo::object(const ValueDecl *Variable, const Expr *Temporary) {
  const void *Key = Variable;
  auto [Entry, IsNew] =
      Current->Objects.try_emplace(Key ? Key : Temporary, Objects.size());
  if (IsNew)
    Objects.push_back({Variable ? Variable->getType() : Temporary->getType(),
                       Variable, Temporary, Current->Depth});
  return Entry->second;
}

Targets PointsTo::load(const Targets &Places, QualType T) const {
  Targets Result;
  if (Places.empty())
    return Result;
  bool HasPointers = !pointeesOf(T).empty();
  // An integer variable may have been given an address.
  for (unsigned Each : Places)
    if (HasPointers || (Each >= Followed && T->isIntegerType() &&
                        Objects[Each].Type->isIntegerType()))
      Result |= Objects[Each].Holds;
  return Result;
}

/// `From`, and all that can be reached through it.
Targets PointsTo::beyond(Targets From) const {
  for (bool Grew = true; Grew;) {
    Targets Next;
    for (unsigned Each : From)
      Next |= Objects[Each].Holds;
    Grew = From |= Next;
  }
  return From;
}

void PointsTo::useAs(const Targets &Places, QualType T) {
  if (T.isNull() || T->isVoidType())
    return;
  for (unsigned Each : Places)
    if (Each >= Followed && !referentsOf(T).mayBeIn(Objects[Each].Type))
      Top.Changed |=
          !std::exchange(Objects[Each].IsPunned, true) && !Objects[Each].Depth;
}

/// The candidates in which one of `Wanted` may lie.
Targets PointsTo::among(const Targets &Candidates,
                        const Pointees &Wanted) const {
  Targets Result;
  if (!Wanted.empty())
    for (unsigned Each : Candidates)
      if (Each < Followed || Objects[Each].IsPunned ||
          Wanted.mayBeIn(Objects[Each].Type))
        Result.set(Each);
  return Result;
}

void PointsTo::store(const Targets &Places, Targets Value) {
  bool IsRegistered = Value.test(Registered);
  Value.reset(Registered);
  for (unsigned Place : Places.empty() ? only(Outside) : Places) {
    Object &Holder = Objects[Place];
    Holder.Escapes |= IsRegistered;
    for (unsigned Each : Value) {
      // A class that copies itself is trusted to mend what points at it.
      if (Trusted.test(Each) && (Place == Outside || Place == Each))
        continue;
      if (Place == Outside)
        Objects[Each].Escapes = true;
      else if (Objects[Each].Depth <= Holder.Depth &&
               Holder.Holds.test_and_set(Each))
        for (Activation *In = Current; In; In = In->Caller)
          In->Changed |= In->Depth >= Holder.Depth;
    }
  }
}

void PointsTo::run(Activation &Called) {
  llvm::SaveAndRestore Inside(Current, &Called);
  if (const auto *Made = dyn_cast<CXXConstructorDecl>(&Called.Function))
    for (const CXXCtorInitializer *Each : Made->inits())
      store(Called.This, evaluate(Each->getInit()));
  do {
    Called.Changed = false;
    statement(Called.Function.getBody());
  } while (Called.Changed && Called.Loops && Budget);
}

void PointsTo::declare(const VarDecl &Variable) {
  Targets Value = evaluate(Variable.getInit());
  store(only(Variable.hasLocalStorage() ? object(&Variable, nullptr)
                                        : unsigned(Outside)),
        Value);
  if (const auto *Whole = dyn_cast<DecompositionDecl>(&Variable))
    for (const BindingDecl *Each : Whole->bindings())
      if (const VarDecl *Part = Each->getHoldingVar())
        declare(*Part);
}

void PointsTo::statement(const Stmt *S) {
  if (!S)
    return;
  Current->Loops |=
      isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt, GotoStmt>(S);
  if (const auto *E = dyn_cast<Expr>(S)) {
    evaluate(E);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *Each : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each))
        declare(*Variable);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    Current->Result |= evaluate(Return->getRetValue());
  } else if (const auto *Return = dyn_cast<CoreturnStmt>(S)) {
    evaluate(Return->getOperand());
  } else if (const auto *Coroutine = dyn_cast<CoroutineBodyStmt>(S)) {
    statement(Coroutine->getBody());
  } else {
    if (const auto *Handler = dyn_cast<CXXCatchStmt>(S);
        Handler && Handler->getExceptionDecl())
      store(only(object(Handler->getExceptionDecl(), nullptr)),
            among(Thrown | only(Outside),
                  pointeesOf(Handler->getCaughtType().getNonReferenceType())) |
                only(Outside));
    for (const Stmt *Child : S->children())
      statement(Child);
  }
}

Targets PointsTo::evaluate(const Expr *E) {
  if (!E || E->isInstantiationDependent())
    return {};
  Budget -= Budget && Current != &Top;
  Targets Result = valueOf(*E);
  if (Current == &Top && !Result.empty())
    Values[E] |= Result;
  return Result;
}

Targets PointsTo::name(const ValueDecl &Named) {
  if (const auto *Binding = dyn_cast<BindingDecl>(&Named);
      Binding && !Current->Objects.count(Binding))
    return evaluate(Binding->getBinding());
  const LambdaCapture *Captured = nullptr;
  if (Current != &Top && isLambdaCallOperator(&Current->Function))
    for (const LambdaCapture &Each :
         llvm::cast<CXXRecordDecl>(Current->Function.getParent())->captures())
      if (Each.capturesVariable() && Each.getCapturedVar() == &Named)
        Captured = &Each;
  bool IsCopy = Captured && Captured->getCaptureKind() == LCK_ByCopy;
  if (IsCopy && !llvm::cast<CXXMethodDecl>(Current->Function).isConst())
    return Current->This;
  // A lambda's body names the variables of the functions around it.
  for (const Activation *In = Current; In; In = In->Caller)
    if (auto Found = In->Objects.find(&Named); Found != In->Objects.end())
      return Objects[Found->second].Type->isReferenceType()
                 ? Objects[Found->second].Holds
                 : only(Found->second);
  if (Captured)
    return IsCopy ? Current->This
                  : load(Current->This, Named.getASTContext().VoidPtrTy);
  return only(Outside);
}

Targets PointsTo::member(const MemberExpr &E) {
  Targets Whole = evaluate(E.getBase());
  const ValueDecl *Member = E.getMemberDecl();
  if (isa<VarDecl, EnumConstantDecl>(Member))
    return only(Outside);
  return Member->getType()->isReferenceType() ? load(Whole, Member->getType())
                                              : Whole;
}

Targets PointsTo::cast(const CastExpr &E) {
  Targets Operand = evaluate(E.getSubExpr());
  if (E.getType()->isVoidType() || E.getType()->isBooleanType())
    return E.isGLValue() ? Operand : Targets();
  if (E.getCastKind() == CK_BitCast || E.getCastKind() == CK_IntegralToPointer)
    useAs(Operand, E.getType()->getPointeeType());
  if (E.getCastKind() == CK_LValueBitCast)
    useAs(Operand, E.getType());
  if (E.getCastKind() != CK_LValueToRValue &&
      E.getCastKind() != CK_LValueToRValueBitCast)
    return Operand;
  Targets Result = load(Operand, E.getType());
  // A class that copies itself may own what its pointers lead to.
  if (const auto *Member = dyn_cast<MemberExpr>(E.getSubExpr()->IgnoreParens());
      Member && E.getType()->isPointerType() &&
      copiesItself(
          dyn_cast<CXXRecordDecl>(Member->getMemberDecl()->getDeclContext())))
    Result |= Operand;
  return Result;
}

Targets PointsTo::unary(const UnaryOperator &E) {
  Targets Operand = evaluate(E.getSubExpr());
  return E.isPostfix()              ? load(Operand, E.getType())
         : E.getOpcode() == UO_LNot ? Targets()
                                    : Operand;
}

Targets PointsTo::binary(const BinaryOperator &E) {
  Targets Left = evaluate(E.getLHS()), Right = evaluate(E.getRHS());
  if (E.isAssignmentOp()) {
    store(Left, Right);
    return Left;
  }
  if (E.isCommaOp())
    return Right;
  if (E.isPtrMemOp())
    return Left;
  if (E.isComparisonOp() || E.isLogicalOp() ||
      (E.getLHS()->getType()->isPointerType() &&
       E.getRHS()->getType()->isPointerType()))
    return {};
  return Left | Right;
}

/// The body is read here too, since a library may call it.
Targets PointsTo::lambda(const LambdaExpr &E) {
  Targets Held;
  for (auto [Capture, Init] : llvm::zip(E.captures(), E.capture_inits())) {
    Targets Value = evaluate(Init);
    if (E.isInitCapture(&Capture))
      store(only(object(Capture.getCapturedVar(), nullptr)), Value);
    Held |= Value;
  }
  Targets Result = Current->Result;
  SmallVector<const FunctionDecl *> Bodies = {E.getCallOperator()};
  if (const FunctionTemplateDecl *Generic = E.getDependentCallOperator())
    Bodies.assign(Generic->spec_begin(), Generic->spec_end());
  for (const FunctionDecl *Each : Bodies) {
    for (const ParmVarDecl *Parameter : Each->parameters())
      store(only(object(Parameter, nullptr)),
            among(Passed, pointeesOf(Parameter->getType())) | only(Outside));
    statement(Each->getBody());
  }
  Current->Result = Result;
  return Held;
}

/// In the default initialisers of an aggregate, `this` is the aggregate.
Targets PointsTo::list(const Expr &E) {
  Targets Result;
  for (const Stmt *Child : E.children()) {
    const auto *Part = dyn_cast_or_null<Expr>(Child);
    llvm::SaveAndRestore Inside(Current->This);
    if (!isa_and_nonnull<CXXDefaultInitExpr>(Part)) {
      Result |= evaluate(Part);
      continue;
    }
    unsigned Whole = object(nullptr, &E);
    Current->This = only(Whole);
    Result |= evaluate(Part);
    if (Objects[Whole].Escapes)
      Result.set(Registered);
  }
  return Result;
}

Targets PointsTo::await(const CoroutineSuspendExpr &E) {
  Input Operand = input(*E.getOperand());
  // A machine that is a temporary gives up its result.
  Operand.IsObject = Operand.IsLValue || !isValue(Operand.Type);
  Targets Result = carriedBy(Operand);
  if (Operand.IsObject && Operand.IsLent && E.isGLValue())
    Result |= Operand.Value;
  Pointees Wanted =
      E.isGLValue() ? referentsOf(E.getType()) : pointeesOf(E.getType());
  return among(Result | only(Outside), Wanted);
}

Targets PointsTo::valueOf(const Expr &E) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(&E))
    return E.isGLValue() ? name(*Name->getDecl()) : Targets();
  if (isa<CXXThisExpr>(E))
    return isLambdaCallOperator(&Current->Function) && Current->Caller
               ? Current->Caller->This
               : Current->This;
  if (const auto *Member = dyn_cast<MemberExpr>(&E))
    return member(*Member);
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return cast(*Cast);
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E))
    return unary(*Unary);
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E))
    return binary(*Binary);
  if (const auto *Called = dyn_cast<CallExpr>(&E))
    return call(*Called);
  if (const auto *Made = dyn_cast<CXXConstructExpr>(&E))
    return construct(*Made);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&E))
    return lambda(*Lambda);
  if (const auto *Await = dyn_cast<CoroutineSuspendExpr>(&E))
    return await(*Await);
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(&E)) {
    Targets Place = only(object(nullptr, Temporary));
    store(Place, evaluate(Temporary->getSubExpr()));
    return Place;
  }
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(&E)) {
    evaluate(Subscript->getIdx());
    return evaluate(Subscript->getBase());
  }
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(&E)) {
    evaluate(Choice->getCond());
    return evaluate(Choice->getTrueExpr()) | evaluate(Choice->getFalseExpr());
  }
  if (const auto *Block = dyn_cast<StmtExpr>(&E)) {
    statement(Block->getSubStmt());
    return evaluate(dyn_cast_or_null<Expr>(Block->getSubStmt()->body_back()));
  }
  if (const auto *New = dyn_cast<CXXNewExpr>(&E)) {
    Targets Place = only(Outside);
    if (New->getNumPlacementArgs() == 1)
      Place |= evaluate(New->getPlacementArg(0));
    useAs(Place, New->getAllocatedType());
    store(Place, evaluate(New->getInitializer()));
    return Place;
  }
  if (const auto *Throw = dyn_cast<CXXThrowExpr>(&E)) {
    Thrown |= evaluate(Throw->getSubExpr());
    return {};
  }
  if (const auto *Copy = dyn_cast<ArrayInitLoopExpr>(&E))
    return evaluate(Copy->getSubExpr());
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(&E))
    return evaluate(Opaque->getSourceExpr());
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&E))
    return evaluate(Default->getExpr());
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&E))
    return evaluate(Default->getExpr());
  if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, RequiresExpr>(E))
    return {};
  // Parentheses and the like lead wherever their parts do, as a list does.
  return list(E);
}

} // namespace movenext
