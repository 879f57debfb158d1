//===- Tree.cpp - A lowered copy of a source tree -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Tree.h"
#include "Errors.h"
#include "Files.h"
#include "Runtime.h"
#include "SingleFile.h"
#include "Splice.h"
#include "movenext/Driver/Installation.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace movenext {
namespace {

/// `Path` below `Dir`, or nothing if it is elsewhere.
std::optional<StringRef> below(StringRef Dir, StringRef Path) {
  if (Path == Dir)
    return ".";
  if (Path.consume_front(Dir.rtrim('/')) && Path.consume_front("/"))
    return Path;
  return std::nullopt;
}

/// Every file of a program must tell libraries that coroutines exist.
std::string withFeatures(StringRef Text) {
  std::string Mark =
      Text.consume_front(ByteOrderMark) ? ByteOrderMark.str() : "";
  return (Mark + "#include <mn/lowered/features.h>" + lineEndAt(Text) + Text)
      .str();
}

Error addSupport(TreeFiles &Output, StringRef From, StringRef To) {
  std::string Dir = runtimePath(From);
  for (StringRef Path : filesUnder(Dir)) {
    std::string Name = (To + Path.substr(Dir.size() + 1)).str();
    if (Output.count(Name))
      return cannot("copy", Name, "a support file has that name");
    if (Error E = readFile(Path).moveInto(Output[Name]))
      return E;
  }
  return Error::success();
}

} // namespace

/// An inclusion with no edits never saw the coroutines, and takes either text.
bool Tree::merge(FileMap &Into, const std::string &Path, const File &New) {
  File &Old = Into.try_emplace(Path, New).first->second;
  if (Old.IsLowered && New.IsLowered && Old.Text != New.Text)
    return false;
  if (New.IsLowered)
    Old.Text = New.Text;
  Old.IsLowered |= New.IsLowered;
  Old.IsSource |= New.IsSource;
  return true;
}

/// Adds `Source` to a copy of the files so far. Gives nothing if its
/// directives, unchanged, would not find the texts that it needs.
std::optional<Tree::FileMap> Tree::layOut(const LoweredSource &Source) const {
  ArrayRef<Inclusion> Inclusions = Source.Graph.Inclusions;
  BitVector Copied = Source.displaced(Source.usersFiles());
  std::vector<std::string> Paths(Inclusions.size());
  Paths[0] = absolutePath(Inclusions[0].Path);
  for (const IncludeDirective &Include : Source.forcedByUser())
    Paths[Include.Target] = absolutePath(Include.Path);

  FileMap Result = Files;
  for (unsigned Index : Copied.set_bits()) {
    const Inclusion &Includer = Inclusions[Index];
    for (const IncludeDirective &Include : Includer.Includes) {
      if (!Copied[Include.Target])
        continue;
      SmallString<128> Path;
      if (Include.IsSibling)
        Path = sys::path::parent_path(Paths[Index]);
      if (Include.IsSibling || Inclusions[Include.Target].InSystemDir)
        sys::path::append(Path, Include.Name);
      else
        Path = absolutePath(Include.Path);
      sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
      if (Include.Entered)
        Paths[Include.Target] = Path.str();
      if (sys::path::is_absolute(Include.Name) || Path.starts_with("../") ||
          (!Paths[Include.Target].empty() && Paths[Include.Target] != Path))
        return std::nullopt;
    }

    Splice Body(Includer, Source.editsOf(Index));
    addShields(Body, Includer, LineDirectives);
    std::string Text = Body.mark().str();
    if (Includer.InSystemDir)
      Text += ("#pragma GCC system_header" + Body.lineEnd()).str();
    if (LineDirectives)
      Text += Splice::lineDirective(1, Includer.Path) + Body.lineEnd().str();
    if (!merge(
            Result, Paths[Index],
            {Text + Body.text(), !Source.editsOf(Index).empty(), Index == 0}))
      return std::nullopt;
  }
  return Result;
}

void Tree::add(const LoweredSource &Source, const CompileCommand &Command) {
  if (std::optional<FileMap> Merged = layOut(Source))
    Files = std::move(*Merged);
  else
    Files[absolutePath(Source.Graph.Inclusions[0].Path)] = {
        singleFile(Source, LineDirectives), true, true};

  for (const Inclusion &File : Source.Graph.Inclusions)
    UsesRuntime |= needsRuntime(File.RealPath);
  for (const Argument &Arg : Command.Args) {
    std::pair Flag(Arg.Name, absolutePath(Arg.Value));
    if (is_contained({"-I", "-iquote"}, Arg.Name) &&
        !is_contained(SearchFlags, Flag))
      SearchFlags.push_back(std::move(Flag));
  }
}

std::string Tree::flagsFile(StringRef Root) const {
  std::string Text;
  raw_string_ostream OS(Text);
  for (const auto &[Flag, Dir] : SearchFlags)
    if (std::optional<StringRef> Relative = below(Root, Dir)) {
      sys::printArg(OS, Flag + Relative->str(), Relative->contains('\''));
      OS << '\n';
    }
  return Text + "-I.\n";
}

Expected<TreeFiles> Tree::files(StringRef WorkingDir) const {
  Words Places;
  for (const auto &[Path, File] : Files)
    if (sys::path::is_absolute(Path))
      Places.push_back(Path);
  auto HoldsAll = [&](StringRef Dir) {
    return all_of(Places, [&](StringRef Path) { return below(Dir, Path); });
  };
  StringRef Root = WorkingDir;
  if (!HoldsAll(Root))
    for (Root = sys::path::parent_path(Places.front()); !HoldsAll(Root);)
      Root = sys::path::parent_path(Root);

  TreeFiles Output;
  for (const auto &[Path, File] : Files) {
    std::string Name = below(Root, Path).value_or(Path).str();
    if (!Output
             .emplace(Name, File.IsSource ? withFeatures(File.Text) : File.Text)
             .second)
      return cannot("copy", Path, "a system header has that name");
  }
  Output["movenext.flags"] = flagsFile(Root);
  if (Error E = addSupport(Output, "include", ""))
    return E;
  if (Error E = addSupport(Output, "compat", ""))
    return E;
  if (UsesRuntime)
    if (Error E = addSupport(Output, "src", "mn/src/"))
      return E;
  return Output;
}

} // namespace movenext
