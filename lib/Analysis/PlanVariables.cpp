//===- PlanVariables.cpp - Locals that span a suspension ------------------===//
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

#include "Planner.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace movenext {

using Style = Declarator::Style;

static QualType writtenType(const Declarator &D) {
  return D.Variable->getTypeSourceInfo()->getType();
}

Slot &Planner::variableSlot(const ValueDecl &Variable, std::string Name) {
  Slot &S =
      Build.slot(Slot::Role::Local, Name, Stream.at(Variable.getLocation()));
  if (Variable.getIdentifier())
    S.Variable = std::move(Name);
  S.Declaration = &Variable;
  Variables[&Variable] = &S;
  for (const Mention &Each : Found.mentionsOf(&Variable))
    Result.Mentions[Each.Token] = &S;
  return S;
}

void Planner::setType(Slot &Variable, const Declarator &D,
                      const Code &Initializer) {
  QualType Written = writtenType(D), Actual = D.Variable->getType();
  auto Instantiated = Instances.variablesAt(Variable.Token);
  describe(Variable, Actual);
  for (auto Each : Instantiated)
    Variable.EndsPrivately |= hasPrivateDestructor(Each.Found->getType());
  if (!Written->getContainedDeducedType() &&
      !Written->isIncompleteArrayType()) {
    Variable.Type = D.type(Stream);
    return;
  }
  if (Written->isIncompleteArrayType() && !Instantiated.empty() &&
      (!Result.Templated || Initializer.empty())) {
    const auto *Array =
        Context.getAsConstantArrayType(Instantiated[0].Found->getType());
    Variable.Type = D.type(Stream, std::to_string(Array->getZExtSize()));
    return;
  }
  if (std::optional<Code> Name = Spell.portableType(Actual)) {
    Variable.Type = *Name;
    return;
  }

  QualType Referent = Written.getNonReferenceType();
  const auto *Auto = dyn_cast<AutoType>(Referent.getTypePtr());
  if (!Auto || D.Initializes != Style::Equals ||
      Stream.is(D.Initializer.Begin, tok::l_brace)) {
    Variable.Probe = D.declaration(Initializer) + ";";
    Variable.Type = "decltype(" + Code(D.Name) + ")";
    if (isa<DecompositionDecl>(D.Variable)) {
      Variable.Probe = Code(D.Specifiers) + " " +
                       TokenRange{D.Range.Begin, D.Name.Begin} + " " +
                       Variable.Name + Initializer + ";";
      Variable.Type = "decltype(" + Variable.Name + ")";
    }
    return;
  }
  std::string Qualifiers = Referent.getLocalQualifiers().getAsString();
  if (!Qualifiers.empty())
    Qualifiers += " ";
  Code Source = "decltype((" + Initializer + "))";
  auto Named = Result.Mentions.find(D.Initializer.Begin);
  if (Auto->isDecltypeAuto() && Named != Result.Mentions.end() &&
      D.Initializer.End == D.Initializer.Begin + 1)
    Variable.Type = {Piece::Type, *Named->second};
  else if (Auto->isDecltypeAuto())
    Variable.Type = "decltype(" + Initializer + ")";
  else if (Written->isRValueReferenceType() && Qualifiers.empty())
    Variable.Type = Source + "&&";
  else if (Written->isReferenceType() || isa<DecompositionDecl>(D.Variable))
    Variable.Type = Qualifiers +
                    (Written->isReferenceType() ? "std::remove_reference_t<"
                                                : "mnx::bare<") +
                    Source + ">" +
                    (Written->isLValueReferenceType()   ? "&"
                     : Written->isRValueReferenceType() ? "&&"
                                                        : "");
  else
    Variable.Type = Qualifiers + "std::decay_t<decltype(" + Initializer + ")>";
}

/// The semicolon that ends the statement around `Token`.
static unsigned endOfStatement(unsigned Token, const Tokens &Stream) {
  while (!Stream[Token].isOneOf(tok::semi, tok::eof))
    Token = Stream[Token].isOneOf(tok::l_paren, tok::l_brace)
                ? Stream.brackets(Token).End
                : Token + 1;
  return Token;
}

/// Whether a scalar is in scope at suspensions, but done with before the first.
bool Planner::isDeadAtSuspensions(const Declarator &D,
                                  const Region &Scope) const {
  TokenRange Rest{std::max(D.end(), Scope.Range.Begin), Scope.Range.End};
  auto First = llvm::lower_bound(Found.Suspensions, Rest.Begin);
  if (Found.hasLabelIn(Rest) || !Found.suspendsIn(Rest))
    return false;
  bool Alone = !Found.suspendsIn({*First + 1, endOfStatement(*First, Stream)});
  TokenRange Operand{*First, Alone ? Found.OperandEnds.lookup(*First) : *First};
  return llvm::all_of(Found.mentionsOf(D.Variable), [&](const Mention &Each) {
    return (Each.Is == Mention::Access::Read ||
            Each.Is == Mention::Access::Write) &&
           (Operand.contains(Each.Token) ||
            endOfStatement(Each.Token, Stream) < *First) &&
           llvm::none_of(Found.Loops, [&](TokenRange Loop) {
             return Scope.Range.contains(Loop) && Loop.contains(Each.Token) &&
                    Found.suspendsIn(Loop);
           });
  });
}

bool Planner::isJumpedOver(const Declarator &D, const Region &Scope) const {
  TokenRange Visible{D.Name.Begin, Scope.Range.End};
  return llvm::any_of(Found.Jumps, [&](Survey::Jump Each) {
    return Visible.contains(Each.To) && !Visible.contains(Each.From);
  });
}

void Planner::bindEarly(const Declarator &D, Slot &Variable, Region &Scope) {
  TokenRange Visible{D.Name.Begin, Scope.Range.End};
  const Names &Used = Result.Identifiers;
  if (!isJumpedOver(D, Scope)) {
    // An earlier statement may mean something else by this name.
    if (Used.occursIn(Variable.Variable, {Scope.SegmentBegin, D.Name.Begin}) ||
        Stream.isMacro(Variable.Variable))
      Build.beginSegment(Scope, D.Name.Begin);
    Scope.Current->Variables.push_back(&Variable);
    return;
  }

  // A jump passes the declaration, so the name is bound where every path
  // begins.
  Result.Segments.front().Variables.push_back(&Variable);
  if (!Used.occursIn(Variable.Variable, {0, Visible.Begin}) &&
      !Used.occursIn(Variable.Variable, {Visible.End, Tokens::None}))
    return;
  Variable.Variable = Result.Identifiers.fresh(Variable.Variable);
  for (const Mention &Each : Found.mentionsOf(D.Variable))
    rewrite(TokenRange::at(Each.Token), {Piece::Value, Variable});
}

/// The expression that begins the life of `Variable`. `Value` is the
/// initialiser with its brackets, or without its equals sign.
Code Planner::construction(const Declarator &D, const Node *Init,
                           const Code &Value, Slot &Variable) {
  auto Instantiated = Instances.variablesAt(Variable.Token);
  auto Any = [&](bool (Type::*Test)() const) {
    return (D.Variable->getType().getTypePtr()->*Test)() ||
           llvm::any_of(Instantiated, [&](auto Each) {
             return (Each.Found->getType().getTypePtr()->*Test)();
           });
  };
  Code Place = "::new (" + Code(Piece::Place, Variable) + ") ";
  Code Type = typeOf(Variable), Box = "mnx::box<" + Type + ">";
  if (Any(&Type::isArrayType) && isa<DecompositionDecl>(D.Variable))
    return Place + Box + "(mnx::copy_array<" + Type + ">(" + Value + "))";
  if (Any(&Type::isArrayType) && D.Initializes == Style::None)
    return Place + Box;
  auto Braces = [&](const Code &Of, const Code &List) {
    return Init && fillsTextArray(*Init) ? Place + Of + "(" + Of + List + ")"
                                         : Place + Of + List;
  };
  if (Any(&Type::isArrayType) && D.Initializes == Style::Parens)
    return Braces(Box, "{{" + Value.withoutBrackets(D.Initializer) + "}}");
  if (Any(&Type::isArrayType) || Any(&Type::isReferenceType))
    return Braces(Box,
                  D.Initializes == Style::Braces && !Any(&Type::isArrayType)
                      ? Value
                      : "{" + Value + "}");
  if (D.Initializes != Style::Equals)
    return Braces(Type, Value);

  // Parentheses would let explicit constructors in, unless nothing converts.
  QualType T = D.Variable->getType();
  bool Braced = Init && Init->Is == Node::Kind::List;
  bool Same =
      !Braced &&
      (isa<AutoType>(writtenType(D).getTypePtr()) ||
       (Init && !isDependent(*Init) && !T->isDependentType() &&
        (Context.hasSameUnqualifiedType(T, Init->Written->getType()) ||
         (T->isScalarType() && Init->Written->getType()->isScalarType()))));
  return Same ? Place + Type + "(" + Value + ")"
              : Braces(Box, "{" + Value + "}");
}

void Planner::planObject(const Declarator &D, const Node *Init,
                         const Code &Given, Slot &Variable, Region &Scope) {
  QualType T = D.Variable->getType();
  // No jump may pass a variable that has a destructor, nor a guard.
  bool NeedsEnd =
      (T->isDependentType() || T->isUndeducedType() || T.isDestructedType()) &&
      !isJumpedOver(D, Scope);
  const InitListExpr *List =
      Init ? needsParts(*Init, hasExtendedTemporary(*Init)) : nullptr;
  if (List &&
      !anyUse(*Init, [](const Use &U) { return U.Temporary || U.Of->Array; })) {
    std::optional<Code> Type = aggregateType(*Init);
    if (Type || !writtenType(D)->getContainedDeducedType()) {
      Declarator Copy = D;
      if (writtenType(D)->getContainedDeducedType())
        Copy.Initializes = Style::Equals, Copy.Initializer = {};
      setType(Variable, Copy,
              Copy.Initializer.empty() ? "mnx::value<" + *Type + ">()"
                                       : Code());
      if (writtenType(D)->isIncompleteArrayType() && hasExpansion(*Init))
        Variable.Type = D.type(Stream, countOf(Init->Operands));
      Build.own(Variable, Scope);
      return buildInParts(*Init, *List, {Piece::Value, Variable}, [&] {
        if (NeedsEnd)
          Build.fill(Variable, {}, Scope, true);
      });
    }
  }

  // Its address can get out before its initialiser has finished.
  bool Early =
      llvm::any_of(Found.mentionsOf(D.Variable), [&](const Mention &Each) {
        return D.Initializer.contains(Each.Token);
      });
  if (Early)
    Build.own(Variable, Scope);
  Code Value = Given;
  if (Init) {
    bool Kept = hasExtendedTemporary(*Init);
    Value = splice(
        D.Initializer,
        {{Init->Range, Init->Is == Node::Kind::List
                           ? lower(*Init, Kept)
                           : operand(*Init, {Kept, false, false, true})}});
  }
  setType(Variable, D, Value);
  if (!Early)
    Build.own(Variable, Scope);

  if (Variable.Holds != Slot::Form::Plain) {
    Build.fill(Variable, construction(D, Init, Value, Variable), Scope,
               NeedsEnd);
  } else if (!Value.empty()) {
    Code Target(T.isConstQualified() ? Piece::Room : Piece::Value, Variable);
    Build.statement(Target + " = " + Value + ";");
  }
}

// Text tail = co_await read();  =>  Text tail = m.awaiter_1->await_resume();
void Planner::planOnStack(const Declarator &D, const Node *Init,
                          const Code &Given) {
  Code Value = Given;
  if (Init)
    Value =
        splice(D.Initializer, {{Init->Range, lower(*Init, /*Kept=*/false)}});
  Step Declaration{Step::Kind::Statement, {}, D.declaration(Value) + ";"};
  Declaration.Barrier = true;
  Build.add(std::move(Declaration));
}

static bool holdsPack(const Node &N) {
  return N.Is == Node::Kind::Expansion || N.Is == Node::Kind::Fold ||
         llvm::any_of(N.Operands, holdsPack);
}

void Planner::planVariable(const Declarator &Written, Region &Scope,
                           const Code &Given) {
  Declarator D = Written;
  const VarDecl &Variable = *D.Variable;
  const Node *Init =
      D.Initializer.empty() ? nullptr : &tree(Variable.getInit());
  if (!Given.empty())
    D.Initializes = Style::Equals;
  llvm::SaveAndRestore Extending(Declaring, &Scope);

  bool Spans = isNeededLater(D.end(), Scope);
  if (!Spans &&
      !(Init && suspends(*Init) && (needsParts(*Init) || holdsPack(*Init))))
    return fullExpression(
        D.Initializer, [&] { planOnStack(D, Init, Given); }, /*Declares=*/true);

  const auto *Bindings = dyn_cast<DecompositionDecl>(&Variable);
  Slot &S = variableSlot(
      Variable, Variable.getIdentifier() ? Variable.getName().str() : "whole");
  S.Specifiers = D.alignment(Stream);
  if (Init && Init->Is == Node::Kind::Lambda)
    Closures.at(Init->Range.Begin)->Purpose = S.Name;

  QualType T = Variable.getType();
  if (T->isScalarType() && !T->isInstantiationDependentType() &&
      !T->isUndeducedType() && !T.isVolatileQualified() &&
      S.Specifiers.empty() &&
      (D.Initializes == Style::Equals || D.Initializes == Style::None))
    S.Holds = Slot::Form::Plain;
  bool SuspendsLater =
      Found.suspendsIn({std::max(D.end(), Scope.Range.Begin), Scope.Range.End});
  S.OnStack = !SuspendsLater ? !Init || (!needsParts(*Init) && !suspends(*Init))
                             : S.Holds == Slot::Form::Plain &&
                                   isDeadAtSuspensions(D, Scope);
  S.IsConst = T.isConstQualified();
  if (!S.OnStack && !Bindings)
    S.Name = SuspendsLater ? Result.Identifiers.member(S.Name)
                           : Result.Identifiers.fresh(S.Name + "_room");
  else if (S.Holds != Slot::Form::Plain || S.IsConst)
    S.Name = Result.Identifiers.fresh(Bindings ? S.Name : S.Name + "_room");

  Code Object(Piece::Value, S);
  if (mayBeReference(D)) {
    Object = planReference(D, Init, Given, S, Scope);
  } else {
    if (!Bindings)
      bindEarly(D, S, Scope);
    fullExpression(D.Initializer,
                   [&] { planObject(D, Init, Given, S, Scope); });
  }
  if (Bindings)
    planBindings(D, S, Object, Scope);
}

} // namespace movenext
