// Awaits functions that are defined in files_table.cpp.
// One operation: a load and a store, each of two tasks. One key in 32 has to wait.
#include "files.h"

#include "measure.h"

namespace {

constexpr uint32_t kUpdates = 2000;

Task<uint32_t> update_all(Table& table, uint32_t count) {
    uint32_t hash = 1;
    for (uint32_t key = 0; key < count; ++key) {
        const uint32_t value = co_await load(table, key);
        const uint32_t replaced = co_await store(table, key + 1, value + key);
        hash = bench::mix(hash, replaced);
    }
    co_return hash;
}

}  // namespace

int main() {
    return bench::run("files", kUpdates, [] {
        RunQueue queue;
        Table table{queue};
        return sync_wait(queue, update_all(table, bench::opaque(kUpdates)));
    });
}
