//===- Identity.cpp - Posing as the user's compiler -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Identity.h"
#include "ClangArguments.h"
#include "movenext/Frontend/CompilerProfile.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/MacroArgs.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace movenext {
namespace {

/// The user's compiler's macros are first defined under names with this prefix.
constexpr llvm::StringLiteral Prefix = "__movenext_users";

/// Operators whose answers differ between compilers. In the user's code each is
/// a macro that expands to `Answer`, which we define anew for every call.
constexpr llvm::StringLiteral AskedOperators[] = {
    "__has_attribute", "__has_builtin", "__has_cpp_attribute",
    "__has_extension", "__has_feature"};
constexpr llvm::StringLiteral Answer = "__movenext_answer";
constexpr llvm::StringLiteral One = "__movenext_one";

/// Whether macros of Clang's headers, which user code may call, expand to it.
bool servesClangHeaders(StringRef Name) {
  return Name.contains("_FMT") || Name.ends_with("_C_SUFFIX__") ||
         Name.ends_with("_WIDTH__") || Name.starts_with("__CLANG_ATOMIC") ||
         Name.starts_with("__FPCLASS") || Name.ends_with("_NORM_MAX__");
}

/// Whether the toolchain's headers must see the user's compiler's definition
/// too: it says which type `int32_t` is, or configures a library.
bool describesPlatform(StringRef Name) {
  return Name.starts_with("__INT") || Name.starts_with("__UINT") ||
         Name.starts_with("__SIG_ATOMIC") || Name.starts_with("__WCHAR") ||
         Name.starts_with("__WINT") ||
         (Name.starts_with("_") && !Name.starts_with("__") &&
          Name != "_OPENMP");
}

/// The headers of ISO C and POSIX, and the folders of their kin.
bool isOfCLibrary(StringRef Name) {
  static const llvm::StringSet<> Known = {
      "aio.h",       "arpa",       "assert.h",   "bits",       "complex.h",
      "cpio.h",      "ctype.h",    "dirent.h",   "dlfcn.h",    "endian.h",
      "errno.h",     "fcntl.h",    "features.h", "fenv.h",     "float.h",
      "fmtmsg.h",    "fnmatch.h",  "ftw.h",      "glob.h",     "grp.h",
      "iconv.h",     "inttypes.h", "langinfo.h", "libgen.h",   "libintl.h",
      "limits.h",    "locale.h",   "math.h",     "monetary.h", "mqueue.h",
      "net",         "netdb.h",    "netinet",    "nl_types.h", "poll.h",
      "pthread.h",   "pwd.h",      "regex.h",    "sched.h",    "search.h",
      "semaphore.h", "setjmp.h",   "signal.h",   "spawn.h",    "stdint.h",
      "stdio.h",     "stdlib.h",   "string.h",   "strings.h",  "sys",
      "syslog.h",    "tar.h",      "termios.h",  "tgmath.h",   "threads.h",
      "time.h",      "uchar.h",    "unistd.h",   "utime.h",    "utmpx.h",
      "wchar.h",     "wctype.h",   "wordexp.h"};
  return Known.contains(Name.ltrim('/').split('/').first);
}

} // namespace

void setMacro(Preprocessor &PP, IdentifierInfo *Name, MacroInfo *Definition) {
  if (Definition)
    PP.appendDefMacroDirective(Name, Definition);
  else if (Name->hasMacroDefinition())
    PP.appendMacroDirective(
        Name, new (PP.getPreprocessorAllocator()) UndefMacroDirective(
                  PP.getSourceManager().getLocForStartOfFile(
                      PP.getPredefinesFileID())));
}

std::string realPath(Preprocessor &PP, FileEntryRef File) {
  StringRef Known = File.getFileEntry().tryGetRealPathName();
  return (Known.empty() ? PP.getFileManager().getCanonicalName(File) : Known)
      .str();
}

Identity::Identity(Preprocessor &PP, const CompilerProfile &Compiler,
                   const Reading &Plan)
    : PP(PP), Compiler(Compiler), Plan(Plan),
      NativeHeaders(nativeHeaderDir(Compiler)) {
  std::string Predefines = PP.getPredefines();
  auto [Builtin, CommandLine] =
      StringRef(Predefines).split("# 1 \"<command line>\"");
  for (StringRef Line : llvm::split(Builtin, '\n'))
    if (Line.consume_front("#define "))
      ClangMacros.push_back(Line.substr(0, Line.find_first_of(" (")).str());

  std::string Definitions;
  for (const auto &Macro : Compiler.Macros)
    Definitions +=
        ("#define " + Prefix + Macro.first() + Macro.second + "\n").str();
  for (StringRef Name : AskedOperators)
    Definitions += ("#define " + Prefix + Name + "(x) " + Answer + "\n").str();
  Definitions += ("#define " + One + " 1\n").str();
  PP.setPredefines(Predefines.insert(Builtin.size(), Definitions));
}

bool Identity::isInToolchain(SourceLocation Loc) const {
  const SourceManager &SM = PP.getSourceManager();
  return ToolchainFiles.contains(SM.getFileID(SM.getSpellingLoc(Loc)));
}

bool Identity::belongsToToolchain(FileID File, FileID Includer) const {
  const SourceManager &SM = PP.getSourceManager();
  OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File);
  if (!Entry || Includer.isInvalid())
    return false;
  StringRef Path = Entry->getName();
  if (Path.starts_with(clangHeaderDir()) || Path.contains("/include/c++/") ||
      (!NativeHeaders.empty() && Path.starts_with(NativeHeaders)))
    return true;
  // The C library shares its directory with every other library.
  return llvm::any_of(Compiler.IncludeDirs, [&](StringRef Dir) {
    return Path.starts_with(Dir) &&
           (Dir.contains("/c++/") || ToolchainFiles.contains(Includer) ||
            isOfCLibrary(Path.substr(Dir.size())));
  });
}

void Identity::findDifferences() {
  const SourceManager &SM = PP.getSourceManager();
  auto Hide = [&](StringRef Name, MacroInfo *Users) {
    IdentifierInfo *Id = PP.getIdentifierInfo(Name);
    const MacroInfo *Clangs = PP.getMacroInfo(Id);
    // -D and -U speak to both compilers.
    const MacroDirective *Latest = PP.getLocalMacroDirectiveHistory(Id);
    if (Latest && Latest->getLocation().isValid() &&
        SM.isWrittenInCommandLineFile(Latest->getLocation()))
      return;
    if (Users && describesPlatform(Name))
      setMacro(PP, Id, Users);
    else if (!Users || !Clangs || !Users->isIdenticalTo(*Clangs, PP, true))
      Hidden.push_back({Id, Users});
  };
  auto UsersMacro = [&](StringRef Name) {
    return PP.getMacroInfo(PP.getIdentifierInfo((Prefix + Name).str()));
  };
  for (StringRef Name : Compiler.Macros.keys())
    Hide(Name, UsersMacro(Name));
  for (StringRef Name : AskedOperators)
    if (!llvm::is_contained(Compiler.MissingOperators, Name)) {
      FeatureTests.insert(UsersMacro(Name));
      Hide(Name, UsersMacro(Name));
    }
  for (StringRef Name : ClangMacros)
    if (!Compiler.defines(Name) && !servesClangHeaders(Name))
      Hide(Name, nullptr);
  for (StringRef Name : Compiler.MissingOperators)
    Hide(Name, nullptr);
  if (NativeHeaders.empty())
    return;
  if (!Compiler.defines("__OPTIMIZE__"))
    Hide("__OPTIMIZE__", nullptr);
  // GCC's headers define some of Clang's builtins, such as `_mm_pause`.
  for (const auto &Entry : PP.getIdentifierTable())
    if (Entry.second->getBuiltinID() >= Builtin::FirstTSBuiltin &&
        !Entry.first().starts_with("__builtin"))
      Entry.second->clearBuiltinID();
}

void Identity::exchangeMacros() {
  for (HiddenMacro &Macro : Hidden) {
    MacroInfo *Visible = PP.getMacroInfo(Macro.Name);
    setMacro(PP, Macro.Name, Macro.Definition);
    Macro.Definition = Visible;
  }
  PosingAsUsers = !PosingAsUsers;
}

/// Shows the macros that are wanted where the preprocessor now stands.
void Identity::choose() {
  auto *Reader = static_cast<Lexer *>(PP.getCurrentFileLexer());
  if (!Reader || Reader->getFileID() == PP.getPredefinesFileID())
    return;
  if (Hidden.empty())
    findDifferences();
  const FileReading &File = Entered[Reader->getFileID()];
  unsigned Offset = Reader->getCurrentBufferOffset();
  auto Next = llvm::partition_point(File.Exceptions, [&](Span Lead) {
    return Lead.Offset + Lead.Length < Offset;
  });
  bool IsException = Next != File.Exceptions.end() && Next->Offset <= Offset;
  if (PosingAsUsers == (File.AsClang != IsException))
    exchangeMacros();
  // With this, GCC's intrinsics are functions, and not macros.
  if (bool IsNative = NativeFiles.contains(Reader->getFileID());
      !PosingAsUsers && !NativeHeaders.empty() &&
      IsNative != PP.isMacroDefined("__OPTIMIZE__"))
    setMacro(PP, PP.getIdentifierInfo("__OPTIMIZE__"),
             IsNative ? PP.getMacroInfo(PP.getIdentifierInfo(One)) : nullptr);
}

void Identity::LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                                SrcMgr::CharacteristicKind, FileID Previous,
                                SourceLocation) {
  OptionalFileEntryRef Entry = PP.getSourceManager().getFileEntryRefForID(File);
  if (Reason == LexedFileChangeReason::EnterFile && Entry) {
    FileReading How;
    if (belongsToToolchain(File, Previous)) {
      ToolchainFiles.insert(File);
      if (!NativeHeaders.empty() && Entry->getName().starts_with(NativeHeaders))
        NativeFiles.insert(File);
      How.AsClang = true;
    } else if (auto Planned = Plan.find(realPath(PP, *Entry));
               Planned != Plan.end()) {
      How = Planned->second;
    } else {
      How.AsClang = !Plan.empty() && !ToolchainFiles.contains(Previous) &&
                    !PosingAsUsers && !Hidden.empty();
    }
    Entered[File] = std::move(How);
  }
  // The main file is entered first, and the predefined macros on top of it.
  if (Previous.isValid())
    choose();
}

void Identity::MacroExpands(const Token &Name,
                            const MacroDefinition &Definition, SourceRange,
                            const MacroArgs *Args) {
  if (!PP.isParsingIfOrElifDirective())
    advance();
  // Inside the arguments of another macro, Clang tells us too late.
  if (!FeatureTests.contains(Definition.getMacroInfo()) || !Args)
    return;
  std::string Test = PP.getSpelling(Name) + '(';
  for (const Token *Tok = Args->getUnexpArgument(0); Tok->isNot(tok::eof);
       ++Tok)
    Test += PP.getSpelling(*Tok);

  Token Value;
  Value.startToken();
  Value.setKind(tok::numeric_constant);
  PP.CreateString(Compiler.Evaluate(Test + ')').value_or("0"), Value);
  MacroInfo *Macro =
      PP.AllocateMacroInfo(Definition.getMacroInfo()->getDefinitionLoc());
  Macro->setTokens(Value, PP.getPreprocessorAllocator());
  Macro->setDefinitionEndLoc(Value.getLocation());
  PP.appendDefMacroDirective(PP.getIdentifierInfo(Answer), Macro);
}

} // namespace movenext
