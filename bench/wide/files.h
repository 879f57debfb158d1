// A table whose functions are defined in another file than their callers.
#pragma once

#include "library.h"

struct Table {
    RunQueue& queue;
    uint32_t cells[64] = {};
};

Task<uint32_t> load(Table& table, uint32_t key);
// Gives the value that it replaces.
Task<uint32_t> store(Table& table, uint32_t key, uint32_t value);
