//===- InterpretExpressions.cpp - Expressions on symbolic values ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interpreter.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace movenext::symbolic {

static constexpr unsigned MaxSteps = 20000;

bool Interpreter::isObject(const Expr *E) {
  return E->isPRValue() && E->getType()->isRecordType() &&
         !isHandle(E->getType());
}

void Interpreter::initialize(const Value &Target, const Expr *E) {
  if (isObject(E))
    evaluate(E, &Target);
  else
    store(Target, evaluate(E));
}

/// The expression that `E` only wraps, if any.
static const Expr *wrapped(const Expr *E) {
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return Full->getSubExpr();
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return Default->getExpr();
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
    return Default->getExpr();
  if (const auto *Bind = dyn_cast<CXXBindTemporaryExpr>(E))
    return Bind->getSubExpr();
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E))
    return Rewritten->getSemanticForm();
  if (const auto *List = dyn_cast<InitListExpr>(E))
    if (List->getNumInits() == 1 &&
        (List->isTransparent() || List->getType()->isScalarType()))
      return List->getInit(0);
  const Expr *Bare = E->IgnoreParens();
  return Bare == E ? nullptr : Bare;
}

Value Interpreter::evaluate(const Expr *E, const Value *Into) {
  if (!running())
    return {};
  if (++Steps > MaxSteps || E->isInstantiationDependent())
    return lose();
  if (isObject(E) && !Into)
    return temporary(E->getType(),
                     [&](const Value &Object) { evaluate(E, &Object); });
  if (E == Replaced) {
    // A bare handle is a value here, and has no place.
    if (!Into)
      return lose();
    Replacement(*Into);
    return *Into;
  }
  if (const Expr *Inner = wrapped(E))
    return evaluate(Inner, Into);
  return evaluateOperation(E, Into);
}

Value Interpreter::evaluateOperation(const Expr *E, const Value *Into) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return variable(*Name);
  if (const auto *Access = dyn_cast<MemberExpr>(E))
    return member(*Access);
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return cast(*Cast, Into);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return call(*Call, Into);
  if (const auto *Operator = dyn_cast<UnaryOperator>(E))
    return unary(*Operator);
  if (const auto *Operator = dyn_cast<BinaryOperator>(E))
    return binary(*Operator, Into);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
    const Expr *Arm = truth(evaluate(Choice->getCond()))
                          ? Choice->getTrueExpr()
                          : Choice->getFalseExpr();
    return evaluate(Arm, isObject(Arm) ? Into : nullptr);
  }
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
    return materialize(*Temporary);
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(E))
    return Bound.count(Opaque) && !Into ? Bound[Opaque] : lose();
  if (isa<CXXThisExpr>(E))
    return Here.This;
  if (const auto *Throw = dyn_cast<CXXThrowExpr>(E)) {
    if (Throw->getSubExpr())
      initialize({}, Throw->getSubExpr());
    opaque(/*MayThrow=*/false);
    if (running())
      Now.Is = Flow::Threw;
    return {};
  }
  if (const auto *New = dyn_cast<CXXNewExpr>(E); New && !New->isArray()) {
    for (const Expr *Each : New->placement_arguments())
      initialize({}, Each);
    opaque(/*MayThrow=*/!New->getOperatorNew()
               ->isReservedGlobalPlacementOperator());
    if (New->hasInitializer())
      initialize({}, New->getInitializer());
    return {};
  }
  if (Into)
    return evaluateObject(E, *Into);
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(E);
      Construction && isHandle(E->getType())) {
    if (Construction->getNumArgs() == 0)
      return Value::integer(0);
    const Expr *Source = Construction->getArg(0);
    Value Copied = evaluate(Source);
    return Source->isGLValue() ? Now.Store.load(Copied) : Copied;
  }
  return constant(*E);
}

Value Interpreter::evaluateObject(const Expr *E, const Value &Into) {
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(E))
    construct(*Construction, Into);
  else if (const auto *List = dyn_cast<InitListExpr>(E))
    aggregate(*List, Into);
  else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(E))
    invoke(*Inherited->getConstructor(), Into, Values(Here.Arguments), nullptr);
  else if (!isa<ImplicitValueInitExpr>(E))
    lose();
  return Into;
}

Value Interpreter::constant(const Expr &E) {
  if (E.getType()->isNullPtrType() && !E.HasSideEffects(Context))
    return Value::integer(0);
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(E) ||
      (isa<InitListExpr>(E) && E.children().empty()))
    return Value::integer(0);
  if (isa<StringLiteral, PredefinedExpr, SourceLocExpr, FloatingLiteral>(E))
    return {};
  Expr::EvalResult Folded;
  if (E.isPRValue() && E.EvaluateAsInt(Folded, Context))
    return Folded.Val.getInt().isNegative()
               ? Value()
               : Value::integer(Folded.Val.getInt().getLimitedValue());
  return lose();
}

Value Interpreter::variable(const DeclRefExpr &Name) {
  const ValueDecl *Named = Name.getDecl();
  if (isa<EnumConstantDecl>(Named))
    return constant(Name);
  auto Local = Here.Variables.find(Named);
  if (Local == Here.Variables.end())
    return Name.refersToEnclosingVariableOrCapture() ? lose() : Value();
  return Named->getType()->isReferenceType() ? Now.Store.load(Local->second)
                                             : Local->second;
}

Value Interpreter::member(const MemberExpr &Access) {
  Value Whole = evaluate(Access.getBase());
  const auto *Field = dyn_cast<FieldDecl>(Access.getMemberDecl());
  if (!Field)
    return isa<VarDecl>(Access.getMemberDecl()) ? Value() : lose();
  if (Access.isPRValue() || isHandle(Access.getBase()->getType()))
    return lose();
  Value Part = Now.Store.member(Whole, *Field);
  return Field->getType()->isReferenceType() ? Now.Store.load(Part) : Part;
}

Value Interpreter::materialize(const MaterializeTemporaryExpr &Temporary) {
  const Expr *Init = Temporary.getSubExpr();
  if (!Temporary.getExtendingDecl() || !Init->getType().isDestructedType())
    return temporary(Init->getType(),
                     [&](const Value &Object) { initialize(Object, Init); });
  // Its destructor runs later, unseen.
  initialize({}, Init);
  opaque(/*MayThrow=*/false);
  return {};
}

Value Interpreter::cast(const CastExpr &Cast, const Value *Into) {
  const Expr *Operand = Cast.getSubExpr();
  switch (Cast.getCastKind()) {
  case CK_NoOp:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
    return evaluate(Operand, Into);
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return Operand->isGLValue() || Operand->getType()->isPointerType()
               ? evaluate(Operand)
               : lose();
  case CK_NullToPointer:
    evaluate(Operand);
    return Value::integer(0);
  case CK_IntegralCast:
  case CK_ToVoid:
    return evaluate(Operand);
  case CK_LValueToRValue:
    if (Into || Operand->getType().isVolatileQualified())
      return lose();
    return Now.Store.load(evaluate(Operand));
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean: {
    Value Tested = evaluate(Operand);
    return Tested.Is == Value::Unknown ? Tested : Value::integer(truth(Tested));
  }
  case CK_BitCast:
    if (Cast.getType()->isVoidPointerType())
      return evaluate(Operand);
    [[fallthrough]];
  default:
    if (Into)
      return lose();
    // Another type may lead from a member to the object around it.
    Value Converted = evaluate(Operand);
    if (Cast.getCastKind() != CK_ArrayToPointerDecay)
      Converted.At.Path.clear();
    Now.Store.escape(Converted);
    return {};
  }
}

Value Interpreter::unary(const UnaryOperator &Operator) {
  Value Operand = evaluate(Operator.getSubExpr());
  if (Operator.getOpcode() == UO_Deref || Operator.getOpcode() == UO_AddrOf)
    return Operand;
  if (Operator.getOpcode() == UO_LNot && Operand.Is == Value::Integer)
    return Value::integer(!Operand.Number);
  if (!Operator.isIncrementDecrementOp()) {
    Now.Store.escape(Operand);
    return {};
  }
  Now.Store.escape(Now.Store.load(Operand));
  store(Operand, {});
  return Operator.isGLValue() ? Operand : Value();
}

static Value equal(const Value &A, const Value &B, bool Negated) {
  bool BothPointers = A.Is == Value::Pointer && B.Is == Value::Pointer;
  bool Unsure = A.Is == Value::Unknown || B.Is == Value::Unknown ||
                (BothPointers && !(A == B));
  return Unsure ? Value() : Value::integer((A == B) != Negated);
}

Value Interpreter::binary(const BinaryOperator &Operator, const Value *Into) {
  if (Operator.isAssignmentOp()) {
    Value Source = evaluate(Operator.getRHS());
    Value Target = evaluate(Operator.getLHS());
    if (Operator.isCompoundAssignmentOp()) {
      Now.Store.escape(Now.Store.load(Target));
      Source = {};
    }
    store(Target, Source);
    return Target;
  }
  Value Left = evaluate(Operator.getLHS());
  if (Operator.isCommaOp())
    return evaluate(Operator.getRHS(), Into);
  if (Operator.isLogicalOp()) {
    bool Decides = Operator.getOpcode() == BO_LOr;
    return truth(Left) == Decides ? Value::integer(Decides)
                                  : evaluate(Operator.getRHS());
  }
  Value Right = evaluate(Operator.getRHS());
  if (Operator.isEqualityOp()) {
    Value Same = equal(Left, Right, Operator.getOpcode() == BO_NE);
    // The result depends on where the object is.
    for (const Value &Each : {Left, Right})
      if (Same.Is == Value::Unknown && Each.Is == Value::Pointer)
        Now.Store.escape(Each);
    return Same;
  }
  Now.Store.escape(Left);
  Now.Store.escape(Right);
  return Into ? lose() : Value();
}

} // namespace movenext::symbolic
