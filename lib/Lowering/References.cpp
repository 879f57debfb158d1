//===- References.cpp - Hoists references and bindings --------------------===//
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

#include "References.h"
#include "movenext/Frontend/Values.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace movenext {

bool References::mayBeReference(const Declarator &D) const {
  QualType T = D.Variable->getType();
  if (!T->isDependentType() && !T->isUndeducedType())
    return T->isReferenceType();
  if (T->isReferenceType())
    return true;
  if (llvm::any_of(
          Known.variablesAt(Stream.at(D.Variable->getLocation())),
          [](auto Each) { return Each.Found->getType()->isReferenceType(); }))
    return true;
  const auto *Auto =
      dyn_cast<AutoType>(D.Variable->getTypeSourceInfo()->getType());
  bool Open = Auto ? Auto->isDecltypeAuto()
                   : isa<TemplateTypeParmType, DependentNameType, DecltypeType>(
                         T.getCanonicalType());
  // With no instantiation to ask, `T x = e;` may declare either.
  return Open && D.Initializes == Declarator::Style::Equals &&
         (Auto || Result.Instantiations.empty()) &&
         llvm::none_of(Found.mentionsOf(D.Variable), [&](const Mention &Each) {
           return D.Initializer.contains(Each.Token);
         });
}

/// Whether `In` has so many references that the segment of another would slow
/// its resumptions down.
bool References::isCrowded(const Scope &In) const {
  auto All = llvm::make_filter_range(In.Owned, [](const Slot *S) {
    return S->Declaration && S->Declaration->getType()->isReferenceType();
  });
  return llvm::hasNItemsOrMore(All, Result.Limits.BoundReferences + 1);
}

/// Whether another lvalue can stand for the name of a reference.
static bool isReplaceable(const Mention &Name, const Tokens &Stream) {
  return !Name.Nested && !Name.InConstant &&
         Name.Is != Mention::Access::Capture &&
         !Stream.is(Name.Token - 2, tok::kw_decltype);
}

/// What `D` extends in each instantiation, if in any the two types do not tell:
/// a conversion gives a derived class, or the source is a bit-field.
std::optional<InstantiatedTypes>
References::unforeseenTemporaries(const Declarator &D) const {
  InstantiatedTypes Types(std::max<size_t>(1, Result.Instantiations.size()));
  bool Any = false;
  for (auto [Variable, Instantiation] :
       Known.variablesAt(Stream.at(D.Variable->getLocation()))) {
    const Expr *Bound = Variable->getInit();
    while (Bound && !isa<MaterializeTemporaryExpr>(Bound))
      Bound = isa<FullExpr, ImplicitCastExpr>(Bound) ? unwrap(Bound) : nullptr;
    if (!Bound)
      continue;
    Types[Instantiation] = Bound->getType();
    const Expr *Source = parse(Bound, Stream).Written;
    Any |= Source->isGLValue() && Context.hasSameUnqualifiedType(
                                      Source->getType(), Bound->getType())
               ? Source->getObjectKind() != OK_Ordinary
               : !Context.hasSameUnqualifiedType(
                     Bound->getType(),
                     Variable->getType().getNonReferenceType()) &&
                     !Context.hasSameUnqualifiedType(Bound->getType(),
                                                     Source->getType());
  }
  return Any ? std::optional(Types) : std::nullopt;
}

Code References::lower(const Declarator &D, const Node *Init, Code Value,
                       Slot &Variable, Scope &In) {
  QualType T = D.Variable->getType();
  // Brackets around one expression initialise the reference from it.
  if (Init && Init->Is == Node::Kind::List && Init->Operands.size() == 1 &&
      Init->Operands[0].Is != Node::Kind::Expansion &&
      !anyEvaluation(*Init, [](const Evaluation &E) {
        return E.Temporary || E.Of->Array;
      }))
    Init = &Init->Operands[0];
  // Unless all is known, what the slot holds is left to mnx::bound.
  bool Open = T->isDependentType() || T->isUndeducedType() ||
              (Init ? isDependent(*Init) && Init->Is != Node::Kind::List
                    : !D.Variable->getInit() ||
                          isa<ExprWithCleanups, MaterializeTemporaryExpr>(
                              D.Variable->getInit()));

  std::optional<InstantiatedTypes> Converted = unforeseenTemporaries(D);
  Slot *Holder = &Variable;
  Temporaries.fullExpression(D.Initializer, [&] {
    bool Listed = Init && Init->Is == Node::Kind::List;
    if (Init) {
      // `decltype(auto) x = T().member;` declares the member's own type.
      if (const AutoType *Auto = writtenType(D)->getContainedAutoType();
          !Auto || !Auto->isDecltypeAuto() || Init->Is == Node::Kind::Paren)
        Temporaries.markExtended(*Init);
      bool Early = Query.hasExtendedTemporary(*Init) || hasBlock(*Init) ||
                   (!Init->Operands.empty() &&
                    Temporaries.isMarkedExtended(Init->Operands[0]));
      // These get a slot of their own, since none can be made from them.
      bool NeedsSlot = hasBlock(*Init) || anyEvaluation(*Init, [](auto &E) {
                         return E.Of->Written->isPRValue() &&
                                E.Of->Written->getType()->isArrayType();
                       });
      if (Open && !Listed && !Converted && !NeedsSlot) {
        // The holder keeps whichever temporary is bound.
        Accounts.keep(*Init, Temporary::Role::Result);
        Accounts.keep(*Init, Temporary::Role::Conversion);
        Value = Spill.lower(*Init, Early);
      } else {
        Value = Spill.operand(*Init, Demand::passedOn(Early));
      }
      if (Init->Is == Node::Kind::Comma)
        Value = form::Paren(Value);
    }
    Declarator Copy = D;
    Copy.Initializes = Declarator::Style::Equals;
    if (Stream.is(D.Initializer.Begin, tok::l_brace))
      Copy.Initializer = {};
    Hoisted.setType(Variable, Copy, Value);
    if (!Open) {
      Build.own(Variable, In);
      return Build.construct(
          Variable,
          {Initializer::Style::Bind, Value, false, Hoisted.isDeducedByName(D)},
          In,
          /*NeedsCleanup=*/false);
    }

    Holder = &Build.slot(Slot::Role::Local, Variable.Name, Variable.Token);
    Variable.Stored = Slot::Storage::None;
    Holder->Declaration = Variable.Declaration;
    Code Declared = Build.typeOf(Variable);
    Holder->Type =
        Listed && !Value.slot()
            ? form::Referent(Declared)
            : form::BoundType(Declared, form::TypeAndCategory(Value));
    if (Converted && !Init) {
      std::optional<Code> Type =
          llvm::is_contained(*Converted, QualType())
              ? std::nullopt
              : Spill.Types.commonType(*Converted, D.Name);
      if (!Type)
        refuse(D.Name.Begin,
               "this reference is bound to a temporary whose type has no name "
               "here; give the variable that type");
      Holder->Type = Type.value_or(Declared);
    }
    Build.own(*Holder, In);
    Build.construct(*Holder, {Initializer::Style::Copy, Value}, In,
                    /*NeedsCleanup=*/true);
  });

  Code Referent = form::Held(Code(Piece::Storage, *Holder));
  Code Named(Piece::Value, *Holder);
  if (Open)
    Named = form::Cast(
        form::LValueReference(form::Referent(Build.typeOf(Variable))), Named);
  if (Variable.Variable.empty())
    return Named;
  ArrayRef<Mention> Mentions = Found.mentionsOf(D.Variable);
  if (isCrowded(In) && llvm::all_of(Mentions, [&](const Mention &Each) {
        return isReplaceable(Each, Stream);
      })) {
    Variable.Variable.clear();
    for (const Mention &Each : Mentions)
      rewrite(TokenRange::at(Each.Token), Named);
    return Referent;
  }
  Build.beginSegment(In, D.end());
  if (Open)
    In.Current->Declarations.push_back(form::TypedAlias(
        form::Referent(Build.typeOf(Variable)), Variable.Variable, Referent));
  else
    In.Current->Variables.push_back(&Variable);
  return Referent;
}

/// Whether declaring the bindings again would call a get<> of the user's again,
/// or read a reference from a tuple that may be gone by then.
static bool needsParts(const DecompositionDecl &Declaration) {
  const CXXRecordDecl *Class =
      Declaration.getType().getNonReferenceType()->getAsCXXRecordDecl();
  return Class &&
         llvm::any_of(Declaration.bindings(), [&](const BindingDecl *Each) {
           return Each->getHoldingVar() &&
                  ((!Class->isInStdNamespace() && !isInRuntime(*Class)) ||
                   (Declaration.getType()->isReferenceType() &&
                    Each->getType()->isReferenceType()));
         });
}

// auto [key, weight] = f();  =>  ::new (m.whole) T(f());
//                                auto& [key, weight] = m.whole.get();
void References::lowerBindings(const Declarator &D, const Slot &Whole,
                               Code Object, Scope &In) {
  auto Instantiated = Known.variablesAt(Whole.Token);
  if (Instantiated.empty() || llvm::any_of(Instantiated, [](auto Each) {
        return needsParts(*cast<DecompositionDecl>(Each.Found));
      })) {
    Slot &Parts = Build.slot(Slot::Role::Temporary,
                             Result.Identifiers.numbered("parts"), Whole.Token);
    Code Reference = form::RValueReference(Build.typeOf(Whole));
    Parts.Type = form::PartsType(Reference);
    Build.own(Parts, In);
    Build.construct(Parts,
                    {Initializer::Style::Direct, form::Cast(Reference, Object)},
                    In, /*NeedsCleanup=*/true);
    Object = form::PartsOf(Code(Piece::Member, Parts), Object);
  }

  Code Declaration = form::Alias(D.Name, Object);
  Build.beginSegment(In, D.end());
  In.Current->Declarations.push_back(Declaration);
  Hoisted.addBindings(*cast<DecompositionDecl>(D.Variable), Declaration);
}

} // namespace movenext
