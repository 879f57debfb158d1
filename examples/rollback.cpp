// A simulation that rolls back, as a networked game does. It runs ahead on a guess at the other
// player's input. When the real input arrives late, it returns to a checkpoint and runs again.
//
// Each behaviour is an async function that returns a machine, so a checkpoint is a plain copy.
#include <mn/machine.h>

#include <cstdio>
#include <vector>

struct World {
  int guard = 0;
  int thief = 7;
  int thief_moves = 0;  // The other player's input.
  int alarms = 0;
};

MN_ASYNC mn::Machine<> walk(int& position, int to) {
  while (position != to) {
    position += position < to ? 1 : -1;
    await(mn::next_step());
  }
}

MN_ASYNC mn::Machine<> patrol(World& world) {
  for (;;) {
    await(walk(world.guard, 4));
    await(walk(world.guard, 0));
  }
}

MN_ASYNC mn::Machine<> notice_thief(const World& world) {
  while (world.thief - world.guard > 2) await(mn::next_step());
}

MN_ASYNC mn::Machine<> guard(World& world) {
  await(mn::race(notice_thief(world), patrol(world)));
  ++world.alarms;
  await(walk(world.guard, world.thief));
}

MN_ASYNC mn::Machine<> thief(World& world) {
  for (;;) {
    world.thief += world.thief_moves;
    await(mn::next_step());
  }
}

using Behaviours = std::vector<mn::AnyCopyableMachine<void, 96>>;

void run(World& world, Behaviours& behaviours, int frames) {
  while (frames--) {
    for (auto& each : behaviours) each.move_next();
  }
  std::printf("guard at %d, thief at %d, alarms: %d\n", world.guard, world.thief, world.alarms);
}

int main() {
  World world;
  Behaviours behaviours = {guard(world), thief(world)};
  run(world, behaviours, 2);

  // The copies refer to `world`, as the originals do, so it is restored in place.
  const World saved_world = world;
  const Behaviours saved_behaviours = behaviours;

  std::puts("guessing that the thief stands still");
  run(world, behaviours, 4);

  std::puts("the thief has moved after all");
  world = saved_world;
  behaviours = saved_behaviours;
  world.thief_moves = -1;
  run(world, behaviours, 4);
}
