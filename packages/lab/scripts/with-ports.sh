#!/usr/bin/env bash
# Runs a command in the network namespace that it was started in, where only PORTS lead anywhere.
# Each leads to PORT.sock in the working directory. The caller sets NODE, and relays those sockets.
set -euo pipefail

ip link set lo up
for port in $PORTS; do
  "$NODE" "$(dirname "$0")/relay.js" "$port" "$port.sock" &
  until (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do sleep 0.1; done
done
"$@" </dev/null
