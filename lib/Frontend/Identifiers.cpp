//===- Identifiers.cpp - Names for old compilers --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Frontend/Identifiers.h"
#include "RawTokens.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Format.h"

using llvm::StringRef;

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
  std::string Result;
  llvm::raw_string_ostream OS(Result);
  const char *Done = Source.data();
  forEachRawToken(Source, [&](const RawToken &Tok) {
    if (!Tok.IsWord || Tok.Directive.starts_with("include"))
      return;
    OS << StringRef(Done, Tok.Text.begin() - Done);
    writeEscaped(OS, Tok.Text);
    Done = Tok.Text.end();
  });
  return Result.append(Done, Source.data() + Source.size());
}

} // namespace movenext
