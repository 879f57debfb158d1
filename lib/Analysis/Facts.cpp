//===- Facts.cpp - What the instantiations show ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Analysis/Facts.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Analysis/Objects.h"
#include "clang/AST/ASTContext.h"

#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace movenext {
namespace {

/// The implicit nodes around `N`, innermost first, without elided copies.
SmallVector<const Expr *> wrappers(const Node &N) {
  SmallVector<const Expr *> Chain;
  bool Eliding = false;
  for (const Expr *E = N.Used; E != N.Written; E = unwrap(E)) {
    const auto *Construct = dyn_cast<CXXConstructExpr>(E);
    if (Construct && Construct->isElidable())
      Eliding = true;
    else if (Eliding && isa<MaterializeTemporaryExpr>(E))
      Eliding = false;
    else if (isa<CXXStdInitializerListExpr>(E))
      break; // The array below is the list's own business.
    else
      Chain.push_back(E);
  }
  std::reverse(Chain.begin(), Chain.end());
  return Chain;
}

bool changesValue(const ImplicitCastExpr &Cast) {
  return Cast.isPRValue() &&
         !llvm::is_contained(
             {CK_NoOp, CK_ConstructorConversion, CK_UserDefinedConversion},
             Cast.getCastKind());
}

Evaluation describe(const Node &N, unsigned Instantiation) {
  Evaluation Result{&N, Instantiation};
  bool Original = true; // No new value has been made from it yet.
  for (const Expr *E : wrappers(N)) {
    if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E)) {
      bool Extended = Temporary->getStorageDuration() == SD_Automatic;
      if (Result.Arrows) {
        Result.ArrowTemporary = true;
      } else if (Original) {
        Result.Temporary = true;
        Result.Extended = Extended;
      } else {
        Result.Conversions.push_back({E->getType(), Extended});
      }
      Result.ConvertedTo = {};
    } else if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E)) {
      Result.Copied |= Original && Cast->getCastKind() == CK_LValueToRValue;
      Original &= !changesValue(*Cast);
    } else if (isImmediateCall(E)) {
      // What came before does not exist at run time.
      QualType Made = Result.ConvertedTo;
      Result = {&N, Instantiation};
      Result.ConvertedTo = Made;
    } else if (isa<CXXOperatorCallExpr>(E)) {
      ++Result.Arrows;
      Original = false;
    } else if (isa<CXXConstructExpr, CXXMemberCallExpr>(E)) {
      const auto *Construct = dyn_cast<CXXConstructExpr>(E);
      if (Construct && Construct->getNumArgs() > 1) {
        Result.Constructor = Construct;
        Result.ConversionsBefore = Result.Conversions.size();
      }
      if (Original && Construct &&
          Construct->getConstructor()->isCopyOrMoveConstructor() &&
          Construct->getType()->getAsCXXRecordDecl() ==
              N.Written->getType()->getAsCXXRecordDecl())
        Result.Copied = true;
      else if (E->isPRValue())
        Result.ConvertedTo = E->getType();
      Original = false;
    }
  }
  return Result;
}

/// `(void)T()` or `T().static_member`, whose temporary Clang does not show as
/// materialised.
bool discardsObject(const Node &N) {
  const auto *Cast = dyn_cast<ExplicitCastExpr>(N.Written);
  return ((Cast && Cast->getCastKind() == CK_ToVoid) ||
          isa<MemberExpr>(N.Written)) &&
         !N.Operands.empty() && !isDependent(N.Operands[0]) &&
         N.Operands[0].Written->isPRValue() &&
         outlivesDiscard(N.Operands[0].Written->getType());
}

/// GCC binds a reference to const to a copy of a packed member.
bool bindsPackedMember(const Node &Argument) {
  const auto *Member = dyn_cast<MemberExpr>(Argument.withoutParens().Written);
  const auto *Field =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  if (!Field || Field->isBitField() || isDependent(Argument) ||
      !Member->isLValue() || !Argument.Used->isLValue() ||
      !Argument.Used->getType().isConstQualified() || !isPacked(*Field))
    return false;
  const ASTContext &Context = Field->getASTContext();
  QualType T = Field->getType();
  return !T->isReferenceType() && !T->isArrayType() && T.isPODType(Context) &&
         Context.getTypeAlignInChars(T) > CharUnits::One();
}

template <class Map, class Key>
ArrayRef<typename Map::mapped_type::value_type> lookup(const Map &M, Key K) {
  auto Found = M.find(K);
  if (Found == M.end())
    return {};
  return Found->second;
}

} // namespace

const Expr *returnedValue(const Stmt *S) {
  const auto *Return = cast<CoreturnStmt>(S);
  const auto *Call = dyn_cast_or_null<CallExpr>(
      Return->getPromiseCall() ? Return->getPromiseCall()->IgnoreImplicit()
                               : nullptr);
  if (Return->getOperand() && Call && firstArgument(*Call))
    return firstArgument(*Call);
  return Return->getOperand();
}

Facts::Facts(const FunctionDecl &Pattern,
             ArrayRef<const FunctionDecl *> Instantiations,
             const Tokens &Stream)
    : Stream(Stream) {
  for (auto [Number, Function] : llvm::enumerate(Instantiations))
    addStatement(writtenBody(*Function), Number);
  if (!Pattern.isDependentContext())
    return;

  auto SeenEvaluations = std::exchange(Evaluations, {});
  auto SeenVariables = std::exchange(Variables, {});
  InPattern = true;
  addStatement(writtenBody(Pattern), 0);
  SeenEvaluations.merge(Evaluations);
  SeenVariables.merge(Variables);
  Evaluations = std::move(SeenEvaluations);
  Variables = std::move(SeenVariables);
}

void Facts::addStatement(const Stmt *S, unsigned Instantiation) {
  if (!S)
    return;
  if (const auto *E = dyn_cast<Expr>(S))
    return addExpression(E, Instantiation);
  if (!InPattern)
    Statements[Stream.at(S->getBeginLoc())].push_back({S, Instantiation});

  auto AddVariable = [&](const VarDecl *Variable) {
    if (!Variable->getType()->isDependentType() &&
        !Variable->getType()->isUndeducedType())
      Variables[Stream.at(Variable->getLocation())].push_back(
          {Variable, Instantiation});
  };
  if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D)) {
        AddVariable(Variable);
        addStatement(Variable->getInit(), Instantiation);
      }
  } else if (isa<CoreturnStmt>(S)) {
    addStatement(returnedValue(S), Instantiation);
  } else if (const auto *For = dyn_cast<CXXForRangeStmt>(S)) {
    AddVariable(For->getLoopVariable());
    addStatement(For->getInit(), Instantiation);
    addStatement(For->getRangeInit(), Instantiation);
    addStatement(For->getBody(), Instantiation);
  } else {
    for (const Stmt *Child : S->children())
      addStatement(Child, Instantiation);
  }
}

void Facts::addExpression(const Expr *E, unsigned Instantiation) {
  const Node &Root = Trees.emplace_back(parse(E, Stream));
  if (!InPattern) {
    Roots.push_back(&Root);
    findTemporaries(Root, Stream, Temporaries);
  }
  addNode(Root, Instantiation, !InPattern);
}

ArrayRef<Temporary> Facts::temporariesOf(const Node &Instantiated) const {
  return lookup(Temporaries, &Instantiated);
}

bool Facts::isFolded(const Node &N) const {
  return isa<BinaryOperator, CXXOperatorCallExpr>(N.Written) &&
         Stream.is(Stream.at(N.Written->getExprLoc()), tok::ellipsis);
}

void Facts::addNode(const Node &N, unsigned Instantiation,
                    bool ConsumerIsKnown) {
  bool Known = !isDependent(N);
  // The operators that a fold turns into stand at its ellipsis.
  unsigned Operator = Stream.at(N.Written->getExprLoc());
  bool Folded = isFolded(N);
  if (Folded && isa<CXXOperatorCallExpr>(N.Written))
    OverloadedFolds[Operator].push_back({&N, Instantiation});
  else if (!Folded && Known && (ConsumerIsKnown || N.Used != N.Written))
    Evaluations[N.Range].push_back(describe(N, Instantiation));

  for (const Node &Operand : N.Operands)
    addNode(Operand, Instantiation,
            Known && (ConsumerIsKnown || N.Is != Node::Kind::Paren));
  if (Known && isa_and_nonnull<CallExpr, CXXConstructExpr>(N.Consumer))
    addCopies(N);
  if (discardsObject(N) && Evaluations.count(N.Operands[0].Range))
    Evaluations[N.Operands[0].Range].back().Temporary = true;
  if (const auto *Block = dyn_cast<StmtExpr>(N.Written))
    addStatement(Block->getSubStmt(), Instantiation);
}

/// Adds the copies of arguments that must last though Clang shows none. That of
/// a shared_ptr keeps its object alive in the place of the parameter.
void Facts::addCopies(const Node &Call) {
  SmallVector<const Expr *, 0> Lent = lentArguments(Call.Consumer);
  for (const Node &Argument : ArrayRef(Call.Operands)
                                  .drop_front(isa<CallExpr>(Call.Consumer) &&
                                              !Call.Operands.empty())) {
    QualType T = Argument.Used->getType();
    bool Owns = llvm::is_contained(Lent, Argument.Used) && isSharedPointer(T);
    if ((Owns || bindsPackedMember(Argument)) &&
        Evaluations.count(Argument.Range))
      for (Evaluation &Each : Evaluations[Argument.Range])
        if (Each.Of == &Argument && (Owns || Each.Conversions.empty())) {
          Each.Conversions.push_back({T.withConst(), false});
          Each.ConvertedTo = {};
        }
  }
}

ArrayRef<Evaluation> Facts::evaluationsOf(const Node &N) const {
  return lookup(Evaluations, N.Range);
}

ArrayRef<Facts::InInstantiation<VarDecl>>
Facts::variablesAt(unsigned Token) const {
  return lookup(Variables, Token);
}

ArrayRef<Facts::InInstantiation<Stmt>>
Facts::statementsAt(unsigned Token) const {
  return lookup(Statements, Token);
}

ArrayRef<Evaluation> Facts::overloadsAt(unsigned Ellipsis) const {
  return lookup(OverloadedFolds, Ellipsis);
}

} // namespace movenext
