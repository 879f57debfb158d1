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
#include "Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace movenext {

std::optional<Code> Speller::arguments(ArrayRef<const Expr *> Arguments) const {
  std::vector<Code> Items;
  for (const Expr *Argument : Arguments) {
    if (Argument->isDefaultArgument())
      break;
    std::optional<Code> Item = expression(Argument);
    if (!Item)
      return std::nullopt;
    Items.push_back(*Item);
  }
  return commaSeparated(Items);
}

std::optional<Code> Speller::expression(const Expr *E) const {
  while (const Expr *Inner = unwrap(E))
    E = Inner;
  if (const auto *Designated = dyn_cast<DesignatedInitExpr>(E)) {
    std::optional<Code> Value = expression(Designated->getInit());
    if (!Value || Designated->size() != 1 ||
        !Designated->getDesignator(0)->isFieldDesignator())
      return std::nullopt;
    return "." + Code(Designated->getDesignator(0)->getFieldName()->getName()) +
           " = " + *Value;
  }

  // Joins the parts, if all could be spelled.
  auto Join = [](std::initializer_list<std::optional<Code>> Parts)
      -> std::optional<Code> {
    Code Result;
    for (const std::optional<Code> &Part : Parts) {
      if (!Part)
        return std::nullopt;
      Result += *Part;
    }
    return Result;
  };
  auto Typed = [&]() { return type(E->getType().getUnqualifiedType()); };

  if (isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, StringLiteral,
          CXXBoolLiteralExpr, CXXNullPtrLiteralExpr, GNUNullExpr,
          SourceLocExpr>(E)) {
    std::string Text;
    llvm::raw_string_ostream Out(Text);
    E->printPretty(Out, nullptr, Function.getASTContext().getPrintingPolicy());
    return Code(Text);
  }
  if (const auto *Substituted = dyn_cast<SubstNonTypeTemplateParmExpr>(E))
    return expression(Substituted->getReplacement());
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
    return Join({"(", expression(Paren->getSubExpr()), ")"});
  if (const auto *Unary = dyn_cast<UnaryOperator>(E);
      Unary && !Unary->isPostfix())
    return Join({UnaryOperator::getOpcodeStr(Unary->getOpcode()), " ",
                 expression(Unary->getSubExpr())});
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return Join({expression(Binary->getLHS()), " ", Binary->getOpcodeStr(), " ",
                 expression(Binary->getRHS())});
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return Join({expression(Choice->getCond()), " ? ",
                 expression(Choice->getTrueExpr()), " : ",
                 expression(Choice->getFalseExpr())});
  if (const auto *Member = dyn_cast<MemberExpr>(E);
      Member && Member->getMemberDecl()->getIdentifier())
    return Join({expression(Member->getBase()), Member->isArrow() ? "->" : ".",
                 Member->getMemberDecl()->getName()});
  if (const auto *List = dyn_cast<InitListExpr>(E)) {
    if (List->getSyntacticForm())
      List = List->getSyntacticForm();
    return Join({"{", arguments(List->inits()), "}"});
  }
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E)) {
    std::optional<Code> Arguments =
        arguments({Construct->getArgs(), Construct->getNumArgs()});
    if (Construct->isStdInitListInitialization())
      return Join({Typed(), Arguments});
    bool Braced = Construct->isListInitialization();
    return Join({Typed(), Braced ? "{" : "(", Arguments, Braced ? "}" : ")"});
  }
  if (isa<CXXScalarValueInitExpr>(E))
    return Join({"mnx::bare<", Typed(), ">()"});
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E)) {
    if (isa<InitListExpr>(Cast->getSubExpr()->IgnoreImplicit()))
      return Join({Typed(), expression(Cast->getSubExpr())});
    return Join({"((", type(Cast->getTypeAsWritten()), ")(",
                 expression(Cast->getSubExpr()), "))"});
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
    return std::nullopt;
  }
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E)) {
    if (!Operator->isInfixBinaryOp())
      return std::nullopt;
    return Join({expression(Operator->getArg(0)), " ",
                 getOperatorSpelling(Operator->getOperator()), " ",
                 expression(Operator->getArg(1))});
  }
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return Join({expression(Call->getCallee()), "(",
                 arguments({Call->getArgs(), Call->getNumArgs()}), ")"});
  return std::nullopt;
}

} // namespace movenext
