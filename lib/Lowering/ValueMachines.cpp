//===- ValueMachines.cpp - The signature of a value -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ValueMachines.h"
#include "Shapes.h"
#include "movenext/Analysis/ValueUses.h"
#include "movenext/Frontend/Values.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace movenext {

/// Whether the return type of a template may take it out of an overload set,
/// and could do the same among its template parameters.
static bool choosesOverload(const FunctionDecl &F, TokenRange Type,
                            const Tokens &Stream) {
  if (!F.getDescribedFunctionTemplate() || isLambdaCallOperator(&F) ||
      F.getMostRecentDecl() != F.getFirstDecl() || F.getFriendObjectKind() ||
      !F.getDeclaredReturnType()->isInstantiationDependentType())
    return false;
  bool Chooses = !F.getParent()
                      ->getRedeclContext()
                      ->lookup(F.getDeclName())
                      .isSingleResult();
  for (unsigned Token = Type.Begin; Token < Type.End; ++Token) {
    StringRef Word = Stream.word(Token);
    if (Word == "this" ||
        llvm::any_of(F.parameters(), [&](const ParmVarDecl *Each) {
          return Each->getIdentifier() && Each->getName() == Word;
        }))
      return false;
    Chooses |= Word.starts_with("enable_if");
  }
  return Chooses;
}

Code originalType(TokenRange Written, const Tokens &Stream) {
  // As one range, it would be rewritten here too.
  return Written.End == Written.Begin + 1
             ? Code(Stream.word(Written.Begin))
             : Code(TokenRange::at(Written.Begin)) +
                   Code::gap(Written.Begin + 1) +
                   TokenRange{Written.Begin + 1, Written.End};
}

// mn::Machine<int> patrol(Unit& unit);  =>  auto patrol(Unit& unit);
bool rewriteValueTypes(const ParsedUnit &Unit, Program &Into) {
  std::vector<const FunctionDecl *> Values = checkValueUses(Unit.Context);
  rewriteInstantiations(Unit, Into);
  for (const FunctionDecl *Each : Values) {
    TokenRange Type = Into.Stream->of(
        Each->getFunctionTypeLoc().getReturnLoc().getSourceRange());
    if (Type.empty())
      continue;
    if (choosesOverload(*Each, Type, *Into.Stream))
      if (unsigned Close = Into.Stream->at(Each->getDescribedFunctionTemplate()
                                               ->getTemplateParameters()
                                               ->getRAngleLoc());
          Close != Tokens::None && Into.Stream->is(Close, tok::greater))
        Into.Rewrites.push_back(
            {TokenRange::at(Close),
             form::OnlyIfValid(originalType(Type, *Into.Stream))});
    // nvcc writes out a lambda's `-> auto` as a type that has no name there.
    if (isLambdaCallOperator(Each) &&
        Into.Stream->is(Type.Begin - 1, tok::arrow))
      Into.Rewrites.push_back({{Type.Begin - 1, Type.End}, Code()});
    else
      Into.Rewrites.push_back({Type, form::Auto()});
  }
  return !Unit.Context.getDiagnostics().hasErrorOccurred();
}

namespace {

struct Branch {
  TokenRange Condition;
  bool AsksAboutValue = false;
  bool Goes[2] = {};
};

void findBranches(const Stmt *S, const Subject &Lowered,
                  std::map<unsigned, Branch> &Into) {
  if (!S)
    return;
  if (const auto *If = dyn_cast<IfStmt>(S);
      If && If->isConstexpr() && !If->getConditionVariable() &&
      !If->getCond()->isValueDependent()) {
    const Tokens &Stream = Lowered.Stream;
    Branch &Found = Into[Stream.at(If->getIfLoc())];
    Found.Condition = {If->getInit() ? Stream.ofStatement(If->getInit()).End
                                     : Stream.at(If->getLParenLoc()) + 1,
                       Stream.at(If->getRParenLoc())};
    Found.AsksAboutValue |= asksAboutValue(*If->getCond());
    Found.Goes[If->getNondiscardedCase(Lowered.Unit.Context) == If->getThen()] =
        true;
  }
  if (const auto *Await = dyn_cast<CoroutineSuspendExpr>(S))
    return findBranches(Await->getOperand(), Lowered, Into);
  if (!isa<CoroutineBodyStmt>(S))
    for (const Stmt *Child : S->children())
      findBranches(Child, Lowered, Into);
}

} // namespace

//   mnx::assume_seen<mnx::outlines_of<T>, 17, 42>();
void checkInstantiationIsSeen(Subject &Lowered) {
  Coroutine &Result = Lowered.Result;
  if (!Result.Templated || !hasUnfollowedCode(Lowered.Unit.Context))
    return;
  Identities Seen = identitiesOf({&Lowered.Pattern, Result.Instantiations});
  std::vector<Code> Numbers = {"mnx::outlines_of<" + Seen.Types + ">"};
  for (const Identities::Entry &Each : Seen.Entries)
    Numbers.push_back(Code::number(Each.Outlines));
  if (!Seen.Types.empty())
    Result.Assertions.push_back("mnx::assume_seen<" + commaSeparated(Numbers) +
                                ">();");
}

// The lowering has seen only the arm that the parse took.
//
//   if constexpr (sizeof(M) > 64)
//   if constexpr (mnx::as_parsed<false, (sizeof(M) > 64)>::value)
void checkBranchesOnValues(Subject &Lowered) {
  if (!declaresValues(Lowered.Unit.Context))
    return;
  std::map<unsigned, Branch> Branches;
  for (const FunctionDecl *Each : Lowered.Result.Instantiations)
    findBranches(writtenBody(*Each), Lowered, Branches);
  for (const Branch &Each : llvm::make_second_range(Branches))
    if (Each.AsksAboutValue && Each.Goes[0] != Each.Goes[1])
      Lowered.Result.Rewrites.push_back(
          {Each.Condition,
           form::AsParsed(form::boolean(Each.Goes[1]), Each.Condition)});
}

} // namespace movenext
