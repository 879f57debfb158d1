//===- PlanReferences.cpp - References and structured bindings ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// These names cannot be bound before their initialiser has run. So each begins
/// a segment, which every resumption in its scope passes through:
///
///     const auto& path = *it;
///
///     m.path.bind(*it);
///     enter_1:
///     auto& path = m.path.get();
///
/// In a scope with many of them, `m.path.get()` takes the name's place instead.
///
//===----------------------------------------------------------------------===//

#include "Planner.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace movenext {

bool Planner::mayBeReference(const Declarator &D) const {
  QualType T = D.Variable->getType();
  if (!T->isDependentType() && !T->isUndeducedType())
    return T->isReferenceType();
  if (T->isReferenceType())
    return true;
  if (llvm::any_of(
          Instances.variablesAt(Stream.at(D.Variable->getLocation())),
          [](auto Each) { return Each.Found->getType()->isReferenceType(); }))
    return true;
  const auto *Auto =
      dyn_cast<AutoType>(D.Variable->getTypeSourceInfo()->getType());
  bool Open = Auto ? Auto->isDecltypeAuto()
                   : isa<TemplateTypeParmType, DependentNameType, DecltypeType>(
                         T.getCanonicalType());
  // With no instance to ask, `T x = e;` may declare either.
  return Open && D.Initializes == Declarator::Style::Equals &&
         (Auto || Result.Instances.empty()) &&
         llvm::none_of(Found.mentionsOf(D.Variable), [&](const Mention &Each) {
           return D.Initializer.contains(Each.Token);
         });
}

/// Notes the temporary that a reference to `N` would extend: `f().a.b`.
void Planner::markExtended(const Node &N) {
  const Node &Bare = N.withoutParens();
  if (Bare.Is != Node::Kind::Member || Bare.Operands.empty() ||
      !isDependent(Bare) || !Stream.is(Bare.Operands[0].Range.End, tok::period))
    return;
  Extended.insert(&Bare.Operands[0]);
  markExtended(Bare.Operands[0]);
}

/// Whether `Scope` has so many references that the segment of another would
/// slow its resumptions down.
static bool isCrowded(const Region &Scope) {
  constexpr unsigned MaxSegments = 8;
  auto References = llvm::make_filter_range(Scope.Owned, [](const Slot *S) {
    return S->Declaration && S->Declaration->getType()->isReferenceType();
  });
  return llvm::hasNItemsOrMore(References, MaxSegments + 1);
}

/// Whether another lvalue can stand for the name of a reference.
static bool isReplaceable(const Mention &Name, const Tokens &Stream) {
  return !Name.Nested && !Name.InConstant &&
         Name.Is != Mention::Access::Capture &&
         !Stream.is(Name.Token - 2, tok::kw_decltype);
}

/// Gives what the reference refers to.
Code Planner::planReference(const Declarator &D, const Node *Init, Code Value,
                            Slot &Variable, Region &Scope) {
  QualType T = D.Variable->getType();
  // Brackets around one expression initialise the reference from it.
  if (Init && Init->Is == Node::Kind::List && Init->Operands.size() == 1 &&
      Init->Operands[0].Is != Node::Kind::Expansion &&
      !anyUse(*Init, [](const Use &U) { return U.Temporary || U.Of->Array; }))
    Init = &Init->Operands[0];
  // Unless all is known, what the slot holds is left to mnx::bound.
  bool Open = T->isDependentType() || T->isUndeducedType() ||
              (Init ? isDependent(*Init) && Init->Is != Node::Kind::List
                    : !D.Variable->getInit() ||
                          isa<ExprWithCleanups, MaterializeTemporaryExpr>(
                              D.Variable->getInit()));

  Slot *Holder = &Variable;
  fullExpression(D.Initializer, [&] {
    bool Listed = Init && Init->Is == Node::Kind::List;
    if (Init) {
      markExtended(*Init);
      bool Kept = hasExtendedTemporary(*Init) ||
                  Extended.contains(Init->Operands.data());
      Value = Open && !Listed ? lower(*Init, Kept)
                              : operand(*Init, {Kept, false, false, true});
      if (Init->Is == Node::Kind::Comma)
        Value = "(" + Value + ")";
    }
    Declarator Copy = D;
    Copy.Initializes = Declarator::Style::Equals;
    if (Stream.is(D.Initializer.Begin, tok::l_brace))
      Copy.Initializer = {};
    setType(Variable, Copy, Value);
    if (!Open) {
      Build.own(Variable, Scope);
      return Build.statement(Code(Piece::Room, Variable) + ".bind(" + Value +
                             ");");
    }

    Holder = &Build.slot(Slot::Role::Local, Variable.Name, Variable.Token);
    Variable.Holds = Slot::Form::None;
    Holder->Declaration = Variable.Declaration;
    Holder->Type =
        Listed && !Value.isSlot()
            ? "std::remove_reference_t<" + typeOf(Variable) + ">"
            : "mnx::bound<" + typeOf(Variable) + ", decltype((" + Value + "))>";
    Build.own(*Holder, Scope);
    Build.fill(*Holder,
               "::new (" + Code(Piece::Place, *Holder) + ") mnx::box<" +
                   typeOf(*Holder) + ">{" + Value + "}",
               Scope, /*NeedsEnd=*/true);
  });

  Code Referent = Code(Piece::Room, *Holder) + ".get()";
  if (Variable.Variable.empty())
    return {Piece::Value, *Holder};
  ArrayRef<Mention> Mentions = Found.mentionsOf(D.Variable);
  if (isCrowded(Scope) && llvm::all_of(Mentions, [&](const Mention &Each) {
        return isReplaceable(Each, Stream);
      })) {
    Variable.Variable.clear();
    Code Named(Piece::Value, *Holder);
    if (Open)
      Named = "static_cast<" + typeOf(Variable) + "&>(" + Named + ")";
    for (const Mention &Each : Mentions)
      rewrite(TokenRange::at(Each.Token), Named);
    return Referent;
  }
  Build.beginSegment(Scope, D.end());
  if (Open)
    Scope.Current->Declarations.push_back(
        "std::remove_reference_t<" + typeOf(Variable) + ">& " +
        Variable.Variable + " = " + Referent + ";");
  else
    Scope.Current->Variables.push_back(&Variable);
  return Referent;
}

/// Whether declaring the bindings again would call a get<> of the user's again.
static bool callsUsersGet(const DecompositionDecl &Declaration) {
  const CXXRecordDecl *Class =
      Declaration.getType().getNonReferenceType()->getAsCXXRecordDecl();
  return Class && !Class->isInStdNamespace() &&
         llvm::any_of(Declaration.bindings(), [](const BindingDecl *Each) {
           return Each->getHoldingVar();
         });
}

// auto [key, weight] = f();  =>  ::new (m.whole) T(f());
//                                auto& [key, weight] = m.whole.get();
void Planner::planBindings(const Declarator &D, const Slot &Whole, Code Object,
                           Region &Scope) {
  auto Instantiated = Instances.variablesAt(Whole.Token);
  if (Instantiated.empty() || llvm::any_of(Instantiated, [](auto Each) {
        return callsUsersGet(*cast<DecompositionDecl>(Each.Found));
      })) {
    Slot &Kept = Build.slot(Slot::Role::Temporary,
                            Result.Identifiers.numbered("parts"), Whole.Token);
    Code Reference = typeOf(Whole) + "&&";
    Kept.Type = "mnx::parts<" + Reference + ">";
    Build.own(Kept, Scope);
    Build.fill(Kept,
               "::new (" + Code(Piece::Place, Kept) + ") " + typeOf(Kept) +
                   "(static_cast<" + Reference + ">(" + Object + "))",
               Scope, /*NeedsEnd=*/true);
    Object = Code(Piece::Member, Kept) + "of(" + Object + ")";
  }

  Code Declaration = "auto& " + Code(D.Name) + " = " + Object + ";";
  Build.beginSegment(Scope, D.end());
  Scope.Current->Declarations.push_back(Declaration);
  for (const BindingDecl *Binding :
       cast<DecompositionDecl>(D.Variable)->bindings()) {
    Slot &Named = variableSlot(*Binding, Binding->getName().str());
    Named.Holds = Slot::Form::None;
    Named.Probe = Declaration;
    Named.Type = "decltype(" + Named.Variable + ")";
  }
}

} // namespace movenext
