//===- Rewrites.cpp - Changes to code that is copied ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rewrites.h"
#include "ConstCaptures.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace movenext {

namespace {

class Rewriter : Part {
public:
  Rewriter(Subject &Lowered, const Locals &Hoisted, Returns &Exits)
      : Part(Lowered), Hoisted(Hoisted), Exits(Exits) {}

  void rewriteAll();

private:
  Code typeAsName(const Slot &Variable);
  bool hasLinkage(const Slot &Variable) const;
  void rewriteBinding(const Slot &Binding);
  std::optional<Code> valueOf(const Slot &Variable);
  void rewriteMentions(const Slot &Variable, size_t Number);
  void rewriteFunctionNames();
  void rewriteAlignment(const UnaryExprOrTypeTraitExpr &Trait);
  void markMemberTemplates();
  void silenceAsMacrosDo();
  void spellOutThis(const Node &N);

  const Locals &Hoisted;
  Returns &Exits;
  llvm::DenseSet<unsigned> ExplicitThis;
};

} // namespace

/// The type of a variable, in a form that can stand wherever `decltype(x)` can.
Code Rewriter::typeAsName(const Slot &Variable) {
  QualType T = Variable.Declaration->getType();
  bool IsName =
      !T->isDependentType() && !T.hasQualifiers() &&
      (T->isRecordType() || T->isEnumeralType() || T->isBooleanType() ||
       T->isSpecificBuiltinType(BuiltinType::Int));
  return IsName ? Build.typeOf(Variable) : form::AsName(Build.typeOf(Variable));
}

bool Rewriter::hasLinkage(const Slot &Variable) const {
  auto Has = [](QualType T) {
    const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
    return T->isDependentType() || T->isUndeducedType() ||
           T->isIncompleteType() || (Class && Class->isAbstract()) ||
           isExternalFormalLinkage(T->getLinkage());
  };
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(Variable.Declaration);
      Parameter && !Result.HasPack)
    return llvm::all_of(Result.Instantiations, [&](const FunctionDecl *Each) {
      return Has(hostOf(*Each)
                     .getParamDecl(Parameter->getFunctionScopeIndex())
                     ->getType()
                     .getNonReferenceType());
    });
  return llvm::all_of(Known.variablesAt(Variable.Token), [&](auto Each) {
    return Has(Each.Found->getType().getNonReferenceType());
  });
}

// Ahead of the body, a binding's stand-in would give a reference.
void Rewriter::rewriteBinding(const Slot &Binding) {
  for (const Mention &Each : Found.mentionsOf(Binding.Declaration)) {
    TokenRange Name = TokenRange::at(Each.Token);
    if (Stream.is(Each.Token - 2, tok::kw_decltype) &&
        Stream.is(Each.Token + 1, tok::r_paren))
      rewrite({Each.Token - 2, Each.Token + 2}, typeAsName(Binding));
    else if (Each.DeducesResult)
      rewrite(Name, form::Cast(typeAsName(Binding), Name));
  }
}

/// The value of a constant that has been left a variable, since only some
/// instantiations have it for a constant.
std::optional<Code> Rewriter::valueOf(const Slot &Variable) {
  const auto &Declaration = *cast<VarDecl>(Variable.Declaration);
  if (!Declaration.getInit() || isa<ParmVarDecl>(Declaration) ||
      llvm::none_of(Known.variablesAt(Variable.Token), [&](auto Each) {
        return Each.Found->getType()->isIntegralOrEnumerationType() &&
               Each.Found->isUsableInConstantExpressions(Context);
      }))
    return std::nullopt;
  const Node &Init = tree(Declaration.getInit());
  if (suspends(Init))
    return std::nullopt;
  Code Type = form::AsName(form::Bare(Build.typeOf(Variable)));
  return Init.Is == Node::Kind::List ? Type + Init.Range
                                     : form::Cast(Type, Init.Range);
}

/// `Number` tells the variable's stand-in from others of its type.
void Rewriter::rewriteMentions(const Slot &Variable, size_t Number) {
  if (isa<BindingDecl>(Variable.Declaration))
    return rewriteBinding(Variable);
  const auto *Declaration = dyn_cast<VarDecl>(Variable.Declaration);
  if (!Declaration || Variable.Variable.empty())
    return;
  QualType T = Declaration->getType();
  bool InLambdaList = Variable.Is == Slot::Role::Parameter && Result.HasPack;
  bool KeepsType =
      (T->isLValueReferenceType() && Declaration->hasLocalStorage()) ||
      (InLambdaList && T->isReferenceType());

  for (const Mention &Each : Found.mentionsOf(Declaration)) {
    TokenRange Name = TokenRange::at(Each.Token);
    bool InDecltype = Stream.is(Each.Token - 2, tok::kw_decltype) &&
                      Stream.is(Each.Token + 1, tok::r_paren);
    auto Type = [&] {
      return Variable.IsPack ? form::AsName(Variable.Type)
                             : typeAsName(Variable);
    };
    auto StandIn = [&] {
      return commaSeparated({Type(), Code::number(Number)});
    };
    if (InDecltype && !KeepsType)
      rewrite({Each.Token - 2, Each.Token + 2}, Type());
    else if (!KeepsType && Stream.is(Each.Token - 6, tok::kw_new) &&
             Stream.is(Each.Token - 5, tok::kw_decltype) &&
             Stream.is(Each.Token - 3, tok::kw_auto) &&
             Stream[Each.Token + 1].isOneOf(tok::r_paren, tok::r_brace))
      rewrite({Each.Token - 5, Each.Token - 1}, Type());
    else if (TokenRange Asked = constTypeAt(Lowered, *Declaration, Each.Token);
             !Asked.empty())
      rewrite(Asked, form::AsName(form::LValueReference(
                         form::Qualified("const", Type()))));
    else if (Each.DeducesResult && !KeepsType)
      rewrite(Name, form::Cast(Type(), Name));
    else if (Each.InConstant && !InDecltype && Declaration->hasLocalStorage() &&
             !Stream.is(Each.Token - 2, tok::ellipsis))
      rewrite(Name, valueOf(Variable).value_or(
                        hasLinkage(Variable) ? form::UnreadObject(StandIn())
                                             : form::UnreadLocal(StandIn())));
  }
}

/// A reference has the alignment of its type, and not that of the variable.
void Rewriter::rewriteAlignment(const UnaryExprOrTypeTraitExpr &Trait) {
  const auto *Name =
      dyn_cast<DeclRefExpr>(Trait.getArgumentExpr()->IgnoreParens());
  const Slot *Variable = Name ? Hoisted.slotOf(Name->getDecl()) : nullptr;
  if (!Variable || (Variable->Specifiers.empty() &&
                    !Name->getDecl()->hasAttr<AlignedAttr>()))
    return;
  std::set<int64_t> Values;
  for (auto Each : Known.variablesAt(Variable->Token))
    Values.insert(
        Context.getDeclAlign(Each.Found, /*ForAlignof=*/true).getQuantity());
  TokenRange Range = Stream.of(&Trait);
  if (Values.size() == 1)
    rewrite(Range, form::SizeConstant(Code::number(*Values.begin())));
  else if (!Values.empty())
    refuse(Range.Begin, "this variable's alignment differs between "
                        "instantiations; ask for that of a type");
}

// static const auto& function_name = __func__;
// #define __func__ function_name
//
// The macro leaves `assert` as it is, but would reach into nested functions
// too.
void Rewriter::rewriteFunctionNames() {
  llvm::MapVector<StringRef, SmallVector<Survey::FunctionName>> ByName;
  for (Survey::FunctionName Each : Found.FunctionNames)
    ByName[Stream.word(Each.Token)].push_back(Each);
  for (const auto &[Word, Places] : ByName) {
    size_t Nested =
        llvm::count_if(Places, [](auto Each) { return Each.Nested; });
    if (Nested == Places.size())
      continue;
    std::string Name = Result.Identifiers.fresh("function_name");
    Result.Preamble.push_back({Word == "__PRETTY_FUNCTION__"
                                   ? form::RunTimeName(Name, Word)
                                   : form::ConstantName(Name, Word)});
    if (Nested == 0)
      Result.Macros.emplace_back(Word, Name);
    else
      for (Survey::FunctionName Each : Places)
        if (!Each.Nested)
          rewrite(TokenRange::at(Each.Token), Name);
  }
}

// In a template, all that comes out of the machine is dependent:
//
//   executor.target<Pool>()  =>  executor.template target<Pool>()
void Rewriter::markMemberTemplates() {
  if (!Result.Templated)
    return;
  for (const DeclContext *Scope = Pattern.getParent(); Scope;
       Scope = Scope->getParent())
    if (const auto *Outer = dyn_cast<FunctionDecl>(Scope);
        Outer && Outer->isDependentContext() &&
        isa_and_nonnull<CoroutineBodyStmt>(Outer->getBody()))
      return; // That one has marked them.
  for (unsigned Token : llvm::SetVector<unsigned>(Found.MemberTemplates.begin(),
                                                  Found.MemberTemplates.end()))
    rewrite(TokenRange::at(Token), form::TemplateName(TokenRange::at(Token)));
}

// A macro that suspends is written out token by token, and so without the
// pragmas with which it turns off warnings. These then hold for the machine.
void Rewriter::silenceAsMacrosDo() {
  const SourceManager &SM = Context.getSourceManager();
  llvm::DenseSet<SourceLocation> Calls;
  for (unsigned Token : Found.Suspensions)
    Calls.insert(SM.getExpansionLoc(Stream.location(Token)));
  for (const Rewrite &Each : Result.Rewrites)
    Calls.insert(SM.getExpansionLoc(Stream.location(Each.Range.Begin)));
  llvm::StringSet<> Silenced;
  for (const auto &[Loc, Warning] : Lowered.Unit.SilencedWarnings)
    if (Result.AllowsPragmas && Calls.contains(SM.getExpansionLoc(Loc)) &&
        Silenced.insert(Warning).second)
      Result.Preamble.push_back(
          {form::IgnoreWarning(form::StringLiteral(Warning))});
}

// In the type of a slot, GCC finds no object for a member of a dependent base,
// nor for any member inside a generic lambda:
//
//   Base::read()  =>  this->Base::read()
void Rewriter::spellOutThis(const Node &N) {
  ArrayRef<Evaluation> All = evaluationsOf(N);
  bool IsOpen =
      isa<DependentScopeDeclRefExpr, CXXDependentScopeMemberExpr>(N.Written);
  if (const auto *Member = dyn_cast<UnresolvedMemberExpr>(N.Written))
    IsOpen =
        llvm::any_of(Member->decls(), llvm::IsaPred<UnresolvedUsingValueDecl>);
  // The probes for packs are generic lambdas.
  bool InGeneric = Result.InGenericLambda || !Found.Packs.empty();
  if ((IsOpen || InGeneric) && N.Operands.empty() && !All.empty() &&
      llvm::all_of(All,
                   [](const Evaluation &E) {
                     const auto *Member = dyn_cast<MemberExpr>(E.Of->Written);
                     return Member && Member->isImplicitAccess();
                   }) &&
      ExplicitThis.insert(N.Range.Begin).second)
    rewrite(TokenRange::at(N.Range.Begin),
            form::ThisMember(TokenRange::at(N.Range.Begin)));
  for (const Node &Operand : N.Operands)
    spellOutThis(Operand);
}

void Rewriter::rewriteAll() {
  for (TokenRange Call : Found.NeverConstant)
    rewrite(Call, Code::number(0));
  for (const CoreturnStmt *Return : Found.Returns) {
    TokenRange Range = Stream.ofStatement(Return);
    Range.Begin = Stream.at(Return->getBeginLoc());
    if (!Found.suspendsIn(Range))
      rewrite(Range, Exits.statementFor(*Return, Range.inner()));
  }
  for (const CXXThrowExpr *Throw : Found.Throws) {
    if (!Throw->getSubExpr() || !Throw->isThrownVariableInScope())
      continue;
    const Node &N = tree(Throw->getSubExpr());
    const auto *Reference = dyn_cast<DeclRefExpr>(N.withoutParens().Written);
    if (Reference && Hoisted.slotOf(Reference->getDecl()))
      rewrite(N.Range, Exits.movedIfLocal(Throw->getSubExpr(), N.Range));
  }
  // decltype(auto) x = y; where x stays on the stack, and y does not.
  for (const VarDecl *Copy : Found.ExactCopies) {
    const Node &Init = tree(Copy->getInit());
    const Node &N = Init.Is == Node::Kind::List && Init.Operands.size() == 1
                        ? Init.Operands[0]
                        : Init;
    const auto *Reference = dyn_cast<DeclRefExpr>(N.Written);
    const Slot *Source =
        Reference ? Hoisted.slotOf(Reference->getDecl()) : nullptr;
    if (Source && !Source->IsPack) {
      unsigned Keyword = Stream.at(Copy->getTypeSpecStartLoc());
      rewrite({Keyword, Keyword + 4}, typeAsName(*Source));
    }
  }
  for (size_t I = 0, Count = Result.Slots.size(); I < Count; ++I)
    if (const Slot &Each = Result.Slots[I];
        Each.Declaration && Hoisted.slotOf(Each.Declaration) == &Each)
      rewriteMentions(Each, I);
  for (const UnaryExprOrTypeTraitExpr *Each : Found.Alignments)
    rewriteAlignment(*Each);
  rewriteFunctionNames();
  markMemberTemplates();
  for (const Node &Root : Query.trees())
    spellOutThis(Root);
  silenceAsMacrosDo();
}

void rewriteCopiedCode(Subject &Lowered, const Locals &Hoisted,
                       Returns &Exits) {
  Rewriter(Lowered, Hoisted, Exits).rewriteAll();
}

} // namespace movenext
