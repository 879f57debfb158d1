//===- HiddenTypes.h - Types for temporaries that nobody wrote --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_HIDDENTYPES_H
#define MOVENEXT_LIB_LOWERING_HIDDENTYPES_H

#include "Appendix.h"

namespace movenext {

class HiddenTypes : Part {
public:
  explicit HiddenTypes(Subject &Lowered) : Part(Lowered), Late(Lowered) {}

  /// Notes the types from which others may be spelled. The parameters must have
  /// been lowered.
  void findKnownTypes();

  /// One spelling for the type that `Wanted` picks in each evaluation.
  std::optional<Code>
  commonType(llvm::ArrayRef<Evaluation> All,
             llvm::function_ref<clang::QualType(const Evaluation &)> Wanted);
  /// The same for types with the numbers of their instantiations.
  std::optional<Code>
  commonType(llvm::ArrayRef<std::pair<unsigned, clang::QualType>> Wanted,
             TokenRange Near);
  std::optional<Code> commonType(const InstantiatedTypes &Wanted,
                                 TokenRange Near);
  /// For instantiations that differ in whether they convert `N`, and to what.
  std::optional<Code> conversionTable(const Node &N, const Code &Source);
  /// The type of the parameter that the argument `N` is passed to.
  std::optional<Code> parameterType(const Node &N);
  /// That of the parameter for the default argument at `Position` of those that
  /// `Call` leaves out.
  std::optional<Code> defaultedParameter(const Node &Call, unsigned Position);
  /// Whether the text of `N` can stand in a decltype as well.
  bool canRepeat(const Node &N) const;

  /// The last resort, where no one spelling serves.
  Appendix Late;

private:
  std::vector<KnownType> typesAround(TokenRange Operand);
  std::optional<Code> calleeType(const Node &Call);

  std::vector<KnownType> KnownTypes;
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_HIDDENTYPES_H
