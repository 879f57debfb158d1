//===- Fragment.cpp - Output that is not yet in its place -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fragment.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace movenext {

Fragment &Fragment::operator+=(Piece More) {
  if (More.Is == Piece::Loose && !empty() && Pieces.back().Is == Piece::Loose)
    Pieces.back().Text += More.Text;
  else if (More.Is > Piece::Remark || !More.Text.empty())
    Pieces.push_back(std::move(More));
  return *this;
}

Fragment &Fragment::operator+=(const Fragment &More) {
  for (const Piece &Each : More.Pieces)
    *this += Each;
  return *this;
}

Fragment Fragment::fixed(StringRef Text, std::optional<unsigned> Offset) {
  return Fragment() += Piece{Piece::Fixed, Text.str(), 0, {}, Offset};
}

Fragment Fragment::line(unsigned Line) {
  return Fragment() += Piece{Piece::Line, {}, Line};
}

Fragment Fragment::remark(StringRef Text) {
  return Fragment() += Piece{Piece::Remark, "// " + Text.str()};
}

Fragment Fragment::joint() { return Fragment() += Piece{Piece::Joint}; }

Fragment Fragment::directives(const Fragment &Lines) {
  Fragment Result;
  Result += Piece{Piece::Flush};
  for (Piece Each : Lines.Pieces) {
    Each.Is = Piece::Fixed;
    Result += std::move(Each);
  }
  // An empty line is what ends a directive that ends with a backslash.
  bool Continues = StringRef(Result.Pieces.back().Text).ends_with("\\");
  Result += Piece{Piece::Lost};
  return Result += Fragment(Continues ? "\n\n" : "\n");
}

Fragment Fragment::giving(TokenRange Tokens) const {
  Fragment Result = *this;
  if (!empty()) {
    Result.Pieces.front().Is = Piece::Fixed;
    Result.Pieces.front().Tokens = Tokens;
  }
  return Result;
}

Fragment Fragment::indented(StringRef By) const {
  Fragment Result = *this;
  for (Piece &Each : Result.Pieces)
    if (Each.Is == Piece::Loose && StringRef(Each.Text).contains('\n'))
      Each.Text = join(split(Each.Text, '\n'), "\n" + By.str());
  return Result;
}

Fragment Fragment::around(StringRef Word, const Fragment &Before,
                          const Fragment &After) const {
  Fragment Result;
  for (const Piece &Each : Pieces) {
    if (Each.Is != Piece::Loose) {
      Result += Each;
      continue;
    }
    for (StringRef Rest = Each.Text; !Rest.empty();) {
      StringRef Next = Rest.take_front(wordAt(Rest));
      Result += Next == Word ? Before + Next + After : Fragment(Next);
      Rest = Rest.drop_front(Next.size());
    }
  }
  return Result;
}

Fragment Fragment::fromGlobal(StringRef Namespace) const {
  Fragment Result = *this;
  bool IsQualified = false;
  for (Piece &Each : Result.Pieces) {
    std::string Old = Each.Text;
    if (Each.Is == Piece::Loose) {
      Each.Text.clear();
      for (StringRef Rest = Old; !Rest.empty();) {
        StringRef Next = Rest.take_front(wordAt(Rest));
        Rest = Rest.drop_front(Next.size());
        if (Next == Namespace && Rest.starts_with("::") && !IsQualified)
          Each.Text += "::";
        Each.Text += Next;
        IsQualified = Next == ":";
      }
    } else if (!Old.empty()) {
      IsQualified = Old.back() == ':';
    }
  }
  return Result;
}

bool Fragment::hasLineEnd() const {
  return any_of(
      Pieces, [](const Piece &P) { return StringRef(P.Text).contains('\n'); });
}

bool Fragment::endsLine() const {
  return !empty() && StringRef(Pieces.back().Text).ends_with("\n");
}

unsigned Fragment::firstLine() const {
  auto First =
      find_if(Pieces, [](const Piece &P) { return P.Is == Piece::Line; });
  return First == Pieces.end() ? 0 : First->Number;
}

class Fragment::Finisher {
public:
  explicit Finisher(Placement Where) : Where(Where), Line(Where.Line) {}

  void add(const Piece &P) {
    if (!P.Text.empty() && std::exchange(AtJoint, false) && !Text.empty() &&
        isInWord(Text.back()) && isInWord(P.Text.front()))
      Text += ' ';
    switch (P.Is) {
    case Piece::Loose:
      return interleave(
          split(P.Text, '\n'), [&](StringRef Each) { Text += Each; },
          [&] { endLine(); });
    case Piece::Fixed:
    case Piece::Remark:
      return addFixed(P);
    case Piece::Line:
      return goTo(P.Number);
    case Piece::Joint:
      AtJoint = true;
      return;
    case Piece::Flush:
      flush();
      return;
    case Piece::Lost:
      Line = 0;
      return;
    }
  }

  TracedText take() { return {std::move(Text), std::move(Origins)}; }

private:
  void addFixed(const Piece &P) {
    unsigned At = Text.size(), Length = P.Text.size();
    if (!P.Tokens.empty())
      Origins.push_back({Origin::Tokens, At, P.Tokens.Begin, P.Tokens.End});
    if (P.Offset)
      Origins.push_back(
          {Origin::Bytes, At, *P.Offset, *P.Offset + Length, Where.File});
    Text += P.Text;
    if (Line)
      Line += StringRef(P.Text).count('\n');
  }

  void endLine() {
    Text.erase(Text.find_last_not_of(" \t") + 1);
    Text += Where.LineEnd;
    LineStart = Text.size();
    Line += Line != 0;
  }

  /// Begins a line, and gives the indentation of the blank one that it reuses.
  std::string flush() {
    if (!LineStart || !StringRef(Text).substr(*LineStart).trim().empty())
      return endLine(), "";
    std::string Indentation = Text.substr(*LineStart);
    Text.erase(*LineStart);
    return Indentation;
  }

  void goTo(unsigned Wanted) {
    if (!Where.Line || Wanted == Line)
      return;
    std::string Indentation = flush();
    Text += "#line " + std::to_string(Wanted);
    endLine();
    Text += Indentation;
    Line = Wanted;
  }

  Placement Where;
  std::string Text;
  std::vector<Origin> Origins;
  /// As the compiler will count, or 0 if that is not known.
  unsigned Line;
  /// The first line began before the text.
  std::optional<size_t> LineStart;
  bool AtJoint = false;
};

TracedText Fragment::finish(Placement Where) const {
  Finisher Out(Where);
  for (const Piece &Each : Pieces)
    Out.add(Each);
  return Out.take();
}

Fragment commaSeparated(ArrayRef<Fragment> Items) {
  Fragment Result;
  interleave(
      Items, [&](const Fragment &Each) { Result += Each; },
      [&] { Result += ", "; });
  return Result;
}

bool isInWord(char C) { return isAlnum(C) || C == '_' || !llvm::isASCII(C); }

size_t wordAt(StringRef Text) {
  if (Text.starts_with("//"))
    return std::min(Text.find('\n'), Text.size());
  if (Text.starts_with("/*"))
    return std::min(Text.find("*/", 2), Text.size() - 2) + 2;
  char Quote = Text.front();
  if (Quote != '"' && Quote != '\'')
    return std::max<size_t>(1, Text.take_while(isInWord).size());
  size_t End = 1;
  while (End < Text.size() && Text[End] != Quote)
    End += Text[End] == '\\' ? 2 : 1;
  return std::min(End + 1, Text.size());
}

void forEachWord(StringRef Text, function_ref<void(StringRef)> Visit) {
  while (!(Text = Text.drop_until(isInWord)).empty()) {
    Visit(Text.take_while(isInWord));
    Text = Text.drop_while(isInWord);
  }
}

} // namespace movenext
