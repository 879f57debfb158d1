//===- Crossings.cpp - Values that outlast a suspension -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Crossings.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SetOperations.h"

using namespace clang;

namespace movenext {
namespace {

/// The variable to which `E` gives a whole new value, and that value.
std::pair<const ValueDecl *, const Expr *> assignmentIn(const Expr &E) {
  const Expr *Left = nullptr, *Right = nullptr;
  if (const auto *Plain = dyn_cast<BinaryOperator>(E.IgnoreImplicit());
      Plain && Plain->getOpcode() == BO_Assign) {
    Left = Plain->getLHS();
    Right = Plain->getRHS();
  } else if (const auto *Call =
                 dyn_cast<CXXOperatorCallExpr>(E.IgnoreImplicit());
             Call && Call->getOperator() == OO_Equal &&
             Call->getDirectCallee() && Call->getDirectCallee()->isTrivial()) {
    Left = Call->getArg(0);
    Right = Call->getArg(1);
  }
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(Left);
  if (!Name || Name->getDecl()->getType()->isReferenceType())
    return {nullptr, &E};
  return {Name->getDecl(), Right};
}

class Walker {
public:
  Walker(const VariableSet &Variables, const Survey &Found,
         const Tokens &Stream)
      : Variables(Variables), Found(Found), Stream(Stream) {}

  VariableSet run(const Stmt &Body) {
    for (const ValueDecl *Each : Variables)
      if (isa<ParmVarDecl>(Each))
        Fresh->insert(Each);
    statement(&Body);
    return IsIrregular ? Variables : Crossing;
  }

private:
  /// The variables that every path has written since its last suspension.
  /// Nothing where no path leads.
  using State = std::optional<VariableSet>;

  void meet(const State &Other) {
    if (!Fresh)
      Fresh = Other;
    else if (Other)
      llvm::set_intersect(*Fresh, *Other);
  }

  /// Leaves what holds all through `S`.
  void enter(const Stmt &S) {
    TokenRange Range = Stream.of(&S);
    if (Fresh && (Range.empty() || Found.suspendsIn(Range)))
      Fresh->clear();
  }

  void write(const ValueDecl *Variable) {
    if (Fresh && Variables.contains(Variable))
      Fresh->insert(Variable);
  }

  void mentions(const Stmt *S) {
    if (!S || !Fresh)
      return;
    IsIrregular |= isa<StmtExpr>(S);
    if (const auto *Name = dyn_cast<DeclRefExpr>(S);
        Name && Variables.contains(Name->getDecl()) &&
        !Fresh->contains(Name->getDecl()))
      Crossing.insert(Name->getDecl());
    // The other children of an await repeat its operand.
    if (const auto *Await = dyn_cast<CoroutineSuspendExpr>(S))
      return mentions(Await->getOperand());
    if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(S))
      return mentions(Opaque->getSourceExpr());
    for (const Stmt *Child : S->children())
      mentions(Child);
  }

  // Any operand may be read after the statement's suspensions.
  void expression(const Expr &E) {
    enter(E);
    auto [Written, Value] = assignmentIn(E);
    mentions(Value);
    write(Written);
    if (isa<CXXThrowExpr>(E.IgnoreImplicit()))
      Fresh.reset();
  }

  /// Each of `Parts` may come after any part of `Whole`, and so may its end.
  void repeated(const Stmt &Whole, ArrayRef<ArrayRef<const Stmt *>> Parts) {
    enter(Whole);
    State Always = Fresh;
    for (ArrayRef<const Stmt *> Part : Parts) {
      for (const Stmt *Each : Part)
        statement(Each);
      Fresh = Always;
    }
  }

  template <class Choice> void condition(const Choice &S) {
    statement(S.getInit());
    statement(S.getConditionVariableDeclStmt());
    statement(S.getCond());
  }

  void choice(const SwitchStmt &Switch) {
    condition(Switch);
    State Start = std::exchange(Fresh, std::nullopt);
    IsIrregular |= !isa<CompoundStmt>(Switch.getBody());
    for (const Stmt *Each : Switch.getBody()->children()) {
      while (const auto *Case = dyn_cast_or_null<SwitchCase>(Each)) {
        meet(Start);
        Each = Case->getSubStmt();
      }
      statement(Each);
    }
    Fresh = Start;
    enter(Switch);
  }

  void branch(const IfStmt &If) {
    condition(If);
    State Other = Fresh;
    statement(If.getThen());
    std::swap(Fresh, Other);
    statement(If.getElse());
    meet(Other);
  }

  void statement(const Stmt *S) {
    if (!S)
      return;
    IsIrregular |= isa<LabelStmt, SwitchCase, AsmStmt, CapturedStmt>(S);
    if (const auto *E = dyn_cast<Expr>(S))
      return expression(*E);
    if (const auto *If = dyn_cast<IfStmt>(S))
      return branch(*If);
    if (const auto *Switch = dyn_cast<SwitchStmt>(S))
      return choice(*Switch);
    if (const auto *While = dyn_cast<WhileStmt>(S))
      return repeated(*S, {{While->getConditionVariableDeclStmt(),
                            While->getCond(), While->getBody()}});
    if (const auto *Do = dyn_cast<DoStmt>(S))
      return repeated(*S, {{Do->getBody()}, {Do->getCond()}});
    if (const auto *For = dyn_cast<ForStmt>(S)) {
      statement(For->getInit());
      return repeated(*S, {{For->getConditionVariableDeclStmt(), For->getCond(),
                            For->getBody()},
                           {For->getInc()}});
    }
    if (const auto *For = dyn_cast<CXXForRangeStmt>(S)) {
      statement(For->getInit());
      enter(*S);
      mentions(For->getRangeInit());
      State Always = Fresh;
      write(For->getLoopVariable());
      statement(For->getBody());
      Fresh = Always;
      return;
    }
    if (const auto *Try = dyn_cast<CXXTryStmt>(S)) {
      State Start = Fresh;
      statement(Try->getTryBlock());
      for (const Stmt *Handler : llvm::drop_begin(Try->children())) {
        State Other = std::exchange(Fresh, Start);
        enter(*S);
        statement(Handler);
        meet(Other);
      }
      return;
    }
    if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
      for (const Decl *Each : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Each)) {
          if (Variable->getInit() && !Stream.of(Variable->getInit()).empty())
            enter(*Variable->getInit());
          mentions(Variable->getInit());
          // An aggregate may be built in parts, around a suspension.
          if (Variable->getType()->isScalarType() ||
              !Found.suspendsIn(Stream.of(Variable->getSourceRange())))
            write(Variable);
        }
      return;
    }
    if (const auto *Return = dyn_cast<CoreturnStmt>(S))
      statement(Return->getOperand());
    else
      for (const Stmt *Child : S->children())
        statement(Child);
    if (isa<CoreturnStmt, BreakStmt, ContinueStmt>(S))
      Fresh.reset();
  }

  const VariableSet &Variables;
  const Survey &Found;
  const Tokens &Stream;
  State Fresh = VariableSet();
  VariableSet Crossing;
  /// Control may go in ways that are not followed.
  bool IsIrregular = false;
};

} // namespace

VariableSet crossingVariables(const Stmt &Body, const VariableSet &Variables,
                              const Survey &Found, const Tokens &Stream) {
  return Walker(Variables, Found, Stream).run(Body);
}

} // namespace movenext
