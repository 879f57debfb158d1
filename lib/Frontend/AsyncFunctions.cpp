//===- AsyncFunctions.cpp - What each MN_ASYNC marks ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AsyncFunctions.h"
#include "TokenSyntax.h"
#include "clang/Basic/Diagnostic.h"

using namespace clang;

namespace movenext {
namespace {

/// The tokens of a function from its first to the one before its body.
class FunctionHead {
public:
  FunctionHead(const TokenSyntax &Tokens, size_t Marker, size_t Body)
      : Tokens(Tokens), Begin(Marker), End(Body) {
    // The marker may stand anywhere in the head, so look to both sides.
    for (size_t I = Marker; I < End; I = Tokens.skip(I))
      if (Tokens.mayEndCaptures(Tokens.skip(I) - 1)) {
        Begin = I;
        IsLambda = true;
        return;
      }
    while (Begin > 0 && !IsLambda &&
           !Tokens[Begin - 1].isOneOf(tok::semi, tok::l_brace, tok::r_brace,
                                      tok::l_paren, tok::colon)) {
      IsLambda = Tokens.mayEndCaptures(Begin - 1);
      Begin = std::min(Begin - 1, Tokens.partner(Begin - 1));
    }
  }

  bool isFunction() const { return IsLambda || find(tok::l_paren); }
  bool lacksReturnType() const { return IsLambda && !find(tok::arrow); }

  bool returnsVoid() const {
    // Without a wrapper, Clang reports these.
    if (find(tok::kw_constexpr) || find(tok::kw_consteval))
      return false;
    for (size_t I = Begin; I < End; I = Tokens.skip(I)) {
      if (Tokens[I].isNot(tok::kw_void))
        continue;
      size_t Next = I + 1;
      while (Tokens[Next].isOneOf(tok::kw_const, tok::kw_volatile))
        ++Next;
      // Not `void *`, `Task<void>` or `function<void()>`.
      if (!Tokens[Next].isOneOf(tok::star, tok::greater, tok::greatergreater,
                                tok::comma, tok::l_paren))
        return true;
    }
    return false;
  }

  bool isMain() const {
    std::optional<size_t> Parameters = find(tok::l_paren);
    if (!Parameters || !Tokens.isWord(*Parameters - 1, "main") ||
        Tokens[*Parameters - 2].is(tok::coloncolon))
      return false;
    // At file scope, every brace before it is closed.
    size_t I = 0;
    while (I < Begin)
      I = Tokens.skip(I);
    return I == Begin;
  }

private:
  std::optional<size_t> find(tok::TokenKind Kind) const {
    for (size_t I = Begin; I < End; I = Tokens.skip(I))
      if (Tokens[I].is(Kind) && Tokens[I - 1].isNot(tok::kw___attribute))
        return I;
    return std::nullopt;
  }

  const TokenSyntax &Tokens;
  size_t Begin;
  size_t End;
  bool IsLambda = false;
};

} // namespace

AsyncFunctions findAsyncFunctions(const TokenSyntax &Tokens,
                                  ArrayRef<size_t> Markers,
                                  DiagnosticsEngine &Diags) {
  AsyncFunctions Functions;
  for (size_t Marker : Markers) {
    std::optional<size_t> Body = Tokens.functionBody(Marker);
    if (!Body)
      continue;
    FunctionHead Head(Tokens, Marker, *Body);
    SourceLocation Loc = Tokens[Marker].getLocation();
    if (!Head.isFunction())
      Diags.Report(Loc, Diags.getCustomDiagID(
                            DiagnosticsEngine::Error,
                            "MN_ASYNC marks only functions and lambdas; write "
                            "it on each function that awaits"));
    else if (Head.lacksReturnType())
      Diags.Report(Loc, Diags.getCustomDiagID(
                            DiagnosticsEngine::Error,
                            "an async lambda cannot deduce its return type; "
                            "write one, such as '-> mn::Task<>'"));
    else
      Functions[*Body] = Head.isMain()        ? Annotation::Main
                         : Head.returnsVoid() ? Annotation::Void
                                              : Annotation::Plain;
  }
  return Functions;
}

} // namespace movenext
