//===- Cuda.cpp - Reading CUDA as C++ -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Cuda.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace movenext {
namespace {

bool startsWith(ArrayRef<Token> Tokens, ArrayRef<tok::TokenKind> Kinds) {
  return Tokens.size() >= Kinds.size() &&
         llvm::equal(Tokens.take_front(Kinds.size()), Kinds,
                     [](const Token &Tok, auto Kind) { return Tok.is(Kind); });
}

bool isShared(ArrayRef<Token> Tokens) {
  return startsWith(Tokens, {tok::kw___attribute, tok::l_paren, tok::l_paren,
                             tok::identifier, tok::r_paren, tok::r_paren}) &&
         Tokens[3].getIdentifierInfo()->isStr("shared");
}

/// Whether the specifiers of a declaration, which go on in `Tokens`, have a
/// storage class.
template <class Range> bool hasStorageClass(const Range &Tokens) {
  for (const Token &Tok : Tokens) {
    if (Tok.isOneOf(tok::kw_static, tok::kw_extern))
      return true;
    if (Tok.isOneOf(tok::semi, tok::l_brace, tok::r_brace))
      break;
  }
  return false;
}

class CudaRespeller {
public:
  explicit CudaRespeller(Preprocessor &PP) : PP(PP) {}

  std::vector<Token> run(ArrayRef<Token> Rest) && {
    Result.reserve(Rest.size());
    while (!Rest.empty())
      Rest = Rest.drop_front(take(Rest));
    return std::move(Result);
  }

private:
  /// Gives the number of tokens that it has used.
  size_t take(ArrayRef<Token> Rest) {
    Token Tok = Rest.front();
    size_t Used = 1;
    if (startsWith(Rest, {tok::lessless, tok::less}) && !Result.empty() &&
        Result.back().isNot(tok::kw_operator)) {
      Tok.setKind(tok::lesslessless);
      InLaunch = true;
      Used = 2;
    } else if (InLaunch && startsWith(Rest, {tok::greatergreater, tok::greater,
                                             tok::l_paren})) {
      Tok.setKind(tok::greatergreatergreater);
      InLaunch = false;
      Used = 2;
    } else if (isShared(Rest) && !hasStorageClass(Rest) &&
               !hasStorageClass(llvm::reverse(Result))) {
      // It is one variable for many threads, and so no field of a machine.
      Tok.setKind(tok::kw_static);
      Tok.setIdentifierInfo(PP.getIdentifierInfo("static"));
      Used = 6;
    } else if (InAssembly &&
               startsWith(Rest, {tok::string_literal, tok::l_paren})) {
      allowAnyOperand(Tok);
    }
    InAssembly = Tok.is(tok::kw_asm) || (InAssembly && Tok.isNot(tok::semi));
    Result.push_back(Tok);
    return Used;
  }

  /// The host's processor has other constraints than the device's.
  void allowAnyOperand(Token &Constraint) const {
    std::string Text = PP.getSpelling(Constraint);
    std::replace_if(Text.begin(), Text.end(), llvm::isAlpha, 'X');
    Constraint.setLiteralData(
        StringRef(Text).copy(PP.getPreprocessorAllocator()).begin());
    Constraint.setLength(Text.size());
  }

  Preprocessor &PP;
  std::vector<Token> Result;
  bool InLaunch = false;
  bool InAssembly = false;
};

} // namespace

void respellCuda(std::vector<Token> &Tokens, Preprocessor &PP) {
  if (PP.isMacroDefined("__CUDACC__"))
    Tokens = CudaRespeller(PP).run(Tokens);
}

void findLaunchFunction(ASTContext &Context) {
  if (!Context.getcudaConfigureCallDecl())
    Context.setcudaConfigureCallDecl(
        Context.getTranslationUnitDecl()
            ->lookup(&Context.Idents.get("__cudaPushCallConfiguration"))
            .find_first<FunctionDecl>());
}

bool isCudaRedeclaration(const Diagnostic &Error) {
  return Error.getID() == diag::err_constexpr_redecl_mismatch &&
         Error.getSourceManager()
             .getFilename(Error.getLocation())
             .contains("/crt/math_functions.h");
}

} // namespace movenext
