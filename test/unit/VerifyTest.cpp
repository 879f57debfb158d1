//===- VerifyTest.cpp - Wrong outputs that must be seen -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Verify/Verify.h"
#include "Driver/Plans.h"
#include "Driver/Reparse.h"
#include "Support.h"
#include "movenext/Analysis/Tokens.h"
#include "movenext/Frontend/ParsedUnit.h"
#include "movenext/Plan/Plan.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace movenext::test {
namespace {

/// One line for each, without the words that all errors have.
std::string brief(const std::vector<std::string> &Diagnostics) {
  SmallVector<std::string> Lines;
  for (StringRef Each : Diagnostics) {
    Each.consume_back("; this is a fault in movenext");
    auto [Line, Rest] = Each.split("error: the lowering ");
    Lines.push_back(Line.str() + Rest.str());
  }
  return join(Lines, "\n");
}

/// A coroutine, and ways of lowering it that are written by hand.
struct Case {
  /// What stands before the body and after it, in the output too.
  std::string Head, Body, Tail = {};

  /// In `Steps`, text between two `@` is a copy of the same text in the body.
  std::string loweredTo(StringRef Steps) const {
    std::string Front = Prelude + Head + "{", Result;
    std::string Source = Front + Body + "}" + Tail;
    parseSource(Source, [&](const Parsed &Input) {
      TracedText Text;
      auto Copy = [&](unsigned Begin, unsigned Length) {
        Text.append(
            Source.substr(Begin, Length),
            {{Origin::Bytes, 0, Begin, Begin + Length,
              Input.Unit.Preprocessor.getSourceManager().getMainFileID()}});
      };
      Copy(0, Front.size());
      // Every body awaits a Park, and most cases are not about that.
      Text.append("[&] { Park park; park.await_ready(); "
                  "park.await_suspend({}); park.await_resume();");
      bool IsCopy = false;
      for (StringRef Part : split(Steps, '@')) {
        if (!std::exchange(IsCopy, !IsCopy)) {
          Text.append(Part);
          continue;
        }
        ASSERT_EQ(StringRef(Body).count(Part), 1U) << Part.str();
        Copy(Front.size() + Body.find(Part), Part.size());
      }
      Text.append("}(); return {};");
      Copy(Front.size() + Body.size(), Tail.size() + 1);
      parseSource(Text.Text, [&](const Parsed &Output) {
        Result = brief(diagnosticsOf(Input.Unit, [&] {
          verify(Input.Unit, Output.Unit, Text.Origins);
        }));
      });
    });
    return Result;
  }
};

TEST(Verify, HoldsASpillToTheTypeOfItsValue) {
  Case C = {"long next(); Job f()", "next() + co_await Park{};"};
  EXPECT_EQ(C.loweredTo("long s = @next()@; s @+@ @Park{}@.await_resume();"),
            "");
  EXPECT_EQ(
      C.loweredTo("int s = @next()@; long(s) @+@ @Park{}@.await_resume();"),
      "1: changes the conversions from [] to [IntegralCast 'int']");
}

TEST(Verify, HoldsAVariableToItsType) {
  Case C = {"Job f()", "short n = 1; co_await Park{};\nn++;"};
  EXPECT_EQ(C.loweredTo("short s = @1@; auto &n = s; @n++;@"), "");
  EXPECT_EQ(C.loweredTo("int s = @1@; auto &n = s; @n++;@"),
            "2: changes the type from 'short' to 'int'");
}

TEST(Verify, SeesABitFieldLoseItsPromotion) {
  Case C = {"struct H { unsigned length : 6; }; Job f(H h)",
            "h.length > co_await Park{};"};
  EXPECT_EQ(C.loweredTo("int s = @h.length@; s @>@ Park{}.await_resume();"),
            "");
  EXPECT_EQ(C.loweredTo("auto s = @h.length@; s @>@ Park{}.await_resume();"),
            "1: changes the type of an operand from 'int' to 'unsigned int'");
}

TEST(Verify, SeesASliceInOneInstantiation) {
  Case C = {"struct A {}; struct B : A {};\n"
            "template <class T> struct Gives { operator T(); };\n"
            "template <class T> Job f(Gives<T> source)",
            "\nconst A &a = source; co_await Park{};",
            "Job a = f(Gives<A>()), b = f(Gives<B>());"};
  EXPECT_EQ(C.loweredTo("T whole = @source@;"), "");
  EXPECT_EQ(C.loweredTo("A part = @source@;"),
            "4: changes the conversions from ['Gives<B>::operator B()', "
            "DerivedToBase 'const A'] to ['Gives<B>::operator B()', "
            "DerivedToBase 'A', 'A::A(A &&)']\n"
            "3: note: in the instantiation 'f<B>'");
}

TEST(Verify, SeesALambdaDeduceAReference) {
  Case C = {"Job f()", "int n = 0; co_await Park{};\n"
                       "[&]() -> decltype(auto) { return n; };"};
  std::string Lambda = "@[&]() -> decltype(auto) { return n; };@";
  EXPECT_EQ(C.loweredTo("int n = 0;" + Lambda), "");
  EXPECT_EQ(C.loweredTo("int s = 0; auto &n = s;" + Lambda),
            "2: changes the conversions of an operand from "
            "[LValueToRValue 'int'] to []");
}

TEST(Verify, SeesACopyInPlaceOfAReference) {
  Case C = {"void g(const int &, int); int count; Job f()",
            "g(count, co_await Park{});"};
  EXPECT_EQ(C.loweredTo("int &s = @count@; @g(@s, 1@);@"), "");
  EXPECT_EQ(C.loweredTo("int s = @count@; @g(@s, 1@);@"),
            "1: changes the conversions from [] to [LValueToRValue 'int']");
}

TEST(Verify, AllowsAnExtraMoveButNoMoveInPlaceOfACopy) {
  Case C = {"struct S {} x; void g(S, int); Job f()", "g(x, co_await Park{});"};
  EXPECT_EQ(C.loweredTo("S s = @x@; @g(@static_cast<S &&>(s), 1@);@"), "");
  EXPECT_EQ(
      C.loweredTo("@g(@static_cast<S &&>(@x@), 1@);@"),
      "1: changes the conversions from ['S::S(const S &)'] to ['S::S(S &&)']");
}

TEST(Verify, SeesAnotherOverload) {
  Case C = {"void g(int &, int); void g(int &&, int); Job f()",
            "g(7, co_await Park{});"};
  EXPECT_EQ(C.loweredTo("int s = @7@; @g(@static_cast<int &&>(s), 1@);@"), "");
  EXPECT_EQ(C.loweredTo("int s = @7@; @g(@s, 1@);@"),
            "1: changes the callee from 'g(int &&, int)' to 'g(int &, int)'");
}

TEST(Verify, SeesAnotherOverloadInACallThatIsImplied) {
  Case C = {"struct P { P(int, int &); P(int, const int &); }; int n; Job f()",
            "P p(7, n); co_await Park{};"};
  EXPECT_EQ(C.loweredTo("P s(@7@, n);"), "");
  EXPECT_EQ(C.loweredTo("const int &c = n; P s(@7@, c);"),
            "1: changes the function that takes the value from "
            "'P::P(int, int &)' to 'P::P(int, const int &)'");
}

TEST(Verify, SeesAnotherValueCategory) {
  Case C = {"struct S { int field; }; Job f()", "S{co_await Park{}}.field;"};
  EXPECT_EQ(C.loweredTo("S s{1}; static_cast<S &&>(s)@.field@;"), "");
  EXPECT_EQ(C.loweredTo("S s{1}; s@.field@;"),
            "1: changes the value category from xvalue to lvalue");
}

TEST(Verify, SeesAGeneratedNameHideTheUsers) {
  Case C = {"int m; Job f()", "co_await Park{}; m = 1;"};
  EXPECT_EQ(C.loweredTo("int m; @m = 1;@"),
            "1: changes what is named from 'm' to a local or built-in one");
}

TEST(Verify, SeesAnotherAnswer) {
  Case C = {"Job f()", "alignas(32) char c; co_await Park{}; __alignof__(c);"};
  EXPECT_EQ(C.loweredTo("char s; auto &c = s; @__alignof__(c);@"),
            "1: changes the value from 32 to 1");
}

TEST(Verify, SeesACallGoMissing) {
  Case C = {"void g(); Job f()", "co_await Park{};\ng();"};
  EXPECT_EQ(C.loweredTo("g();"), "2: loses this call");
}

TEST(Verify, SeesAnAwaitCallAnotherOverload) {
  Case C = {
      "struct W : Park { int await_resume() &; int await_resume() const &; };"
      "Job f(W w)",
      "co_await w ;"};
  EXPECT_EQ(C.loweredTo("auto &s = @w ;@ s.await_resume();"), "");
  EXPECT_EQ(C.loweredTo("const auto &s = @w ;@ s.await_resume();"),
            "1: loses the call of 'W::await_resume() &'");
}

TEST(Verify, KnowsALocalTypeThatHasMoved) {
  Case C = {"template <class T> void g(T) {} Job f()",
            "struct A {};\nstruct B {};\nA a; co_await Park{}; g(a);"};
  std::string Types = "auto make = [] { @struct A {};@ return A(); };"
                      "@struct B {};@";
  EXPECT_EQ(C.loweredTo(Types + "auto a = make(); @g(a);@"), "");
  EXPECT_EQ(C.loweredTo(Types + "B a; @g(a);@"),
            "3: changes the callee from 'g<A>(A)' to 'g<B>(B)'");
}

/// What --verify says of the real output, with `New` for each `Old` in it.
std::string planted(StringRef Source, StringRef Old, StringRef New) {
  std::string Result;
  parseSource(Prelude + Source.str(), [&](const Parsed &Input) {
    Tokens Stream(Input.Unit);
    Program Plans{&Stream};
    ASSERT_TRUE(makePlans(Input.Unit, {}, Plans));
    Edits Changes = emitMachines(Input.Unit, Plans, {true});
    for (auto &[File, List] : Changes)
      for (Edit &Each : List)
        Each.Text = join(split(Each.Text, Old), New);
    Result = brief(diagnosticsOf(Input.Unit, [&] {
      verifyOutput(Input.Unit, Input.Request, Input.Graph, Changes);
    }));
  });
  return Result;
}

constexpr StringLiteral Sum = R"(long next();
Job f() {
  long total = next();
  co_await Park{};
  total += 1;
})";

TEST(Verify, CatchesAWrongSlotTypeInAMachine) {
  EXPECT_EQ(planted(Sum, "long", "long"), "");
  EXPECT_PRED_FORMAT2(testing::IsSubstring,
                      "5: changes the type from 'long' to 'char'",
                      planted(Sum, "long", "char"));
}

TEST(Verify, ReportsAnOutputThatClangRejects) {
  testing::internal::CaptureStderr();
  std::string Reported = planted(Sum, "long", "lung");
  EXPECT_NE(
      testing::internal::GetCapturedStderr().find("unknown type name 'lung'"),
      std::string::npos);
  EXPECT_EQ(Reported, "0: error: cannot verify the output: Clang rejects the "
                      "lowered code, as shown above");
}

} // namespace
} // namespace movenext::test
