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

using namespace clang;

namespace movenext {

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
  std::optional<Code> Text = Inner ? expression(Inner, In) : written(E, In);
  if (!Text || !In.IsKept)
    return Text;
  if (isa<CXXStdInitializerListExpr>(E) && In.IsKept(*Inner))
    return form::InitializerList(Code(Piece::Value, *Text->slot()));
  return In.IsKept(*E) ? In.Keep(*E, *Text) : Text;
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

  // Joins the parts, if all could be spelled.
  auto Join = [](std::initializer_list<std::optional<Code>> All)
      -> std::optional<Code> {
    Code Result;
    for (const std::optional<Code> &Each : All) {
      if (!Each)
        return std::nullopt;
      Result += *Each;
    }
    return Result;
  };
  auto Sometimes = [&](const Expr *Each) {
    return expression(Each, In.withoutKeeping());
  };
  auto Named = [&](QualType T) { return In.TypeOf ? In.TypeOf(*E) : type(T); };
  auto Typed = [&]() -> std::optional<Code> {
    std::optional<Code> Own = Named(E->getType());
    return Own && E->getType().hasQualifiers() ? form::Bare(*Own) : Own;
  };

  if (isa<IntegerLiteral, FloatingLiteral, CharacterLiteral,
          clang::StringLiteral, CXXBoolLiteralExpr, CXXNullPtrLiteralExpr,
          GNUNullExpr, SourceLocExpr>(E)) {
    std::string Text;
    llvm::raw_string_ostream Out(Text);
    E->printPretty(Out, nullptr, Function.getASTContext().getPrintingPolicy());
    return Code(Text);
  }
  if (const auto *Substituted = dyn_cast<SubstNonTypeTemplateParmExpr>(E))
    return Part(Substituted->getReplacement());
  if (const auto *Reference = dyn_cast<DeclRefExpr>(E)) {
    std::optional<Code> Name = name(*Reference->getDecl());
    if (!Reference->hasExplicitTemplateArgs())
      return Name;
    std::vector<Code> Items;
    for (const TemplateArgumentLoc &Each : Reference->template_arguments())
      if (std::optional<Code> Item = argument(Each.getArgument(), false))
        Items.push_back(*Item);
    if (Items.size() != Reference->getNumTemplateArgs())
      return std::nullopt;
    return Join({Name, "<", commaSeparated(Items), ">"});
  }
  if (const auto *Paren = dyn_cast<ParenExpr>(E))
    return Join({"(", Part(Paren->getSubExpr()), ")"});
  if (isa<CXXThisExpr>(E) && !In.Object.empty())
    return form::AddressOf(In.Object);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
    StringRef Sign = UnaryOperator::getOpcodeStr(Unary->getOpcode());
    return Unary->isPostfix() ? Join({Part(Unary->getSubExpr()), Sign})
                              : Join({Sign, " ", Part(Unary->getSubExpr())});
  }
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(E);
      Size &&
      (Size->getKind() == UETT_SizeOf || Size->getKind() == UETT_AlignOf))
    return Join({Size->getKind() == UETT_SizeOf ? "sizeof(" : "alignof(",
                 Named(Size->getTypeOfArgument()), ")"});
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return Join(
        {Part(Subscript->getLHS()), "[", Part(Subscript->getRHS()), "]"});
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return Join({Part(Binary->getLHS()), " ", Binary->getOpcodeStr(), " ",
                 Binary->isLogicalOp() || (Binary->isCommaOp() &&
                                           runsUsersCode(Binary->getLHS(), In))
                     ? Sometimes(Binary->getRHS())
                     : Part(Binary->getRHS())});
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return Join({Part(Choice->getCond()), " ? ",
                 Sometimes(Choice->getTrueExpr()), " : ",
                 Sometimes(Choice->getFalseExpr())});
  if (const auto *Member = dyn_cast<MemberExpr>(E);
      Member && Member->getMemberDecl()->getIdentifier() &&
      !Member->hasExplicitTemplateArgs() &&
      isAccessible(*Member->getMemberDecl())) {
    StringRef Name = Member->getMemberDecl()->getName();
    if (Member->isImplicitAccess() && !In.Object.empty())
      return In.Object + "." + Name;
    return Join(
        {Part(Member->getBase()), Member->isArrow() ? "->" : ".", Name});
  }
  if (const auto *List = dyn_cast<InitListExpr>(E)) {
    // Only the semantic form has the temporaries, and it has every member.
    SmallVector<const Expr *> Elements(List->inits());
    if (!In.IsWrittenOut || !In.IsWrittenOut(*E) || E->getType()->isUnionType())
      Elements.assign(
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
    return Join({"{", arguments(Elements, Inside, /*Ordered=*/true), "}"});
  }
  if (isa<ImplicitValueInitExpr>(E))
    return Code("{}");
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E)) {
    bool Braced = Construct->isListInitialization();
    std::optional<Code> Arguments = arguments(argumentsOf(E), In, Braced);
    if (Construct->isStdInitListInitialization()) {
      if (!Arguments || !Arguments->begin()->Node)
        return Join({Typed(), Arguments});
      Braced = false;
    }
    return Join({Typed(), Braced ? "{" : "(", Arguments, Braced ? "}" : ")"});
  }
  if (isa<CXXScalarValueInitExpr>(E))
    return Typed() ? Join({form::Bare(*Typed()), "()"}) : std::nullopt;
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E)) {
    if (isa<InitListExpr>(Cast->getSubExpr()->IgnoreImplicit()))
      return Join({Typed(), Part(Cast->getSubExpr())});
    return Join({"((", Named(Cast->getTypeAsWritten()), ")(",
                 Part(Cast->getSubExpr()), "))"});
  }
  if (const auto *Literal = dyn_cast<UserDefinedLiteral>(E)) {
    Expr::EvalResult Value;
    // A duration: its operator need not be visible at the call.
    if (Literal->EvaluateAsRValue(Value, Function.getASTContext()) &&
        Value.Val.isStruct() && Value.Val.getStructNumFields() == 1 &&
        Value.Val.getStructField(0).isInt() &&
        Literal->getDirectCallee()->getDeclContext()->isInlineNamespace())
      return Join(
          {Typed(), "(",
           std::to_string(Value.Val.getStructField(0).getInt().getExtValue()),
           ")"});
    if (Literal->getLiteralOperatorKind() == UserDefinedLiteral::LOK_String &&
        Literal->getDirectCallee()->isInStdNamespace())
      return Join({Typed(), "(", Parts({Literal->getArgs(), 2}), ")"});
    return std::nullopt;
  }
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E)) {
    OverloadedOperatorKind Is = Operator->getOperator();
    if (Is == OO_Call || Is == OO_Subscript)
      return Join({Part(Operator->getArg(0)), Is == OO_Call ? "(" : "[",
                   Parts({Operator->getArgs() + 1, Operator->getNumArgs() - 1}),
                   Is == OO_Call ? ")" : "]"});
    if (Operator->getNumArgs() == 1)
      return Join({getOperatorSpelling(Is), " ", Part(Operator->getArg(0))});
    if (!Operator->isInfixBinaryOp() || Is == OO_PlusPlus ||
        Is == OO_MinusMinus)
      return std::nullopt;
    return Join({Part(Operator->getArg(0)), " ",
                 getOperatorSpelling(Operator->getOperator()), " ",
                 Part(Operator->getArg(1))});
  }
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return Join({Part(Call->getCallee()), "(",
                 Parts({Call->getArgs(), Call->getNumArgs()}), ")"});
  return std::nullopt;
}

} // namespace movenext
