//===- OpenMP.cpp - Variables that OpenMP directives name -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace movenext {
namespace {

struct Directive {
  /// The first token of the statement that follows.
  unsigned Token;
  SmallVector<StringRef> Words;

  bool hasAny(std::initializer_list<StringRef> Wanted) const {
    return llvm::any_of(Words, [&](StringRef Word) {
      return llvm::is_contained(Wanted, Word);
    });
  }
};

std::vector<Directive> directivesOf(const Subject &Lowered) {
  std::vector<Directive> All;
  if (!Lowered.Stream.isMacro("_OPENMP"))
    return All;
  for (const BodyPragma &Each : pragmasIn(Lowered)) {
    SmallVector<StringRef> Words;
    llvm::SplitString(Each.Text, Words, " \t(),:");
    if (!Words.empty() && Words[0] == "omp")
      All.push_back({Each.Token, Words});
  }
  return All;
}

} // namespace

bool usesOpenMP(const Subject &Lowered) {
  return !directivesOf(Lowered).empty();
}

// for (i = 0; i < n; ++i)  =>  for (int i = 0; i < n; ++i)
void rewriteOpenMPLoops(Subject &Lowered) {
  const Tokens &Stream = Lowered.Stream;
  for (const Directive &Each : directivesOf(Lowered)) {
    if (Stream.is(Each.Token, tok::kw_for) ||
        Stream.is(Each.Token, tok::l_brace)) {
      unsigned End = Each.Token;
      if (Stream.is(End, tok::kw_for))
        End = Stream.brackets(End + 1).End;
      if (Stream.is(End, tok::l_brace) &&
          Lowered.Found.suspendsIn({Each.Token, Stream.brackets(End).End}))
        Lowered.refuse(Each.Token, "cannot suspend inside an OpenMP construct");
    }
    if (!Each.hasAny({"for", "simd", "taskloop", "distribute", "loop"}))
      continue;
    for (unsigned For = Each.Token; Stream.is(For, tok::kw_for);) {
      auto Counter = Lowered.Result.Mentions.find(For + 2);
      if (Counter != Lowered.Result.Mentions.end() &&
          Stream.is(For + 3, tok::equal)) {
        if (Each.hasAny({"lastprivate", "linear", "simd", "loop"}))
          Lowered.refuse(For, "this OpenMP loop would leave a value in a "
                              "variable of the frame; declare its counter in "
                              "the loop");
        TokenRange Name = TokenRange::at(For + 2);
        Lowered.Result.Rewrites.push_back(
            {Name, Lowered.Build.typeOf(*Counter->second) + " " + Name});
      }
      if (!Each.hasAny({"collapse", "ordered"}))
        break;
      For = Stream.brackets(For + 1).End;
      For += Stream.is(For, tok::l_brace);
    }
  }
}

} // namespace movenext
