//===- TemporarySlots.cpp - Slots for what an expression makes ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TemporarySlots.h"
#include "ShortAwaits.h"
#include "movenext/Analysis/Objects.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace movenext {

using Style = Initializer::Style;

void TemporarySlots::fullExpression(TokenRange Range, Builder::Action Fill,
                                    bool Declares) {
  Scope Own;
  Steps Inner = Build.collect([&] {
    Own = Build.open(Range, Scope::Kind::FullExpression);
    llvm::SaveAndRestore Inside(Current, &Own);
    Fill();
    dissolveGuard(Build.lastResidual(), /*Resumed=*/true);
    Build.close(Own, /*CleansUp=*/Declares);
  });
  if (!Declares && !Own.Current->empty())
    Build.nest(step::Block{}, std::move(Inner));
  else
    Build.append(std::move(Inner));
}

void TemporarySlots::dissolveGuard(const Code &Residual, bool Resumed) {
  const Suspension *Point = Build.soleAwait(*Current, Resumed);
  if (Point && !Point->cleansUp() && Residual.uses(*Point->Field) &&
      !Build.needsIndices(Residual) &&
      isResumedFirst(*LastAwait, Residual, Query))
    Build.dissolveGuard(*Current);
}

void TemporarySlots::endWith(const Code &Residual, bool MayDissolve) {
  if (MayDissolve)
    dissolveGuard(Residual, /*Resumed=*/false);
  Build.nameGuard(*Current);
}

void TemporarySlots::extendingInto(Scope *Owner, Builder::Action Fill) {
  llvm::SaveAndRestore Extending(Declaring, Owner);
  Fill();
}

void TemporarySlots::within(Scope &Owner, Builder::Action Fill) {
  llvm::SaveAndRestore Inside(Current, &Owner);
  Fill();
}

void TemporarySlots::markExtended(const Node &N) {
  const Node &Bare = N.withoutParens();
  if (Bare.Is != Node::Kind::Member || Bare.Operands.empty() ||
      !isDependent(Bare) || !Stream.is(Bare.Operands[0].Range.End, tok::period))
    return;
  Extended.insert(&Bare.Operands[0]);
  markExtended(Bare.Operands[0]);
}

Slot &TemporarySlots::newSlot(Slot::Role Is, unsigned Token, Scope &Owner) {
  Slot &S = Build.slot(Is, "", Token);
  Build.own(S, Owner);
  if (S.Element && &Owner != Current)
    refuse(Token, "a pack expansion with a suspension cannot bind a temporary "
                  "to a reference member; give the member a value type");
  return S;
}

Slot &TemporarySlots::newField(const Node &Await) {
  LastAwait = &Await;
  Slot &Field = newSlot(Slot::Role::Awaiter, Await.Range.Begin, *Current);
  Field.Await.emplace();
  return Field;
}

Code TemporarySlots::saveFlag(const Code &Value, unsigned Token) {
  Slot &S = newSlot(Slot::Role::Control, Token, *Current);
  S.Type = form::Bool();
  describe(S, Context.BoolTy);
  if (S.Element) {
    Build.construct(S, {Style::Direct, Value}, *Current, false);
  } else {
    S.Stored = Slot::Storage::Plain;
    Build.add(step::Assign{{Piece::Value, S}, Value});
  }
  return {Piece::Value, S};
}

Slot &TemporarySlots::saveAs(const Code &Type, QualType Concrete,
                             const Code &Value, unsigned Token, Scope &Owner,
                             Slot::Role Is, bool IsChecked) {
  Slot &S = newSlot(Is, Token, Owner);
  S.Type = Type;
  describe(S, Concrete);
  bool Scalar = !Concrete.isNull() && Concrete->isScalarType() &&
                !Stream.is(Token, tok::l_brace);
  Build.construct(
      S,
      {Scalar ? Style::Direct : Style::Copy, Value, false, Scalar && IsChecked},
      Owner, Concrete.isNull() || Concrete.isDestructedType());
  return S;
}

Slot &TemporarySlots::save(const Code &Value, const Expr *Like, unsigned Token,
                           Scope &Owner, Slot::Role Is) {
  if (!Like)
    return saveAs(form::TypeAndCategory(Value), {}, Value, Token, Owner, Is);

  requireElision(Like, Token);
  QualType T = Context.getReferenceQualifiedType(Like);
  Slot &S = newSlot(Is, Token, Owner);
  std::optional<Code> Name = Spell.publicType(T);
  S.Type = Name.value_or(Like->isPRValue() ? form::Decltype(Value)
                                           : form::TypeAndCategory(Value));
  describe(S, T);
  Style How = !Like->isPRValue()                               ? Style::Bind
              : Result.Templated && needsCopyInitialization(T) ? Style::Copy
                                                               : Style::Direct;
  Build.construct(
      S, {How, Value, false, How != Style::Copy && Name && !isLiteral(*Like)},
      Owner, T.isDestructedType());
  return S;
}

Code TemporarySlots::saveValue(const Code &Value, unsigned Token) {
  return {Piece::Taken, save(Value, nullptr, Token, *Current)};
}

Slot &TemporarySlots::saveMaybeVoid(const Code &Value, unsigned Token) {
  Slot &S = newSlot(Slot::Role::Temporary, Token, *Current);
  S.Type = form::TypeAndCategory(Value);
  Build.construct(S, {Style::MaybeVoid, Value}, *Current, true);
  return S;
}

Slot &TemporarySlots::saveIfMovable(const Code &Value, unsigned Token) {
  Slot &S = newSlot(Slot::Role::Temporary, Token, *Current);
  S.Type = form::DeferredType(form::TypeAndCategory(Value));
  Build.construct(S, {Style::Deferred, Value}, *Current, true);
  return S;
}

void TemporarySlots::requireElision(const Expr *Saved, unsigned Token) const {
  if (!Context.getLangOpts().CPlusPlus17 && Saved && Saved->isPRValue() &&
      cannotMove(Saved->getType()))
    refuse(
        Token,
        "before C++17, this result can be kept across a suspension only "
        "if it can be moved; give its type a move constructor, or use C++17");
}

} // namespace movenext
