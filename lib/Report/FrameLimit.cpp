//===- FrameLimit.cpp - Frames that are too large -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Analysis/Tokens.h"
#include "movenext/Plan/Plan.h"
#include "movenext/Report/Describe.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace movenext {

static constexpr size_t FieldsNamed = 3;

static void report(const Coroutine &Planned, DiagnosticsEngine::Level Level,
                   SourceLocation Loc, const std::string &Message) {
  DiagnosticsEngine &Diags = Planned.Function->getASTContext().getDiagnostics();
  Diags.Report(Loc, Diags.getCustomDiagID(Level, "%0")) << Message;
}

static void explain(const FieldReport &Field, const Coroutine &Planned,
                    const Tokens &Stream) {
  auto Origin = llvm::find_if(Planned.Slots, [&](const Slot &Each) {
    return Each.hasStorage() &&
           Field.Name == (Each.Within
                              ? Each.Within->Name + "." + memberFor(Each)
                              : Each.Name);
  });
  bool IsOwn = Field.Role != "promise" && Origin != Planned.Slots.end();
  report(Planned, DiagnosticsEngine::Note,
         !IsOwn                ? Planned.Function->getLocation()
         : Origin->Declaration ? Origin->Declaration->getLocation()
                               : Stream.location(Origin->Token),
         llvm::formatv("{0} '{1}' of type '{2}' takes {3} bytes{4}", Field.Role,
                       Field.Name, Field.Type, Field.Size,
                       Field.FirstState ? "" : ", for the whole call"));
  if (!Field.FirstState)
    return;
  const Expr *First = Planned.Suspensions[Field.FirstState - 1].Expression;
  unsigned Others = Field.LastState - Field.FirstState;
  report(Planned, DiagnosticsEngine::Note, First->getBeginLoc(),
         "'" + Field.Name + "' is alive across this " +
             (isa<CoyieldExpr>(First) ? "yield" : "await") +
             (Others ? " and " + std::to_string(Others) + " more" : ""));
}

void checkFrameSizes(const Program &Coroutines,
                     ArrayRef<FunctionReport> Functions, uint64_t Limit) {
  for (auto [Planned, F] : zip_equal(Coroutines.Coroutines, Functions))
    for (const FrameReport &Frame : F.Frames) {
      if (Frame.Size <= Limit)
        continue;
      report(*Planned, DiagnosticsEngine::Error,
             Planned->Function->getLocation(),
             llvm::formatv(
                 "the frame of '{0}'{1} takes {2} bytes, and "
                 "--max-frame-size allows {3}",
                 F.Name,
                 Frame.Arguments.empty() ? "" : " [" + Frame.Arguments + "]",
                 Frame.Size, Limit));
      std::vector<FieldReport> Largest = Frame.Fields;
      llvm::erase_if(Largest, [](const FieldReport &Each) {
        return Each.Type.empty() || Each.Role.ends_with(" awaiter");
      });
      llvm::stable_sort(Largest, [](const auto &A, const auto &B) {
        return A.Size > B.Size;
      });
      for (const FieldReport &Each : ArrayRef(Largest).take_front(FieldsNamed))
        explain(Each, *Planned, *Coroutines.Stream);
    }
}

} // namespace movenext
