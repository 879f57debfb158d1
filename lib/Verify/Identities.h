//===- Identities.h - One number for the same thing in two ASTs -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_VERIFY_IDENTITIES_H
#define MOVENEXT_LIB_VERIFY_IDENTITIES_H

#include "clang/AST/Type.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace clang {
class DeclContext;
class NamedDecl;
} // namespace clang

namespace movenext::verification {

class Provenance;

using Identity = unsigned;

/// Numbers the types and declarations of one AST. Two that share their
/// `Descriptions` give equal numbers to what the user would call the same: the
/// lambdas that the lowering puts around a thing are no part of its identity.
class Identities {
public:
  using Table = llvm::StringMap<Identity>;

  Identities(const Provenance &Text, Table &Descriptions)
      : Text(Text), Descriptions(Descriptions) {}

  Identity of(clang::QualType Type);
  Identity of(const clang::Decl *D);
  Identity of(const llvm::Twine &Description);

  /// `Context`, or the nearest around it that is not generated.
  const clang::Decl *writtenScope(const clang::DeclContext *Context) const;

private:
  void describe(const clang::Type &Type, llvm::raw_ostream &OS);
  void describe(const clang::NamedDecl &D, llvm::raw_ostream &OS);
  void describe(llvm::ArrayRef<clang::TemplateArgument> Arguments,
                llvm::raw_ostream &OS);
  template <class T> Identity remember(const T &Thing);

  const Provenance &Text;
  Table &Descriptions;
  llvm::DenseMap<const void *, Identity> Known;
};

} // namespace movenext::verification

#endif // MOVENEXT_LIB_VERIFY_IDENTITIES_H
