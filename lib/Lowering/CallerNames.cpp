//===- CallerNames.cpp - Calls that ask for their caller's name -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
///     log("text");   =>   log("text", here_1);
///
/// The name is for the implementation to define, and GCC gives its own inner
/// function's. So an argument that cannot be written is left as it is.
///
//===----------------------------------------------------------------------===//

#include "CallerNames.h"
#include "Aggregates.h"
#include "Defaults.h"

using namespace clang;

namespace movenext {
namespace {

/// The last one with default arguments, which may be consteval.
const Expr *convertingConstructor(const Evaluation &E) {
  for (const Expr *Each = E.Of->Used; Each != E.Of->Written;
       Each = unwrap(Each))
    if (const auto *Made = dyn_cast<CXXConstructExpr>(Each);
        Made && Made->getNumArgs() > 1)
      return Made;
  return nullptr;
}

class CallerNames : Part {
public:
  CallerNames(Subject &Lowered, Unwritten &Implicit)
      : Part(Lowered), Implicit(Implicit) {}

  void visit(const Node &N) {
    for (const Node &Operand : N.Operands)
      visit(Operand);
    if (N.Range.empty())
      return variable(N);
    if (Known.isFolded(N) || !Done.insert(N.Range).second)
      return;
    if (N.Is == Node::Kind::New)
      return allocation(N);
    if (namesCaller(N.Written) && N.Is != Node::Kind::Paren)
      direct(N);
    if (!Lowered.WrittenOutCalls.count(N.Range))
      call(N);
    if (!Lowered.WrittenOutConversions.count(N.Range))
      conversion(N);
  }

private:
  std::optional<Implied>
  versionsOf(const Node &N,
             llvm::function_ref<const Expr *(const Evaluation &)> Pick) const {
    Implied All;
    for (const Evaluation &E : evaluationsOf(N)) {
      All.Instantiations.push_back(E.Instantiation);
      All.Versions.push_back(Pick(E));
    }
    if (All.Versions.empty() || llvm::is_contained(All.Versions, nullptr))
      return std::nullopt;
    return All;
  }

  /// `__builtin_FUNCTION()` or `std::source_location::current()` itself.
  void direct(const Node &N) {
    if (std::optional<Code> Name =
            Implicit.callerName(*N.Written, N.Range.Begin)) {
      rewrite(N.Range, *Name);
      Lowered.WrittenOutCalls.insert(N.Range);
    }
  }

  Code argumentsFor(const std::optional<Implied> &Calls, const Node &N) {
    return Calls ? Implicit.defaultArguments(*Calls, N.Range.Begin)
                       .value_or(Code())
                 : Code();
  }

  void call(const Node &N) {
    unsigned Close = N.Range.End - 1;
    if (!Stream[Close].isOneOf(tok::r_paren, tok::r_brace, tok::r_square))
      return;
    std::optional<Implied> Calls =
        versionsOf(N, [](const Evaluation &E) { return E.Of->Consumer; });
    if (Calls)
      Calls->Call = &N;
    if (Calls && llvm::all_of(Calls->Versions, llvm::IsaPred<InitListExpr>))
      return members(*Calls, N);
    if (Code More = argumentsFor(Calls, N); !More.empty())
      rewrite(TokenRange::at(Close), withArguments(Close, More, Stream));
  }

  /// Writes out the members that braces leave out, up to the last that asks.
  void members(const Implied &Lists, const Node &N) {
    const auto &List = *cast<InitListExpr>(Lists.Versions[0]);
    const CXXRecordDecl *Class = List.getType()->getAsCXXRecordDecl();
    if (!Class || Class->isUnion() || !List.getSyntacticForm() ||
        llvm::any_of(Lists.Versions, [&](const Expr *Each) {
          return !Context.hasSameType(Each->getType(), List.getType());
        }))
      return;
    ArrayRef<Expr *> Written = List.getSyntacticForm()->inits();
    bool Designates = !Written.empty() && isa<DesignatedInitExpr>(Written[0]);
    SmallVector<const FieldDecl *> Fields = fieldsOf(List);
    auto IsOmitted = [&](const Expr *Each) {
      return isa<CXXDefaultInitExpr, ImplicitValueInitExpr>(Each) ||
             Each->getBeginLoc() == List.getEndLoc();
    };
    // Elided braces would take the next element for one of theirs.
    if (size_t(llvm::count_if(List.inits(), std::not_fn(IsOmitted))) !=
        Written.size())
      return;

    size_t End = List.getNumInits();
    while (End > 0 && !(IsOmitted(List.getInit(End - 1)) &&
                        namesCaller(List.getInit(End - 1))))
      --End;
    // By the token that they go before.
    std::map<unsigned, std::vector<Code>> Items;
    unsigned Close = N.Range.End - 1;
    for (size_t I = 0; I < End; ++I) {
      const Expr *Each = List.getInit(I);
      if (!IsOmitted(Each))
        Written = Written.drop_front();
      if (!IsOmitted(Each) || (Designates && !namesCaller(Each)))
        continue;
      std::optional<Code> Item =
          Implicit.spell({{Lists.Instantiations[0]}, {Each}}, N.Range.Begin);
      if (!Item || I < Class->getNumBases() ||
          (!Designates && !Written.empty()))
        return;
      StringRef Name = Fields[I - Class->getNumBases()]->getName();
      if (Designates && Name.empty())
        return;
      Items[Written.empty() ? Close : Stream.at(Written[0]->getBeginLoc())]
          .push_back(Designates
                         ? form::InitCapture(form::Member(Code(), Name), *Item)
                         : *Item);
    }
    for (const auto &[Token, Before] : Items)
      rewrite(TokenRange::at(Token),
              Token == Close
                  ? withArguments(Close, commaSeparated(Before), Stream)
                  : commaSeparated(Before) + ", " + TokenRange::at(Token));
  }

  // new Tracer  =>  new Tracer(here_1)
  void allocation(const Node &N) {
    std::optional<Implied> Calls =
        versionsOf(N, [](const Evaluation &E) -> const Expr * {
          const auto &New = *cast<CXXNewExpr>(E.Of->Written);
          return New.isArray() || New.getInitializationStyle() !=
                                      CXXNewInitializationStyle::None
                     ? nullptr
                     : New.getConstructExpr();
        });
    TokenRange Last = TokenRange::at(N.Range.End - 1);
    if (Code More = argumentsFor(Calls, N); !More.empty())
      rewrite(Last, form::Call(Last, More));
  }

  // Tracer t;  =>  Tracer t(here_1);
  void variable(const Node &N) {
    TokenRange Name = TokenRange::at(Stream.at(N.Written->getExprLoc()));
    auto All = Known.variablesAt(Name.Begin);
    if (All.empty() || !Stream[Name.End].isOneOf(tok::semi, tok::comma) ||
        !Done.insert(Name).second ||
        llvm::any_of(Result.Slots, [&](const Slot &Each) {
          return Each.Declaration && Each.Stored != Slot::Storage::None &&
                 Each.Token == Name.Begin;
        }))
      return;
    if (Code More = Implicit.callerArguments(Name.Begin); !More.empty())
      rewrite(Name, Name + More);
  }

  void conversion(const Node &N) {
    std::optional<Implied> Calls = versionsOf(N, convertingConstructor);
    std::optional<Code> Type;
    if (Calls && !suspends(N) && llvm::any_of(Calls->Versions, namesCaller))
      Type = Implicit.typeOf(*Calls, N.Range.Begin);
    if (Code More = Type ? argumentsFor(Calls, N) : Code(); !More.empty())
      rewrite(N.Range,
              form::Call(form::Bare(*Type), commaSeparated({N.Range, More})));
  }

  Unwritten &Implicit;
  std::set<TokenRange> Done;
};

} // namespace

void rewriteCallerNames(Subject &Lowered, Unwritten &Implicit) {
  CallerNames Writer(Lowered, Implicit);
  for (const Node *Root : Lowered.Known.fullExpressions())
    if (namesCaller(Root->Used))
      Writer.visit(Lowered.Query.tree(Root->Used));
}

} // namespace movenext
