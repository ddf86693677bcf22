"""The stranger's client with a token, written from docs/trust.md alone. It also needs Debian's python3-nacl."""

import base64
import hashlib
import hmac
import os
import struct
from collections import Counter

from nacl import bindings
from nacl.exceptions import CryptoError

from stranger import RELIABLE, UNSEQUENCED, Client, wire

WINDOW = 1024


class Cipher:
    """One direction."""

    def __init__(self, key):
        self.key = key
        self.next = Counter()  # By channel.
        self.opened = set()

    def seal(self, channel, data):
        nonce = struct.pack("<IQ", channel, self.next[channel])
        self.next[channel] += 1
        number = nonce[4:8] if channel == UNSEQUENCED else b""
        return number + bindings.crypto_aead_chacha20poly1305_ietf_encrypt(data, None, nonce, self.key)

    def open(self, channel, data):
        """None if it fails."""
        counter = self.next[channel]
        if channel == UNSEQUENCED:
            oldest = max(0, counter - WINDOW)
            counter, data = oldest + (int.from_bytes(data[:4], "little") - oldest) % 2**32, data[4:]
            if counter in self.opened:
                return None
        try:
            nonce = struct.pack("<IQ", channel, counter)
            plain = bindings.crypto_aead_chacha20poly1305_ietf_decrypt(data, None, nonce, self.key)
        except CryptoError:
            return None
        if channel == UNSEQUENCED:
            self.opened.add(counter)
        self.next[channel] = max(self.next[channel], counter + 1)
        return plain


class SealedClient(Client):
    def __init__(self, address, token, **hello):
        super().__init__(address, **hello)
        self.claims, _, signature = token.rpartition(".")
        self.signature = base64.urlsafe_b64decode(signature + "=")
        self.secret_key = os.urandom(32)
        self.public_key = bindings.crypto_scalarmult_base(self.secret_key)
        self.sending = self.receiving = None
        self.heard = False

    def on_connect(self):
        self.send(offer={"public_key": self.public_key})

    def on_offer(self, theirs):
        both = self.public_key + theirs
        keys = hashlib.blake2b(bindings.crypto_scalarmult(self.secret_key, theirs) + both).digest()
        down, up = keys[:32], keys[32:]
        self.sending = Cipher(up)
        self.send(ticket={"claims": self.claims, "proof": hmac.digest(self.signature, both, "sha256")})
        self.sending, self.receiving = (Cipher(hmac.digest(self.signature, key, "sha256")) for key in (up, down))
        self.send(hello=self.hello)

    def transmit(self, channel, data):
        self.transmit_as_is(channel, self.sending.seal(channel, data) if self.sending else data)

    def transmit_as_is(self, channel, data):
        super().transmit(channel, data)

    def on_packet(self, channel, data):
        plain = self.receiving.open(channel, data) if self.receiving else None
        if plain is not None:
            self.heard = True
            super().on_packet(channel, plain)
        elif channel != UNSEQUENCED:
            self.on_unsealed(channel, data)

    def on_unsealed(self, channel, data):
        message = wire.ServerMessage.FromString(data if channel == RELIABLE and not self.heard else b"")
        if message.HasField("offer") and not self.receiving:
            self.on_offer(message.offer.public_key)
        elif message.HasField("dismissal"):
            self.on_message(message)
        else:
            raise ConnectionError("a reliable message failed to open")
