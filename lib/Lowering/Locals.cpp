//===- Locals.cpp - The variables that have been hoisted ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Locals.h"
#include "movenext/Analysis/Objects.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace movenext {

using Style = Declarator::Style;

Slot &Locals::add(const ValueDecl &Variable, std::string Name) {
  Slot &S =
      Build.slot(Slot::Role::Local, Name, Stream.at(Variable.getLocation()));
  if (Variable.getIdentifier())
    S.Variable = std::move(Name);
  S.Declaration = &Variable;
  Slots[&Variable] = &S;
  for (const Mention &Each : Found.mentionsOf(&Variable))
    Result.Mentions[Each.Token] = &S;
  return S;
}

void Locals::addBindings(const DecompositionDecl &Whole,
                         const Code &Declaration) {
  for (const BindingDecl *Binding : Whole.bindings()) {
    Slot &Named = add(*Binding, Binding->getName().str());
    Named.Stored = Slot::Storage::None;
    Named.Probe = Declaration;
    Named.Type = form::Decltype(Named.Variable);
  }
}

bool Locals::isNeededLater(unsigned Token, const Scope &In) const {
  TokenRange Rest{std::max(Token, In.Range.Begin), In.Range.End};
  return Token < NeededUntil || Found.suspendsIn(Rest) || sharesStaticIn(Rest);
}

bool Locals::sharesStaticIn(TokenRange Range) const {
  return Found.hasStaticIn(Range) && isSharedWithOtherFiles();
}

bool Locals::isSharedWithOtherFiles() const {
  const FunctionDecl &Function = *Result.Function;
  return Function.isExternallyVisible() &&
         (Function.isInlined() || Result.Templated) &&
         !Context.getSourceManager().isInMainFile(Function.getLocation());
}

void Locals::hoistingAllBefore(unsigned End, Builder::Action Fill) {
  llvm::SaveAndRestore Needed(NeededUntil, End);
  Fill();
}

/// What `auto` stands for in `auto x = Value;`, with or without `const` or `&`.
Code Locals::deducedType(const Declarator &D, const Code &Value) const {
  QualType Written = writtenType(D), Referent = Written.getNonReferenceType();
  if (cast<AutoType>(Referent.getTypePtr())->isDecltypeAuto()) {
    auto Named = Result.Mentions.find(D.Initializer.Begin);
    return Named != Result.Mentions.end() &&
                   D.Initializer.End == D.Initializer.Begin + 1
               ? Code(Piece::Type, *Named->second)
               : form::Decltype(Value);
  }
  Code Source = form::TypeAndCategory(Value);
  if (Written->isRValueReferenceType() && !Referent.hasLocalQualifiers())
    return form::RValueReference(Source);
  const Expr *Init = D.Variable->getInit();
  const Expr *Made = Init ? parse(Init, Stream).Written : nullptr;
  bool IsExact = !D.Initializer.empty() && Made && Made->isPRValue() &&
                 !Made->isTypeDependent() && !Value.slot() &&
                 !Made->getType().hasQualifiers() &&
                 isa<CallExpr, LambdaExpr, CoroutineSuspendExpr>(Made);
  Code Type = Written->isReferenceType() ? form::Referent(Source)
              : IsExact                  ? form::Decltype(Value)
              : isa<DecompositionDecl>(D.Variable)
                  ? form::Bare(Source)
                  : form::Decayed(form::Decltype(Value));
  if (Referent.hasLocalQualifiers())
    Type = form::Qualified(Referent.getLocalQualifiers().getAsString(), Type);
  return Written->isLValueReferenceType()   ? form::LValueReference(Type)
         : Written->isRValueReferenceType() ? form::RValueReference(Type)
                                            : Type;
}

/// The type of the const scalar `D` without its `const`, if that is a matter of
/// leaving out its first word.
static std::optional<Code> withoutConst(const Declarator &D,
                                        const Tokens &Stream) {
  QualType Rest = writtenType(D).getLocalUnqualifiedType();
  if (!Stream.is(D.Specifiers.Begin, tok::kw_const) ||
      Rest.isConstQualified() || D.Range.Begin != D.Name.Begin)
    return std::nullopt;
  Declarator Copy = D;
  ++Copy.Specifiers.Begin;
  return typeOf(Copy, Stream);
}

// A template's argument loses the alignment that a typedef gives it.
Code Locals::alignmentFor(const Declarator &D) const {
  Code Own = alignmentOf(D, Stream);
  int64_t Most = 0;
  for (auto Each : Known.variablesAt(D.Name.Begin))
    if (QualType T = Each.Found->getType();
        !T->isIncompleteType() &&
        Context.getTypeAlign(T) > Context.getTypeAlign(T.getCanonicalType()))
      Most = std::max(Most, Context.getTypeAlignInChars(T).getQuantity());
  return Most ? form::Aligned(Code::number(Most)) + Own : Own;
}

bool Locals::isDeducedByName(const Declarator &D) const {
  return writtenType(D)->getContainedDeducedType() &&
         Spell.publicType(D.Variable->getType());
}

/// Whether an attribute in the declaration makes the type, as `vector_size`
/// does.
static bool hasTypeAttribute(const Declarator &D, const Tokens &Stream) {
  for (TokenRange Part : {D.Specifiers, D.Range})
    for (unsigned Token = Part.Begin, End = 0; Token < Part.End; ++Token)
      if (Stream.is(Token, tok::kw___attribute))
        End = Stream.brackets(Token + 1).End;
      else if (Stream.is(Token, tok::l_square) &&
               Stream.is(Token + 1, tok::l_square))
        End = Stream.brackets(Token).End;
      else if (Token < End && Stream.is(Token + 1, tok::l_paren) &&
               llvm::is_contained({"vector_size", "ext_vector_type", "mode"},
                                  Stream.word(Token).trim('_')))
        return true;
  return false;
}

void Locals::setType(Slot &Variable, const Declarator &D, const Code &Value) {
  QualType Written = writtenType(D), Actual = D.Variable->getType();
  auto Instantiated = Known.variablesAt(Variable.Token);
  describe(Variable, Actual);
  for (auto Each : Instantiated)
    Variable.EndsPrivately |= hasPrivateDestructor(Each.Found->getType());

  std::optional<Code> Mutable;
  if (hasTypeAttribute(D, Stream)) {
    Declarator Bare = D;
    Bare.Initializes = Style::Braces;
    Variable.Probe =
        form::Declaration(declarationOf(Bare, form::Braces(Code())));
    Variable.Type = form::Decltype(D.Name);
  } else if (!Written->getContainedDeducedType() &&
             !Written->isIncompleteArrayType()) {
    Variable.Type = typeOf(D, Stream);
    Mutable = withoutConst(D, Stream);
  } else if (Written->isIncompleteArrayType() && !Instantiated.empty() &&
             (!Result.Templated || Value.empty())) {
    const auto *Array =
        Context.getAsConstantArrayType(Instantiated[0].Found->getType());
    Variable.Type = typeOf(D, Stream, Code::number(Array->getZExtSize()));
  } else if (std::optional<Code> Name = Spell.publicType(Actual)) {
    Variable.Type = *Name;
    Mutable = Spell.publicType(Actual.getUnqualifiedType());
  } else if (isa<AutoType>(Written.getNonReferenceType().getTypePtr()) &&
             D.Initializes == Style::Equals &&
             !Stream.is(D.Initializer.Begin, tok::l_brace)) {
    Variable.Type = deducedType(D, Value);
  } else if (isa<DecompositionDecl>(D.Variable)) {
    Variable.Probe = form::Declaration(Code(D.Specifiers) + " " +
                                       TokenRange{D.Range.Begin, D.Name.Begin} +
                                       " " + Variable.Name + Value);
    Variable.Type = form::Decltype(Variable.Name);
  } else {
    Variable.Probe = form::Declaration(declarationOf(D, Value));
    Variable.Type = form::Decltype(D.Name);
  }
  if (Variable.IsConst && Variable.Stored == Slot::Storage::Plain)
    Variable.MutableType = Mutable.value_or(Code());
}

Initializer Locals::initializerOf(const Declarator &D, const Node *Init,
                                  const Code &Value, const Slot &Variable) {
  using How = Initializer::Style;
  auto Instantiated = Known.variablesAt(Variable.Token);
  auto Any = [&](bool (Type::*Test)() const) {
    return (D.Variable->getType().getTypePtr()->*Test)() ||
           llvm::any_of(Instantiated, [&](auto Each) {
             return (Each.Found->getType().getTypePtr()->*Test)();
           });
  };
  bool HasText = Init && fillsTextArray(*Init);
  if (Any(&Type::isArrayType)) {
    if (llvm::any_of(Instantiated, [&](auto Each) {
          return hasPrivateDestructor(
              Context.getBaseElementType(Each.Found->getType()));
        }))
      refuse(D.Name.Begin,
             "an array whose elements have a private destructor cannot live "
             "across a suspension; declare each element by itself");
    if (isa<DecompositionDecl>(D.Variable))
      return {How::Wrapped,
              form::Paren(form::CopyOfArray(Build.typeOf(Variable), Value))};
    if (D.Initializes == Style::None)
      return {How::Brackets};
    return {How::Copy,
            D.Initializes == Style::Parens
                ? form::Braces(Value.withoutBrackets(D.Initializer))
                : Value,
            HasText};
  }
  if (Any(&Type::isReferenceType))
    return {D.Initializes == Style::Braces ? How::Wrapped : How::Copy, Value,
            HasText};
  // The user's compiler deduces the type once more, and checks it.
  bool IsDeduced =
      isDeducedByName(D) && !D.Variable->getType().isVolatileQualified();
  if (D.Initializes != Style::Equals && IsDeduced && !HasText &&
      isa<DeducedTemplateSpecializationType>(
          writtenType(D)->getContainedDeducedType()))
    return {
        How::Typed,
        Stream.of(
            D.Variable->getTypeSourceInfo()->getTypeLoc().getSourceRange()) +
            Value,
        false, true};
  if (Any(&Type::isVectorType) && Init && Init->Is == Node::Kind::List)
    return {How::Brackets, Value, /*NeedsPrvalue=*/true};
  // GCC warns of any `new` of an initializer_list.
  bool IsList = Init && anyEvaluation(*Init, [](const Evaluation &E) {
                  return E.Of->Array && !isa<CXXConstructExpr>(E.Of->Consumer);
                });
  if (D.Initializes != Style::Equals && !IsList)
    return {How::Brackets, Value, HasText};

  // Parentheses would let explicit constructors in, unless nothing converts.
  QualType T = D.Variable->getType();
  bool Same =
      !(Result.Templated && needsCopyInitialization(T)) &&
      (!Init || Init->Is != Node::Kind::List) &&
      (isa<AutoType>(writtenType(D).getTypePtr()) ||
       (Init && !isDependent(*Init) && !T->isDependentType() &&
        (Context.hasSameUnqualifiedType(T, Init->Written->getType()) ||
         (T->isScalarType() && Init->Written->getType()->isScalarType()))));
  return {Same ? How::Direct : How::Copy, Value, HasText && !Same,
          Same && IsDeduced && isa<AutoType>(writtenType(D).getTypePtr())};
}

} // namespace movenext
