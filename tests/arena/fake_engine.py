"""A GTP engine for tests. It takes the first empty cell, until its second move, when it does as it is told."""

import os
import sys
import time

fault = sys.argv[1]
log = open(sys.argv[2], "a", buffering=1) if len(sys.argv) > 2 else sys.stderr  # noqa: SIM115
size, taken, moves = 0, [], 0
print("A greeting that is no reply", flush=True)
for line in sys.stdin:
    log.write(line)
    command, *arguments = line.split()
    reply = "="
    if command == "boardsize":
        size = int(arguments[0])
    elif command == "clear_board":
        taken = []
    elif command == "play":
        reply = "? occupied" if arguments[1] in taken else "="
        taken.append(arguments[1])
    elif command == "genmove":
        moves += 1
        time.sleep(0.01 if fault == "slow" else 0)
        cells = (f"{chr(97 + column)}{row + 1}" for row in range(size) for column in range(size))
        move = next(cell for cell in cells if cell not in taken)
        if fault == "swap" and len(taken) == 1 and arguments == ["white"]:
            move = "SWAP-PIECES"
        if moves == 2:
            if fault == "die":
                sys.exit("out of cheese")
            if fault == "hang":
                log.write(f"hanging as {os.getpid()}\n")
                time.sleep(600)
            while fault == "flood":
                print("chatter " * 1000)
            move = {"illegal": taken[0], "nonsense": "hello", "resign": "resign"}.get(fault, move)
        taken.append(move)
        reply = f"= {move}"
    elif command == "time_settings" and fault in ("timed", "slow"):
        reply = "=" if all(map(str.isdigit, arguments)) else "? syntax error"
    elif command == "name":
        reply = "= Fake"
    elif command not in ("quit", "tune"):
        reply = "? unknown command"
    print(reply, end="\r\n\r\n", flush=True)
