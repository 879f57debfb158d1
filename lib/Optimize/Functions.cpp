//===- Functions.cpp - What a function lets the optimiser do --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Functions.h"
#include "movenext/Analysis/Heads.h"
#include "movenext/Analysis/Tokens.h"
#include "movenext/Frontend/CompilerProfile.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Plan/Plan.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Token.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace movenext {

Interposable interposableSymbols(const CompilerProfile &Compiler,
                                 ArrayRef<std::string> Flags) {
  // Clang, by default, allows it wherever it happens not to inline the call.
  bool Allowed = true, Exported = true;
  for (StringRef Flag : Flags) {
    if (Flag.consume_front("-fvisibility="))
      Exported = Flag == "default";
    else if (Flag == "-fsemantic-interposition")
      Allowed = true;
    else if (Flag == "-fno-semantic-interposition")
      Allowed = false;
  }
  if (!Allowed || !Compiler.defines("__ELF__") ||
      !Compiler.defines("__PIC__") || Compiler.defines("__PIE__"))
    return Interposable::None;
  return Exported ? Interposable::AllButHidden : Interposable::MarkedVisible;
}

bool linksAcrossTargets(const CompilerProfile &Compiler,
                        ArrayRef<std::string> Flags) {
  auto Has = [&](StringRef Start) {
    return llvm::any_of(
        Flags, [&](StringRef Flag) { return Flag.starts_with(Start); });
  };
  return !Compiler.defines("__clang__") && Has("-flto") && Has("-m");
}

bool mayBeReplaced(const FunctionDecl &F, Interposable Symbols) {
  const FunctionDecl &Latest = *F.getMostRecentDecl();
  if (Latest.isWeak())
    return true;
  // All the definitions of an inline function or a template mean the same.
  if (Symbols == Interposable::None || !F.isExternallyVisible() ||
      Latest.isInlined() || F.isTemplateInstantiation())
    return false;
  LinkageInfo Linkage = Latest.getLinkageAndVisibility();
  return Linkage.getVisibility() == DefaultVisibility &&
         (Symbols == Interposable::AllButHidden ||
          Linkage.isVisibilityExplicit());
}

bool isOrdinary(const FunctionDecl &F) {
  return llvm::all_of(F.getMostRecentDecl()->attrs(), [](const Attr *Each) {
    return Each->isImplicit() ||
           isa<WarnUnusedResultAttr, UnusedAttr, VisibilityAttr, OverrideAttr,
               FinalAttr, HotAttr, DeprecatedAttr>(Each);
  });
}

/// Whether a declaration has an attribute of which the AST has no record, such
/// as GCC's `optimize`, or a `target` that Clang does not know.
static bool hasUnknownAttribute(const FunctionDecl &F, const Tokens &Stream) {
  auto IsKnown = [&](TokenRange Item) {
    auto IsHere = [&](const Attr *Each) {
      return Item.contains(Stream.at(Each->getRange().getBegin()));
    };
    // GCC alone has these, and they do not change how the body is compiled.
    static constexpr StringRef Harmless[] = {
        "noipa", "noclone", "no_icf", "no_reorder", "externally_visible"};
    return Item.empty() ||
           llvm::is_contained(Harmless, Stream.word(Item.End - 1).trim('_')) ||
           llvm::any_of(F.attrs(), IsHere) ||
           llvm::any_of(F.parameters(), [&](const ParmVarDecl *Each) {
             return llvm::any_of(Each->attrs(), IsHere);
           });
  };
  TokenRange Head = headOf(F, Stream);
  for (unsigned Token = Head.Begin; Token < Head.End; ++Token) {
    bool IsGNU = Stream.is(Token, tok::kw___attribute);
    if (!IsGNU && !(Stream.is(Token, tok::l_square) &&
                    Stream.is(Token + 1, tok::l_square)))
      continue;
    TokenRange List = Stream.brackets(Token + (IsGNU ? 2 : 1));
    unsigned Item = List.Begin + 1;
    for (Token = Item; Token < List.End; ++Token)
      if (Stream.is(Token, tok::l_paren))
        Token = Stream.brackets(Token).End - 1;
      else if ((Stream.is(Token, tok::comma) || Token + 1 == List.End) &&
               !IsKnown({std::exchange(Item, Token + 1), Token}))
        return true;
  }
  return false;
}

/// Clang skips GCC's pragmas for options, so the AST has no trace of them.
static bool isUnderOptionPragma(SourceLocation Loc, const ParsedUnit &Unit) {
  const SourceManager &SM = Unit.Context.getSourceManager();
  SmallVector<bool> Changed = {false};
  for (const Pragma &Each : Unit.Pragmas) {
    auto [Vendor, Rest] = llvm::getToken(Each.Text);
    StringRef Name = llvm::getToken(Rest, " \t(/\"").first;
    if (Vendor != "GCC" || Name == "diagnostic")
      continue;
    if (SM.isBeforeInTranslationUnit(Loc, Each.Loc))
      break;
    if (Name == "push_options")
      Changed.push_back(Changed.back());
    else if (Name == "pop_options" && Changed.size() > 1)
      Changed.pop_back();
    else if (Name == "target" || Name == "optimize" || Name == "reset_options")
      Changed.back() = Name != "reset_options";
  }
  return Changed.back();
}

bool isCompiledAsUsual(const FunctionDecl &F, const ParsedUnit &Unit,
                       const Tokens &Stream) {
  auto IsSpecial = [&](const FunctionDecl *Declared) {
    return llvm::any_of(Declared->attrs(),
                        llvm::IsaPred<TargetAttr, TargetClonesAttr,
                                      TargetVersionAttr, CPUSpecificAttr,
                                      NoSanitizeAttr, OptimizeNoneAttr>) ||
           hasUnknownAttribute(*Declared, Stream) ||
           isUnderOptionPragma(Declared->getLocation(), Unit);
  };
  for (const DeclContext *Scope = &F; Scope; Scope = Scope->getParent())
    if (const auto *Around = dyn_cast<FunctionDecl>(Scope);
        Around && llvm::any_of(Around->redecls(), IsSpecial))
      return false;
  return true;
}

static bool declares(const Stmt *S,
                     llvm::function_ref<bool(const Decl *)> Test) {
  const auto *Declarations = dyn_cast<DeclStmt>(S);
  return Declarations && llvm::any_of(Declarations->decls(), Test);
}

bool callsAlloca(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  return Call && llvm::is_contained<std::initializer_list<unsigned>>(
                     {Builtin::BIalloca, Builtin::BI__builtin_alloca,
                      Builtin::BI__builtin_alloca_with_align},
                     Call->getBuiltinCallee());
}

bool resistsInlining(const FunctionDecl &F) {
  return findPart(ownBody(F), [](const Stmt *S) {
    if (const auto *Call = dyn_cast<CallExpr>(S);
        Call && Call->getDirectCallee())
      return callsAlloca(S) ||
             Call->getDirectCallee()->hasAttr<ReturnsTwiceAttr>() ||
             llvm::is_contained<std::initializer_list<unsigned>>(
                 {Builtin::BI__builtin_setjmp, Builtin::BI__builtin_longjmp,
                  Builtin::BI__builtin_va_copy, Builtin::BI__builtin_va_end},
                 Call->getBuiltinCallee());
    return isa<IndirectGotoStmt, AddrLabelExpr>(S) ||
           declares(S, llvm::IsaPred<LabelDecl>);
  });
}

bool hasDelicatePragma(const FunctionDecl &F, const ParsedUnit &Unit) {
  const SourceManager &SM = Unit.Context.getSourceManager();
  auto From = [&](SourceLocation Loc) {
    return llvm::partition_point(Unit.Pragmas, [&](const Pragma &Each) {
      return SM.isBeforeInTranslationUnit(Each.Loc, Loc);
    });
  };
  const Stmt *Body = ownBody(F);
  return std::any_of(From(Body->getBeginLoc()), From(Body->getEndLoc()),
                     [](const Pragma &Each) {
                       auto [Vendor, Rest] = llvm::getToken(Each.Text);
                       return Vendor != "GCC" &&
                              llvm::getToken(Rest).first != "diagnostic";
                     });
}

} // namespace movenext
