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
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"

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

/// Every file of a program must tell libraries that coroutines exist. With a
/// `Macro`, it also tells headers which source it is, unless another one that
/// includes it has.
std::string asSource(StringRef Text, StringRef Macro) {
  std::string Result =
      Text.consume_front(ByteOrderMark) ? ByteOrderMark.str() : "";
  std::vector<std::string> Lines = {"#include <mn/lowered/features.h>"};
  if (!Macro.empty())
    append_range(Lines, Words{"#ifndef MN_UNIT", "#define MN_UNIT",
                              "#define " + Macro.str(), "#endif"});
  for (const std::string &Each : Lines)
    Result += Each + lineEndAt(Text).str();
  return Result + Text.str();
}

raw_ostream &note() { return WithColor::note(errs(), "movenext"); }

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

/// The files that `Source` reads, as they are with what it needs of them. The
/// error says why its directives, unchanged, would not find that.
Expected<Tree::FileMap> Tree::layOut(const LoweredSource &Source,
                                     const TreeUnit &Unit) const {
  ArrayRef<Inclusion> Inclusions = Source.Graph.Inclusions;
  BitVector Copied = Source.displaced(Source.usersFiles());
  std::vector<std::string> Paths(Inclusions.size());
  Paths[0] = absolutePath(Inclusions[0].Path);
  for (const IncludeDirective &Include : Source.forcedByUser())
    Paths[Include.Target] = absolutePath(Include.Path);

  FileMap Result;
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
        return createStringError("'" + Include.Name +
                                 "' has no one place in the tree");
    }

    auto Own = Result.find(Paths[Index]);
    if (Own == Result.end()) {
      auto Earlier = Files.find(Paths[Index]);
      Own = Result
                .emplace(Paths[Index], Earlier == Files.end()
                                           ? TreeFile(Includer, LineDirectives)
                                           : Earlier->second)
                .first;
    }
    if (!Own->second.add(Includer, Source.editsOf(Index), Unit))
      return createStringError("it needs a text of '" + Includer.Path +
                               "' that no directive can choose");
  }
  return Result;
}

std::string Tree::macroFor(StringRef Path) {
  std::string Name = "MN_UNIT";
  for (char C : "_" + sys::path::filename(Path).str())
    if (isAlnum(C) || Name.back() != '_')
      Name += isAlnum(C) ? C : '_';
  std::string Unique = Name;
  for (unsigned Number = 2; !Macros.insert(Unique).second; ++Number)
    Unique = Name + std::to_string(Number);
  return Unique;
}

void Tree::add(const LoweredSource &Source, const CompileCommand &Command) {
  const std::string &Name = Source.Graph.Inclusions[0].Path;
  MainFile &Main = Sources[absolutePath(Name)];
  if (Main.Macro.empty())
    Main.Macro = macroFor(Name);
  if (Expected<FileMap> Merged =
          layOut(Source, {Main.Macro, !Source.forcedByUser().empty()})) {
    for (auto &[Path, File] : *Merged)
      Files.insert_or_assign(Path, std::move(File));
  } else {
    note() << "'" << Name << "' is written with its headers in it, since "
           << toString(Merged.takeError()) << '\n';
    Main.Whole = singleFile(Source, LineDirectives);
  }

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

/// The text of each file, by the path that it has in `Files`.
std::map<std::string, std::string> Tree::texts() const {
  std::map<std::string, std::string> Texts;
  std::set<std::string> Tested;
  for (const auto &[Path, File] : Files) {
    TreeFile::Merged All = File.merged();
    for (unsigned Line : All.Lines)
      note() << File.path() << ':' << Line
             << ": the sources need different machines for this function, and "
                "#if chooses\n";
    Tested.merge(All.Macros);
    Texts[Path] = std::move(All.Text);
  }
  for (const auto &[Path, Main] : Sources)
    Texts[Path] = asSource(Main.Whole.value_or(Texts[Path]),
                           Tested.count(Main.Macro) ? Main.Macro : "");
  return Texts;
}

Expected<TreeFiles> Tree::files(StringRef WorkingDir) const {
  std::map<std::string, std::string> Texts = texts();
  Words Places;
  for (const std::string &Path : make_first_range(Texts))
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
  for (const auto &[Path, Text] : Texts) {
    std::string Name = below(Root, Path).value_or(Path).str();
    if (!Output.emplace(Name, Text).second)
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
