//===- ForeignCode.cpp - Errors that need not stop lowering ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ForeignCode.h"
#include "SemaHooks.h"
#include "movenext/Frontend/Values.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Scope.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace movenext {

/// The function around `In`, if its body cannot affect a type or a constant.
static const FunctionDecl *sealedFunction(const DeclContext *In) {
  const FunctionDecl *Outermost = nullptr;
  for (; In; In = In->getLexicalParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(In))
      Outermost = Function;
  // A lambda has no type until its parameters have been read.
  if (!Outermost || Outermost->getType().isNull() || Outermost->isConstexpr() ||
      Outermost->getDeclaredReturnType()->getContainedDeducedType())
    return nullptr;
  return Outermost;
}

const FunctionDecl *ForeignCode::confine(const Diagnostic &Error) const {
  SourceLocation Loc = Error.getLocation();
  const FunctionDecl *Outermost = sealedFunction(S.CurContext);
  if (Loc.isInvalid() || !Outermost)
    return nullptr;

  // In an instantiation, the fault is more likely in the user's arguments.
  const SourceManager &SM = S.getSourceManager();
  bool IsLibrarys = SM.isInSystemHeader(Outermost->getLocation()) &&
                    !S.inTemplateInstantiation();
  StringRef Text = SM.getCharacterData(SM.getSpellingLoc(Loc));
  return IsLibrarys || Text.starts_with("__builtin_") ? Outermost : nullptr;
}

const FunctionDecl *ForeignCode::confineGuess(const Diagnostic &Error) const {
  if (Error.getLocation().isInvalid() || !declaresValues(S.getASTContext()))
    return nullptr;
  // A coroutine may come to use the result of a generic lambda.
  for (DeclContext *In = S.CurContext; In; In = In->getLexicalParent())
    if (isGenericLambdaCallOperatorSpecialization(In))
      return nullptr;
  // Sema checks a class template's constraints in that template's scope.
  if (Scope *Body = S.getCurScope() ? S.getCurScope()->getFnParent() : nullptr;
      Body && S.CurContext->isFileContext() && S.CodeSynthesisContexts.empty())
    return sealedFunction(Body->getEntity());
  return sealedFunction(S.CurContext);
}

/// Whether a machine's size or traits may have chosen a type in `Message`.
static bool namesChosenType(const Diagnostic &Message) {
  auto IsChosen = [](QualType T) {
    return StringRef(T.getAsString()).contains("sizeof") ||
           (involvesValue(T) && !T->isPointerType() &&
            !isPartOfValue(T.getNonReferenceType()->getAsCXXRecordDecl()) &&
            !T.getNonReferenceType()->isFunctionType());
  };
  for (unsigned I = 0; I < Message.getNumArgs(); ++I) {
    DiagnosticsEngine::ArgumentKind Kind = Message.getArgKind(I);
    if (Kind != DiagnosticsEngine::ak_qualtype &&
        Kind != DiagnosticsEngine::ak_declcontext)
      continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): how Clang stores it.
    auto *Raw = reinterpret_cast<void *>(Message.getRawArg(I));
    if (Kind == DiagnosticsEngine::ak_qualtype) {
      if (QualType T = QualType::getFromOpaquePtr(Raw);
          !T.isNull() && IsChosen(T))
        return true;
    } else if (const auto *Class =
                   dyn_cast<CXXRecordDecl>(static_cast<DeclContext *>(Raw));
               Class && involvesValue(Class) && !isPartOfValue(Class)) {
      return true;
    }
  }
  return false;
}

bool ForeignCode::mayComeFromGuess(const Diagnostic &Message) const {
  if (!declaresValues(S.getASTContext()))
    return false;
  return namesChosenType(Message) ||
         llvm::is_contained<unsigned>(
             {diag::err_bit_cast_non_trivially_copyable,
              diag::err_bit_cast_type_size_mismatch,
              diag::err_ovl_ambiguous_call, diag::err_ovl_ambiguous_init,
              diag::err_ovl_ambiguous_member_call, diag::err_ovl_deleted_call,
              diag::err_ovl_deleted_init,
              diag::err_placeholder_constraints_not_satisfied,
              diag::err_reference_to_function_with_unsatisfied_constraints,
              diag::err_static_assert_failed,
              diag::err_static_assert_requirement_failed,
              diag::err_template_arg_list_constraints_not_satisfied,
              diag::err_typename_nested_not_found_enable_if,
              diag::err_typename_nested_not_found_requirement,
              diag::note_ovl_candidate_constraints_not_satisfied,
              diag::note_ovl_candidate_disabled_by_enable_if,
              diag::note_ovl_candidate_disabled_by_requirement,
              diag::note_ovl_candidate_substitution_failure,
              diag::note_ovl_candidate_unsatisfied_constraints},
             Message.getID());
}

void ForeignCode::leaveGuesses() const {
  noteUnfollowedCode(S.getASTContext());
}

void ForeignCode::stopIfAstray(const Diagnostic &Error) const {
  SourceLocation Loc = Error.getLocation();
  if (S.inTemplateInstantiation() && Loc.isValid() &&
      !S.getSourceManager().isInMainFile(Loc))
    const_cast<LangOptions &>(S.getLangOpts()).InstantiationDepth = 0;
}

bool ForeignCode::hasStopped() const {
  return S.getLangOpts().InstantiationDepth == 0;
}

void ForeignCode::findCoroutines(ArrayRef<Token> Tokens) {
  for (const Token &Tok : Tokens)
    if (Tok.isOneOf(tok::kw_co_await, tok::kw_co_yield, tok::kw_co_return) ||
        (Tok.is(tok::identifier) &&
         Tok.getIdentifierInfo()->getName() == BeginCoroutineHook))
      Keywords.push_back(Tok.getLocation());
}

bool ForeignCode::hasCoroutine(const FunctionDecl &Function,
                               SourceLocation From) const {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  const Stmt *Body = (Pattern ? *Pattern : Function).getBody();
  if (!Body || Function.isInvalidDecl())
    return true;
  const SourceManager &SM = S.getSourceManager();
  CharSourceRange Range = SM.getExpansionRange(Body->getSourceRange());
  auto Holds = [&](CharSourceRange Whole, SourceLocation Keyword) {
    return SM.isPointWithin(SM.getExpansionLoc(Keyword), Whole.getBegin(),
                            Whole.getEnd());
  };
  SmallVector<CharSourceRange> Earlier;
  for (const Decl *Each : (Pattern ? *Pattern : Function).decls())
    if (const auto *Closure = dyn_cast<CXXRecordDecl>(Each);
        From.isValid() && Closure && Closure->isLambda() &&
        Closure->getLambdaCallOperator()->getBody())
      if (CharSourceRange Own = SM.getExpansionRange(
              Closure->getLambdaCallOperator()->getBody()->getSourceRange());
          SM.isBeforeInTranslationUnit(Own.getEnd(), SM.getExpansionLoc(From)))
        Earlier.push_back(Own);
  return llvm::any_of(Keywords, [&](SourceLocation Keyword) {
    return Holds(Range, Keyword) && llvm::none_of(Earlier, [&](auto Own) {
             return Holds(Own, Keyword);
           });
  });
}

} // namespace movenext
