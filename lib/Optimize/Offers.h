//===- Offers.h - Gives a call room for its frame ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_OPTIMIZE_OFFERS_H
#define MOVENEXT_LIB_OPTIMIZE_OFFERS_H

#include "Ramps.h"
#include "Sites.h"

namespace movenext {

/// What a caller tells the function that it is about to call.
struct Offer {
  bool HasRoom = false;
  /// It wants to hear how the frame is best started, and would take a copy.
  bool Asks = false, Copies = false;
  /// The frame may be ended in place of the call's result.
  bool EndsInRoom = false;
};

class Offers {
public:
  Offers(Callees &Known, const CallGraph &Calls)
      : Known(Known), Calls(Calls), Inlined(Known, Calls) {}

  /// Why `Site` can make no offer, if it cannot.
  llvm::StringRef obstacleFor(const CallSite &Site);
  /// Why an offer there can have no room, if it cannot.
  llvm::StringRef obstacleToRoom(const CallSite &Site);
  /// Gives the name of the variable that has the answer, if it asks.
  std::string make(CallSite &Site, Offer Terms);
  /// Writes the offers that have been made, the outer ones first.
  void finish();

private:
  struct Edit {
    step::Construct *Making;
    TokenRange Range;
    /// Empty for an operand that is set aside.
    Code Terms;
  };
  using Ranges = llvm::SmallVector<TokenRange, 2>;

  std::optional<Ranges> operandsToSetAside(const CallSite &Site);
  step::Construct *makingOf(const CallSite &Site) const;
  bool needsField(const CallSite &Site) const;
  Code addRoom(CallSite &Site, Offer Terms);

  Callees &Known;
  const CallGraph &Calls;
  Ramps Inlined;
  /// The calls that have an offer, and give an outer one back as they found it.
  llvm::DenseSet<const clang::Stmt *> Nestable;
  /// The rooms on the stack of each plain function, by its body.
  llvm::DenseMap<unsigned, std::uint64_t> StackTaken;
  std::vector<Edit> Edits;
  unsigned Rooms = 0;
};

} // namespace movenext

#endif // MOVENEXT_LIB_OPTIMIZE_OFFERS_H
