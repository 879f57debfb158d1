//===- SpellSteps.cpp - The C++ for each step -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Spell.h"
#include "movenext/Plan/Forms.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace movenext {

static Code storage(const Slot &S) { return {Piece::Storage, S}; }

/// The expression that begins the life of what `S` holds.
static Code construction(const Slot &S, const Initializer &From) {
  using Style = Initializer::Style;
  Code Place = "::new (" + Code(Piece::Place, S) + ") ";
  Code Type(Piece::Type, S), Box = "mnx::box<" + Type + ">";
  auto New = [&](const Code &Of, const Code &Brackets) {
    return From.NeedsPrvalue ? Place + Of + "(" + Of + Brackets + ")"
                             : Place + Of + Brackets;
  };
  // An await's field checks the types of its parts.
  auto Checked = [&](const Code &Made) {
    return S.Within ? Made : storage(S) + ".holds(" + Made + ")";
  };
  switch (From.Is) {
  case Style::Direct:
    if (From.IsChecked)
      return Checked(New("auto", "(" + From.Value + ")"));
    return New(Type, "(" + From.Value + ")");
  case Style::Copy:
    return New(Box, "{" + From.Value + "}");
  case Style::Brackets:
    return New(Type, From.Value);
  case Style::Wrapped:
    return New(Box, From.Value);
  case Style::Typed:
    return From.IsChecked ? Checked(Place + From.Value) : Place + From.Value;
  case Style::Bind:
    return storage(S) + (From.IsChecked ? ".bind_exactly(" : ".bind(") +
           From.Value + ")";
  case Style::MaybeVoid:
    return storage(S) + ".hold([&]() -> " + Type + " { return " + From.Value +
           "; })";
  case Style::Deferred:
    return storage(S) + ".hold(" + form::Thunk(From.Value) + ")";
  case Style::Own:
    return storage(S) + ".own(" + From.Value + ")";
  case Style::Built:
    return S.Is == Slot::Role::Local ? Code() : storage(S);
  case Style::Await:
    return storage(S) + ".begin(" + Code(Piece::Value, *S.Owner->Promise) +
           ", " + From.Value + ")";
  }
  llvm_unreachable("unknown style");
}

static Code construct(const step::Construct &S) {
  Code Made = construction(*S.Into, S.From);
  if (S.Into->Within)
    return Made;
  if (S.Guard)
    return S.Guard->Guard + ".add(" + Made + ");";
  if (S.Into->Conditional)
    return storage(*S.Into) + ".made(" + Made + ");";
  return Made + ";";
}

static Code enlist(const step::Enlist &S) {
  const Cleanup &Due = S.Guard->Cleanups[S.Cleanup];
  Code Text;
  for (const Slot *Each : reverse(Due.Slots))
    Text += Due.Is == Cleanup::Kind::Release
                ? Code(Piece::Member, *Each) + "block = nullptr;\n"
                : Code(Piece::AllStorage, *Each) + ".reset();\n";
  return Text + S.Guard->Guard + ".add();";
}

Code statementOf(const Step &S, const Coroutine &Planned) {
  Code Text = std::visit(
      makeVisitor([](const step::Define &D) { return D.Declaration; },
                  [](const step::Assume &A) { return A.Assertion; },
                  [](const step::Leave &L) {
                    return L.Guard ? Code(L.Guard->Guard + ".end();") : Code();
                  },
                  [](const step::Evaluate &E) { return E.Value + ";"; },
                  [](const step::Assign &A) {
                    return A.Target + " = " + A.Value + ";";
                  },
                  [](const step::Construct &C) { return construct(C); },
                  [](const step::ConstructOnce &C) {
                    return (C.PerThread ? "mnx::once_per_thread<"
                                        : "mnx::once<") +
                           C.Tag + ", " + Code(Piece::Type, *C.Into) +
                           ">([&] { return " + construction(*C.Into, C.From) +
                           "; });";
                  },
                  [](const step::Enlist &E) { return enlist(E); },
                  [](const step::Disown &D) {
                    return Code(Piece::AllStorage, *D.Part) + ".reset();";
                  },
                  [](const step::Return &R) { return R.Statement; },
                  [&](step::FlowOff) {
                    return Code(Planned.StepName + ".flow_off();");
                  },
                  [](const step::BreakUnless &B) {
                    return "if (!" + B.Condition + ") break;";
                  },
                  [](const auto &) { return Code(); }),
      S.Does);
  for (const Expansion *Pack : S.Expands)
    Text = "mnx::with_indices<" + Pack->Size + ">([&](auto... " + Pack->Index +
           ") { " + Text + " });";
  if (S.is<step::Return>() && !S.Expands.empty())
    Text += "\nreturn;";
  return Text;
}

// m.awaiter_1.begin(promise, {
//     ::new (m.awaiter_1.temp_1) auto(path + ".bak"),
//     ::new (m.awaiter_1) auto(store(m.awaiter_1.temp_1.take()))});
Code statementOf(const Step &Begins, ArrayRef<const Step *> Parts,
                 const Coroutine &Planned) {
  Step Whole = Begins;
  Code &Operand = Whole.as<step::Construct>()->From.Value;
  std::vector<Code> All;
  for (const Step *Each : Parts)
    All.push_back(statementOf(*Each, Planned));
  if (!Operand.empty())
    All.push_back(Operand);
  Operand = All.front();
  if (All.size() > 1) {
    Code Origin =
        Piece{Piece::Origin,
              {},
              TokenRange::at(Begins.as<step::Construct>()->Into->Token)};
    Operand = "{";
    for (const Code &Each : All)
      Operand += "\n    " + Origin + Each + (&Each == &All.back() ? "}" : ",");
  }
  return statementOf(Whole, Planned);
}

static Code headOf(const step::If &S, size_t Body) {
  using Kind = step::If::Test::Kind;
  if (Body == S.Tests.size())
    return "else";
  const auto &[Is, Condition] = S.Tests[Body];
  Code Head = Is == Kind::Consteval
                  ? Condition
                  : (Is == Kind::Constexpr ? "if constexpr (" : "if (") +
                        Condition + ")";
  return Body ? "else " + Head : Head;
}

static Code headOf(const step::RangeFor &S) {
  Code Position =
      S.Position.empty() ? Code(Piece::Value, *S.Iterator) : S.Position;
  Code Increment = "++" + Position;
  if (S.Link)
    Increment = Code(Piece::Member, *S.Link) + "increment(" + Position + ")";
  return "for (; " + Position + " != " + Code(Piece::Value, *S.End) + "; " +
         Increment + ")";
}

static Code spaced(const Code &Text) {
  return Text.empty() ? Text : " " + Text;
}

static Code headOf(const step::Try &S, size_t Body) {
  if (Body == 0)
    return "try";
  const step::Try::Handler &Handler = S.Handlers[Body - 1];
  if (Handler.Type.empty())
    return Handler.Head;
  return "catch (" + Handler.Type + (Handler.Name.empty() ? "" : " ") +
         Handler.Name + ")";
}

// (f(co_await tasks), ...)
//
//   if (mnx::each<sizeof...(tasks)>(step, m.position, [&](auto index) {
//     ...
//     f(m.awaiter[index]->await_resume());
//   })) return;
static Code headOf(const step::EachElement &S, const Coroutine &Planned) {
  return "if (mnx::each<" + S.Pack->Size + ">(" + Planned.StepName + ", " +
         storage(*S.Position) + ", [&](auto " + S.Pack->Index + ")";
}

Code headOf(const Step &S, size_t Body, const Coroutine &Planned,
            const step::Assign *Before) {
  Code Start = Before ? Before->Target + " = " + Before->Value : Code();
  return std::visit(
      makeVisitor(
          [&](const step::If &I) { return headOf(I, Body); },
          [](const step::Switch &W) { return "switch (" + W.Value + ")"; },
          [](const step::While &W) { return "while (" + W.Condition + ")"; },
          [&](const step::For &F) {
            return "for (" + Start + ";" + spaced(F.Condition) + ";" +
                   spaced(F.Increment) + ")";
          },
          [](const step::Do &) { return Code("do"); },
          [](const step::RangeFor &F) { return headOf(F); },
          [&](const step::Try &T) { return headOf(T, Body); },
          [&](const step::EachElement &E) { return headOf(E, Planned); },
          [](const auto &) { return Code(); }),
      S.Does);
}

Code tailOf(const Step &S) {
  if (const auto *Loop = S.as<step::Do>())
    return " while (" + Loop->Condition + ");";
  return S.is<step::EachElement>() ? ")) return;" : Code();
}

Code enderOf(const Cleanup &Due) {
  const Slot &First = *Due.Slots[0];
  if (Due.Is == Cleanup::Kind::Release)
    return "mnx::on_end([&] { if (" + Code(Piece::Member, First) + "block) " +
           Due.Release + "; })";
  if (Due.Is == Cleanup::Kind::Elements) {
    Code Ends;
    for (const Slot *Each : reverse(Due.Slots))
      Ends += " " + storage(*Each) + ".end();";
    return "mnx::each_backwards<" + First.Element->Size + ">([&](auto " +
           First.Element->Index + ") {" + Ends + " })";
  }
  Code Own = storage(First);
  if (Due.Room)
    return "mnx::owner_in(" + storage(*Due.Room) + ", " + Own + ")";
  if (Due.PrivateType.empty())
    return Own;
  return "mnx::on_end([&] { using " + Due.PrivateType +
         " = mnx::bare<decltype(" + Own + ".get())>; " +
         (First.Conditional ? "if (" + Own + ".filled) " : Code()) + Own +
         "->~" + Due.PrivateType + "(); })";
}

Code callOf(const Suspension &Point, const Coroutine &Planned) {
  bool IsSure =
      Point.CopiesCallee || Point.Runs == Suspension::Strategy::Complete;
  return (Point.Answer.empty() ? "mnx::call"
                               : Point.Answer + (IsSure ? ".run" : ".call")) +
         "(mnx::hand_over(" + Point.Awaiter + ", " + Planned.Promise->Name +
         "), " + Planned.StepName + ")";
}

} // namespace movenext
