//===- Meanings.cpp - What Clang makes of the user's tokens ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Meanings.h"
#include "Calls.h"
#include "Provenance.h"
#include "movenext/Analysis/Objects.h"
#include "movenext/Analysis/Temporaries.h"
#include "movenext/Analysis/ValueUses.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ExprConcepts.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace movenext::verification {
namespace {

QualType bare(const Expr &E) {
  return E.getType().isNull()
             ? QualType()
             : E.getType().getCanonicalType().getUnqualifiedType();
}

/// The only argument that is not a default one, or null.
const Expr *soleArgument(const CXXConstructExpr &Made) {
  return Made.getNumArgs() == 1 ||
                 (Made.getNumArgs() > 1 && Made.getArg(1)->isDefaultArgument())
             ? Made.getArg(0)
             : nullptr;
}

/// source_location::current() moves out of move_next, to name the coroutine.
bool givesLocation(const Expr &E) {
  const auto *Call = dyn_cast<CallExpr>(&E);
  return Call && Call->getDirectCallee() &&
         isStandard(*Call->getDirectCallee()) && Call->getNumArgs() == 1 &&
         Call->getArg(0)->isDefaultArgument() && namesCaller(Call);
}

/// A reference is bound to a copy of such a member, as GCC does it.
bool isPackedMember(const Expr &E) {
  const auto *Member = dyn_cast<MemberExpr>(&E);
  const auto *Field =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  return Field && isPacked(*Field);
}

/// The operand whose value `E` hands on, converted or not. Null if it has none.
const Expr *passedOn(const Expr &E) {
  if (const auto *Paren = dyn_cast<ParenExpr>(&E))
    return Paren->getSubExpr();
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return Cast->getSubExpr();
  if (isa<FullExpr, MaterializeTemporaryExpr, CXXBindTemporaryExpr>(E))
    return cast<Expr>(*E.child_begin());
  if (const auto *Made = dyn_cast<CXXConstructExpr>(&E))
    return soleArgument(*Made);
  if (const auto *List = dyn_cast<InitListExpr>(&E))
    return List->isSemanticForm() && List->getNumInits() == 1 &&
                   (List->isTransparent() || List->getType()->isScalarType())
               ? List->getInit(0)
               : nullptr;
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E))
    return Binary->isCommaOp() ? Binary->getRHS() : nullptr;
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E))
    return Unary->getOpcode() == UO_Extension ? Unary->getSubExpr() : nullptr;
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(&E))
    return isa_and_nonnull<CXXConversionDecl>(Call->getMethodDecl())
               ? Call->getImplicitObjectArgument()
               : nullptr;
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(&E))
    return Call->getOperator() == OO_Arrow ? Call->getArg(0) : nullptr;
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&E))
    return Default->getExpr();
  return nullptr;
}

/// What `E` names or calls, unless the lowering may declare that anew.
const NamedDecl *targetOf(const Expr &E) {
  const ValueDecl *Named = calleeOf(E);
  if (const auto *Reference = dyn_cast<DeclRefExpr>(&E))
    Named = Reference->getDecl();
  if (const auto *Member = dyn_cast<MemberExpr>(&E))
    Named = Member->getMemberDecl();
  if (!Named)
    return nullptr;
  const DeclContext *Scope = Named->getDeclContext();
  while (isa<RecordDecl>(Scope) &&
         cast<RecordDecl>(Scope)->isAnonymousStructOrUnion())
    Scope = Scope->getParent();
  return Scope->isFunctionOrMethod() ? nullptr : Named;
}

/// What becomes of a value.
struct Fate {
  Conversions Applied = {};
  const FunctionDecl *Consumer = nullptr;
};

class Collector {
public:
  Collector(const Provenance &Text, Identities &Ids, Meanings &Into)
      : Text(Text), Ids(Ids), Into(Into) {}

  void statement(const Stmt *S) {
    if (!S)
      return;
    if (const auto *E = dyn_cast<Expr>(S)) {
      expression(*E, {});
    } else if (const auto *Body = dyn_cast<CoroutineBodyStmt>(S)) {
      statement(Body->getBody());
    } else if (const auto *Return = dyn_cast<CoreturnStmt>(S)) {
      // Any other operand is an argument of the call.
      if (const Expr *Value = Return->getOperand();
          Value && Value->getType()->isVoidType() && !isa<InitListExpr>(Value))
        statement(Value);
      statement(Return->getPromiseCall());
    } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
      if (const Expr *Value = Return->getRetValue())
        initialization(Return->getReturnLoc(), Value->getType(), Value);
    } else if (const auto *Loop = dyn_cast<CXXForRangeStmt>(S)) {
      statement(Loop->getInit());
      statement(Loop->getRangeInit());
      statement(Loop->getLoopVarStmt());
      statement(Loop->getBody());
    } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
      for (const Decl *Each : Declarations->decls())
        declaration(*Each);
    } else {
      for (const Stmt *Part : S->children())
        statement(Part);
    }
  }

private:
  void declaration(const Decl &D) {
    if (const auto *Variable = dyn_cast<VarDecl>(&D)) {
      // A static that files share becomes a reference.
      bool IsWritten = isWritten({Variable->getDeclName(), D.getLocation()}) &&
                       (!Variable->isStaticLocal() ||
                        !Variable->getType()->isReferenceType());
      initialization(IsWritten ? D.getLocation() : SourceLocation(),
                     Variable->getType(), Variable->getInit());
    } else if (const auto *Class = dyn_cast<CXXRecordDecl>(&D)) {
      for (const FieldDecl *Field : Class->fields())
        initialization(Field->getLocation(), Field->getType(),
                       Field->getInClassInitializer());
    }
  }

  void initialization(SourceLocation Loc, QualType Type, const Expr *Init) {
    Meaning Found;
    Found.Type = identify(Type);
    if (Init)
      Found.Operands.push_back(expression(*Init, {}));
    if (unsigned Token = Text.inputToken(Loc); Token != Tokens::None)
      Into[{Token, Anchor::Other}].push_back(std::move(Found));
  }

  Operand expression(const Expr &E, const Fate &Then) {
    llvm::SaveAndRestore Elsewhere(InDefault,
                                   InDefault || isa<CXXDefaultArgExpr>(E));
    Anchor At =
        InDefault || givesLocation(E) ? Anchor{Tokens::None, {}} : anchorOf(E);
    Operand Result = {At.Token, {}, identify(bare(E))};
    SmallVector<Operand, 0> Operands;
    if (const Expr *Inner = passedOn(E)) {
      if (const auto *Comma = dyn_cast<BinaryOperator>(&E))
        statement(Comma->getLHS());
      std::optional<Conversion> Step = conversionBy(E);
      Fate Before = Then;
      if (Step)
        Before.Applied.insert(Before.Applied.begin(), *Step);
      Operand Given = expression(*Inner, Before);
      Result.Token = Given.Token;
      Result.Applied = Given.Applied;
      if (Step)
        Result.Applied.push_back(*Step);
      // `static_cast<Base &>(m.whole.get())` stands for the name of a
      // reference.
      if (isa<ExplicitCastExpr>(E) && E.isGLValue() && !InDefault &&
          At.Token == Tokens::None && Given.Token == Tokens::None)
        Result.Applied.clear();
      const auto *Made = dyn_cast<CXXConstructExpr>(&E);
      Operands.push_back(Made ? Given : Result);
      for (unsigned I = 1; Made && I < Made->getNumArgs(); ++I)
        Operands.push_back(expression(*Made->getArg(I), {}));
    } else {
      Operands = operandsOf(E, Then);
    }
    if (At.Token != Tokens::None)
      record(At, E, std::move(Operands), isPackedMember(E) ? Fate() : Then);
    return Result;
  }

  SmallVector<Operand, 0> operandsOf(const Expr &E, const Fate &Then) {
    SmallVector<Operand, 0> Result;
    auto Arm = [&](const Expr &Each) {
      return expression(Each, Each.getType()->isVoidType() ? Fate() : Then);
    };
    if (const auto *Suspension = dyn_cast<CoroutineSuspendExpr>(&E)) {
      statement(Suspension->getCommonExpr());
    } else if (const auto *Lambda = dyn_cast<LambdaExpr>(&E)) {
      // Inside another lambda, Clang takes the `this` of `[*this]` for const.
      for (auto [Capture, Init] :
           llvm::zip(Lambda->captures(), Lambda->capture_inits()))
        if (Capture.getCaptureKind() != LCK_StarThis)
          statement(Init);
    } else if (const auto *Loop = dyn_cast<ArrayInitLoopExpr>(&E)) {
      statement(Loop->getCommonExpr()->getSourceExpr());
    } else if (const auto *Elvis = dyn_cast<BinaryConditionalOperator>(&E)) {
      Result = {expression(*Elvis->getCommon(), {}),
                expression(*Elvis->getCond(), {}), Arm(*Elvis->getTrueExpr()),
                Arm(*Elvis->getFalseExpr())};
    } else if (const auto *Choice = dyn_cast<ConditionalOperator>(&E)) {
      Result = {expression(*Choice->getCond(), {}), Arm(*Choice->getTrueExpr()),
                Arm(*Choice->getFalseExpr())};
    } else if (const auto *Rewritten =
                   dyn_cast<CXXRewrittenBinaryOperator>(&E)) {
      Result = {expression(*Rewritten->getLHS(), {}),
                expression(*Rewritten->getRHS(), {})};
    } else if (const auto *Call = dyn_cast<CallExpr>(&E)) {
      Operand Callee = expression(*Call->getCallee(), {});
      if (!calleeOf(E))
        Result.push_back(std::move(Callee));
      if (!asksIfConstant(E))
        for (const Expr *Argument : Call->arguments())
          Result.push_back(expression(*Argument, {{}, calleeOf(E)}));
    } else if (!isa<SubstNonTypeTemplateParmExpr, PredefinedExpr>(E)) {
      for (const Stmt *Part : E.children())
        if (const auto *Value = dyn_cast_or_null<Expr>(Part))
          Result.push_back(expression(*Value, {{}, calleeOf(E)}));
        else
          statement(Part);
    }
    return Result;
  }

  void record(Anchor At, const Expr &E, SmallVector<Operand, 0> Operands,
              const Fate &Then) {
    Meaning &Found = Into[At].emplace_back();
    // What brackets initialise is const if its variable is.
    Found.Type = identify(At.As == Anchor::Initializer || At.As == Anchor::Array
                              ? bare(E)
                              : E.getType());
    Found.Category = E.getValueKind();
    const NamedDecl *Target = targetOf(E);
    Found.Target = {Target, Ids.of(Target)};
    if (isQuestion(E) && !asksAboutValue(E))
      if (auto Value = E.getIntegerConstantExpr(Text.Unit.Context))
        Found.Value = Value->getLimitedValue();
    // A member of an anonymous union has an operand that its stand-in lacks.
    if (At.As != Anchor::Name || Found.Target.Is)
      Found.Operands = std::move(Operands);
    Found.Applied = Then.Applied;
    if (const FunctionDecl *F = Then.Consumer) {
      Found.Consumer = {F, Ids.of(F)};
      Found.Overloads =
          Ids.of(Twine(Ids.of(Ids.writtenScope(F->getDeclContext()))) +
                 " overloads " + F->getNameAsString());
    }
  }

  static bool isQuestion(const Expr &E) {
    return isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, TypeTraitExpr,
               ConceptSpecializationExpr, RequiresExpr>(E);
  }

  std::optional<Conversion> conversionBy(const Expr &E) {
    if (const FunctionDecl *Callee = calleeOf(E)) {
      const auto *Made = dyn_cast<CXXConstructExpr>(&E);
      // The support only passes on what it is given, or stands for `{}`.
      if ((Made && Made->isElidable()) ||
          ((Made || isa<CXXConversionDecl>(Callee)) && isSupport(Callee)))
        return std::nullopt;
      bool Copies = Made && Made->getConstructor()->isCopyOrMoveConstructor();
      return {{Copies ? Conversion::CopyOrMove : Conversion::Other,
               Ids.of(Callee), &E}};
    }
    const auto *Cast = dyn_cast<CastExpr>(&E);
    if (!Cast)
      return std::nullopt;
    CastKind Kind = Cast->getCastKind();
    if (llvm::is_contained({CK_NoOp, CK_ToVoid, CK_ConstructorConversion,
                            CK_UserDefinedConversion,
                            CK_FunctionToPointerDecay},
                           Kind))
      return std::nullopt;
    if (Kind == CK_UncheckedDerivedToBase)
      Kind = CK_DerivedToBase;
    return {{Kind == CK_LValueToRValue ? Conversion::Read : Conversion::Other,
             Ids.of(Twine(CastExpr::getCastKindName(Kind)) + " " +
                    Twine(Ids.of(bare(E)))),
             &E}};
  }

  /// Sema gives what it adds the location of some token nearby.
  bool isWritten(const DeclarationNameInfo &Name) const {
    unsigned Token = Text.Stream.at(Name.getLoc());
    if (Token == Tokens::None || !Name.getName())
      return false;
    const IdentifierInfo *Word = Name.getName().getAsIdentifierInfo();
    return Word ? Text.Stream[Token].getIdentifierInfo() == Word
                : Text.Stream[Token].isOneOf(tok::kw_operator, tok::tilde);
  }

  static std::optional<DeclarationNameInfo> nameIn(const Expr &E) {
    if (const auto *Reference = dyn_cast<DeclRefExpr>(&E))
      return Reference->getNameInfo();
    if (const auto *Member = dyn_cast<MemberExpr>(&E))
      return Member->getMemberNameInfo();
    return std::nullopt;
  }

  Anchor anchorOf(const Expr &E) const {
    auto At = [&](SourceLocation Loc, Anchor::Role As, bool IsWritten = true) {
      return Anchor{IsWritten ? Text.inputToken(Loc) : Tokens::None, As};
    };
    if (auto Name = nameIn(E))
      return At(Name->getLoc(), Anchor::Name, isWritten(*Name));
    // The operators of a range-for stand at its colon.
    if (Text.is(E.getExprLoc(), tok::colon) ||
        Text.is(E.getExprLoc(), tok::kw___extension__))
      return {Tokens::None, {}};
    // In `(void)(a, b, c)`, all the commas stand at the parenthesis.
    if (const auto *Comma = dyn_cast<BinaryOperator>(&E);
        Comma && Comma->isCommaOp() && Text.is(E.getExprLoc(), tok::l_paren))
      return {Tokens::None, {}};
    const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&E);
    if (Operator && Operator->getOperator() != OO_Call)
      return At(
          Operator->getOperatorLoc(), Anchor::Other,
          !llvm::is_contained({OO_Arrow, OO_Coawait}, Operator->getOperator()));
    if (const auto *Call = dyn_cast<CallExpr>(&E)) {
      const Expr *Callee = Operator ? Call->getArg(0) : Call->getCallee();
      auto Name = nameIn(*Callee->IgnoreImplicit());
      return At(Call->getRParenLoc(), Anchor::Call,
                isa<UserDefinedLiteral>(E) ||
                    ((!Name || isWritten(*Name)) && !asksIfConstant(E)));
    }
    // The braces of a member that a list leaves out are both the list's last.
    if (const auto *Made = dyn_cast<CXXConstructExpr>(&E)) {
      SourceRange Brackets = Made->getParenOrBraceRange();
      return At(Brackets.getEnd(), Anchor::Initializer,
                !Made->isElidable() &&
                    Brackets.getBegin() != Brackets.getEnd());
    }
    // The braces that aggregates may leave out have no syntactic form.
    if (const auto *List = dyn_cast<InitListExpr>(&E))
      return At(List->getRBraceLoc(),
                E.getType()->isArrayType() ||
                        isSupport(E.getType()->getAsCXXRecordDecl())
                    ? Anchor::Array
                    : Anchor::Initializer,
                List->getSyntacticForm() && !passedOn(E));
    if (isa<CXXParenListInitExpr, CXXScalarValueInitExpr>(E))
      return At(E.getEndLoc(), Anchor::Initializer);
    if (isa<CXXFunctionalCastExpr>(E))
      return At(E.getEndLoc(), Anchor::Cast);
    if (isa<ExplicitCastExpr>(E))
      return At(E.getBeginLoc(), Anchor::Cast);
    if (isa<ArraySubscriptExpr>(E))
      return At(E.getEndLoc(), Anchor::Other);
    if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(&E))
      return At(Choice->getQuestionLoc(), Anchor::Other);
    if (const auto *This = dyn_cast<CXXThisExpr>(&E))
      return At(E.getExprLoc(), Anchor::Other, !This->isImplicit());
    return At(E.getExprLoc(), Anchor::Other,
              isQuestion(E) ||
                  isa<UnaryOperator, BinaryOperator, CXXRewrittenBinaryOperator,
                      IntegerLiteral, FloatingLiteral, CharacterLiteral,
                      StringLiteral, CXXBoolLiteralExpr, CXXNullPtrLiteralExpr,
                      SubstNonTypeTemplateParmExpr, LambdaExpr, CXXNewExpr,
                      CXXDeleteExpr, CXXThrowExpr, CXXTypeidExpr, VAArgExpr,
                      AtomicExpr>(E));
  }

  Identified<QualType> identify(QualType Type) {
    return {Type, Type.isNull() ? 0 : Ids.of(Type)};
  }

  const Provenance &Text;
  Identities &Ids;
  Meanings &Into;
  /// A default argument was written with the callee.
  bool InDefault = false;
};

} // namespace

void collectMeanings(const FunctionDecl &F, const Provenance &Text,
                     Identities &Ids, Meanings &Into) {
  Collector Walk(Text, Ids, Into);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F))
    for (const CXXCtorInitializer *Each : Constructor->inits())
      if (Each->isWritten())
        Walk.statement(Each->getInit());
  Walk.statement(F.getBody());
}

} // namespace movenext::verification
