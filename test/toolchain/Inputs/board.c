// What the processor reads at a reset: the stack, and then newlib's start-up code.
extern char stack_top[];
void start() __asm__("_start");
__attribute__((used, section(".vectors"))) static void* const vectors[] = {stack_top, (void*)start};
