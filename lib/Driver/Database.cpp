//===- Database.cpp - Commands from compile_commands.json -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Errors.h"
#include "Files.h"
#include "movenext/Driver/Rewriter.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
namespace tooling = clang::tooling;

namespace movenext {

static Expected<std::unique_ptr<tooling::CompilationDatabase>>
load(const std::string &Path) {
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  // Clang reads the file as YAML, which forgives one that was cut short.
  if (Error E = json::parse(json::isUTF8(*Text) ? *Text : json::fixUTF8(*Text))
                    .takeError())
    return cannot("read", Path, "it is not JSON: " + toString(std::move(E)));
  std::string Cause;
  auto Database = tooling::JSONCompilationDatabase::loadFromFile(
      Path, Cause, tooling::JSONCommandLineSyntax::Gnu);
  if (!Database)
    return cannot("read", Path, Cause);
  return tooling::inferMissingCompileCommands(tooling::expandResponseFiles(
      std::move(Database), vfs::createPhysicalFileSystem().release()));
}

/// The commands of `File`, or else of the file that Clang finds most like it.
/// Clang would rewrite that command, and drop what only GCC knows.
static std::vector<tooling::CompileCommand>
commandsFor(const tooling::CompilationDatabase &Database, StringRef File) {
  std::vector<tooling::CompileCommand> Found =
      Database.getCompileCommands(File);
  if (Found.empty())
    return Found;
  StringRef Model = Found.front().Heuristic;
  return Model.consume_front("inferred from ")
             ? Database.getCompileCommands(
                   sys::path::is_absolute(Model)
                       ? Model.str()
                       : absolutePath(Found.front().Directory + "/" + Model))
             : Found;
}

Expected<std::vector<Input>> inputsFromDatabase(StringRef BuildDir,
                                                ArrayRef<std::string> Files) {
  std::string Path = sys::fs::is_regular_file(BuildDir)
                         ? BuildDir.str()
                         : BuildDir.str() + "/compile_commands.json";
  auto Database = load(Path);
  if (!Database)
    return Database.takeError();

  std::vector<Input> Inputs;
  for (const std::string &File : Files) {
    std::vector<tooling::CompileCommand> Entries =
        commandsFor(**Database, absolutePath(File));
    if (Entries.empty() || Entries.front().CommandLine.empty())
      return cannot("lower", File, "'" + Path + "' has no command for it");
    auto Command = CompileCommand::parse(Entries.front().CommandLine);
    Inputs.push_back(
        {absolutePath(File), std::move(Command), Entries.front().Directory});
  }
  return Inputs;
}

} // namespace movenext
