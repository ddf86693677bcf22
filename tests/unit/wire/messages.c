/* What protobuf-c does not promise, and we rely on. */
#include <stdlib.h>

#include "archive.pb-c.h"
#include "proto/memory.h"
#include "testing.h"
#include "wire/link.h"

/* It unpacks by recursion, with no limit of its own. And a field that is required could never be retired. */
static void assert_bounded(const ProtobufCMessageDescriptor *descriptor, int depth)
{
    if (depth > 16)
        fail_msg("%s contains itself", descriptor->name);
    for (const ProtobufCFieldDescriptor *field = descriptor->fields; field < descriptor->fields + descriptor->n_fields;
         field++) {
        assert_int_not_equal(field->label, PROTOBUF_C_LABEL_REQUIRED);
        if (field->type == PROTOBUF_C_TYPE_MESSAGE)
            assert_bounded(field->descriptor, depth + 1);
    }
}

static void test_no_message_contains_itself_or_requires_a_field(void **state)
{
    (void)state;
    const ProtobufCMessageDescriptor *const outermost[] = {
        &tl__client_message__descriptor, &tl__server_message__descriptor,
        &tl__input__descriptor,          &tl__snapshot__descriptor,
        &tl__query__descriptor,          &tl__run_heading__descriptor,
        &tl__turns__descriptor,          &tl__keyframe__descriptor,
        &tl__checkpoint__descriptor,     NULL,
    };
    for (size_t i = 0; outermost[i]; i++)
        assert_bounded(outermost[i], 0);
}

static void test_fields_that_a_client_makes_up_are_not_passed_on(void **state)
{
    (void)state;
    /* An Action's commands (3), spawn (10), body (1) and shapes (12). Each level ends with a field 1000 = 7. */
#define UNKNOWN 0xc0, 0x3e, 7
    const uint8_t sent[] = {0x1a, 18, 0x52, 13, 0x0a, 8, 0x62, 3, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN};
    const uint8_t known[] = {0x1a, 6, 0x52, 4, 0x0a, 2, 0x62, 0};
    ProtobufCMessage *action = tl_unpack_capped(&tl__action__descriptor, sent, sizeof sent);
    assert_non_null(action);
    ProtobufCBinaryData kept = tl_pack(action);
    assert_int_equal(kept.len, sizeof known);
    assert_memory_equal(kept.data, known, sizeof known);
    free(kept.data);
    protobuf_c_message_free_unpacked(action, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_no_message_contains_itself_or_requires_a_field),
        cmocka_unit_test(test_fields_that_a_client_makes_up_are_not_passed_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
