// Tasks that are kept in variables, and awaited later.
// One operation: one order of three tasks. One price in 32 has to wait.
#include "library.h"
#include "measure.h"

namespace {

constexpr uint32_t kOrders = 3000;

Task<uint32_t> price(RunQueue& queue, uint32_t item) {
    if (item % 32 == 0) co_await queue.pause();
    co_return item * 7 + 3;
}

Task<uint32_t> quantity(uint32_t item) { co_return (item & 3) + 1; }

Task<uint32_t> total(RunQueue& queue, uint32_t item) {
    auto asked_price = price(queue, item);
    auto asked_quantity = quantity(item);
    const uint32_t each = co_await std::move(asked_price);
    co_return co_await std::move(asked_quantity) * each;
}

Task<uint32_t> orders(RunQueue& queue, uint32_t count) {
    uint32_t hash = 1;
    for (uint32_t item = 0; item < count; ++item) {
        Task<uint32_t> order = total(queue, item);
        hash = bench::mix(hash, item);
        hash += co_await std::move(order);
    }
    co_return hash;
}

}  // namespace

int main() {
    return bench::run("named", kOrders, [] {
        RunQueue queue;
        return sync_wait(queue, orders(queue, bench::opaque(kOrders)));
    });
}
