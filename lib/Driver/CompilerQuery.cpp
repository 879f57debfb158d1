//===- CompilerQuery.cpp - Asking the user's compiler ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CompilerQuery.h"
#include "Errors.h"
#include "Files.h"
#include "Process.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace movenext {
namespace {

/// `-dM` lists no operators, so the query defines a macro for each it misses.
constexpr StringLiteral MissingPrefix = "movenext_missing";

void readMacros(StringRef Output, CompilerProfile &Profile) {
  for (StringRef Line : split(Output, '\n')) {
    if (!Line.consume_front("#define "))
      continue;
    StringRef Name = Line.substr(0, Line.find_first_of(" ("));
    StringRef Definition = Line.substr(Name.size());
    if (Name.consume_front(MissingPrefix))
      Profile.MissingOperators.push_back(Name.str());
    else if (!Name.starts_with("__has_include")) // A macro before GCC 10.
      Profile.Macros[Name] = Definition;
  }
}

void readSearchList(StringRef Log, CompilerProfile &Profile) {
  Profile.Target = Log.split("Target: ").second.split('\n').first;
  StringRef List = Log.split("#include <...> search starts here:\n")
                       .second.split("\nEnd of search list")
                       .first;
  for (StringRef Line : split(List, '\n'))
    if (Line.consume_front(" "))
      Profile.IncludeDirs.push_back(Line.str());
}

/// A library may ask dozens of questions in every file, so the answers are
/// kept.
std::optional<std::string>
remember(ArrayRef<std::string> Question,
         function_ref<std::optional<std::string>()> Ask) {
  std::optional<std::string> Cache = cacheDir("answers");
  std::string Entry = Cache.value_or("") + "/" + fingerprint(Question);
  if (Cache)
    if (std::optional<std::string> Known = expectedToOptional(readFile(Entry)))
      return Known;
  std::optional<std::string> Answer = Ask();
  if (Cache && Answer)
    consumeError(writeFile(Entry, *Answer));
  return Answer;
}

std::optional<std::string> evaluate(Words Line, const std::string &Identity,
                                    StringRef Test) {
  return remember({Identity, Test.str()}, [&]() -> std::optional<std::string> {
    append_range(Line, Words{"-P", "-"});
    std::optional<Transcript> Answer =
        expectedToOptional(capture(Line, (Test + "\n").str()));
    if (!Answer || Answer->Status != 0)
      return std::nullopt;
    return StringRef(Answer->Output).trim().str();
  });
}

/// The command that compiles a file, and prints every diagnostic as plain text.
Words diagnosingLine(const CompileCommand &Command, bool IsClang) {
  Words Line = {Command.Compiler};
  append_range(Line, Command.select({Argument::Other, Argument::Warning}));
  erase_if(Line, [](StringRef Flag) {
    return Flag == "-Wfatal-errors" || Flag.starts_with("-fdiagnostics-") ||
           Flag.starts_with("-fno-diagnostics-") ||
           Flag.starts_with("-fmax-errors") ||
           Flag.starts_with("-fmessage-length");
  });
  // Some of GCC's warnings come from its later passes.
  append_range(Line, IsClang ? Words{"-fsyntax-only", "-Qunused-arguments"}
                             : Words{"-S", "-o", "/dev/null"});
  Line.emplace_back("-fdiagnostics-color=never");
  return Line;
}

/// GCC judges indentation only in a file that it can open again.
std::optional<std::string> compileSample(Words Line, StringRef Source) {
  std::optional<ScratchDir> Dir = expectedToOptional(ScratchDir::create());
  if (!Dir || errorToBool(writeFile(Line.emplace_back(Dir->file("sample.cpp")),
                                    Source)))
    return std::nullopt;
  std::optional<Transcript> Answer = expectedToOptional(capture(Line, ""));
  return Answer ? std::optional(Answer->Errors) : std::nullopt;
}

std::string diagnose(const Words &Line, const std::string &Identity,
                     StringRef Source) {
  return remember(
             {Identity, fingerprint(ArrayRef(Line).drop_front()), Source.str()},
             [&] { return compileSample(Line, Source); })
      .value_or("");
}

} // namespace

Expected<CompilerProfile> queryCompiler(const CompileCommand &Command) {
  Words Line = {Command.Compiler};
  append_range(Line, Command.select({Argument::Other}));
  append_range(Line, Words{"-w", "-x", "c++", "-E"});
  Words Query = Line;
  append_range(Query, Words{"-dM", "-v", "-"});
  std::string Input;
  for (StringRef Name : FeatureOperators)
    Input +=
        ("#ifndef " + Name + "\n#define " + MissingPrefix + Name + "\n#endif\n")
            .str();

  Expected<Transcript> Answer = capture(Query, Input);
  if (!Answer)
    return Answer.takeError();
  CompilerProfile Profile;
  readMacros(Answer->Output, Profile);
  readSearchList(Answer->Errors, Profile);
  std::string Identity = fingerprint({Answer->Output});
  Profile.Evaluate = [Line, Identity](StringRef Test) {
    return evaluate(Line, Identity, Test);
  };
  Profile.Diagnose =
      [Line = diagnosingLine(Command, Profile.isClang()),
       Identity = fingerprint({Identity, Answer->Errors})](StringRef Source) {
        return diagnose(Line, Identity, Source);
      };
  if (Answer->Status == 0 && !Profile.Target.empty() &&
      Profile.defines("__cplusplus"))
    return Profile;

  StringRef Cause = "it does not answer '-x c++ -E -dM -v' as GCC and Clang do";
  if (StringRef Error = StringRef(Answer->Errors).split("error: ").second;
      !Error.empty())
    Cause = Error.split('\n').first;
  return cannot("follow", Command.Compiler, Cause);
}

} // namespace movenext
