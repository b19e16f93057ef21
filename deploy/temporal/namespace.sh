#!/bin/sh
# Creates the namespace unless it exists. Temporal opens its port a moment before it serves.
set -eu

for _ in $(seq 30); do
    temporal operator namespace describe --namespace default >/dev/null 2>&1 && exit 0
    temporal operator namespace create --namespace default --retention 72h || true
    sleep 2
done
exit 1
