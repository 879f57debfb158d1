//===- Body.cpp - The text of move_next -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Body.h"
#include "Routes.h"
#include "Spell.h"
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
      if (Each.hasStorage() && !Each.inFrame() && Each.Name != Each.Variable)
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
    bool IsOneStatement = true;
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

  /// Splits `To` where the count of the guard that was just declared changes.
  static void addCases(std::vector<Case> &Cases, Route To,
                       const std::string &Jump, const Segment *Entered) {
    ArrayRef<Cleanup> Guarded;
    if (Entered)
      Guarded = Entered->Cleanups;
    for (unsigned State = To.Of.First; State <= To.Of.Last;) {
      const auto *Next = partition_point(Guarded, [&](const Cleanup &Each) {
        return Each.AfterState < State;
      });
      unsigned Last = Next == Guarded.end()
                          ? To.Of.Last
                          : std::min(To.Of.Last, Next->AfterState);
      size_t Made = Next - Guarded.begin();
      Cases.push_back(
          {{State, Last},
           (Made ? Entered->Guard + ".made = " + std::to_string(Made) + "; "
                 : "") +
               Jump,
           /*IsOneStatement=*/Made == 0});
      State = Last + 1;
    }
  }

  /// Sends the resumptions that are bound for `Rest` on their way.
  void dispatch(ArrayRef<Step> Rest, const Segment *Entered = nullptr,
                std::vector<Case> Reentries = {}) {
    std::vector<Route> Routes = Paths.routes(Rest);
    const Step *Next = find_if_not(Rest, std::mem_fn(&Step::isSilent));
    if (Routes.size() == 1 && Routes[0].Target == Next &&
        !Next->is<step::Await>() && (!Entered || Entered->Cleanups.empty()))
      Routes.clear();

    std::vector<Case> Cases;
    for (const Route &Each : Routes)
      addCases(Cases, Each, "goto " + labelOf(*Each.Target) + ";", Entered);
    bool Exhaustive =
        Reentries.empty() || !Cases.empty() || Paths.statesIn(Rest).empty();
    append_range(Cases, Reentries);
    if (Cases.empty())
      return;
    if (const Case &Only = Cases.front(); Cases.size() == 1 && Exhaustive)
      return Out.add(
          "if (" + At + ") " +
          (Only.IsOneStatement ? Only.Action : "{ " + Only.Action + " }"));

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

  void guard(const Segment &Entered) {
    std::vector<Fragment> Slots;
    for (const Cleanup &Each : reverse(Entered.Cleanups))
      Slots.push_back(Render.render(enderOf(Each), Fidelity::Flat));
    std::string Start = "auto&& " + Entered.Guard + " = mnx::";
    if (Entered.Style != Segment::GuardStyle::Indexed)
      return Out.add(Start +
                     (Entered.Style == Segment::GuardStyle::Far ? "far_guard("
                                                                : "guard(") +
                     Planned.StepName + ", " + commaSeparated(Slots) + ");");
    std::string Which = Identifiers.fresh("which");
    Out.open(Start + "long_guard(" + Planned.StepName + ", [&](unsigned " +
             Which + ")");
    Out.open("switch (" + Which + ")");
    for (auto [Position, Each] : enumerate(Slots))
      Out.add("case " + std::to_string(Slots.size() - Position) + ": return " +
              Each + ".end();");
    Out.close();
    Out.close(");");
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
        Out.add((Each->IsConst ? "const auto& " : "auto& ") + Each->Variable +
                " = " + Storage + ";");
      else
        Out.add("auto& " + Each->Variable + " = " + Storage + ".get();");
    }
    if (!Entered.Cleanups.empty())
      guard(Entered);
  }

  // if (mnx::waits(step, m.awaiter_1.get(), promise, m.state, 1)) return;
  // if (false) {
  // resume_1:
  //   step.at = 0;
  //   if (step.destroying) return;
  // }
  void suspendBriefly(const Step &S) {
    const Suspension &Point = *S.as<step::Await>()->Point;
    Out.setOrigin(Source.line(Point.Range.Begin));
    Out.add("if (mnx::waits(" + Planned.StepName + ", " +
            Render.render(Point.Awaiter, Fidelity::Flat) + ", " +
            Planned.Promise->Name + ", " + Planned.MachineName + ".state, " +
            std::to_string(Point.State) + ")) return;");
    Out.open("if (false)");
    resume(S);
  }

  void resume(const Step &S) {
    Out.label(labelOf(S) + ":");
    if (Planned.isLong()) {
      Out.add(At + " = 0;");
      Out.add("if (" + Planned.StepName + ".destroying) return;");
    } else {
      Out.add("if (!" + Planned.StepName + ".resume()) return;");
    }
    Out.close();
  }

  /// The test on which move_next returns, for an await that was optimised.
  Fragment leaves(const Suspension &Point) {
    const std::string &Run = Planned.StepName, &Promise = Planned.Promise->Name;
    if (Point.Runs == Suspension::Strategy::MoveFrame)
      return "mnx::suspend_after_moving(" + Run + ", " +
             Render.render(Point.Awaiter, Fidelity::Flat) + ", " + Promise +
             ")";
    return "mnx::waits_for(" +
           Render.render(callOf(Point, Planned), Fidelity::Flat) + ", " + Run +
           ", " + Promise + ", " + Planned.MachineName + ".state, " +
           std::to_string(Point.State) + ")";
  }

  void suspend(const Step &S) {
    const Suspension &Point = *S.as<step::Await>()->Point;
    if (Point.Runs == Suspension::Strategy::Complete)
      return Out.add(Render.render("if (!static_cast<bool>(" +
                                   Point.AwaiterMember + "await_ready())) " +
                                   callOf(Point, Planned) + ";"));
    bool IsStandard = Point.Runs == Suspension::Strategy::Standard;
    if (Planned.isLong() && IsStandard && !Point.CallsInPlace)
      return suspendBriefly(S);
    Fragment Awaiter = Render.render(Point.AwaiterMember, Fidelity::Flat);
    Fragment Ready = Awaiter + "await_ready()";
    Fragment Call =
        Awaiter + "await_suspend(mnx::handle(" + Planned.Promise->Name + "))";
    const std::string &Run = Planned.StepName;

    Out.setOrigin(Source.line(Point.Range.Begin));
    Out.open(
        "if (!" +
        (Point.ConvertsReady ? "static_cast<bool>(" + Ready + ")" : Ready) +
        ")");
    Out.add(Planned.MachineName + ".state = " + std::to_string(Point.State) +
            ";");
    if (!IsStandard) {
      Out.add("if (" + leaves(Point) + ") return;");
      return resume(S);
    }
    switch (Point.Returns) {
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
    case Suspension::Result::Dependent:
      Out.add("if (" + Run + ".suspend(" +
              Render.render(Point.Awaiter, Fidelity::Flat) + ", " +
              Planned.Promise->Name + ")) return;");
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

  void compound(const Step &S) {
    for (auto [Position, Body] : enumerate(S.Bodies)) {
      Out.open(Render.render(headOf(S, Position, Planned)),
               /*Continues=*/Position > 0);
      if (Router::isEnteredFromTop(S))
        dispatch(Body, nullptr, Position ? std::vector<Case>() : reentries(S));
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

  void steps(ArrayRef<Step> List) {
    unsigned Opened = 0;
    for (auto [Position, Each] : enumerate(List)) {
      if (auto Label = Labels.find(&Each);
          Label != Labels.end() && !Each.is<step::Await>())
        Out.label(Label->second + ":");
      if (const auto *Gap = Each.as<step::Gap>())
        Opened += gap(Gap->Before);
      else
        write(Each);
      if (const auto *Enter = Each.as<step::Enter>(); Router::blocksJumps(Each))
        dispatch(List.drop_front(Position + 1),
                 Enter ? Enter->Entered : nullptr);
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
    std::visit(makeVisitor([&](const step::Copy &C) { copy(C.Statement); },
                           [&](const step::Echo &E) {
                             Out.space();
                             Out.comment("// " + Source.summary(E.Statement));
                           },
                           [&](const step::Label &L) {
                             Out.label(L.Name.empty() ? Render.render(L.Written)
                                                      : L.Name + ":");
                           },
                           [&](const step::Declare &D) {
                             if (Fragment Text = Types.inBody(*D.Local);
                                 !Text.empty())
                               Out.add(Text);
                           },
                           [&](const step::Enter &E) { enter(*E.Entered); },
                           [&](const step::Await &) { suspend(S); },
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
  /// The directives before this token have been written.
  unsigned Written;
};

} // namespace

void writeSteps(const Coroutine &Planned, Renderer &Render, Prologue &Types,
                Names &Identifiers, Lines &Out) {
  Writer(Planned, Render, Types, Identifiers, Out).writeAll();
}

} // namespace movenext
