#!/bin/sh
# Docker restarts a container at once, whatever its exit status. So the waiting is done here.
trap 'kill "$child"; wait "$child"; exit 0' TERM INT

logitbot run &
child=$!
wait "$child"

if [ $? -eq 78 ]; then
  echo "logitbot: Trying again cannot fix that. Correct it, then create the container again." >&2
  sleep infinity &
else
  sleep 120 & # Discord resets a token after 1,000 logins in a day. This allows at most 720.
fi
child=$!
wait "$child"
exit 1
