#include "files.h"

static Task<uint32_t> locate(Table& table, uint32_t key) {
    if (key % 32 == 0) co_await table.queue.pause();
    co_return key * 11 % 64;
}

Task<uint32_t> load(Table& table, uint32_t key) {
    const uint32_t cell = co_await locate(table, key);
    co_return table.cells[cell];
}

Task<uint32_t> store(Table& table, uint32_t key, uint32_t value) {
    const uint32_t cell = co_await locate(table, key);
    co_return std::exchange(table.cells[cell], value);
}
