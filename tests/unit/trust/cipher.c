#include "cipher.h"

#include <string.h>

#include "testing.h"

typedef struct datagram {
    uint8_t bytes[TL_NUMBER_BYTES + 1 + TL_TAG_BYTES];
} datagram;

static void assert_hex(const uint8_t *bytes, size_t size, const char *expected)
{
    char hex[256];
    assert_string_equal(sodium_bin2hex(hex, sizeof hex, bytes, size), expected);
}

static datagram numbered(uint64_t counter)
{
    datagram sealed;
    tl_cipher sender = {.next[TL_CHANNEL_STATE] = counter};
    tl_cipher_seal(&sender, TL_CHANNEL_STATE, (const uint8_t *)"x", 1, sealed.bytes);
    return sealed;
}

static bool opens(tl_cipher *receiver, datagram sealed)
{
    uint8_t plain[1];
    return tl_cipher_open(receiver, TL_CHANNEL_STATE, sealed.bytes, sizeof sealed, plain);
}

static void test_hmac_gives_case_2_of_rfc_4231(void **state)
{
    (void)state;
    const char *data = "what do ya want for nothing?";
    assert_hex(tl_hmac("Jefe", 4, data, strlen(data)).bytes, TL_SECRET_BYTES,
               "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
}

/* Section 2.4.2, whose nonce reads as channel 0 and this counter. */
static void test_a_seal_gives_the_ciphertext_of_rfc_8439(void **state)
{
    (void)state;
    tl_cipher cipher = {.next[TL_CHANNEL_CONTROL] = 0x4a000000};
    for (size_t i = 0; i < TL_SECRET_BYTES; i++)
        cipher.key.bytes[i] = (uint8_t)i;
    uint8_t sealed[16 + TL_TAG_BYTES];
    tl_cipher_seal(&cipher, TL_CHANNEL_CONTROL, (const uint8_t *)"Ladies and Gentl", 16, sealed);
    assert_hex(sealed, 16, "6e2e359a2568f98041ba0728dd0d6981");
}

static void test_a_reliable_message_opens_only_on_its_channel_and_in_its_turn(void **state)
{
    (void)state;
    tl_cipher sender = {0}, receiver = {0};
    uint8_t first[TL_TAG_BYTES], second[TL_TAG_BYTES], plain[1] = {0};
    tl_cipher_seal(&sender, TL_CHANNEL_EVENTS, plain, 0, first);
    tl_cipher_seal(&sender, TL_CHANNEL_EVENTS, plain, 0, second);
    assert_false(tl_cipher_open(&receiver, TL_CHANNEL_CONTROL, first, sizeof first, plain));
    assert_false(tl_cipher_open(&receiver, TL_CHANNEL_EVENTS, second, sizeof second, plain));
    assert_true(tl_cipher_open(&receiver, TL_CHANNEL_EVENTS, first, sizeof first, plain));
    assert_false(tl_cipher_open(&receiver, TL_CHANNEL_EVENTS, first, sizeof first, plain));
    assert_true(tl_cipher_open(&receiver, TL_CHANNEL_EVENTS, second, sizeof second, plain));
}

static void test_an_altered_or_cut_datagram_fails_and_moves_no_window(void **state)
{
    (void)state;
    tl_cipher receiver = {0};
    datagram sealed = numbered(7);
    for (size_t bit = 0; bit < 8 * sizeof sealed; bit++) {
        datagram altered = sealed;
        altered.bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
        assert_false(opens(&receiver, altered));
    }
    for (size_t size = 0; size < sizeof sealed; size++)
        assert_false(tl_cipher_open(&receiver, TL_CHANNEL_STATE, sealed.bytes, size, (uint8_t[1]){0}));
    assert_true(opens(&receiver, sealed));
}

static void test_the_window_holds_exactly_1024(void **state)
{
    (void)state;
    tl_cipher receiver = {0};
    assert_true(opens(&receiver, numbered(5000)));
    assert_false(opens(&receiver, numbered(5000 - 1024)));
    assert_true(opens(&receiver, numbered(5000 - 1023)));
}

static void test_each_datagram_opens_once_in_any_order_and_past_32_bits(void **state)
{
    (void)state;
    enum { SPAN = 1 << 18 };
    static bool seen[SPAN];
    const uint64_t base = ((uint64_t)1 << 32) - SPAN / 8;
    tl_cipher receiver = {.next[TL_CHANNEL_STATE] = base};
    uint64_t seed = 7, highest = 1500;
    assert_true(opens(&receiver, numbered(base + highest)));
    seen[highest] = true;
    while (highest < SPAN - 3000) {
        uint64_t ahead = random_bits(&seed) % 200 ? 8 : 2500;
        uint64_t n =
            random_bits(&seed) % 4 ? highest - random_bits(&seed) % 1200 : highest + random_bits(&seed) % ahead;
        bool fresh = !seen[n] && n + TL_REPLAY_WINDOW > highest;
        assert_int_equal(opens(&receiver, numbered(base + n)), fresh);
        seen[n] = true;
        highest = n > highest ? n : highest;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_hmac_gives_case_2_of_rfc_4231),
        cmocka_unit_test(test_a_seal_gives_the_ciphertext_of_rfc_8439),
        cmocka_unit_test(test_a_reliable_message_opens_only_on_its_channel_and_in_its_turn),
        cmocka_unit_test(test_an_altered_or_cut_datagram_fails_and_moves_no_window),
        cmocka_unit_test(test_the_window_holds_exactly_1024),
        cmocka_unit_test(test_each_datagram_opens_once_in_any_order_and_past_32_bits),
    };
    tl_cipher_prepare();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
