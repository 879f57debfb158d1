// Other files may use this in ordinary functions.
#define LEAVE_IF(c) if (c) return 100
