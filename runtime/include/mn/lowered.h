// The support that lowered code needs. Only the output of movenext uses namespace mnx, and both may
// change with any version.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef MN_LOWERED_H
#define MN_LOWERED_H

// Each lowered file asserts that this is the version that it was written for.
#define MN_LOWERED_VERSION 4

#include <mn/lowered/awaited.h>
#include <mn/lowered/children.h>
#include <mn/lowered/expressions.h>
#include <mn/lowered/features.h>
#include <mn/lowered/guard.h>
#include <mn/lowered/loops.h>
#include <mn/lowered/moving.h>
#include <mn/lowered/offers.h>
#include <mn/lowered/packs.h>
#include <mn/lowered/slot.h>
#include <mn/lowered/start.h>
#include <mn/lowered/statements.h>
#include <mn/lowered/step.h>
#include <mn/lowered/warnings.h>

#endif  // MN_LOWERED_H
