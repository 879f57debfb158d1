//===- Steps.cpp - The statements of a plan -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Plan/Steps.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace movenext {

bool Step::isSilent() const {
  if (const auto *Entering = as<step::Enter>())
    return Entering->Entered->empty();
  if (const auto *Leaving = as<step::Leave>())
    return !Leaving->Guard;
  return is<step::Gap, step::Echo>();
}

void Step::forEachCode(function_ref<void(const Code &)> Visit) const {
  std::visit(
      makeVisitor(
          [&](const step::Copy &S) { Visit(S.Statement); },
          [&](const step::Define &S) { Visit(S.Declaration); },
          [&](const step::Enter &S) {
            for_each(S.Entered->Declarations, Visit);
          },
          [&](const step::Evaluate &S) { Visit(S.Value); },
          [&](const step::Assign &S) { Visit(S.Target + S.Value); },
          [&](const step::Construct &S) { Visit(S.From.Value); },
          [&](const step::ConstructOnce &S) { Visit(S.From.Value); },
          [&](const step::Disown &S) { Visit({Piece::AllStorage, *S.Part}); },
          [&](const step::Await &S) { Visit(S.Point->Awaiter); },
          [&](const step::Return &S) { Visit(S.Statement); },
          [&](const step::BreakUnless &S) { Visit(S.Condition); },
          [&](const step::If &S) {
            for (const step::If::Test &Each : S.Tests)
              Visit(Each.Condition);
          },
          [&](const step::Switch &S) { Visit(S.Value); },
          [&](const step::While &S) { Visit(S.Condition); },
          [&](const step::For &S) { Visit(S.Condition + S.Increment); },
          [&](const step::Do &S) { Visit(S.Condition); },
          [&](const step::RangeFor &S) {
            Visit(Code(Piece::Value, *S.Iterator) + Code(Piece::Value, *S.End) +
                  S.Position);
            if (S.Link)
              Visit({Piece::Storage, *S.Link});
          },
          [&](const step::EachElement &S) {
            Visit({Piece::Storage, *S.Position});
          },
          [](const auto &) {}),
      Does);
}

void forEachStep(const Steps &Plan, function_ref<void(const Step &)> Visit) {
  for (const Step &Each : Plan) {
    Visit(Each);
    for (const Steps &Body : Each.Bodies)
      forEachStep(Body, Visit);
  }
}

} // namespace movenext
