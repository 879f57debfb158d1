/* An MPS2 board with a Cortex-M3. QEMU loads the program into its RAM. */
MEMORY { ram (rwx) : ORIGIN = 0, LENGTH = 4M }
/* The heap, and the stack once newlib has started, are in its 16 MB of PSRAM. */
end = 0x21000000;
__end__ = end;
stack_top = ORIGIN(ram) + LENGTH(ram);

SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text* .rodata* .ARM.extab*) KEEP(*(.init)) KEEP(*(.fini)) } > ram
  .ARM.exidx : { __exidx_start = .; *(.ARM.exidx*) __exidx_end = .; } > ram
  .init_array : { __init_array_start = .; KEEP(*(SORT(.init_array*))) __init_array_end = .; } > ram
  .data : { *(.data*) } > ram
  .bss : { __bss_start__ = .; *(.bss*) *(COMMON) __bss_end__ = .; } > ram
}
