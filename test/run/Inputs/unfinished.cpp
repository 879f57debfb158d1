#include "../../Inputs/sequence.h"

#include "unfinished.inc"
}
