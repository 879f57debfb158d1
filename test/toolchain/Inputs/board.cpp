// What the processor reads at a reset: the stack, and then newlib's start-up code.
extern char stack_top[];
void start() __asm__("_start");
__attribute__((used, section(".vectors"))) static void* const vectors[] = {stack_top, (void*)start};

// libstdc++'s std::string brings in its random device, which nothing here uses.
extern "C" int getentropy(void*, unsigned) { return -1; }
