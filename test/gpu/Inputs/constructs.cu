// What machines can do, on the host and in a kernel.
#include <mn/machine.h>

#include <string>
#include <vector>

#define BOTH __host__ __device__

struct Counted {
  BOTH explicit Counted(int& count) : alive(count) { ++alive; }
  BOTH Counted(const Counted& other) : Counted(other.alive) {}
  BOTH ~Counted() { --alive; }
  int& alive;
};

MN_ASYNC BOTH mn::Sequence<int> squares(int n) {
  for (int i = 0; i < n; ++i) yield(i * i);
}

template <class Numbers>
BOTH mn::Sequence<int> odd(Numbers numbers) {
  for (const int number : numbers)
    if (number % 2) co_yield number;
}

BOTH MN_ASYNC mn::Machine<int> walk(int steps, Counted token) {
  Counted kept = token;
  int trail[3] = {1, 2, 3};
  for (int i = 0; i < steps; ++i) await(mn::next_step());
  return steps + trail[steps % 3] - 1 - steps % 3;
}

struct Walker {
  MN_ASYNC BOTH mn::Machine<int> patrol(int& alive) {
    int sum = await(walk(stride, Counted(alive))) + await(walk(1, Counted(alive)));
    auto named = walk(3, Counted(alive));
    sum += await(named);
    auto both = await(mn::join(walk(1, Counted(alive)), walk(2, Counted(alive))));
    auto first = await(mn::race(walk(9, Counted(alive)), walk(4, Counted(alive))));
    await(mn::race(mn::next_step(), walk(9, Counted(alive))));
    for (const int number : odd(squares(4))) {
      await(mn::next_step());
      sum += number;
    }
    return sum + both.get<0>() + both.get<1>() + first.get<1>();
  }
  int stride;
};

/// Gives 23 + 23 + 5 + 7.
BOTH int everything() {
  int alive = 0, sum = 0;
  {
    Walker walker{2};
    auto guard = walker.patrol(alive);
    guard.move_next();
    auto checkpoint = guard;
    while (guard.move_next()) {
    }
    sum += guard.result();
    guard = checkpoint;
    while (guard.move_next()) {
    }
    sum += guard.result();

    mn::AnyCopyableMachine<int, 64> any = walk(5, Counted(alive));
    while (any.move_next()) {
    }
    sum += any.result();

    auto seven = [n = 7]() -> mn::Sequence<int> { co_yield n; };
    for (const int number : seven()) sum += number;
  }
  return alive ? -1 : sum;
}

// A function for the device alone may use all that the device has.
__constant__ float weights[4];
MN_ASYNC __device__ __forceinline__ mn::Sequence<float> samples(float* total) {
  __shared__ float tile[32];
  const auto lane = threadIdx.x % warpSize;
  unsigned clock;
  asm volatile("mov.u32 %0, %%clock;" : "=r"(clock));
  tile[lane] = weights[lane % 4];
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const float3 point = make_float3(rsqrtf(tile[i]), min(i, 2), clock);
    yield(__shfl_sync(~0u, point.x, 0));
    atomicAdd(total, point.y + point.z + tile[lane]);
  }
}

template <int Block>
__global__ void __launch_bounds__(Block) kernel(float* out) {
  extern __shared__ float scratch[];
  for (const float sample : samples(out)) scratch[threadIdx.x] += sample;
  out[threadIdx.x] = scratch[0] + everything();
}

// The host's own functions may use all that the host has, and launch kernels.
MN_ASYNC mn::Machine<std::string> launch(const std::vector<std::vector<std::vector<int>>>& sizes) {
  const int blocks = sizes.size();
  std::string name = "launched";
  await(mn::next_step());
  if (blocks != 0) kernel<32><<<blocks, dim3{32, 1, 1}, 128>>>(nullptr);
  return name;
}

int main() {
  const std::vector<std::vector<std::vector<int>>> none;
  auto launcher = launch(none);
  while (launcher.move_next()) {
  }
  printf("%d %s\n", everything(), launcher.result().c_str());
}
