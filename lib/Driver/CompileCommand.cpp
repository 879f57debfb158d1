//===- CompileCommand.cpp - A compiler's command line ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Clang's own table of options would misread those that only GCC has, and we
// need to know few. An unknown flag is one word, with the role Other.

#include "movenext/Driver/CompileCommand.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace movenext {
namespace {

enum class Form : std::uint8_t {
  /// `-c`
  Alone,
  /// `-Wl,x`
  Joined,
  /// `-Xlinker x`
  Separate,
  /// `-Ix` or `-I x`
  Either,
};

struct KnownFlags {
  Argument::Role Kind;
  Form Shape;
  std::vector<StringRef> Names;
};

/// The first match counts.
const KnownFlags Table[] = {
    {Argument::Action,
     Form::Alone,
     {"-c", "-S", "-E", "-P", "-C", "-CC", "-H", "-v", "-###", "-dM", "-dD",
      "-fsyntax-only", "-fdirectives-only", "-frewrite-includes", "--coverage",
      "-ftest-coverage", "-fstack-usage", "-gsplit-dwarf"}},
    {Argument::Action,
     Form::Joined,
     {"-save-temps", "-fdump-", "-ftime-", "-fdeps-",
      "-fmodule-mapper=", "-fopt-info", "-fcallgraph-info"}},
    {Argument::Action,
     Form::Separate,
     {"-dumpbase", "-dumpbase-ext", "-dumpdir", "-aux-info", "-include-pch",
      "--serialize-diagnostics"}},
    {Argument::Action, Form::Either, {"-o", "-x"}},
    {Argument::Dependencies,
     Form::Alone,
     {"-M", "-MM", "-MD", "-MMD", "-MP", "-MG"}},
    {Argument::Dependencies, Form::Joined, {"-Wp,-MD,", "-Wp,-MMD,"}},
    {Argument::Dependencies, Form::Either, {"-MF", "-MT", "-MQ", "-MJ"}},
    {Argument::Preprocessor,
     Form::Either,
     {"-I", "-D", "-U", "-isystem", "-iquote", "-idirafter", "-include",
      "-imacros", "-iprefix", "-iwithprefixbefore", "-iwithprefix"}},
    {Argument::Linker,
     Form::Alone,
     {"-shared", "-static", "-rdynamic", "-r", "-s", "-pie", "-no-pie",
      "-nostdlib", "-nodefaultlibs", "-nostartfiles"}},
    {Argument::Linker, Form::Joined, {"-Wl,", "-static-", "-fuse-ld="}},
    {Argument::Linker, Form::Separate, {"-Xlinker", "-z", "-u", "-e"}},
    {Argument::Linker, Form::Either, {"-l", "-L", "-T"}},
    {Argument::Other, Form::Joined, {"-Wp,", "-Wa,"}},
    {Argument::Warning, Form::Joined, {"-W", "-pedantic"}},
    {Argument::Other,
     Form::Separate,
     {"-Xclang", "-Xassembler", "-Xpreprocessor", "-mllvm", "--param",
      "-target", "-arch", "--sysroot", "-isysroot", "-imultilib", "-B",
      "-specs", "-wrapper", "--config", "-resource-dir", "--std"}},
};

/// Reads the flag at the front of `Line`.
Argument takeFlag(ArrayRef<std::string> &Line) {
  StringRef Word = Line.front();
  Line = Line.drop_front();
  for (const KnownFlags &Flags : Table)
    for (StringRef Name : Flags.Names) {
      bool Separate = Flags.Shape == Form::Separate;
      bool Either = Flags.Shape == Form::Either;
      if (Word == Name && (Separate || Either) && !Line.empty()) {
        std::string Value = Line.front();
        Line = Line.drop_front();
        return {Flags.Kind, Name.str(), Value, {Name.str(), Value}};
      }
      if (Word == Name ||
          (Word.starts_with(Name) && (Either || Flags.Shape == Form::Joined)))
        return {Flags.Kind,
                Name.str(),
                Word.substr(Name.size()).str(),
                {Word.str()}};
    }
  return {Argument::Other, Word.str(), "", {Word.str()}};
}

/// The flags with which CMake has Clang make and use a precompiled header.
std::optional<Argument> takeClangPCHFlag(ArrayRef<std::string> &Line) {
  if (Line.size() >= 2 && Line[0] == "-Xclang" && Line[1] == "-emit-pch") {
    Argument Flag{Argument::Action, Line[1], "", Line.take_front(2)};
    Line = Line.drop_front(2);
    return Flag;
  }
  if (Line.size() < 4 || Line[0] != "-Xclang" || Line[2] != "-Xclang" ||
      (Line[1] != "-include" && Line[1] != "-include-pch"))
    return std::nullopt;
  Argument Flag{Line[1] == "-include" ? Argument::Preprocessor
                                      : Argument::Action,
                Line[1], Line[3], Line.take_front(4)};
  Line = Line.drop_front(4);
  return Flag;
}

/// `Flag` is what follows `-W`.
bool isOwnWarning(StringRef Flag) {
  Flag.consume_front("no-");
  Flag.consume_front("error=");
  return Flag.starts_with("async-");
}

bool isCxx(StringRef File, StringRef Language, StringRef Compiler) {
  if (!Language.empty() && Language != "none")
    return Language == "c++" || Language == "c++-header";
  StringRef Extension = sys::path::extension(File);
  return is_contained({".cpp", ".cc", ".cxx", ".c++", ".cp", ".C", ".CPP",
                       ".hpp", ".hh", ".hxx", ".h++", ".H", ".tcc"},
                      Extension) ||
         (Extension == ".h" && sys::path::filename(Compiler).contains("++"));
}

std::vector<Argument> parseArguments(ArrayRef<std::string> Line,
                                     StringRef Compiler) {
  std::vector<Argument> Args;
  std::string Language;
  while (!Line.empty()) {
    const std::string &Word = Line.front();
    if (StringRef(Word).starts_with("-Wp,-D") ||
        StringRef(Word).starts_with("-Wp,-U")) {
      SmallVector<StringRef> Parts;
      StringRef(Word).substr(4).split(Parts, ',');
      append_range(Args,
                   parseArguments(Words(Parts.begin(), Parts.end()), Compiler));
      Line = Line.drop_front();
    } else if (Word.size() < 2 || Word[0] != '-') {
      Args.push_back({isCxx(Word, Language, Compiler) ? Argument::CxxSource
                                                      : Argument::OtherInput,
                      "",
                      Word,
                      {Word}});
      Line = Line.drop_front();
    } else if (std::optional<Argument> Flag = takeClangPCHFlag(Line)) {
      Args.push_back(std::move(*Flag));
    } else {
      Args.push_back(takeFlag(Line));
      if (Args.back().Name == "-x")
        Language = Args.back().Value;
    }
  }
  return Args;
}

} // namespace

CompileCommand CompileCommand::parse(ArrayRef<std::string> Line) {
  CompileCommand Command;
  while (Line.size() > 1 && !StringRef(Line[1]).starts_with("-") &&
         is_contained({"ccache", "sccache", "distcc", "icecc"},
                      sys::path::filename(Line.front()))) {
    Command.Wrappers.push_back(Line.front());
    Line = Line.drop_front();
  }
  // A database may name us, and a build may have been told of us twice.
  if (sys::path::filename(Line.front()) == "movenext-cc") {
    ArrayRef<std::string> Rest = Line.drop_front().drop_while(
        [](StringRef Word) { return Word.starts_with("-"); });
    if (!Rest.empty())
      return parse(Rest);
  }
  Command.Compiler = Line.front();
  Command.append(Line.drop_front());
  return Command;
}

const Argument *CompileCommand::find(StringRef Name) const {
  for (const Argument &Arg : reverse(Args))
    if (Arg.Name == Name)
      return &Arg;
  return nullptr;
}

bool CompileCommand::has(Argument::Role Kind) const {
  return any_of(Args, [&](const Argument &Arg) { return Arg.Kind == Kind; });
}

bool CompileCommand::links() const {
  for (StringRef Name : {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"})
    if (find(Name))
      return false;
  return has(Argument::CxxSource) || has(Argument::OtherInput) || find("-l") ||
         find("-Wl,");
}

bool CompileCommand::hasDebugInfo() const {
  return any_of(Args, [](const Argument &Arg) {
    return StringRef(Arg.Name).starts_with("-g");
  });
}

bool CompileCommand::optimizes() const {
  for (const Argument &Arg : reverse(Args))
    if (StringRef(Arg.Name).starts_with("-O"))
      return Arg.Name != "-O0" && Arg.Name != "-Og";
  return false;
}

Words CompileCommand::select(ArrayRef<Argument::Role> Kinds) const {
  Words Selected;
  for (const Argument &Arg : Args)
    if (is_contained(Kinds, Arg.Kind))
      append_range(Selected, Arg.Spelling);
  return Selected;
}

Words CompileCommand::line() const {
  Words Line = Wrappers;
  Line.push_back(Compiler);
  for (const Argument &Arg : Args)
    append_range(Line, Arg.Spelling);
  return Line;
}

void CompileCommand::append(ArrayRef<std::string> Flags) {
  append_range(Args, parseArguments(Flags, Compiler));
}

void CompileCommand::prepend(ArrayRef<std::string> Flags) {
  std::vector<Argument> New = parseArguments(Flags, Compiler);
  Args.insert(Args.begin(), New.begin(), New.end());
}

Words CompileCommand::takeOwnOptions() {
  Words Options;
  erase_if(Args, [&](const Argument &Arg) {
    if (Arg.Name == "-W" && isOwnWarning(Arg.Value)) {
      Options.push_back(Arg.Spelling.front());
      return true;
    }
    if (Arg.Name != "-D")
      return false;
    auto [Name, Value] = StringRef(Arg.Value).split('=');
    if (Name.starts_with("MN_OPTION_"))
      Options.push_back(Value.str());
    return Name.starts_with("MN_OPTION_") || Name == "MN_EDITOR";
  });
  return Options;
}

void CompileCommand::remove(StringRef Name) {
  erase_if(Args, [&](const Argument &Arg) { return Arg.Name == Name; });
}

} // namespace movenext
