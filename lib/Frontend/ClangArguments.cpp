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
    "-D",       "-U",          "-I",       "-isystem",     "-idirafter",
    "-iquote",  "-include",    "-imacros", "-iwithprefix", "-iwithprefixbefore",
    "-iprefix", "-cxx-isystem"};

/// One compiler serves both widths and byte orders, and has one name for all.
std::string triple(const CompilerProfile &Compiler) {
  Triple Target(Triple::normalize(Compiler.Target));
  auto Prefer = [&](const Triple &Variant) {
    if (Variant.getArch() != Triple::UnknownArch)
      Target = Variant;
  };
  unsigned Pointer = Compiler.number("__SIZEOF_POINTER__");
  if (Pointer == 8)
    Prefer(Target.get64BitArchVariant());
  else if (Pointer == 4 && !Compiler.defines("__x86_64__"))
    Prefer(Target.get32BitArchVariant());
  Prefer(StringRef(Compiler.Macros.lookup("__BYTE_ORDER__")).contains("BIG")
             ? Target.getBigEndianArchVariant()
             : Target.getLittleEndianArchVariant());
  return Target.str();
}

std::string languageStandard(const CompilerProfile &Compiler) {
  unsigned Date = Compiler.number("__cplusplus");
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

bool isCompilersOwn(StringRef Dir) {
  return sys::fs::exists(Dir + "/stdarg.h") && !Dir.contains("c++");
}

/// As a rule, Clang's own headers take the place of the compiler's, which only
/// that compiler can read. These come last, for what Clang lacks
/// (<quadmath.h>).
void addSystemDirs(const CompilerProfile &Compiler,
                   std::vector<std::string> &Args) {
  bool ReadsNative = !nativeHeaderDir(Compiler).empty();
  for (const std::string &Dir : Compiler.IncludeDirs) {
    if (!ReadsNative && isCompilersOwn(Dir))
      append_range(Args, ArrayRef<std::string>{
                             "-isystem", clangHeaderDir().str(), "-idirafter"});
    else
      Args.emplace_back("-isystem");
    Args.push_back(Dir);
  }
  // The parse skips the bodies of GCC's intrinsics, but _MM_TRANSPOSE4_PS is a
  // macro.
  if (ReadsNative)
    append_range(
        Args, ArrayRef<std::string>{"-D__builtin_ia32_unpcklps=_mm_unpacklo_ps",
                                    "-D__builtin_ia32_unpckhps=_mm_unpackhi_ps",
                                    "-D__builtin_ia32_movlhps=_mm_movelh_ps",
                                    "-D__builtin_ia32_movhlps=_mm_movehl_ps"});
}

} // namespace

StringRef clangHeaderDir() { return MOVENEXT_RESOURCE_DIR "/include"; }

std::string nativeHeaderDir(const CompilerProfile &Compiler) {
  if (Compiler.isClang() || !Triple(Compiler.Target).isX86())
    return "";
  auto Dir = find_if(Compiler.IncludeDirs, isCompilersOwn);
  return Dir == Compiler.IncludeDirs.end() ? "" : *Dir;
}

std::vector<std::string> clangArguments(const ParseRequest &Request,
                                        ArrayRef<std::string> Extra) {
  const CompilerProfile &Compiler = Request.Compiler;
  std::vector<std::string> Args = {"clang++",
                                   "-fsyntax-only",
                                   "--no-default-config",
                                   "--target=" + triple(Compiler),
                                   "-resource-dir",
                                   MOVENEXT_RESOURCE_DIR,
                                   "-nostdinc",
                                   "-Wno-everything",
                                   "-ferror-limit=1000",
                                   "-fconstexpr-steps=33554432",
                                   "-Xclang",
                                   "-fcoroutines",
                                   "-D__movenext__"};
  append_range(Args, Extra);
  addDialect(Compiler, Args);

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
    }
  }

  addSystemDirs(Compiler, Args);
  append_range(Args, ArrayRef<std::string>{"-x", "c++", Request.File});
  return Args;
}

std::vector<std::vector<std::string>>
dialectFlags(const ParseRequest &Request) {
  std::vector<std::vector<std::string>> Found;
  for (ArrayRef<std::string> Rest = Request.Flags; !Rest.empty();) {
    StringRef Flag = Rest.front();
    bool HasValue = is_contained(PreprocessorFlags, Flag) ||
                    Flag == "-Xclang" || Flag == "-mllvm";
    ArrayRef<std::string> Words = Rest.take_front(HasValue ? 2 : 1);
    Rest = Rest.drop_front(Words.size());
    if (Flag.starts_with("-f") || (Flag.starts_with("-m") && !HasValue) ||
        is_contained({"-Xclang", "-pthread", "-trigraphs"}, Flag))
      Found.emplace_back(Words);
  }
  return Found;
}

} // namespace movenext
