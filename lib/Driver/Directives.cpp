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
  for (const scan::Directive &Each : Scanned)
    switch (Each.Kind) {
    case scan::pp_include:
    case scan::pp_include_next:
    case scan::pp_import:
      Found.Includes.push_back(Spell(Each.Tokens.drop_front(2)));
      break;
    case scan::cxx_export_module_decl:
      Found.Interface = Spell(Each.Tokens.drop_front(2));
      break;
    case scan::cxx_module_decl:
      if (std::string Name = Spell(Each.Tokens.drop_front());
          StringRef(Name).ltrim(':').contains(':'))
        Found.Interface = Name;
      break;
    default:
      break;
    }
  return Found;
}

} // namespace movenext
