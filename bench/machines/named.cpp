// Machines that are kept in variables, and awaited later.
// One operation: one order of three machines. One price in 32 has to wait.
#include "machines.h"

namespace {

constexpr uint32_t kOrders = 3000;

mn::Machine<uint32_t> price(uint32_t item) {
    if (item % 32 == 0) co_await mn::next_step();
    co_return item * 7 + 3;
}

mn::Machine<uint32_t> quantity(uint32_t item) { co_return (item & 3) + 1; }

mn::Machine<uint32_t> total(uint32_t item) {
    auto asked_price = price(item);
    auto asked_quantity = quantity(item);
    const uint32_t each = co_await std::move(asked_price);
    co_return co_await std::move(asked_quantity) * each;
}

mn::Machine<uint32_t> orders(uint32_t count) {
    uint32_t hash = 1;
    for (uint32_t item = 0; item < count; ++item) {
        auto order = total(item);
        hash = bench::mix(hash, item);
        hash += co_await std::move(order);
    }
    co_return hash;
}

}  // namespace

int main() {
    note_size<decltype(orders(0))>();
    return run("named", kOrders, [] {
        return sync_wait(orders(bench::opaque(kOrders)));
    });
}
