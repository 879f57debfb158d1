//===- Statements.cpp - Restructures statements ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Statements.h"
#include "movenext/Analysis/Objects.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace movenext {

using Test = step::If::Test;

Statements::Statements(Subject &Lowered, Locals &Hoisted,
                       TemporarySlots &Temporaries, Spiller &Spill,
                       Returns &Exits)
    : Part(Lowered), Hoisted(Hoisted), Temporaries(Temporaries), Spill(Spill),
      Exits(Exits), Automatic(Lowered, Hoisted, Spill),
      Declared(Lowered, Hoisted, Automatic),
      Repeated(Lowered, *this, Automatic, Spill) {
  Spill.LowerBlock = [this](const Node &N, Spiller::Taker Take) {
    lowerBlock(N, Take);
  };
}

/// Whether `S` is a return, or an endless loop with no `break` in it.
static bool neverEnds(const Stmt &S, const Tokens &Stream) {
  const auto *For = dyn_cast<ForStmt>(&S);
  const auto *While = dyn_cast<WhileStmt>(&S);
  const auto *Always =
      While ? dyn_cast<CXXBoolLiteralExpr>(While->getCond()) : nullptr;
  bool IsEndless = (For && !For->getCond()) || (Always && Always->getValue());
  if (!IsEndless)
    return isa<CoreturnStmt>(S);
  TokenRange Range = Stream.ofStatement(&S);
  return llvm::none_of(llvm::seq(Range.Begin, Range.End), [&](unsigned Token) {
    return Stream.is(Token, tok::kw_break);
  });
}

void Statements::lowerBody(
    llvm::function_ref<void(Scope &)> DeclareParameters) {
  const Stmt *Body = writtenBody(Pattern);
  inScope(Result.Body, false, [&](Scope &In) {
    DeclareParameters(In);
    lowerInside(Body, In);
  });

  const auto *Block = dyn_cast<CompoundStmt>(Body);
  if (Block && !Block->body_empty() && neverEnds(*Block->body_back(), Stream))
    return;
  if (Lowered.Wrapper == Annotation::Main)
    Build.add(step::Evaluate{form::ReturnValue(
        Code(Piece::Member, *Result.Promise), Code::number(0))});
  else if (promiseIsDependent() ||
           isa_and_nonnull<CoreturnStmt>(
               coroutineBody(Pattern).getFallthroughHandler()))
    Build.add(step::FlowOff{});
}

void Statements::echo(TokenRange Range) {
  if (Found.suspendsIn(Range))
    Build.add(step::Echo{Range});
}

static bool mayDeclare(const Step &S) {
  return S.is<step::Copy, step::Define, step::Declare, step::Enter>() &&
         !S.isSilent();
}

void Statements::addScoped(Steps Inner) {
  if (llvm::any_of(Inner, mayDeclare))
    Build.nest(step::Block{}, std::move(Inner));
  else
    Build.append(std::move(Inner));
}

void Statements::inScope(TokenRange Range, bool Declares,
                         llvm::function_ref<void(Scope &)> Fill) {
  Steps Inner = Build.collect([&] {
    Scope In = Build.open(Range, Scope::Kind::Block);
    Fill(In);
    Build.close(In);
  });
  if (Declares)
    addScoped(std::move(Inner));
  else
    Build.append(std::move(Inner));
}

void Statements::lowerAll(ArrayRef<const Stmt *> List, Scope &In) {
  for (const Stmt *S : List)
    // What respelling adds to a block has the location of its brace.
    if (!isa<Expr>(S) || !Stream.is(Stream.at(S->getBeginLoc()), tok::l_brace))
      lower(S, In);
}

void Statements::lowerInside(const Stmt *Body, Scope &In) {
  const auto *Block = dyn_cast<CompoundStmt>(Body);
  if (!Block)
    return lower(Body, In);
  TokenRange Braces = Stream.of(Block);
  Build.add(step::Gap{TokenRange::at(Braces.Begin)});
  lowerAll(SmallVector<const Stmt *>(Block->body()), In);
  Build.add(step::Gap{TokenRange::at(Braces.End - 1)});
}

Steps Statements::scopeOf(const Stmt *Body) {
  return Build.collect([&] {
    inScope(Stream.ofStatement(Body), false,
            [&](Scope &In) { lowerInside(Body, In); });
  });
}

/// The statement after the label that `S` is, or null.
static const Stmt *labelled(const Stmt *S) {
  if (const auto *Label = dyn_cast<LabelStmt>(S))
    return Label->getSubStmt();
  if (const auto *Case = dyn_cast<SwitchCase>(S))
    return Case->getSubStmt();
  return nullptr;
}

void Statements::lower(const Stmt *S, Scope &In) {
  TokenRange Range = Stream.ofStatement(S);
  Build.add(step::Gap{Range});
  if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    return Declared.lower(*Declaration, In);
  if (const auto *Attributed = dyn_cast<AttributedStmt>(S))
    if (Found.suspendsIn(Range) || labelled(Attributed->getSubStmt()))
      S = Attributed->getSubStmt();

  // A backward goto ends what was declared after its label, and no jump may
  // pass a guard. So a label begins a segment.
  if (const Stmt *Next = labelled(S);
      Next && Hoisted.isNeededLater(Range.Begin, In)) {
    unsigned Colon = Stream.ofStatement(Next).Begin;
    Build.add(step::Label{{Range.Begin, Colon}});
    Build.beginSegment(In, Colon);
    return lower(Next, In);
  }

  if (!Found.suspendsIn(Range) &&
      (!Hoisted.sharesStaticIn(Range) ||
       isa<Expr, CoreturnStmt, AttributedStmt>(S))) {
    Build.add(step::Copy{Range});
  } else if (const auto *E = dyn_cast<Expr>(S)) {
    echo(Range);
    Spill.lowerExpressionStatement(E);
  } else if (const auto *Return = dyn_cast<CoreturnStmt>(S)) {
    echo(Range);
    lowerReturn(*Return);
  } else if (isa<CompoundStmt>(S)) {
    Build.nest(step::Block{}, scopeOf(S));
  } else if (const auto *If = dyn_cast<IfStmt>(S)) {
    echo({Range.Begin, Stream.ofStatement(If->getThen()).Begin});
    inScope(Range, If->getInit() || If->getConditionVariable(),
            [&](Scope &Own) { lowerIf(*If, Own); });
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    echo({Range.Begin, Stream.at(Switch->getRParenLoc()) + 1});
    inScope(Range, Switch->getInit() || Switch->getConditionVariable(),
            [&](Scope &Own) { lowerSwitch(*Switch, Own); });
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(S)) {
    lowerTry(*Try);
  } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
    Repeated.lower(*While);
  } else if (const auto *For = dyn_cast<ForStmt>(S)) {
    Repeated.lower(*For);
  } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
    Repeated.lower(*Do);
  } else if (const auto *RangeFor = dyn_cast<CXXForRangeStmt>(S)) {
    Repeated.lower(*RangeFor);
  } else {
    refuse(Range.Begin, "cannot suspend inside this kind of statement; await "
                        "into a variable first");
  }
  if (Found.hasLabelIn(Range))
    Build.beginSegment(In, Range.End);
}

void Statements::lowerReturn(const CoreturnStmt &Return) {
  const Node &N = tree(returnedValue(&Return));
  Temporaries.fullExpression(N.Range, [&] {
    Code Value = Spill.operand(N, {});
    Temporaries.endWith(Value, /*MayDissolve=*/!Exits.hasDefaults(Return));
    Build.add(step::Return{
        Exits.statementFor(Return, Value, Temporaries.current().Current)});
  });
}

Code Statements::lowerCondition(const Expr *Condition, const VarDecl *Variable,
                                Scope &In, bool AsBool) {
  if (Variable) {
    Declarator D =
        declarator(*Variable, Stream.at(Variable->getBeginLoc()), Stream);
    Declared.lower(D, In);
    return D.Name;
  }
  const Node &N = tree(Condition);
  Code Value;
  Temporaries.fullExpression(N.Range, [&] {
    Value = Spill.lower(N, /*Early=*/false);
    Temporaries.endWith(Value);
    Scope &Own = Temporaries.current();
    if (Own.Current->empty() && !Build.needsIndices(Value))
      return;
    if (AsBool) {
      Value = Temporaries.saveFlag(asBool(N, Value), N.Range.Begin);
      return;
    }
    std::optional<Code> Type;
    if (ArrayRef<Evaluation> All = evaluationsOf(N); !All.empty())
      Type = Spill.Types.commonType(
          All, [](const Evaluation &E) { return E.ConvertedTo; });
    Value = {Piece::Value,
             Temporaries.saveAs(
                 Type.value_or(form::Decayed(form::TypeAndCategory(Value))),
                 Context.IntTy, form::Paren(Value), N.Range.Begin, Own,
                 Slot::Role::Control)};
  });
  return Value;
}

/// The one if-statement that `Else` is, if that can follow `else` directly.
static Step *chained(Steps &Else, const Test &After) {
  Step &Last = Else.back();
  const auto *If = Last.as<step::If>();
  bool Alone = llvm::all_of(llvm::drop_end(Else), [](const Step &Each) {
    return Each.isSilent() && !Each.is<step::Echo, step::Leave>();
  });
  return Alone && If &&
                 (If->Tests[0].Is == Test::Kind::Plain) ==
                     (After.Is == Test::Kind::Plain)
             ? &Last
             : nullptr;
}

void Statements::lowerIf(const IfStmt &If, Scope &In) {
  if (If.getInit())
    lower(If.getInit(), In);
  Test First{Test::Kind::Consteval, TokenRange{Stream.at(If.getIfLoc()),
                                               Stream.of(If.getThen()).Begin}};
  if (!If.isConsteval())
    First = {If.isConstexpr() ? Test::Kind::Constexpr : Test::Kind::Plain,
             lowerCondition(If.getCond(), If.getConditionVariable(), In)};
  if (If.isConstexpr() && Result.Templated) {
    Result.Discardables.push_back(
        {Stream.ofStatement(If.getThen()), First.Condition});
    if (If.getElse())
      Result.Discardables.push_back({Stream.ofStatement(If.getElse()),
                                     form::Not(form::Paren(First.Condition))});
  }

  step::If Made{{First}};
  std::vector<Steps> Bodies;
  Bodies.push_back(scopeOf(If.getThen()));
  if (If.getElse()) {
    Steps Else = scopeOf(If.getElse());
    if (Step *Next =
            isa<IfStmt>(If.getElse()) ? chained(Else, First) : nullptr) {
      llvm::move(Next->as<step::If>()->Tests, std::back_inserter(Made.Tests));
      llvm::move(Next->Bodies, std::back_inserter(Bodies));
    } else {
      Bodies.push_back(std::move(Else));
    }
  }
  Build.add(std::move(Made), std::move(Bodies));
}

void Statements::lowerSwitch(const SwitchStmt &Switch, Scope &In) {
  if (Switch.getInit())
    lower(Switch.getInit(), In);
  Code Value = lowerCondition(Switch.getCond(), Switch.getConditionVariable(),
                              In, /*AsBool=*/false);
  Build.nest(step::Switch{Value}, scopeOf(Switch.getBody()));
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
void Statements::lowerHandler(const CXXCatchStmt &Catch,
                              step::Try::Handler &Handler, Scope &In) {
  unsigned Keyword = Handler.Head.Begin;
  Slot &Exception = Build.slot(
      Slot::Role::Control, Result.Identifiers.numbered("exception"), Keyword);
  Exception.Type = form::ExceptionPointer();
  describe(Exception, Context.VoidPtrTy);
  Build.own(Exception, In);
  Build.construct(Exception,
                  {Initializer::Style::Direct, form::CurrentException()}, In,
                  /*NeedsCleanup=*/true);
  Handler.Exception = &Exception;

  if (const VarDecl *Variable = Catch.getExceptionDecl()) {
    Declarator D = declarator(*Variable, Keyword + 2, Stream);
    QualType T = Variable->getType();
    if (T->isReferenceType()) {
      Slot &Named = Hoisted.add(*Variable, Variable->getName().str());
      Named.Stored = Slot::Storage::None;
      Named.Type = typeOf(D, Stream);
      describe(Named, T);
    } else if (Variable->getIdentifier()) {
      // The copy is made once, however often the handler is entered.
      Handler.Name = Result.Identifiers.fresh("caught");
      Handler.Type = Build.alias(typeOf(D, Stream), Handler.Name, Keyword);
      if (!T->isScalarType())
        Handler.Type = form::LValueReference(Handler.Type);
      Automatic.lower(D, In, Handler.Name);
    } else if (T->isRecordType()) {
      Handler.Type = form::LValueReference(typeOf(D, Stream));
    }
  }
  lowerInside(Catch.getHandlerBlock(), In);
}

void Statements::lowerTry(const CXXTryStmt &Try) {
  step::Try Made;
  std::vector<Steps> Bodies;
  Bodies.push_back(scopeOf(Try.getTryBlock()));
  for (unsigned I = 0; I < Try.getNumHandlers(); ++I) {
    const CXXCatchStmt &Catch = *Try.getHandler(I);
    unsigned Keyword = Stream.at(Catch.getCatchLoc());
    TokenRange Block = Stream.of(Catch.getHandlerBlock());
    Made.Handlers.push_back({{Keyword, Block.Begin}});
    if (!Found.suspendsIn(Block)) {
      Bodies.push_back(scopeOf(Catch.getHandlerBlock()));
      continue;
    }
    Bodies.push_back(Build.collect([&] {
      inScope({Keyword, Block.End}, false, [&](Scope &In) {
        lowerHandler(Catch, Made.Handlers.back(), In);
      });
    }));
  }
  Build.add(std::move(Made), std::move(Bodies));
}

// ({ auto r = co_await f(); if (!r) co_return r; *r; })
//
//   { ...; ::new (m.temp_1) T(*r); }
//   m.temp_1.take()
void Statements::lowerBlock(const Node &N, Spiller::Taker Take) {
  if (Build.element())
    return refuse(N.Range.Begin,
                  "cannot suspend in a pack expansion that holds a "
                  "statement expression; move it into a function");
  const CompoundStmt *Body = cast<StmtExpr>(N.Written)->getSubStmt();
  SmallVector<const Stmt *> List(Body->body());
  const Stmt *Ending = List.empty() ? nullptr : List.back(), *Bare = Ending;
  while (Bare && labelled(Bare))
    Bare = labelled(Bare);
  const auto *Last = dyn_cast_or_null<Expr>(Bare);
  auto IsVoid = [](const Evaluation &E) {
    return E.Of->Written->getType()->isVoidType();
  };
  if (Last && (Last->getType()->isVoidType() || anyEvaluation(N, IsVoid)))
    Last = nullptr;
  if (Last)
    List.pop_back();

  auto LowerInside = [&](Scope &In) {
    lowerAll(List, In);
    if (!Last)
      return;
    if (Ending != Last) {
      unsigned Colon = Stream.ofStatement(Last).Begin;
      Build.add(step::Label{{Stream.ofStatement(Ending).Begin, Colon}});
      Build.beginSegment(In, Colon);
    }
    const Node &Final = tree(Last);
    if (Spill.isObjectBlock(Final.withoutParens()))
      return Build.conditionallyAgain(
          [&] { lowerBlock(Final.withoutParens(), Take); });
    Temporaries.fullExpression(Final.Range, [&] {
      Code Rest = Spill.lower(Final, /*Early=*/hasBlock(Final));
      Build.conditionallyAgain([&] { Take(Rest); });
    });
  };
  // Even with no suspension inside, the result's type may mention the locals.
  Hoisted.hoistingAllBefore(N.Range.End, [&] {
    Temporaries.extendingInto(nullptr, [&] {
      Build.unconditionally(
          [&] { inScope(Stream.of(Body), true, LowerInside); });
    });
  });
}

} // namespace movenext
