// The parts of the C++ library that lowered code needs, from the library if there is one.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_LIBRARY_H
#define MN_LOWERED_LIBRARY_H
#pragma GCC system_header

#include <mn/lowered/features.h>

#if MN_HAS_LIBRARY
#include <cstddef>
#include <cstdint>
#include <exception>
#include <initializer_list>
#include <new>
#include <type_traits>
#include <utility>
#else
#include <mn/lowered/no_library.h>
#endif

#endif  // MN_LOWERED_LIBRARY_H
