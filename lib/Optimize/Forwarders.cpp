//===- Forwarders.cpp - Functions that return another's result ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Forwarders.h"
#include "Callees.h"
#include "Functions.h"
#include "Quietness.h"
#include "movenext/Walk/Walk.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace movenext {

const CallExpr *forwardedCall(const FunctionDecl &F) {
  const auto *Body = dyn_cast_or_null<CompoundStmt>(F.getBody());
  const auto *Return = Body && Body->size() == 1
                           ? dyn_cast<ReturnStmt>(Body->body_front())
                           : nullptr;
  const CallExpr *Call =
      Return && Return->getRetValue() ? asCall(Return->getRetValue()) : nullptr;
  return Call && Call->isPRValue() &&
                 F.getASTContext().hasSameUnqualifiedType(Call->getType(),
                                                          F.getReturnType())
             ? Call
             : nullptr;
}

bool passesOffersOn(const FunctionDecl &F, const CallExpr &Call,
                    Quietness &Quiet) {
  // The linker may choose another file's copy of an inline function, which
  // would look for that file's offers.
  GVALinkage Linkage = F.getASTContext().GetGVALinkageForFunction(&F);
  return (Linkage == GVA_Internal || Linkage == GVA_StrongExternal) &&
         isOrdinary(F) && llvm::all_of(partsOf(&Call), [&](const Stmt *Part) {
           return Quiet.holdsFor(Part, [](const Stmt *) { return false; });
         });
}

} // namespace movenext
