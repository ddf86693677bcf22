#include "mail.h"

#include <stdlib.h>
#include <string.h>

/* A join's burst should not stay with the room for life. */
enum { MOST_WORDS_KEPT = 8192 };

static size_t words_for(size_t size)
{
    return (sizeof(tl_letter) + size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
}

void tl_mail_post(tl_mail *mail, tl_guest *guest, tl_channel channel, const uint8_t *data, size_t size)
{
    mail->words = tl_reserve(mail->words, &mail->capacity, mail->count + words_for(size), sizeof *mail->words);
    tl_letter *letter = (tl_letter *)(mail->words + mail->count);
    *letter = (tl_letter){guest, channel, (uint32_t)size};
    if (size > 0)
        memcpy(letter->data, data, size);
    mail->count += words_for(size);
}

void tl_mail_deliver(tl_mail *mail, void (*deliver)(const tl_letter *letter))
{
    for (size_t at = 0; at < mail->count;) {
        const tl_letter *letter = (const tl_letter *)(mail->words + at);
        deliver(letter);
        at += words_for(letter->size);
    }
    mail->count = 0;
    if (mail->capacity > MOST_WORDS_KEPT)
        tl_mail_free(mail);
}

void tl_mail_free(tl_mail *mail)
{
    free(mail->words);
    *mail = (tl_mail){0};
}
