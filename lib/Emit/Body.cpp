//===- Body.cpp - The text of move_next -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Body.h"
#include "Routes.h"
#include "clang/Lex/Token.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace movenext {
namespace {

/// A guard with more slots than this takes a lambda instead of a list of them.
constexpr size_t MaxListedSlots = 8;

class Writer {
public:
  Writer(const Coroutine &Planned, Renderer &Render, Prologue &Types,
         Names &Identifiers, text::Lines &Out)
      : Planned(Planned), Render(Render), Source(Render.source()), Types(Types),
        Identifiers(Identifiers), Out(Out), At(Planned.Run + ".at"),
        Written(Planned.Body.Begin) {}

  void writeAll() {
    for (const Slot &Each : Planned.Slots)
      if (Each.hasRoom() && !Each.inFrame() && Each.Name != Each.Variable)
        Out.add(Types.roomDeclaration(Each));
    dispatch(Planned.Plan);
    steps(Planned.Plan);
    passDirectives(Planned.Body.End);
  }

private:
  /// One line of a dispatch.
  struct Case {
    States Of;
    std::string Action;
  };

  const std::string &labelOf(const Step &Target) {
    std::string &Label = Labels[&Target];
    if (Label.empty())
      Label = Target.Is == Step::Kind::Suspend
                  ? Identifiers.fresh("resume_" +
                                      std::to_string(Target.Suspended->State))
                  : Identifiers.numbered("enter");
    return Label;
  }

  /// Splits `To` where the count of the guard that was just declared changes.
  static void addCases(std::vector<Case> &Cases, Route To,
                       const std::string &Jump, const Segment *Entered) {
    ArrayRef<Segment::Entry> Guarded;
    if (Entered)
      Guarded = Entered->Guarded;
    for (unsigned State = To.Of.First; State <= To.Of.Last;) {
      const auto *Next =
          partition_point(Guarded, [&](const Segment::Entry &Each) {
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
               Jump});
      State = Last + 1;
    }
  }

  /// Sends the resumptions that are bound for `Rest` on their way.
  void dispatch(ArrayRef<Step> Rest, const Segment *Entered = nullptr,
                std::vector<Case> Reentries = {}) {
    std::vector<Route> Routes = Paths.routes(Rest);
    const Step *Next = find_if(Rest, [](const Step &Each) {
      return Each.Is != Step::Kind::Gap && Each.Is != Step::Kind::Echo &&
             (Each.Is != Step::Kind::Enter || !Each.Entered->empty());
    });
    if (Routes.size() == 1 && Routes[0].Target == Next &&
        Next->Is != Step::Kind::Suspend &&
        (!Entered || Entered->Guarded.empty()))
      Routes.clear();

    std::vector<Case> Cases;
    for (const Route &Each : Routes)
      addCases(Cases, Each, "goto " + labelOf(*Each.Target) + ";", Entered);
    bool Exhaustive =
        Reentries.empty() || !Cases.empty() || Paths.statesIn(Rest).empty();
    append_range(Cases, Reentries);
    if (Cases.empty())
      return;
    if (Cases.size() == 1 && Exhaustive) {
      const std::string &Action = Cases[0].Action;
      bool Several = StringRef(Action).count(';') > 1;
      return Out.add("if (" + At + ") " +
                     (Several ? "{ " + Action + " }" : Action));
    }

    Out.open("switch (" + At + ")");
    // The last case may stand for all the rest of a long scope.
    bool HasDefault =
        Exhaustive && Cases.back().Of.Last - Cases.back().Of.First > 2;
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
    std::vector<std::string> Slots;
    for (const Segment::Entry &Each : reverse(Entered.Guarded))
      Slots.push_back(Render.render(Each.Slot, Fidelity::Flat));
    std::string Start = "auto&& " + Entered.Guard + " = mnx::";
    if (Slots.size() <= MaxListedSlots)
      return Out.add(Start + (Planned.isLong() ? "far_guard(" : "guard(") +
                     Planned.Run + ", " + join(Slots, ", ") + ");");
    std::string Which = Identifiers.fresh("which");
    Out.open(Start + "long_guard(" + Planned.Run + ", [&](unsigned " + Which +
             ")");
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
      std::string Room = Types.access(Piece::Room, *Each);
      if (Room == Each->Variable)
        Out.add(Types.type(*Each) + " " + Room + "{};");
      else if (Each->Holds == Slot::Form::Plain)
        Out.add((Each->IsConst ? "const auto& " : "auto& ") + Each->Variable +
                " = " + Room + ";");
      else
        Out.add("auto& " + Each->Variable + " = " + Room + ".get();");
    }
    if (!Entered.Guarded.empty())
      guard(Entered);
  }

  // if (mnx::waits(step, m.awaiter_1.get(), promise, m.state, 1)) return;
  // if (false) {
  // resume_1:
  //   step.at = 0;
  //   if (step.destroying) return;
  // }
  void suspendBriefly(const Step &S) {
    const Suspension &Point = *S.Suspended;
    Out.setOrigin(Source.line(Point.Range.Begin));
    Out.add("if (mnx::waits(" + Planned.Run + ", " +
            Render.render(Point.Awaiter, Fidelity::Flat) + ", " +
            Planned.Promise->Name + ", " + Planned.Machine + ".state, " +
            std::to_string(Point.State) + ")) return;");
    Out.open("if (false)");
    resume(S);
  }

  void resume(const Step &S) {
    Out.label(labelOf(S) + ":");
    if (Planned.isLong()) {
      Out.add(At + " = 0;");
      Out.add("if (" + Planned.Run + ".destroying) return;");
    } else {
      Out.add("if (!" + Planned.Run + ".resume()) return;");
    }
    Out.close();
  }

  void suspend(const Step &S) {
    const Suspension &Point = *S.Suspended;
    if (Planned.isLong() && Point.Leaves.empty())
      return suspendBriefly(S);
    std::string Awaiter = Render.render(Point.AwaiterMember, Fidelity::Flat);
    std::string Ready = Awaiter + "await_ready()";
    std::string Call =
        Awaiter + "await_suspend(mnx::handle(" + Planned.Promise->Name + "))";
    const std::string &Run = Planned.Run;

    Out.setOrigin(Source.line(Point.Range.Begin));
    Out.open(
        "if (!" +
        (Point.ConvertsReady ? "static_cast<bool>(" + Ready + ")" : Ready) +
        ")");
    Out.add(Planned.Machine + ".state = " + std::to_string(Point.State) + ";");
    if (!Point.Leaves.empty()) {
      Out.add("if (" + Render.render(Point.Leaves, Fidelity::Flat) +
              ") return;");
      return resume(S);
    }
    switch (Point.Returns) {
    case Suspension::Form::Void:
      Out.add(Call + ";");
      Out.add("return " + Run + ".suspend();");
      break;
    case Suspension::Form::Bool:
      Out.add("if (" + Call + ") return " + Run + ".suspend();");
      break;
    case Suspension::Form::Handle:
      Out.add("return " + Run + ".transfer(" + Call + ");");
      break;
    case Suspension::Form::Dependent:
      Out.add("if (" + Run + ".suspend(" +
              Render.render(Point.Awaiter, Fidelity::Flat) + ", " +
              Planned.Promise->Name + ")) return;");
      break;
    }
    resume(S);
  }

  void compound(const Step &S) {
    for (const Arm &Each : S.Arms) {
      Out.open(Render.render(Each.Head),
               /*Continues=*/&Each != &S.Arms.front());
      if (Router::isSealed(S)) {
        std::vector<Case> Reentries;
        for (const Arm &Handler : S.Arms)
          if (&Each == &S.Arms.front() && !Handler.Reentry.empty())
            Reentries.push_back(
                {Paths.statesIn(Handler.Body), Render.render(Handler.Reentry)});
        dispatch(Each.Body, nullptr, std::move(Reentries));
      }
      steps(Each.Body);
      Out.close(&Each == &S.Arms.back() ? Render.render(S.Text) : "");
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
    std::string Text = text::unindent(Trivia, Base);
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

  /// Whether `Pragmas` are hints for the loop `Statement`, which suspends and
  /// so no longer follows them.
  bool hintsAtLoop(StringRef Pragmas, TokenRange Statement) const {
    using namespace clang::tok;
    return Render.stream()[Statement.Begin].isOneOf(kw_for, kw_while, kw_do) &&
           Regex("unroll|ivdep|novector|clang loop").match(Pragmas) &&
           any_of(Planned.Suspensions, [&](const Suspension &Each) {
             return Statement.contains(Each.Range);
           });
  }

  void gap(TokenRange Statement) {
    unsigned Token = Statement.Begin;
    if (Token <= Written)
      return;
    passDirectives(Token);
    Trivia Between = Source.trivia(Token);
    StringRef Base = Source.indentation(Token);
    comments(Between.Before, Base, /*Trails=*/true);
    if (!Between.Directives.empty() &&
        (Between.OnlyPragmas ? !hintsAtLoop(Between.Directives, Statement)
                             : Render.keepsDirectives()))
      Out.addDirectives(Between.Directives);
    comments(Between.After, Base, /*Trails=*/false);
    Out.setOrigin(Source.line(Token));
  }

  void steps(ArrayRef<Step> List) {
    for (auto [Position, Each] : enumerate(List)) {
      if (auto Label = Labels.find(&Each);
          Label != Labels.end() && Each.Is != Step::Kind::Suspend)
        Out.label(Label->second + ":");
      step(Each);
      if (Router::isBarrier(Each))
        dispatch(List.drop_front(Position + 1), Each.Entered);
    }
  }

  void step(const Step &S) {
    switch (S.Is) {
    case Step::Kind::Gap:
      return gap(S.Range);
    case Step::Kind::Copy:
      if (!Render.stream().is(S.Range.Begin, clang::tok::semi))
        Out.add(Render.render(S.Range, Fidelity::Verbatim));
      Written = std::max(Written, S.Range.End - 1);
      return;
    case Step::Kind::Echo:
      Out.space();
      return Out.comment("// " + Source.summary(S.Range));
    case Step::Kind::Statement:
      return Out.add(Render.render(S.Text));
    case Step::Kind::Label:
      return Out.label(Render.render(S.Text));
    case Step::Kind::Declare:
      if (std::string Text = Types.inBody(*S.Local); !Text.empty())
        Out.add(Text);
      return;
    case Step::Kind::Enter:
      return enter(*S.Entered);
    case Step::Kind::Suspend:
      return suspend(S);
    case Step::Kind::Compound:
      return compound(S);
    }
  }

  const Coroutine &Planned;
  Renderer &Render;
  const SourceText &Source;
  Prologue &Types;
  Names &Identifiers;
  text::Lines &Out;
  std::string At;
  Router Paths;
  std::map<const Step *, std::string> Labels;
  /// The directives before this token have been written.
  unsigned Written;
};

} // namespace

void writeSteps(const Coroutine &Planned, Renderer &Render, Prologue &Types,
                Names &Identifiers, text::Lines &Out) {
  Writer(Planned, Render, Types, Identifiers, Out).writeAll();
}

} // namespace movenext
