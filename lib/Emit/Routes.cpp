//===- Routes.cpp - How a resumption reaches its label --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Routes.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace movenext {

void States::add(States Later) {
  if (Later.empty())
    return;
  First = empty() ? Later.First : First;
  Last = Later.Last;
}

bool Router::isBarrier(const Step &S) {
  return S.Is == Step::Kind::Enter ? !S.Entered->empty()
                                   : S.Is == Step::Kind::Statement && S.Barrier;
}

bool Router::isSealed(const Step &S) {
  // A plain block that begins with a barrier reads better with its label
  // outside.
  return S.Is == Step::Kind::Compound &&
         (S.Barrier ||
          (S.Arms[0].Head.empty() && isBarrier(S.Arms[0].Body.front())));
}

States Router::statesIn(const Step &S) {
  if (S.Is == Step::Kind::Suspend)
    return {S.Suspended->State, S.Suspended->State};
  if (S.Is != Step::Kind::Compound)
    return {};
  if (auto Found = Known.find(&S); Found != Known.end())
    return Found->second;
  States Result;
  for (const Arm &Each : S.Arms)
    Result.add(statesIn(Each.Body));
  return Known[&S] = Result;
}

// Looks inwards from both ends, so that a long scope is not read at each
// barrier.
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
    if (isBarrier(Each)) {
      if (States Rest = statesIn(List.drop_front(Position)); !Rest.empty())
        Result.push_back({Rest, &Each});
      break;
    }
    States Own = statesIn(Each);
    if (Own.empty())
      continue;
    if (Each.Is == Step::Kind::Suspend || isSealed(Each))
      Result.push_back({Own, &Each});
    else
      for (const Arm &Inner : Each.Arms)
        append_range(Result, routes(Inner.Body));
  }
  return Result;
}

} // namespace movenext
