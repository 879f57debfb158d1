#ifndef NET_NET_H
#define NET_NET_H

#include <mn/keywords.h>
#include <mn/task.h>

MN_ASYNC mn::Task<int> next(int value);

MN_ASYNC inline mn::Task<int> twice_next(int value) { return await(next(await(next(value)))); }

#endif
