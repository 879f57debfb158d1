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

/// A library may ask dozens of these in every file, so the answers are kept.
std::optional<std::string> evaluate(Words Line, const std::string &Identity,
                                    StringRef Test) {
  std::optional<std::string> Cache = cacheDir("answers");
  std::string Entry =
      Cache.value_or("") + "/" + fingerprint({Identity, Test.str()});
  if (Cache)
    if (std::optional<std::string> Known = expectedToOptional(readFile(Entry)))
      return Known;

  append_range(Line, Words{"-P", "-"});
  std::optional<Transcript> Answer =
      expectedToOptional(capture(Line, (Test + "\n").str()));
  if (!Answer || Answer->Status != 0)
    return std::nullopt;
  StringRef Value = StringRef(Answer->Output).trim();
  if (Cache)
    consumeError(writeFile(Entry, Value));
  return Value.str();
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
  Profile.Evaluate = [Line, Identity =
                                fingerprint({Answer->Output})](StringRef Test) {
    return evaluate(Line, Identity, Test);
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
