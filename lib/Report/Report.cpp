//===- Report.cpp - What the views show of a machine ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "movenext/Report/Report.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace movenext {

std::vector<StringRef>
FrameReport::sharingRoomWith(const FieldReport &Field) const {
  std::vector<StringRef> Names;
  for (const FieldReport &Other : Fields)
    if (&Other != &Field && Other.Offset == Field.Offset)
      Names.emplace_back(Other.Name);
  return Names;
}

uint64_t FrameReport::padding() const {
  uint64_t Unused = 0, End = 0;
  for (const FieldReport &Each : Fields) {
    Unused += std::max(Each.Offset, End) - End;
    End = std::max(End, Each.Offset + Each.Size);
  }
  return Unused + Size - End;
}

bool FunctionReport::isNamed(StringRef Wanted) const {
  std::string Whole = "::" + Name;
  return Whole == Wanted || StringRef(Whole).ends_with("::" + Wanted.str());
}

void merge(std::vector<FunctionReport> &Into, ArrayRef<FunctionReport> More) {
  StringMap<size_t> Known;
  for (auto [Position, Each] : enumerate(Into))
    Known[Each.Identity] = Position;

  for (const FunctionReport &New : More) {
    auto Same = Known.find(New.Identity);
    if (Same == Known.end()) {
      Into.push_back(New);
      continue;
    }
    std::vector<FrameReport> &Frames = Into[Same->second].Frames;
    for (const FrameReport &Frame : New.Frames)
      if (none_of(Frames, [&](const FrameReport &Old) {
            return Old.Arguments == Frame.Arguments && Old.Size == Frame.Size;
          }))
        Frames.push_back(Frame);
  }
}

} // namespace movenext
