//===- Scan.cpp - A quick look for async code -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Scan.h"
#include "Directives.h"
#include "Precompiled.h"
#include "movenext/Frontend/CompilerProfile.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace movenext {
namespace {

std::string joinContinuedLines(StringRef Text) {
  std::string Joined;
  while (!Text.empty()) {
    auto [Before, After] = Text.split('\\');
    Joined += Before;
    Text = After.ltrim(" \t");
    if (!Text.consume_front("\r\n") && !Text.consume_front("\n") &&
        !Text.consume_front("\r")) {
      Joined += '\\';
      Text = After;
    }
  }
  return Joined;
}

bool mentionsAsync(StringRef Text) {
  // A null character may mean UTF-16, which deserves its own error.
  if (Text.contains("MN_ASYNC") || Text.contains('\0'))
    return true;
  for (StringRef Rest : drop_begin(split(Text, "co_")))
    if (Rest.empty() || !isAlnum(Rest.front()) || // It may be pasted.
        Rest.starts_with("await") || Rest.starts_with("yield") ||
        Rest.starts_with("return"))
      return true;
  return false;
}

class Scanner {
public:
  Scanner(const CompileCommand &Command, const CompilerProfile &Compiler)
      : Command(Command), Compiler(Compiler) {
    for (const Argument &Arg : Command.Args)
      if (is_contained(
              {"-I", "-iquote", "-isystem", "-cxx-isystem", "-idirafter"},
              Arg.Name))
        Dirs.push_back(Arg.Value);
    if (const char *Path = std::getenv("CPATH"))
      for (StringRef Dir : split(Path, sys::EnvPathSeparator))
        Dirs.push_back(Dir.empty() ? "." : Dir.str());
    for (const std::string &Dir : Compiler.IncludeDirs)
      if (!StringRef(Dir).contains("/c++/"))
        Dirs.push_back(Dir);
  }

  bool file(const Twine &Path) {
    sys::fs::UniqueID Id;
    if (sys::fs::getUniqueID(Path, Id) || !SeenFiles.insert(Id).second)
      return false;
    auto Buffer = MemoryBuffer::getFile(Path);
    if (!Buffer)
      return false;
    std::string Text = joinContinuedLines((*Buffer)->getBuffer());
    return mentionsAsync(Text) ||
           includes(Text, sys::path::parent_path(Path.str()));
  }

  /// Looks at every file of that name, which also covers `#include_next`.
  bool header(StringRef Name, std::optional<StringRef> Beside) {
    if (sys::path::is_absolute(Name))
      return file(Name);
    if (Beside && file((Beside->empty() ? "." : *Beside) + "/" + Name))
      return true;
    if (!SeenNames.insert(Name).second)
      return false;
    // The standard library is not searched: it has only that one coroutine.
    // Our own headers may need a shield from the file's macros.
    return Name.starts_with("mn/") || Name == "coroutine" ||
           Name == "generator" ||
           any_of(Dirs, [&](StringRef Dir) { return file(Dir + "/" + Name); });
  }

private:
  bool includes(const std::string &Text, StringRef Dir) {
    // Clang's scanner does not know `%:` for `#`.
    for (StringRef Rest : drop_begin(split(Text, "%:")))
      if (Rest.ltrim().starts_with("include"))
        return true;
    std::optional<Directives> Found = readDirectives(Text);
    return !Found || any_of(Found->Imports, [&](StringRef Name) {
      return module(Name);
    }) || any_of(Found->Includes, [&](StringRef Name) {
      if (Name.consume_front("\""))
        return header(Name.split('"').first, Dir);
      // Otherwise a macro may give any name.
      return !Name.consume_front("<") || header(Name.split('>').first, {});
    });
  }

  /// The file may instantiate a module's coroutines, and that must be checked.
  bool module(StringRef Name) {
    if (!hasModules(Compiler))
      return false;
    std::optional<std::string> Path =
        expectedToOptional(findModule(Name, Command, Compiler.isClang()));
    if (!Path)
      return false;
    std::optional<bool> Offers = offersTemplates(*Path);
    return Offers ? *Offers : file(*Path);
  }

  const CompileCommand &Command;
  const CompilerProfile &Compiler;
  Words Dirs;
  StringSet<> SeenNames;
  DenseSet<sys::fs::UniqueID> SeenFiles;
};

} // namespace

bool mayBeAsync(StringRef File, const CompileCommand &Command,
                const CompilerProfile &Compiler) {
  Scanner Scan(Command, Compiler);
  for (const Argument &Arg : Command.Args)
    if ((Arg.Name == "-D" && mentionsAsync(Arg.Value)) ||
        (is_contained({"-include", "-imacros"}, Arg.Name) &&
         Scan.header(Arg.Value, ".")) ||
        StringRef(Arg.Name).starts_with("-iwithprefix"))
      return true;
  return Scan.file(File);
}

} // namespace movenext
