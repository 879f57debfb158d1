//===- Dot.cpp - State diagrams -------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// One graph, since Graphviz makes one picture of one, with a cluster for each
/// function. An await that may or may not suspend is three nodes:
///
///     ready? --suspend--> state 1 --resume--> * -->
///        `-----------------yes----------------^
///
//===----------------------------------------------------------------------===//

#include "movenext/Report/Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"
#include <set>

using namespace llvm;

namespace movenext {
namespace {

using Kind = Flow::Node::Kind;

/// For a label in Graphviz's HTML, where a backslash is an escape too. (LLVM's
/// own escape for dot lets `\l` and `&amp;` through.)
std::string escaped(StringRef Text) {
  constexpr size_t MaxLines = 6;
  std::string Html;
  raw_string_ostream OS(Html);
  printHTMLEscaped(json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text), OS);

  SmallVector<StringRef> Lines;
  StringRef(Html).split(Lines, '\n');
  std::string Label;
  for (auto [Number, Line] : enumerate(Lines)) {
    if (Number == MaxLines)
      return Label + "<br/>...";
    Label += Number ? "<br/>" : "";
    for (char C : Line.trim())
      Label.append(C == '\\' ? 2 : 1, uint8_t(C) < ' ' ? ' ' : C);
  }
  return Label;
}

class Diagram {
public:
  Diagram(const FunctionReport &F, size_t Number, raw_ostream &OS)
      : F(F), Prefix("f" + std::to_string(Number) + "_"), OS(OS) {}

  void write() {
    OS << "  subgraph cluster_" << Prefix << "machine {\n"
       << "    label=<<b>" << escaped(F.Name) << "</b><br/>" << escaped(F.File)
       << ':' << F.Line << sizes() << ">;\n";
    for (auto [Number, Each] : enumerate(F.Control.Nodes))
      addNode(Number, Each);
    for (const Flow::Edge &Each : F.Control.Edges)
      edge(Ends[Each.From].Out, Ends[Each.To].In, Each.Label,
           Each.IsException ? Exception : "");
    OS << "  }\n";
  }

  /// Joins each state to the diagrams of the machines that are alive in it.
  void linkNested(const StringMap<size_t> &Numbers) {
    std::set<std::pair<unsigned, size_t>> Drawn;
    for (const FrameReport &Frame : F.Frames)
      for (const FieldReport &Field : Frame.Fields)
        for (const std::string &Identity : Field.Nested)
          if (size_t Callee = Numbers.lookup(Identity);
              Callee && Drawn.emplace(Field.FirstState, Callee).second)
            edge(Prefix + "state" + utostr(Field.FirstState),
                 "f" + utostr(Callee) + "_start",
                 Field.Name + ": " + utostr(Field.Size) + " bytes", Holds);
  }

private:
  /// Those of a value, with all that is nested in it.
  std::string sizes() const {
    std::string Text;
    for (const FrameReport &Frame : F.Frames)
      if (Frame.Obstacle)
        Text +=
            "<br/>" + utostr(Frame.Size) + " bytes in all" +
            (Frame.Arguments.empty() ? "" : " for " + escaped(Frame.Arguments));
    return Text;
  }

  static constexpr StringRef
      Suspended = R"(shape=box, style="rounded,filled", fillcolor="#dbe9fb")",
      Ready = R"(color="#1a7f37", fontcolor="#1a7f37", penwidth=2)",
      Resume = R"(style=dashed, color="#0b57d0", fontcolor="#0b57d0")",
      Exception = R"(style=dotted, color="#b3261e", weight=0)",
      Holds = R"(arrowtail=diamond, dir=both, color="#707070", weight=0)",
      Failing = R"(shape=box, color="#b3261e")";

  void node(StringRef Name, const Twine &Label, StringRef Style) {
    OS << "    " << Name << " [label=<" << Label << ">, " << Style << "];\n";
  }

  void edge(StringRef From, StringRef To, StringRef Label, StringRef Style) {
    OS << "    " << From << " -> " << To;
    if (!Label.empty())
      OS << " [label=< " << escaped(Label) << " >"
         << (Style.empty() ? "" : ", ") << Style << ']';
    else if (!Style.empty())
      OS << " [" << Style << ']';
    OS << ";\n";
  }

  struct Ports {
    std::string In, Out;
  };

  Ports state(unsigned Number, const Twine &Label,
              std::optional<bool> Suspends) {
    std::string Name = Prefix + "state" + std::to_string(Number);
    node(Name, "<b>state " + Twine(Number) + "</b>" + Label,
         Suspends == false ? "shape=box, style=rounded" : Suspended);
    if (Suspends.has_value())
      return {Name, Name};
    Ports Around = {Name + "_ready", Name + "_after"};
    node(Around.In, "ready?", "shape=diamond, margin=0");
    OS << "    " << Around.Out << " [shape=point, width=0.1];\n";
    edge(Around.In, Name, "suspend", Resume);
    edge(Name, Around.Out, "resume", Resume);
    edge(Around.In, Around.Out, "yes", Ready);
    return Around;
  }

  void addNode(size_t Number, const Flow::Node &N) {
    auto Plain = [&](const Twine &Id, const Twine &Label, StringRef Style) {
      std::string Name = (Prefix + Id).str();
      node(Name, Label, Style);
      Ends.push_back({Name, Name});
    };
    std::string Text =
        "line " + std::to_string(N.Line) + ": " + escaped(N.Text);
    switch (N.Is) {
    case Kind::Start:
      Plain("start", "start", "shape=oval");
      if (F.StartsSuspended != false) {
        Ports Initial = state(0, "<br/>not yet started", F.StartsSuspended);
        edge(Ends.back().Out, Initial.In, "", "");
        Ends.back().Out = Initial.Out;
      }
      return;
    case Kind::Done:
      return Plain("done", "done", "shape=oval, peripheries=2");
    case Kind::Failed:
      return Plain("failed", "failed",
                   R"(shape=oval, peripheries=2, color="#b3261e")");
    case Kind::Branch:
      return Plain("branch" + Twine(Number), Text, "shape=box");
    case Kind::Throw:
      return Plain("throw" + Twine(Number), Text, Failing);
    case Kind::Catch:
      return Plain("catch" + Twine(Number), Text, Failing);
    case Kind::State:
      const StateReport &S = F.States[N.State - 1];
      return Ends.push_back(
          state(S.Number,
                ", line " + Twine(S.Line) + "<br/>" + escaped(S.Text) +
                    (S.Suspends == false ? "<br/><i>never suspends</i>" : ""),
                S.Suspends));
    }
  }

  const FunctionReport &F;
  std::string Prefix;
  raw_ostream &OS;
  /// For each node of the flow, where its edges arrive and leave.
  std::vector<Ports> Ends;
};

} // namespace

void writeDot(ArrayRef<FunctionReport> Functions, raw_ostream &OS) {
  OS << R"(digraph machines {
  graph [fontname="Helvetica", fontsize=12, color="#c0c0c0", ranksep=0.25];
  node [fontname="Helvetica", fontsize=11, height=0.3];
  edge [fontname="Helvetica", fontsize=10, arrowsize=0.7];
)";
  StringMap<size_t> Numbers;
  for (auto [Number, Each] : enumerate(Functions)) {
    Numbers[Each.Identity] = Number + 1;
    Diagram(Each, Number + 1, OS).write();
  }
  for (auto [Number, Each] : enumerate(Functions))
    Diagram(Each, Number + 1, OS).linkNested(Numbers);
  OS << "}\n";
}

} // namespace movenext
