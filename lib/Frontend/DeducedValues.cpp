//===- DeducedValues.cpp - What auto would do for a machine ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeducedValues.h"
#include "SemaHooks.h"
#include "movenext/Frontend/Values.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace movenext {

/// Whether `Rest`, which follows a name, is a list of template arguments with
/// no call after it.
static bool isUncalled(ArrayRef<Token> Rest) {
  int Depth = 0;
  for (; Rest.size() > 1 && Rest[0].isNot(tok::semi);
       Rest = Rest.drop_front()) {
    Depth += Rest[0].is(tok::less)             ? 1
             : Rest[0].is(tok::greater)        ? -1
             : Rest[0].is(tok::greatergreater) ? -2
                                               : 0;
    if (Depth <= 0)
      return Rest[0].isOneOf(tok::greater, tok::greatergreater) &&
             Rest[1].isOneOf(tok::semi, tok::comma, tok::r_paren, tok::r_brace);
  }
  return false;
}

ValueNumbers::ValueNumbers(Sema &S, ArrayRef<Token> Tokens) : S(S) {
  if (!S.getPreprocessor().isMacroDefined("MN_MACHINE_H"))
    return;
  bool IsExplicit = false;
  for (size_t Name = 1; Name + 2 < Tokens.size(); ++Name) {
    if (Tokens[Name].is(tok::kw_template))
      IsExplicit = Tokens[Name + 1].is(tok::less)
                       ? Tokens[Name + 2].is(tok::greater)
                       : Tokens[Name - 1].isOneOf(tok::semi, tok::r_brace,
                                                  tok::l_brace, tok::kw_extern);
    IsExplicit |=
        Tokens[Name].is(tok::kw_friend) && Tokens[Name - 1].isNot(tok::greater);
    IsExplicit &= !Tokens[Name].isOneOf(tok::semi, tok::l_brace);
    if (Tokens[Name].is(tok::identifier) &&
        Tokens[Name + 1].isOneOf(tok::less, tok::l_paren) &&
        !S.getSourceManager().isInSystemHeader(Tokens[Name].getLocation()) &&
        (IsExplicit || isUncalled(Tokens.drop_front(Name + 1))))
      Specialized.insert(Tokens[Name].getIdentifierInfo());
    if (Tokens[Name].isNot(tok::identifier) ||
        Tokens[Name + 1].isNot(tok::l_paren))
      continue;
    size_t Before = Name - 1;
    while (Before > 1 && Tokens[Before].is(tok::coloncolon))
      Before -= 1 + Tokens[Before - 1].is(tok::identifier);
    if (Tokens[Before].isOneOf(tok::identifier, tok::greater,
                               tok::greatergreater, tok::kw_auto))
      Declared[Tokens[Name].getIdentifierInfo()] = Tokens[Name].getLocation();
  }
}

void ValueNumbers::beforeBody(FunctionDecl &F) {
  if (F.getTemplatedKind() != FunctionDecl::TK_NonTemplate)
    return;
  // An operator that is defined in its class cannot be declared again.
  if (F.getIdentifier() ? Declared.lookup(F.getIdentifier()) == F.getLocation()
                        : isa<CXXMethodDecl>(F) && !isa<CXXConversionDecl>(F))
    number(F);
}

void ValueNumbers::afterSpecializing(FunctionDecl &F) {
  if (!Specialized.contains(F.getIdentifier()) && !isa<CXXConversionDecl>(F))
    number(F);
}

void ValueNumbers::afterDefining(const CXXRecordDecl &Class) {
  for (CXXMethodDecl *Each : Class.methods())
    if (Class.isLambda() ? Each == Class.getLambdaCallOperator()
                         : bool(Each->getInstantiatedFromMemberFunction()))
      afterSpecializing(*Each);
}

void ValueNumbers::number(FunctionDecl &F) {
  if (Declared.empty() || !namesValue(F.getReturnType()) || F.isTemplated() ||
      F.getReturnType()->isDependentType())
    return;
  ASTContext &Context = S.getASTContext();
  const auto *Plain = cast<ClassTemplateSpecializationDecl>(
      F.getReturnType()->getAsCXXRecordDecl());
  SourceLocation Loc = F.getLocation();
  TemplateArgumentListInfo Arguments(Loc, Loc);
  for (const TemplateArgument &Each :
       {Plain->getTemplateArgs()[0],
        TemplateArgument(Context, Context.MakeIntValue(++Count, Context.IntTy),
                         Context.IntTy)})
    Arguments.addArgument(S.getTrivialTemplateArgumentLoc(Each, {}, Loc));
  QualType Own = specialize(S, *Plain->getSpecializedTemplate(), Arguments);
  if (!Own.isNull())
    Context.adjustDeducedFunctionResultType(&F, Own);
}

static void findUnread(Decl *D, llvm::DenseSet<const Decl *> &Seen,
                       SmallVectorImpl<FunctionDecl *> &Into) {
  if (!Seen.insert(D).second || D->isInStdNamespace() || isInRuntime(*D))
    return;
  if (auto *F = dyn_cast<FunctionDecl>(D);
      F && F->isReferenced() && !F->isDefined() &&
      F->isImplicitlyInstantiable() && isValue(F->getReturnType()))
    Into.push_back(F);
  if (auto *Template = dyn_cast<FunctionTemplateDecl>(D))
    for (Decl *Each : Template->specializations())
      findUnread(Each, Seen, Into);
  if (auto *Template = dyn_cast<ClassTemplateDecl>(D))
    for (Decl *Each : Template->specializations())
      findUnread(Each, Seen, Into);
  if (auto *Context = dyn_cast<DeclContext>(D))
    for (Decl *Each : Context->decls())
      findUnread(Each, Seen, Into);
}

void instantiateValues(Sema &S) {
  if (!declaresValues(S.getASTContext()))
    return;
  llvm::DenseSet<const Decl *> Tried;
  for (size_t Before = ~size_t(); Before != Tried.size();) {
    Before = Tried.size();
    S.PerformPendingInstantiations();
    llvm::DenseSet<const Decl *> Seen;
    SmallVector<FunctionDecl *> Unread;
    findUnread(S.getASTContext().getTranslationUnitDecl(), Seen, Unread);
    for (FunctionDecl *Each : Unread)
      if (Tried.insert(Each).second && !S.getDiagnostics().hasErrorOccurred())
        S.InstantiateFunctionDefinition(Each->getLocation(), Each,
                                        /*Recursive=*/true);
  }
}

} // namespace movenext
