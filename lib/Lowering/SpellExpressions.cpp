//===- SpellExpressions.cpp - Default arguments, at the call --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A default argument that makes a temporary has to be written at the call,
/// where its names may mean other things:
///
///     void f(const Options &O = defaults(Fast));    // in namespace net
///     f(net::defaults(net::Fast))
///
//===----------------------------------------------------------------------===//

#include "Spelling.h"
#include "movenext/Analysis/Objects.h"
#include "movenext/Analysis/Temporaries.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ExprConcepts.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace movenext {

std::string literalText(const Expr &E, const ASTContext &Context) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  E.printPretty(Out, nullptr, Context.getPrintingPolicy());
  return Text;
}

bool isAnswer(const Expr &E) {
  return isa<TypeTraitExpr, CXXNoexceptExpr, SizeOfPackExpr,
             ConceptSpecializationExpr, RequiresExpr>(E);
}

QualType typeIn(const Expr &E) {
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(&E))
    return Size->getTypeOfArgument();
  if (const auto *New = dyn_cast<CXXNewExpr>(&E))
    return New->getAllocatedType();
  if (const auto *Offset = dyn_cast<OffsetOfExpr>(&E))
    return Offset->getTypeSourceInfo()->getType();
  if (const auto *Id = dyn_cast<CXXTypeidExpr>(&E))
    return Id->isTypeOperand() ? Id->getTypeOperandSourceInfo()->getType()
                               : Id->getExprOperand()->getType();
  const auto *Cast = dyn_cast<ExplicitCastExpr>(&E);
  return Cast && E.isGLValue() ? Cast->getTypeAsWritten() : E.getType();
}

/// Joins the parts, if all could be spelled.
static std::optional<Code>
join(std::initializer_list<std::optional<Code>> All) {
  Code Result;
  for (const std::optional<Code> &Each : All) {
    if (!Each)
      return std::nullopt;
    Result += *Each;
  }
  return Result;
}

/// Whether an operator expression would find `Callee` wherever it is written.
static bool isFoundByArguments(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || isa<CXXMethodDecl>(Callee) || isStandard(*Callee) ||
      Callee->getLexicalDeclContext()->isRecord())
    return true;
  return llvm::any_of(Call.arguments(), [&](const Expr *Each) {
    const TagDecl *Tag =
        Each->IgnoreUnlessSpelledInSource()->getType()->getAsTagDecl();
    return Tag && Tag->getEnclosingNamespaceContext()->Equals(
                      Callee->getEnclosingNamespaceContext());
  });
}

/// Whether the text for `E` runs any of the user's code.
static bool runsUsersCode(const Expr *E, const Speller::Setting &In) {
  if (In.IsKept && In.IsKept(*E))
    return false;
  const auto *Construct = dyn_cast<CXXConstructExpr>(E);
  const auto *Call = dyn_cast<CallExpr>(E);
  const Decl *Callee = Construct ? Construct->getConstructor()
                       : Call    ? Call->getCalleeDecl()
                                 : nullptr;
  return ((Construct || Call) && !(Callee && isStandard(*Callee))) ||
         llvm::any_of(evaluatedParts(E), [&](const Expr *Part) {
           return runsUsersCode(Part, In);
         });
}

std::optional<Code> Speller::arguments(ArrayRef<const Expr *> Arguments,
                                       const Setting &In, bool Ordered) const {
  while (!Arguments.empty() && Arguments.back()->isDefaultArgument() &&
         !(In.IsWrittenOut && In.IsWrittenOut(*Arguments.back())))
    Arguments = Arguments.drop_back();
  std::vector<Code> Items;
  bool InTurn = true;
  for (const Expr *Argument : Arguments) {
    std::optional<Code> Item =
        expression(Argument, InTurn ? In : In.withoutKeeping());
    if (!Item)
      return std::nullopt;
    Items.push_back(*Item);
    InTurn &= !Ordered || !runsUsersCode(Argument, In);
  }
  return commaSeparated(Items);
}

std::optional<Code> Speller::expression(const Expr *E,
                                        const Setting &In) const {
  if (isa<CXXDefaultArgExpr, CXXDefaultInitExpr>(E))
    return expression(evaluatedParts(E)[0], In);
  if (std::optional<Code> Other = In.Instead ? In.Instead(*E) : std::nullopt)
    return Other;
  // A converting constructor is called by name if it gets more arguments.
  const Expr *Inner = unwrap(E);
  if (In.IsWrittenOut && isa<CXXConstructExpr>(E) &&
      llvm::any_of(argumentsOf(E), [&](const Expr *Each) {
        return Each->isDefaultArgument() && In.IsWrittenOut(*Each);
      }))
    Inner = nullptr;
  Setting Inside = In;
  Inside.IsEvaluated |= In.IsKept && In.IsKept(*E);
  std::optional<Code> Text =
      Inner ? expression(Inner, Inside) : written(E, Inside);
  if (!Text || !In.IsKept)
    return Text;
  if (isa<CXXStdInitializerListExpr>(E) && In.IsKept(*Inner))
    return form::InitializerList(
        Text->slot() ? Code(Piece::Value, *Text->slot()) : *Text);
  return In.IsKept(*E) ? In.Keep(*E, *Text) : Text;
}

/// Whether a function that is declared after `Name` would compete with the one
/// that it names.
bool Speller::hasLaterOverload(const DeclRefExpr &Name) const {
  const ValueDecl &Named = *Name.getDecl();
  unsigned Used = Stream.at(Name.getLocation());
  return isa<FunctionDecl>(Named) && Named.getDeclContext()->isFileContext() &&
         !isStandard(Named) &&
         llvm::any_of(Named.getDeclContext()->lookup(Named.getDeclName()),
                      [&](const NamedDecl *Each) {
                        unsigned Declared =
                            Stream.at(Each->getCanonicalDecl()->getLocation());
                        return Declared > Used && isAccessible(*Each) &&
                               !declaresSameEntity(Each, Name.getFoundDecl());
                      });
}

std::optional<Code> Speller::reference(const DeclRefExpr &Name) const {
  std::optional<Code> Text = name(*Name.getDecl());
  // A constant that is only read may as well be written as it is defined.
  if (const auto *Variable = dyn_cast<VarDecl>(Name.getDecl());
      !Text && Variable && Name.isNonOdrUse() == NOUR_Constant &&
      Name.getType()->isScalarType() && Variable->getAnyInitializer() &&
      !Variable->getType()->isReferenceType())
    return join(
        {"((", type(Name.getType().getUnqualifiedType()), ")",
         isa<InitListExpr>(Variable->getAnyInitializer()) ? "" : "(",
         expression(Variable->getAnyInitializer(), {}),
         isa<InitListExpr>(Variable->getAnyInitializer()) ? ")" : "))"});
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(Name.getDecl());
      !Text && Enumerator) {
    const auto &Enum = *cast<EnumDecl>(Enumerator->getDeclContext());
    return join(
        {"((",
         type(Enum.getIdentifier() ? Name.getType() : Enum.getPromotionType()),
         ")", llvm::toString(Enumerator->getInitVal(), 10), ")"});
  }
  if (Name.hasExplicitTemplateArgs()) {
    std::vector<Code> Items;
    for (const TemplateArgumentLoc &Each : Name.template_arguments())
      if (std::optional<Code> Item = argument(Each.getArgument(), false))
        Items.push_back(*Item);
    if (Items.size() != Name.getNumTemplateArgs())
      return std::nullopt;
    Text = join({Text, "<", commaSeparated(Items), ">"});
  }
  if (!hasLaterOverload(Name))
    return Text;
  const auto &Callee = *cast<FunctionDecl>(Name.getDecl());
  if (Callee.getMinRequiredArguments() < Callee.getNumParams())
    return std::nullopt;
  return join({"static_cast<",
               type(Function.getASTContext().getPointerType(Name.getType())),
               ">(", Text, ")"});
}

std::optional<Code> Speller::operatorName(const FunctionDecl &Callee) const {
  if (!isAccessible(Callee))
    return std::nullopt;
  return join({qualifier(Callee), Callee.getNameAsString()});
}

std::optional<Code> Speller::written(const Expr *E, const Setting &In) const {
  auto Part = [&](const Expr *Each) { return expression(Each, In); };
  auto Parts = [&](ArrayRef<const Expr *> All) { return arguments(All, In); };
  if (const auto *Designated = dyn_cast<DesignatedInitExpr>(E)) {
    std::optional<Code> Value = Part(Designated->getInit());
    if (!Value || Designated->size() != 1 ||
        !Designated->getDesignator(0)->isFieldDesignator())
      return std::nullopt;
    return "." + Code(Designated->getDesignator(0)->getFieldName()->getName()) +
           " = " + *Value;
  }

  auto Sometimes = [&](const Expr *Each) {
    return expression(Each, In.withoutKeeping());
  };
  auto Named = [&] { return In.TypeOf ? In.TypeOf(*E) : type(typeIn(*E)); };
  auto Typed = [&]() -> std::optional<Code> {
    if (!Function.isDependentContext() && E->getType()->isRecordType())
      if (std::optional<Code> Plain = type(typeIn(*E).getUnqualifiedType()))
        return Plain;
    std::optional<Code> Own = Named();
    return Own && E->getType().hasQualifiers() ? form::Bare(*Own) : Own;
  };

  if (isa<IntegerLiteral, FloatingLiteral, CharacterLiteral,
          clang::StringLiteral, CXXBoolLiteralExpr, CXXNullPtrLiteralExpr,
          GNUNullExpr, SourceLocExpr>(E))
    return Code(literalText(*E, Function.getASTContext()));
  if (std::optional<llvm::APSInt> Answer =
          isAnswer(*E) ? E->getIntegerConstantExpr(Function.getASTContext())
                       : std::nullopt)
    return join({"((", Named(), ")", llvm::toString(*Answer, 10), ")"});
  if (const auto *Substituted = dyn_cast<SubstNonTypeTemplateParmExpr>(E))
    return Part(Substituted->getReplacement());
  if (const auto *Reference = dyn_cast<DeclRefExpr>(E))
    return reference(*Reference);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(E))
    return In.IsEvaluated ? lambda(*Lambda) : std::nullopt;
  if (const auto *New = dyn_cast<CXXNewExpr>(E);
      New && New->getNumPlacementArgs() == 0) {
    // Its initialiser comes after the allocation.
    std::optional<Code> Init = Code();
    if (New->hasInitializer() &&
        New->getInitializationStyle() != CXXNewInitializationStyle::None)
      Init =
          New->isArray() && isa<InitListExpr>(New->getInitializer())
              ? Sometimes(New->getInitializer())
          : New->isArray() || isa<ImplicitValueInitExpr>(New->getInitializer())
              ? Code("()")
          : isa<InitListExpr>(New->getInitializer()->IgnoreImplicit())
              ? Sometimes(New->getInitializer())
              : join({"(", Sometimes(New->getInitializer()), ")"});
    std::optional<Code> Type = Named();
    return join(
        {New->isGlobalNew() ? "(::new " : "(new ",
         Type ? std::optional(form::AsName(*Type)) : Type,
         New->isArray() ? join({"[", Part(*New->getArraySize()), "]"}) : Code(),
         Init, ")"});
  }
  if (const auto *Id = dyn_cast<CXXTypeidExpr>(E))
    return join(
        {"typeid(",
         Id->isPotentiallyEvaluated() ? Part(Id->getExprOperand()) : Named(),
         ")"});
  if (const auto *Offset = dyn_cast<OffsetOfExpr>(E)) {
    std::optional<Code> Path = Code();
    for (unsigned I = 0; I < Offset->getNumComponents(); ++I)
      if (const OffsetOfNode &Step = Offset->getComponent(I);
          Step.getKind() == OffsetOfNode::Array)
        Path =
            join({Path, "[",
                  Part(Offset->getIndexExpr(Step.getArrayExprIndex())), "]"});
      else if (Step.getKind() == OffsetOfNode::Field && Step.getFieldName())
        Path = join({Path, Path && Path->empty() ? "" : ".",
                     Step.getFieldName()->getName()});
    return join({"__builtin_offsetof(", Named(), ", ", Path, ")"});
  }
  if (const auto *Elvis = dyn_cast<BinaryConditionalOperator>(E))
    return join(
        {Part(Elvis->getCommon()), " ?: ", Sometimes(Elvis->getFalseExpr())});
  if (const auto *Throw = dyn_cast<CXXThrowExpr>(E))
    return join({"throw ", Throw->getSubExpr() ? Sometimes(Throw->getSubExpr())
                                               : Code()});
  if (const auto *Compare = dyn_cast<CXXRewrittenBinaryOperator>(E))
    return join({Part(Compare->getLHS()), " ", Compare->getOpcodeStr(), " ",
                 Part(Compare->getRHS())});
  if (const auto *List = dyn_cast<CXXParenListInitExpr>(E))
    return join(
        {Typed(), "(",
         arguments(SmallVector<const Expr *>(List->getUserSpecifiedInitExprs()),
                   In, /*Ordered=*/true),
         ")"});
  if (const auto *Paren = dyn_cast<ParenExpr>(E))
    return join({"(", Part(Paren->getSubExpr()), ")"});
  if (isa<CXXThisExpr>(E) && !In.Object.empty())
    return form::AddressOf(In.Object);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
    StringRef Sign = UnaryOperator::getOpcodeStr(Unary->getOpcode());
    return Unary->isPostfix() ? join({Part(Unary->getSubExpr()), Sign})
                              : join({Sign, " ", Part(Unary->getSubExpr())});
  }
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(E);
      Size &&
      (Size->getKind() == UETT_SizeOf || Size->getKind() == UETT_AlignOf))
    return join({Size->getKind() == UETT_SizeOf ? "sizeof(" : "alignof(",
                 Named(), ")"});
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return join(
        {Part(Subscript->getLHS()), "[", Part(Subscript->getRHS()), "]"});
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return join({Part(Binary->getLHS()), " ", Binary->getOpcodeStr(), " ",
                 Binary->isLogicalOp() || (Binary->isCommaOp() &&
                                           runsUsersCode(Binary->getLHS(), In))
                     ? Sometimes(Binary->getRHS())
                     : Part(Binary->getRHS())});
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return join({Part(Choice->getCond()), " ? ",
                 Sometimes(Choice->getTrueExpr()), " : ",
                 Sometimes(Choice->getFalseExpr())});
  if (const auto *Member = dyn_cast<MemberExpr>(E);
      Member && Member->getMemberDecl()->getIdentifier() &&
      !Member->hasExplicitTemplateArgs() &&
      isAccessible(*Member->getMemberDecl())) {
    StringRef Name = Member->getMemberDecl()->getName();
    if (Member->isImplicitAccess() && !In.Object.empty())
      return In.Object + "." + Name;
    return join(
        {Part(Member->getBase()), Member->isArrow() ? "->" : ".", Name});
  }
  if (const auto *List = dyn_cast<InitListExpr>(E)) {
    // Only the semantic form has the temporaries, and it has every member.
    SmallVector<const Expr *> Elements(List->inits());
    if (!In.IsWrittenOut || !In.IsWrittenOut(*E) || E->getType()->isUnionType())
      Elements = SmallVector<const Expr *>(
          (List->getSyntacticForm() ? List->getSyntacticForm() : List)
              ->inits());
    else
      while (isa<CXXDefaultInitExpr>(Elements.back()) &&
             !In.IsWrittenOut(*Elements.back()))
        Elements.pop_back();
    // The members of another object are not `In.Object`'s.
    Setting Inside = In;
    if (llvm::any_of(Elements, llvm::IsaPred<CXXDefaultInitExpr>))
      Inside.Object = {};
    return join({"{", arguments(Elements, Inside, /*Ordered=*/true), "}"});
  }
  if (isa<ImplicitValueInitExpr>(E))
    return Code("{}");
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E)) {
    bool Braced = Construct->isListInitialization();
    std::optional<Code> Arguments = arguments(argumentsOf(E), In, Braced);
    if (Construct->isStdInitListInitialization()) {
      if (!Arguments || !Arguments->begin()->Node)
        return join({Typed(), Arguments});
      Braced = false;
    }
    return join({Typed(), Braced ? "{" : "(", Arguments, Braced ? "}" : ")"});
  }
  if (isa<CXXScalarValueInitExpr>(E))
    return Typed() ? join({form::Bare(*Typed()), "()"}) : std::nullopt;
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E)) {
    if (isa<InitListExpr>(Cast->getSubExpr()->IgnoreImplicit()))
      return join({Typed(), Part(Cast->getSubExpr())});
    return join({"((", Named(), ")(", Part(Cast->getSubExpr()), "))"});
  }
  if (const auto *Literal = dyn_cast<UserDefinedLiteral>(E)) {
    Expr::EvalResult Value;
    // A duration: its operator need not be visible at the call.
    if (Literal->EvaluateAsRValue(Value, Function.getASTContext()) &&
        Value.Val.isStruct() && Value.Val.getStructNumFields() == 1 &&
        Value.Val.getStructField(0).isInt() &&
        Literal->getDirectCallee()->getDeclContext()->isInlineNamespace())
      return join(
          {Typed(), "(",
           std::to_string(Value.Val.getStructField(0).getInt().getExtValue()),
           ")"});
    if (Literal->getLiteralOperatorKind() == UserDefinedLiteral::LOK_String &&
        Literal->getDirectCallee()->isInStdNamespace())
      return join({Typed(), "(", Parts({Literal->getArgs(), 2}), ")"});
    if (Literal->getLiteralOperatorKind() == UserDefinedLiteral::LOK_Template ||
        Literal->getDirectCallee()->getPrimaryTemplate())
      return std::nullopt;
    return join({operatorName(*Literal->getDirectCallee()), "(",
                 Parts(argumentsOf(E)), ")"});
  }
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E)) {
    OverloadedOperatorKind Is = Operator->getOperator();
    if (std::optional<Code> Name =
            isFoundByArguments(*Operator)
                ? std::nullopt
                : operatorName(*Operator->getDirectCallee()))
      return join({Name, "(", Parts(argumentsOf(E)), ")"});
    if (Is == OO_Call || Is == OO_Subscript)
      return join({Part(Operator->getArg(0)), Is == OO_Call ? "(" : "[",
                   Parts({Operator->getArgs() + 1, Operator->getNumArgs() - 1}),
                   Is == OO_Call ? ")" : "]"});
    if (Operator->getNumArgs() == 1)
      return join({getOperatorSpelling(Is), " ", Part(Operator->getArg(0))});
    if (Is == OO_PlusPlus || Is == OO_MinusMinus)
      return join({Part(Operator->getArg(0)), getOperatorSpelling(Is)});
    return join({Part(Operator->getArg(0)), " ",
                 getOperatorSpelling(Operator->getOperator()), " ",
                 Part(Operator->getArg(1))});
  }
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return join({Part(Call->getCallee()), "(",
                 Parts({Call->getArgs(), Call->getNumArgs()}), ")"});
  return std::nullopt;
}

} // namespace movenext
