#include <net/net.h>

#include <cstdio>

mn::Task<int> generated();

MN_ASYNC mn::Task<int> answer() { return await(twice_next(await(generated()))); }

int main() { std::printf("%d\n", answer().get()); }
