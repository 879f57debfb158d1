//===- PlanReturns.cpp - Return statements --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
///     co_return x;      =>  return promise.return_value(std::move(x));
///     co_return f();    =>  { f(); return promise.return_void(); }  // f is
///     void
///
//===----------------------------------------------------------------------===//

#include "Planner.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace movenext {

/// Whether `Return` calls return_void, if that is the same in every instance
/// there could be.
std::optional<bool> Planner::returnsVoid(const CoreturnStmt &Return) {
  const Node &N = tree(Return.getOperand());
  if (!isDependent(N) || !mayBeVoid(N))
    return N.Is != Node::Kind::List && mayBeVoid(N);
  if (Pattern.getReturnType()->isDependentType()) {
    // The operand is written twice otherwise, and so is a lambda in it.
    bool HasLambda = Closures.lower_bound(N.Range.Begin) !=
                     Closures.lower_bound(N.Range.End);
    auto IsVoid = [](const Use &U) {
      return U.Of->Written->getType()->isVoidType();
    };
    size_t Count = llvm::count_if(Instances.usesOf(N), IsVoid);
    if (!HasLambda || Instances.usesOf(N).empty() ||
        (Count != 0 && Count != Instances.usesOf(N).size()))
      return std::nullopt;
    return Count != 0;
  }
  const FunctionDecl *Known =
      Result.Instances.empty() ? &Pattern : Result.Instances[0];
  const CXXRecordDecl *Promise =
      coroutineBody(*Known).getPromiseDecl()->getType()->getAsCXXRecordDecl();
  if (const CXXRecordDecl *Class = Known->getReturnType()->getAsCXXRecordDecl();
      !Promise && Class)
    for (const NamedDecl *Member :
         Class->lookup(&Context.Idents.get("promise_type")))
      if (const auto *Type = dyn_cast<TypeDecl>(Member))
        Promise = Context.getTypeDeclType(Type)->getAsCXXRecordDecl();
  return Promise && Promise->hasDefinition() &&
         Promise->hasMemberName(&Context.Idents.get("return_void"));
}

/// A local that is returned or thrown is moved from [class.copy.elision], but
/// one that has become a reference would not be.
Code Planner::movedIfLocal(const Expr *Operand, Code Value) {
  const auto *Reference =
      dyn_cast<DeclRefExpr>(tree(Operand).withoutParens().Written);
  const auto *Variable =
      Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
  if (!Variable || !Variable->hasLocalStorage() || Variable->isInitCapture() ||
      (Reference->refersToEnclosingVariableOrCapture() &&
       !Variables.contains(Variable)) ||
      (!Variables.contains(Variable) &&
       !Result.Body.contains(Stream.at(Variable->getLocation()))))
    return Value;
  QualType T = Variable->getType();
  if (T->isLValueReferenceType() ||
      T.getNonReferenceType().isVolatileQualified())
    return Value;
  if (!T->isDependentType() && !T->isUndeducedType())
    return "std::move(" + Value + ")";
  const Slot *S = Variables.lookup(Variable);
  Code Type = S ? typeOf(*S) : "decltype(" + Code(Variable->getName()) + ")";
  return "static_cast<" + Type + "&&>(" + Value + ")";
}

Code Planner::returnStatement(const CoreturnStmt &Return, Code Value) {
  // move_next returns void, and nothing says that the promise's functions do.
  auto Instantiated = Instances.statementsAt(Stream.at(Return.getBeginLoc()));
  bool IsVoid =
      !Instantiated.empty() && llvm::all_of(Instantiated, [](auto Each) {
        const auto *Same = dyn_cast<CoreturnStmt>(Each.Found);
        return !Same || Same->getPromiseCall()->getType()->isVoidType();
      });
  auto Call = [&](const Code &Text) {
    Code Made = Code(Piece::Member, *Result.Promise) + Text;
    return IsVoid ? "return " + Made + ";"
                  : "return static_cast<void>(" + Made + ");";
  };
  if (!Return.getOperand())
    return Call("return_void()");

  // A void operand is a statement of its own, so its temporaries end first.
  std::string End;
  if (Temporaries && !Temporaries->Current->empty())
    End = Temporaries->Current->Guard + ".end(); ";
  Code AsVoid = "{ " + Value + "; " + End + Call("return_void()") + " }";
  std::optional<bool> Void = returnsVoid(Return);
  if (Void && *Void)
    return AsVoid;
  if (tree(Return.getOperand()).Is == Node::Kind::Comma)
    Value = "(" + Value + ")";
  Code AsValue =
      Call("return_value(" + movedIfLocal(Return.getOperand(), Value) + ")");
  if (Void)
    return AsValue;
  if (!Context.getLangOpts().CPlusPlus17)
    return "return mnx::return_from(" + Code(Piece::Value, *Result.Promise) +
           ", (" + Value + ", mnx::or_void()));";
  return "{\n  if constexpr (mnx::returns_void<" + Result.PromiseType +
         ">::value) " + AsVoid + "\n  else " + AsValue + "\n}";
}

void Planner::planReturn(const CoreturnStmt &Return) {
  const Node &N = tree(returnedValue(&Return));
  fullExpression(N.Range, [&] {
    Code Statement = returnStatement(Return, operand(N, {}));
    Build.statement(Statement);
    if (Build.needsIndices(Statement))
      Build.statement("return;");
  });
}

} // namespace movenext
