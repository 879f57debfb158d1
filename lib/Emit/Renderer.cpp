//===- Renderer.cpp - From code in pieces to text -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Renderer.h"
#include "Prologue.h"
#include "Spell.h"
#include "Text.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace movenext {

void Rewrites::add(Entry New) {
  auto &Same = Entries[New.Range.Begin];
  Same.insert(
      partition_point(
          Same, [&](const Entry &E) { return E.Range.End >= New.Range.End; }),
      New);
}

ArrayRef<Rewrites::Entry> Rewrites::at(unsigned Token) const {
  auto Found = Entries.find(Token);
  if (Found == Entries.end())
    return {};
  return Found->second;
}

std::string Renderer::render(const Code &Unspelled, Fidelity Wanted) {
  Code Text = spell(Unspelled);
  const Piece *First =
      find_if(Text, [](const Piece &P) { return P.Is == Piece::Source; });
  SaveAndRestore Relative(Base, First == Text.end()
                                    ? Base
                                    : Source.indentation(First->Range.Begin));
  SaveAndRestore Kept(Keep, std::max(Keep, Wanted));
  return pieces(Text);
}

std::string Renderer::renderAfresh(const Code &Text, Fidelity Wanted) {
  SaveAndRestore Kept(Keep, Wanted);
  return render(Text, Wanted);
}

std::string Renderer::renderAll() { return tokens(Source.range()); }

std::string Renderer::pieces(const Code &Text) {
  std::string Result;
  SmallVector<size_t> Gaps;
  for (const Piece &P : spell(Text)) {
    switch (P.Is) {
    case Piece::Text:
      Result += P.Spelling;
      break;
    case Piece::Source:
      Result += tokens(P.Range);
      break;
    case Piece::Gap:
      Result += Source.gap(P.Range.Begin, Keep, Base);
      Gaps.push_back(Result.size());
      break;
    case Piece::Local:
      for (auto [Planned, Names] : Machines)
        Names->noteWord(P.Spelling, P.Range.Begin);
      Result += P.Spelling;
      break;
    case Piece::Lambda:
      if (std::optional<std::string> Call =
              Machines.lookup(P.Made->Owner)->factoryCall(*P.Made))
        Result += *Call;
      else
        Result += pieces(P.Made->Text);
      break;
    default:
      Result += Machines.lookup(P.Of->Owner)->access(P.Is, *P.Of);
    }
  }
  for (size_t Gap : reverse(Gaps))
    text::separateWords(Result, Gap);
  return Result;
}

const Rewrites::Entry *Renderer::rewriteAt(unsigned Token,
                                           unsigned Limit) const {
  for (const Rewrites::Entry &Each : Rewritten.at(Token))
    if (Each.Range.End <= Limit && !is_contained(Applying, &Each))
      return &Each;
  return nullptr;
}

std::string Renderer::apply(const Rewrites::Entry &Rewrite) {
  // A body lines up with its closing brace, since a signature may take many
  // lines.
  unsigned Last = Rewrite.Range.End - 1;
  StringRef Own = Source.indentation(
      Rewrite.Body && Source.beginsLine(Last) ? Last : Rewrite.Range.Begin);
  StringRef Deeper = Own.substr(Base.size());
  SaveAndRestore Relative(Base, Own);
  Applying.push_back(&Rewrite);
  std::string Text;
  if (Rewrite.Body) {
    Text = WriteBody(*Rewrite.Body, *this);
  } else {
    // The new text may leave out some of the directives, so they all follow it.
    std::string Directives;
    if (keepsDirectives() && Rewrite.Text->begin()->Is != Piece::Lambda)
      for (unsigned Token = Rewrite.Range.Begin + 1; Token <= Last; ++Token)
        if (Trivia Between = Source.trivia(Token); !Between.OnlyPragmas)
          Directives += text::directives(Between.Directives);
    SaveAndRestore Kept(Keep, Directives.empty() ? Keep : Fidelity::Moved);
    Text = pieces(*Rewrite.Text) + Directives;
  }
  Applying.pop_back();
  return text::indent(Text, Deeper);
}

std::string Renderer::tokens(TokenRange Range) {
  std::string Result;
  SmallVector<size_t> Joints;
  unsigned Pending = Range.Begin;
  auto Flush = [&](unsigned End) {
    if (Pending == End)
      return;
    if (Pending > Range.Begin)
      Result += Source.gap(Pending, Keep, Base);
    Result += Source.text({Pending, End}, Keep, Base);
  };
  auto Replace = [&](TokenRange Old, const std::string &New) {
    Flush(Old.Begin);
    if (Old.Begin > Range.Begin)
      Result += Source.gap(Old.Begin, Keep, Base);
    if (Keep != Fidelity::Flat)
      Result += text::origin(Source.line(Old.Begin));
    Joints.push_back(Result.size());
    Result += New;
    Joints.push_back(Result.size());
    Pending = Old.End;
  };

  for (unsigned Token = Range.Begin; Token < Range.End;
       Token = std::max(Token + 1, Pending)) {
    if (const Rewrites::Entry *Rewrite = rewriteAt(Token, Range.End)) {
      // A lambda that stays as it is need not cut the macro that it stands in.
      std::string New = apply(*Rewrite);
      if (!Rewrite->Text || Rewrite->Text->begin()->Is != Piece::Lambda ||
          text::withoutMarks(New) !=
              text::withoutMarks(text::indent(
                  Source.text(Rewrite->Range, Keep, Source.indentation(Token)),
                  Source.indentation(Token).substr(Base.size()))))
        Replace(Rewrite->Range, New);
      else
        Token = Rewrite->Range.End - 1;
      continue;
    }
    if (!Stream.is(Token, clang::tok::identifier))
      continue;
    // Rendering a stand-in may enter and leave other machines.
    for (size_t I = Machines.size(); I-- > 0;)
      if (std::optional<std::string> StandIn =
              Machines.begin()[I].second->mention(Token)) {
        Replace(TokenRange::at(Token), *StandIn);
        break;
      }
  }
  Flush(Range.End);
  for (size_t Joint : reverse(Joints))
    text::separateWords(Result, Joint);
  return Result;
}

} // namespace movenext
