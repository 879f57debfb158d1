/* The memory map of QEMU's RISC-V board `virt`, which loads the whole image into its RAM. */
MEMORY {
  flash (rx) : ORIGIN = 0x80000000, LENGTH = 256K
  ram (rw) : ORIGIN = 0x80040000, LENGTH = 64K
}

finisher = 0x00100000;
timer_alarm = 0x02004000;
plic_priority = 0x0C000000;
plic_enable = 0x0C002000;
plic_claim = 0x0C200004;
uart_data = 0x10000000;
uart_interrupts = 0x10000001;
uart_status = 0x10000005;
stack_top = ORIGIN(ram) + LENGTH(ram);
__dso_handle = 0;

ENTRY(start)
SECTIONS {
  .text : { KEEP(*(.start)) *(.text* .rodata* .srodata*) } > flash
  .data : {
    constructors_begin = .;
    KEEP(*(.init_array))
    constructors_end = .;
    *(.data* .sdata*)
  } > ram
  .bss : { bss_begin = .; *(.bss* .sbss*) bss_end = .; } > ram
}
