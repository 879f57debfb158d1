//===- CallGraph.cpp - Which functions name which -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CallGraph.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace movenext {

void forEachStatement(const FunctionDecl &F,
                      llvm::function_ref<void(const Stmt &)> Visit) {
  SmallVector<const Stmt *> Pending = {F.getBody()};
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F))
    for (const CXXCtorInitializer *Each : Constructor->inits())
      Pending.push_back(Each->getInit());
  // An await shares its operand with the calls that it implies.
  llvm::DenseSet<const Stmt *> Seen;
  while (!Pending.empty()) {
    const Stmt *S = Pending.pop_back_val();
    if (!S || !Seen.insert(S).second)
      continue;
    Visit(*S);
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      for (const Decl *Each : Declarations->decls())
        if (const auto *Whole = dyn_cast<DecompositionDecl>(Each))
          for (const BindingDecl *Part : Whole->bindings())
            if (const VarDecl *Got = Part->getHoldingVar())
              Pending.push_back(Got->getInit());
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      llvm::append_range(Pending, Lambda->capture_inits());
    else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S))
      Pending.push_back(Argument->getExpr());
    else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(S))
      Pending.push_back(Member->getExpr());
    else
      llvm::append_range(Pending, S->children());
  }
}

static SmallVector<const FunctionDecl *> namedBy(const FunctionDecl &F) {
  SmallVector<const FunctionDecl *> Result;
  auto Add = [&](const Decl *D) {
    const FunctionDecl *Definition = nullptr;
    if (const auto *Callee = dyn_cast_or_null<FunctionDecl>(D);
        Callee && Callee->hasBody(Definition))
      Result.push_back(Definition);
  };
  forEachStatement(F, [&](const Stmt &S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(&S)) {
      Add(Name->getDecl());
    } else if (const auto *Access = dyn_cast<MemberExpr>(&S)) {
      Add(Access->getMemberDecl());
    } else if (const auto *Made = dyn_cast<CXXConstructExpr>(&S)) {
      Add(Made->getConstructor());
      Add(Made->getConstructor()->getParent()->getDestructor());
    }
  });
  return Result;
}

CallGraph::CallGraph(Functions Roots) {
  auto Find = [&](const FunctionDecl *F) {
    Node *&Found = ByFunction[F];
    return Found ? Found : Found = &Nodes.emplace_back(Node{F});
  };
  Node Root;
  llvm::append_range(Root.Next, llvm::map_range(Roots, Find));
  // The list grows as it is read. NOLINTNEXTLINE(modernize-loop-convert)
  for (size_t Next = 0; Next < Nodes.size(); ++Next)
    for (const FunctionDecl *Each : namedBy(*Nodes[Next].Of))
      Nodes[Next].Next.push_back(Find(Each));
  for (auto Group = llvm::scc_begin(&Root); !Group.isAtEnd(); ++Group)
    if (Group.hasCycle())
      for (const Node *Each : *Group)
        Recursive.insert(Each->Of);
}

void CallGraph::forEach(
    llvm::function_ref<void(const FunctionDecl &, Functions)> Visit) const {
  for (const Node &Each : Nodes)
    Visit(*Each.Of,
          llvm::map_to_vector(Each.Next, [](const Node *N) { return N->Of; }));
}

bool CallGraph::isSmall(const FunctionDecl &F) const {
  constexpr unsigned MaxStatements = 1500;
  unsigned Statements = 0;
  llvm::DenseSet<const Node *> Seen;
  SmallVector<const Node *> Pending = {ByFunction.lookup(F.getDefinition())};
  while (!Pending.empty() && Statements <= MaxStatements)
    if (const Node *Next = Pending.pop_back_val();
        Next && Seen.insert(Next).second) {
      forEachStatement(*Next->Of, [&](const Stmt &) { ++Statements; });
      llvm::append_range(Pending, Next->Next);
    }
  return Statements <= MaxStatements;
}

} // namespace movenext
