//===- ValueTypes.cpp - Reads a value's type in the output ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ValueTypes.h"
#include "movenext/Frontend/Values.h"
#include "movenext/Plan/Plan.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace movenext {

using Specialization = ClassTemplateSpecializationDecl;

static const Specialization *specializationOf(QualType T) {
  return dyn_cast_or_null<Specialization>(T->getAsCXXRecordDecl());
}

static QualType argument(const Specialization &Of, unsigned Position) {
  return Of.getTemplateArgs()[Position].getAsType();
}

static void addMachines(ArrayRef<TemplateArgument> Arguments,
                        std::vector<const CXXRecordDecl *> &Into) {
  for (const TemplateArgument &Each : Arguments)
    if (Each.getKind() == TemplateArgument::Pack)
      addMachines(Each.getPackAsArray(), Into);
    else if (Each.getKind() == TemplateArgument::Type)
      llvm::append_range(Into, machinesIn(Each.getAsType()));
}

std::vector<const CXXRecordDecl *> machinesIn(QualType T) {
  const Specialization *Made = specializationOf(T);
  if (!Made || !isInRuntime(*Made))
    return {};
  if (Made->getName() == "machine_value") {
    const CXXRecordDecl *Machine = argument(*Made, 1)->getAsCXXRecordDecl();
    if (Machine->getParent()->isFunctionOrMethod())
      return {Machine};
    // That of a join or a race is a member of a template over the operands.
    Made = cast<Specialization>(Machine->getParent());
  }
  std::vector<const CXXRecordDecl *> Result;
  addMachines(Made->getTemplateArgs().asArray(), Result);
  return Result;
}

template <class T>
static const T &member(const CXXRecordDecl &Class, StringRef Name) {
  return *Class.lookup(&Class.getASTContext().Idents.get(Name)).find_first<T>();
}

static QualType memberType(const CXXRecordDecl &Class, StringRef Name) {
  return member<TypedefNameDecl>(Class, Name).getUnderlyingType();
}

/// <mn/machine/lifetime.h> lists the reasons.
static std::string
obstacleIn(const Specialization &Core,
           llvm::function_ref<std::string(QualType)> NameOf) {
  const Specialization *Because =
      specializationOf(memberType(Core, "obstacle"));
  if (!Because)
    return "";
  const Specialization *Reason = specializationOf(argument(*Because, 0));
  if (!Reason)
    return "it holds an AnyMachine";
  auto Name = [&](unsigned Position) {
    return argument(*Reason, Position)->getAsCXXRecordDecl()->getName().str();
  };
  if (Reason->getName() == "MayPointInto")
    return describe(ValueType::Obstacle{Name(0), Name(1)});
  if (Reason->getName() == "ItsAddressIsStoredElsewhere")
    return describe(ValueType::Obstacle{"", Name(0)});
  if (Reason->getName() == "ItsTypeCannotBeCopied")
    return "'" + Name(0) + "' has the type '" + NameOf(argument(*Reason, 1)) +
           "', which cannot be copied";
  if (Reason->getName() == "ItIsHalfBuilt")
    return "'" + Name(0) + "' is half built at a suspension";
  return "the awaiter of '" + NameOf(argument(*Reason, 0)) +
         "' holds its address";
}

void addValueParts(const Specialization &Core,
                   llvm::function_ref<std::string(QualType)> NameOf,
                   FrameReport &Into) {
  const ASTContext &Context = Core.getASTContext();
  const CXXRecordDecl &Layout =
      *memberType(Core, "layout")->getAsCXXRecordDecl();
  auto Add = [&](StringRef Role, std::string Type, StringRef Offset,
                 QualType Held) {
    Into.Fields.push_back(
        {Role == "closure" ? "move_next" : Role.str(), std::move(Type), Role,
         member<VarDecl>(Layout, Offset)
             .evaluateValue()
             ->getInt()
             .getZExtValue(),
         uint64_t(Context.getTypeSizeInChars(Held).getQuantity())});
  };
  if (!argument(Core, 3)->getAsCXXRecordDecl()->isEmpty())
    Add("closure", "", "closure_at", argument(Core, 3));
  bool Yields =
      specializationOf(argument(*specializationOf(argument(Core, 1)), 0))
          ->getName() == "Yielding";
  if (!argument(Core, 0)->isVoidType())
    Add(Yields ? "element" : "result", NameOf(argument(Core, 0)), "kept_at",
        memberType(Layout, "kept"));
  llvm::stable_sort(Into.Fields, [](const auto &A, const auto &B) {
    return A.Offset < B.Offset;
  });
  Into.Obstacle = obstacleIn(Core, NameOf);
}

} // namespace movenext
