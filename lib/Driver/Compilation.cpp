//===- Compilation.cpp - One run of the user's compiler -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Compilation.h"
#include "BuildCopies.h"
#include "Process.h"
#include "movenext/Driver/Installation.h"
#include "movenext/Driver/Nvcc.h"
#include "llvm/Support/Path.h"
#include <filesystem>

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

/// Has the compiler write its depfile to `To`, and gives the path that the user
/// wanted, if any.
std::optional<std::string> Compilation::redirectDepfile(const std::string &To) {
  auto Flags = reverse(Command.Args);
  auto Request = find_if(Flags, [](const Argument &Arg) {
    return Arg.Name == "-MD" || Arg.Name == "-MMD";
  });
  if (Request == Flags.end())
    return std::nullopt;
  // Only one that goes straight to the preprocessor has a value. It names
  // another target than the driver's does.
  std::string Name = Request->Name;
  Words Redirected = {Name, "-MF", To};
  SmallString<128> Path(Request->Value);
  if (!Path.empty() && !StringRef(To).contains(','))
    Redirected = {"-Wp," + Name + "," + To};
  if (const Argument *File = Command.find("-MF");
      File && (Path.empty() || File > &*Request)) {
    Path = File->Value;
  } else if (Path.empty()) {
    Path = objectPath();
    sys::path::replace_extension(Path, "d");
  }
  for (StringRef Flag : {"-MD", "-MMD", "-MF"})
    Command.remove(Flag);
  Command.append(Redirected);
  return Path.str().str();
}

/// Beside the object, the copies have the same path in every build. That keeps
/// objects reproducible, and lets ccache find them.
Expected<ScratchDir> Compilation::createDir(StringRef Source,
                                            bool IsPrecompiled) const {
  std::string Object = objectPath();
  bool IsStream = Object == "-" || (sys::fs::exists(Object) &&
                                    !sys::fs::is_regular_file(Object));
  if (IsStream || Command.find("-E") ||
      !(IsPrecompiled || Command.find("-c") || Command.find("-S")))
    return ScratchDir::create();
  if (Command.links() && !Command.precompilesHeader())
    Object += ("-" + sys::path::stem(Source)).str();
  return ScratchDir::createAt(sys::path::remove_leading_dotslash(Object).str() +
                              ".movenext");
}

/// `#line` does not reach the name of the compilation unit.
void Compilation::hideDirFromDebugger(StringRef Dir, StringRef Source) {
  // nvcc compiles a temporary file of its own.
  if (isNvcc(Command.Compiler))
    return;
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

Error Compilation::replaceSource(StringRef Source, const BuildCopies &Copies,
                                 std::string Forwarder) {
  bool IsPrecompiled = !Forwarder.empty();
  if (Copies.Files.empty())
    return Error::success();
  Expected<ScratchDir> Dir = createDir(Source, IsPrecompiled);
  if (!Dir)
    return Dir.takeError();
  for (const BuildCopy &Copy : Copies.Files) {
    std::string Path = Dir->file(Copy.Name);
    Originals.add(Path, Copy.Original);
    if (Error E = writeFile(Path, Copy.Text))
      return E;
    // __TIMESTAMP__ gives the date of the file that is compiled.
    std::error_code Failure;
    auto Date = std::filesystem::last_write_time(Copy.Original, Failure);
    if (!Failure)
      std::filesystem::last_write_time(Path, Date, Failure);
  }

  std::string Main = Dir->file(Copies.Files.front().Name);
  for (Argument &Arg : Command.Args)
    if (Arg.Kind == Argument::CxxSource && Arg.Value == Source)
      Arg.Spelling = {Main};
  if (IsPrecompiled && StringRef(Dir->path()).ends_with(".movenext"))
    Precompiled.emplace_back(Main, std::move(Forwarder));
  if (Copies.ReplacesForced) {
    Command.remove("-include");
    Command.remove("-include-pch");
  }
  hideDirFromDebugger(Dir->path(), Source);
  Dirs.push_back(std::move(*Dir));
  return Error::success();
}

CompileCommand Compilation::takeSource(StringRef Source) {
  // GCC names side files, such as those for coverage, like this too.
  const Argument *Output = Command.find("-o");
  std::string Object = (Output ? Output->Value : "a") + "-" +
                       sys::path::stem(Source).str() + ".o";
  if (sys::fs::exists(Object) ||
      !sys::fs::can_write(sys::path::parent_path(absolutePath(Object))) ||
      (Output && StringRef(Output->Value).starts_with("/dev/"))) {
    SmallString<128> Unique;
    std::ignore =
        sys::fs::getPotentiallyUniqueTempFileName("movenext", "o", Unique);
    Object = Unique.str();
  }
  Objects.emplace_back(Object);

  CompileCommand Alone = Command;
  Alone.Args.clear();
  std::string Language = "none", Own;
  for (Argument &Arg : Command.Args) {
    if (Arg.Name == "-x") {
      Language = Arg.Value;
    } else if (Arg.Kind == Argument::CxxSource && Arg.Value == Source) {
      Own = Language;
      Arg = {Argument::OtherInput, "", Object, {Object}};
      if (Language != "none")
        Arg.Spelling = {"-x", "none", Object, "-x", Language};
    } else if (!Arg.Name.empty() && Arg.Name != "-o" &&
               Arg.Kind != Argument::Linker) {
      Alone.Args.push_back(Arg);
    }
  }
  Alone.append({"-c", "-o", Object, "-x", Own, Source.str()});
  return Alone;
}

void Compilation::silence(ArrayRef<std::string> Warnings) {
  Silenced.insert(Warnings.begin(), Warnings.end());
}

void Compilation::addSupportHeaders() {
  if (!Command.has(Argument::CxxSource))
    return;
  Command.prepend(supportSearchFlags());
  if (!Silenced.empty()) {
    std::string Definition = "-DMN_IGNORE_REPORTED=";
    for (const std::string &Warning : Silenced)
      Definition += "MN_IGNORE(\"" + Warning + "\")";
    Command.append({Definition});
  }
  // GCC uses a precompiled header only if it comes first. If we compiled it, it
  // began with the features.
  bool UsesPrecompiled =
      !Command.find("-include-pch") && !Command.precompilesHeader() &&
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
  std::optional<std::string> Depfile = redirectDepfile(RawDepfile);
  std::string RawText = Dirs.front().file("preprocessed");
  std::optional<std::string> Preprocessed;
  if (Command.find("-E")) {
    if (Depfile && Command.find("-MF") && !Command.find("-MT") &&
        !Command.find("-MQ"))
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
  // GCC adds to this file, which the variable may follow with a target.
  for (const char *Variable : {"DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES"})
    if (StringRef Path = StringRef(std::getenv(Variable)).split(' ').first;
        !Depfile && sys::fs::is_regular_file(Path))
      if (auto Text = expectedToOptional(readFile(Path)))
        if (Error E = writeFile(Path, Originals.inDepfile(*Text, false)))
          return E;
  if (Error E = leaveForwarders())
    return E;
  return Status;
}

/// See Precompiled.h.
Error Compilation::leaveForwarders() {
  Dirs.clear();
  for (const auto &[Copy, Forwarder] : Precompiled) {
    if (Error E = createDirectories(sys::path::parent_path(Copy)))
      return E;
    if (Error E = writeFile(Copy, Forwarder))
      return E;
  }
  return Error::success();
}

Expected<int> Compilation::run() && {
  addSupportHeaders();
  return Dirs.empty() ? movenext::run(Command) : runOnCopies();
}

} // namespace movenext
