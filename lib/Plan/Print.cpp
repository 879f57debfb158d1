//===- Print.cpp - A plan as text, for developers -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Plan/Print.h"
#include "movenext/Plan/Forms.h"
#include "movenext/Plan/Plan.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace movenext {
namespace {

template <class Enum>
StringRef pick(Enum Value, std::initializer_list<const char *> Names) {
  return Names.begin()[static_cast<unsigned>(Value)];
}

class Printer {
public:
  Printer(raw_ostream &OS, function_ref<std::string(TokenRange)> Spell)
      : OS(OS), Spell(Spell) {}

  void print(const Coroutine &Planned) {
    OS << "coroutine " << Planned.QualifiedName << '\n';
    for (const Slot &Each : Planned.Slots)
      slot(Each);
    for (const Field &Each : Planned.Laid.value_or(Layout()).Fields) {
      OS << "  field";
      for (const Slot *Member : Each.Slots)
        OS << ' ' << Member->Name;
      OS << '\n';
    }
    steps(Planned.Plan, 1);
  }

  void operator()(const step::Copy &S) { line("copy", S.Statement); }
  void operator()(const step::Label &S) {
    line("label", Code(S.Written) + S.Name);
  }
  void operator()(const step::Declare &S) { line("declare", S.Local->Text); }
  void operator()(const step::Define &S) { line("define", S.Declaration); }
  void operator()(const step::Assume &S) { line("assume", S.Assertion); }
  void operator()(const step::Enter &S) {
    OS << "enter";
    for (const Slot *Each : S.Entered->Variables)
      OS << ' ' << Each->Variable;
    for (const Code &Each : S.Entered->Declarations)
      OS << ' ' << code(Each);
    if (!S.Entered->Cleanups.empty())
      OS << " guard " << S.Entered->Guard << ':';
    for (const Cleanup &Each : S.Entered->Cleanups)
      for (const Slot *Ended : Each.Slots)
        OS << ' ' << Ended->Name;
  }
  void operator()(const step::Leave &S) { OS << "leave scope " << S.Scope; }
  void operator()(const step::Evaluate &S) { line("evaluate", S.Value); }
  void operator()(const step::Assign &S) {
    line("assign " + code(S.Target), S.Value);
  }
  void operator()(const step::Construct &S) {
    construct(*S.Into, S.From);
    if (S.Guard)
      OS << " for " << S.Guard->Guard;
  }
  void operator()(const step::ConstructOnce &S) {
    construct(*S.Into, S.From);
    OS << " once";
  }
  void operator()(const step::Enlist &S) {
    OS << "enlist";
    for (const Slot *Each : S.Guard->Cleanups[S.Cleanup].Slots)
      OS << ' ' << Each->Name;
    OS << " for " << S.Guard->Guard;
  }
  void operator()(const step::Disown &S) { OS << "disown " << S.Part->Name; }
  void operator()(const step::Await &S) {
    OS << "await " << S.Point->State << ' '
       << pick(S.Point->Runs, {"standard", "call", "complete", "move-frame"})
       << ' ' << code(S.Point->Awaiter);
  }
  void operator()(const step::Return &S) { line("return", S.Statement); }
  void operator()(step::FlowOff) { OS << "flow-off"; }
  void operator()(const step::BreakUnless &S) {
    line("break-unless", S.Condition);
  }
  void operator()(step::Block) { OS << "block"; }
  void operator()(const step::If &S) {
    OS << "if";
    for (const step::If::Test &Each : S.Tests)
      OS << ' ' << code(Each.Condition);
  }
  void operator()(const step::Switch &S) { line("switch", S.Value); }
  void operator()(const step::While &S) { line("while", S.Condition); }
  void operator()(const step::For &S) {
    line("for", commaSeparated({S.Condition, S.Increment}));
  }
  void operator()(const step::Do &S) { line("do", S.Condition); }
  void operator()(const step::RangeFor &S) {
    line("range-for " + S.Iterator->Name + " " + S.End->Name,
         S.Link ? Code(S.Link->Name) : Code());
  }
  void operator()(const step::Try &) { OS << "try"; }
  void operator()(const step::EachElement &S) {
    line("each " + S.Pack->Index, S.Pack->Size);
  }
  void operator()(step::Gap) {}
  void operator()(step::Echo) {}

private:
  void line(const std::string &Head, const Code &Rest) {
    OS << Head << (Rest.empty() ? "" : " ") << code(Rest);
  }

  void construct(const Slot &Into, const Initializer &From) {
    line("construct " + Into.Name + " " +
             pick(From.Is,
                  {"direct", "copy", "brackets", "wrapped", "typed", "bind",
                   "maybe-void", "deferred", "own", "built", "await"})
                 .str(),
         From.Value);
  }

  std::string piece(const Piece &P) {
    if (P.Is == Piece::Source && P.Range.empty())
      return "";
    if (P.Is == Piece::Source || P.Is == Piece::Lambda)
      return "`" + Spell(P.Range) + "`";
    if (P.Of)
      return (P.Is == Piece::Type    ? "type:"
              : P.Is == Piece::Taken ? "take:"
                                     : "%") +
             P.Of->Name;
    if (!P.Node)
      return P.Spelling;
    std::string Text = nameOf(P.Node->Is).str();
    for (auto [Position, Operand] : enumerate(P.Node->Operands))
      Text += (Position ? ", " : "(") + code(Operand);
    return Text + (P.Node->Operands.empty() ? "" : ")");
  }

  std::string code(const Code &Text) {
    std::string Result;
    for (const Piece &P : Text)
      Result += piece(P);
    return Result;
  }

  void slot(const Slot &S) {
    OS << "  slot " << S.Name << ": "
       << pick(S.Is, {"promise", "parameter", "local", "temporary", "awaiter",
                      "control"})
       << ' '
       << pick(S.Stored, {"none", "plain", "object", "part", "static", "child"})
       << ' ' << code(S.Type);
    if (S.Scope)
      OS << ", scope " << S.Scope << ", live " << S.Live.Begin << '-'
         << S.Live.End;
    if (S.Within)
      OS << ", within " << S.Within->Name;
    if (S.inFrame())
      OS << ", states " << S.Spans.First << '-' << S.Spans.Last;
    OS << '\n';
  }

  void steps(const Steps &List, unsigned Depth) {
    for (const Step &Each : List) {
      if (Each.isSilent() && !Each.is<step::Leave>())
        continue;
      OS.indent(2 * Depth);
      std::visit(*this, Each.Does);
      OS << '\n';
      for (const Steps &Body : Each.Bodies) {
        if (&Body != &Each.Bodies.front())
          OS.indent(2 * Depth) << "or\n";
        steps(Body, Depth + 1);
      }
    }
  }

  raw_ostream &OS;
  function_ref<std::string(TokenRange)> Spell;
};

} // namespace

std::string printPlan(const Coroutine &Planned,
                      function_ref<std::string(TokenRange)> Spell) {
  std::string Text;
  raw_string_ostream OS(Text);
  Printer(OS, Spell).print(Planned);
  return Text;
}

} // namespace movenext
