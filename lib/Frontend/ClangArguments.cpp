//===- ClangArguments.cpp - The command line of the parse -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ClangArguments.h"
#include "movenext/Frontend/CompilerProfile.h"
#include "movenext/Frontend/Parse.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace movenext {
namespace {

/// Flags that Clang reads as GCC does, and whose value is the next word.
constexpr StringLiteral PreprocessorFlags[] = {
    "-D",      "-U",       "-I",       "-isystem",     "-idirafter",
    "-iquote", "-include", "-imacros", "-iwithprefix", "-iwithprefixbefore",
    "-iprefix"};

/// Flags that change the language or the size of a type, and leave no trace in
/// the predefined macros.
constexpr StringLiteral LanguageFlags[] = {"-m32",
                                           "-m64",
                                           "-mx32",
                                           "-pthread",
                                           "-trigraphs",
                                           "-fblocks",
                                           "-fdeclspec",
                                           "-fms-extensions",
                                           "-fno-access-control",
                                           "-fno-operator-names",
                                           "-fshort-enums",
                                           "-fno-short-enums",
                                           "-fshort-wchar",
                                           "-fdiagnostics-color",
                                           "-fdiagnostics-color=always",
                                           "-fdiagnostics-color=never",
                                           "-fdiagnostics-parseable-fixits",
                                           "-fcolor-diagnostics",
                                           "-fno-color-diagnostics"};
constexpr StringLiteral LanguagePrefixes[] = {
    "-ftemplate-depth=", "-fconstexpr-depth=", "-fpack-struct",
    "-fmacro-prefix-map=", "-ffile-prefix-map="};

/// Arm's intrinsic headers refuse to be read without these.
constexpr StringLiteral ArmPrefixes[] = {
    "-mcpu=", "-mfpu=", "-mfloat-abi=", "-mthumb"};

bool startsWithAny(StringRef Flag, ArrayRef<StringLiteral> Prefixes) {
  return any_of(Prefixes, [&](StringRef P) { return Flag.starts_with(P); });
}

std::string languageStandard(const CompilerProfile &Compiler) {
  std::string Value = Compiler.Macros.lookup("__cplusplus");
  unsigned Date = 0;
  StringRef(Value).ltrim().consumeInteger(10, Date);
  const char *Year = Date > 202302   ? "26"
                     : Date > 202002 ? "23"
                     : Date > 201703 ? "20"
                     : Date > 201402 ? "17"
                     : Date > 201103 ? "14"
                                     : "11";
  return std::string(Compiler.defines("__STRICT_ANSI__") ? "-std=c++"
                                                         : "-std=gnu++") +
         Year;
}

void addDialect(const CompilerProfile &Compiler,
                std::vector<std::string> &Args) {
  auto Follow = [&](StringRef Macro, const char *On, const char *Off) {
    Args.emplace_back(Compiler.defines(Macro) ? On : Off);
  };
  Args.push_back(languageStandard(Compiler));
  Follow("__cpp_exceptions", "-fexceptions", "-fno-exceptions");
  Follow("__GXX_RTTI", "-frtti", "-fno-rtti");
  Follow("__cpp_char8_t", "-fchar8_t", "-fno-char8_t");
  Follow("__CHAR_UNSIGNED__", "-funsigned-char", "-fsigned-char");
  Follow("__cpp_aligned_new", "-faligned-new", "-fno-aligned-new");
  Follow("__cpp_sized_deallocation", "-fsized-deallocation",
         "-fno-sized-deallocation");
  // Before C++20 Clang does not say so itself, and <coroutine> asks.
  if (Compiler.defines("__cpp_impl_coroutine"))
    Args.emplace_back("-D__cpp_impl_coroutine=201902L");
  if (Compiler.Macros.lookup("__STDC_HOSTED__") == " 0")
    Args.emplace_back("-ffreestanding");
}

/// Clang's own headers take the place of the compiler's, which only that
/// compiler can read. These come last, for what Clang lacks (<quadmath.h>).
void addSystemDirs(const CompilerProfile &Compiler,
                   std::vector<std::string> &Args) {
  for (const std::string &Dir : Compiler.IncludeDirs) {
    if (sys::fs::exists(Dir + "/stdarg.h") && !StringRef(Dir).contains("c++"))
      append_range(Args, ArrayRef<std::string>{
                             "-isystem", clangHeaderDir().str(), "-idirafter"});
    else
      Args.emplace_back("-isystem");
    Args.push_back(Dir);
  }
}

} // namespace

StringRef clangHeaderDir() { return MOVENEXT_RESOURCE_DIR "/include"; }

std::vector<std::string> clangArguments(const ParseRequest &Request) {
  const CompilerProfile &Compiler = Request.Compiler;
  std::vector<std::string> Args = {"clang++",
                                   "-fsyntax-only",
                                   "--no-default-config",
                                   "--target=" + Compiler.Target,
                                   "-resource-dir",
                                   MOVENEXT_RESOURCE_DIR,
                                   "-nostdinc",
                                   "-Wno-everything",
                                   "-ferror-limit=1000",
                                   "-fconstexpr-steps=33554432",
                                   "-Xclang",
                                   "-fcoroutines",
                                   "-D__movenext__"};
  addDialect(Compiler, Args);

  bool IsArm = Triple(Triple::normalize(Compiler.Target)).isARM();
  ArrayRef<std::string> Flags = Request.Flags;
  for (size_t I = 0; I < Flags.size(); ++I) {
    const std::string &Flag = Flags[I];
    if (is_contained(PreprocessorFlags, Flag) && I + 1 < Flags.size()) {
      // Clang's driver would take `-include x.h` as leave to read x.h.gch.
      if (Flag == "-include")
        append_range(Args, ArrayRef<std::string>{"-Xclang", Flag, "-Xclang"});
      else
        Args.push_back(Flag);
      Args.push_back(Flags[++I]);
    } else if (is_contained(LanguageFlags, Flag) ||
               startsWithAny(Flag, LanguagePrefixes) ||
               (IsArm && startsWithAny(Flag, ArmPrefixes))) {
      Args.push_back(Flag);
    }
  }

  addSystemDirs(Compiler, Args);
  append_range(Args, ArrayRef<std::string>{"-x", "c++", Request.File});
  return Args;
}

} // namespace movenext
