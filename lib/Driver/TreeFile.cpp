//===- TreeFile.cpp - One text for all who include a file -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TreeFile.h"
#include "LoweredSource.h"
#include "Splice.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace movenext {

TreeFile::TreeFile(const Inclusion &First, bool LineDirectives)
    : File(First), LineDirectives(LineDirectives) {
  // Each version of a machine checks its own branches.
  File.Conditions.clear();
  File.Includes.clear();
}

bool TreeFile::addVersion(Versions &All, Version New, const TreeUnit &By) {
  if (New.Shared && By.HasForcedIncludes)
    New.Shared->IsUnused = false;
  auto Same = find_if(All, [&](auto &Each) { return Each.Text == New.Text; });
  if (Same == All.end() && !All.empty() &&
      (!New.Shared || any_of(All, [&](const Version &Each) {
        return !Each.Shared || Each.Macros.count(By.Macro);
      })))
    return false;
  if (Same == All.end())
    Same = All.insert(All.end(), New);
  else if (Same->Shared && New.Shared)
    Same->Shared->IsUnused &= New.Shared->IsUnused;
  Same->Macros.insert(By.Macro);
  return !By.HasForcedIncludes || Same == All.begin();
}

/// For a reading with no edit at `At`, which needs the user's text unless it
/// skipped that. To it, the function is no coroutine.
bool TreeFile::keepUnchanged(Place At, const Reading &Reader) {
  Versions &All = Edited[At];
  auto Covers = [&](Span Part) { return At.first - Part.Offset < Part.Length; };
  if (!At.second || !All.front().Shared || any_of(Reader.Unread, Covers))
    return true;
  Sharing Lines{All.front().Shared->FirstLine, All.front().Shared->LastLine};
  Version Plain{File.Text.substr(At.first, At.second), Lines};
  Plain.IsLowered = false;
  return addVersion(All, std::move(Plain), Reader.By);
}

bool TreeFile::add(const Inclusion &Read, ArrayRef<Edit> Lowering,
                   const TreeUnit &By) {
  Splice Own(Read, Lowering);
  addShields(Own, Read, LineDirectives);
  std::map<Place, Version> Wanted;
  for (const Edit &Each : Lowering) {
    Version &New = Wanted[{Each.Offset, Each.Length}];
    New.Shared = New.Text.empty() ? Each.Shared : std::nullopt;
    New.Text += Own.textOf(Each);
    for (const Condition &Test : Read.Conditions)
      if (Test.Holds && Test.Text.Offset - Each.Offset < Each.Length)
        New.Branches.push_back(Test.Text.Offset);
  }
  for (auto &[At, New] : Wanted) {
    bool IsFirst = !Edited.count(At);
    if (!addVersion(Edited[At], std::move(New), By))
      return false;
    if (IsFirst && !all_of(Readings, [&, Where = At](const Reading &Earlier) {
          return keepUnchanged(Where, Earlier);
        }))
      return false;
  }
  Readings.push_back({By, Read.Unread});
  for (Place At : make_first_range(Edited))
    if (!Wanted.count(At) && !keepUnchanged(At, Readings.back()))
      return false;

  // A source that takes a branch of its own may cut a function otherwise.
  unsigned End = 0;
  for (auto [Offset, Length] : make_first_range(Edited))
    if (Offset < std::exchange(End, Offset + Length))
      return false;

  // To undefine a macro for a moment does no harm where there is none.
  for (const IncludeDirective &Include : Read.Includes) {
    auto Known = find_if(File.Includes, [&](const IncludeDirective &Each) {
      return Each.Text.Offset == Include.Text.Offset;
    });
    if (Known == File.Includes.end() && !Include.Shielded.empty())
      File.Includes.push_back(Include);
    else
      for (const std::string &Macro : Include.Shielded)
        if (!is_contained(Known->Shielded, Macro))
          Known->Shielded.push_back(Macro);
  }
  return true;
}

/// Without those whose units can do with another's text.
TreeFile::Versions TreeFile::needed(const Versions &All) {
  auto IsUnused = [](const Version &V) {
    return V.Shared && V.Shared->IsUnused;
  };
  Versions Kept;
  copy_if(All, std::back_inserter(Kept), std::not_fn(IsUnused));
  for (const Version &Spare : make_filter_range(All, IsUnused)) {
    auto Serves = find_if(Kept, [&](const Version &Each) {
      const std::set<std::string> &Has = Spare.Shared->Borrowed;
      return Each.IsLowered && Each.Branches == Spare.Branches &&
             all_of(Each.Shared->Borrowed,
                    [&](const std::string &Name) { return Has.count(Name); });
    });
    if (Serves == Kept.end())
      Kept.push_back(Spare);
    else
      Serves->Macros.insert(Spare.Macros.begin(), Spare.Macros.end());
  }
  return Kept;
}

std::string TreeFile::chooseAmong(const Versions &All) const {
  std::string LineEnd = lineEndAt(File.Text).str(), Text = LineEnd;
  auto Resume = [&](unsigned Line) {
    Text += LineEnd;
    if (LineDirectives)
      Text += "#line " + std::to_string(Line) + LineEnd;
  };
  auto Write = [&](const Version &Each) {
    Resume(Each.Shared->FirstLine);
    Text += Each.Text + LineEnd;
  };
  for (const Version &Each : drop_begin(All)) {
    Text += &Each == &All[1] ? "#if " : "#elif ";
    interleave(
        Each.Macros, [&](auto &Macro) { Text += "defined(" + Macro + ")"; },
        [&] { Text += " || "; });
    Write(Each);
  }
  Text += "#else";
  Write(All.front());
  Text += "#endif";
  Resume(All.front().Shared->LastLine);
  return Text;
}

TreeFile::Merged TreeFile::merged() const {
  Merged Result;
  std::vector<Edit> Changes;
  for (const auto &[At, All] : Edited) {
    Versions Kept = needed(All);
    Changes.push_back({At.first, At.second,
                       Kept.size() == 1 ? Kept[0].Text : chooseAmong(Kept)});
    for (const Version &Each : drop_begin(Kept))
      Result.Macros.insert(Each.Macros.begin(), Each.Macros.end());
    if (Kept.size() > 1 && At.second)
      Result.Lines.push_back(Kept[0].Shared->FirstLine);
  }

  Splice Body(File, Changes);
  addShields(Body, File, LineDirectives);
  Result.Text = Body.mark().str();
  if (File.InSystemDir)
    Result.Text += ("#pragma GCC system_header" + Body.lineEnd()).str();
  if (LineDirectives)
    Result.Text += Splice::lineDirective(1, File.Path) + Body.lineEnd().str();
  Result.Text += Body.text();
  return Result;
}

} // namespace movenext
