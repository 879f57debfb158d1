//===- ValueInstantiations.cpp - Explicit instantiations ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each file that uses a value's function instantiates it, to learn its type,
/// and GCC then takes no explicit instantiation of it. So one stays only where
/// it is needed. The AST keeps nothing of how it was written.
///
///     template mn::Machine<int> twice(int);  =>  template auto twice(int);
///
//===----------------------------------------------------------------------===//

#include "ValueMachines.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace movenext {

static StringRef nameOf(const FunctionDecl &F) {
  return F.getIdentifier() ? F.getName() : "operator";
}

/// The end of the qualified name, with its template arguments, at `Token`.
static unsigned endOfName(unsigned Token, const Tokens &Stream) {
  do {
    while (Stream[Token].isOneOf(tok::kw_typename, tok::coloncolon,
                                 tok::kw_template))
      ++Token;
    if (!Stream.is(Token, tok::identifier))
      break;
    ++Token;
    for (int Depth = 0; (Depth > 0 || Stream.is(Token, tok::less)) &&
                        !Stream[Token].isOneOf(tok::semi, tok::eof);) {
      Depth += Stream.is(Token, tok::less) - Stream.is(Token, tok::greater) -
               2 * Stream.is(Token, tok::greatergreater);
      Token = Stream[Token].isOneOf(tok::l_paren, tok::l_brace)
                  ? Stream.brackets(Token).End
                  : Token + 1;
    }
  } while (Stream.is(Token, tok::coloncolon));
  return Token;
}

namespace {

/// The explicit instantiations that no implicit one can stand for.
struct Needed {
  Needed(ASTContext &Context, const Tokens &Stream) {
    for (const WrittenCoroutine &Written : discoverCoroutines(Context))
      for (const FunctionDecl *F : Written.Instantiations) {
        if (!F->isReferenced())
          Unused.insert(Stream.at(F->getPointOfInstantiation()));
        if (const auto *Class = dyn_cast<CXXRecordDecl>(F->getParent());
            Class && !F->getPrimaryTemplate() &&
            Class->getTemplateSpecializationKind() ==
                TSK_ExplicitInstantiationDeclaration)
          OfExternClass.insert(nameOf(*F));
      }
  }

  /// A token in each of those that nothing else in the unit makes.
  std::set<unsigned> Unused;
  llvm::StringSet<> OfExternClass;
};

} // namespace

void rewriteInstantiations(ArrayRef<const FunctionDecl *> Values,
                           ASTContext &Context, Program &Into) {
  const Tokens &Stream = *Into.Stream;
  auto Mentions = [&](TokenRange Range, const llvm::StringSet<> &Words) {
    return llvm::any_of(llvm::seq(Range.Begin, Range.End), [&](auto Token) {
      return Words.contains(Stream.word(Token));
    });
  };
  const llvm::StringSet<> Own = {"Machine", "Sequence"};
  llvm::StringSet<> Templates, Types = Own;
  for (const FunctionDecl *Each : Values) {
    if (Each->isTemplated())
      Templates.insert(nameOf(*Each));
    TokenRange Alias =
        Stream.of(Each->getFunctionTypeLoc().getReturnLoc().getSourceRange());
    if (!Mentions(Alias, Own))
      for (unsigned Token : llvm::seq(Alias.Begin, Alias.End))
        if (Stream.is(Token, tok::identifier))
          Types.insert(Stream.word(Token));
  }

  std::optional<Needed> Kept;
  for (unsigned Token = 1; !Templates.empty() && Token + 1 < Stream.size();
       ++Token) {
    if (!Stream.is(Token, tok::kw_template) ||
        Stream[Token - 1].isOneOf(tok::period, tok::arrow, tok::coloncolon) ||
        Stream.is(Token + 1, tok::less))
      continue;
    TokenRange Type{Token + 1, endOfName(Token + 1, Stream)};
    TokenRange Name{Type.End, Type.End};
    while (!Stream[Name.End].isOneOf(tok::semi, tok::arrow, tok::eof))
      Name.End = Stream.is(Name.End, tok::l_paren)
                     ? Stream.brackets(Name.End).End
                     : Name.End + 1;
    if (Stream.is(Name.End, tok::arrow))
      Type = {Name.End + 1, endOfName(Name.End + 1, Stream)};
    if (!Mentions(Type, Types) || !Mentions(Name, Templates))
      continue;
    if (!Kept)
      Kept.emplace(Context, Stream);
    bool IsExtern = Stream.is(Token - 1, tok::kw_extern);
    TokenRange Whole{Token - IsExtern, Name.End};
    while (!Stream[Whole.End++].isOneOf(tok::semi, tok::eof)) {
    }
    if (!IsExtern && (Mentions(Name, Kept->OfExternClass) ||
                      Kept->Unused.lower_bound(Whole.Begin) !=
                          Kept->Unused.lower_bound(Whole.End)))
      Into.Rewrites.push_back({Type, form::Auto()});
    else
      Into.Rewrites.push_back({Whole, Code()});
  }
}

} // namespace movenext
