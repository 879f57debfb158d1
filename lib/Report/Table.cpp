//===- Table.cpp - The layout of each frame, as a table -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Report/Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Locale.h"
#include "llvm/Support/raw_ostream.h"
#include <array>

using namespace llvm;

namespace movenext {

using Row = std::array<std::string, 7>;

static std::string statesOf(const FieldReport &Field) {
  if (Field.Role == "initial awaiter")
    return "0";
  if (Field.Role == "final awaiter" || Field.Role == "result")
    return "done";
  if (!Field.FirstState)
    return "all";
  return utostr(Field.FirstState) + (Field.LastState == Field.FirstState
                                         ? ""
                                         : "-" + utostr(Field.LastState));
}

/// A long function's awaiters may all be in one room.
static std::string someOf(ArrayRef<StringRef> Names) {
  constexpr size_t Listed = 3;
  return join(Names.take_front(Listed), ", ") +
         (Names.size() > Listed
              ? " and " + utostr(Names.size() - Listed) + " more"
              : "");
}

static void writeRows(ArrayRef<Row> Rows, raw_ostream &OS) {
  constexpr size_t Numbers = 2;
  auto Width = [](StringRef Cell) {
    return std::max(sys::locale::columnWidth(Cell), 0);
  };
  std::array<int, std::tuple_size_v<Row>> Widths = {};
  for (const Row &Each : Rows)
    for (auto [Widest, Cell] : zip_equal(Widths, Each))
      Widest = std::max(Widest, Width(Cell));
  for (const Row &Each : Rows) {
    std::string Line;
    for (auto [Column, Cell] : enumerate(Each)) {
      std::string Fill(Widths[Column] - Width(Cell), ' ');
      Line += "  " + (Column < Numbers ? Fill + Cell : Cell + Fill);
    }
    OS << StringRef(Line).rtrim() << '\n';
  }
}

static void writeFrame(const FrameReport &Frame, raw_ostream &OS) {
  // The type comes last, since one may be very long.
  std::vector<Row> Rows = {
      {"offset", "size", "field", "role", "states", "shares with", "type"}};
  for (const FieldReport &Each : Frame.Fields)
    Rows.push_back({utostr(Each.Offset), utostr(Each.Size), Each.Name,
                    Each.Role.str(), statesOf(Each),
                    someOf(Frame.sharingRoomWith(Each)), Each.Type});
  writeRows(Rows, OS);
  OS << "  total: " << Frame.Size << " bytes (" << Frame.padding()
     << " of padding), aligned to " << Frame.Alignment << '\n';
  if (Frame.Obstacle)
    OS << (Frame.Obstacle->empty() ? "  can be copied" : "  cannot be copied: ")
       << *Frame.Obstacle << '\n';
}

void writeLayout(ArrayRef<FunctionReport> Functions, raw_ostream &OS) {
  ListSeparator Between("\n");
  for (const FunctionReport &F : Functions) {
    auto Title = [&](const Twine &Detail) {
      OS << Between << F.Name << Detail << " at " << F.File << ':' << F.Line
         << '\n';
    };
    if (F.Frames.empty()) {
      Title("");
      OS << "  no frame: nothing here instantiates it\n";
    }
    for (const FrameReport &Frame : F.Frames) {
      Title(Frame.Arguments.empty() ? "" : " [" + Frame.Arguments + "]");
      writeFrame(Frame, OS);
    }
    for (const StateReport &Each : F.States) {
      auto [First, Rest] = StringRef(Each.Text).split('\n');
      OS << "  state " << Each.Number << ", line " << Each.Line << ": "
         << First.rtrim() << (Rest.empty() ? "\n" : " ...\n");
    }
  }
}

} // namespace movenext
