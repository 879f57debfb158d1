//===- PragmaRegions.cpp - Where a pragma is in force ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PragmaRegions.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace clang;

namespace movenext {
namespace {

enum class Action : std::uint8_t { Push, Pop, Set, Reset };

struct Effect {
  /// Which of the compiler's stacks it acts on.
  StringRef Setting;
  Action Does;
};

std::optional<Effect> effectOf(StringRef Pragma) {
  SmallVector<StringRef> Words;
  llvm::SplitString(Pragma.split('/').first, Words, " \t(),.");
  Words.resize(std::max<size_t>(Words.size(), 2));
  auto Stacked = [&](StringRef Setting, Action Otherwise) {
    return Effect{Setting, llvm::is_contained(Words, "push")  ? Action::Push
                           : llvm::is_contained(Words, "pop") ? Action::Pop
                                                              : Otherwise};
  };
  if (Words[0] == "pack")
    return Stacked("pack", Words[1].empty() ? Action::Reset : Action::Set);
  if (Words[0] != "GCC" && Words[0] != "clang")
    return std::nullopt;
  if (Words[1] == "visibility" || Words[1] == "attribute" ||
      Words[1] == "poison")
    return Stacked(Words[1], Action::Set);
  for (auto [Name, Does] : {std::pair("push_options", Action::Push),
                            {"pop_options", Action::Pop},
                            {"target", Action::Set},
                            {"optimize", Action::Set},
                            {"reset_options", Action::Reset}})
    if (Words[0] == "GCC" && Words[1] == Name)
      return Effect{"options", Does};
  return std::nullopt;
}

/// One of the compiler's stacks.
struct State {
  void apply(Action Does) {
    if (Does == Action::Push)
      ++Depth;
    else if (Does == Action::Pop)
      Depth -= Depth > 0;
    else if (Depth == 0)
      IsSet = Does == Action::Set;
  }
  bool isDefault() const { return Depth == 0 && !IsSet; }

  unsigned Depth = 0;
  bool IsSet = false;
};

} // namespace

std::vector<SourceRange> findPragmaRegions(const ParsedUnit &Unit) {
  std::vector<SourceRange> Regions;
  llvm::StringMap<State> States;
  bool IsInside = false;
  for (const Pragma &Each : Unit.Pragmas) {
    std::optional<Effect> Change = effectOf(Each.Text);
    if (!Change)
      continue;
    States[Change->Setting].apply(Change->Does);
    bool WasInside =
        std::exchange(IsInside, llvm::any_of(States, [](const auto &Entry) {
                        return !Entry.second.isDefault();
                      }));
    if (IsInside && !WasInside)
      Regions.emplace_back(Each.Loc, SourceLocation());
    else if (WasInside && !IsInside)
      Regions.back().setEnd(Each.Loc);
  }
  return Regions;
}

} // namespace movenext
