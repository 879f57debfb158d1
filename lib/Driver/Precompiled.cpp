//===- Precompiled.cpp - Sources of precompiled files ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Precompiled.h"
#include "Directives.h"
#include "Files.h"
#include "movenext/Frontend/CompilerProfile.h"
#include "movenext/Frontend/Parse.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace movenext {
namespace {

/// A partition `a:b` is kept as `a-b`.
std::string fileName(StringRef Module, StringRef Extension) {
  return join(split(Module, ':'), "-") + Extension.str();
}

Words clangModuleFiles(StringRef Name, const CompileCommand &Command) {
  Words Paths;
  for (const Argument &Arg : reverse(Command.Args)) {
    auto [Module, Path] = StringRef(Arg.Value).split('=');
    if (Arg.Name == "-fprebuilt-module-path=")
      Paths.push_back(Arg.Value + "/" + fileName(Name, ".pcm"));
    else if (Arg.Name == "-fmodule-file=" && Module == Name)
      Paths.insert(Paths.begin(), Path.str());
    else if (Arg.Name == "-fmodule-file=" &&
             sys::path::filename(Arg.Value) == fileName(Name, ".pcm"))
      Paths.push_back(Arg.Value);
  }
  return Paths;
}

/// A mapper that is a file has lines of `NAME PATH`, and perhaps `$root DIR`.
std::string gccModuleFile(StringRef Name, const CompileCommand &Command) {
  const Argument *Mapper = Command.find("-fmodule-mapper=");
  std::string Map;
  if (Mapper && sys::fs::is_regular_file(Mapper->Value))
    Map = expectedToOptional(readFile(Mapper->Value)).value_or("");
  std::string Root = Mapper ? "." : "gcm.cache";
  for (StringRef Line : split(Map, '\n')) {
    auto [Key, Rest] = getToken(Line);
    StringRef Path = Rest.trim();
    if (Key == "$root")
      Root = Path;
    else if (Key == Name)
      return sys::path::is_absolute(Path) ? Path.str()
                                          : Root + "/" + Path.str();
  }
  return Root + "/" + fileName(Name, ".gcm");
}

/// GCC's is an ELF file, with a section of lines such as `source: a.cpp`.
std::string sourceOfGCCModule(StringRef Path) {
  auto File = expectedToOptional(object::ObjectFile::createObjectFile(Path));
  if (!File)
    return "";
  StringRef Dir, Source;
  for (const object::SectionRef &Section : File->getBinary()->sections())
    if (expectedToOptional(Section.getName()) == ".gnu.c++.README")
      for (StringRef Line : split(
               expectedToOptional(Section.getContents()).value_or(""), '\0')) {
        if (Line.consume_front("cwd: "))
          Dir = Line;
        else if (Line.consume_front("source: "))
          Source = Line;
      }
  if (Source.empty() || Dir.empty() || sys::path::is_absolute(Source))
    return Source.str();
  return (Dir + "/" + Source).str();
}

} // namespace

static constexpr StringLiteral Notices[] = {
    "// A lowered copy stood here.",
    "// A lowered copy with coroutine templates stood here."};

std::string forwarderTo(StringRef Original, bool OffersTemplates) {
  return Notices[OffersTemplates].str() + "\n#include \"" +
         absolutePath(Original) + "\"\n";
}

std::optional<bool> offersTemplates(StringRef Path) {
  std::string Text = expectedToOptional(readFile(Path)).value_or("");
  for (bool Offers : {false, true})
    if (StringRef(Text).starts_with(Notices[Offers]))
      return Offers;
  return std::nullopt;
}

CompileCommand withPrecompiledAsText(CompileCommand Command) {
  const Argument *Precompiled = Command.find("-include-pch");
  std::string Header =
      Precompiled ? sourceOfPrecompiled(Precompiled->Value) : "";
  // CMake gives both.
  if (!Header.empty() && none_of(Command.Args, [&](const Argument &Arg) {
        return Arg.Name == "-include" &&
               sys::path::filename(Arg.Value) == sys::path::filename(Header);
      }))
    Command.prepend({"-include", Header});
  return Command;
}

bool hasModules(const CompilerProfile &Compiler) {
  return Compiler.isClang() ? Compiler.number("__cplusplus") >= 202002
                            : Compiler.defines("__cpp_modules");
}

Expected<std::string> findModule(StringRef Name, const CompileCommand &Command,
                                 bool IsClang) {
  for (const Argument &Arg : Command.Args)
    if (Arg.Kind == Argument::CxxSource)
      if (auto Text = expectedToOptional(readFile(Arg.Value)))
        if (auto Found = readDirectives(*Text);
            Found && Found->Interface == Name)
          return Arg.Value;

  for (const std::string &Path : IsClang
                                     ? clangModuleFiles(Name, Command)
                                     : Words{gccModuleFile(Name, Command)}) {
    if (!sys::fs::exists(Path))
      continue;
    std::string Source =
        IsClang ? sourceOfPrecompiled(Path) : sourceOfGCCModule(Path);
    if (sys::fs::exists(Source))
      return Source;
    return createStringError("the source of '" + Path +
                             "' is missing; compile the module's interface "
                             "again, through movenext-cc");
  }
  return createStringError(
      Twine("compile the module's interface first, and name its output with ") +
      (IsClang ? "-fmodule-file=NAME=FILE or -fprebuilt-module-path="
               : "a file for -fmodule-mapper= unless it is in gcm.cache"));
}

} // namespace movenext
