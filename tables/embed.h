/* Compiles a learned table into the program. mk/tables.mk rebuilds the object when tables change.
 */
#pragma once

/* Defines `name`, which a header declares as an extern const object, as the bytes of tables/`file`.
 */
#define EMBED_TABLE(name, file)                                                                    \
    __asm__(".pushsection .rodata." #name ", \"a\"\n"                                              \
            ".balign 64\n"                                                                         \
            ".globl " #name "\n"                                                                   \
            ".hidden " #name "\n" #name ":\n"                                                      \
            ".incbin \"tables/" file "\"\n"                                                        \
            ".popsection")
