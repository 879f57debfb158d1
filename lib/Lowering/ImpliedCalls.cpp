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

using namespace clang;

namespace movenext {
namespace {

using Picker = llvm::function_ref<const Stmt *(const CoroutineBodyStmt &)>;

/// Whether a default argument in `S` could tell who calls it, and when.
bool isSensitive(const Stmt *S, bool InDefault = false) {
  if (!S)
    return false;
  if (InDefault && isa<SourceLocExpr, MaterializeTemporaryExpr>(S))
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
  if (Name.empty()
          ? isa_and_nonnull<CXXConstructExpr>(S)
          : Callee && Callee->getIdentifier() && Callee->getName() == Name)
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
    if (llvm::none_of(
            ArrayRef<Picker>{Initial, Final, Object, Failure, End, promise},
            [&](Picker Pick) { return isSensitiveIn(Pick); }))
      return;
    Code Members = maker() + call(Object, "get_return_object") +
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
    Code Suspend = arguments(Pick, "await_suspend");
    return form::PromiseAwait(
        Name, Result.PromiseType, Held, Given.value_or(Code()),
        form::AwaiterCalls(Result.PromiseType, arguments(Pick, "await_ready"),
                           Suspend.empty() ? Suspend : ", " + Suspend,
                           arguments(Pick, "await_resume")));
  }

  /// Constructs the promise, from as many of the parameters as Clang gave it.
  Code maker() {
    if (!isSensitiveIn(promise))
      return {};
    Implied Calls = versionsOf(promise, "");
    size_t Passing = llvm::count_if(Calls.Versions, [](const Expr *Each) {
      return !argumentsOf(Each).empty() &&
             !argumentsOf(Each)[0]->isDefaultArgument();
    });
    if (Passing != 0 && Passing != Calls.Versions.size())
      return {};
    Code Declared;
    std::vector<Code> Passed;
    auto Pass = [&](const Code &Type, bool IsPack) {
      std::string Name = Result.Identifiers.numbered("argument");
      Declared += ", " + form::LValueParameter(
                             Type, IsPack ? form::Expand(Code()) + Name : Name);
      Passed.push_back(IsPack ? form::Expand(Name) : Name);
    };
    if (Passing && !Result.ObjectType.empty())
      Pass(Build.alias(Result.ObjectType, "object", Result.Body.Begin), false);
    if (Passing)
      for (const Slot *Each : Result.Parameters)
        Pass({Piece::Type, *Each}, Each->IsPack);
    Passed.push_back(arguments(promise, ""));
    Code All = commaSeparated(Passed);
    return form::PromiseMaker(Result.PromiseType, Declared,
                              All.empty() ? All : form::Paren(All));
  }

  Unwritten &Implicit;
};

} // namespace

void lowerImpliedCalls(Subject &Lowered, Unwritten &Implicit) {
  CallsWriter(Lowered, Implicit).write();
}

} // namespace movenext
