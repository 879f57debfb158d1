//===- Relay.h - The compiler's own warnings --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef MOVENEXT_RELAY_RELAY_H
#define MOVENEXT_RELAY_RELAY_H

#include <string>
#include <vector>

namespace movenext {

struct CompilerProfile;
struct ParsedUnit;

/// The groups of Clang's warnings that the parse must note for `relayWarnings`.
std::vector<std::string> relayedGroups();

/// A machine hides some mistakes from the user's compiler, such as an unused
/// variable. Clang's parse finds them, and this reports each as that compiler
/// would under the user's flags, if at all. Returns the flags of those that it
/// reported, such as `-Wshadow`.
std::vector<std::string> relayWarnings(const ParsedUnit &Unit,
                                       const CompilerProfile &Compiler,
                                       bool LineDirectives);

} // namespace movenext

#endif // MOVENEXT_RELAY_RELAY_H
