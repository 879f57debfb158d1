//===- PlanStatements.cpp - Blocks, labels, if, switch and try ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Planner.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace movenext {

void Planner::echo(TokenRange Range) {
  if (Found.suspendsIn(Range))
    Build.add({Step::Kind::Echo, Range});
}

void Planner::fullExpression(TokenRange Range, Builder::Action Fill,
                             bool Declares) {
  Region Own;
  Steps Inner = Build.collect([&] {
    Own = Build.open(Range, "temporaries");
    llvm::SaveAndRestore Current(Temporaries, &Own);
    Fill();
    Build.close(Own);
  });
  if (!Declares && !Own.Current->empty())
    return Build.compound({{{}, std::move(Inner)}});
  Build.append(std::move(Inner));
  if (!Own.Current->empty())
    Build.statement(Own.Current->Guard + ".end();");
}

void Planner::planInScope(TokenRange Range, bool Declares,
                          llvm::function_ref<void(Region &)> Fill) {
  Steps Inner = Build.collect([&] {
    Region Scope = Build.open(Range, "locals");
    Fill(Scope);
    Build.close(Scope);
  });
  if (Declares)
    Build.compound({{{}, std::move(Inner)}});
  else
    Build.append(std::move(Inner));
}

void Planner::planStatements(ArrayRef<const Stmt *> List, Region &Scope) {
  for (const Stmt *S : List)
    // What respelling adds to a block has the location of its brace.
    if (!isa<Expr>(S) || !Stream.is(Stream.at(S->getBeginLoc()), tok::l_brace))
      planStatement(S, Scope);
}

/// Plans a statement, or what it holds if it is a block, as part of `Scope`.
void Planner::planInside(const Stmt *Body, Region &Scope) {
  const auto *Block = dyn_cast<CompoundStmt>(Body);
  if (!Block)
    return planStatement(Body, Scope);
  TokenRange Braces = Stream.of(Block);
  Build.add({Step::Kind::Gap, TokenRange::at(Braces.Begin)});
  planStatements(SmallVector<const Stmt *>(Block->body()), Scope);
  Build.add({Step::Kind::Gap, TokenRange::at(Braces.End - 1)});
}

void Planner::planScope(const Stmt *Body) {
  planInScope(Stream.ofStatement(Body), false,
              [&](Region &Scope) { planInside(Body, Scope); });
}

Steps Planner::scopeOf(const Stmt *Body) {
  return Build.collect([&] { planScope(Body); });
}

/// The statement after the label that `S` is, or null.
static const Stmt *labelled(const Stmt *S) {
  if (const auto *Label = dyn_cast<LabelStmt>(S))
    return Label->getSubStmt();
  if (const auto *Case = dyn_cast<SwitchCase>(S))
    return Case->getSubStmt();
  return nullptr;
}

void Planner::planStatement(const Stmt *S, Region &Scope) {
  TokenRange Range = Stream.ofStatement(S);
  Build.add({Step::Kind::Gap, Range});
  if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    return planDeclaration(*Declaration, Scope);
  if (const auto *Attributed = dyn_cast<AttributedStmt>(S))
    if (Found.suspendsIn(Range) || labelled(Attributed->getSubStmt()))
      S = Attributed->getSubStmt();

  // A backward goto ends what was declared after its label, and no jump may
  // pass a guard. So a label begins a segment.
  if (const Stmt *Next = labelled(S);
      Next && isNeededLater(Range.Begin, Scope)) {
    unsigned Colon = Stream.ofStatement(Next).Begin;
    Build.add({Step::Kind::Label, Range, TokenRange{Range.Begin, Colon}});
    Build.beginSegment(Scope, Colon);
    return planStatement(Next, Scope);
  }

  if (!Found.suspendsIn(Range) &&
      (!sharesStaticIn(Range) || isa<Expr, CoreturnStmt, AttributedStmt>(S))) {
    Build.add({Step::Kind::Copy, Range});
  } else if (const auto *E = dyn_cast<Expr>(S)) {
    echo(Range);
    planExpressionStatement(E);
  } else if (const auto *Return = dyn_cast<CoreturnStmt>(S)) {
    echo(Range);
    planReturn(*Return);
  } else if (isa<CompoundStmt>(S)) {
    Build.compound({{{}, scopeOf(S)}});
  } else if (const auto *If = dyn_cast<IfStmt>(S)) {
    planIf(*If);
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    planSwitch(*Switch);
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(S)) {
    planTry(*Try);
  } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
    echo({Range.Begin, Stream.at(While->getRParenLoc()) + 1});
    planLoop(*While, While->getCond(), While->getConditionVariable(), nullptr,
             While->getBody());
  } else if (const auto *For = dyn_cast<ForStmt>(S)) {
    planFor(*For);
  } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
    planDo(*Do);
  } else if (const auto *RangeFor = dyn_cast<CXXForRangeStmt>(S)) {
    planRangeFor(*RangeFor);
  } else {
    refuse(Range.Begin, "cannot suspend inside this kind of statement; await "
                        "into a variable first");
  }
  if (Found.hasLabelIn(Range))
    Build.beginSegment(Scope, Range.End);
}

/// Adds the steps for a condition, and gives what to test. Its temporaries have
/// ended by then.
Code Planner::planCondition(const Expr *Condition, const VarDecl *Variable,
                            Region &Scope, bool AsBool) {
  if (Variable) {
    Declarator D =
        declarator(*Variable, Stream.at(Variable->getBeginLoc()), Stream);
    planDeclarator(D, Scope);
    return D.Name;
  }
  const Node &N = tree(Condition);
  Code Value;
  fullExpression(N.Range, [&] {
    Value = lower(N, /*Kept=*/false);
    if (Temporaries->Current->empty() && !Build.needsIndices(Value))
      return;
    if (AsBool) {
      Value = saveFlag(asBool(N, Value), N.Range.Begin);
      return;
    }
    ArrayRef<Use> Uses = Instances.usesOf(N);
    std::optional<Code> Type;
    if (!Uses.empty())
      Type = commonType(Uses, [](const Use &U) { return U.ConvertedTo; });
    Value = {Piece::Value,
             saveAs(Type.value_or("std::decay_t<decltype((" + Value + "))>"),
                    Context.IntTy, "(" + Value + ")", N.Range.Begin,
                    *Temporaries, Slot::Role::Control)};
  });
  return Value;
}

/// The arms of `Else`, if it is one if-statement that can follow `else`
/// directly.
static std::vector<Arm> *chainedArms(Steps &Else, bool Sealed) {
  bool Alone = llvm::all_of(llvm::drop_end(Else), [](const Step &Each) {
    return Each.Is == Step::Kind::Gap ||
           (Each.Is == Step::Kind::Enter && Each.Entered->empty());
  });
  Step &Last = Else.back();
  return Alone && Last.Is == Step::Kind::Compound && Last.Barrier == Sealed &&
                 !Last.Arms[0].Head.empty()
             ? &Last.Arms
             : nullptr;
}

void Planner::planIf(const IfStmt &If) {
  TokenRange Range = Stream.ofStatement(&If);
  bool Sealed = If.isConstexpr() || If.isConsteval();
  echo({Range.Begin, Stream.ofStatement(If.getThen()).Begin});
  planInScope(
      Range, If.getInit() || If.getConditionVariable(), [&](Region &Scope) {
        if (If.getInit())
          planStatement(If.getInit(), Scope);
        Code Head =
            TokenRange{Stream.at(If.getIfLoc()), Stream.of(If.getThen()).Begin};
        if (!If.isConsteval()) {
          Code Test =
              planCondition(If.getCond(), If.getConditionVariable(), Scope);
          Head = (Sealed ? "if constexpr (" : "if (") + Test + ")";
          if (Sealed && Result.Templated) {
            Result.Discardables.push_back(
                {Stream.ofStatement(If.getThen()), Test});
            if (If.getElse())
              Result.Discardables.push_back(
                  {Stream.ofStatement(If.getElse()), "!(" + Test + ")"});
          }
        }

        std::vector<Arm> Arms;
        Arms.push_back({Head, scopeOf(If.getThen())});
        if (If.getElse()) {
          Steps Else = scopeOf(If.getElse());
          if (std::vector<Arm> *Chain = isa<IfStmt>(If.getElse())
                                            ? chainedArms(Else, Sealed)
                                            : nullptr) {
            Chain->front().Head = "else " + Chain->front().Head;
            std::move(Chain->begin(), Chain->end(), std::back_inserter(Arms));
          } else {
            Arms.push_back({"else", std::move(Else)});
          }
        }
        Build.compound(std::move(Arms), {}, Sealed);
      });
}

void Planner::planSwitch(const SwitchStmt &Switch) {
  TokenRange Range = Stream.ofStatement(&Switch);
  echo({Range.Begin, Stream.at(Switch.getRParenLoc()) + 1});
  planInScope(Range, Switch.getInit() || Switch.getConditionVariable(),
              [&](Region &Scope) {
                if (Switch.getInit())
                  planStatement(Switch.getInit(), Scope);
                Code Value = planCondition(Switch.getCond(),
                                           Switch.getConditionVariable(), Scope,
                                           /*AsBool=*/false);
                Build.compound(
                    {{"switch (" + Value + ")", scopeOf(Switch.getBody())}});
              });
}

// A suspension leaves a handler, so it keeps the exception, and a resumption
// throws that again to get back in. `throw;` then works as before.
//
//   try {
//     if (step.at == 2) std::rethrow_exception(m.exception_1.get());
//     ...
//   } catch (const Error& e) {
//     if (step.at) goto resume_2;
//     ::new (m.exception_1) std::exception_ptr(std::current_exception());
Arm Planner::planHandler(const CXXCatchStmt &Handler) {
  unsigned Catch = Stream.at(Handler.getCatchLoc());
  TokenRange Block = Stream.of(Handler.getHandlerBlock());
  Arm Planned{TokenRange{Catch, Block.Begin}, {}};
  if (!Found.suspendsIn(Block)) {
    Planned.Body = scopeOf(Handler.getHandlerBlock());
    return Planned;
  }

  Planned.Body = Build.collect([&] {
    planInScope({Catch, Block.End}, false, [&](Region &Scope) {
      Slot &Kept = Build.slot(Slot::Role::Control,
                              Result.Identifiers.numbered("exception"), Catch);
      Kept.Type = "std::exception_ptr";
      describe(Kept, Context.VoidPtrTy);
      Build.own(Kept, Scope);
      Build.fill(Kept,
                 "::new (" + Code(Piece::Place, Kept) +
                     ") std::exception_ptr(std::current_exception())",
                 Scope, /*NeedsEnd=*/true);
      Planned.Reentry =
          "std::rethrow_exception(" + Code(Piece::Value, Kept) + ");";

      if (const VarDecl *Variable = Handler.getExceptionDecl()) {
        Declarator D = declarator(*Variable, Catch + 2, Stream);
        if (Variable->getType()->isReferenceType()) {
          Slot &Named = variableSlot(*Variable, Variable->getName().str());
          Named.Holds = Slot::Form::None;
          Named.Type = D.type(Stream);
        } else if (Variable->getIdentifier()) {
          // The copy is made once, however often the handler is entered.
          std::string Caught = Result.Identifiers.fresh("caught");
          Code Type = alias(D.type(Stream), Caught, Catch);
          Planned.Head = "catch (" + Type +
                         (Variable->getType()->isScalarType() ? " " : "& ") +
                         Caught + ")";
          planVariable(D, Scope, Caught);
        } else if (Variable->getType()->isRecordType()) {
          Planned.Head = "catch (" + D.type(Stream) + "&)";
        }
      }
      planInside(Handler.getHandlerBlock(), Scope);
    });
  });
  return Planned;
}

void Planner::planTry(const CXXTryStmt &Try) {
  std::vector<Arm> Arms;
  Arms.push_back({"try", scopeOf(Try.getTryBlock())});
  for (unsigned I = 0; I < Try.getNumHandlers(); ++I)
    Arms.push_back(planHandler(*Try.getHandler(I)));
  Build.compound(std::move(Arms), {}, /*Sealed=*/true);
}

} // namespace movenext
