//===- StandardHandlers.cpp - An await in a handler, in C++20 -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A standard coroutine cannot await in a handler, so the handler only keeps
/// the exception, and its block follows the try statement:
///
///     try { f(); }                    { mn::Caught<const E&> caught;
///     catch (const E& e) {            try { f(); }
///       await(g(e));                  catch (const E& e) { caught.keep(e); }
///       throw;                        if (caught) {
///     }                                 const E& e = caught.get();
///                                       co_await g(e);
///                                       caught.rethrow();
///                                     } }
///
/// No exception is being handled there. So the block must be known to call
/// nothing that would notice.
///
//===----------------------------------------------------------------------===//

#include "Standard.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace movenext::standard {
namespace {

bool isRethrow(const Stmt *S) {
  return isa<CXXThrowExpr>(S) && !cast<CXXThrowExpr>(S)->getSubExpr();
}

bool isStd(const NamedDecl *D, StringRef Name) {
  return D && D->isInStdNamespace() && D->getIdentifier() &&
         D->getName() == Name;
}

bool callsCurrentException(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  return Call && isStd(Call->getDirectCallee(), "current_exception");
}

bool mayReachEnd(const Stmt *S) {
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return Block->body_empty() || mayReachEnd(Block->body_back());
  if (const auto *If = dyn_cast<IfStmt>(S); If && If->getElse())
    return mayReachEnd(If->getThen()) || mayReachEnd(If->getElse());
  if (const auto *E = dyn_cast<Expr>(S))
    return !isa<CXXThrowExpr>(E->IgnoreImplicit());
  return !isa<CoreturnStmt>(S);
}

/// Visits what runs while the same exception is being handled as at `S`.
void forEachOutsideHandlers(const Stmt *S,
                            llvm::function_ref<bool(const Stmt *)> Descend) {
  if (!isa<CXXCatchStmt>(S) && Descend(S))
    for (const Stmt *Part : partsOf(S))
      forEachOutsideHandlers(Part, Descend);
}

/// Follows calls, to find one that may use the exception being handled.
/// Libraries are taken to call no code of the user's but what they are given.
class CallSearch {
public:
  explicit CallSearch(const SourceManager &SM) : SM(SM) {}

  bool mayUseException(const Stmt *S, bool InLibrary) {
    if (isRethrow(S))
      return true;
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(S))
      return inCode(Default->getExpr(), InLibrary);
    if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S))
      return inCode(Default->getExpr(), InLibrary);
    if (const auto *Made = dyn_cast<CXXConstructExpr>(S))
      return inFunction(Made->getConstructor());
    const auto *Call = dyn_cast<CallExpr>(S);
    if (!Call)
      return false;
    const FunctionDecl *Callee = Call->getDirectCallee();
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
    if (!Callee || (Method && Method->isVirtual() && !isLibrarys(*Method)))
      return !InLibrary;
    return (Method && Method->getOverloadedOperator() == OO_Call &&
            isStd(Method->getParent(), "function")) ||
           inFunction(Callee);
  }

private:
  bool isLibrarys(const FunctionDecl &F) const {
    return SM.isInSystemHeader(F.getLocation()) || F.getBuiltinID();
  }

  bool inCode(const Stmt *Code, bool InLibrary) {
    bool Found = false;
    forEachOutsideHandlers(Code, [&](const Stmt *S) {
      Found = Found || mayUseException(S, InLibrary);
      return !Found;
    });
    return Found;
  }

  bool inFunction(const FunctionDecl *F) {
    if (isStd(F, "current_exception") || isStd(F, "throw_with_nested"))
      return true;
    if (!Seen.insert(F->getCanonicalDecl()).second)
      return false;
    const Stmt *Body = ownBody(*F);
    if (!Body)
      return !isLibrarys(*F) && !F->isDefaulted() && !F->isImplicit();
    if (const auto *Made = dyn_cast<CXXConstructorDecl>(F->getDefinition()))
      for (const CXXCtorInitializer *Each : Made->inits())
        if (inCode(Each->getInit(), isLibrarys(*F)))
          return true;
    return inCode(Body, isLibrarys(*F));
  }

  const SourceManager &SM;
  llvm::DenseSet<const FunctionDecl *> Seen;
};

class Mover {
public:
  Mover(const Function &F, Changes &Out)
      : F(F), Out(Out), Stream(Out.Stream),
        Identifiers(
            Stream.namesIn(Stream.of(F.Versions.front()->getSourceRange()))) {}

  void move(const CXXTryStmt &Try) {
    TokenRange Whole = Stream.of(&Try);
    Code Holders, Moved;
    std::optional<Parts> Last;
    bool GoesOn = mayReachEnd(Try.getTryBlock());
    Code Kept = TokenRange{Whole.Begin, Stream.of(Try.getTryBlock()).End};
    for (unsigned I = 0; I < Try.getNumHandlers(); ++I) {
      const CXXCatchStmt &Handler = *Try.getHandler(I);
      TokenRange Range = Stream.of(&Handler);
      Kept += Code::gap(Range.Begin);
      if (!suspends(&Handler)) {
        GoesOn |= mayReachEnd(Handler.getHandlerBlock());
        Kept += Range;
        continue;
      }
      check(Handler);
      Parts Made = split(Handler);
      Holders += Made.Holder;
      Kept += Made.Handler;
      if (Last) {
        Moved += "\nif (" + Last->Name + ") " + Last->Block;
        GoesOn |= Last->GoesOn;
      }
      Last = std::move(Made);
    }
    if (!Last)
      return;
    // A test that cannot fail would earn a warning of a missing return.
    Moved += (GoesOn ? "\nif (" + Last->Name + ") " : "\n") + Last->Block;
    Out.rewrite(Whole, "{" + Holders + "\n" + Kept + Moved + " }");
    Out.include("mn/standard/caught.h", Whole.Begin);
  }

private:
  struct Parts {
    std::string Name;
    Code Holder, Handler, Block;
    bool GoesOn;
  };

  Parts split(const CXXCatchStmt &Handler) {
    std::string Holder = Identifiers.fresh("caught");
    TokenRange Head = Stream.brackets(Stream.of(&Handler).Begin + 1).inner();
    TokenRange Block = Stream.of(Handler.getHandlerBlock());
    bool OwnLine = Stream[Block.Begin + 1].isAtStartOfLine();
    const char *Inside = OwnLine ? "\n  " : " ";
    Code Type, Caught = Head, Name, Declaration;
    const VarDecl *Variable = Handler.getExceptionDecl();
    bool IsCopy = Variable && Variable->getType()->isRecordType();
    if (Variable && Variable->getIdentifier() &&
        (Variable->isReferenced() || IsCopy)) {
      TokenRange Word = TokenRange::at(Stream.at(Variable->getLocation()));
      Name = Variable->getName();
      // The copy is made once, where the block begins.
      Type = Code(TokenRange{Head.Begin, Word.Begin}) + (IsCopy ? "&" : "") +
             TokenRange{Word.End, Head.End};
      if (IsCopy)
        Caught = Type + " " + Name;
      Declaration = Inside + Code(Head) + " = " + Holder + ".get();";
    }

    forEachOutsideHandlers(Handler.getHandlerBlock(), [&](const Stmt *S) {
      if (isRethrow(S))
        Out.rewrite(Stream.of(S), Holder + ".rethrow()");
      else if (callsCurrentException(S))
        Out.rewrite(Stream.of(S), Holder + ".exception()");
      return true;
    });
    return {Holder, " mn::Caught<" + Type + "> " + Holder + ";",
            "catch (" + Caught + ") {" + Inside + Holder + ".keep(" + Name +
                (OwnLine ? ");\n}" : "); }"),
            "{" + Declaration + Code::gap(Block.Begin + 1) +
                TokenRange{Block.Begin + 1, Block.End},
            mayReachEnd(Handler.getHandlerBlock())};
  }

  /// Only a template's instantiations say what it calls.
  void check(const CXXCatchStmt &Written) {
    CallSearch Search(Out.Unit.Context.getSourceManager());
    const Stmt *Culprit = nullptr;
    for (const FunctionDecl *Each :
         F.Versions.drop_front(F.Versions.size() > 1))
      if (const Stmt *Same = findPart(ownBody(*Each), [&](const Stmt *S) {
            return isa<CXXCatchStmt>(S) &&
                   S->getBeginLoc() == Written.getBeginLoc();
          }))
        forEachOutsideHandlers(
            cast<CXXCatchStmt>(Same)->getHandlerBlock(), [&](const Stmt *S) {
              if (!Culprit && !isRethrow(S) && !callsCurrentException(S) &&
                  Search.mayUseException(S, /*InLibrary=*/false))
                Culprit = S;
              return !Culprit;
            });
    if (!Culprit)
      return;
    DiagnosticsEngine &Diags = Out.Unit.Context.getDiagnostics();
    Diags.Report(findPart(&Written, isSuspension)->getBeginLoc(),
                 Diags.getCustomDiagID(
                     DiagnosticsEngine::Error,
                     "a standard coroutine cannot await in a handler; keep "
                     "'std::current_exception()' and await after the 'try'"));
    Diags.Report(Culprit->getBeginLoc(),
                 Diags.getCustomDiagID(
                     DiagnosticsEngine::Note,
                     "the handler was not moved for you, since this call may "
                     "use the exception that is being handled"))
        << Culprit->getSourceRange();
  }

  const Function &F;
  Changes &Out;
  const Tokens &Stream;
  Names Identifiers;
};

} // namespace

void moveHandlers(const Function &F, Changes &Out) {
  Mover Handlers(F, Out);
  forEachPart(F.Body, [&](const Stmt *S) {
    if (const auto *Try = dyn_cast<CXXTryStmt>(S))
      Handlers.move(*Try);
  });
}

} // namespace movenext::standard
