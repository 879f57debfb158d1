// 10,000 small behaviours in a vector: as machines, or with -DBY_HAND as a switch.
// One operation: one step of one behaviour.
#include <vector>

#include "machines.h"

namespace {

constexpr uint32_t kUnits = 10000, kFrames = 50;

struct Unit {
    int x = 0;
    uint32_t rests = 0;
};

#ifdef BY_HAND
class Patrol {
public:
    Patrol(Unit& unit, int far) : unit_(&unit), far_(far) {}

    bool move_next() {
        switch (state_) {
        case State::starting:
            break;
        case State::leaving:
            ++unit_->x;
            break;
        case State::resting:
            ++unit_->rests;
            if (--left_ > 0) return true;
            return come_back();
        case State::returning:
            --unit_->x;
            return come_back();
        }
        return leave();
    }

private:
    enum class State : unsigned char { starting, leaving, resting, returning };

    bool leave() {
        state_ = State::leaving;
        if (unit_->x != far_) return true;
        state_ = State::resting;
        left_ = 3;
        return true;
    }
    bool come_back() {
        state_ = State::returning;
        return unit_->x != 0 || leave();
    }

    Unit* unit_;
    int far_;
    int left_ = 0;
    State state_ = State::starting;
};

Patrol patrol(Unit& unit, int far) { return {unit, far}; }
#else
mn::Machine<> walk(Unit& unit, int to) {
    for (; unit.x != to; unit.x += unit.x < to ? 1 : -1) co_await mn::next_step();
}

mn::Machine<> patrol(Unit& unit, int far) {
    for (;;) {
        co_await walk(unit, far);
        for (int left = 3; left > 0; --left, ++unit.rests) co_await mn::next_step();
        co_await walk(unit, 0);
    }
}
#endif

std::vector<Unit> units(kUnits);
std::vector<decltype(patrol(units[0], 0))> behaviours;

uint32_t simulate() {
    behaviours.clear();
    for (uint32_t i = 0; i < kUnits; ++i) {
        units[i] = {};
        behaviours.push_back(patrol(units[i], static_cast<int>(i % 7) + 2));
    }
    for (uint32_t frame = 0; frame < kFrames; ++frame) {
        for (auto& each : *bench::opaque(&behaviours)) each.move_next();
    }
    uint32_t hash = 1;
    for (const Unit& each : units) hash = bench::mix(hash, each.x + 16 * each.rests);
    return hash;
}

}  // namespace

int main() {
    behaviours.reserve(kUnits);
    note_size<decltype(behaviours)::value_type>();
    return run("behaviours", kUnits * kFrames, [] { return simulate(); });
}
