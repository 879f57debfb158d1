//===- TraceFlow.cpp - From statements to a graph -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Clang's own CFG is not made for templates, and leaves out most of the paths
/// of exceptions. This walks the statements once. A place where paths meet is a
/// branch that has one way out, which simplify() removes.
///
//===----------------------------------------------------------------------===//

#include "Excerpts.h"
#include "Flow.h"
#include "movenext/Analysis/Tokens.h"
#include "movenext/Plan/Plan.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace movenext {
namespace {

using Kind = Flow::Node::Kind;

bool neverReturns(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  return Call && Call->getDirectCallee() &&
         Call->getDirectCallee()->isNoReturn();
}

bool isLoop(const Stmt *S) {
  return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S);
}

class Tracer {
public:
  Tracer(const Coroutine &Planned, const Excerpts &Source)
      : Context(Planned.Function->getASTContext()), Source(Source) {
    for (const Suspension &Each : Planned.Suspensions)
      States[Each.Expression] = Each.State;
    Here = {{node(Kind::Start)}};
    Done = node(Kind::Done);
    Handler = node(Kind::Failed);
    trace(ownBody(*Planned.Function));
    jump(Done);
  }

  Flow Graph;

private:
  /// An edge whose end is not known yet.
  struct Exit {
    unsigned From;
    std::string Label = {};
  };
  using Exits = std::vector<Exit>;

  /// The ways in which a statement bears on the flow around it.
  enum Effect : uint8_t { Matters = 1, Breaks = 2, Continues = 4, HasCase = 8 };

  unsigned effectsOf(const Stmt *S) {
    if (auto Known = Effects.find(S); Known != Effects.end())
      return Known->second;
    unsigned Found = isa<BreakStmt>(S)      ? Breaks
                     : isa<ContinueStmt>(S) ? Continues
                     : isa<SwitchCase>(S)   ? HasCase
                                            : 0;
    if (isSuspension(S) || neverReturns(S) ||
        isa<CoreturnStmt, GotoStmt, IndirectGotoStmt, LabelStmt, CXXThrowExpr,
            CXXTryStmt>(S))
      Found = Matters;
    for (const Stmt *Part : partsOf(S))
      Found |= effectsOf(Part);
    if (isLoop(S))
      Found &= ~(Breaks | Continues);
    else if (isa<SwitchStmt>(S))
      Found &= ~(Breaks | HasCase);
    return Effects[S] = Found;
  }

  unsigned node(Kind Is, SourceRange Text = {}) {
    Flow::Node &Added = Graph.Nodes.emplace_back(Flow::Node{Is});
    if (Text.isValid()) {
      Added.Line = Source.place(Text.getBegin()).getLine();
      Added.Text = Source.text(Text);
    }
    return Graph.Nodes.size() - 1;
  }

  void jump(unsigned To) {
    for (Exit &Each : std::exchange(Here, {}))
      Graph.Edges.push_back({Each.From, To, false, std::move(Each.Label)});
  }
  unsigned enter(unsigned Node) {
    jump(Node);
    Here = {{Node}};
    return Node;
  }
  unsigned meetingPoint() { return node(Kind::Branch); }
  unsigned labelled(const LabelDecl *Label) {
    unsigned &Node = Labels[Label];
    return Node ? Node : Node = meetingPoint();
  }
  void join(const Exits &More) { llvm::append_range(Here, More); }

  void throwFromHere() {
    if (Context.getLangOpts().CXXExceptions)
      for (const Exit &Each : Here)
        Graph.Edges.push_back({Each.From, Handler, /*IsException=*/true});
  }

  /// Goes on where the answer is `Yes`, and gives the other way.
  Exits branch(SourceRange Text, const char *Yes, const char *No) {
    unsigned Node = enter(node(Kind::Branch, Text));
    Here = {{Node, Yes}};
    return {{Node, No}};
  }

  /// Goes on where `Condition` holds, and gives the ways where it does not.
  Exits test(const Expr *Condition) {
    if (!Condition)
      return {};
    if (bool Value; !Condition->isValueDependent() && !suspends(Condition) &&
                    !Condition->HasSideEffects(Context) &&
                    Condition->EvaluateAsBooleanCondition(Value, Context))
      return Value ? Exits() : std::exchange(Here, {});
    const auto *Logical =
        dyn_cast<BinaryOperator>(Condition->IgnoreImplicit()->IgnoreParens());
    if (!Logical || !Logical->isLogicalOp() || !effectsOf(Logical->getRHS())) {
      trace(Condition);
      return branch(Condition->getSourceRange(), "yes", "no");
    }
    Exits Decided = test(Logical->getLHS());
    bool IsOr = Logical->getOpcode() == BO_LOr;
    if (IsOr)
      std::swap(Here, Decided);
    Exits False = test(Logical->getRHS());
    llvm::append_range(IsOr ? Here : False, Decided);
    return False;
  }

  void choose(const Expr *Condition, const Stmt *Then, const Stmt *Else) {
    Exits Other = test(Condition);
    trace(Then);
    std::swap(Here, Other);
    trace(Else);
    join(Other);
  }

  /// `Before` and `After` surround the body, and give the ways out of the loop.
  void loop(llvm::function_ref<Exits()> Before, const Stmt *Body,
            llvm::function_ref<Exits()> After) {
    unsigned Top = enter(meetingPoint());
    Exits Out = Before();
    unsigned Next = meetingPoint(), End = meetingPoint();
    {
      llvm::SaveAndRestore InLoop(Continue, Next), Breakable(Break, End);
      trace(Body);
    }
    enter(Next);
    llvm::append_range(Out, After());
    jump(Top);
    Here = std::move(Out);
    enter(End);
  }

  /// A loop over the elements of a range or of a pack.
  void forEach(SourceRange Head, const Stmt *Body) {
    loop([&] { return branch(Head, "next", "end"); }, Body,
         [] { return Exits(); });
  }

  template <class Loop> void testedLoop(const Loop &L, const Expr *Step) {
    loop(
        [&] {
          trace(L.getConditionVariableDeclStmt());
          return test(L.getCond());
        },
        L.getBody(), [&] { return trace(Step), Exits(); });
  }

  void traceSwitch(const SwitchStmt &S) {
    trace(S.getInit());
    trace(S.getConditionVariableDeclStmt());
    trace(S.getCond());
    unsigned Node =
        enter(node(Kind::Branch, {S.getSwitchLoc(), S.getRParenLoc()}));
    llvm::SaveAndRestore InSwitch(Switch, Node),
        Breakable(Break, meetingPoint());
    Here.clear();
    trace(S.getBody());
    const SwitchCase *Case = S.getSwitchCaseList();
    while (Case && !isa<DefaultStmt>(Case))
      Case = Case->getNextSwitchCase();
    if (!Case && !S.isAllEnumCasesCovered())
      Here.push_back({Node, "default"});
    enter(Break);
  }

  void traceTry(const CXXTryStmt &Try) {
    SmallVector<unsigned> Catches;
    for (unsigned I = 0; I < Try.getNumHandlers(); ++I) {
      const CXXCatchStmt &Each = *Try.getHandler(I);
      const VarDecl *Caught = Each.getExceptionDecl();
      Catches.push_back(node(Kind::Catch, Each.getCatchLoc()));
      Graph.Nodes.back().Text =
          "catch (" + (Caught ? Source.text(Caught->getSourceRange()) : "...") +
          ")";
    }
    {
      llvm::SaveAndRestore InTry(Handler, Catches.front());
      trace(Try.getTryBlock());
    }
    for (auto [I, Node] : llvm::enumerate(Catches)) {
      if (Try.getHandler(I)->getExceptionDecl())
        Graph.Edges.push_back(
            {Node, I + 1 < Catches.size() ? Catches[I + 1] : Handler,
             /*IsException=*/true});
      Exits Others = std::exchange(Here, Exits{Exit{Node}});
      trace(Try.getHandler(I)->getHandlerBlock());
      join(Others);
    }
  }

  /// Returns false if `S` is no branch and no loop.
  bool traceControl(const Stmt *S) {
    if (const auto *If = dyn_cast<IfStmt>(S)) {
      trace(If->getInit());
      trace(If->getConditionVariableDeclStmt());
      choose(If->getCond(), If->getThen(), If->getElse());
    } else if (const auto *Choice = dyn_cast<ConditionalOperator>(S)) {
      choose(Choice->getCond(), Choice->getTrueExpr(), Choice->getFalseExpr());
    } else if (const auto *Elvis = dyn_cast<BinaryConditionalOperator>(S)) {
      choose(Elvis->getCommon(), nullptr, Elvis->getFalseExpr());
    } else if (const auto *Logical = dyn_cast<BinaryOperator>(S);
               Logical && Logical->isLogicalOp()) {
      bool IsOr = Logical->getOpcode() == BO_LOr;
      choose(Logical->getLHS(), IsOr ? nullptr : Logical->getRHS(),
             IsOr ? Logical->getRHS() : nullptr);
    } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
      testedLoop(*While, nullptr);
    } else if (const auto *For = dyn_cast<ForStmt>(S)) {
      trace(For->getInit());
      testedLoop(*For, For->getInc());
    } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
      loop([] { return Exits(); }, Do->getBody(),
           [&] { return test(Do->getCond()); });
    } else if (const auto *For = dyn_cast<CXXForRangeStmt>(S)) {
      trace(For->getInit());
      trace(For->getRangeInit());
      forEach({For->getForLoc(), For->getRParenLoc()}, For->getBody());
    } else if (const auto *Pack = dyn_cast<PackExpansionExpr>(S)) {
      forEach(Pack->getSourceRange(), Pack->getPattern());
    } else if (const auto *Fold = dyn_cast<CXXFoldExpr>(S)) {
      trace(Fold->isLeftFold() ? Fold->getInit() : nullptr);
      forEach(Fold->getSourceRange(), Fold->getPattern());
      trace(Fold->isLeftFold() ? nullptr : Fold->getInit());
    } else if (const auto *Switched = dyn_cast<SwitchStmt>(S)) {
      traceSwitch(*Switched);
    } else if (const auto *Try = dyn_cast<CXXTryStmt>(S)) {
      traceTry(*Try);
    } else {
      return false;
    }
    return true;
  }

  void trace(const Stmt *S) {
    if (S && !effectsOf(S)) {
      if (findPart(S, mayThrowItself))
        throwFromHere();
      return;
    }
    if (!S || traceControl(S))
      return;
    if (const auto *Label = dyn_cast<LabelStmt>(S))
      enter(labelled(Label->getDecl()));
    else if (const auto *Case = dyn_cast<CaseStmt>(S))
      Here.push_back({Switch, Source.text(Case->getLHS()->getSourceRange())});
    else if (isa<DefaultStmt>(S))
      Here.push_back({Switch, "default"});
    for (const Stmt *Part : partsOf(S))
      trace(Part);
    leave(S);
  }

  /// What `S` does once its parts have run.
  void leave(const Stmt *S) {
    if (unsigned State = States.lookup(S)) {
      enter(node(Kind::State));
      Graph.Nodes.back().State = State;
    }
    if (isa<CXXThrowExpr>(S))
      enter(node(Kind::Throw, S->getSourceRange()));
    if (mayThrowItself(S))
      throwFromHere();

    if (isa<CXXThrowExpr>(S) || neverReturns(S))
      Here.clear();
    else if (isa<CoreturnStmt>(S))
      jump(Done);
    else if (isa<BreakStmt>(S))
      jump(Break);
    else if (isa<ContinueStmt>(S))
      jump(Continue);
    else if (const auto *Goto = dyn_cast<GotoStmt>(S))
      jump(labelled(Goto->getLabel()));
  }

  const ASTContext &Context;
  const Excerpts &Source;
  llvm::DenseMap<const Stmt *, unsigned> States, Effects;
  llvm::DenseMap<const LabelDecl *, unsigned> Labels;

  /// How the statement that is being traced is reached.
  Exits Here;
  /// The nodes that it may jump to, or be reached from.
  unsigned Done = 0, Handler = 0, Break = 0, Continue = 0, Switch = 0;
};

} // namespace

Flow traceFlow(const Coroutine &Planned, const Excerpts &Source) {
  return simplify(Tracer(Planned, Source).Graph);
}

} // namespace movenext
