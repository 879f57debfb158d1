//===- CompileCommand.h - A compiler's command line -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_DRIVER_COMPILECOMMAND_H
#define MOVENEXT_DRIVER_COMPILECOMMAND_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <string>
#include <vector>

namespace movenext {

using Words = std::vector<std::string>;

/// An input, or a flag with its value.
struct Argument {
  enum Role : std::uint8_t {
    CxxSource,
    /// Other sources, objects and libraries.
    OtherInput,
    /// `-o`, `-x`, `-c`, `-E` and whatever else says what to produce.
    Action,
    /// `-MD` and its kin.
    Dependencies,
    /// `-I`, `-D`, `-include` and their kin.
    Preprocessor,
    Linker,
    Warning,
    /// Whatever may change the language, the target or the code.
    Other,
  };

  Role Kind;
  /// The flag without its value. Empty for an input.
  std::string Name;
  std::string Value;
  /// As the user wrote it.
  Words Spelling;
};

/// A command line in the syntax of GCC and Clang.
struct CompileCommand {
  /// Programs such as ccache, which run the compiler.
  Words Wrappers;
  std::string Compiler;
  std::vector<Argument> Args;

  /// `Line` begins with the program, and has no response files.
  static CompileCommand parse(llvm::ArrayRef<std::string> Line);

  /// The last flag of that name, or null.
  const Argument *find(llvm::StringRef Name) const;
  bool has(Argument::Role Kind) const;
  bool links() const;
  bool precompilesHeader() const;
  bool hasDebugInfo() const;
  bool optimizes() const;

  /// The arguments that have one of these roles.
  Words select(llvm::ArrayRef<Argument::Role> Kinds) const;
  /// The whole command.
  Words line() const;

  /// Adds flags after the user's.
  void append(llvm::ArrayRef<std::string> Flags);
  /// Adds flags before the user's.
  void prepend(llvm::ArrayRef<std::string> Flags);
  void remove(llvm::StringRef Name);

  /// Removes the definitions that movenext_lower() adds, which are not meant
  /// for the compiler: MN_EDITOR, and an `MN_OPTION_...=--flag` for each of its
  /// options. Removes flags such as `-Wno-async-held-lock` too. Returns all
  /// those options.
  Words takeOwnOptions();
};

} // namespace movenext

#endif // MOVENEXT_DRIVER_COMPILECOMMAND_H
