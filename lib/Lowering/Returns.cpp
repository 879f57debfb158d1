//===- Returns.cpp - Calls of the promise for co_return -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
///     co_return x;        =>  return promise.return_value(std::move(x));
///     co_return none();   =>  { none(); return promise.return_void(); }
///
//===----------------------------------------------------------------------===//

#include "Returns.h"

using namespace clang;

namespace movenext {

/// Whether `Return` calls return_void, if that is the same in every
/// instantiation there could be.
std::optional<bool> Returns::returnsVoid(const CoreturnStmt &Return) {
  const Node &N = tree(Return.getOperand());
  if (!isDependent(N) || !Query.mayBeVoid(N))
    return N.Is != Node::Kind::List && Query.mayBeVoid(N);
  if (Pattern.getReturnType()->isDependentType()) {
    // The operand is written twice otherwise, and so is a lambda in it.
    bool HasLambda = Found.hasLambdaIn(N.Range);
    auto IsVoid = [](const Evaluation &E) {
      return E.Of->Written->getType()->isVoidType();
    };
    size_t Count = llvm::count_if(evaluationsOf(N), IsVoid);
    if (!HasLambda || evaluationsOf(N).empty() ||
        (Count != 0 && Count != evaluationsOf(N).size()))
      return std::nullopt;
    return Count != 0;
  }
  const FunctionDecl *Any =
      Result.Instantiations.empty() ? &Pattern : Result.Instantiations[0];
  const CXXRecordDecl *Promise =
      coroutineBody(*Any).getPromiseDecl()->getType()->getAsCXXRecordDecl();
  if (const CXXRecordDecl *Class = Any->getReturnType()->getAsCXXRecordDecl();
      !Promise && Class)
    for (const NamedDecl *Member :
         Class->lookup(&Context.Idents.get("promise_type")))
      if (const auto *Type = dyn_cast<TypeDecl>(Member))
        Promise = Context.getTypeDeclType(Type)->getAsCXXRecordDecl();
  return Promise && Promise->hasDefinition() &&
         Promise->hasMemberName(&Context.Idents.get("return_void"));
}

/// Whether `E` is copied by a constructor that takes no rvalue.
static bool staysLValue(const Evaluation &E) {
  const auto *Copy = dyn_cast<CXXConstructExpr>(E.Of->Used->IgnoreImplicit());
  return Copy && E.Copied && Copy->getArg(0)->isLValue() &&
         !Copy->getArg(0)->getType().isConstQualified();
}

Code Returns::movedIfLocal(const Expr *Operand, Code Value) {
  const auto *Reference =
      dyn_cast<DeclRefExpr>(tree(Operand).withoutParens().Written);
  const auto *Variable =
      Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
  ArrayRef<Evaluation> All = evaluationsOf(tree(Operand));
  if (!Variable || !Query.isOwnVariable(*Variable) ||
      (!All.empty() && llvm::all_of(All, staysLValue)))
    return Value;
  QualType T = Variable->getType();
  if (T->isLValueReferenceType() ||
      T.getNonReferenceType().isVolatileQualified())
    return Value;
  if (!T->isDependentType() && !T->isUndeducedType())
    return form::Move(Value);
  const Slot *S = Hoisted.slotOf(Variable);
  Code Type = S ? Build.typeOf(*S) : form::Decltype(Variable->getName());
  return form::Cast(form::RValueReference(Type), Value);
}

bool Returns::hasDefaults(const CoreturnStmt &Return) const {
  return llvm::any_of(
      Known.statementsAt(Stream.at(Return.getBeginLoc())), [](auto Each) {
        const auto *Same = dyn_cast<CoreturnStmt>(Each.Found);
        const Expr *Call = Same ? Same->getPromiseCall() : nullptr;
        return Call && llvm::any_of(argumentsOf(Call->IgnoreImplicit()),
                                    std::mem_fn(&Expr::isDefaultArgument));
      });
}

/// Whether `N` would declare something if it began a statement: `T(value)`.
static bool looksLikeDeclaration(const Node &N) {
  return isa<CXXFunctionalCastExpr, CXXUnresolvedConstructExpr,
             CXXTemporaryObjectExpr>(N.Written) ||
         llvm::any_of(N.Operands, [&](const Node &Operand) {
           return Operand.Range.Begin == N.Range.Begin &&
                  looksLikeDeclaration(Operand);
         });
}

Code Returns::statementFor(const CoreturnStmt &Return, Code Value,
                           const Segment *Guard) {
  // move_next returns void, and nothing says that the promise's functions do.
  auto Instantiated = Known.statementsAt(Stream.at(Return.getBeginLoc()));
  bool IsVoid =
      !Instantiated.empty() && llvm::all_of(Instantiated, [](auto Each) {
        const auto *Same = dyn_cast<CoreturnStmt>(Each.Found);
        return !Same || Same->getPromiseCall()->getType()->isVoidType();
      });
  auto Ending = [&](const Code &Call) {
    return form::Return(IsVoid ? Call : form::AsVoid(Call));
  };
  Code Promise(Piece::Member, *Result.Promise);
  Code Plain = Ending(form::ReturnVoid(Promise));
  if (!Return.getOperand())
    return Plain;

  // A void operand is a statement of its own, so its temporaries end first.
  const Node &N = tree(Return.getOperand());
  Code Effect =
      looksLikeDeclaration(N) && !suspends(N) ? form::AsVoid(Value) : Value;
  Code AsVoid = Guard && !Guard->empty()
                    ? form::EndThenReturn(Effect, Guard->Guard, Plain)
                    : form::ThenReturn(Effect, Plain);
  std::optional<bool> Void = returnsVoid(Return);
  if (Void && *Void)
    return AsVoid;
  if (N.Is == Node::Kind::Comma)
    Value = form::Paren(Value);
  Code AsValue = Ending(
      form::ReturnValue(Promise, movedIfLocal(Return.getOperand(), Value)));
  if (Void)
    return AsValue;
  if (!Context.getLangOpts().CPlusPlus17)
    return form::Return(
        form::ReturnEither(Code(Piece::Value, *Result.Promise), Value));
  // In code that is copied, it may be the body of an `if`.
  Code Either = form::IfReturnsVoid(Result.PromiseType, AsVoid, AsValue);
  return Guard ? Either : form::Block(Either);
}

} // namespace movenext
