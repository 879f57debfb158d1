//===- Variables.cpp - Hoists automatic variables -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Such a local gets a slot, and its name is bound to that from the top of its
/// scope, so that the statements that use it need no change:
///
///     Text head(path);
///
///     auto& head = m.head.get();
///     ...
///     locals.add(::new (m.head) Text(path));
///
//===----------------------------------------------------------------------===//

#include "Variables.h"

using namespace clang;

namespace movenext {

using Style = Declarator::Style;

/// The semicolon that ends the statement around `Token`.
static unsigned endOfStatement(unsigned Token, const Tokens &Stream) {
  while (!Stream[Token].isOneOf(tok::semi, tok::eof))
    Token = Stream[Token].isOneOf(tok::l_paren, tok::l_brace)
                ? Stream.brackets(Token).End
                : Token + 1;
  return Token;
}

/// Whether `Range` ends in a statement that has a statement expression before
/// that. The semicolons in there say nothing of what runs first.
static bool endsAfterBlock(TokenRange Range, const Tokens &Stream) {
  for (unsigned Token = Range.Begin; Token < Range.End; ++Token)
    if (Stream.is(Token, tok::l_paren) && Stream.is(Token + 1, tok::l_brace) &&
        endOfStatement(Token, Stream) >= Range.End)
      return true;
  return false;
}

/// Whether a scalar is in scope at suspensions, but done with before the first.
bool Variables::isDeadAtSuspensions(const Declarator &D,
                                    const Scope &In) const {
  TokenRange Rest{std::max(D.end(), In.Range.Begin), In.Range.End};
  auto First = llvm::lower_bound(Found.Suspensions, Rest.Begin);
  if (Found.hasLabelIn(Rest) || !Found.suspendsIn(Rest) || UsesOpenMP)
    return false;
  if (endsAfterBlock({Rest.Begin, *First}, Stream))
    return false;
  bool Alone = !Found.suspendsIn({*First + 1, endOfStatement(*First, Stream)});
  TokenRange Operand{*First, Alone ? Found.OperandEnds.lookup(*First) : *First};
  return llvm::all_of(Found.mentionsOf(D.Variable), [&](const Mention &Each) {
    return (Each.Is == Mention::Access::Read ||
            Each.Is == Mention::Access::Write) &&
           (Operand.contains(Each.Token) ||
            endOfStatement(Each.Token, Stream) < *First) &&
           llvm::none_of(Found.Loops, [&](TokenRange Loop) {
             return In.Range.contains(Loop) && Loop.contains(Each.Token) &&
                    Found.suspendsIn(Loop);
           });
  });
}

bool Variables::isJumpedOver(const Declarator &D, const Scope &In) const {
  TokenRange Visible{D.Name.Begin, In.Range.End};
  return llvm::any_of(Found.Jumps, [&](Survey::Jump Each) {
    return Visible.contains(Each.To) && Each.From != Tokens::None &&
           !Visible.contains(Each.From);
  });
}

void Variables::bindEarly(const Declarator &D, Slot &Variable, Scope &In) {
  TokenRange Visible{D.Name.Begin, In.Range.End};
  const Names &Used = Result.Identifiers;
  bool IsUnique =
      !Used.occursIn(Variable.Variable, {0, Visible.Begin}) &&
      !Used.occursIn(Variable.Variable, {Visible.End, Tokens::None});
  if (IsUnique && bindsAtTop() && !Stream.isMacro(Variable.Variable))
    return Result.Segments.front().Variables.push_back(&Variable);
  if (!isJumpedOver(D, In)) {
    // An earlier statement may mean something else by this name.
    if (Used.occursIn(Variable.Variable, {In.SegmentBegin, D.Name.Begin}) ||
        Stream.isMacro(Variable.Variable))
      Build.beginSegment(In, D.Name.Begin);
    In.Current->Variables.push_back(&Variable);
    return;
  }

  // A jump passes the declaration, so the name is bound where every path
  // begins.
  Result.Segments.front().Variables.push_back(&Variable);
  if (IsUnique)
    return;
  Variable.Variable = Result.Identifiers.fresh(Variable.Variable);
  for (const Mention &Each : Found.mentionsOf(D.Variable))
    rewrite(TokenRange::at(Each.Token), {Piece::Value, Variable});
}

// No jump may pass a variable that has a destructor, nor a guard.
bool Variables::needsCleanup(const Declarator &D, const Scope &In) const {
  QualType T = D.Variable->getType();
  return (T->isDependentType() || T->isUndeducedType() ||
          T.isDestructedType()) &&
         !isJumpedOver(D, In);
}

/// Builds an aggregate member by member, if its initialiser needs that.
bool Variables::constructInParts(const Declarator &D, const Node &Init,
                                 Slot &Variable, Scope &In) {
  if (!Spill.Lists.isBuiltInParts(Init, Query.hasExtendedTemporary(Init)))
    return false;
  if (!writtenType(D)->getContainedDeducedType()) {
    Hoisted.setType(Variable, D, {});
  } else if (std::optional<Code> Type = Spill.Lists.aggregateType(Init)) {
    Declarator Copy = D;
    Copy.Initializes = Style::Equals;
    Copy.Initializer = {};
    Hoisted.setType(Variable, Copy, form::SomeValue(*Type));
    // A probe would have to move it, to deduce its arguments again.
    if (isa<DeducedTemplateSpecializationType>(writtenType(D)) &&
        !writtenType(D).isVolatileQualified() && !Variable.Probe.empty()) {
      Variable.Probe = {};
      Variable.Type = Variable.IsConst
                          ? form::Qualified("const", form::Bare(*Type))
                          : *Type;
    }
  } else {
    return false;
  }
  if (writtenType(D)->isIncompleteArrayType() && hasExpansion(Init))
    Variable.Type = typeOf(D, Stream, countOf(Init.Operands));
  Build.own(Variable, In);
  Spill.Lists.buildInParts(Init, {Piece::Value, Variable});
  if (needsCleanup(D, In))
    Build.construct(Variable, {Initializer::Style::Built}, In, true);
  return true;
}

/// Whether `D` is the very object that a statement expression gives.
bool Variables::isMadeByBlock(const Declarator &D, const Node *Init) const {
  return Init && D.Initializes == Style::Equals && Spill.isObjectBlock(*Init) &&
         !anyEvaluation(*Init, [](const Evaluation &E) {
           return E.Temporary || !E.ConvertedTo.isNull() ||
                  !E.Conversions.empty();
         });
}

void Variables::constructObject(const Declarator &D, const Node *Init,
                                const Code &Given, Slot &Variable, Scope &In) {
  if (Init && constructInParts(D, *Init, Variable, In))
    return;

  // Its address can get out before its initialiser has finished.
  bool NamesItself =
      llvm::any_of(Found.mentionsOf(D.Variable), [&](const Mention &Each) {
        return D.Initializer.contains(Each.Token);
      });
  if (NamesItself)
    Build.own(Variable, In);
  if (isMadeByBlock(D, Init) && !NamesItself &&
      (suspends(*Init) || !Spell.publicType(D.Variable->getType())))
    return Spill.LowerBlock(*Init, [&](const Code &Last) {
      Hoisted.setType(Variable, D, Last);
      Build.own(Variable, In);
      Build.construct(Variable, {Initializer::Style::Copy, Last}, In,
                      needsCleanup(D, In));
    });
  Code Value = Init || !Given.empty()
                   ? Given
                   : Spill.Implicit.callerArguments(D.Name.Begin);
  if (Init) {
    bool Early =
        Query.hasExtendedTemporary(*Init) ||
        (hasBlock(*Init) && writtenType(D)->getContainedDeducedType() &&
         !Hoisted.isDeducedByName(D));
    Value = splice(
        D.Initializer,
        {{Init->Range, Init->Is == Node::Kind::List
                           ? Spill.lower(*Init, Early)
                           : Spill.operand(*Init, Demand::passedOn(Early))}});
  }
  Hoisted.setType(Variable, D, Value);
  if (!NamesItself)
    Build.own(Variable, In);

  if (Variable.Stored != Slot::Storage::Plain)
    return Build.construct(Variable,
                           Hoisted.initializerOf(D, Init, Value, Variable), In,
                           needsCleanup(D, In));
  if (Value.empty())
    return;
  if (Hoisted.isDeducedByName(D) && !(Init && isLiteral(*Init->Written)))
    Value = form::Exactly(Build.typeOf(Variable), Value);
  Build.add(step::Assign{
      {Variable.IsConst ? Piece::Storage : Piece::Value, Variable}, Value});
}

// Text tail = co_await read();  =>  Text tail = m.awaiter_1->await_resume();
void Variables::leaveOnStack(const Declarator &D, const Node *Init,
                             const Code &Given) {
  Code Value = Given;
  if (Init)
    Value = splice(D.Initializer,
                   {{Init->Range, Spill.lower(*Init, /*Early=*/false)}});
  Build.add(step::Define{form::Declaration(declarationOf(D, Value))});
}

void Variables::chooseStorage(const Declarator &D, const Node *Init,
                              Slot &Variable, const Scope &In) {
  QualType T = D.Variable->getType();
  Variable.Specifiers = Hoisted.alignmentFor(D);
  Variable.IsConst = T.isConstQualified();
  bool IsPlain =
      T->isScalarType() && !T->isInstantiationDependentType() &&
      !T->isUndeducedType() && !T.isVolatileQualified() &&
      Variable.Specifiers.empty() &&
      (D.Initializes == Style::Equals || D.Initializes == Style::None);
  if (IsPlain)
    Variable.Stored = Slot::Storage::Plain;
  bool SuspendsLater =
      Found.suspendsIn({std::max(D.end(), In.Range.Begin), In.Range.End});
  Variable.OnStack = SuspendsLater ? IsPlain && isDeadAtSuspensions(D, In)
                                   : !Init || (!Spill.Lists.needsParts(*Init) &&
                                               !suspends(*Init));

  Names &Used = Result.Identifiers;
  if (isa<DecompositionDecl>(D.Variable))
    Variable.Name = Used.fresh(Variable.Name);
  else if (!Variable.OnStack && SuspendsLater)
    Variable.Name = Used.member(Variable.Name);
  else if (!Variable.OnStack || !IsPlain || Variable.IsConst)
    Variable.Name = Used.fresh(Variable.Name + "_storage");
}

void Variables::hoist(const Declarator &D, const Node *Init, const Code &Given,
                      Scope &In) {
  const VarDecl &Variable = *D.Variable;
  bool HasBindings = isa<DecompositionDecl>(Variable);
  Slot &S = Hoisted.add(
      Variable, Variable.getIdentifier() ? Variable.getName().str() : "whole");
  if (Init && Init->Is == Node::Kind::Lambda)
    Lowered.Closures.at(Init->Range.Begin)->Purpose = S.Name;
  chooseStorage(D, Init, S, In);
  Accounts.noteHoisted(S.Token);

  Code Object(Piece::Value, S);
  if (Bound.mayBeReference(D)) {
    Object = Bound.lower(D, Init, Given, S, In);
  } else {
    if (!HasBindings)
      bindEarly(D, S, In);
    Temporaries.fullExpression(D.Initializer,
                               [&] { constructObject(D, Init, Given, S, In); });
  }
  if (HasBindings)
    Bound.lowerBindings(D, S, Object, In);
}

static bool holdsPack(const Node &N) {
  return N.Is == Node::Kind::Expansion || N.Is == Node::Kind::Fold ||
         llvm::any_of(N.Operands, holdsPack);
}

void Variables::lower(const Declarator &Written, Scope &In, const Code &Given) {
  Declarator D = Written;
  const Node *Init =
      D.Initializer.empty() ? nullptr : &tree(D.Variable->getInit());
  if (!Given.empty())
    D.Initializes = Style::Equals;
  // `auto [a, b]{array};` copies the array, and makes no list.
  if (Init && D.Initializes != Style::Equals &&
      isa<DecompositionDecl>(D.Variable) &&
      llvm::any_of(Known.variablesAt(D.Name.Begin), [](auto Each) {
        return Each.Found->getType()->isArrayType();
      })) {
    D.Initializes = Style::Equals;
    D.Initializer = D.Initializer.inner();
    if (Init->Is == Node::Kind::List)
      Init = Init->Operands.data();
  }
  bool NeedsSlot =
      Hoisted.isNeededLater(D.end(), In) ||
      (Init && suspends(*Init) &&
       (Spill.Lists.needsParts(*Init) || holdsPack(*Init) ||
        isMadeByBlock(D, Init) || Found.hasOwnNameIn(D.Initializer)));
  Temporaries.extendingInto(&In, [&] {
    if (NeedsSlot)
      return hoist(D, Init, Given, In);
    Temporaries.fullExpression(
        D.Initializer, [&] { leaveOnStack(D, Init, Given); },
        /*Declares=*/true);
  });
}

} // namespace movenext
