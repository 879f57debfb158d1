//===- ImpliedCalls.cpp - The promise's calls, at the user's line ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
///     struct calls {
///       decltype(auto) get_return_object() { return
///       promise.get_return_object(); } struct initial_suspend_awaiter {
///         mnx::box<const Context> argument_1{{}};
///         mnx::awaiting<Start>
///         awaiter{promise.initial_suspend(argument_1.held)};
///         ...
///
//===----------------------------------------------------------------------===//

#include "ImpliedCalls.h"
#include "Awaits.h"

using namespace clang;

namespace movenext {
namespace {

using Picker = llvm::function_ref<const Stmt *(const CoroutineBodyStmt &)>;

/// The operator co_await that `S` calls, if its operand need not bring it
/// along.
const FunctionDecl *distantOperator(const Stmt *S) {
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(S);
  if (!Call || Call->getOperator() != OO_Coawait)
    return nullptr;
  const FunctionDecl *Callee = Call->getDirectCallee();
  const Expr *Given = Call->getArg(0);
  while (const Expr *Inner = unwrap(Given))
    Given = Inner;
  const TagDecl *Operand = Given->getType()->getAsTagDecl();
  return Callee->getLexicalDeclContext()->isRecord() ||
                 isa<CXXMethodDecl>(Callee) ||
                 (Operand && Operand->getEnclosingNamespaceContext()->Equals(
                                 Callee->getEnclosingNamespaceContext()))
             ? nullptr
             : Callee;
}

/// Whether a default argument in `S` could tell who calls it, and when, or only
/// a friend may make a call in it, or only the coroutine can find one.
bool isSensitive(const Stmt *S, bool InDefault = false) {
  if (!S)
    return false;
  if (InDefault ? isa<SourceLocExpr, MaterializeTemporaryExpr>(S)
                : distantOperator(S) != nullptr)
    return true;
  if (const auto *Member = dyn_cast<MemberExpr>(S);
      Member && Member->getFoundDecl().getAccess() != AS_public)
    return true;
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(S))
    return isSensitive(Default->getExpr(), true);
  return llvm::any_of(S->children(), [&](const Stmt *Child) {
    return isSensitive(Child, InDefault);
  });
}

/// The call or construction of `Name` in `S`. An empty name is a constructor's.
const Expr *callIn(const Stmt *S, StringRef Name) {
  const auto *Call = dyn_cast_or_null<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (Name.empty() ? isa_and_nonnull<CXXConstructExpr>(S)
                   : Callee && Callee->getNameAsString() == Name)
    return cast<Expr>(S);
  if (S)
    for (const Stmt *Child : S->children())
      if (const Expr *Found = callIn(Child, Name))
        return Found;
  return nullptr;
}

class CallsWriter : Part {
public:
  CallsWriter(Subject &Lowered, Unwritten &Implicit)
      : Part(Lowered), Implicit(Implicit) {}

  void write() {
    Picker Initial = initial, Final = final, Object = object, Failure = failure,
           End = end;
    if (llvm::none_of(ArrayRef<Picker>{Initial, Final, Object, Failure, End,
                                       promise, memory},
                      [&](Picker Pick) { return isSensitiveIn(Pick); }))
      return;
    Code Members = allocator() + maker() + call(Object, "get_return_object") +
                   await(Initial, "initial_suspend") +
                   await(Final, "final_suspend") +
                   call(Failure, "unhandled_exception");
    if (!llvm::is_contained(versionsOf(End, "return_void").Versions, nullptr))
      Members += call(End, "return_void");
    Result.CallsName = Result.Identifiers.fresh("promise_calls");
    Result.CallsClass =
        form::CallsClass(Result.CallsName, Result.PromiseType, Members);
  }

private:
  using Body = const CoroutineBodyStmt &;
  static const Stmt *initial(Body B) { return B.getInitSuspendStmt(); }
  static const Stmt * final(Body B) { return B.getFinalSuspendStmt(); }
  static const Stmt *object(Body B) { return B.getReturnValueInit(); }
  static const Stmt *failure(Body B) { return B.getExceptionHandler(); }
  static const Stmt *end(Body B) { return B.getFallthroughHandler(); }
  static const Stmt *memory(Body B) { return B.getAllocate(); }
  static const Stmt *promise(Body B) { return B.getPromiseDecl()->getInit(); }

  bool isSensitiveIn(Picker Pick) const {
    return llvm::any_of(Result.Instantiations, [&](const FunctionDecl *Each) {
      return isSensitive(Pick(coroutineBody(*Each)));
    });
  }

  Implied versionsOf(Picker Pick, StringRef Name) const {
    Implied Calls;
    for (auto [Number, Each] : llvm::enumerate(Result.Instantiations)) {
      Calls.Instantiations.push_back(Number);
      Calls.Versions.push_back(callIn(Pick(coroutineBody(*Each)), Name));
    }
    return Calls;
  }

  Code arguments(Picker Pick, StringRef Name) {
    return Implicit.defaultArguments(versionsOf(Pick, Name), Result.Body.Begin)
        .value_or(Code());
  }

  Code call(Picker Pick, StringRef Name) {
    return form::PromiseCall(Name, arguments(Pick, Name));
  }

  /// What finds the await's operator, or nothing if its operand does.
  Code finder(Picker Pick) {
    SmallVector<const NamedDecl *> Operators;
    for (const Expr *Call : versionsOf(Pick, "operator co_await").Versions)
      if (const FunctionDecl *Callee = Call ? distantOperator(Call) : nullptr;
          Callee && Stream.at(Callee->getCanonicalDecl()->getLocation()) <
                        Result.Body.Begin)
        Operators.push_back(Callee);
    if (Operators.empty())
      return {};
    Slot &Finder = finderOf(Lowered, Operators, Result.Body.Begin);
    Result.NamedTypes.push_back(&Finder);
    return {Piece::Type, Finder};
  }

  Code await(Picker Pick, StringRef Name) {
    Code Held;
    auto Needs = [](unsigned, const Expr &E) {
      return isa<MaterializeTemporaryExpr>(E);
    };
    auto Keep = [&](const Implied &, const Code &Type, const Code &Value) {
      std::string Member = Result.Identifiers.numbered("argument");
      Held += form::HeldArgument(Type, Member, Value);
      return form::HeldValue(Member);
    };
    Unwritten::Keeper Keeps{Needs, Keep};
    std::optional<Code> Given = Implicit.defaultArguments(
        versionsOf(Pick, Name), Result.Body.Begin, &Keeps);
    if (!Given)
      refuse(Result.Body.Begin,
             "a default argument of the promise's " + Name +
                 " makes a temporary that cannot be written here; keep that "
                 "object in the awaiter");
    Code Awaitable =
        form::Decltype(form::Call(form::Member("mn_promise", Name), Code()));
    Held += "    " +
            form::TypeAlias("mn_awaiting", form::AwaitingType(commaSeparated(
                                               {Awaitable, finder(Pick)}))) +
            "\n";
    Code Suspend = arguments(Pick, "await_suspend");
    return form::PromiseAwait(
        Name, Result.PromiseType, Held, Given.value_or(Code()),
        form::AwaiterCalls(Result.PromiseType, arguments(Pick, "await_ready"),
                           Suspend.empty() ? Suspend : ", " + Suspend,
                           arguments(Pick, "await_resume")));
  }

  /// The parameters of a function that passes the coroutine's own on.
  struct Forwarding {
    Code Declared, Passed;
  };

  /// For the call of `Name`, if it is sensitive. It takes as many parameters as
  /// Clang gave it after its first `Fixed` arguments, and then its defaults.
  std::optional<Forwarding> forwarding(Picker Pick, StringRef Name,
                                       unsigned Fixed) {
    if (!isSensitiveIn(Pick))
      return std::nullopt;
    Implied Calls = versionsOf(Pick, Name);
    size_t Passing = llvm::count_if(Calls.Versions, [&](const Expr *Each) {
      return argumentsOf(Each).size() > Fixed &&
             !argumentsOf(Each)[Fixed]->isDefaultArgument();
    });
    if (Passing != 0 && Passing != Calls.Versions.size())
      return std::nullopt;
    Code Declared;
    std::vector<Code> Passed;
    auto Pass = [&](const Code &Type, bool IsPack) {
      std::string Own = Result.Identifiers.numbered("argument");
      Declared += ", " + form::LValueParameter(
                             Type, IsPack ? form::Expand(Code()) + Own : Own);
      Passed.push_back(IsPack ? form::Expand(Own) : Own);
    };
    if (Passing && !Result.ObjectType.empty())
      Pass(Build.alias(Result.ObjectType, "object", Result.Body.Begin), false);
    if (Passing)
      for (const Slot *Each : Result.Parameters)
        Pass({Piece::Type, *Each}, Each->IsPack);
    Passed.push_back(arguments(Pick, Name));
    return Forwarding{Declared, commaSeparated(Passed)};
  }

  Code maker() {
    std::optional<Forwarding> All = forwarding(promise, "", 0);
    return All ? form::PromiseMaker(
                     Result.PromiseType, All->Declared,
                     All->Passed.empty() ? Code() : form::Paren(All->Passed))
               : Code();
  }

  Code allocator() {
    std::optional<Forwarding> All = forwarding(memory, "operator new", 1);
    return All ? form::PromiseAllocator(
                     Result.PromiseType, All->Declared,
                     All->Passed.empty() ? Code() : ", " + All->Passed)
               : Code();
  }

  Unwritten &Implicit;
};

} // namespace

void lowerImpliedCalls(Subject &Lowered, Unwritten &Implicit) {
  CallsWriter(Lowered, Implicit).write();
}

} // namespace movenext
