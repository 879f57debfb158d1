//===- Compilation.cpp - One run of the user's compiler -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Compilation.h"
#include "BuildCopies.h"
#include "Process.h"
#include "movenext/Driver/Installation.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace movenext {

/// What `-o` names, or else the object that `-c` would write.
std::string Compilation::objectPath() const {
  if (const Argument *Output = Command.find("-o"))
    return Output->Value;
  auto Source = find_if(Command.Args, [](const Argument &Arg) {
    return Arg.Kind == Argument::CxxSource;
  });
  return (sys::path::stem(Source->Value) + ".o").str();
}

std::optional<std::string> Compilation::depfilePath() const {
  for (StringRef Name : {"-Wp,-MD,", "-Wp,-MMD,"})
    if (const Argument *Flag = Command.find(Name))
      return Flag->Value;
  if (!Command.find("-MD") && !Command.find("-MMD"))
    return std::nullopt;
  if (const Argument *Flag = Command.find("-MF"))
    return Flag->Value;
  SmallString<128> Path(objectPath());
  sys::path::replace_extension(Path, "d");
  return Path.str().str();
}

/// Beside the object, the copies have the same path in every build. That keeps
/// objects reproducible, and lets ccache find them.
Expected<ScratchDir> Compilation::createDir() const {
  std::string Object = objectPath();
  bool IsStream = Object == "-" || (sys::fs::exists(Object) &&
                                    !sys::fs::is_regular_file(Object));
  if ((Command.find("-c") || Command.find("-S")) && !Command.find("-E") &&
      !IsStream)
    return ScratchDir::createAt(
        sys::path::remove_leading_dotslash(Object).str() + ".movenext");
  return ScratchDir::create();
}

/// `#line` does not reach the name of the compilation unit.
void Compilation::hideDirFromDebugger(StringRef Dir, StringRef Source) {
  SmallString<128> Home = Source.drop_back(sys::path::filename(Source).size());

  bool Mapped = false;
  for (const Argument &Arg : reverse(Command.Args)) {

    auto [Flag, Map] = StringRef(Arg.Name).split('=');
    auto [From, To] = Map.split('=');
    if (!Mapped &&
        (Flag == "-fdebug-prefix-map" || Flag == "-ffile-prefix-map"))
      Mapped = sys::path::replace_path_prefix(Home, From, To);
  }
  if (Command.hasDebugInfo() && !Dir.contains('=') && !Home.str().contains('='))
    Command.append({("-fdebug-prefix-map=" + Dir + "/=" + Home).str()});
}

Error Compilation::replaceSource(StringRef Source, const BuildCopies &Copies) {
  if (Copies.Files.empty())
    return Error::success();
  Expected<ScratchDir> Dir = createDir();
  if (!Dir)
    return Dir.takeError();
  for (const BuildCopy &Copy : Copies.Files) {
    std::string Path = Dir->file(Copy.Name);
    Originals.add(Path, Copy.Original);
    if (Error E = writeFile(Path, Copy.Text))
      return E;
  }

  for (Argument &Arg : Command.Args)
    if (Arg.Kind == Argument::CxxSource && Arg.Value == Source)
      Arg.Spelling = {Dir->file(Copies.Files.front().Name)};
  if (Copies.ReplacesForced) {
    Command.remove("-include");
    Command.remove("-include-pch");
  }
  hideDirFromDebugger(Dir->path(), Source);
  Dirs.push_back(std::move(*Dir));
  return Error::success();
}

void Compilation::addSupportHeaders() {
  if (!Command.has(Argument::CxxSource))
    return;
  Command.prepend(supportSearchFlags());
  // GCC uses a precompiled header only if it comes first. If we compiled it, it
  // began with the features.
  bool UsesPrecompiled =
      !Command.find("-include-pch") &&
      !(Command.find("-x") && Command.find("-x")->Value == "c++-header") &&
      any_of(Command.Args, [](const Argument &Arg) {
        return Arg.Name == "-include" && sys::fs::exists(Arg.Value + ".gch");
      });
  Words Features = {"-include", featuresHeader()};
  if (UsesPrecompiled)
    Command.append(Features);
  else
    Command.prepend(Features);
}

/// The compiler writes what would name the copies to our own directory, so that
/// an interrupted build never leaves such a name where Make will read it.
Expected<int> Compilation::runOnCopies() {
  std::string RawDepfile = Dirs.front().file("dependencies");
  std::optional<std::string> Depfile = depfilePath();
  if (Depfile) {
    bool UserOnly = Command.find("-MMD") || Command.find("-Wp,-MMD,");
    for (StringRef Name : {"-MD", "-MMD", "-MF", "-Wp,-MD,", "-Wp,-MMD,"})
      Command.remove(Name);
    Command.append({UserOnly ? "-MMD" : "-MD", "-MF", RawDepfile});
  }
  std::string RawText = Dirs.front().file("preprocessed");
  std::optional<std::string> Preprocessed;
  if (Command.find("-E")) {
    if (Depfile && !Command.find("-MT") && !Command.find("-MQ"))
      Command.append({"-MQ", objectPath()});
    Preprocessed = Command.find("-o") ? objectPath() : "-";
    Command.remove("-o");
    Command.append({"-o", RawText});
  }

  Expected<int> Status = movenext::run(Command);
  if (!Status)
    return Status;
  if (auto Text = expectedToOptional(readFile(RawDepfile)); Text && Depfile)
    if (Error E = writeFile(*Depfile,
                            Originals.inDepfile(*Text, Command.find("-MP"))))
      return E;
  if (auto Text = expectedToOptional(readFile(RawText)); Text && Preprocessed)
    if (Error E = writeFile(*Preprocessed, Originals.inPreprocessed(*Text)))
      return E;
  return Status;
}

Expected<int> Compilation::run() && {
  addSupportHeaders();
  return Dirs.empty() ? movenext::run(Command) : runOnCopies();
}

} // namespace movenext
