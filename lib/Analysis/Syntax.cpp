//===- Syntax.cpp - An expression as the user wrote it --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Analysis/Syntax.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"
#include <map>

using namespace clang;

namespace movenext {

const Expr *unwrap(const Expr *E) {
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E))
    return Cast->getSubExpr();
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return Full->getSubExpr();
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
    return Temporary->getSubExpr();
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E))
    return Bound->getSubExpr();
  if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(E))
    return List->getSubExpr();
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(E))
    return Opaque->getSourceExpr();
  if (const auto *Loop = dyn_cast<ArrayInitLoopExpr>(E))
    return Loop->getCommonExpr();
  // The parentheses that respelling puts around `await(e)`.
  if (const auto *Paren = dyn_cast<ParenExpr>(E))
    if (Paren->getLParen() == Paren->getSubExpr()->getBeginLoc())
      return Paren->getSubExpr();
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E))
    if (!isa<CXXTemporaryObjectExpr>(E) && Construct->getNumArgs() > 0 &&
        Construct->getParenOrBraceRange().isInvalid() &&
        !Construct->getArg(0)->isDefaultArgument())
      return Construct->getArg(0);
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E))
    if (Call->getOperator() == OO_Arrow)
      return Call->getArg(0);
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(E))
    if (isa_and_nonnull<CXXConversionDecl>(Call->getMethodDecl()) &&
        Call->getEndLoc() == Call->getImplicitObjectArgument()->getEndLoc())
      return Call->getImplicitObjectArgument();
  return nullptr;
}

namespace {

using Kind = Node::Kind;

const Expr *written(const Expr *E) {
  while (const Expr *Inner = unwrap(E))
    E = Inner;
  return E;
}

/// Whether `Call` is one that Sema made on the coroutine's promise.
bool callsPromise(const CallExpr &Call) {
  const Expr *Callee =
      (isa<CXXOperatorCallExpr>(Call) ? Call.getArg(0) : Call.getCallee())
          ->IgnoreImplicit();
  if (Callee->children().empty())
    return false;
  const auto *Base = dyn_cast_or_null<Expr>(*Callee->child_begin());
  const auto *Object =
      Base ? dyn_cast<DeclRefExpr>(Base->IgnoreImplicit()) : nullptr;
  return Object && Object->getDecl()->isImplicit() &&
         Object->getDecl()->getDeclName().isIdentifier() &&
         Object->getDecl()->getName() == "__promise";
}

/// Whether `N` is the braces of `const T &x{a}`, which Sema shows as `T{a}`
/// with the type at the place of `x`.
bool beginsAtReference(const Node &N) {
  for (const Expr *E = N.Used; E != N.Written; E = unwrap(E))
    if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E);
        Temporary && Temporary->getExtendingDecl())
      return !Temporary->getExtendingDecl()->isImplicit() &&
             Temporary->getExtendingDecl()->getLocation() ==
                 N.Written->getBeginLoc();
  return false;
}

class Parser {
public:
  explicit Parser(const Tokens &Stream) : Stream(Stream) {}

  Node parse(const Expr *Used) {
    Node N;
    N.Used = N.Written = Used;
    while (const Expr *Inner = unwrap(N.Written)) {
      if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(N.Written))
        N.Array = List;
      N.Written = Inner;
    }
    N.Range = Stream.of(N.Written);
    if (!parseSequencing(N) && !parseCall(N) && !parseInitialization(N) &&
        !parseSpecial(N))
      parseOther(N);
    return N;
  }

private:
  void add(Node &N, const Expr *Operand) {
    if (!Operand || Operand->isDefaultArgument() ||
        Operand->isImplicitCXXThis())
      return;
    if (const auto *Designated = dyn_cast<DesignatedInitExpr>(Operand))
      Operand = Designated->getInit();
    Node Child = parse(Operand);
    if (!Child.Range.empty())
      N.Operands.push_back(std::move(Child));
  }

  void set(Node &N, Kind Is, ArrayRef<const Expr *> Operands) {
    N.Is = Is;
    for (const Expr *Operand : Operands)
      add(N, Operand);
  }

  void setBinary(Node &N, OverloadedOperatorKind Operator, const Expr *Left,
                 const Expr *Right) {
    if (CXXOperatorCallExpr::isAssignmentOp(Operator))
      std::swap(Left, Right);
    set(N, Kind::Operation, {Left, Right});
    N.Sequenced = CXXOperatorCallExpr::isAssignmentOp(Operator) ||
                  llvm::is_contained({OO_LessLess, OO_GreaterGreater, OO_Comma,
                                      OO_AmpAmp, OO_PipePipe, OO_ArrowStar},
                                     Operator);
  }

  /// An instantiation makes a plain call of `10ms`.
  bool isSuffixedLiteral(const CallExpr &Call) const {
    unsigned Last = Stream.at(Call.getRParenLoc());
    return Last != Tokens::None && Stream[Last].isLiteral();
  }

  bool parseSequencing(Node &N) {
    const Expr *E = N.Written;
    if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
      const Expr *Both[] = {Binary->getLHS(), Binary->getRHS()};
      if (Binary->isCommaOp()) {
        set(N, Kind::Comma, Both);
      } else if (Binary->isLogicalOp()) {
        set(N, Kind::Logical, Both);
      } else if (Binary->isPtrMemOp()) {
        set(N, Kind::Member, Both);
        N.Sequenced = 1;
      } else {
        setBinary(N, BinaryOperator::getOverloadedOperator(Binary->getOpcode()),
                  Both[0], Both[1]);
      }
    } else if (const auto *Choice = dyn_cast<ConditionalOperator>(E)) {
      set(N, Kind::Conditional,
          {Choice->getCond(), Choice->getTrueExpr(), Choice->getFalseExpr()});
    } else if (const auto *Elvis = dyn_cast<BinaryConditionalOperator>(E)) {
      set(N, Kind::Elvis, {Elvis->getCommon(), Elvis->getFalseExpr()});
    } else if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E)) {
      set(N, Kind::Operation, {Subscript->getLHS(), Subscript->getRHS()});
      N.Sequenced = 1;
    } else if (const auto *Paren = dyn_cast<ParenExpr>(E)) {
      set(N, Kind::Paren, Paren->getSubExpr());
    } else if (const auto *Compare = dyn_cast<CXXRewrittenBinaryOperator>(E)) {
      set(N, Kind::Operation, {Compare->getLHS(), Compare->getRHS()});
    } else {
      return false;
    }
    return true;
  }

  bool parseCall(Node &N) {
    const auto *Call = dyn_cast<CallExpr>(N.Written);
    if (!Call)
      return false;
    if (isSuffixedLiteral(*Call) && !isa<CXXOperatorCallExpr>(Call))
      return true;
    if (!N.Range.empty() &&
        Stream.word(N.Range.Begin) == "__builtin_constant_p" &&
        Stream.brackets(N.Range.Begin + 1).End == N.Range.End)
      return true; // Its operand is not evaluated.
    ArrayRef<const Expr *> Arguments(Call->getArgs(), Call->getNumArgs());
    const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call);
    OverloadedOperatorKind Is = Operator ? Operator->getOperator() : OO_Call;
    if (Is == OO_Call || Is == OO_Subscript) {
      if (!Operator)
        add(N, Call->getCallee());
      set(N, Kind::Operation, Arguments);
      N.Sequenced = 1;
      N.Consumer = Call;
    } else if (Arguments.size() == 1 || Is == OO_PlusPlus ||
               Is == OO_MinusMinus) {
      set(N, Kind::Operation, Arguments[0]);
    } else if (Call->isTypeDependent() &&
               (Is == OO_AmpAmp || Is == OO_PipePipe || Is == OO_Comma)) {
      // Only the instantiations tell whether these are overloaded.
      set(N, Is == OO_Comma ? Kind::Comma : Kind::Logical, Arguments);
    } else {
      setBinary(N, Is, Arguments[0], Arguments[1]);
    }
    return true;
  }

  /// Takes the operands and brackets from a construction or a list.
  bool takeArguments(Node &N, const Expr *E) {
    SourceRange Brackets = E->getSourceRange();
    bool Ordered = true;
    if (const auto *Construct = dyn_cast<CXXConstructExpr>(E)) {
      Brackets = Construct->getParenOrBraceRange();
      Ordered = Construct->isListInitialization();
      if (Construct->isStdInitListInitialization()) {
        Node List = parse(Construct->getArg(0));
        N.Operands = std::move(List.Operands);
        N.Array = List.Array;
        Brackets = List.Written->getSourceRange();
      } else {
        for (const Expr *Argument : Construct->arguments())
          add(N, Argument);
      }
    } else if (const auto *List = dyn_cast<InitListExpr>(E)) {
      takeElements(N, List);
    } else if (const auto *List = dyn_cast<ParenListExpr>(E)) {
      Ordered = false;
      for (const Stmt *Element : List->children())
        add(N, cast<Expr>(Element));
    } else if (const auto *List = dyn_cast<CXXParenListInitExpr>(E)) {
      for (const Expr *Element : List->getUserSpecifiedInitExprs())
        add(N, Element);
    } else {
      return false;
    }
    N.Consumer = E;
    N.Brackets = Stream.of(Brackets);
    // Where Sema has rebuilt `T(a)`, as it does in typeid, they begin in `T`.
    if (isa<CXXTemporaryObjectExpr>(E) && !N.Brackets.empty() &&
        !Stream[N.Brackets.Begin].isOneOf(tok::l_paren, tok::l_brace) &&
        Stream[N.Brackets.Begin + 1].isOneOf(tok::l_paren, tok::l_brace))
      ++N.Brackets.Begin;
    N.Sequenced = Ordered ? N.Operands.size() : 0;
    return true;
  }

  /// The elements as written, each with the conversions that only the semantic
  /// form of the list has.
  void takeElements(Node &N, const InitListExpr *List) {
    const InitListExpr *Syntactic =
        List->getSyntacticForm() ? List->getSyntacticForm() : List;
    for (const Expr *Element : Syntactic->inits())
      add(N, Element);
    // The elements of a pack all have the same tokens.
    std::map<TokenRange, size_t> Seen;
    if (Syntactic != List)
      takeConversions(N, List, Seen);
  }

  void takeConversions(Node &N, const InitListExpr *Semantic,
                       std::map<TokenRange, size_t> &Seen) {
    for (const Expr *Element : Semantic->inits()) {
      if (!Element || isa<CXXDefaultInitExpr, ImplicitValueInitExpr>(Element))
        continue;
      const auto *Nested = dyn_cast<InitListExpr>(Element);
      if (Nested &&
          !Stream.is(Stream.at(Nested->getBeginLoc()), tok::l_brace)) {
        takeConversions(N, Nested, Seen);
        continue;
      }
      // The construction in `.member{a}` begins at the dot.
      TokenRange Range = Stream.of(written(Element));
      if (Stream.is(Range.Begin, tok::period))
        Range.Begin += 2;
      auto Same = llvm::partition_point(N.Operands, [&](const Node &Operand) {
        return Operand.Range < Range;
      });
      Same += std::min<size_t>(Seen[Range]++, N.Operands.end() - Same);
      if (Same != N.Operands.end() && Same->Range == Range &&
          Same->Used != Element)
        *Same = parse(Element);
    }
  }

  bool parseInitialization(Node &N) {
    const Expr *E = N.Written;
    if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E)) {
      N.Is = Kind::Operation;
      Node Operand = parse(Cast->getSubExpr());
      if (Operand.Is != Kind::List) {
        N.Operands.push_back(std::move(Operand));
        return true;
      }
      adopt(N, std::move(Operand));
    } else if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(E)) {
      N.Is = Kind::Operation;
      adopt(N, parse(Literal->getInitializer()));
    } else if (const auto *Typed = dyn_cast<CXXUnresolvedConstructExpr>(E)) {
      N.Is = Kind::Operation;
      if (Typed->isListInitialization())
        adopt(N, parse(Typed->getArg(0)));
      else
        for (const Expr *Argument : Typed->arguments())
          add(N, Argument);
    } else if (takeArguments(N, E)) {
      N.Is = isa<CXXTemporaryObjectExpr>(E) && !beginsAtReference(N)
                 ? Kind::Operation
                 : Kind::List;
      if (N.Is == Kind::List)
        N.Range = N.Brackets;
    } else {
      return false;
    }
    return true;
  }

  static void adopt(Node &N, Node List) {
    N.Operands = std::move(List.Operands);
    N.Sequenced = List.Sequenced;
    N.Consumer = List.Consumer;
    N.Brackets = List.Brackets;
    N.Array = List.Array;
  }

  void parseSuspension(Node &N, const CoroutineSuspendExpr &Suspend) {
    N.Is = isa<CoyieldExpr>(Suspend) ? Kind::Yield : Kind::Await;
    const Expr *Operand = Suspend.getCommonExpr();
    const auto *Operator = dyn_cast<CXXOperatorCallExpr>(written(Operand));
    const auto *Unresolved = dyn_cast<UnaryOperator>(written(Operand));
    if (Operator && Operator->getOperator() == OO_Coawait) {
      N.Operator = Operator;
      Operand = Operator->getArg(0);
    } else if (Unresolved && Unresolved->getOpcode() == UO_Coawait) {
      Operand = Unresolved->getSubExpr();
    }
    if (const auto *Call = dyn_cast<CallExpr>(written(Operand));
        Call && callsPromise(*Call)) {
      N.Transform = Call;
      Operand = firstArgument(*Call);
    }
    add(N, Operand);
  }

  bool parseSpecial(Node &N) {
    const Expr *E = N.Written;
    if (const auto *Suspend = dyn_cast<CoroutineSuspendExpr>(E)) {
      parseSuspension(N, *Suspend);
    } else if (const auto *Await = dyn_cast<DependentCoawaitExpr>(E)) {
      set(N, Kind::Await, Await->getOperand());
    } else if (const auto *New = dyn_cast<CXXNewExpr>(E)) {
      N.Is = Kind::New;
      // In an instantiation, one with no initialiser may end at its keyword.
      N.Range.End =
          std::max({N.Range.End, Stream.of(New->getTypeIdParens()).End,
                    Stream
                        .of(New->getAllocatedTypeSourceInfo()
                                ->getTypeLoc()
                                .getSourceRange())
                        .End});
      add(N, New->getArraySize().value_or(nullptr));
      for (const Expr *Argument : New->placement_arguments())
        add(N, Argument);
      add(N, New->getInitializer());
      N.Sequenced = N.Operands.size();
    } else if (const auto *Lambda = dyn_cast<LambdaExpr>(E)) {
      N.Is = Kind::Lambda;
      for (const LambdaCapture &Capture : Lambda->explicit_captures())
        if (Lambda->isInitCapture(&Capture))
          add(N, cast<VarDecl>(Capture.getCapturedVar())->getInit());
    } else if (const auto *Expansion = dyn_cast<PackExpansionExpr>(E)) {
      set(N, Kind::Expansion, Expansion->getPattern());
    } else if (const auto *Fold = dyn_cast<CXXFoldExpr>(E)) {
      set(N, Kind::Fold, {Fold->getLHS(), Fold->getRHS()});
    } else if (isa<StmtExpr>(E)) {
      N.Is = Kind::Block;
    } else {
      return false;
    }
    if (N.Is == Kind::Await || N.Is == Kind::Yield) {
      unsigned Keyword = Stream.at(E->getBeginLoc());
      N.Range = {Keyword, Stream.is(Keyword, tok::identifier)
                              ? Stream.brackets(Keyword + 1).End
                              : N.Operands[0].Range.End};
    }
    return true;
  }

  void parseOther(Node &N) {
    const Expr *E = N.Written;
    const auto *TypeId = dyn_cast<CXXTypeidExpr>(E);
    // What these hold is not evaluated, not all evaluated, or not written here.
    if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, UserDefinedLiteral,
            SubstNonTypeTemplateParmExpr, PredefinedExpr, GenericSelectionExpr,
            ChooseExpr, PackIndexingExpr>(E) ||
        (TypeId && !TypeId->isPotentiallyEvaluated() &&
         !TypeId->isValueDependent()))
      return;
    for (const Stmt *Child : E->children())
      add(N, dyn_cast_or_null<Expr>(Child));
    if (isa<MemberExpr, CXXDependentScopeMemberExpr, UnresolvedMemberExpr,
            CXXPseudoDestructorExpr>(E))
      N.Is = Kind::Member;
    else if (!N.Operands.empty())
      N.Is = Kind::Operation;
  }

  const Tokens &Stream;
};

} // namespace

const Expr *firstArgument(const CallExpr &Call) {
  unsigned First = isa<CXXOperatorCallExpr>(Call);
  return First < Call.getNumArgs() && !Call.getArg(First)->isDefaultArgument()
             ? Call.getArg(First)
             : nullptr;
}

bool hasPrivateDestructor(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  const CXXDestructorDecl *Destructor =
      Class && Class->hasDefinition() ? Class->getDestructor() : nullptr;
  return Destructor && Destructor->getAccess() != AS_public;
}

bool isLiteral(const Expr &E) {
  return isa<IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr,
             CharacterLiteral>(E);
}

bool isImmediateCall(const Stmt *S) {
  const auto *Constant = dyn_cast<ConstantExpr>(S);
  return Constant && Constant->isImmediateInvocation();
}

bool hasExpansion(const Node &N) {
  return llvm::any_of(N.Operands, [](const Node &Operand) {
    return Operand.Is == Kind::Expansion;
  });
}

bool hasBlock(const Node &N) {
  return N.Is == Kind::Block || llvm::any_of(N.Operands, hasBlock);
}

bool fillsTextArray(const Node &N) {
  return (isa<clang::StringLiteral>(N.Written) &&
          N.Used->getType()->isArrayType()) ||
         (isa_and_nonnull<InitListExpr>(N.Consumer) &&
          llvm::any_of(N.Operands, fillsTextArray));
}

bool isDependent(const Node &N) {
  QualType T = N.Written->getType();
  // A list that nothing has been initialised from has no type yet.
  return T.isNull() || N.Written->isTypeDependent() ||
         (N.Is == Kind::List && T->isVoidType());
}

Node parse(const Expr *E, const Tokens &Stream) {
  return Parser(Stream).parse(E);
}

} // namespace movenext
