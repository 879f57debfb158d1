//===- Survey.h - What one walk over a body finds ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_ANALYSIS_SURVEY_H
#define MOVENEXT_ANALYSIS_SURVEY_H

#include "movenext/Analysis/Tokens.h"
#include "llvm/ADT/DenseMap.h"
#include <vector>

namespace clang {
class ContinueStmt;
class CoreturnStmt;
class CXXThrowExpr;
class DeclRefExpr;
class DeclStmt;
class FunctionDecl;
class UnaryExprOrTypeTraitExpr;
class LambdaExpr;
class NamedDecl;
class PredefinedExpr;
class ValueDecl;
class VarDecl;
} // namespace clang

namespace movenext {

/// One place where a variable is named.
struct Mention {
  enum class Access : std::uint8_t {
    Read,
    Write,
    Capture, ///< In a lambda's list of captures.
    Other,   ///< Its address may be kept.
  };

  unsigned Token;
  Access Is = Access::Other;
  /// In a lambda's body or a local class.
  bool Nested = false;
  /// In one that could not capture it, or that is part of a constant.
  bool OutOfReach = false;
  /// Evaluated, but where a constant is required.
  bool InConstant = false;
  /// In the initialiser of a const variable, which may turn out a constant.
  bool InitializesConst = false;
  /// The program may keep its address, or compare that. In a template this is
  /// what the instantiations show.
  bool NeedsAddress = false;
  /// The operand of `&`.
  bool Addressed = false;
  /// The operand of `return` in a function that returns decltype(auto).
  bool DeducesResult = false;
};

/// The positions of everything that the lowering must know ahead of reaching
/// it. All but mentions and names are those of this function, not of nested
/// ones.
struct Survey {
  struct Jump {
    unsigned From, To;
  };
  struct PackUse {
    unsigned Token;
    const clang::NamedDecl *Pack;
    /// The innermost expansion or fold around it.
    TokenRange Expansion;
    /// For a template, its name and arguments.
    TokenRange Specialization = {};
  };
  struct FunctionName {
    unsigned Token;
    bool Nested;
  };

  /// The keywords of awaits and yields, in order.
  std::vector<unsigned> Suspensions;
  /// From each of those keywords to the end of its operand.
  llvm::DenseMap<unsigned, unsigned> OperandEnds;
  /// The first tokens of labels and case labels, in order.
  std::vector<unsigned> Labels;
  /// The names of the static variables that could move, in order: not
  /// constants, nor those with attributes or from macros, which tools may look
  /// for.
  std::vector<unsigned> Statics;
  /// The declarations of all statics that may change, nested ones too, but for
  /// those in coroutines or in a section.
  std::vector<const clang::DeclStmt *> StaticDeclarations;
  /// Where a variable is used in its own initialiser, in order.
  std::vector<unsigned> OwnNames;
  /// The calls of alloca.
  std::vector<unsigned> StackAllocations;
  /// Each `__alignof__` of an expression, nested ones too.
  std::vector<const clang::UnaryExprOrTypeTraitExpr *> Alignments;
  /// Where the address of a label is taken, in order.
  std::vector<unsigned> LabelAddresses;
  /// The tokens that name each label, but for its definition.
  llvm::DenseMap<const clang::NamedDecl *, std::vector<unsigned>> LabelNames;
  std::vector<Jump> Jumps;
  std::vector<TokenRange> Loops;
  /// Each continue, and the loop that it belongs to.
  std::vector<std::pair<unsigned, const clang::Stmt *>> Continues;
  std::vector<const clang::CoreturnStmt *> Returns;
  std::vector<const clang::CXXThrowExpr *> Throws;
  std::vector<const clang::LambdaExpr *> Lambdas;
  /// The first tokens of those, in order.
  std::vector<unsigned> LambdaStarts;
  /// The variables declared with decltype(auto), nested ones too.
  std::vector<const clang::VarDecl *> ExactCopies;
  std::vector<PackUse> Packs;
  /// Each `__builtin_constant_p(e)` with an await in `e`, which is not
  /// evaluated.
  std::vector<TokenRange> NeverConstant;
  /// The names in `a.name<...>` with no `template` before them, nested ones
  /// too.
  std::vector<unsigned> MemberTemplates;
  /// `__func__` and its kin.
  std::vector<FunctionName> FunctionNames;
  llvm::DenseMap<const clang::ValueDecl *, std::vector<Mention>> Mentions;

  bool suspendsIn(TokenRange Range) const;
  /// Whether control may come to a suspension after it has passed `Token`.
  bool maySuspendAfter(unsigned Token) const;
  bool takesLabelAddressIn(TokenRange Range) const;
  bool hasLabelIn(TokenRange Range) const;
  bool hasStaticIn(TokenRange Range) const;
  bool hasOwnNameIn(TokenRange Range) const;
  bool hasLambdaIn(TokenRange Range) const;
  llvm::ArrayRef<Mention> mentionsOf(const clang::ValueDecl *Variable) const;
};

Survey survey(const clang::Stmt *Body,
              llvm::ArrayRef<const clang::FunctionDecl *> Instantiations,
              const Tokens &Stream);

} // namespace movenext

#endif // MOVENEXT_ANALYSIS_SURVEY_H
