// Brackets a machine. A machine declares its parameters and locals again under their own names, and
// initialises through braces where the user did not, which is nothing to warn about.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_WARNINGS_H
#define MN_LOWERED_WARNINGS_H
#pragma GCC system_header

#define MN_PRAGMA(text) _Pragma(#text)
#define MN_IGNORE(warning) MN_PRAGMA(GCC diagnostic ignored warning)

// movenext reports the mistakes that a machine may hide. If it has reported one of a kind, it names
// the kind here, so that the compiler does not report it again.
#ifndef MN_IGNORE_REPORTED
#define MN_IGNORE_REPORTED
#endif

// clang-format off
#ifdef __clang__
#define MN_IGNORE_FOR_COMPILER             \
  MN_IGNORE("-Wunknown-warning-option")    \
  MN_IGNORE("-Wshadow-all")                \
  MN_IGNORE("-Wc++17-extensions")          \
  MN_IGNORE("-Wc++20-extensions")          \
  MN_IGNORE("-Wunused-lambda-capture")     \
  MN_IGNORE("-Wunused-member-function")    \
  MN_IGNORE("-Wconditional-uninitialized") \
  MN_IGNORE("-Wreserved-macro-identifier") \
  MN_IGNORE("-Wbraced-scalar-init")        \
  MN_IGNORE("-Wunevaluated-expression")    \
  MN_IGNORE("-Wthread-safety")             \
  MN_IGNORE("-Wunreachable-code")          \
  MN_IGNORE("-Wunreachable-code-return")
#else
#define MN_IGNORE_FOR_COMPILER           \
  MN_IGNORE("-Wpragmas")                 \
  MN_IGNORE("-Wshadow")                  \
  MN_IGNORE("-Wshadow=local")            \
  MN_IGNORE("-Wshadow=compatible-local") \
  MN_IGNORE("-Wmaybe-uninitialized")     \
  MN_IGNORE("-Wignored-attributes")      \
  MN_IGNORE("-Wuseless-cast")            \
  MN_IGNORE("-Wsubobject-linkage")       \
  MN_IGNORE("-Wsequence-point")
#endif

// nvcc has warnings of its own: for code that is not reached, a variable or a label that is not used,
// a jump past a declaration, `offsetof`, and `always_inline`.
#ifdef __NVCC_DIAG_PRAGMA_SUPPORT__
#define MN_IGNORE_BEGIN MN_PRAGMA(GCC diagnostic push) MN_PRAGMA(nv_diagnostic push) \
  _Pragma("nv_diag_suppress 111, 128, 177, 546, 550, 1427, 2473")
#define MN_IGNORE_END MN_PRAGMA(nv_diagnostic pop) MN_PRAGMA(GCC diagnostic pop)
#else
#define MN_IGNORE_BEGIN MN_PRAGMA(GCC diagnostic push)
#define MN_IGNORE_END MN_PRAGMA(GCC diagnostic pop)
#endif

#define MN_MACHINE_BEGIN                  \
  MN_IGNORE_BEGIN                         \
  MN_IGNORE_FOR_COMPILER                  \
  MN_IGNORE_REPORTED                      \
  MN_IGNORE("-Wunused-variable")          \
  MN_IGNORE("-Wunused-parameter")         \
  MN_IGNORE("-Wunused-but-set-variable")  \
  MN_IGNORE("-Wunused-but-set-parameter") \
  MN_IGNORE("-Wunused-local-typedefs")    \
  MN_IGNORE("-Wunused-label")             \
  MN_IGNORE("-Wnarrowing")                \
  MN_IGNORE("-Wmissing-braces")           \
  MN_IGNORE("-Wswitch-default")           \
  MN_IGNORE("-Wimplicit-fallthrough")     \
  MN_IGNORE("-Winvalid-offsetof")
// clang-format on

// Brackets the head of a function whose `inline` GCC finds at odds with an added attribute.
#define MN_HEAD_BEGIN MN_IGNORE_BEGIN MN_IGNORE("-Wattributes")
#define MN_HEAD_END MN_IGNORE_END

#define MN_MACHINE_END MN_IGNORE_END

#endif  // MN_LOWERED_WARNINGS_H
