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

ValueNumbers::ValueNumbers(Sema &S, std::vector<Token> &Tokens,
                           std::vector<ValueInstantiation> &Instantiations)
    : S(S), Instantiations(Instantiations) {
  if (!S.getPreprocessor().isMacroDefined("MN_MACHINE_H"))
    return;
  bool IsExplicit = false;
  for (size_t Name = 1; Name + 2 < Tokens.size(); ++Name) {
    if (Tokens[Name].is(tok::kw_template))
      IsExplicit =
          Tokens[Name + 1].is(tok::less) && Tokens[Name + 2].is(tok::greater);
    IsExplicit |=
        Tokens[Name].is(tok::kw_friend) && Tokens[Name - 1].isNot(tok::greater);
    IsExplicit &= !Tokens[Name].isOneOf(tok::semi, tok::l_brace);
    if (Tokens[Name].is(tok::identifier) &&
        Tokens[Name + 1].isOneOf(tok::less, tok::l_paren) &&
        !S.getSourceManager().isInSystemHeader(Tokens[Name].getLocation()) &&
        (IsExplicit || isUncalled(ArrayRef(Tokens).drop_front(Name + 1))))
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
  markInstantiations(Tokens);
}

/// The length of the explicit instantiation of a function with which `Rest`
/// begins, or 0.
static size_t instantiationIn(ArrayRef<Token> Rest) {
  size_t At = Rest[0].is(tok::kw_extern);
  if (Rest.size() < 4 || Rest[At].isNot(tok::kw_template) ||
      Rest[At + 1].isOneOf(tok::less, tok::kw_struct, tok::kw_class))
    return 0;
  while (At + 1 < Rest.size() && Rest[At].isNot(tok::semi))
    ++At;
  return Rest[At].is(tok::semi) ? At + 1 : 0;
}

// template R f(int);
// struct mark_1 {}; template R f(int); struct mark_2 {};
void ValueNumbers::markInstantiations(std::vector<Token> &Tokens) {
  Preprocessor &PP = S.getPreprocessor();
  std::vector<Token> Marked;
  auto Mark = [&](Token Tok, Names Instantiated) {
    IdentifierInfo *Name =
        PP.getIdentifierInfo("__movenext_mark_" + std::to_string(Marks.size()));
    Marks[Name] = std::move(Instantiated);
    for (tok::TokenKind Kind : {tok::kw_struct, tok::identifier, tok::l_brace,
                                tok::r_brace, tok::semi}) {
      Tok.setKind(Kind);
      Tok.setIdentifierInfo(Kind == tok::identifier ? Name
                            : Kind == tok::kw_struct
                                ? PP.getIdentifierInfo("struct")
                                : nullptr);
      Marked.push_back(Tok);
    }
  };
  for (ArrayRef<Token> Rest = Tokens; !Rest.empty();) {
    size_t Length =
        !Marked.empty() &&
                Marked.back().isOneOf(tok::semi, tok::l_brace, tok::r_brace)
            ? instantiationIn(Rest)
            : 0;
    if (!Length ||
        S.getSourceManager().isInSystemHeader(Rest[0].getLocation())) {
      Marked.push_back(Rest[0]);
      Rest = Rest.drop_front();
      continue;
    }
    // An operator has no identifier.
    Names Instantiated = {nullptr};
    for (size_t At = 0; At + 1 < Length; ++At)
      if (Rest[At].is(tok::identifier) &&
          Rest[At + 1].isOneOf(tok::less, tok::l_paren))
        Instantiated.insert(Rest[At].getIdentifierInfo());
    Mark(Rest[0], std::move(Instantiated));
    llvm::append_range(Marked, Rest.take_front(Length));
    Mark(Rest[Length - 1], {});
    Rest = Rest.drop_front(Length);
  }
  Tokens = std::move(Marked);
}

/// The AST does not say which function a statement has instantiated. It is the
/// one that has changed its kind between the two marks.
void ValueNumbers::passMark(Names Instantiated, SourceLocation Mark) {
  ASTContext &Context = S.getASTContext();
  for (const IdentifierInfo *Name : Hidden)
    for (const Instance &Each : ByName[Name]) {
      Context.adjustDeducedFunctionResultType(Each.Function, Each.Own);
      TemplateSpecializationKind Kind =
          Each.Function->getTemplateSpecializationKind();
      if (Kind != Each.Kind && (Kind == TSK_ExplicitInstantiationDeclaration ||
                                Kind == TSK_ExplicitInstantiationDefinition))
        Instantiations.push_back({{LastMark, Mark}, Each.Function});
    }
  Hidden = std::move(Instantiated);
  LastMark = Mark;
  for (const IdentifierInfo *Name : Hidden)
    for (Instance &Each : ByName[Name]) {
      Context.adjustDeducedFunctionResultType(Each.Function, Each.Written);
      Each.Kind = Each.Function->getTemplateSpecializationKind();
    }
}

void ValueNumbers::beforeBody(FunctionDecl &F) {
  if (F.getTemplatedKind() != FunctionDecl::TK_NonTemplate)
    return;
  // An operator that is defined in its class cannot be declared again.
  if (F.getIdentifier() ? Declared.lookup(F.getIdentifier()) == F.getLocation()
                        : isa<CXXMethodDecl>(F) && !isa<CXXConversionDecl>(F))
    if (QualType Own = numbered(F); !Own.isNull())
      S.getASTContext().adjustDeducedFunctionResultType(&F, Own);
}

void ValueNumbers::afterSpecializing(FunctionDecl &F) {
  QualType Written = F.getReturnType();
  QualType Own = isa<CXXConversionDecl>(F) ? QualType() : numbered(F);
  if (Own.isNull())
    return;
  if (Specialized.contains(F.getIdentifier()))
    Own = Written;
  bool IsInstance = F.getTemplatedKind() != FunctionDecl::TK_NonTemplate;
  if (IsInstance)
    ByName[F.getIdentifier()].push_back({&F, Written, Own});
  if (Own != Written && !(IsInstance && Hidden.contains(F.getIdentifier())))
    S.getASTContext().adjustDeducedFunctionResultType(&F, Own);
}

void ValueNumbers::afterDefining(const CXXRecordDecl &Class) {
  if (auto Mark = Marks.find(Class.getIdentifier()); Mark != Marks.end())
    passMark(Mark->second, Class.getLocation());
  for (CXXMethodDecl *Each : Class.methods())
    if (Class.isLambda() ? Each == Class.getLambdaCallOperator()
                         : bool(Each->getInstantiatedFromMemberFunction()))
      afterSpecializing(*Each);
}

QualType ValueNumbers::numbered(const FunctionDecl &F) {
  if (Declared.empty() || !namesValue(F.getReturnType()) || F.isTemplated() ||
      F.getReturnType()->isDependentType())
    return {};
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
  return specialize(S, *Plain->getSpecializedTemplate(), Arguments);
}

static void findUnread(Decl *D, llvm::DenseSet<const Decl *> &Seen,
                       SmallVectorImpl<FunctionDecl *> &Into) {
  if (!Seen.insert(D).second || D->isInStdNamespace() || isInRuntime(*D))
    return;
  if (auto *F = dyn_cast<FunctionDecl>(D); F && F->isReferenced() &&
                                           !F->isDefined() &&
                                           isValue(F->getReturnType())) {
    // `extern template` does not keep a result from being deduced.
    if (F->getTemplateSpecializationKind() ==
        TSK_ExplicitInstantiationDeclaration)
      F->setTemplateSpecializationKind(TSK_ImplicitInstantiation);
    if (F->isImplicitlyInstantiable())
      Into.push_back(F);
  }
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
      if (Tried.insert(Each).second &&
          !S.getDiagnostics().hasFatalErrorOccurred())
        S.InstantiateFunctionDefinition(Each->getLocation(), Each,
                                        /*Recursive=*/true);
  }
}

} // namespace movenext
