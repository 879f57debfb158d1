//===- Target.cpp - The user's types and layouts --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target.h"
#include "movenext/Frontend/CompilerProfile.h"
#include "clang/Basic/IdentifierTable.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace movenext {
namespace {

/// What no macro says. The compiler's error gives the numbers, in this order.
enum Measure : std::uint8_t {
  EnumSize,
  LiteralSize,
  LongLongAlign,
  DoubleAlign,
  LongDoubleAlign,
  GreatestAlign,
  MixedBitFieldsSize,
  UnnamedBitFieldAlign,
  Measures
};
constexpr llvm::StringLiteral ProbeSource = R"(
template <class T> struct after { char first; T second; };
enum small { zero };
struct alignas(64) wide {};
struct mixed { char a : 1; short b : 1; };
struct unnamed { char a; int : 1; };
template <int...> struct measures;
measures<sizeof(small), sizeof(1.0), alignof(after<long long>),
         alignof(after<double>), alignof(after<long double>),
         alignof(after<wide>), sizeof(mixed), alignof(unnamed)> shown;
)";

/// Empty if the compiler gave no answer.
SmallVector<unsigned, Measures> measure(const CompilerProfile &Compiler) {
  std::string Log = Compiler.Diagnose(ProbeSource);
  for (StringRef Rest : llvm::split(Log, "measures<")) {
    SmallVector<unsigned, Measures> Values;
    for (StringRef Each : llvm::split(Rest.split('>').first, ", "))
      if (unsigned Value = 0; !Each.getAsInteger(10, Value))
        Values.push_back(Value);
    if (Values.size() == Measures)
      return Values;
  }
  return {};
}

/// Reaches the members that Clang lets only a target set.
struct Protected : TransferrableTargetInfo {
  static void followTypes(const CompilerProfile &Compiler, TargetInfo &Target) {
    for (auto [Macro, Member] :
         {std::pair("__SIZE_TYPE__", &Protected::SizeType),
          {"__PTRDIFF_TYPE__", &Protected::PtrDiffType},
          {"__INTPTR_TYPE__", &Protected::IntPtrType},
          {"__INTMAX_TYPE__", &Protected::IntMaxType},
          {"__INT64_TYPE__", &Protected::Int64Type},
          {"__WCHAR_TYPE__", &Protected::WCharType},
          {"__WINT_TYPE__", &Protected::WIntType},
          {"__CHAR32_TYPE__", &Protected::Char32Type}})
      if (Compiler.defines(Macro))
        Target.*Member = typeNamed(Compiler.Macros.lookup(Macro));
  }

  static void alignForUnnamedBitFields(TargetInfo &Target, bool Aligns) {
    static_cast<Protected &>(static_cast<TransferrableTargetInfo &>(Target))
        .UseZeroLengthBitfieldAlignment = Aligns;
  }

  static IntType typeNamed(StringRef Name) {
    IntType Signed = Name.count("long") == 2  ? SignedLongLong
                     : Name.contains("long")  ? SignedLong
                     : Name.contains("short") ? SignedShort
                     : Name.contains("char")  ? SignedChar
                                              : SignedInt;
    return Name.contains("unsigned")
               ? TargetInfo::getCorrespondingUnsignedType(Signed)
               : Signed;
  }
};

void followFloats(const CompilerProfile &Compiler, TargetInfo &Target) {
  if (unsigned Size = Compiler.number("__SIZEOF_LONG_DOUBLE__"))
    Target.LongDoubleWidth = 8 * Size;
  switch (Compiler.number("__LDBL_MANT_DIG__")) {
  case 53:
    Target.LongDoubleFormat = &llvm::APFloat::IEEEdouble();
    break;
  case 64:
    Target.LongDoubleFormat = &llvm::APFloat::x87DoubleExtended();
    break;
  case 113:
    Target.LongDoubleFormat = &llvm::APFloat::IEEEquad();
    break;
  default:
    break;
  }
}

void followLayouts(ArrayRef<unsigned> Measured, TargetInfo &Target,
                   LangOptions &Language) {
  Language.ShortEnums = Measured[EnumSize] == 1;
  Language.SinglePrecisionConstants =
      8 * Measured[LiteralSize] < Target.DoubleWidth;
  if (Measured[GreatestAlign] < 64) {
    Language.PackStruct = Measured[GreatestAlign];
    return; // The other measures show only that.
  }
  Target.LongLongAlign = 8 * Measured[LongLongAlign];
  Target.DoubleAlign = 8 * Measured[DoubleAlign];
  Target.LongDoubleAlign = 8 * Measured[LongDoubleAlign];
  Protected::alignForUnnamedBitFields(Target,
                                      Measured[UnnamedBitFieldAlign] > 1);
  if (Measured[MixedBitFieldsSize] > 2)
#if CLANG_VERSION_MAJOR >= 22
    Language.setLayoutCompatibility(
        LangOptions::LayoutCompatibilityKind::Microsoft);
#else
    Language.MSBitfields = true;
#endif
}

} // namespace

void followTarget(const CompilerProfile &Compiler, TargetInfo &Target,
                  LangOptions &Language) {
  Protected::followTypes(Compiler, Target);
  followFloats(Compiler, Target);
  if (unsigned Align = Compiler.number("__STDCPP_DEFAULT_NEW_ALIGNMENT__"))
    Target.NewAlign = 8 * Align;
  if (auto Measured = measure(Compiler); !Measured.empty())
    followLayouts(Measured, Target, Language);
}

void followLaterFeatures(const CompilerProfile &Compiler, LangOptions &Language,
                         IdentifierTable &Words) {
  // -frange-for-ext-temps
  if (Compiler.number("__cpp_range_based_for") >= 202211)
    Language.CPlusPlus23 = true;
  // -fconcepts
  if (!Compiler.defines("__cpp_concepts") || Language.CPlusPlus20)
    return;
  Language.CPlusPlus20 = true;
  Words.get("concept").revertIdentifierToTokenID(tok::kw_concept);
  Words.get("requires").revertIdentifierToTokenID(tok::kw_requires);
}

} // namespace movenext
