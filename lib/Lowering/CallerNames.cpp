//===- CallerNames.cpp - Calls that ask for their caller's name -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
///     log("text");   =>   log("text", mnx::bare<decltype(here_1)>(here_1));
///
/// The name is for the implementation to define, and GCC gives its own inner
/// function's. So an argument that cannot be written is left as it is.
///
//===----------------------------------------------------------------------===//

#include "CallerNames.h"
#include "Defaults.h"

using namespace clang;

namespace movenext {
namespace {

class CallerNames : Part {
public:
  CallerNames(Subject &Lowered, Unwritten &Implicit)
      : Part(Lowered), Implicit(Implicit) {}

  void visit(const Node &N) {
    for (const Node &Operand : N.Operands)
      visit(Operand);
    if (Known.isFolded(N) || !Done.insert(N.Range).second)
      return;
    if (N.Range.empty())
      return;
    if (namesCaller(N.Written) && N.Is != Node::Kind::Paren)
      direct(N);
    if (!Lowered.WrittenOutCalls.count(N.Range))
      call(N);
    if (!Lowered.WrittenOutConversions.count(N.Range))
      conversion(N);
  }

private:
  std::optional<Implied>
  versionsOf(const Node &N,
             llvm::function_ref<const Expr *(const Evaluation &)> Pick) const {
    Implied All;
    for (const Evaluation &E : evaluationsOf(N)) {
      All.Instantiations.push_back(E.Instantiation);
      All.Versions.push_back(Pick(E));
    }
    if (All.Versions.empty() || llvm::is_contained(All.Versions, nullptr))
      return std::nullopt;
    return All;
  }

  /// `__builtin_FUNCTION()` or `std::source_location::current()` itself.
  void direct(const Node &N) {
    if (std::optional<Code> Name =
            Implicit.callerName(*N.Written, N.Range.Begin)) {
      rewrite(N.Range, *Name);
      Lowered.WrittenOutCalls.insert(N.Range);
    }
  }

  Code argumentsFor(const std::optional<Implied> &Calls, const Node &N) {
    return Calls ? Implicit.defaultArguments(*Calls, N.Range.Begin)
                       .value_or(Code())
                 : Code();
  }

  void call(const Node &N) {
    unsigned Close = N.Range.End - 1;
    if (!Stream[Close].isOneOf(tok::r_paren, tok::r_brace, tok::r_square))
      return;
    Code More = argumentsFor(
        versionsOf(N, [](const Evaluation &E) { return E.Of->Consumer; }), N);
    if (!More.empty())
      rewrite(TokenRange::at(Close), withArguments(Close, More, Stream));
  }

  void conversion(const Node &N) {
    std::optional<Implied> Calls =
        versionsOf(N, [](const Evaluation &E) { return E.Constructor; });
    std::optional<Code> Type;
    if (Calls && !suspends(N) && llvm::any_of(Calls->Versions, namesCaller))
      Type = Implicit.typeOf(*Calls, N.Range.Begin);
    if (Code More = Type ? argumentsFor(Calls, N) : Code(); !More.empty())
      rewrite(N.Range,
              form::Call(form::Bare(*Type), commaSeparated({N.Range, More})));
  }

  Unwritten &Implicit;
  std::set<TokenRange> Done;
};

} // namespace

void rewriteCallerNames(Subject &Lowered, Unwritten &Implicit) {
  CallerNames Writer(Lowered, Implicit);
  for (const Node *Root : Lowered.Known.fullExpressions())
    if (namesCaller(Root->Used))
      Writer.visit(*Root);
}

} // namespace movenext
