"""Expected values for t/test-key.c. Needs Debian's python3-xxhash.

    /usr/bin/python3 -B t/reference/key.py > t/reference/key.inc

Stored studies depend on these values, so a change in them is a change of format.
"""

import struct

import xxhash

from table import heading

# XXH3 takes another path at 4, 9, 17, 129 and 241 bytes.
IDS = [("7", 1), ("7.0", 1), ("doc-1", 1), ("café", 1), ("doc-000000001", 1), ("ab", 18), ("ab", 70), ("ab", 600)]
ORDERS = [(seed, purpose) for purpose in ("sample", "split", "overlap", "uncertain") for seed in (0, 7, 2**64 - 1)]


def key(text: str) -> tuple[int, int]:
    digest = xxhash.xxh3_128_intdigest(text.encode())
    return digest % 2**64, (digest >> 64) % 2**16


heading("key.py", f"python-xxhash {xxhash.VERSION}")
print("\nstatic const struct key_case key_cases[] = {")
for part, times in IDS:
    low, spare = key(part * times)
    print(f'\t{{ "{part}", {times}, {{ {low:#018x}, {spare:#06x} }}, "r{spare:04x}{low:016x}" }},')
print("};\n\n/* The rank is that of the id doc-1. */\nstatic const struct order_case order_cases[] = {")
for seed, purpose in ORDERS:
    order = xxhash.xxh3_64_intdigest(purpose.encode(), seed)
    rank = xxhash.xxh3_64_intdigest(struct.pack("<QQ", *key("doc-1")), order)
    print(f'\t{{ {seed:#x}, "{purpose}", {order:#018x}, {rank:#018x} }},')
print("};")
