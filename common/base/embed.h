/* Compiles a file of tables/ into the program, so that nothing has to be found or trusted at run
 * time. The file is the bytes of `type`; mk/tables.mk rebuilds the objects when it changes. */
#pragma once

#define EMBED(type, name, path)                                                                    \
    __asm__(".pushsection .rodata." #name ", \"a\"\n"                                              \
            ".balign 64\n" #name ": .incbin \"" path "\"\n"                                        \
            ".popsection");                                                                        \
    extern const type name __attribute__((visibility("hidden")))
