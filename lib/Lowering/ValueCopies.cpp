//===- ValueCopies.cpp - What a copy of a value must do -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The user's compiler works out from the fields' types whether they can be
/// copied. What no type shows, a pointer into the machine, is found here.
///
//===----------------------------------------------------------------------===//

#include "Shapes.h"
#include "ValueMachines.h"
#include "movenext/Analysis/Obstacles.h"
#include "movenext/Frontend/Values.h"

using namespace clang;

namespace movenext {
namespace {

/// What is assumed of the size of another function's struct, so that those
/// which are never alive together come to share a field.
constexpr std::uint64_t UsualValueSize = 64;

bool isKept(const Slot &S) {
  return S.inFrame() || (S.Is == Slot::Role::Parameter && S.Declaration);
}

bool isOfForm(const Slot &S, Form Wanted) {
  return llvm::hasSingleElement(S.Type) && S.Type.begin()->Node &&
         S.Type.begin()->Node->Is == Wanted;
}

/// Whether a copy of its bytes is all that `S` can need.
bool isPlainly(const Slot &S) {
  if (S.Is == Slot::Role::Parameter) {
    QualType T = S.Declaration->getType();
    return !T->isInstantiationDependentType() && !T->isUndeducedType() &&
           T.getNonReferenceType()->isScalarType();
  }
  return S.Stored == Slot::Storage::Plain && !isOfForm(S, Form::AllocationType);
}

KeptTokens::Operand::Held heldIn(const Slot &S) {
  using Held = KeptTokens::Operand::Held;
  if (S.IsReference)
    return Held::AsItIs;
  if (S.Size || S.Stored == Slot::Storage::Plain || isOfForm(S, Form::Bare))
    return Held::Value;
  return isOfForm(S, Form::ReadType) ? Held::ValueIfScalar : Held::AsItIs;
}

class Describer : Part {
public:
  explicit Describer(Subject &Lowered) : Part(Lowered) {}

  void listFields();
  void listObstacles();

private:
  KeptTokens keptTokens() const;
};

} // namespace

void Describer::listFields() {
  // An aggregate has its slot before it is whole.
  llvm::DenseMap<const Slot *, unsigned> Whole;
  unsigned State = 0;
  forEachStep(Result.Plan, [&](const Step &Each) {
    State += Each.is<step::Await>();
    if (const auto *Made = Each.as<step::Construct>();
        Made && !Made->Into->Conditional && !Made->Into->Element)
      Whole.try_emplace(Made->Into, State + 1);
  });

  for (Slot &Each : Result.Slots) {
    if (Each.Declaration && !Each.IsReference &&
        involvesValue(Each.Declaration->getType()))
      Each.Size = UsualValueSize;
    if (Each.Is == Slot::Role::Awaiter && !Each.Size)
      Each.Size = UsualValueSize;
    if (!Each.inFrame() && Each.Is != Slot::Role::Parameter)
      continue;
    States Alive = {std::max(Each.Spans.First, Whole.lookup(&Each)),
                    Each.Spans.Last};
    if (Each.hasStorage() && !Each.IsReference && !isPlainly(Each) &&
        (Each.Is == Slot::Role::Parameter || !Alive.empty()))
      Result.AsValue->Listed.push_back({&Each, Alive});
  }
}

KeptTokens Describer::keptTokens() const {
  KeptTokens Kept;
  Kept.NamedAgain = Lowered.NamedAgain;
  for (const Slot &Each : Result.Slots) {
    if (!isKept(Each) || Each.Is == Slot::Role::Awaiter)
      continue;
    if (Each.Declaration)
      Kept.Variables.insert(Stream.at(Each.Declaration->getLocation()));
    else
      Kept.Operands.insert(
          {Each.Token,
           {Each.Expression.Begin == Each.Token ? Each.Expression
                                                : TokenRange(),
            heldIn(Each)}});
  }
  // Those that move_next captures again.
  if (const auto *Closure = dyn_cast<CXXRecordDecl>(Pattern.getParent());
      Closure && Closure->isLambda())
    for (const LambdaCapture &Each : Closure->captures())
      if (Each.getCaptureKind() == LCK_ByCopy)
        Kept.Variables.insert(Stream.at(Each.getCapturedVar()->getLocation()));
  return Kept;
}

void Describer::listObstacles() {
  std::vector<ValueType::Obstacle> &Listed = Result.AsValue->Obstacles;
  if (Result.Instantiations.empty())
    return Listed.push_back(
        {"any_variable", "unseen_instantiation", Result.Body.Begin});

  KeptTokens Kept = keptTokens();
  // Each instantiation's first obstacle is the one that its errors show.
  std::map<std::tuple<unsigned, std::string, std::string>, std::set<unsigned>>
      First;
  std::set<unsigned> Free;
  for (auto [Number, Each] : llvm::enumerate(Result.Instantiations)) {
    std::vector<Obstacle> All = findObstacles(*Each, Kept, Found, Stream);
    if (All.empty())
      Free.insert(Number);
    else
      First[{All[0].Token, All[0].Holder, All[0].Target}].insert(Number);
  }
  for (const auto &[Pointer, Obstructed] : First) {
    const auto &[Token, Holder, Target] = Pointer;
    Listed.push_back({Holder, Target, Token});
    for (unsigned Each : Free)
      if (Code Test = differsFrom(Lowered, Each, Obstructed); !Test.empty())
        Listed.back().Tests.push_back(Test);
  }
}

void describeValue(Subject &Lowered) {
  if (!Lowered.Result.AsValue)
    return;
  Describer Copies(Lowered);
  Copies.listFields();
  Copies.listObstacles();
}

} // namespace movenext
