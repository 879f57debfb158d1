//===- Renderer.cpp - From code in pieces to text -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Renderer.h"
#include "Prologue.h"
#include "Spell.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace movenext {

Fragment Renderer::render(const Code &Unspelled, Fidelity Wanted) {
  Code Text = spell(Unspelled);
  const Piece *First =
      find_if(Text, [](const Piece &P) { return P.Is == Piece::Source; });
  SaveAndRestore Relative(Base, First == Text.end()
                                    ? Base
                                    : Source.indentation(First->Range.Begin));
  SaveAndRestore Kept(Keep, std::max(Keep, Wanted));
  return pieces(Text);
}

Fragment Renderer::renderAfresh(const Code &Text, Fidelity Wanted) {
  SaveAndRestore Kept(Keep, Wanted);
  return render(Text, Wanted);
}

Fragment Renderer::renderClosure(const Closure &Made) {
  Defining.push_back(&Made);
  Fragment Text = renderAfresh(definitionOf(Made), Fidelity::Moved);
  Defining.pop_back();
  return Text;
}

Fragment Renderer::renderAll() { return tokens(Source.range()); }

Fragment Renderer::pieces(const Code &Text) {
  Fragment Result;
  for (const Piece &P : spell(Text)) {
    switch (P.Is) {
    case Piece::Text:
    case Piece::Local:
      Result += P.Spelling;
      break;
    case Piece::Source:
      Result += tokens(P.Range);
      break;
    case Piece::Gap:
      Result += Source.gap(P.Range.Begin, Keep, Base) + Fragment::joint();
      break;
    case Piece::Origin:
      Result += Fragment::line(Source.line(P.Range.Begin));
      break;
    case Piece::Lambda:
      if (Prologue *Names = Machines.lookup(P.Made->Owner);
          Names->hasFactory(*P.Made))
        Result += Names->factoryCall(*P.Made);
      else
        Result += pieces(definitionOf(*P.Made));
      break;
    default:
      Result += Machines.lookup(P.Of->Owner)->access(P.Is, *P.Of);
    }
  }
  return Result;
}

bool Renderer::applies(const Rewrites::Entry &Rewrite) const {
  const Closure *Made = Rewrite.closure();
  if (is_contained(Applying, &Rewrite) || is_contained(Defining, Made))
    return false;
  // A lambda that stays as it is need not cut the macro that it stands in.
  return !Made || !Made->Text.is(Made->Range) ||
         Machines.lookup(Made->Owner)->hasFactory(*Made);
}

Fragment Renderer::apply(const Rewrites::Entry &Rewrite) {
  // A body lines up with its closing brace, since a signature may take many
  // lines.
  unsigned Last = Rewrite.Range.End - 1;
  StringRef Own = Source.indentation(
      Rewrite.Body && Source.beginsLine(Last) ? Last : Rewrite.Range.Begin);
  StringRef Deeper = Own.substr(Base.size());
  SaveAndRestore Relative(Base, Own);
  Applying.push_back(&Rewrite);
  Fragment Text;
  if (Rewrite.Body) {
    Text = WriteBody(*Rewrite.Body, *this);
  } else {
    // The new text may leave out some of the directives, so they all follow it.
    Fragment Directives;
    if (keepsDirectives() && !Rewrite.closure())
      for (unsigned Token = Rewrite.Range.Begin + 1; Token <= Last; ++Token)
        if (Trivia Between = Source.trivia(Token); !Between.OnlyPragmas)
          Directives += Fragment::directives(Between.Directives);
    SaveAndRestore Kept(Keep, Directives.empty() ? Keep : Fidelity::Moved);
    Text = pieces(*Rewrite.Text) + Directives;
  }
  Applying.pop_back();
  return Text.indented(Deeper);
}

Fragment Renderer::tokens(TokenRange Range) {
  Fragment Result;
  unsigned Pending = Range.Begin;
  auto Flush = [&](unsigned End) {
    if (Pending == End)
      return;
    if (Pending > Range.Begin)
      Result += Source.gap(Pending, Keep, Base);
    Result += Source.text({Pending, End}, Keep, Base);
  };
  auto Replace = [&](TokenRange Old, const Fragment &New) {
    Flush(Old.Begin);
    if (Old.Begin > Range.Begin)
      Result += Source.gap(Old.Begin, Keep, Base);
    if (Keep != Fidelity::Flat)
      Result += Fragment::line(Source.line(Old.Begin));
    Result += Fragment::joint() + New + Fragment::joint();
    Pending = Old.End;
  };

  for (unsigned Token = Range.Begin; Token < Range.End;
       Token = std::max(Token + 1, Pending)) {
    if (const Rewrites::Entry *Rewrite =
            Rewritten.at(Token, Range.End,
                         [&](const auto &Each) { return applies(Each); })) {
      Replace(Rewrite->Range, apply(*Rewrite));
      continue;
    }
    if (!Stream.is(Token, clang::tok::identifier))
      continue;
    for (size_t I = Machines.size(); I-- > 0;)
      if (std::optional<Fragment> StandIn =
              Machines.begin()[I].second->standIn(Token)) {
        Replace(TokenRange::at(Token), *StandIn);
        break;
      }
  }
  Flush(Range.End);
  return Result;
}

} // namespace movenext
