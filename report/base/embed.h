/* Builds a file of the source tree into the command, as a text. A build.mk must name it. */
#ifndef REPORT_BASE_EMBED_H
#define REPORT_BASE_EMBED_H

#define EMBED(symbol, file)                                                                        \
    __asm__(".pushsection .rodata\n" #symbol ":\n.incbin \"" file "\"\n.byte 0\n.popsection");     \
    extern const char(symbol)[] __attribute__((visibility("hidden")))

#endif
