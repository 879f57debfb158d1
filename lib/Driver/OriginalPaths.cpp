//===- OriginalPaths.cpp - Hiding the lowered copies again ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OriginalPaths.h"
#include "movenext/Driver/Installation.h"
#include "clang/Basic/MakeSupport.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace movenext {
namespace {

std::string forMake(StringRef Path) {
  SmallString<128> Quoted;
  clang::quoteMakeTarget(sys::path::remove_leading_dotslash(Path), Quoted);
  return Quoted.str().str();
}

std::string asClangLiteral(StringRef Path) {
  std::string Text;
  raw_string_ostream(Text).write_escaped(Path);
  return '"' + Text + '"';
}

/// The length of the word or separator that begins `Text`, in a depfile.
size_t wordLength(StringRef Text) {
  size_t End = 0;
  while (End < Text.size() && Text[End] != ' ' && Text[End] != '\n')
    End += Text[End] == '\\' ? 2 : 1;
  return std::max<size_t>(End, 1);
}

} // namespace

void OriginalPaths::add(StringRef Copy, StringRef Original) {
  Originals[Copy] = Original;
}

std::string OriginalPaths::inDepfile(StringRef Text, bool Phony) const {
  StringMap<std::string> Replacements;
  for (const auto &Entry : Originals) {
    Replacements[forMake(Entry.first())] = forMake(Entry.second);
    Replacements[forMake(Entry.first()) + ':'] = forMake(Entry.second) + ':';
  }
  std::string Program = forMake(programPath());
  std::string Result;
  bool InFirstRule = true;
  while (!Text.empty()) {
    size_t Length = wordLength(Text);
    StringRef Word = Text.take_front(Length);
    Text = Text.substr(Length);
    if (Word == "\n" && std::exchange(InFirstRule, false))
      Result += " \\\n " + Program;
    auto Found = Replacements.find(Word);
    Result += Found == Replacements.end() ? Word : StringRef(Found->second);
  }
  return Phony ? Result + Program + ":\n" : Result;
}

std::string OriginalPaths::inPreprocessed(StringRef Text) const {
  // GCC leaves non-ASCII bytes as they are, and Clang escapes them.
  StringMap<std::string> Replacements;
  for (const auto &Entry : Originals)
    for (const std::string &Copy :
         {asClangLiteral(Entry.first()), ("\"" + Entry.first() + "\"").str()})
      Replacements[Copy] = asClangLiteral(Entry.second);

  std::string Result;
  while (!Text.empty()) {
    StringRef Line = Text.take_front(Text.split('\n').first.size() + 1);
    Text = Text.substr(Line.size());
    StringRef Path = Line.slice(Line.find('"'), Line.rfind('"') + 1);
    auto Found =
        Line.starts_with("# ") ? Replacements.find(Path) : Replacements.end();
    size_t Start = Result.size();
    Result += Line;
    if (Found != Replacements.end())
      Result.replace(Start + Line.find('"'), Path.size(), Found->second);
  }
  return Result;
}

} // namespace movenext
