//===- PlanSaving.cpp - Slots for the values of expressions ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Planner.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace movenext {

Region &Planner::ownerOf(bool IsExtended) {
  return IsExtended && Declaring ? *Declaring : *Temporaries;
}

Slot &Planner::newSlot(Slot::Role Is, unsigned Token, Region &Owner) {
  StringRef Stem = Is == Slot::Role::Awaiter   ? "awaiter"
                   : Is == Slot::Role::Control ? "condition"
                                               : "temp";
  Slot &S = Build.slot(Is, Result.Identifiers.numbered(Stem), Token);
  Build.own(S, Owner);
  if (S.Element && &Owner != Temporaries)
    refuse(Token, "a pack expansion with a suspension cannot bind a temporary "
                  "to a reference member; give the member a value type");
  return S;
}

Code Planner::typeOf(const Slot &S) {
  Result.NamedTypes.push_back(&S);
  return {Piece::Type, S};
}

Code Planner::alias(const Code &Type, StringRef Name, unsigned Token) {
  Slot &S = Build.slot(Slot::Role::Control, Name.str(), Token);
  S.Holds = Slot::Form::None;
  S.Type = Type;
  return typeOf(S);
}

void Planner::describe(Slot &S, QualType Concrete) {
  S.EndsPrivately |= !Concrete.isNull() && hasPrivateDestructor(Concrete);
  if (Concrete.isNull() || Concrete->isInstantiationDependentType() ||
      Concrete->isUndeducedType() || Concrete->isIncompleteType())
    return;
  QualType Stored = Concrete->isReferenceType() ? Context.VoidPtrTy : Concrete;
  S.Size = Context.getTypeSizeInChars(Stored).getQuantity();
  S.Alignment = Context.getTypeAlignInChars(Stored).getQuantity();
}

Code Planner::asBool(const Node &N, const Code &Value) const {
  if (!isDependent(N) && N.Written->getType()->isBooleanType())
    return N.Is == Node::Kind::Comma ? "(" + Value + ")" : Value;
  return "static_cast<bool>(" + Value + ")";
}

Code Planner::saveFlag(const Code &Value, unsigned Token) {
  Slot &S = newSlot(Slot::Role::Control, Token, *Temporaries);
  S.Type = "bool";
  describe(S, Context.BoolTy);
  if (!S.Element)
    S.Holds = Slot::Form::Plain;
  Build.statement(Code(Piece::Value, S) + " = " + Value + ";");
  return {Piece::Value, S};
}

Slot &Planner::saveAs(const Code &Type, QualType Concrete, const Code &Value,
                      unsigned Token, Region &Owner, Slot::Role Is) {
  Slot &S = newSlot(Is, Token, Owner);
  S.Type = Type;
  describe(S, Concrete);
  bool Scalar = !Concrete.isNull() && Concrete->isScalarType() &&
                !Stream.is(Token, tok::l_brace);
  Code Place = "::new (" + Code(Piece::Place, S) + ") ";
  Build.fill(S,
             Scalar ? Place + typeOf(S) + "(" + Value + ")"
                    : Place + "mnx::box<" + typeOf(S) + ">{" + Value + "}",
             Owner, Concrete.isNull() || Concrete.isDestructedType());
  return S;
}

Slot &Planner::save(const Code &Value, const Expr *Like, unsigned Token,
                    Region &Owner, Slot::Role Is) {
  if (!Like)
    return saveAs("decltype((" + Value + "))", {}, Value, Token, Owner, Is);

  requireElision(Like, Token);
  QualType T = Context.getReferenceQualifiedType(Like);
  Slot &S = newSlot(Is, Token, Owner);
  S.Type = Spell.portableType(T).value_or(Like->isPRValue()
                                              ? "decltype(" + Value + ")"
                                              : "decltype((" + Value + "))");
  describe(S, T);
  Build.fill(S,
             Like->isPRValue() ? "::new (" + Code(Piece::Place, S) + ") " +
                                     typeOf(S) + "(" + Value + ")"
                               : Code(Piece::Room, S) + ".bind(" + Value + ")",
             Owner, T.isDestructedType());
  return S;
}

/// `T(a, b)` or `T{a, b}`, where `T` is the expression's type as written.
static bool namesItsType(const Node &N) {
  if (isDependent(N) || N.Is != Node::Kind::Operation || N.Brackets.empty() ||
      !N.Written->getType()->isRecordType())
    return false;
  const auto *Object = dyn_cast<CXXTemporaryObjectExpr>(N.Written);
  const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(N.Written);
  const TypeSourceInfo *Written = Object ? Object->getTypeSourceInfo()
                                  : Cast ? Cast->getTypeInfoAsWritten()
                                         : nullptr;
  return Written && !Written->getType()->getContainedDeducedType();
}

Slot &Planner::save(const Node &N, Region &Owner, Slot::Role Is) {
  unsigned Token = N.Range.Begin;
  const Node &Bare = N.withoutParens();
  if (const InitListExpr *List = needsParts(Bare, /*Kept=*/true))
    if (std::optional<Code> Type = aggregateType(Bare)) {
      Slot &S = newSlot(Is, Token, Owner);
      S.Type = *Type;
      buildInParts(Bare, *List, {Piece::Value, S},
                   [&] { Build.fill(S, {Piece::Room, S}, Owner, true); });
      return S;
    }

  Code Value = lower(N, /*Kept=*/true);
  if (N.Is == Node::Kind::Comma)
    Value = "(" + Value + ")";
  else if (N.Is == Node::Kind::Paren && N.Operands[0].Is != Node::Kind::Comma)
    Value = Value.withoutBrackets(N.Range);
  if (namesItsType(N) && !fillsTextArray(N)) {
    Slot &S = newSlot(Is, Token, Owner);
    S.Type = TokenRange{Token, N.Brackets.Begin};
    describe(S, N.Written->getType());
    Build.fill(S, "::new (" + Code(Piece::Place, S) + ") " + Value, Owner,
               N.Written->getType().isDestructedType());
    return S;
  }
  if (isDependent(N))
    for (const Use &U : Instances.usesOf(N))
      requireElision(U.Of->Written, Token);
  return save(Value, isDependent(N) ? nullptr : N.Written, Token, Owner, Is);
}

/// Saves a value whose type may be void.
Slot &Planner::hold(const Code &Value, unsigned Token) {
  Slot &S = newSlot(Slot::Role::Temporary, Token, *Temporaries);
  S.Type = "decltype((" + Value + "))";
  Build.fill(S,
             Code(Piece::Room, S) + ".hold([&]() -> " + typeOf(S) +
                 " { return " + Value + "; })",
             *Temporaries, true);
  return S;
}

} // namespace movenext
