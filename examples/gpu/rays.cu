// Each thread walks a ray through a grid of fog, twice: with a Sequence of the cells that it
// crosses, and with the same loop written by hand. The host does it too, and all the answers must
// agree.
#include <mn/machine.h>

#include <cstdio>

constexpr int side = 64, ray_count = 256, opaque = 200;

struct Grid {
  unsigned char fog[side][side];
};
struct Cell {
  int x, y;
};
struct Ray {
  Cell from;
  int dx, dy;  // Neither is negative.
};

MN_ASYNC __host__ __device__ mn::Sequence<Cell> cells(Ray ray) {
  Cell cell = ray.from;
  for (int lead = ray.dx - ray.dy; cell.x < side && cell.y < side;) {
    yield(cell);
    if (lead > 0) {
      ++cell.x, lead -= 2 * ray.dy;
    } else {
      ++cell.y, lead += 2 * ray.dx;
    }
  }
}

/// How many cells can be seen along the ray.
__host__ __device__ int visible(const Grid& grid, Ray ray) {
  int count = 0, fog = 0;
  for (const Cell cell : cells(ray)) {
    if ((fog += grid.fog[cell.y][cell.x]) >= opaque) break;
    ++count;
  }
  return count;
}

__host__ __device__ int visible_by_hand(const Grid& grid, Ray ray) {
  int count = 0, fog = 0;
  Cell cell = ray.from;
  for (int lead = ray.dx - ray.dy; cell.x < side && cell.y < side;) {
    if ((fog += grid.fog[cell.y][cell.x]) >= opaque) break;
    ++count;
    if (lead > 0) {
      ++cell.x, lead -= 2 * ray.dy;
    } else {
      ++cell.y, lead += 2 * ray.dx;
    }
  }
  return count;
}

__host__ __device__ Ray ray_number(int i) { return {{0, i % 8}, i + 1, ray_count - i}; }

struct Scene {
  Grid grid;
  int with_sequence[ray_count], by_hand[ray_count];
};

extern "C" __global__ void trace(Scene* scene) {
  scene->with_sequence[threadIdx.x] = visible(scene->grid, ray_number(threadIdx.x));
}

extern "C" __global__ void trace_by_hand(Scene* scene) {
  scene->by_hand[threadIdx.x] = visible_by_hand(scene->grid, ray_number(threadIdx.x));
}

bool report(const char* where, const Scene& scene) {
  int total = 0, different = 0;
  for (int i = 0; i < ray_count; ++i) {
    total += scene.with_sequence[i];
    different += scene.with_sequence[i] != scene.by_hand[i];
  }
  std::printf("%s: %d cells are visible, and %d rays differ\n", where, total, different);
  return different == 0;
}

bool run_on_host(Scene scene) {
  for (int i = 0; i < ray_count; ++i) {
    scene.with_sequence[i] = visible(scene.grid, ray_number(i));
    scene.by_hand[i] = visible_by_hand(scene.grid, ray_number(i));
  }
  return report("host", scene);
}

bool run_on_device(const Scene& scene) {
  Scene* shared = nullptr;
  if (const cudaError_t error = cudaMallocManaged(&shared, sizeof(Scene))) {
    std::printf("device: not run: %s\n", cudaGetErrorString(error));
    return true;
  }
  *shared = scene;
  trace<<<1, ray_count>>>(shared);
  trace_by_hand<<<1, ray_count>>>(shared);
  const bool agrees = cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess &&
                      report("device", *shared);
  cudaFree(shared);
  return agrees;
}

int main() {
  Scene scene = {};
  for (int y = 0; y < side; ++y)
    for (int x = 0; x < side; ++x) scene.grid.fog[y][x] = (x * y + x) % 7;
  return run_on_host(scene) && run_on_device(scene) ? 0 : 1;
}
