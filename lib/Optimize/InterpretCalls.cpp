//===- InterpretCalls.cpp - Calls on symbolic values ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Functions.h"
#include "Interpreter.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace movenext::symbolic {

static constexpr unsigned MaxDepth = 16;

static bool isStandard(const Decl &D) {
  for (const DeclContext *Scope = D.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (Scope->isStdNamespace())
      return true;
  return false;
}

static bool mayThrow(const FunctionDecl &F) {
  return F.getASTContext().getLangOpts().CXXExceptions && !isNothrow(&F);
}

void Interpreter::opaque(bool MayThrow) {
  ++Now.OpaqueCalls;
  if (MayThrow && choose())
    Now.Is = Flow::Threw;
}

/// An object that is passed by value is given by its address, and lasts for the
/// full expression.
Interpreter::Values Interpreter::arguments(ArrayRef<const Expr *> Written) {
  Values Result;
  for (const Expr *Each : Written)
    Result.push_back(evaluate(Each));
  return Result;
}

Value Interpreter::call(const CallExpr &Call, const Value *Into) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee)
    return lose();
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  ArrayRef<const Expr *> Written(Call.getArgs(), Call.getNumArgs());
  Value Object;
  const Expr *Assigned = nullptr;
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call)) {
    Object = evaluate(Member->getImplicitObjectArgument());
  } else if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Call);
             Operator && Method && !Method->isExplicitObjectMemberFunction()) {
    // The operands of an assignment are evaluated from the right.
    if (Operator->isAssignmentOp())
      Assigned = Written[0];
    else
      Object = evaluate(Written[0]);
    Written = Written.drop_front();
  } else if (const auto *Access = dyn_cast<MemberExpr>(
                 Call.getCallee()->IgnoreParenImpCasts())) {
    evaluate(Access->getBase());
  } else if (!isa<DeclRefExpr>(Call.getCallee()->IgnoreParenImpCasts())) {
    return lose();
  }
  Values Arguments = arguments(Written);
  if (Assigned)
    Object = evaluate(Assigned);
  if (!running())
    return {};
  if (std::optional<Value> Result = intrinsic(*Callee, Object, Arguments))
    return *Result;
  return invoke(*Callee, Object, Arguments, Into);
}

std::optional<Value> Interpreter::intrinsic(const FunctionDecl &Callee,
                                            const Value &Object,
                                            const Values &Arguments) {
  switch (Callee.getBuiltinID()) {
  case Builtin::BImove:
  case Builtin::BImove_if_noexcept:
  case Builtin::BIforward:
  case Builtin::BIas_const:
  case Builtin::BIaddressof:
  case Builtin::BI__addressof:
  case Builtin::BI__builtin_addressof:
  case Builtin::BI__builtin_launder:
  case Builtin::BI__builtin_expect:
    return Arguments[0];
  case Builtin::BI__builtin_coro_frame:
    return Here.Frame;
  default:
    break;
  }
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  if (!Method)
    return Callee.getIdentifier() && Callee.getName() == "noop_coroutine" &&
                   Callee.isInStdNamespace()
               ? std::optional(Value())
               : std::nullopt;
  QualType Class =
      Context.getTypeDeclType(::cast<TypeDecl>(Method->getParent()));
  if (isHandle(Class))
    return handleMember(Callee, Object, Arguments);
  if (Method->isTrivial() && Callee.getOverloadedOperator() == OO_Equal) {
    copy(Object, Arguments[0], Class);
    return Object;
  }
  return std::nullopt;
}

/// [coroutine.handle], whichever library has it.
Value Interpreter::handleMember(const FunctionDecl &Callee, const Value &Object,
                                const Values &Arguments) {
  StringRef Name = Callee.getIdentifier() ? Callee.getName() : "";
  Value Frame = Now.Store.load(Object);
  if (Name == "from_address")
    return Arguments[0];
  if (Name == "from_promise") {
    if (Arguments[0] == Value::object(Memory::ChildPromise))
      return {Value::Child};
    if (Arguments[0] == Value::object(Memory::ParentPromise))
      return {Value::Parent};
    Now.Store.escape(Value::object(Arguments[0].At.Object));
    return {};
  }
  if (Callee.getOverloadedOperator() == OO_Equal) {
    store(Object, Callee.getParamDecl(0)->getType()->isReferenceType()
                      ? Now.Store.load(Arguments[0])
                      : Arguments[0]);
    return Object;
  }
  if (isa<CXXConversionDecl>(Callee) && Callee.getReturnType()->isBooleanType())
    return Frame.Is == Value::Unknown ? Frame : Value::integer(truth(Frame));
  if (Name == "address" || isa<CXXConversionDecl>(Callee))
    return Frame;
  // What is left has no defined behaviour without a frame.
  if (Frame == Value::integer(0)) {
    Now.Is = Flow::Ended;
    return {};
  }
  if (Name == "done")
    return Frame.Is == Value::Child &&
                   !Now.Store.hasEscapedInPart(Memory::ChildPromise)
               ? Value::integer(Now.ChildFinished)
               : Value();
  if (Name == "promise" && Frame.Is == Value::Child)
    return Value::object(Memory::ChildPromise);
  if (Name == "promise" && Frame.Is == Value::Parent)
    return Value::object(Memory::ParentPromise);
  if (Name == "destroy" && Frame.Is == Value::Child) {
    destroyChild();
  } else if (Name != "promise") {
    if (Frame.Is == Value::Child)
      Now.Resumptions.push_back(Now.OpaqueCalls);
    Now.Store.escape(Frame);
    opaque(/*MayThrow=*/Name != "destroy");
  }
  return {};
}

/// What the promise's destructor does is part of destroy(), not of its caller.
void Interpreter::destroyChild() {
  llvm::SaveAndRestore Calls(Now.OpaqueCalls);
  llvm::SaveAndRestore Writes(Now.Written);
  Now.ChildDestroyed = true;
  if (!ChildPromiseType.isNull() && ChildPromiseType.isDestructedType())
    destroy(Value::object(Memory::ChildPromise), ChildPromiseType);
}

/// A container of the standard library's has many paths, and none matters
/// unless it holds a frame.
bool Interpreter::isWorthFollowing(const FunctionDecl &Callee,
                                   const Value &Object,
                                   const Values &Arguments) const {
  auto Matters = [&](const Value &Each) {
    return Now.Store.leadsSomewhere(Each);
  };
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  if (Method && (Method->isVirtual() || Method->getParent()->isLambda()))
    return false;
  if (Callee.isVariadic() || mayBeReplaced(Callee, Symbols) ||
      Depth == MaxDepth || Callee.getNumParams() != Arguments.size())
    return false;
  if (Thorough || Matters(Object) || llvm::any_of(Arguments, Matters))
    return true;
  return !isStandard(Callee) || !Method || Method->getParent()->isEmpty();
}

Value Interpreter::invoke(const FunctionDecl &Callee, const Value &Object,
                          const Values &Arguments, const Value *Into) {
  const FunctionDecl *Definition = nullptr;
  if (Callee.hasBody(Definition) &&
      isWorthFollowing(Callee, Object, Arguments)) {
    State Before = Now;
    Value Result = follow(*Definition, Object, Arguments, Into);
    if (Now.Is == Flow::Threw && !mayThrow(Callee))
      Now.Is = Flow::Ended;
    if (Now.Is != Flow::Lost)
      return Result;
    Now = std::move(Before);
  }

  Now.Store.escape(Object);
  for (const Value &Each : Arguments)
    Now.Store.escape(Each);
  if (Into)
    Now.Store.escape(*Into);
  opaque(mayThrow(Callee));
  if (running() && Callee.isNoReturn())
    Now.Is = Flow::Ended;
  return Into ? *Into : Value();
}

Value Interpreter::follow(const FunctionDecl &Definition, const Value &Object,
                          const Values &Arguments, const Value *Into) {
  Activation Called;
  Called.This = Object;
  Called.Arguments = Arguments;
  Called.Result = Into ? *Into : Now.Store.allocate();
  for (auto [Parameter, Argument] : zip(Definition.parameters(), Arguments)) {
    QualType T = Parameter->getType();
    bool ByAddress = T->isRecordType() && !isHandle(T);
    Value Own = ByAddress ? Argument : Now.Store.allocate();
    if (!ByAddress)
      Now.Store.store(Own, Argument);
    Called.Variables[Parameter] = Own;
  }
  llvm::SaveAndRestore Inside(Here, Called);
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);

  auto Body = [&] {
    execute(Definition.getBody());
    if (Now.Is == Flow::Returned)
      Now.Is = Flow::Running;
  };
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Definition))
    buildParts([&] {
      initializeMembers(*Constructor);
      Body();
    });
  else if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Definition))
    scope([&] {
      destroyMembers(*Destructor->getParent());
      Body();
    });
  else
    Body();
  return Into ? *Into : Now.Store.load(Called.Result);
}

void Interpreter::callBlindly(const CXXMethodDecl &Method,
                              const Value &Object) {
  if (Method.isExplicitObjectMemberFunction())
    return giveUp();
  Value Result;
  invoke(Method, Object, Values(Method.getNumParams()), &Result);
}

} // namespace movenext::symbolic
