#include "common/base/words.h"

#include <string.h>

const char *words_next(const struct words *words, const char *word)
{
    const char *next = word ? word + strlen(word) + 1 : words->text;
    return *next ? next : NULL;
}

bool words_add(struct words *words, const char *word)
{
    size_t used = 0, size = strlen(word) + 1;
    while (words->text[used])
        used += strlen(words->text + used) + 1;
    if (!*word || used + size >= sizeof words->text)
        return false;
    memcpy(words->text + used, word, size);
    return true;
}
