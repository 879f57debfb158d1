//===- Subject.h - The coroutine that is being lowered ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_SUBJECT_H
#define MOVENEXT_LIB_LOWERING_SUBJECT_H

#include "Builder.h"
#include "Ledger.h"
#include "Spelling.h"
#include "movenext/Analysis/Discover.h"
#include "movenext/Analysis/LastCalls.h"
#include "movenext/Analysis/Traits.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace movenext {

/// A plan that says which function it is for, and has no steps yet.
std::unique_ptr<Coroutine> emptyPlan(const WrittenCoroutine &Written,
                                     const ParsedUnit &Unit,
                                     const Tokens &Stream, Thresholds Limits);

/// What the coroutines of one unit have in common.
struct UnitState {
  Program &Plans;
  /// The output is compiled as it is, so no template gets new instantiations.
  bool IsClosed;
  LastCalls &Calls;
  /// The ids of the classes at the end of the unit.
  llvm::StringSet<> Appended = {};
  /// What stands for `*this` in a lambda's machine that is written in another,
  /// by the first token of its body.
  llvm::DenseMap<unsigned, std::string> RenamedObjects{0};
};

/// The facts that every part of the lowering reads, and the plan that they all
/// add to.
struct Subject {
  Subject(Coroutine &Result, const WrittenCoroutine &Written,
          const ParsedUnit &Unit, UnitState &Shared);
  Subject(const Subject &) = delete;

  /// Reports an error at the user's line. The unit then gets no output.
  void refuse(unsigned Token, const llvm::Twine &Message);

  /// The outermost coroutine that this one is written in, or else itself.
  Coroutine &outermost() const;
  /// Whether this is a template that a file which the lowering does not see may
  /// instantiate.
  bool isOpenTemplate() const;

  Coroutine &Result;
  const clang::FunctionDecl &Pattern;
  const ParsedUnit &Unit;
  UnitState &Shared;
  const Tokens &Stream;
  Annotation Wrapper;
  Survey Found;
  Facts Known;
  Traits Query;
  Speller Spell;
  Builder Build;
  Ledger Accounts;
  /// The calls, and the converted operands, whose default arguments are
  /// written.
  std::set<TokenRange> WrittenOutCalls, WrittenOutConversions;
  /// The keywords of the awaits, and the colons of the loops, that name their
  /// operand again at each resumption.
  std::set<unsigned> NamedAgain;
  /// The lines on which something has been refused.
  std::set<unsigned> RefusedLines;
  /// By the first token of the lambda.
  std::map<unsigned, Closure *> Closures;
};

/// A pragma in a body, and the token that follows it.
struct BodyPragma {
  unsigned Token;
  llvm::StringRef Text;
};
std::vector<BodyPragma> pragmasIn(const Subject &Lowered);

/// What the parts of the lowering derive from, so that they can use their
/// subject's members as their own. Each keeps its other state to itself.
class Part {
protected:
  explicit Part(Subject &Lowered);

  void refuse(unsigned Token, const llvm::Twine &Message) const {
    Lowered.refuse(Token, Message);
  }
  void rewrite(TokenRange Range, Code Text);

  const Node &tree(const clang::Expr *E) { return Query.tree(E); }
  bool suspends(const Node &N) const { return Query.suspends(N); }
  llvm::ArrayRef<Evaluation> evaluationsOf(const Node &N) const {
    return Known.evaluationsOf(N);
  }
  bool anyEvaluation(const Node &N,
                     llvm::function_ref<bool(const Evaluation &)> Test) const {
    return Query.anyEvaluation(N, Test);
  }

  bool promiseIsDependent() const;
  /// Whether the names of inner scopes may be bound at the top of move_next. In
  /// a long function, each resumption would pay for them all.
  bool bindsAtTop() const {
    return Found.Suspensions.size() <= Result.Limits.Suspensions;
  }
  /// The function that the user wrote, for an instantiation of the body.
  const clang::FunctionDecl &hostOf(const clang::FunctionDecl &Body) const;
  /// Records what is known of a slot's type. `Concrete` may be null.
  void describe(Slot &S, clang::QualType Concrete) const;
  /// How many elements a pack expansion has, and a list of operands once the
  /// packs among them are expanded.
  Code packSize(const Node &Whole) const;
  Code countOf(llvm::ArrayRef<Node> Operands) const;

  Subject &Lowered;
  Coroutine &Result;
  const clang::FunctionDecl &Pattern;
  clang::ASTContext &Context;
  const Tokens &Stream;
  const Survey &Found;
  const Facts &Known;
  Traits &Query;
  const Speller &Spell;
  Builder &Build;
  Ledger &Accounts;
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_SUBJECT_H
