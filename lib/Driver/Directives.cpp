//===- Directives.cpp - A file's directives, as text ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Directives.h"
#include "clang/Basic/TokenKinds.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "llvm/ADT/SmallVector.h"

using namespace llvm;
namespace scan = clang::dependency_directives_scan;

namespace movenext {

std::optional<Directives> readDirectives(const std::string &Text) {
  SmallVector<scan::Token> Tokens;
  SmallVector<scan::Directive> Scanned;
  if (clang::scanSourceForDependencyDirectives(Text, Tokens, Scanned))
    return std::nullopt;
  auto Spell = [&](ArrayRef<scan::Token> Part) {
    std::string Spelling;
    for (const scan::Token &Tok : Part.take_until([](const scan::Token &Tok) {
           return Tok.isOneOf(clang::tok::eod, clang::tok::semi,
                              clang::tok::l_square);
         }))
      Spelling += Text.substr(Tok.Offset, Tok.Length);
    return Spelling;
  };

  Directives Found;
  std::string Module;
  for (const scan::Directive &Each : Scanned)
    switch (Each.Kind) {
    case scan::pp_include:
    case scan::pp_include_next:
    case scan::pp_import:
      Found.Includes.push_back(Spell(Each.Tokens.drop_front(2)));
      break;
    case scan::cxx_export_module_decl:
      Module = Found.Interface = Spell(Each.Tokens.drop_front(2));
      break;
    case scan::cxx_module_decl:
      if (std::string Name = Spell(Each.Tokens.drop_front());
          !Name.empty() && Name[0] != ':') {
        Module = Name;
        if (StringRef(Name).contains(':'))
          Found.Interface = Name;
        else
          Found.Imports.push_back(Name);
      }
      break;
    case scan::cxx_import_decl:
    case scan::cxx_export_import_decl:
      if (std::string Name = Spell(Each.Tokens.drop_front(
              Each.Kind == scan::cxx_import_decl ? 1 : 2));
          Name[0] != '<' && Name[0] != '"')
        Found.Imports.push_back(
            Name[0] == ':' ? Module.substr(0, Module.find(':')) + Name : Name);
      break;
    default:
      break;
    }
  return Found;
}

} // namespace movenext
