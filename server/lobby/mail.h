/* Messages that wait while a room is lent to a job. */
#ifndef TL_LOBBY_MAIL_H
#define TL_LOBBY_MAIL_H

#include "lobby/lobby.h"

/* In place of a channel: the link is to be closed. */
#define TL_HANG_UP TL_CHANNEL_COUNT

typedef struct tl_letter {
    tl_guest *guest;
    uint32_t channel, size;
    uint8_t data[];
} tl_letter;

/* Zero is empty. */
typedef struct tl_mail {
    uint64_t *words;
    size_t count, capacity;
} tl_mail;

void tl_mail_post(tl_mail *mail, tl_guest *guest, tl_channel channel, const uint8_t *data, size_t size);

/* Hands over each letter in its order, and empties the mail. */
void tl_mail_deliver(tl_mail *mail, void (*deliver)(const tl_letter *letter));

void tl_mail_free(tl_mail *mail);

#endif
