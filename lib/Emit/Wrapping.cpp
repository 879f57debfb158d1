//===- Wrapping.cpp - Keeps generated lines on the page -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A long line is broken between two tokens, as far outside its brackets as it
/// can be:
///
///     m.awaiter_1.begin(promise,
///         ::new (m.awaiter_1) auto(acceptor.async_accept(mn::use_task)));
///
/// A line with nothing generated in it stays as the user wrote it.
///
//===----------------------------------------------------------------------===//

#include "Fragment.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace movenext {

static constexpr size_t PageWidth = 100;
/// A remark with less room than this moves to a line of its own.
static constexpr size_t LeastRemark = 32;
/// No line is broken sooner than this after its indentation.
static constexpr size_t LeastLine = 16;

namespace {

/// Follows the brackets of a line, and says how bad a break is in each place.
class Nesting {
public:
  /// Between the words so far and `Next`. Nothing if there must be no break.
  std::optional<size_t> costBefore(StringRef Next) const {
    size_t Depth = 10 * Open.size();
    if (Last == "(" || Last == "{")
      return Next == ")" || Next == "}" ? std::nullopt
                                        : std::optional(Depth + 5);
    if (Next != " " || Last == " ")
      return std::nullopt;
    return Depth + (Last == "," || Last == ";" ? 0 : Last == "=" ? 4 : 18);
  }

  void pass(StringRef Word) {
    if (Word == "(" || Word == "[" || Word == "{" ||
        (Word == "<" && !Last.empty() && isInWord(Last.back()))) {
      Open += Word;
    } else if (Word == ")" || Word == "]" || Word == "}") {
      Open.resize(std::max<size_t>(1, StringRef(Open).rtrim('<').size()) - 1);
    } else if ((Word == ">" || Word == ">>") && Last != "-") {
      for (size_t I = 0; I < Word.size() && StringRef(Open).ends_with("<"); ++I)
        Open.pop_back();
    }
    if (!Word.empty())
      Last = Word;
  }

private:
  std::string Open, Last;
};

/// A tab is taken to be four columns wide.
size_t columnsOf(StringRef Text) { return Text.size() + 3 * Text.count('\t'); }

/// `Remark`, cut to `Room` columns.
std::string shortened(StringRef Remark, size_t Room) {
  if (Remark.size() <= Room)
    return Remark.str();
  size_t Cut = Remark.find_last_of(" (", std::max<size_t>(Room, 8) - 3);
  return Remark.take_front(Cut + 1).str() + "...";
}

} // namespace

class Fragment::Wrapper {
public:
  void add(const Piece &P) {
    if (P.Is != Piece::Loose) {
      IsKept |= P.Is == Piece::Flush || StringRef(P.Text).contains('\n');
      return addToLine(P);
    }
    interleave(
        split(P.Text, '\n'), [&](StringRef Part) { addLoose(Part); },
        [&] {
          endLine();
          Result += "\n";
        });
  }

  Fragment take() && {
    endLine();
    return std::move(Result);
  }

private:
  void addToLine(Piece P) {
    // A literal may be made of several pieces.
    if (P.Is == Piece::Loose && !Line.empty() && Line.back().Is == Piece::Loose)
      Line.back().Text += P.Text;
    else
      Line.push_back(std::move(P));
  }

  void addLoose(StringRef Text) {
    size_t Opens = Text.rfind("/*"), Closes = Text.rfind("*/");
    IsKept |= InComment || Text.contains("//") || Opens != StringRef::npos;
    if (Opens != Closes)
      InComment = Opens + 1 > Closes + 1;
    IsGenerated |= !Text.trim().empty();
    if (!Text.empty())
      addToLine({Piece::Loose, Text.str()});
  }

  static size_t widthOf(ArrayRef<Piece> Words) {
    size_t Width = 0;
    for (const Piece &Each : Words)
      Width += columnsOf(Each.Text);
    return Width;
  }

  void endLine() {
    bool HasRemark = !Line.empty() && Line.back().Is == Piece::Remark;
    if (!IsKept && (IsGenerated || HasRemark) && widthOf(Line) > PageWidth)
      wrapLine(HasRemark);
    else
      write(Line);
    Line.clear();
    IsKept = IsGenerated = false;
  }

  void write(ArrayRef<Piece> Words) {
    for (const Piece &Each : Words)
      Result += Each;
  }

  void wrapLine(bool HasRemark) {
    std::string Remark = HasRemark ? Line.pop_back_val().Text : "";
    std::string Indentation;
    if (!Line.empty() && Line.front().Is == Piece::Loose)
      Indentation = StringRef(Line.front().Text).take_while(isSpace);
    size_t Used = widthOf(Line);
    if (HasRemark && (!IsGenerated || Used + LeastRemark <= PageWidth)) {
      write(Line);
      Result += shortened(Remark, PageWidth - std::min(Used, PageWidth));
      return;
    }
    if (HasRemark)
      Result += Indentation +
                shortened(Remark, PageWidth - std::min(columnsOf(Indentation),
                                                       PageWidth)) +
                "\n";
    wrapCode(Indentation);
  }

  void wrapCode(const std::string &Indentation) {
    SmallVector<Piece> Words;
    for (const Piece &Each : Line)
      if (Each.Is != Piece::Loose)
        Words.push_back(Each);
      else
        for (StringRef Rest = Each.Text; !Rest.empty();
             Rest = Rest.drop_front(Words.back().Text.size()))
          Words.push_back({Piece::Loose, Rest.take_front(wordAt(Rest)).str()});
    while (Words.back().Text == " ")
      Words.pop_back();

    std::vector<std::optional<size_t>> Costs;
    std::vector<size_t> Columns = {0};
    Nesting Brackets;
    for (const Piece &Each : Words) {
      Costs.push_back(Each.Text.empty() ? std::nullopt
                                        : Brackets.costBefore(Each.Text));
      Brackets.pass(Each.Text);
      Columns.push_back(Columns.back() + columnsOf(Each.Text));
    }

    // `From` is the first word of a line, which begins in column `Margin`.
    size_t From = 0, Margin = 0, Deeper = columnsOf(Indentation) + 4;
    auto ColumnOf = [&](size_t At) {
      return Margin + Columns[At] - Columns[From];
    };
    while (ColumnOf(Words.size()) > PageWidth) {
      size_t Best = 0, Least = SIZE_MAX;
      for (size_t At = From + 1;
           At < Words.size() && (!Best || ColumnOf(At) <= PageWidth); ++At) {
        if (!Costs[At] || ColumnOf(At) < Deeper + LeastLine)
          continue;
        bool RestFits = Deeper + Columns.back() - Columns[At] <= PageWidth;
        if (size_t Cost = *Costs[At] + (RestFits ? 0 : 16); Cost <= Least)
          std::tie(Best, Least) = std::pair(At, Cost);
      }
      if (!Best)
        break;
      write(ArrayRef(Words).slice(From, Best - From));
      Result += "\n" + Indentation + "    ";
      From = Best + (Words[Best].Text == " ");
      Margin = Deeper;
    }
    write(ArrayRef(Words).drop_front(From));
  }

  Fragment Result;
  SmallVector<Piece> Line;
  /// The first line began before the text.
  bool IsKept = true;
  bool IsGenerated = false, InComment = false;
};

Fragment Fragment::wrapped() const {
  Wrapper Page;
  for (const Piece &Each : Pieces)
    Page.add(Each);
  return std::move(Page).take();
}

} // namespace movenext
