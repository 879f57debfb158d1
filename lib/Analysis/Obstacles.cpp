//===- Obstacles.cpp - What keeps a machine from being copied -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A copy of a machine must not lead into the original. So this looks, among
/// all that a suspension keeps, for what may point at something else that it
/// keeps.
///
//===----------------------------------------------------------------------===//

#include "movenext/Analysis/Obstacles.h"
#include "Crossings.h"
#include "PointsTo.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Analysis/Objects.h"
#include "movenext/Frontend/Values.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace movenext {
namespace {

/// The temporary that `E` is, if it is no more than that.
const MaterializeTemporaryExpr *asTemporary(const Expr *E) {
  for (;;) {
    E = E->IgnoreParens();
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
        Cast && E->isGLValue())
      E = Cast->getSubExpr();
    else
      return dyn_cast<MaterializeTemporaryExpr>(E);
  }
}

class Finder {
public:
  Finder(const FunctionDecl &Function, const KeptTokens &Kept,
         const Survey &Found, const Tokens &Stream)
      : Function(Function), Kept(Kept), Found(Found), Stream(Stream),
        Flow(Function) {}

  std::vector<Obstacle> run() && {
    statement(writtenBody(Function));
    followPaths();
    for (const PointsTo::Object &Each : Flow.objects())
      if (isKept(Each))
        judge(Each);
    for (const auto &[Holder, Keyword, Value] : Awaited)
      judge(Holder, Keyword, Value);
    for (const auto &[Operand, Smallest] : Saved)
      judge("saved_operand", Operand->first, Smallest.second);
    return std::move(Result);
  }

private:
  /// `Live` has gone by the order of the text, which has paths that the
  /// program has not.
  void followPaths() {
    VariableSet Pointing;
    for (const PointsTo::Object &Each : Flow.objects())
      if (isa_and_nonnull<VarDecl>(Each.Variable) && !Each.Depth &&
          !isa<DecompositionDecl>(Each.Variable) &&
          !Each.Variable->isImplicit() && !Hidden.contains(Each.Variable) &&
          Live.contains(Each.Variable) && Each.Holds.find_last() > 0)
        Pointing.insert(Each.Variable);
    if (Pointing.empty())
      return;
    VariableSet Crossing =
        crossingVariables(*writtenBody(Function), Pointing, Found, Stream);
    for (const ValueDecl *Each : Pointing)
      if (!Crossing.contains(Each))
        Live.erase(Each);
  }

  std::string describe(const PointsTo::Object &Each) const {
    if (!Each.Variable)
      return Each.Temporary ? "temporary_object" : "copy_of_this";
    if (Hidden.contains(Each.Variable) &&
        Each.Variable->isReserved(Function.getLangOpts()) !=
            ReservedIdentifierStatus::NotReserved)
      return "loop_iterator";
    if (const auto *Whole = dyn_cast<DecompositionDecl>(Each.Variable)) {
      ArrayRef<BindingDecl *> Parts = Whole->bindings();
      const auto *Pointing = llvm::find_if(Parts, [](const BindingDecl *Part) {
        return !pointeesOf(Part->getType()).empty();
      });
      if (!Parts.empty())
        return (*(Pointing == Parts.end() ? Parts.begin() : Pointing))
            ->getName()
            .str();
    }
    return Each.Variable->getIdentifier() ? Each.Variable->getName().str()
                                          : "unnamed";
  }

  bool isKept(const ValueDecl &Variable) const {
    if (Variable.isImplicit() && !isa<ParmVarDecl>(Variable))
      return Hidden.contains(&Variable);
    return Kept.Variables.count(Stream.at(Variable.getLocation()));
  }

  bool isKept(const PointsTo::Object &Each) const {
    if (Flow.isCapturedThis(Each))
      return true;
    if (Each.Depth ||
        (!Each.Variable &&
         !isa_and_nonnull<MaterializeTemporaryExpr>(Each.Temporary)))
      return false;
    if (Each.Variable)
      return isKept(*Each.Variable);
    const ValueDecl *Extender =
        cast<MaterializeTemporaryExpr>(Each.Temporary)->getExtendingDecl();
    return Extender ? isKept(*Extender) || Ranges.contains(Extender)
                    : Temporaries.contains(Each.Temporary);
  }

  unsigned tokenOf(const PointsTo::Object &Each) const {
    unsigned Token = Each.Variable    ? Stream.at(Each.Variable->getLocation())
                     : Each.Temporary ? Stream.at(Each.Temporary->getBeginLoc())
                                      : Tokens::None;
    return Token == Tokens::None ? Stream.at(Function.getBody()->getBeginLoc())
                                 : Token;
  }

  void judge(const std::string &Holder, unsigned Token, const Targets &Value) {
    for (unsigned Each : Value)
      if (isKept(Flow[Each]))
        return Result.push_back({Holder, describe(Flow[Each]), Token});
  }

  void judge(const PointsTo::Object &Each) {
    if (Each.Escapes)
      Result.push_back({{}, describe(Each), tokenOf(Each)});
    // What nothing reads again may point anywhere.
    bool IsRead = Each.Type.isDestructedType() || Flow.isCapturedThis(Each) ||
                  (Each.Variable ? HasGoto || Live.contains(Each.Variable)
                                 : Operands.contains(Each.Temporary));
    if (!IsRead)
      return;
    if (!Each.Type->isReferenceType() &&
        (pointsIntoItself(Each.Type) ||
         llvm::any_of(elementsOf(Each.Type), pointsIntoItself)))
      Result.push_back({describe(Each), describe(Each), tokenOf(Each)});
    else
      judge(describe(Each), tokenOf(Each), Each.Holds);
  }

  /// Whether a suspension may come between a declaration and `Use`.
  bool followsSuspension(unsigned Declared, unsigned Use) const {
    return Found.suspendsIn({Use, Whole.End}) ||
           llvm::any_of(
               Rounds,
               [&](TokenRange Round) { return !Round.contains(Declared); }) ||
           std::any_of(
               llvm::lower_bound(Found.Suspensions, Declared),
               llvm::lower_bound(Found.Suspensions, std::max(Declared, Use)),
               [&](unsigned Keyword) {
                 return Found.OperandEnds.lookup(Keyword) <= Use;
               });
  }

  void mention(const ValueDecl *Named, unsigned Token) {
    if (const auto *Binding = dyn_cast<BindingDecl>(Named)) {
      if (Binding->getHoldingVar())
        mention(Binding->getHoldingVar(), Token);
      Named = Binding->getDecomposedDecl();
    }
    // A variable's life begins once its initialiser has run.
    unsigned Born = Stream.at(Named->getEndLoc());
    if (!Live.contains(Named) &&
        (Born == Tokens::None || followsSuspension(Born, Token)))
      Live.insert(Named);
  }

  void await(const CoroutineSuspendExpr &E) {
    unsigned Keyword = Stream.at(E.getKeywordLoc());
    const Expr *Operand = E.getOperand();
    bool KeepsAddress = true;
    if (isa<CoyieldExpr>(E)) {
      Operand = cast<CallExpr>(Operand->IgnoreImplicit())->getArg(0);
      KeepsAddress = cast<ClassTemplateSpecializationDecl>(
                         Function.getReturnType()->getAsCXXRecordDecl())
                         ->getTemplateArgs()[0]
                         .getAsType()
                         ->isReferenceType();
    } else if (Kept.NamedAgain.count(Keyword) || asTemporary(Operand)) {
      KeepsAddress = false;
    }
    Targets Value = Flow.of(*Operand);
    if (Operand->isGLValue() && !KeepsAddress)
      Value = Flow.load(Value, Operand->getType());
    Awaited.emplace_back(isa<CoyieldExpr>(E) ? "yielded_element"
                                             : "awaited_operand",
                         Keyword, Value);
    llvm::SaveAndRestore Inside(
        InOperand, !Found.suspendsIn({Keyword + 1, Stream.of(&E).End}));
    expression(Operand);
  }

  /// An operand that waits in a field for a later suspension.
  void checkSaved(const Expr &E) {
    TokenRange Range = Stream.of(&E);
    if (InOperand || Range.empty() || asTemporary(&E))
      return;
    for (const auto &Entry :
         llvm::make_range(Kept.Operands.equal_range(Range.Begin))) {
      const KeptTokens::Operand &Each = Entry.second;
      // With no range to go by, it may be any that ends before the suspension.
      if (Each.Range.empty() ? Found.suspendsIn(Range)
                             : !Range.contains(Each.Range))
        continue;
      auto &[End, Value] = Saved[&Entry];
      if (!Each.Range.empty() && std::exchange(End, Range.End) != Range.End)
        Value.clear();
      using Held = KeptTokens::Operand::Held;
      bool IsCopied =
          Each.As == Held::Value ||
          (Each.As == Held::ValueIfScalar && E.getType()->isScalarType());
      if (E.isPRValue() || !IsCopied)
        Value |= Flow.of(E);
      else if (!Each.Range.empty())
        Value |= Flow.load(Flow.of(E), E.getType());
    }
  }

  void expression(const Expr *E) {
    if (const auto *Await = dyn_cast<CoroutineSuspendExpr>(E);
        Await && !InLambda) {
      checkSaved(*E);
      return await(*Await);
    }
    if (const auto *Name = dyn_cast<DeclRefExpr>(E))
      mention(Name->getDecl(), Stream.at(Name->getLocation()));
    if (Found.suspendsIn(Whole) && !InLambda) {
      checkSaved(*E);
      unsigned First = Stream.at(E->getBeginLoc());
      if (isa<MaterializeTemporaryExpr>(E) &&
          (InOperand || First == Tokens::None ||
           Found.suspendsIn({Stream.of(E).End, Whole.End}) ||
           Kept.Operands.count(First)))
        Temporaries.insert(E);
      if (isa<MaterializeTemporaryExpr>(E) && !InOperand &&
          Found.suspendsIn({Stream.of(E).End, Whole.End}))
        Operands.insert(E);
    }
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
      return expression(Default->getExpr());
    if (const auto *Copy = dyn_cast<ArrayInitLoopExpr>(E))
      return expression(Copy->getCommonExpr()->getSourceExpr());
    llvm::SaveAndRestore Inside(InLambda, InLambda || isa<LambdaExpr>(E));
    for (const Stmt *Child : E->children())
      if (const auto *Part = dyn_cast_or_null<Expr>(Child))
        expression(Part);
      else
        statement(Child);
  }

  void loop(const CXXForRangeStmt &For) {
    unsigned Colon = Stream.at(For.getColonLoc());
    statement(For.getInit());
    statement(For.getRangeInit());
    if (!InLambda && Found.suspendsIn(Stream.ofStatement(For.getBody()))) {
      const auto *Range = cast<VarDecl>(For.getRangeStmt()->getSingleDecl());
      Ranges.insert(Range);
      // A sequence is named again in each round.
      if (const auto *Name = dyn_cast<DeclRefExpr>(For.getRangeInit()))
        Live.insert(Name->getDecl());
      if (!Kept.NamedAgain.count(Colon) ||
          !isSequence(Range->getType().getNonReferenceType()))
        keepIterator(*For.getBeginStmt());
      else if (!isa<DeclRefExpr>(For.getRangeInit()) &&
               !For.getRangeInit()->IgnoreImplicit()->isPRValue())
        keepIterator(*For.getRangeStmt());
    }
    declarations(*For.getLoopVarStmt());
    repeated({Stream.at(For.getLoopVariable()->getLocation()),
              Stream.ofStatement(&For).End},
             {For.getBody()});
  }

  void keepIterator(const DeclStmt &Declaration) {
    const auto *Variable = cast<VarDecl>(Declaration.getSingleDecl());
    Hidden.insert(Variable);
    Live.insert(Variable);
  }

  /// The results of a get<> of the user's are kept. Others are asked for again.
  void declarations(const DeclStmt &S) {
    for (const Decl *Each : S.decls())
      if (const auto *Bound = dyn_cast<DecompositionDecl>(Each);
          Bound && Kept.Operands.count(Stream.at(Bound->getLocation())))
        for (const BindingDecl *Binding : Bound->bindings())
          if (Binding->getHoldingVar())
            Hidden.insert(Binding->getHoldingVar());
  }

  void repeated(TokenRange Round, ArrayRef<const Stmt *> Parts) {
    bool Suspends = Found.suspendsIn(Round);
    if (Suspends)
      Rounds.push_back(Round);
    for (const Stmt *Each : Parts)
      statement(Each);
    if (Suspends)
      Rounds.pop_back();
  }

  void statement(const Stmt *S) {
    if (!S)
      return;
    HasGoto |= isa<GotoStmt, IndirectGotoStmt>(S);
    if (const auto *E = dyn_cast<Expr>(S)) {
      llvm::SaveAndRestore Full(Whole, InLambda ? Whole : Stream.of(E));
      llvm::SaveAndRestore Outside(InOperand, false);
      return expression(E);
    }
    if (const auto *Return = dyn_cast<CoreturnStmt>(S))
      return statement(Return->getOperand());
    if (const auto *Nested = dyn_cast<CoroutineBodyStmt>(S))
      return statement(Nested->getBody());
    if (const auto *For = dyn_cast<CXXForRangeStmt>(S);
        For && For->getBeginStmt())
      return loop(*For);
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      declarations(*Declarations);
    SmallVector<const Stmt *> Parts(S->children());
    if (const auto *For = dyn_cast<ForStmt>(S)) {
      statement(For->getInit());
      return repeated({For->getInit() ? Stream.ofStatement(For->getInit()).End
                                      : Stream.at(For->getLParenLoc()),
                       Stream.ofStatement(S).End},
                      ArrayRef(Parts).drop_front());
    }
    repeated(isa<WhileStmt, DoStmt>(S) ? Stream.ofStatement(S) : TokenRange(),
             Parts);
  }

  const FunctionDecl &Function;
  const KeptTokens &Kept;
  const Survey &Found;
  const Tokens &Stream;
  PointsTo Flow;

  /// The full expression, and the loops with suspensions, around this place.
  TokenRange Whole;
  SmallVector<TokenRange> Rounds;
  /// In the operand of an await, whose own suspension is the next.
  bool InOperand = false;
  bool InLambda = false, HasGoto = false;

  /// The variables that are read after a suspension.
  llvm::DenseSet<const ValueDecl *> Live;
  /// The compiler's own variables that are kept, and those that only extend a
  /// loop's range.
  llvm::DenseSet<const ValueDecl *> Hidden, Ranges;
  /// The temporaries that are kept, and those of them that are used after a
  /// later suspension of their statement.
  llvm::DenseSet<const Expr *> Temporaries, Operands;
  std::vector<std::tuple<std::string, unsigned, Targets>> Awaited;
  /// The end of the smallest expression that an operand can be, and its value.
  llvm::MapVector<const std::pair<const unsigned, KeptTokens::Operand> *,
                  std::pair<unsigned, Targets>>
      Saved;
  std::vector<Obstacle> Result;
};

} // namespace

std::vector<Obstacle> findObstacles(const FunctionDecl &Instantiation,
                                    const KeptTokens &Kept, const Survey &Found,
                                    const Tokens &Stream) {
  return Finder(Instantiation, Kept, Found, Stream).run();
}

} // namespace movenext
