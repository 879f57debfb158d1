//===- Body.cpp - The text of move_next -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Body.h"
#include "Routes.h"
#include "Spell.h"
#include "clang/AST/Decl.h"
#include "clang/Lex/Token.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace movenext {
namespace {

class Writer {
public:
  Writer(const Coroutine &Planned, Renderer &Render, Prologue &Types,
         Names &Identifiers, Lines &Out)
      : Planned(Planned), Render(Render), Source(Render.source()), Types(Types),
        Identifiers(Identifiers), Out(Out), At(Planned.StepName + ".at"),
        Written(Planned.Body.Begin) {}

  void writeAll() {
    for (const Slot &Each : Planned.Slots)
      if (Each.hasStorage() && !Each.inFrame() && !Each.Within &&
          Each.Name != Each.Variable)
        Out.add(Types.storageDeclaration(Each));
    dispatch(Planned.Plan);
    steps(Planned.Plan);
    passDirectives(Planned.Body.End);
  }

private:
  /// One line of a dispatch.
  struct Case {
    States Of;
    Fragment Action;
  };

  const std::string &labelOf(const Step &Target) {
    std::string &Label = Labels[&Target];
    const auto *Await = Target.as<step::Await>();
    if (Label.empty())
      Label = Await ? Identifiers.fresh("resume_" +
                                        std::to_string(Await->Point->State))
                    : Identifiers.numbered("enter");
    return Label;
  }

  /// Sends the resumptions that are bound for `Rest` on their way.
  void dispatch(ArrayRef<Step> Rest, std::vector<Case> Reentries = {}) {
    std::vector<Route> Routes = Paths.routes(Rest);
    const Step *Next = find_if_not(Rest, std::mem_fn(&Step::isSilent));
    if (Routes.size() == 1 && Routes[0].Target == Next &&
        !Next->is<step::Await>())
      Routes.clear();

    std::vector<Case> Cases;
    Cases.reserve(Routes.size());
    for (const Route &Each : Routes)
      Cases.push_back({Each.Of, "goto " + labelOf(*Each.Target) + ";"});
    bool Exhaustive =
        Reentries.empty() || !Cases.empty() || Paths.statesIn(Rest).empty();
    append_range(Cases, Reentries);
    if (Cases.empty())
      return;
    if (Cases.size() == 1 && Exhaustive)
      return Out.add("if (" + At + ") " + Cases.front().Action);

    Out.open("switch (" + At + ")");
    // The last case may stand for all the rest of a long scope.
    bool HasDefault =
        Exhaustive && Cases.back().Of.Last - Cases.back().Of.First >=
                          Planned.Limits.ListedStates;
    if (HasDefault)
      Out.add("case 0: break;");
    for (const Case &Each : Cases) {
      std::string Heads;
      if (HasDefault && &Each == &Cases.back())
        Heads = "default: ";
      else
        for (unsigned State = Each.Of.First; State <= Each.Of.Last; ++State)
          Heads += "case " + std::to_string(State) + ": ";
      Out.add(Heads + Each.Action);
    }
    Out.close();
    Out.space();
  }

  /// A long machine calls the support where another has it inlined.
  const char *far() const { return Planned.isLong() ? "far_" : ""; }

  void guard(const Segment &Entered) {
    std::vector<Fragment> Slots, Firsts;
    for (const Cleanup &Each : reverse(Entered.Cleanups)) {
      Slots.push_back(Render.render(enderOf(Each), Fidelity::Flat));
      Firsts.emplace_back(std::to_string(Each.AfterState + 1));
    }
    std::string Start = "auto&& " + Entered.Guard + " = mnx::";
    if (!Entered.IsIndexed)
      return Out.add(Start + far() + "guard_from<" + commaSeparated(Firsts) +
                     ">(" + Planned.StepName + ", " + commaSeparated(Slots) +
                     ");");
    std::reverse(Firsts.begin(), Firsts.end());
    std::string Which = Identifiers.fresh("which");
    Out.open(Start + "long_guard_from<" + commaSeparated(Firsts) + ">(" +
             Planned.StepName + ", [&](unsigned " + Which + ")");
    Out.open("switch (" + Which + ")");
    for (auto [Position, Each] : enumerate(Slots))
      Out.add("case " + std::to_string(Slots.size() - Position) + ": return " +
              Each + ".end();");
    Out.close();
    Out.close(");");
  }

  /// In a template all that comes out of the machine is dependent. With `auto`,
  /// a call that takes the variable would see functions that are declared
  /// later.
  Fragment referenceTo(const Slot &Variable) {
    bool AddsConst =
        Variable.IsConst && Variable.Stored == Slot::Storage::Plain;
    if (!Planned.Templated || !Variable.Declaration ||
        Variable.Declaration->getType()->isDependentType() ||
        Variable.Declaration->getType()->isUndeducedType())
      return AddsConst ? "const auto& " : "auto& ";
    Fragment Type = Types.type(Variable);
    return (Variable.IsReference ? "std::remove_reference_t<" + Type + ">"
                                 : Type) +
           "& ";
  }

  void enter(const Segment &Entered) {
    for (const Code &Each : Entered.Declarations)
      Out.add(Render.render(Each, Fidelity::Flat));
    for (const Slot *Each : Entered.Variables) {
      Fragment Storage = Types.access(Piece::Storage, *Each);
      if (Each->Is != Slot::Role::Parameter && !Each->inFrame() &&
          Each->Name == Each->Variable)
        Out.add(Types.type(*Each) + " " + Storage + "{};");
      else if (Each->Stored == Slot::Storage::Plain)
        Out.add(referenceTo(*Each) + Each->Variable + " = " + Storage + ";");
      else
        Out.add(referenceTo(*Each) + Each->Variable + " = " + Storage +
                ".get();");
    }
    if (!Entered.Cleanups.empty())
      guard(Entered);
  }

  void resume(const Step &S) {
    const Suspension &Point = *S.as<step::Await>()->Point;
    Out.label(labelOf(S) + ":");
    Fragment Ends;
    if (Point.cleansUp())
      Ends = " " + Render.render(Point.AwaiterMember + "end()", Fidelity::Flat);
    Out.add("if (!" + Planned.StepName + ".resume()) return" + Ends + ";");
    Out.close();
  }

  /// The test on which move_next returns.
  Fragment leaves(const Suspension &Point) {
    const std::string &Run = Planned.StepName, &Promise = Planned.Promise->Name;
    if (Point.Runs == Suspension::Strategy::Standard)
      return Run + "." + far() + "suspend(" +
             Render.render(Point.Awaiter, Fidelity::Flat) + ", " + Promise +
             ")";
    if (Point.Runs != Suspension::Strategy::Call)
      return (Point.Runs == Suspension::Strategy::Resume
                  ? Point.Answer + ".suspend("
                  : "mnx::suspend_after_moving(") +
             Run + ", " + Render.render(Point.Awaiter, Fidelity::Flat) + ", " +
             Promise + ")";
    return "mnx::waits_for(" +
           Render.render(callOf(Point, Planned), Fidelity::Flat) + ", " + Run +
           ", " + Promise + ", " + Planned.MachineName + ".state, " +
           std::to_string(Point.State) + ")";
  }

  Fragment isReady(const Suspension &Point) {
    if (Point.Asks == Suspension::Ready::Immediate)
      return "mnx::is_ready(" + Render.render(Point.Awaiter, Fidelity::Flat) +
             ")";
    Fragment Call =
        Render.render(Point.AwaiterMember + "await_ready()", Fidelity::Flat);
    return Point.Asks == Suspension::Ready::Converted
               ? "static_cast<bool>(" + Call + ")"
               : Call;
  }

  void suspendValue(const Step &S) {
    const Suspension &Point = *S.as<step::Await>()->Point;
    const std::string &Run = Planned.StepName;
    std::string Notes =
        Planned.MachineName + ".state = " + std::to_string(Point.State) + ";";
    Out.setOrigin(Source.line(Point.Range.Begin));
    if (Point.Runs == Suspension::Strategy::Pause) {
      Out.add(Notes);
      Out.add("return " + Run + ".suspend();");
      Out.label(labelOf(S) + ":");
      return Out.add("if (!" + Run + ".resume()) return;");
    }
    Out.label(labelOf(S) + ":");
    Out.add("if (" + Planned.Promise->Name + ".waits_for(" +
            Render.render(Point.Awaiter, Fidelity::Flat) + ", " + Run +
            ")) { " + Notes + " return; }");
  }

  void suspend(const Step &S) {
    if (Planned.AsValue)
      return suspendValue(S);
    const Suspension &Point = *S.as<step::Await>()->Point;
    if (Point.Runs == Suspension::Strategy::Complete)
      return Out.add("if (!" + isReady(Point) + ") " +
                     Render.render(callOf(Point, Planned)) + ";");
    Fragment Awaiter = Render.render(Point.AwaiterMember, Fidelity::Flat);
    Fragment Call =
        Awaiter + "await_suspend(mnx::handle(" + Planned.Promise->Name + "))";
    const std::string &Run = Planned.StepName;

    Out.setOrigin(Source.line(Point.Range.Begin));
    Out.open("if (!" + isReady(Point) + ")");
    Out.add(Planned.MachineName + ".state = " + std::to_string(Point.State) +
            ";");
    if (Point.Runs != Suspension::Strategy::Standard || !Point.InPlace) {
      Out.add("if (" + leaves(Point) + ") return;");
      return resume(S);
    }
    switch (*Point.InPlace) {
    case Suspension::Result::Void:
      Out.add(Call + ";");
      Out.add("return " + Run + ".suspend();");
      break;
    case Suspension::Result::Bool:
      Out.add("if (" + Call + ") return " + Run + ".suspend();");
      break;
    case Suspension::Result::Handle:
      Out.add("return " + Run + ".transfer(" + Call + ");");
      break;
    }
    resume(S);
  }

  /// How a resumption gets back into each handler of `S` that suspends.
  std::vector<Case> reentries(const Step &S) {
    std::vector<Case> Cases;
    if (const auto *Try = S.as<step::Try>())
      for (auto [Handler, Body] : zip(Try->Handlers, drop_begin(S.Bodies)))
        if (Handler.Exception)
          Cases.push_back(
              {Paths.statesIn(Body),
               Render.render("std::rethrow_exception(" +
                             Code(Piece::Value, *Handler.Exception) + ");")});
    return Cases;
  }

  /// The one statement of a branch within an expression, if it has no more.
  static const Step *soleStatement(const Step &S) {
    if (!S.is<step::If>() || S.Bodies.size() != 1 || S.Bodies[0].size() != 1)
      return nullptr;
    const Step &Only = S.Bodies[0].front();
    return Only.is<step::Construct, step::Assign, step::Evaluate>() ? &Only
                                                                    : nullptr;
  }

  void compound(const Step &S) {
    if (const Step *Only = soleStatement(S))
      return Out.add(Render.render(headOf(S, 0, Planned) + " " +
                                   statementOf(*Only, Planned)));
    for (auto [Position, Body] : enumerate(S.Bodies)) {
      Out.open(Render.render(headOf(S, Position, Planned,
                                    std::exchange(LoopStart, nullptr))),
               /*Continues=*/Position > 0);
      if (Router::isEnteredFromTop(S))
        dispatch(Body, Position ? std::vector<Case>() : reentries(S));
      steps(Body);
      Out.close(&Body == &S.Bodies.back() ? Render.render(tailOf(S)) : "");
    }
  }

  /// Writes the directives that stood in text which was rewritten, up to
  /// `Token`.
  void passDirectives(unsigned Token) {
    for (++Written; Written < Token && Render.keepsDirectives(); ++Written)
      if (Trivia Between = Source.trivia(Written); !Between.OnlyPragmas)
        Out.addDirectives(Between.Directives);
    Written = Token;
  }

  /// Writes comments and blank lines. The first line ends the one before.
  void comments(StringRef Trivia, StringRef Base, bool Trails) {
    std::string Text = unindent(Trivia, Base);
    auto [First, Rest] = StringRef(Text).split('\n');
    bool Continues = First.contains("/*") && !First.rtrim().ends_with("*/");
    if (Trails && !Continues && !First.trim().empty())
      Out.trail(First);
    else if (!First.trim().empty())
      Rest = Text;
    auto Blank = [](char C) { return isSpace(C); };
    if (Rest.take_while(Blank).contains('\n'))
      Out.space();
    if (Rest.trim().empty())
      return;
    Out.comment(Rest.trim());
    if (Rest.drop_front(Rest.rtrim().size()).count('\n') > 1)
      Out.space();
  }

  /// Such a loop no longer follows the pragmas that stood before it.
  bool isLoopThatSuspends(TokenRange Statement) const {
    using namespace clang::tok;
    return Render.stream()[Statement.Begin].isOneOf(kw_for, kw_while, kw_do) &&
           any_of(Planned.Suspensions, [&](const Suspension &Each) {
             return Statement.contains(Each.Range);
           });
  }

  /// Returns whether it has opened a block, for a pragma that must begin one.
  bool gap(TokenRange Statement) {
    unsigned Token = Statement.Begin;
    if (Token <= Written)
      return false;
    passDirectives(Token);
    Trivia Between = Source.trivia(Token);
    bool Opens = Between.MayNeedBlock && !Out.atBlockStart() &&
                 Render.stream().is(Token - 1, clang::tok::l_brace);
    if (Opens)
      Out.open("");
    StringRef Base = Source.indentation(Token);
    comments(Between.Before, Base, /*Trails=*/true);
    if (!Between.Directives.empty() && isLoopThatSuspends(Statement))
      Between.Directives = Between.WithoutLoopHints;
    if (!Between.Directives.empty() &&
        (Between.OnlyPragmas || Render.keepsDirectives()))
      Out.addDirectives(Between.Directives);
    comments(Between.After, Base, /*Trails=*/false);
    Out.setOrigin(Source.line(Token));
    return Opens;
  }

  /// Whether the first step can stand in the header of a loop that follows.
  static bool startsLoop(ArrayRef<Step> List) {
    const Step *Next = find_if(List.drop_front(), [](const Step &Each) {
      return !Each.isSilent() || Each.is<step::Gap, step::Echo>();
    });
    return List[0].is<step::Assign>() && List[0].Expands.empty() &&
           Next != List.end() && Next->is<step::For>();
  }

  /// The parts of an await's field are made in the statement that begins it.
  void construct(const Step &S) {
    const Slot &Into = *S.as<step::Construct>()->Into;
    if (Into.Within)
      return Parts.push_back(&S);
    Out.add(Render.render(
        Into.Await ? statementOf(S, std::exchange(Parts, {}), Planned)
                   : statementOf(S, Planned)));
  }

  void steps(ArrayRef<Step> List) {
    unsigned Opened = 0;
    for (auto [Position, Each] : enumerate(List)) {
      if (auto Label = Labels.find(&Each);
          Label != Labels.end() && !Each.is<step::Await>())
        Out.label(Label->second + ":");
      if (const auto *Gap = Each.as<step::Gap>())
        Opened += gap(Gap->Before);
      else if (startsLoop(List.drop_front(Position)))
        LoopStart = Each.as<step::Assign>();
      else
        write(Each);
      if (Router::blocksJumps(Each))
        dispatch(List.drop_front(Position + 1));
    }
    while (Opened--)
      Out.close();
  }

  void copy(TokenRange Statement) {
    if (!Render.stream().is(Statement.Begin, clang::tok::semi))
      Out.add(Render.render(Statement, Fidelity::Verbatim));
    Written = std::max(Written, Statement.End - 1);
  }

  void write(const Step &S) {
    std::visit(makeVisitor(
                   [&](const step::Copy &C) { copy(C.Statement); },
                   [&](const step::Echo &E) {
                     Out.space();
                     Out.comment(Fragment::remark(Source.summary(E.Statement)));
                   },
                   [&](const step::Label &L) {
                     Out.label(L.Name.empty() ? Render.render(L.Written)
                                              : L.Name + ":");
                   },
                   [&](const step::Declare &D) {
                     if (Fragment Text = Types.inBody(*D.Local); !Text.empty())
                       Out.add(Text);
                   },
                   [&](const step::Enter &E) { enter(*E.Entered); },
                   [&](const step::Await &) { suspend(S); },
                   [&](const step::Construct &) { construct(S); },
                   [&](const auto &) {
                     if (!S.Bodies.empty())
                       compound(S);
                     else if (!S.isSilent())
                       Out.add(Render.render(statementOf(S, Planned)));
                   }),
               S.Does);
  }

  const Coroutine &Planned;
  Renderer &Render;
  const SourceText &Source;
  Prologue &Types;
  Names &Identifiers;
  Lines &Out;
  std::string At;
  Router Paths;
  std::map<const Step *, std::string> Labels;
  /// Steps that wait to be written as part of a later one.
  std::vector<const Step *> Parts;
  const step::Assign *LoopStart = nullptr;
  /// The directives before this token have been written.
  unsigned Written;
};

} // namespace

void writeSteps(const Coroutine &Planned, Renderer &Render, Prologue &Types,
                Names &Identifiers, Lines &Out) {
  Writer(Planned, Render, Types, Identifiers, Out).writeAll();
}

} // namespace movenext
