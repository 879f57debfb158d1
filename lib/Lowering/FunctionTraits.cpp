//===- FunctionTraits.cpp - What move_next takes over ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FunctionTraits.h"
#include "movenext/Analysis/Heads.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace movenext {

/// Whether an attribute says how the statements of a function are compiled.
/// Clang drops those that only GCC knows, so this goes by the name.
static bool coversBody(StringRef Name) {
  Name = Name.trim('_');
  return Name.starts_with("no_sanitize") ||
         llvm::is_contained(
             {"target", "optimize", "optnone", "no_address_safety_analysis",
              "disable_sanitizer_instrumentation", "no_stack_protector",
              "stack_protect", "no_instrument_function",
              "no_profile_instrument_function", "no_thread_safety_analysis",
              "speculative_load_hardening", "zero_call_used_regs"},
             Name);
}

static void addAttributes(TokenRange Head, const Tokens &Stream,
                          std::set<TokenRange> &Into) {
  for (unsigned Token = Head.Begin; Token < Head.End; ++Token) {
    TokenRange List = attributeAt(Token, Stream);
    for (unsigned Name = List.Begin + 2; Name < List.End; ++Name) {
      if (Stream.word(Name).empty())
        continue;
      unsigned End = Stream.is(Name + 1, tok::l_paren)
                         ? Stream.brackets(Name + 1).End
                         : Name + 1;
      if (coversBody(Stream.word(Name)))
        Into.insert({Name, End});
      Name = End - 1;
    }
  }
}

/// Whether only coroutines, and functions marked as their wrappers, may return
/// what `F` does.
static bool needsWrapperMark(const FunctionDecl *F) {
  const RecordDecl *Class = F->getReturnType()->getAsRecordDecl();
  return Class && Class->hasAttr<CoroReturnTypeAttr>();
}

static void markAsWrapper(Coroutine &Result, const Tokens &Stream) {
  const FunctionDecl &F = *Result.Function;
  unsigned Token = Stream.at(
      F.getQualifier() ? F.getQualifierLoc().getBeginLoc() : F.getLocation());
  if (isLambdaCallOperator(&F)) {
    Token = Stream.at(F.getFunctionTypeLoc().getReturnLoc().getBeginLoc());
    while (!Stream.is(Token, tok::arrow))
      --Token;
    if (const Expr *Condition =
            F.getType()->castAs<FunctionProtoType>()->getNoexceptExpr())
      Token = Stream.at(Condition->getBeginLoc()) - 2;
    Token -= Stream.is(Token - 1, tok::kw_noexcept);
    Token -= Stream.is(Token - 1, tok::kw_mutable);
  }
  Result.Rewrites.push_back({TokenRange::at(Token),
                             form::WrapperAttribute() + TokenRange::at(Token)});
}

/// Adds the braces that begin the functions of the classes in `Scope`, which
/// include its lambdas.
static void addInnerBodies(const DeclContext &Scope, const Tokens &Stream,
                           std::vector<unsigned> &Into) {
  for (const Decl *Each : Scope.decls())
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Each))
      addInnerBodies(*Class, Stream, Into);
    else if (const FunctionDecl *F = Each->getAsFunction();
             F && !F->isImplicit() && !F->isDefaulted() &&
             F->doesThisDeclarationHaveABody() &&
             isa<CompoundStmt>(F->getBody()))
      Into.push_back(Stream.at(F->getBody()->getBeginLoc()));
}

// A class may move out of its block, and so away from the block's pragma:
//
//   float twice(float x) { _Pragma("clang fp reassociate(on)") return x + x; }
static void repeatBlockPragmas(Subject &Lowered) {
  const Tokens &Stream = Lowered.Stream;
  std::vector<unsigned> Bodies;
  std::map<unsigned, Code> Repeated;
  for (const BodyPragma &Each : pragmasIn(Lowered)) {
    StringRef Text = Each.Text;
    if (!Stream.is(Each.Token - 1, tok::l_brace) ||
        llvm::none_of(ArrayRef<StringRef>{"STDC", "clang fp", "float_control"},
                      [&](StringRef Kind) { return Text.starts_with(Kind); }))
      continue;
    if (Bodies.empty())
      addInnerBodies(Lowered.Pattern, Stream, Bodies);
    TokenRange Block = Stream.brackets(Each.Token - 1);
    for (unsigned Brace : Bodies)
      if (Block.contains(Brace) && Brace != Block.Begin)
        Repeated[Brace] += " " + form::Pragma(form::StringLiteral(Text));
  }
  for (const auto &[Brace, Pragmas] : Repeated)
    Lowered.Result.Rewrites.push_back(
        {TokenRange::at(Brace), TokenRange::at(Brace) + Pragmas});
}

void carryOverAttributes(Subject &Lowered) {
  Coroutine &Result = Lowered.Result;
  const Tokens &Stream = Lowered.Stream;
  std::set<TokenRange> Found;
  for (const FunctionDecl *Each : Result.Function->redecls())
    addAttributes(headOf(*Each, Stream), Stream, Found);
  Result.Attributes.assign(Found.begin(), Found.end());

  if (llvm::any_of(Result.Instantiations, needsWrapperMark))
    markAsWrapper(Result, Stream);

  repeatBlockPragmas(Lowered);
  Result.ResetsPacking =
      Result.AllowsPragmas &&
      llvm::any_of(Lowered.Unit.Pragmas, [](const Pragma &Each) {
        return StringRef(Each.Text).starts_with("pack");
      });

  // Each resumption has a stack frame of its own.
  for (unsigned Call : Lowered.Found.StackAllocations)
    if (Lowered.Found.maySuspendAfter(Call))
      Lowered.refuse(Call, "memory from alloca cannot last across a "
                           "suspension; use an array or a std::vector");
}

// [held](this auto self) -> Task { use(held); }
//
//   auto held_offset = mnx::offset_in(self, held);
//   auto move_next = [&, held_offset](...) {
//     auto& held = held_offset.in(m.arguments.self);
void bindOwnCaptures(Subject &Lowered, Locals &Hoisted, Scope &In) {
  Coroutine &Result = Lowered.Result;
  const FunctionDecl &F = *Result.Function;
  if (!isLambdaCallOperator(&F) || !F.hasCXXExplicitFunctionObjectParameter() ||
      F.getParamDecl(0)->getType()->isReferenceType())
    return;

  // In a template, only an instantiation knows what is captured implicitly.
  const auto *Closure = cast<CXXRecordDecl>(
      (Result.Instantiations.empty() ? &F : Result.Instantiations[0])
          ->getParent());
  Code Self = Result.Parameters[0]->Variable;
  Code Copy =
      Result.HasPack ? Self : Code(Piece::Storage, *Result.Parameters[0]);
  Lowered.Build.beginSegment(In, Result.Body.Begin);
  for (const LambdaCapture &Capture : Closure->captures()) {
    if (Capture.getCaptureKind() == LCK_StarThis)
      Lowered.refuse(
          Result.Body.Begin,
          "a coroutine lambda that takes its closure by value cannot "
          "capture *this; write [self = *this]");
    if (Capture.getCaptureKind() != LCK_ByCopy)
      continue;
    SourceLocation Declared = Capture.getCapturedVar()->getLocation();
    auto Named = llvm::find_if(Lowered.Found.Mentions, [&](const auto &Each) {
      return Each.first->getLocation() == Declared;
    });
    if (Named == Lowered.Found.Mentions.end() || Hoisted.slotOf(Named->first))
      continue;
    const ValueDecl &Variable = *Named->first;
    if (Variable.isParameterPack())
      Lowered.refuse(
          Result.Body.Begin,
          "a coroutine lambda that takes its closure by value cannot "
          "capture a pack; capture a std::tuple");
    Slot &S = Hoisted.add(Variable, Variable.getName().str());
    S.Stored = Slot::Storage::None;
    S.Token = Result.Body.Begin;
    S.Is = Slot::Role::Parameter;
    std::string Offset = Result.Identifiers.fresh(S.Variable + "_offset");
    Result.Preamble.push_back(
        {form::Deduced(Offset, form::OffsetIn(Self, S.Variable))});
    Result.Captures.emplace_back(Offset);
    // Clang crashes on the decltype of such a capture.
    S.Type = form::MemberType(form::Decltype(Offset), "type");
    In.Current->Declarations.push_back(
        form::Alias(S.Variable, form::PartAt(Copy, Offset)));
  }
}

} // namespace movenext
