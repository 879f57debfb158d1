//===- Identifiers.cpp - Names for old compilers --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Frontend/Identifiers.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Format.h"

using namespace clang;

namespace movenext {

static void writeEscaped(llvm::raw_ostream &OS, StringRef Name) {
  std::wstring Characters;
  if (!llvm::ConvertUTF8toWide(Name, Characters))
    OS << Name;
  for (wchar_t C : Characters) {
    if (C < 0x80)
      OS << static_cast<char>(C);
    else
      OS << llvm::format(C > 0xFFFF ? "\\U%08X" : "\\u%04X", C);
  }
}

std::string escapeIdentifiers(const std::string &Source) {
  if (llvm::isASCII(Source))
    return Source;
  LangOptions Language;
  std::vector<std::string> Unused;
  LangOptions::setLangDefaults(Language, Language::CXX, llvm::Triple(), Unused,
                               LangStandard::lang_gnucxx17);
  Lexer Raw({}, Language, Source.data(), Source.data(),
            Source.data() + Source.size());

  std::string Result;
  llvm::raw_string_ostream OS(Result);
  const char *Done = Source.data();
  bool InInclude = false;
  bool AfterHash = false;
  Token Tok;
  for (Raw.LexFromRawLexer(Tok); Tok.isNot(tok::eof);
       Raw.LexFromRawLexer(Tok)) {
    InInclude &= !Tok.isAtStartOfLine();
    if (Tok.is(tok::raw_identifier) && !InInclude) {
      StringRef Name = Tok.getRawIdentifier();
      InInclude = AfterHash && Name.starts_with("include");
      OS << StringRef(Done, Name.begin() - Done);
      writeEscaped(OS, Name);
      Done = Name.end();
    }
    AfterHash = Tok.is(tok::hash) && Tok.isAtStartOfLine();
  }
  return Result.append(Done, Source.data() + Source.size());
}

} // namespace movenext
