//===- SpellForms.cpp - The C++ for each form -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Spell.h"
#include "movenext/Plan/Forms.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace movenext {

/// `$N` stands for an operand.
static StringRef patternOf(Form Is) {
  // clang-format off
  switch (Is) {
  case Form::Paren:             return "($0)";
  case Form::Braces:            return "{$0}";
  case Form::Not:               return "!$0";
  case Form::Dereference:       return "*$0";
  case Form::Subscript:         return "$0[$1]";
  case Form::MemberPrefix:      return "$0.";
  case Form::Member:            return "$0.$1";
  case Form::Call:              return "$0($1)";
  case Form::Binary:            return "$0 $1 $2";
  case Form::Sum:               return "$0 + $1";
  case Form::Choice:            return "$0 ? $1 : $2";
  case Form::Expand:            return "$0...";
  case Form::Cast:              return "static_cast<$0>($1)";
  case Form::AsBool:            return "static_cast<bool>($0)";
  case Form::AsConst:           return "mnx::as_const($0)";
  case Form::AsVoid:            return "static_cast<void>($0)";
  case Form::Move:              return "std::move($0)";
  case Form::Forward:           return "MN_FORWARD($0)";
  case Form::SizeOf:            return "sizeof($0)";
  case Form::SizeOfPack:        return "sizeof...($0)";
  case Form::AddressOf:         return "__builtin_addressof($0)";
  case Form::True:              return "true";
  case Form::False:             return "false";
  case Form::Null:              return "nullptr";
  case Form::NotNull:           return "$0 != nullptr";
  case Form::VoidValue:         return "void()";
  case Form::ThisObject:        return "*this";
  case Form::ThisMember:        return "this->$0";
  case Form::TemplateName:      return "template $0";
  case Form::Goto:              return "goto $0";
  case Form::InitCapture:       return "$0 = $1";
  case Form::ByReference:       return "&$0";

  case Form::ThreeWay:          return "($0) <=> ($1)";
  case Form::Promoted:          return "+($0)";
  case Form::Unqualified:       return "const_cast<mnx::bare<decltype($0)>&>($0)";
  case Form::CopyOf:            return "static_cast<mnx::bare<decltype($0)>>($0)";
  case Form::SizeConstant:      return "sizeof(char[$0])";
  case Form::Exactly:           return "mnx::exactly<$0>($1)";

  case Form::Bool:              return "bool";
  case Form::Unsigned:          return "unsigned";
  case Form::ExceptionPointer:  return "std::exception_ptr";
  case Form::Decltype:          return "decltype($0)";
  case Form::TypeAndCategory:   return "decltype(($0))";
  case Form::Decayed:           return "std::decay_t<$0>";
  case Form::Bare:              return "mnx::bare<$0>";
  case Form::Referent:          return "std::remove_reference_t<$0>";
  case Form::Pointee:           return "std::remove_pointer_t<$0>";
  case Form::Qualified:         return "$0 $1";
  case Form::Pointer:           return "$0*";
  case Form::LValueReference:   return "$0&";
  case Form::RValueReference:   return "$0&&";
  case Form::AsName:            return "mnx::same<$0>";
  case Form::AsDeclarator:      return "mnx::type<$0>::is";
  case Form::MemberType:        return "typename $0::$1";
  case Form::ArgumentType:      return "mnx::argument<$0, $1>";
  case Form::MemberPointerType: return "decltype(&$0::$1)";

  case Form::SomeValue:         return "mnx::value<$0>()";
  case Form::UnreadLocal:       return "mnx::unread_local<$0>()";
  case Form::UnreadObject:      return "mnx::unread<$0>()";

  case Form::Arrow:             return "mnx::arrow($0)";
  case Form::ReadType:          return "mnx::read<$0>";
  case Form::BoundType:         return "mnx::bound<$0, $1>";
  case Form::PassedType:        return "mnx::passed<$0, $1>";
  case Form::ParameterType:     return "mnx::parameter<$0, $1>";
  case Form::ConvertedType:     return "mnx::converted<$0, $1, $2>";
  case Form::DeferredType:      return "mnx::if_movable<$0>";
  case Form::TakeOrMake:        return "mnx::take_or_make($0, $1)";
  case Form::Thunk:             return "[&]() -> decltype(auto) { return ($0); }";
  case Form::ConversionCase:    return "mnx::when<$0, $1>";

  case Form::Key:               return "mnx::key<$0>";
  case Form::NumberKey:         return "mnx::number_key<static_cast<long long>($0)>";
  case Form::TypeParameter:     return "class $0";
  case Form::TypeAlias:         return "using $0 = $1;";
  case Form::LateName:          return "mnx::late<$0, $1>";
  case Form::LateClass:         return "\n\ntemplate <$0>\nstruct $1 {\n$2};";
  case Form::LateOtherwise:     return "mn_otherwise";
  case Form::LateTypeMember:    return "  template <class mn_otherwise>\n  using mn_type = $0;\n";
  case Form::LateCountMember:   return "  static constexpr unsigned mn_count = $0;\n  void mn_argument();\n";
  case Form::LateHeldMember:    return "  mnx::box<$0> $1{$2};\n";
  case Form::LateArgumentMember: return "  mnx::same<$0> mn_argument(mnx::index<$1>) { return $2; }\n";
  case Form::LateType:          return "mnx::late_type<$0, $1>";
  case Form::LateCount:         return "$0::mn_count";
  case Form::LateArgument:      return "$0mn_argument($1)";
  case Form::Index:             return "mnx::index<$0>()";

  case Form::UnknownArgument:   return "mnx::nothing";
  case Form::AssertPlainCall:   return "mnx::assume_plain_call<$0, $1, mnx::key<$2>>();";
  case Form::AssertPlainMemberCall:
    return "mnx::assume_plain_call<$0, $1, mnx::key<$2>>(MN_MEMBER($3));";

  case Form::CopyIntoMember:    return "::new (mnx::address($0)) mnx::box<$1>{$2}";
  case Form::ListIntoMember:    return "::new (mnx::address($0)) $1$2";
  case Form::BindMember:        return "MN_BIND_MEMBER($0, $1){$2}";
  case Form::OwnerType:         return "mnx::owner<$0>";
  case Form::ArrayType:         return "mnx::array<$0, $1>";
  case Form::ElementType:       return "decltype(mnx::element_of($0))";
  case Form::InitializerList:   return "mnx::list($0)";
  case Form::CopyOfArray:       return "mnx::copy_array<$0>($1)";

  case Form::AllocationType:    return "mnx::storage";
  case Form::AllocatedBlock:    return "$0block";
  case Form::KeepAllocation:    return "$0keep($1)";
  case Form::NewAt:             return "::new ($0) $1";
  case Form::OperatorNew:       return "$0::operator new($1)";
  case Form::OperatorDelete:    return "$0::operator delete($1)";
  case Form::AlignmentArgument: return "std::align_val_t(alignof($0))";
  case Form::AllocateAny:       return "mnx::allocator_for<$0>::allocate(mnx::rank<2>(), sizeof($0))";
  case Form::ReleaseAny:        return "mnx::allocator_for<$0>::release($1, sizeof($0))";

  case Form::IndexValue:        return "decltype($0)::value";
  case Form::NthType:           return "mnx::nth_type<decltype($0)::value, $1...>";
  case Form::NthValue:          return "mnx::nth_value(decltype($0)(), $1...)";
  case Form::NthVariable:       return "mnx::nth(decltype($0)(), $1...)";

  case Form::YieldValue:        return "$0yield_value($1)";
  case Form::AwaitTransform:    return "$0await_transform($1)";
  case Form::YieldValueName:    return "yield_value";
  case Form::AwaitTransformName: return "await_transform";
  case Form::TransformIfAny:    return "mnx::transform($0, $1)";
  case Form::AwaitedType:       return "mnx::awaited<$0, $1>";
  case Form::YieldedType:       return "mnx::yielded<$0, $1>";
  case Form::AwaitableType:     return "mnx::awaitable<$0>";
  case Form::HousedType:        return "mnx::housed<$0, $1>";
  case Form::MemberOperator:    return "$0.MN_OPERATOR_CO_AWAIT()";
  case Form::QualifiedOperator: return "$0MN_OPERATOR_CO_AWAIT($1)";
  case Form::OperatorByArgument: return "mnx::lookup::by_argument()($0)";
  case Form::AwaitResume:       return "$0await_resume($1)";
  case Form::AwaiterIn:         return "$0get()";
  case Form::AwaitingType:      return "mnx::awaiting<$0>";
  case Form::UsingOperator:     return "using $0MN_OPERATOR_CO_AWAIT; ";
  case Form::FinderProbe:
    return "using mnx::lookup::MN_OPERATOR_CO_AWAIT; $0auto find = [](auto&& awaitable) -> "
           "decltype(MN_OPERATOR_CO_AWAIT(MN_FORWARD(awaitable))) { "
           "return MN_OPERATOR_CO_AWAIT(MN_FORWARD(awaitable)); };";
  case Form::FinderType:        return "decltype(find)";
  case Form::PreferredFinder:   return "mnx::preferred<$0>";

  case Form::Return:            return "return $0;";
  case Form::ReturnValue:       return "$0return_value($1)";
  case Form::ReturnVoid:        return "$0return_void()";
  case Form::ReturnEither:      return "mnx::return_from($0, ($1, mnx::or_void()))";
  case Form::ThenReturn:        return "{ $0; $1 }";
  case Form::EndThenReturn:     return "{ $0; $1.end(); $2 }";
  case Form::IfReturnsVoid:
    return "if constexpr (mnx::returns_void<$0>::value)\n  $1\nelse\n  $2";
  case Form::Block:             return "{ $0 }";

  case Form::MemberBegin:       return "$0.begin()";
  case Form::MemberEnd:         return "$0.end()";
  case Form::RangeBegin:        return "mnx::range_begin($0)";
  case Form::RangeEnd:          return "mnx::range_end($0)";
  case Form::PartsType:         return "mnx::parts<$0>";
  case Form::PartsOf:           return "$0of($1)";
  case Form::Held:              return "$0.get()";
  case Form::CurrentException:  return "std::current_exception()";

  case Form::Declaration:       return "$0;";
  case Form::Static:            return "static $0";
  case Form::StaticStorage:     return "static ";
  case Form::ThreadStorage:     return "static thread_local ";
  case Form::Alias:             return "auto& $0 = $1;";
  case Form::AnyAlias:          return "auto&& $0 = $1;";
  case Form::TypedAlias:        return "$0& $1 = $2;";
  case Form::Packed:            return "MN_PRAGMA(pack(push, $0))\n$1\nMN_PRAGMA(pack(pop))";
  case Form::EmptyStruct:       return "struct $0 {};";
  case Form::ConstantName:      return "static constexpr auto& $0 = $1;";
  case Form::RunTimeName:       return "static const auto& $0 = $1;";
  case Form::CallerName:        return "static constexpr const char* $0 = __builtin_FUNCTION();";
  case Form::Constant:          return "static constexpr auto $0 = $1;";
  case Form::Deduced:           return "auto $0 = $1;";
  case Form::Aligned:            return "alignas($0) ";
  case Form::SharedStatic:      return "$0auto& $1 = $2;";
  case Form::SharedObject:      return "mnx::shared_static<$0, $1>([&](void* mn_at) { $2; })";
  case Form::Pragma:            return "_Pragma($0)";
  case Form::SharedNew:         return "::new (mn_at) $0$1";
  case Form::BoxType:           return "mnx::box<$0>";
  case Form::AssertNoConversion: return "mnx::assume_no_conversion<$0, $1>();";
  case Form::WrapperAttribute:  return "MN_CORO_WRAPPER ";
  case Form::OneCopy:           return "MN_ONE_COPY $0";
  case Form::OneCopyLambda:     return "$0 MN_BEFORE(MN_ONE_COPY) $1 MN_AFTER(MN_ONE_COPY)";
  case Form::IgnoreWarning:     return "MN_IGNORE($0)";
  case Form::AssertNoTransform:
    return "static_assert(!mnx::has_transform<$0>::value, \"lower this instantiation too\");";

  case Form::AsyncVoidType:     return "mnx::async_void";
  case Form::MainTaskType:      return "mnx::main_task";
  case Form::ClosureType:       return "mnx::closure";
  case Form::ConstClosureType:  return "const mnx::closure";
  case Form::ClosureObject:     return "mnx::closure_object<$0>()";

  case Form::OffsetIn:          return "mnx::offset_in($0, $1)";
  case Form::PartAt:            return "$1.in($0)";

  case Form::CallsClass:        return "struct $0 {\n  explicit $0($1& called) : mn_promise(called) {}\n$2  $1& mn_promise;\n};";
  case Form::PromiseCall:       return "  decltype(auto) $0() { return mn_promise.$0($1); }\n";
  case Form::PromiseAwait:
    return "  struct $0_awaiter {\n"
           "    $1& mn_promise;\n"
           "$2"
           "    mn_awaiting mn_awaiter{mn_promise.$0($3)};\n"
           "$4"
           "  };\n"
           "  $0_awaiter $0() { return {mn_promise}; }\n";
  case Form::HeldArgument:      return "    mnx::box<$0> $1{$2};\n";
  case Form::HeldValue:         return "std::move($0.held)";
  case Form::AwaiterCalls:
    return "    bool await_ready() { return static_cast<bool>(mn_awaiter.get().await_ready($1)); }\n"
           "    auto await_suspend(std::coroutine_handle<$0> mn_self) { return mn_awaiter.get().await_suspend(mn_self$2); }\n"
           "    void await_resume() { static_cast<void>(mn_awaiter.get().await_resume($3)); }\n";
  case Form::PromiseMaker:      return "  static void make(void* mn_at$1) { ::new (mn_at) $0$2; }\n";
  case Form::PromiseAllocator:
    return "  static void* operator new(std::size_t mn_size$1) noexcept(mnx::may_fail<$0>::value) { return $0::operator new(mn_size$2); }\n";
  case Form::LValueParameter:   return "std::remove_reference_t<$0>& $1";

  case Form::Auto:              return "auto";
  case Form::PolledType:        return "mnx::polled<$0>";
  case Form::PolledByNameType:  return "mnx::polled_by_name<$0>";
  case Form::AwaiterAt:         return "$0at($1)";
  case Form::LoopBegin:         return "mnx::loop_begin($0)";
  case Form::LoopEnd:           return "mnx::loop_end($0)";
  case Form::PositionIn:        return "mnx::position($0, $1)";
  case Form::HasOtherShape:     return "mnx::shape_of<$0> != $1";
  case Form::HasOtherOutline:   return "mnx::outline_of<$0> != $1";
  case Form::HasOtherValue:     return "static_cast<std::uint32_t>($0) != $1";
  case Form::HasOutlines:       return "mnx::outlines_of<$0> == $1";
  case Form::HasShapes:         return "mnx::shapes_of<$0> == $1";
  case Form::Surrendered:       return "mnx::surrendered($0)";
  case Form::OnlyIfValid:       return ", typename mnx::if_valid<$0>::is = 0>";
  case Form::AsParsed:          return "mnx::as_parsed<$0, static_cast<bool>($1)>::value";

  case Form::StringLiteral:     return "\"$0\"";
  case Form::RoomType:          return "mnx::room<$0, $1>";
  case Form::CalleeType:        return "mnx::callee";
  case Form::OpenWith:          return "$0 [[maybe_unused]] $1 $2;";
  case Form::Offer:             return "(static_cast<void>(mnx::offer($0)), $1)";
  case Form::Aside:             return "mnx::aside().over($0)";
  case Form::Forced:            return "__attribute__((__always_inline__)) $0";
  case Form::ForcedInline:      return "inline __attribute__((__always_inline__)) $0";
  case Form::ForcedLambda:      return "$0 MN_BEFORE(__attribute__((__always_inline__))) $1 MN_AFTER(__attribute__((__always_inline__)))";
  case Form::ExcusedHead:       return "MN_HEAD_BEGIN $0";
  case Form::LinkType:          return "mnx::link<$0>";
  case Form::LinkedBegin:       return "$0begin($1)";
  case Form::LinkedRange:       return "mnx::linked{$0(), mnx::rooms($1), $2}";
  }
  // clang-format on
  llvm_unreachable("unknown form");
}

static void spellInto(Code &Out, const Code &Text, bool InString) {
  for (const Piece &P : Text) {
    if (InString) {
      assert(P.Is == Piece::Text && "a string literal is made of plain text");
      std::string Escaped;
      raw_string_ostream(Escaped).write_escaped(P.Spelling);
      Out += Escaped;
      continue;
    }
    if (!P.Node) {
      Out += P;
      continue;
    }
    for (StringRef Rest = patternOf(P.Node->Is); !Rest.empty();) {
      auto [Before, After] = Rest.split('$');
      if (!Before.empty())
        Out += Before;
      if (!After.empty())
        spellInto(Out, P.Node->Operands.at(After[0] - '0'),
                  P.Node->Is == Form::StringLiteral);
      Rest = After.substr(1);
    }
  }
}

Code spell(const Code &Text) {
  Code Out;
  spellInto(Out, Text, /*InString=*/false);
  return Out;
}

} // namespace movenext
