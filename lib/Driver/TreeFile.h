//===- TreeFile.h - One text for all who include a file ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each source of a tree lowers a header anew, and their edits are merged one
/// by one. A template that a source does not use takes another source's text.
/// Where sources need different machines, the header has each of them:
///
///     template <class T> Task<> send(T message)
///     #if defined(MN_UNIT_client_cpp)
///     { ... }
///     #else
///     { ... }
///     #endif
///
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_DRIVER_TREEFILE_H
#define MOVENEXT_LIB_DRIVER_TREEFILE_H

#include "movenext/Emit/Edit.h"
#include "movenext/Frontend/IncludeGraph.h"
#include <map>

namespace movenext {

/// A source of the tree.
struct TreeUnit {
  /// What it defines, if a header has a text for it alone.
  std::string Macro;
  /// Its flags include files ahead of that definition.
  bool HasForcedIncludes = false;
};

class TreeFile {
public:
  TreeFile(const Inclusion &First, bool LineDirectives);

  /// Adds what one reading of the file needs. False if no text can serve both
  /// it and the earlier ones.
  bool add(const Inclusion &Read, llvm::ArrayRef<Edit> Lowering,
           const TreeUnit &By);

  struct Merged {
    std::string Text;
    /// The macros that it tests, and the lines at which it does.
    std::set<std::string> Macros;
    std::vector<unsigned> Lines;
  };
  Merged merged() const;

  const std::string &path() const { return File.Path; }

private:
  struct Version {
    std::string Text;
    std::optional<Sharing> Shared;
    /// The `#if`s in it that held, by their offsets.
    std::vector<unsigned> Branches = {};
    std::set<std::string> Macros = {};
    bool IsLowered = true;
  };
  using Place = std::pair<unsigned, unsigned>;
  struct Reading {
    TreeUnit By;
    std::vector<Span> Unread;
  };
  /// The versions of one edit. The first is for any unit that has no other.
  using Versions = std::vector<Version>;

  static bool addVersion(Versions &All, Version New, const TreeUnit &By);
  bool keepUnchanged(Place At, const Reading &Reader);
  static Versions needed(const Versions &All);
  std::string chooseAmong(const Versions &All) const;

  Inclusion File;
  bool LineDirectives;
  /// By their offsets and lengths.
  std::map<Place, Versions> Edited;
  std::vector<Reading> Readings;
};

} // namespace movenext

#endif // MOVENEXT_LIB_DRIVER_TREEFILE_H
