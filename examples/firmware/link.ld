/* The memory map of a Stellaris LM3S6965. */
MEMORY {
  flash (rx) : ORIGIN = 0x00000000, LENGTH = 256K
  ram (rw) : ORIGIN = 0x20000000, LENGTH = 64K
}

uart_data = 0x4000C000;
uart_flags = 0x4000C018;
uart_interrupts = 0x4000C038;
nvic_enable = 0xE000E100;
systick_control = 0xE000E010;
systick_reload = 0xE000E014;
stack_top = ORIGIN(ram) + LENGTH(ram);
__dso_handle = 0;

SECTIONS {
  .text : {
    KEEP(*(.vectors))
    *(.text* .rodata*)
    . = ALIGN(4);
    constructors_begin = .;
    KEEP(*(.init_array))
    constructors_end = .;
  } > flash
  .data : { data_begin = .; *(.data*) data_end = .; } > ram AT > flash
  data_image = LOADADDR(.data);
  .bss : { bss_begin = .; *(.bss*) bss_end = .; } > ram
}
