// Tasks that start and finish by symmetric transfer, and generators that point at their value.
#pragma once

#include "../../programs/coro.h"

namespace lib = coro;
