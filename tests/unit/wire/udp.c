#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>

#include "proto/clock.h"
#include "testing.h"
#include "wire/udp.h"

static const tl_address any_port = {{127, 0, 0, 1}, 0};

static void test_address_reads_back(void **state)
{
    (void)state;
    tl_address address;
    tl_error error;
    assert_true(tl_address_parse("127.1.2.3:65535", &address, &error));
    assert_string_equal(tl_address_format(address).text, "127.1.2.3:65535");
    assert_true(tl_address_is_loopback(address));
    assert_false(tl_address_is_loopback((tl_address){{0, 0, 0, 0}, 1}));
}

static void test_wrong_address_is_quoted(void **state)
{
    (void)state;
    const char *wrong[] = {"7777", ":7777", "127.0.0.1:", "127.0.0.1:65536", "127.0.0.1:-1", "127.0.0.1:7x", "[::1]:7"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        tl_address address;
        tl_error error;
        assert_false(tl_address_parse(wrong[i], &address, &error));
        assert_non_null(strstr(error.message, wrong[i]));
    }
}

static void test_busy_port_is_named(void **state)
{
    (void)state;
    tl_error error;
    tl_udp *first = tl_udp_listen(any_port, 1, &error);
    assert_null(tl_udp_listen(tl_udp_address(first), 1, &error));
    assert_non_null(strstr(error.message, tl_address_format(tl_udp_address(first)).text));
    assert_non_null(strstr(error.message, "in use"));
    tl_udp_destroy(first);
}

/* Keeps both ends going until `udp` has an event. The other end's events are dropped. */
static tl_udp_event await_event(tl_udp *udp, tl_udp *other)
{
    tl_udp_event event;
    for (int i = 0; i < 5000; i++) {
        tl_udp_next(other, &event);
        if (tl_udp_next(udp, &event))
            return event;
        tl_udp_wait(udp, 0.001);
    }
    fail_msg("no event came");
    return event;
}

static void test_closing_delivers_the_backlog_first(void **state)
{
    (void)state;
    tl_error error;
    tl_udp *server = tl_udp_listen(any_port, 1, &error);
    tl_udp *client = tl_udp_connect(tl_udp_address(server), &error);
    tl_link link = await_event(server, client).link;

    uint8_t message[5 * TL_MAX_DATAGRAM] = {1, 2, 3};
    link.send(link.peer, TL_CHANNEL_EVENTS, message, sizeof message);
    assert_int_equal(link.backlog(link.peer, TL_CHANNEL_EVENTS), sizeof message);
    link.close(link.peer);

    tl_udp_event event = await_event(client, server);
    assert_int_equal(event.kind, TL_UDP_RECEIVED);
    assert_int_equal(event.channel, TL_CHANNEL_EVENTS);
    assert_int_equal(event.size, sizeof message);
    assert_memory_equal(event.data, message, sizeof message);
    assert_int_equal(await_event(client, server).kind, TL_UDP_DISCONNECTED);
    assert_int_equal(link.backlog(link.peer, TL_CHANNEL_EVENTS), 0);
    tl_udp_destroy(client);
    tl_udp_destroy(server);
}

static void send_raw(const tl_udp *from, const tl_udp *to, const uint8_t *datagram, size_t size)
{
    struct sockaddr_in name;
    getsockname(tl_udp_socket(to), (struct sockaddr *)&name, &(socklen_t){sizeof name});
    name.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    assert_int_equal(sendto(tl_udp_socket(from), datagram, size, 0, (struct sockaddr *)&name, sizeof name), size);
}

/* Links of a new connection: the server's, and then the client's. */
static void connect_anew(tl_udp *ends[2], tl_link links[2])
{
    assert_true(tl_udp_dial(ends[1], tl_udp_address(ends[0]), NULL));
    links[1] = await_event(ends[1], ends[0]).link;
    links[0] = await_event(ends[0], ends[1]).link;
    for (int round = 0; round < 10; round++) /* Until all is confirmed. */
        assert_false(tl_udp_next(ends[round % 2], &(tl_udp_event){0}));
}

/* ENet's own number for a connection comes round again within four. */
static void test_a_repeated_goodbye_ends_no_later_connection(void **state)
{
    (void)state;
    for (int closer = 0; closer < 2; closer++) {
        tl_error error;
        tl_udp *ends[] = {tl_udp_listen(any_port, 1, &error), tl_udp_open(1, &error)};
        tl_udp *sender = ends[closer], *receiver = ends[!closer];
        uint8_t goodbye[TL_MAX_DATAGRAM];
        ssize_t size = 0;
        for (int connection = 0; connection < 5; connection++) {
            tl_link links[2];
            connect_anew(ends, links);
            if (size > 0)
                send_raw(sender, receiver, goodbye, (size_t)size);
            assert_false(tl_udp_next(receiver, &(tl_udp_event){0}));
            links[closer].close(links[closer].peer);
            tl_udp_flush(sender);
            tl_udp_wait(receiver, 5);
            size = size > 0 ? size : recv(tl_udp_socket(receiver), goodbye, sizeof goodbye, MSG_PEEK | MSG_DONTWAIT);
            assert_int_equal(await_event(receiver, sender).kind, TL_UDP_DISCONNECTED);
            assert_int_equal(await_event(sender, receiver).kind, TL_UDP_DISCONNECTED);
        }
        tl_udp_destroy(ends[0]);
        tl_udp_destroy(ends[1]);
    }
}

static void test_one_socket_carries_a_crowd_that_arrives_at_once(void **state)
{
    (void)state;
    enum { COUNT = 300 };
    tl_error error;
    tl_udp *server = tl_udp_listen(any_port, 4000, &error), *crowd = tl_udp_open(COUNT, &error);
    int connections[COUNT] = {0};
    for (int i = 0; i < COUNT; i++)
        assert_true(tl_udp_dial(crowd, tl_udp_address(server), &connections[i]));
    assert_false(tl_udp_dial(crowd, tl_udp_address(server), NULL));
    for (int i = 0; i < COUNT; i++) {
        tl_udp_event event = await_event(crowd, server);
        assert_int_equal(event.kind, TL_UDP_CONNECTED);
        assert_int_equal(++*(int *)*event.user, 1);
    }

    tl_udp_hang_up(crowd, &connections[7]);
    assert_true(tl_udp_dial(crowd, tl_udp_address(server), &connections[7]));
    assert_ptr_equal(*await_event(crowd, server).user, &connections[7]);
    tl_udp_destroy(crowd);
    tl_udp_destroy(server);
}

static void test_a_dial_of_the_address_of_all_interfaces_reaches_loopback(void **state)
{
    (void)state;
    tl_error error;
    tl_udp *server = tl_udp_listen(any_port, 1, &error);
    tl_udp *client = tl_udp_connect((tl_address){.port = tl_udp_address(server).port}, &error);
    assert_int_equal(await_event(client, server).kind, TL_UDP_CONNECTED);
    tl_udp_destroy(client);
    tl_udp_destroy(server);
}

/* Takes one that has come, without ENet. */
static bool swallow_datagram(const tl_udp *udp)
{
    return recv(tl_udp_socket(udp), &(char){0}, 1, MSG_DONTWAIT) >= 0;
}

static void test_a_failed_send_holds_up_no_other_peer(void **state)
{
    (void)state;
    enum { UNREACHABLE = 100 };
    tl_error error;
    tl_udp *server = tl_udp_listen(any_port, 1, &error), *crowd = tl_udp_open(UNREACHABLE + 1, &error);
    for (int i = 0; i < UNREACHABLE; i++)
        assert_true(tl_udp_dial(crowd, any_port, NULL)); /* The kernel refuses to send to port 0. */
    assert_true(tl_udp_dial(crowd, tl_udp_address(server), NULL));
    tl_udp_flush(crowd);
    tl_udp_wait(server, 5);
    assert_true(swallow_datagram(server));
    tl_udp_destroy(crowd);
    tl_udp_destroy(server);
}

/* With waits that went on doubling from 0.15 s, the ninth try would come after 38 s. */
static void test_the_wait_between_resends_is_bounded(void **state)
{
    (void)state;
    tl_error error;
    tl_udp *deaf = tl_udp_listen(any_port, 1, &error), *client = tl_udp_connect(tl_udp_address(deaf), &error);
    int tries = 0;
    for (double end = tl_now() + 30; tries < 9 && tl_now() < end; tl_udp_wait(deaf, 0.01)) {
        assert_false(tl_udp_next(client, &(tl_udp_event){0}));
        tries += swallow_datagram(deaf);
    }
    assert_int_equal(tries, 9);
    tl_udp_destroy(client);
    tl_udp_destroy(deaf);
}

/* Had ENet taken it, it would wait for the other fragments, and take the true first message for a repeat. */
static void test_a_message_cannot_have_more_fragments_than_bytes(void **state)
{
    (void)state;
    tl_error error;
    tl_udp *server = tl_udp_listen(any_port, 1, &error), *client = tl_udp_connect(tl_udp_address(server), &error);
    tl_link link = await_event(client, server).link;
    assert_int_equal(await_event(server, client).kind, TL_UDP_CONNECTED);
    for (uint8_t session = 0; session < 4; session++) {
        // clang-format off
        const uint8_t datagram[] = {
            (uint8_t)(session << 4), 0,       /* For the first peer. */
            9, 1, 0, 0, 0, 1, 0, 1, 'u',      /* An unsequenced byte. */
            8, 0, 0, 1, 0, 1, 0, 1,           /* A fragment of channel 0's first message, with one byte: */
            0, 16, 0, 0, 0, 0, 0, 0,          /* the first of 2^20, */
            0, 0, 0, 2, 0, 0, 0, 0, 'f'};     /* of two bytes in all. */
        // clang-format on
        send_raw(client, server, datagram, sizeof datagram);
    }
    link.send(link.peer, TL_CHANNEL_CONTROL, (const uint8_t *)"true", 4);
    tl_udp_event event = await_event(server, client);
    assert_int_equal(event.channel, TL_CHANNEL_CONTROL);
    assert_int_equal(event.size, 4);
    tl_udp_destroy(client);
    tl_udp_destroy(server);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_address_reads_back),
        cmocka_unit_test(test_wrong_address_is_quoted),
        cmocka_unit_test(test_busy_port_is_named),
        cmocka_unit_test(test_closing_delivers_the_backlog_first),
        cmocka_unit_test(test_a_repeated_goodbye_ends_no_later_connection),
        cmocka_unit_test(test_one_socket_carries_a_crowd_that_arrives_at_once),
        cmocka_unit_test(test_a_dial_of_the_address_of_all_interfaces_reaches_loopback),
        cmocka_unit_test(test_a_failed_send_holds_up_no_other_peer),
        cmocka_unit_test(test_the_wait_between_resends_is_bounded),
        cmocka_unit_test(test_a_message_cannot_have_more_fragments_than_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
