"""An export in the hands of a dishonest server, which can change anything and sign it again."""

import io
import json
from copy import deepcopy

import pytest
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from rollbook.audit.receipts import read_receipt
from rollbook.audit.verifier import Fault, Verification
from tests.audit import naive

KEY = Ed25519PrivateKey.from_private_bytes(bytes(range(32)))


def verify(export, *receipts):
    verification = Verification(io.BytesIO(), [read_receipt(each) for each in receipts])
    for _ in verification.steps(io.BytesIO(export)):
        pass
    return verification.findings()


def assert_fails(export, index, saying, *receipts):
    with pytest.raises(Fault) as caught:
        verify(export, *receipts)
    assert saying in str(caught.value)
    assert caught.value.index == index, caught.value


def as_file(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def leaves_of(export):
    return [rfc8785.dumps(json.loads(line)["entry"]) for line in export.splitlines()[1:-1]]


class Forgery:
    """`log[index]` is the entry or, where it is sealed, its body."""

    def __init__(self, export):
        self.header, *self.lines, _ = map(json.loads, export.splitlines())
        self[0]["data"]["publicKey"] = KEY.public_key().public_bytes_raw().hex()

    def __getitem__(self, index):
        line = self.lines[index]
        return line["opening"]["body"] if "opening" in line else line["entry"]

    def append(self, original, **changes):
        """A copy of a line, at the end. Returns its index."""
        self.lines.append(deepcopy(self.lines[original]))
        self[-1].update(index=len(self.lines) - 1, time=self[-2]["time"], **changes)
        return len(self.lines) - 1

    def renumber(self):
        """Covers the traces of a dropped or moved line."""
        times = sorted(line["entry"]["time"] for line in self.lines)
        for index, time in enumerate(times):
            self[index].update(index=index, time=time)

    def seal_again(self):
        for line in self.lines:
            if opening := line.get("opening"):
                body = opening["body"]
                seal = naive.seal(bytes.fromhex(opening["salt"]), body)
                line["entry"] = {"index": body["index"], "time": body["time"], "kind": "SEALED", "seal": seal}

    def receipt(self, size=None):
        leaves = [rfc8785.dumps(line["entry"]) for line in self.lines[:size]]
        return naive.receipt(self.header["origin"], leaves, KEY)

    def signed(self, *, seal_again=True):
        if seal_again:
            self.seal_again()
        return as_file([self.header, *self.lines, {"receipt": self.receipt()}])
