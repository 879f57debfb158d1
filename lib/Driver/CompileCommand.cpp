//===- CompileCommand.cpp - A compiler's command line ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Clang's own table of options would misread those that only GCC has, and we
// need to know few. An unknown flag is one word, with the role Other.

#include "movenext/Driver/CompileCommand.h"
#include "movenext/Driver/Nvcc.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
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
     {"-c",
      "-S",
      "-E",
      "-P",
      "-C",
      "-CC",
      "-H",
      "-v",
      "-###",
      "-dM",
      "-dD",
      "-fsyntax-only",
      "-fdirectives-only",
      "-frewrite-includes",
      "--coverage",
      "-ftest-coverage",
      "-fstack-usage",
      "-gsplit-dwarf",
      "--precompile",
      "-fmodule-only"}},
    {Argument::Action,
     Form::Joined,
     {"-save-temps", "--save-temps", "-fsave-optimization-record", "-fdump-",
      "-ftime-", "-fdeps-", "-fmodule-mapper=", "-fopt-info",
      "-fcallgraph-info", "-fmodule-output",
      "-fmodule-file=", "-fprebuilt-module-path=", "-fmodule-header"}},
    {Argument::Action,
     Form::Separate,
     {"-dumpbase", "-dumpbase-ext", "-dumpdir", "-aux-info", "-include-pch",
      "--serialize-diagnostics"}},
    {Argument::Action, Form::Either, {"-o", "-x"}},
    {Argument::Dependencies,
     Form::Alone,
     {"-M", "-MM", "-MD", "-MMD", "-MP", "-MG"}},
    {Argument::Dependencies, Form::Either, {"-MF", "-MT", "-MQ", "-MJ"}},
    {Argument::Preprocessor,
     Form::Either,
     {"-I", "-D", "-U", "-isystem", "-cxx-isystem", "-iquote", "-idirafter",
      "-include", "-imacros", "-iprefix", "-iwithprefixbefore",
      "-iwithprefix"}},
    {Argument::Linker,
     Form::Alone,
     {"-shared", "-static", "-rdynamic", "-r", "-s", "-pie", "-no-pie",
      "-nostdlib", "-nodefaultlibs", "-nostartfiles"}},
    {Argument::Linker, Form::Joined, {"-Wl,", "-static-", "-fuse-ld="}},
    {Argument::Linker, Form::Separate, {"-Xlinker", "-z", "-u", "-e"}},
    {Argument::Linker, Form::Either, {"-l", "-L", "-T"}},
    {Argument::Other, Form::Joined, {"-Wa,"}},
    {Argument::Warning, Form::Joined, {"-W", "-pedantic"}},
    {Argument::Other,
     Form::Separate,
     {"-Xclang", "-Xassembler", "-mllvm", "--param", "-target", "-arch",
      "--sysroot", "-isysroot", "-imultilib", "-B", "-specs", "-wrapper",
      "--config", "-resource-dir", "--std"}},
};

/// The long names of flags in the table. One that takes a value has it in the
/// next word, or after `=`.
constexpr std::pair<StringLiteral, StringLiteral> LongNames[] = {
    {"--assemble", "-S"},
    {"--compile", "-c"},
    {"--define-macro", "-D"},
    {"--dependencies", "-M"},
    {"--for-linker", "-Xlinker"},
    {"--imacros", "-imacros"},
    {"--include", "-include"},
    {"--include-directory", "-I"},
    {"--include-directory-after", "-idirafter"},
    {"--include-prefix", "-iprefix"},
    {"--include-with-prefix", "-iwithprefix"},
    {"--include-with-prefix-after", "-iwithprefix"},
    {"--include-with-prefix-before", "-iwithprefixbefore"},
    {"--language", "-x"},
    {"--library-directory", "-L"},
    {"--output", "-o"},
    {"--preprocess", "-E"},
    {"--syntax-only", "-fsyntax-only"},
    {"--undefine-macro", "-U"},
    {"--user-dependencies", "-MM"},
    {"--write-dependencies", "-MD"},
    {"--write-user-dependencies", "-MMD"}};

/// Reads the flag at the front of `Line`.
Argument takeFlag(ArrayRef<std::string> &Line) {
  StringRef Word = Line.front();
  for (auto [Long, Short] : LongNames) {
    auto [Name, Value] = Word.split('=');
    if (Name != Long)
      continue;
    bool IsJoined = Name != Word;
    Words Plain = {Short.str()};
    if (IsJoined || Line.size() > 1)
      Plain.push_back(IsJoined ? Value.str() : Line[1]);
    ArrayRef<std::string> Rest = Plain;
    Argument Flag = takeFlag(Rest);
    Flag.Spelling = Line.take_front(IsJoined ? 1 : Flag.Spelling.size());
    Line = Line.drop_front(Flag.Spelling.size());
    return Flag;
  }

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

/// A flag of the table that is given to Clang's frontend, as CMake does for a
/// precompiled header: `-Xclang -include -Xclang x.h`.
std::optional<Argument> takeFrontendFlag(ArrayRef<std::string> &Line) {
  Words Plain;
  for (size_t I = 0; I < 4 && I + 1 < Line.size() && Line[I] == "-Xclang";
       I += 2)
    Plain.push_back(Line[I + 1]);
  if (Plain.empty())
    return std::nullopt;
  ArrayRef<std::string> Rest = Plain;
  Argument Flag = takeFlag(Rest);
  if (Flag.Name == "-emit-pch")
    Flag.Kind = Argument::Action;
  else if (Flag.Kind != Argument::Preprocessor && Flag.Name != "-include-pch")
    return std::nullopt;
  Flag.Spelling = Line.take_front(2 * Flag.Spelling.size());
  Line = Line.drop_front(Flag.Spelling.size());
  return Flag;
}

/// Reads the words that `-Wp,` and `-Xpreprocessor` pass on. `Quoted` says
/// which came by the second.
void addPassedFlags(ArrayRef<std::string> Line, ArrayRef<bool> Quoted,
                    std::vector<Argument> &Args) {
  while (!Line.empty()) {
    bool IsQuoted = Quoted[Quoted.size() - Line.size()];
    Argument Flag = takeFlag(Line);
    // Here they take the name of the file.
    if ((Flag.Name == "-MD" || Flag.Name == "-MMD") && !Line.empty()) {
      Flag.Value = Flag.Spelling.emplace_back(Line.front());
      Line = Line.drop_front();
    }
    Words Passed = std::exchange(Flag.Spelling, {});
    if (IsQuoted)
      for (const std::string &Word : Passed)
        append_range(Flag.Spelling, Words{"-Xpreprocessor", Word});
    else
      Flag.Spelling = {"-Wp," + join(Passed, ",")};
    Args.push_back(std::move(Flag));
  }
}

/// `Flag` is what follows `-W`.
bool isOwnWarning(StringRef Flag) {
  Flag.consume_front("no-");
  Flag.consume_front("error=");
  return Flag.starts_with("async-");
}

bool isCxx(StringRef File, StringRef Language, StringRef Compiler) {
  if (isNvcc(Compiler) &&
      (Language.empty() ? File.ends_with(".cu") : Language == "cu"))
    return true;
  if (!Language.empty() && Language != "none")
    return Language.starts_with("c++") && !Language.ends_with("cpp-output");
  StringRef Extension = sys::path::extension(File);
  return is_contained({".cpp", ".cc", ".cxx", ".c++", ".cp", ".C", ".CPP",
                       ".hpp", ".hh", ".hxx", ".h++", ".H", ".tcc", ".cppm",
                       ".ccm", ".cxxm", ".c++m", ".ixx"},
                      Extension) ||
         (Extension == ".h" && sys::path::filename(Compiler).contains("++"));
}

std::vector<Argument> parseArguments(ArrayRef<std::string> Line,
                                     StringRef Compiler) {
  std::vector<Argument> Args;
  std::string Language;
  Words Passed;
  SmallVector<bool> Quoted;
  while (!Line.empty()) {
    const std::string &Word = Line.front();
    if (StringRef(Word).starts_with("-Wp,")) {
      for (StringRef Part : drop_begin(split(Word, ',')))
        Passed.push_back(Part.str());
      Quoted.resize(Passed.size(), false);
      Line = Line.drop_front();
    } else if (Word == "-Xpreprocessor" && Line.size() > 1) {
      Passed.push_back(Line[1]);
      Quoted.push_back(true);
      Line = Line.drop_front(2);
    } else if (Word.size() < 2 || Word[0] != '-') {
      Args.push_back({isCxx(Word, Language, Compiler) ? Argument::CxxSource
                                                      : Argument::OtherInput,
                      "",
                      Word,
                      {Word}});
      Line = Line.drop_front();
    } else if (std::optional<Argument> Flag = takeFrontendFlag(Line)) {
      Args.push_back(std::move(*Flag));
    } else {
      Args.push_back(isNvcc(Compiler) ? takeNvccFlag(Line) : takeFlag(Line));
      if (Args.back().Name == "-x")
        Language = Args.back().Value;
    }
  }
  // For nvcc, -x also speaks of the inputs before it.
  if (isNvcc(Compiler))
    for (Argument &Arg : Args)
      if (Arg.Kind == Argument::OtherInput &&
          isCxx(Arg.Value, Language, Compiler))
        Arg.Kind = Argument::CxxSource;
  // The preprocessor gets them after the others.
  addPassedFlags(Passed, Quoted, Args);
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
  for (StringRef Name :
       {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "--precompile"})
    if (find(Name))
      return false;
  return has(Argument::CxxSource) || has(Argument::OtherInput) || find("-l") ||
         find("-Wl,");
}

bool CompileCommand::precompilesHeader() const {
  if (const Argument *Language = find("-x");
      Language && Language->Value != "none")
    return StringRef(Language->Value).ends_with("header");
  return any_of(Args, [](const Argument &Arg) {
    return Arg.Kind == Argument::CxxSource &&
           sys::path::extension(Arg.Value).starts_with_insensitive(".h");
  });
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
