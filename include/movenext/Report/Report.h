//===- Report.h - What the views show of a machine --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Plain data that outlives the AST, and the views that are written from it.
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_REPORT_REPORT_H
#define MOVENEXT_REPORT_REPORT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace movenext {

/// One await or yield.
struct StateReport {
  unsigned Number;
  bool IsYield;
  unsigned Line, Column;
  std::string Text;
  /// Nothing if the awaiter decides when it runs.
  std::optional<bool> Suspends;
};

/// The control flow of a function, without what has no bearing on its states.
struct Flow {
  struct Node {
    enum class Kind : std::uint8_t {
      Start,
      Done,
      Failed,
      State,
      Branch,
      Throw,
      Catch,
    };

    Kind Is;
    unsigned State = 0;
    unsigned Line = 0;
    std::string Text = {};
  };
  struct Edge {
    unsigned From, To;
    bool IsException = false;
    /// Which way a branch goes.
    std::string Label = {};
  };

  std::vector<Node> Nodes;
  std::vector<Edge> Edges;
};

struct FieldReport {
  std::string Name, Type;
  /// One of the words that docs/views.md lists.
  llvm::StringRef Role;
  std::uint64_t Offset, Size;
  /// Both 0 unless it is alive in only some of the body's states.
  unsigned FirstState = 0, LastState = 0;
  /// The identities of the functions whose machines it holds as values.
  std::vector<std::string> Nested = {};
};

/// All that is allocated for one call.
struct FrameReport {
  /// `T = int, N = 3`, for an instantiation.
  std::string Arguments;
  std::uint64_t Size, Alignment;
  /// In the order of their offsets.
  std::vector<FieldReport> Fields = {};
  /// Only for a value: why it cannot be copied, which is empty if it can.
  std::optional<std::string> Obstacle = std::nullopt;

  std::vector<llvm::StringRef> sharingRoomWith(const FieldReport &Field) const;
  std::uint64_t padding() const;
};

struct FunctionReport {
  std::string Name;
  std::string File;
  unsigned Line = 0, Column = 0;
  /// The same in every unit that has the function, and for no other.
  std::string Identity;
  bool IsTemplate = false;
  bool IsInSystemHeader = false;

  std::optional<bool> StartsSuspended;
  std::vector<StateReport> States;
  Flow Control;
  std::vector<FrameReport> Frames;
  /// The function's text after lowering.
  std::string Lowered;

  /// Whether `Wanted` is the name, or an end of it that follows a `::`.
  bool isNamed(llvm::StringRef Wanted) const;
};

/// Adds the functions of another unit. Units may share a header.
void merge(std::vector<FunctionReport> &Into,
           llvm::ArrayRef<FunctionReport> More);

void writeDot(llvm::ArrayRef<FunctionReport> Functions, llvm::raw_ostream &OS);
void writeJson(llvm::ArrayRef<FunctionReport> Functions, llvm::raw_ostream &OS);
void writeLayout(llvm::ArrayRef<FunctionReport> Functions,
                 llvm::raw_ostream &OS);

} // namespace movenext

#endif // MOVENEXT_REPORT_REPORT_H
