//===- Offers.cpp - Gives a call room for its frame -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The call itself stays as it is, so the callee may be a template, a lambda or
/// defined later. <mn/lowered/offers.h> carries the offer to it.
///
///     filter(count(size()), keep)
///     (mnx::offer(room_2), filter(
///         (mnx::offer(room_1), count(mnx::aside().over(size()))), keep))
///
//===----------------------------------------------------------------------===//

#include "Offers.h"
#include "Functions.h"
#include "movenext/Plan/Forms.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/TargetInfo.h"

using namespace clang;

namespace movenext {

static const FunctionDecl &callerOf(const CallSite &Site) {
  return *Site.Journeys[0].Caller;
}

static Measure frameFor(const CallSite &Site) {
  Measure Largest;
  for (const Callee *Each : Site.Called)
    Largest.cover(*Each->Frame);
  return Largest;
}

static unsigned bodyOf(const CallSite &Site, const Tokens &Stream) {
  return Stream.at(ownBody(callerOf(Site))->getBeginLoc());
}

/// The object, if there is one, and the arguments.
static SmallVector<const Expr *> operandsOf(const CallExpr &Call) {
  const Expr *Named = Call.getCallee()->IgnoreParenImpCasts();
  const auto *Access = dyn_cast<MemberExpr>(Named);
  SmallVector<const Expr *> Operands = {Access ? Access->getBase() : Named};
  llvm::append_range(Operands, Call.arguments());
  return Operands;
}

static bool isTemporary(const Expr *Operand) {
  while (const auto *Cast = dyn_cast<ImplicitCastExpr>(Operand))
    Operand = Cast->getSubExpr();
  return isa<MaterializeTemporaryExpr>(Operand);
}

/// Whether a reference to the glvalue `E` would be an error or a misaligned
/// one, though its value can be read.
static bool canOnlyBeRead(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return Name->isNonOdrUse();
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return canOnlyBeRead(Choice->getTrueExpr()) ||
           canOnlyBeRead(Choice->getFalseExpr());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return canOnlyBeRead(Element->getBase());
  const auto *Access = dyn_cast<MemberExpr>(E);
  if (!Access)
    return false;
  const auto *Field = dyn_cast<FieldDecl>(Access->getMemberDecl());
  bool IsPacked =
      Field && (Field->hasAttr<PackedAttr>() ||
                Field->getParent()->hasAttr<PackedAttr>() ||
                Field->getParent()->hasAttr<MaxFieldAlignmentAttr>());
  return IsPacked || Access->isNonOdrUse() ||
         (!Access->isArrow() && canOnlyBeRead(Access->getBase()));
}

/// Whether `Written` means the same once a function has passed it on.
static bool canPassOn(const Expr &Written, const Tokens &Stream) {
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Written);
      Operator &&
      llvm::is_contained({OO_Arrow, OO_Comma}, Operator->getOperator()))
    return false;
  if (const auto *Operator = dyn_cast<BinaryOperator>(&Written);
      Operator && Operator->isCommaOp())
    return false;
  return (Written.isGLValue() ? !canOnlyBeRead(&Written)
                              : Written.getType()->isScalarType()) &&
         Written.getObjectKind() == OK_Ordinary &&
         !isa<InitListExpr, CXXDefaultArgExpr>(Written) &&
         !isMadeByFold(Written, Stream);
}

/// Even a quiet call stands in a compiler's way until it is inlined.
static bool isRealCall(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  return Call && !Call->getBuiltinCallee();
}

/// The operands that are evaluated with the offer set aside. Nothing if
/// something else that runs before the callee might take it.
std::optional<Offers::Ranges> Offers::operandsToSetAside(const CallSite &Site) {
  const step::Construct *Making = makingOf(Site);
  auto Nothing = [](const Stmt *) { return false; };
  std::map<TokenRange, std::pair<bool, bool>> WantsAndCan;
  SmallVector<const Expr *> Evaluated;
  for (const Journey &Path : Site.Journeys)
    for (const Expr *Operand : operandsOf(*Path.Call)) {
      const Expr *Written = Operand->IgnoreUnlessSpelledInSource();
      TokenRange Range = Known.Stream.of(Written);
      // An earlier step has made this temporary.
      if (Making && !Range.empty() && !Making->From.Value.overlaps(Range) &&
          isTemporary(Operand))
        continue;
      Evaluated.push_back(Operand);
      auto &[Wants, Can] =
          WantsAndCan.try_emplace(Range, false, true).first->second;
      Wants |= findPart(Written, isRealCall) ||
               !Known.Quiet.holdsFor(Written, Nothing);
      Can &= !Range.empty() && canPassOn(*Written, Known.Stream) &&
             !findPart(Operand, llvm::IsaPred<ConstantExpr>) &&
             (!Making || Making->From.Value.holds(Range));
    }

  Ranges Aside;
  for (auto [Range, Both] : WantsAndCan)
    if (Both.first && Both.second)
      Aside.push_back(Range);
  for (const Expr *Operand : Evaluated) {
    const Expr *Written = Operand->IgnoreUnlessSpelledInSource();
    bool IsAside = llvm::is_contained(Aside, Known.Stream.of(Written));
    if (!Known.Quiet.holdsFor(Operand, [&](const Stmt *S) {
          return (IsAside && S == Written) || Nestable.contains(S);
        }))
      return std::nullopt;
  }
  return Aside;
}

step::Construct *Offers::makingOf(const CallSite &Site) const {
  return Site.Caller ? Site.Caller->Index.constructionWith(Site.Range.End - 1)
                     : nullptr;
}

bool Offers::needsField(const CallSite &Site) const {
  auto Suspends = [&](const Journey &Path) {
    TokenRange Extent = Path.Extent;
    while (Known.Stream.is(Extent.Begin - 1, tok::l_paren))
      --Extent.Begin;
    return Site.Caller->Index.suspensionIn(Extent);
  };
  return Site.Caller && llvm::any_of(Site.Journeys, Suspends);
}

/// Whether `Making` makes the result of the call in `Range`, and no more.
static bool makesJust(const step::Construct &Making, TokenRange Range,
                      const Tokens &Stream) {
  TokenRange Made = Making.Into->Expression;
  while (!(Made == Range) && Stream.is(Made.Begin, tok::l_paren) &&
         Stream.brackets(Made.Begin) == Made)
    Made = Made.inner();
  return Made == Range && (Making.From.Is == Initializer::Style::Direct ||
                           Making.From.Is == Initializer::Style::Copy);
}

StringRef Offers::obstacleFor(const CallSite &Site) {
  // A result must be made in place, as only C++17 promises.
  if (!callerOf(Site).getASTContext().getLangOpts().CPlusPlus17)
    return "that needs C++17";
  if (!Known.Enabled.HasThreadStorage)
    return "the target has no thread-local storage";
  if (!Known.owns(Site.Range.Begin))
    return "other files share this lowered text";
  for (const Callee *Each : Site.Called) {
    if (!Each->Frame)
      return "it is recursive";
    if (StringRef Why = Inlined.obstacleFor(*Each); !Why.empty())
      return Why;
  }
  if (callerOf(Site).isConstexpr() && !isLambdaCallOperator(&callerOf(Site)))
    return "its caller is constexpr";
  if (suspends(Site.Journeys[0].Call))
    return "an argument suspends";
  const step::Construct *Making = makingOf(Site);
  if (Making ? Making->Into->Element ||
                   !(Making->From.Value.holds(Site.Range) ||
                     makesJust(*Making, Site.Range, Known.Stream))
             : needsField(Site))
    return "its call is lowered in several steps";
  return operandsToSetAside(Site) ? ""
                                  : "making an argument may run unknown code";
}

StringRef Offers::obstacleToRoom(const CallSite &Site) {
  const FunctionDecl &Caller = callerOf(Site);
  const ASTContext &Context = Caller.getASTContext();
  const Thresholds &Limits = Known.Coroutines.Limits;
  Measure Frame = frameFor(Site);
  if (Frame.Size > Limits.EmbeddedBytes)
    return "its frame is too large";
  // The caller's own allocator need give no more.
  if (Frame.Alignment * Context.getCharWidth() >
      Context.getTargetInfo().getNewAlign())
    return "its frame is over-aligned";
  if (needsField(Site))
    return {};
  if (hasDelicatePragma(Caller, Known.Unit) || resistsInlining(Caller) ||
      (!Site.Caller && !isa<CompoundStmt>(Caller.getBody())))
    return "its caller has no place for another variable";
  // Recursion would pile the frames up on the stack.
  if (llvm::any_of(Site.Journeys, [&](const Journey &Path) {
        return Calls.isRecursive(*Path.Caller);
      }))
    return "its caller is recursive";
  uint64_t Taken =
      Site.Caller ? Site.Caller->Stack : StackTaken[bodyOf(Site, Known.Stream)];
  return Taken + Frame.Size > Limits.StackBytes
             ? "its caller would take too much stack"
             : "";
}

Code Offers::addRoom(CallSite &Site, Offer Terms) {
  Measure Frame = frameFor(Site);
  Code Type =
      form::RoomType(Code::number(Frame.Size), Code::number(Frame.Alignment));
  Frame.append({1, 1});
  if (!Site.Caller) {
    TokenRange Brace = TokenRange::at(bodyOf(Site, Known.Stream));
    std::string Name = "mn_room_" + std::to_string(++Rooms);
    // Until C++20, a lambda is constexpr only if its variables are initialised.
    const FunctionDecl &Caller = callerOf(Site);
    bool IsCleared = Caller.isConstexpr() &&
                     !Caller.getASTContext().getLangOpts().CPlusPlus20;
    Known.Coroutines.Rewrites.push_back(
        {Brace,
         form::OpenWith(Brace, Type,
                        IsCleared ? Name + form::Braces(Code()) : Code(Name))});
    StackTaken[Brace.Begin] += Frame.Size;
    return Site.RoomOnStack = Name;
  }

  const Slot *Result = needsField(Site) ? makingOf(Site)->Into : nullptr;
  Slot &Room = addSupport(Site.Caller->Planned, "room", Type, Frame, Result);
  Room.Lodger = &Site.Called.front()->Planned;
  if (!Result) {
    Site.Caller->Stack += Frame.Size;
    // Text that is copied may also be written where only its type is wanted.
    Site.RoomOnStack = {Piece::Value, Room};
    return makingOf(Site) ? Room.Name : Site.RoomOnStack;
  }
  const VarDecl *Variable = Site.Journeys[0].Variable;
  if (Terms.EndsInRoom &&
      (Variable ? Result->Declaration &&
                      Result->Declaration->getLocation() ==
                          Variable->getLocation() &&
                      !Variable->getType()->isReferenceType()
                : Result->Within &&
                      makesJust(*makingOf(Site), Site.Range, Known.Stream)))
    endInRoom(Site.Caller->Index, *Result, Room);
  return {Piece::Value, Room};
}

std::string Offers::make(CallSite &Site, Offer Terms) {
  Ranges Aside = operandsToSetAside(Site).value_or(Ranges());
  Code Arguments = Terms.HasRoom ? addRoom(Site, Terms) : Code();
  std::string Answer;
  if (Terms.Asks) {
    Answer = addSupport(Site.Caller->Planned, "callee", form::CalleeType(), {},
                        nullptr)
                 .Name;
    Arguments =
        commaSeparated({Arguments, "&" + Answer, form::boolean(Terms.Copies)});
  }

  for (TokenRange Each : Aside)
    Edits.push_back({makingOf(Site), Each, {}});
  Edits.push_back({makingOf(Site), Site.Range, Arguments});

  for (Callee *Each : Site.Called)
    Inlined.force(*Each);
  // One that runs its body may throw after it has given the offer back, and a
  // forwarder may end temporaries then.
  for (const Journey &Path : Site.Journeys)
    if (startsSuspended(*Path.Callee) == true &&
        Path.Callee == Known.definitionOf(*Path.Call))
      Nestable.insert(Path.Call);
  return Answer;
}

void Offers::finish() {
  for (const auto &[Making, Range, Terms] : llvm::reverse(Edits)) {
    auto Around = [&, &Terms = Terms](const Code &Inner) {
      return Terms.empty() ? form::Aside(Inner) : form::Offer(Terms, Inner);
    };
    if (!Making) {
      Known.Coroutines.Rewrites.push_back({Range, Around(Range)});
      continue;
    }
    Code &Value = Making->From.Value;
    Value = Value.holds(Range) ? Value.replaced(Range, Around(Range))
                               : Around(Value);
  }
  Edits.clear();
}

} // namespace movenext
