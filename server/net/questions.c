#include "questions.h"

#include <stdlib.h>

/* While a client leaves this much unconfirmed, it gets no more replies. */
enum { MAX_BACKLOG = 64 << 10 };

/* Leaves room for the reply around it. */
enum { MAX_ANSWER = TL_MAX_MESSAGE - 1024 };

bool tl_questions_add(tl_questions *questions, const Tl__Question *question)
{
    static const Tl__Query empty = TL__QUERY__INIT;
    ProtobufCBinaryData packed = tl_pack(question->query ? &question->query->base : &empty.base);
    bool fits = tl_stash_push(&questions->waiting, question->number, packed);
    free(packed.data);
    return fits;
}

static Tl__Answer *ask_room(tl_room *room, const tl_player *asker, const tl_stashed *question, tl_pool *pool,
                            tl_error *error)
{
    Tl__Query *query =
        question->size <= TL_MAX_QUESTION ? tl__query__unpack(NULL, question->size, question->data) : NULL;
    Tl__Answer *answer = NULL;
    if (!query)
        tl_fail(error, "the query takes %zu bytes, and the limit is %d", question->size, TL_MAX_QUESTION);
    else if (query->kind_case == TL__QUERY__KIND_OVERLAP && query->overlap->limit > TL_MAX_FOUND)
        tl_fail(error, "an overlap lists at most %d bodies, not %u", TL_MAX_FOUND, query->overlap->limit);
    else
        answer = tl_room_query_as(room, asker, query, pool, error);
    tl__query__free_unpacked(query, NULL);
    size_t size = answer ? tl__answer__get_packed_size(answer) : 0;
    if (size <= MAX_ANSWER)
        return answer;
    tl_fail(error, "the answer takes %zu bytes, and the limit is %d", size, MAX_ANSWER);
    return NULL;
}

bool tl_questions_answer(tl_questions *questions, tl_room *room, const tl_player *asker, const tl_link *link)
{
    const tl_stashed *question = questions->waiting.first;
    if (!question)
        return false;
    if (questions->tick != tl_room_tick(room)) {
        questions->tick = tl_room_tick(room);
        questions->answered = 0;
    }
    if ((!questions->is_unmetered && questions->answered == TL_MAX_ANSWERS_A_TICK) ||
        link->backlog(link->peer, TL_CHANNEL_CONTROL) > MAX_BACKLOG)
        return false;

    tl_pool pool = {0};
    tl_error error;
    Tl__Reply reply = TL__REPLY__INIT;
    TL_PUT(reply, question, question->number);
    reply.answer = ask_room(room, asker, question, &pool, &error);
    if (!reply.answer) {
        reply.reason = error.message;
        reply.key = error.path;
    }
    TL_SEND_TO_CLIENT(link, TL_CHANNEL_CONTROL, REPLY, reply, &reply);
    tl_pool_free(&pool);
    tl_stash_drop_first(&questions->waiting);
    questions->answered++;
    return true;
}
