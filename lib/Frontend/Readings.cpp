//===- Readings.cpp - Which conditionals to read as Clang -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Readings.h"
#include "RawTokens.h"

using namespace llvm;

namespace movenext {

/// A parse may stop at its first error, so each may blame something new. After
/// this many, we stop following the errors one by one.
static constexpr size_t NarrowReadings = 4, MostReadings = 10;

static bool isCompilers(StringRef Macro) {
  return Macro.starts_with("__") && Macro != "__cplusplus";
}

void Readings::scan(unsigned Index) {
  StringRef Text = Files[Index].Text;
  std::vector<unsigned> Open;
  StringRef Defined;
  unsigned Lead = 0;
  forEachRawToken(Text, [&](const RawToken &Tok) {
    unsigned Offset = Tok.Text.begin() - Text.begin();
    if (Tok.Position == 0) {
      if (Tok.Directive.starts_with("if")) {
        Open.push_back(Conditionals.size());
        Conditionals.push_back({Index, {Offset, 0}, {Lead, Offset - Lead}, {}});
      } else if (Tok.Directive == "endif" && !Open.empty()) {
        Span &Whole = Conditionals[Open.back()].Text;
        Whole.Length = Offset - Whole.Offset;
        Open.pop_back();
      }
      Lead = Offset + 1;
    }
    if (!Tok.IsWord)
      return;
    if (Tok.isInCondition() && !Open.empty()) {
      Conditionals[Open.back()].Tested.push_back(Tok.Text);
    } else if (Tok.Directive == "define" || Tok.Directive == "undef") {
      if (Tok.Position == 2)
        append_range(Definers[Defined = Tok.Text], Open);
      else if (isCompilers(Tok.Text))
        Derived.insert(Defined);
    }
  });
}

BitVector Readings::touching(const Places &Where) const {
  BitVector Set(Conditionals.size());
  for (auto [I, Each] : enumerate(Conditionals))
    if (auto Parts = Where.find(Files[Each.File].Path); Parts != Where.end())
      Set[I] = any_of(Parts->second, [Whole = Each.Text](Span Part) {
        return Whole.Offset <= Part.Offset + Part.Length &&
               Part.Offset <= Whole.Offset + Whole.Length;
      });
  return Set;
}

/// Adds the conditionals that decide the macros which those of `Set` test.
BitVector Readings::withDefiners(BitVector Set) const {
  SmallVector<unsigned> Left(Set.set_bits());
  StringSet<> Seen;
  while (!Left.empty())
    for (StringRef Macro : Conditionals[Left.pop_back_val()].Tested)
      if (auto Found = Definers.find(Macro);
          Found != Definers.end() && Seen.insert(Macro).second)
        for (unsigned Definer : Found->second) {
          Set.set(Definer);
          Left.push_back(Definer);
        }
  return Set;
}

void Readings::survey(const IncludeGraph &Graph, const Footing &Coroutines) {
  StringSet<> Seen;
  for (const Inclusion &Each : Graph.Inclusions)
    if (Each.By == Author::Toolchain)
      Fixed.insert(Each.RealPath);
    else if (Seen.insert(Each.RealPath).second)
      Files.push_back({Each.RealPath, Each.Text, Each.By,
                       Coroutines.Held.contains(Each.RealPath)});
  for (unsigned I = 0; I < Files.size(); ++I)
    scan(I);

  Holding = touching(Coroutines.Held);
  Held = withDefiners(Holding);
  Used = withDefiners(touching(Coroutines.Used));
  for (const Conditional &Each : Conditionals)
    Sensitive.push_back(any_of(Each.Tested, [&](StringRef Macro) {
      return isCompilers(Macro) || Derived.contains(Macro);
    }));
  Tried.emplace_back(Conditionals.size());
}

/// Whether all of a file is to be read as Clang would, as far as it may be.
bool Readings::isWithin(const File &Which) const {
  return Reached == Reach::Everything ||
         (Reached == Reach::Libraries && Which.By == Author::Library) ||
         (Reached >= Reach::Headers && &Which != &Files.front() &&
          BlamedFiles.contains(Which.Path));
}

BitVector Readings::chooseForClang() const {
  BitVector Chosen = Around;
  for (auto [I, Each] : enumerate(Conditionals))
    if (isWithin(Files[Each.File]))
      Chosen.set(I);
  Chosen = withDefiners(Chosen.reset(Used).reset(Held)).reset(Used);
  Chosen |= withDefiners(BitVector(Trail).reset(Held));
  return Chosen.reset(Held);
}

Reading Readings::readingOf(const BitVector &ForClang) const {
  Reading Result;
  for (StringRef Path : Fixed.keys())
    Result.try_emplace(Path);
  for (const File &Each : Files)
    Result[Each.Path].AsClang = isWithin(Each) && !Each.HasCoroutine;
  for (auto [I, Each] : enumerate(Conditionals))
    if (FileReading &In = Result[Files[Each.File].Path];
        In.AsClang != ForClang[I])
      In.Exceptions.push_back(Each.Lead);
  return Result;
}

/// Moves on to the reading that the blame so far calls for, if that is new.
bool Readings::tryChosen() {
  BitVector ForClang = chooseForClang();
  BitVector Deciding = ForClang;
  Deciding &= Sensitive;
  if (is_contained(Tried, Deciding))
    return false;
  Tried.push_back(std::move(Deciding));
  Current = readingOf(ForClang);
  return true;
}

bool Readings::avoid(const Blame &Suspects) {
  Around = CutNames = touching(Suspects.Around);
  if (!tryChosen())
    return false;
  // If every other reading stumbles on a library, the first has its turn.
  BestBadness = Blame::InLibrary - 1;
  return true;
}

bool Readings::isLastNarrow() const {
  return !IsLast && Reached < Reach::Libraries &&
         Tried.size() >= NarrowReadings;
}

bool Readings::advance(const Blame &Failure) {
  if (IsLast)
    return false;
  bool IsBest = Failure.Badness < BestBadness;
  if (IsBest) {
    BestBadness = Failure.Badness;
    Best = Current;
  }
  Trail |= touching(Failure.Trail);
  Around |= touching(Failure.Around);
  // No other reading can mend a name that is cut in the wrong place. A
  // coroutine that would then change sides is noticed: see hasEveryKeyword.
  if (CutNames.anyCommon(touching(Failure.Around))) {
    Around |= withDefiners(CutNames);
    Around |= Held;
    Used.reset(Around);
    Held = Holding;
  }
  for (StringRef Path : Failure.Trail.keys())
    BlamedFiles.insert(Path);

  if (Tried.size() >= NarrowReadings)
    Reached = std::max(Reached, Reach::Libraries);
  while (Tried.size() < MostReadings) {
    if (tryChosen())
      return true;
    if (Reached == Reach::Everything)
      break;
    Reached = Reach(unsigned(Reached) + 1);
  }
  IsLast = true;
  if (!IsBest)
    Current = Best;
  return !IsBest;
}

} // namespace movenext
