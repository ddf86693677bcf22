"""What befalls a wave of visitors."""

import signal
import time
from collections import namedtuple

from hosts import partition

Wave = namedtuple("Wave", "site host room processes")


def calm(wave):
    pass


def blink(wave):
    with partition((wave.site.host, wave.host), (wave.host, wave.site.host)):
        time.sleep(2.5)


def outage(wave):
    with partition((wave.site.host, wave.host), (wave.host, wave.site.host)):
        time.sleep(35)


def deaf_server(wave):
    with partition((wave.site.host, wave.host)):
        time.sleep(20)


def deaf_clients(wave):
    with partition((wave.host, wave.site.host)):
        time.sleep(20)


def crash(wave):
    for process in wave.processes:
        process.kill()


def freeze(wave):
    for number, pause in (signal.SIGSTOP, 15), (signal.SIGCONT, 0):
        for process in wave.processes:
            process.send_signal(number)
        time.sleep(pause)


def meddle(wave):
    for request in "pause", "resume", "reset":
        wave.site.operate(request, wave.room)
        time.sleep(1)


MISHAPS = [calm, outage, blink, crash, meddle, deaf_server, freeze, deaf_clients]
SURVIVABLE = {calm, blink, meddle}
