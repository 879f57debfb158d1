//===- Json.cpp - The views' facts, for tools -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// docs/views.md gives the schema.
///
//===----------------------------------------------------------------------===//

#include "llvm/Support/JSON.h"
#include "movenext/Report/Report.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace movenext {
namespace {

/// Goes up when a key is removed or changes its meaning.
constexpr int SchemaVersion = 1;

constexpr const char *NodeKinds[] = {"start",  "done",  "failed", "state",
                                     "branch", "throw", "catch"};

const char *howOften(std::optional<bool> Suspends) {
  return !Suspends ? "maybe" : *Suspends ? "always" : "never";
}

class Writer {
public:
  explicit Writer(raw_ostream &OS) : Out(OS, /*IndentSize=*/2) {}

  void write(ArrayRef<FunctionReport> Functions) {
    Out.object([&] {
      Out.attribute("version", SchemaVersion);
      objects("functions", Functions, [&](auto &F) { function(F); });
    });
  }

private:
  void text(StringRef Key, StringRef Text) {
    Out.attribute(Key, json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text));
  }

  template <class Range, class Write>
  void objects(StringRef Key, const Range &Items, Write Attributes) {
    Out.attributeArray(Key, [&] {
      for (const auto &Each : Items)
        Out.object([&] { Attributes(Each); });
    });
  }

  void function(const FunctionReport &F) {
    text("name", F.Name);
    text("file", F.File);
    Out.attribute("line", F.Line);
    Out.attribute("column", F.Column);
    Out.attribute("template", F.IsTemplate);
    Out.attribute("starts_suspended", howOften(F.StartsSuspended));
    objects("states", F.States, [&](const StateReport &S) {
      Out.attribute("number", S.Number);
      Out.attribute("kind", S.IsYield ? "yield" : "await");
      Out.attribute("line", S.Line);
      Out.attribute("column", S.Column);
      text("text", S.Text);
      Out.attribute("suspends", howOften(S.Suspends));
    });
    flow(F.Control);
    objects("frames", F.Frames, [&](auto &Each) { frame(Each); });
  }

  void flow(const Flow &Graph) {
    objects("nodes", Graph.Nodes, [&](const Flow::Node &N) {
      Out.attribute("kind", NodeKinds[size_t(N.Is)]);
      if (N.State)
        Out.attribute("state", N.State);
      if (N.Line) {
        Out.attribute("line", N.Line);
        text("text", N.Text);
      }
    });
    objects("edges", Graph.Edges, [&](const Flow::Edge &E) {
      Out.attribute("from", E.From);
      Out.attribute("to", E.To);
      Out.attribute("kind", E.IsException ? "exception" : "next");
      if (!E.Label.empty())
        text("label", E.Label);
    });
  }

  void frame(const FrameReport &Frame) {
    text("template_arguments", Frame.Arguments);
    Out.attribute("size", Frame.Size);
    Out.attribute("alignment", Frame.Alignment);
    if (Frame.Obstacle)
      Out.attribute("copyable", Frame.Obstacle->empty());
    if (Frame.Obstacle && !Frame.Obstacle->empty())
      text("obstacle", *Frame.Obstacle);
    objects("fields", Frame.Fields, [&](const FieldReport &Field) {
      text("name", Field.Name);
      text("role", Field.Role);
      text("type", Field.Type);
      Out.attribute("offset", Field.Offset);
      Out.attribute("size", Field.Size);
      if (Field.FirstState) {
        Out.attribute("first_state", Field.FirstState);
        Out.attribute("last_state", Field.LastState);
      }
      Out.attribute("shares_with", json::Array(Frame.sharingRoomWith(Field)));
    });
  }

  json::OStream Out;
};

} // namespace

void writeJson(ArrayRef<FunctionReport> Functions, raw_ostream &OS) {
  Writer(OS).write(Functions);
  OS << '\n';
}

} // namespace movenext
