//===- Appendix.h - Text for each instantiation -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_LOWERING_APPENDIX_H
#define MOVENEXT_LIB_LOWERING_APPENDIX_H

#include "Subject.h"

namespace movenext {

/// Writes at the end of the unit what a template has no one text for, because
/// it differs between the instantiations or is declared after the template.
class Appendix : Part {
public:
  explicit Appendix(Subject &Lowered)
      : Part(Lowered), Late(Spell.atEndOfUnit()) {}

  using Picker = llvm::function_ref<clang::QualType(const Evaluation &)>;
  /// The type that `Wanted` picks in each evaluation, or `Otherwise` where that
  /// is null.
  std::optional<Code> type(llvm::ArrayRef<Evaluation> All, Picker Wanted,
                           const Code &Otherwise);

  /// The default arguments to write in one evaluation of a call.
  struct Arguments {
    unsigned Instantiation;
    llvm::ArrayRef<const clang::Expr *> Defaults;
    /// The temporaries in them that must last. Each is erased once it does.
    llvm::DenseSet<const clang::Expr *> Lasting;
  };
  /// A class that holds those temporaries, and gives the arguments by index.
  std::optional<Code> holder(llvm::MutableArrayRef<Arguments> All);

private:
  struct Row {
    unsigned Instantiation;
    Code Members;
  };
  std::optional<Code> typeFor(llvm::ArrayRef<const Evaluation *> Elements,
                              Picker Wanted) const;
  std::optional<Code> members(Arguments &Given) const;
  std::optional<Code> table(llvm::ArrayRef<Row> Rows);

  const Speller Late;
  /// The type that tells the template's instantiations apart, once declared.
  std::string KeyName;
};

} // namespace movenext

#endif // MOVENEXT_LIB_LOWERING_APPENDIX_H
