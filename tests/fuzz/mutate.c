#include "mutate.h"

#include <float.h>
#include <string.h>

#include "fuzz.h"
#include "proto/fields.h"
#include "testing.h"

enum { ROOM_TO_GROW = 32 };

typedef struct mutation {
    uint64_t seed;
    tl_pool *pool;
    ProtobufCMessage *donor; /* Of names and parts. */
} mutation;

typedef struct place {
    ProtobufCMessage *message;
    const ProtobufCFieldDescriptor *field;
} place;

/* One value of any field. */
typedef union value {
    uint32_t narrow;
    uint64_t wide;
    float single;
    double real;
    char *text;
    ProtobufCBinaryData bytes;
    ProtobufCMessage *message;
} value;

static size_t below(mutation *change, size_t bound)
{
    return random_bits(&change->seed) % bound;
}

/* Choosing a place */

typedef struct lottery {
    mutation *change;
    const ProtobufCFieldDescriptor *like; /* If not NULL, only fields of its type take part. */
    bool must_be_set;
    size_t tickets;
    place winner;
} lottery;

static bool enter_fields(void *context, ProtobufCMessage *message)
{
    lottery *draw = context;
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        if (draw->like && (field->type != draw->like->type || field->descriptor != draw->like->descriptor))
            continue;
        size_t count = 1;
        if (draw->must_be_set)
            tl_field_values(message, field, &count);
        if (count > 0 && below(draw->change, ++draw->tickets) == 0)
            draw->winner = (place){message, field};
    }
    return true;
}

/* Its message is NULL if there is none. */
static place choose(mutation *change, ProtobufCMessage *root, const ProtobufCFieldDescriptor *like, bool must_be_set)
{
    lottery draw = {.change = change, .like = like, .must_be_set = must_be_set};
    each_message(root, enter_fields, &draw);
    return draw.winner;
}

static size_t count_at(place at)
{
    size_t count;
    tl_field_values(at.message, at.field, &count);
    return count;
}

static value value_at(place at, size_t index)
{
    size_t count, size = tl_field_size(at.field);
    value found = {.bytes = {0}};
    memcpy(&found, (const char *)tl_field_values(at.message, at.field, &count) + index * size, size);
    return found;
}

static void clear(place at)
{
    memset((char *)at.message + at.field->offset, 0, tl_field_size(at.field));
    if (at.field->quantifier_offset != 0)
        memset((char *)at.message + at.field->quantifier_offset, 0, sizeof(protobuf_c_boolean));
}

/* Puts `added`, if not NULL, in the place of `removed` values from `index` on. */
static void splice(mutation *change, place at, size_t index, size_t removed, const value *added)
{
    size_t count, size = tl_field_size(at.field);
    const char *old = tl_field_values(at.message, at.field, &count);
    if (at.field->label != PROTOBUF_C_LABEL_REPEATED) {
        if (added)
            memcpy(tl_field_give(at.message, at.field), added, size);
        else
            clear(at);
        return;
    }
    char *items = tl_pool_allocate(change->pool, count + 1, size);
    size_t kept = 0;
    for (size_t i = 0; i <= count; i++) {
        if (i == index && added)
            memcpy(items + kept++ * size, added, size);
        if (i < count && (i < index || i >= index + removed))
            memcpy(items + kept++ * size, old + i * size, size);
    }
    tl_field_give_list(at.message, at.field, items, kept);
}

/* Choosing a value */

static double vary_real(mutation *change, double old)
{
    static const double edges[] = {0, -0.0, 1e-6, 1e-30, DBL_TRUE_MIN, 1e6, 1e9, 1e30, -1e30, DBL_MAX, INFINITY, NAN};
    switch (below(change, 4)) {
    case 0:
        return edges[below(change, COUNT(edges))];
    case 1:
        return old * random_between(&change->seed, -1, 3);
    default:
        return (double)below(change, 9) / 2 - 1;
    }
}

static uint64_t vary_integer(mutation *change, uint64_t old, size_t bits)
{
    switch (below(change, 5)) {
    case 0:
        return (UINT64_C(2) << below(change, bits)) - below(change, 2);
    case 1:
        return (UINT64_C(2) << (bits - 1)) - 1 - below(change, 3);
    case 2:
        return old + below(change, 5) - 2;
    default:
        return below(change, 8);
    }
}

static ProtobufCBinaryData vary_bytes(mutation *change, const void *old, size_t size)
{
    uint8_t *bytes = tl_pool_allocate(change->pool, size + ROOM_TO_GROW + 1, 1);
    if (size > 0)
        memcpy(bytes, old, size);
    /* Most formats are refused outright at another length. */
    size = LLVMFuzzerMutate(bytes, size, size > 0 && below(change, 2) ? size : size + ROOM_TO_GROW);
    bytes[size] = 0;
    return (ProtobufCBinaryData){size, bytes};
}

static void change_at(mutation *change, place at);

static ProtobufCMessage *invent_message(mutation *change, const ProtobufCMessageDescriptor *descriptor)
{
    ProtobufCMessage *message = tl_pool_message(change->pool, descriptor);
    for (size_t left = below(change, 4); left > 0 && descriptor->n_fields > 0; left--)
        change_at(change, (place){message, &descriptor->fields[below(change, descriptor->n_fields)]});
    return message;
}

static value vary(mutation *change, const ProtobufCFieldDescriptor *field, value old)
{
    const ProtobufCEnumDescriptor *choices = field->descriptor;
    switch (field->type) {
    case PROTOBUF_C_TYPE_MESSAGE:
        return (value){.message = invent_message(change, field->descriptor)};
    case PROTOBUF_C_TYPE_STRING:
        return (value){.text = (char *)vary_bytes(change, old.text, old.text ? strlen(old.text) : 0).data};
    case PROTOBUF_C_TYPE_BYTES:
        return (value){.bytes = vary_bytes(change, old.bytes.data, old.bytes.len)};
    case PROTOBUF_C_TYPE_DOUBLE:
        return (value){.real = vary_real(change, old.real)};
    case PROTOBUF_C_TYPE_FLOAT:
        return (value){.single = (float)vary_real(change, old.single)};
    case PROTOBUF_C_TYPE_BOOL:
        return (value){.narrow = !old.narrow};
    case PROTOBUF_C_TYPE_ENUM:
        if (below(change, 4) > 0)
            return (value){.narrow = (uint32_t)choices->values[below(change, choices->n_values)].value};
        return (value){.narrow = (uint32_t)vary_integer(change, old.narrow, 32)};
    default:
        if (tl_field_size(field) == sizeof(uint32_t))
            return (value){.narrow = (uint32_t)vary_integer(change, old.narrow, 32)};
        return (value){.wide = vary_integer(change, old.wide, 64)};
    }
}

static value copy_from(mutation *change, place source)
{
    value found = value_at(source, below(change, count_at(source)));
    if (source.field->type == PROTOBUF_C_TYPE_MESSAGE) {
        ProtobufCBinaryData packed = pack(found.message, change->pool);
        found.message = unpack(source.field->descriptor, packed.data, packed.len, change->pool);
    }
    return found;
}

/* A name means something only if it is used elsewhere too, so half of the values are borrowed. */
static value next_value(mutation *change, const ProtobufCFieldDescriptor *field, value old)
{
    place source = below(change, 2) ? choose(change, change->donor, field, true) : (place){0};
    return source.message ? copy_from(change, source) : vary(change, field, old);
}

static void change_at(mutation *change, place at)
{
    size_t count = count_at(at), index = count > 0 ? below(change, count) : 0;
    value old = count > 0 ? value_at(at, index) : (value){.bytes = {0}};
    if (count > 0 && below(change, 6) == 0) {
        splice(change, at, index, below(change, 2) ? 1 : count, NULL);
        return;
    }
    /* Most vectors are refused at any other length than 3. */
    for (size_t left = count == 0 && tl_field_is_vector(at.field) ? 3 : 1; left > 0; left--) {
        value added = next_value(change, at.field, old);
        bool replaces = count > 0 && below(change, at.field->type == PROTOBUF_C_TYPE_MESSAGE ? 2 : 6) > 0;
        splice(change, at, replaces ? index : below(change, count + 1), replaces, &added);
    }
}

void mutate_message(ProtobufCMessage *message, uint64_t seed, tl_pool *pool)
{
    mutation change = {seed, pool, message};
    place at = choose(&change, message, NULL, below(&change, 3) > 0);
    change_at(&change, at.message ? at : choose(&change, message, NULL, false));
}

void graft_message(ProtobufCMessage *message, ProtobufCMessage *donor, uint64_t seed, tl_pool *pool)
{
    mutation change = {seed, pool, donor};
    place source = choose(&change, donor, NULL, true);
    for (int tries = 0; tries < 8 && source.message && source.field->type != PROTOBUF_C_TYPE_MESSAGE; tries++)
        source = choose(&change, donor, NULL, true);
    place at = source.message ? choose(&change, message, source.field, false) : source;
    if (!at.message)
        return;
    value added = copy_from(&change, source);
    splice(&change, at, below(&change, count_at(at) + 1), 0, &added);
}
