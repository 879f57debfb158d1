//===- Readings.h - Which conditionals to read as Clang ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_LIB_FRONTEND_READINGS_H
#define MOVENEXT_LIB_FRONTEND_READINGS_H

#include "movenext/Frontend/IncludeGraph.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace movenext {

/// Parts of files, by their real paths. A part may be a point.
using Places = llvm::StringMap<std::vector<Span>>;

/// Whose macros a file sees, where those are not the user's compiler's.
struct FileReading {
  bool AsClang = false;
  /// Where the preprocessor stands just before each `#if` that sees the other
  /// set, in order. Its `#elif`s see the same.
  std::vector<Span> Exceptions;
};

/// By real path. A file that is not listed is read as its includer is.
using Reading = llvm::StringMap<FileReading>;

/// What the coroutines of a unit rest on, under the user's compiler.
struct Footing {
  /// The coroutines, and the directives that include them.
  Places Held;
  /// Promises and awaiters, and what they and the coroutines name.
  Places Used;
};

/// Why a parse failed.
struct Blame {
  /// Where the errors and their notes point, through each level of macros.
  Places Trail;
  /// The declarations around those.
  Places Around;
  /// Of all the readings that fail, the least bad is reported.
  unsigned Badness = 0;
  /// How bad an error in a library is, where one of the user's is 1.
  static constexpr unsigned InLibrary = 1000;
};

/// The order in which to try readings of a unit.
///
/// The first takes every branch that the user's compiler takes. If Clang cannot
/// read one, the next ones take Clang's own branches in ever more places: where
/// the errors lead, in those headers, in all libraries, and then everywhere.
/// None does so where a coroutine has its footing.
class Readings {
public:
  const Reading &current() const { return Current; }
  bool isFirst() const { return Current.empty(); }
  bool hasSurveyed() const { return !Tried.empty(); }
  /// Whether a failure leads to all libraries next, wherever its errors point.
  bool isLastNarrow() const;

  /// Takes note of the first reading, once it is in doubt.
  void survey(const IncludeGraph &Graph, const Footing &Coroutines);
  /// Moves on from a first reading that is suspect, but has not been parsed.
  /// Returns false if the suspects do not depend on the compiler.
  bool avoid(const Blame &Suspects);
  /// Moves on to another reading. Returns false if it is this one's errors that
  /// must be reported.
  bool advance(const Blame &Failure);

private:
  enum class Reach : std::uint8_t { Errors, Headers, Libraries, Everything };

  /// From an `#if` to its `#endif`.
  struct Conditional {
    unsigned File;
    Span Text;
    /// From just inside the token or directive before it.
    Span Lead;
    std::vector<llvm::StringRef> Tested;
  };
  struct File {
    std::string Path;
    std::string Text;
    Author By;
    bool HasCoroutine;
  };

  void scan(unsigned File);
  llvm::BitVector touching(const Places &Where) const;
  llvm::BitVector withDefiners(llvm::BitVector Set) const;
  bool isWithin(const File &Which) const;
  llvm::BitVector chooseForClang() const;
  bool tryChosen();
  Reading readingOf(const llvm::BitVector &ForClang) const;

  std::vector<File> Files;
  /// Those of the toolchain and of movenext, which no reading changes.
  llvm::StringSet<> Fixed;
  std::vector<Conditional> Conditionals;
  /// For each macro, the conditionals in which it is defined or undefined.
  llvm::StringMap<std::vector<unsigned>> Definers;
  /// The macros whose text has a reserved name.
  llvm::StringSet<> Derived;
  llvm::BitVector Held, Used, Trail, Around;
  /// `Held` without their definers, and those around the suspects of avoid().
  llvm::BitVector Holding, CutNames;
  /// The conditionals that may ask which compiler this is.
  llvm::BitVector Sensitive;
  llvm::StringSet<> BlamedFiles;

  Reach Reached = Reach::Errors;
  /// For each reading so far, the sensitive conditionals that it gave Clang.
  std::vector<llvm::BitVector> Tried;
  Reading Current, Best;
  unsigned BestBadness = ~0U;
  bool IsLast = false;
};

} // namespace movenext

#endif // MOVENEXT_LIB_FRONTEND_READINGS_H
