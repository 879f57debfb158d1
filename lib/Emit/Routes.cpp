//===- Routes.cpp - How a resumption reaches its label --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Routes.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace movenext {

bool Router::blocksJumps(const Step &S) {
  const auto *Defined = S.as<step::Define>();
  return Defined ? !Defined->IsStatic : S.is<step::Enter>() && !S.isSilent();
}

bool Router::isEnteredFromTop(const Step &S) {
  if (const auto *If = S.as<step::If>())
    return If->Tests[0].Is != step::If::Test::Kind::Plain;
  // A plain block that begins by blocking jumps reads better with its label
  // outside.
  return S.is<step::Try, step::EachElement>() ||
         (S.is<step::Block>() && blocksJumps(S.Bodies[0].front()));
}

States Router::statesIn(const Step &S) {
  if (const auto *Await = S.as<step::Await>();
      Await && Await->Point->Runs != Suspension::Strategy::Complete)
    return {Await->Point->State, Await->Point->State};
  if (S.Bodies.empty())
    return {};
  if (auto Found = Known.find(&S); Found != Known.end())
    return Found->second;
  States Result;
  for (const Steps &Each : S.Bodies)
    Result.add(statesIn(Each));
  return Known[&S] = Result;
}

// Looks inwards from both ends, so that a long scope is not read at each step
// that blocks jumps.
States Router::statesIn(ArrayRef<Step> List) {
  auto Suspends = [&](const Step &Each) { return !statesIn(Each).empty(); };
  const Step *First = find_if(List, Suspends);
  if (First == List.end())
    return {};
  return {statesIn(*First).First,
          statesIn(*find_if(reverse(List), Suspends)).Last};
}

std::vector<Route> Router::routes(ArrayRef<Step> List) {
  std::vector<Route> Result;
  for (auto [Position, Each] : enumerate(List)) {
    if (blocksJumps(Each)) {
      if (States Rest = statesIn(List.drop_front(Position)); !Rest.empty())
        Result.push_back({Rest, &Each});
      break;
    }
    States Own = statesIn(Each);
    if (Own.empty())
      continue;
    if (Each.is<step::Await>() || isEnteredFromTop(Each))
      Result.push_back({Own, &Each});
    else
      for (const Steps &Inner : Each.Bodies)
        append_range(Result, routes(Inner));
  }
  return Result;
}

} // namespace movenext
