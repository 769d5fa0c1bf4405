#!/usr/bin/env bash
# Puts what has changed about the agents in the job's summary.
set -euo pipefail

status=0
node "$TROUPE" agent diff "$BASE" --output markdown >>"$GITHUB_STEP_SUMMARY" || status=$?
[ "$status" = 1 ] || exit "$status"

message="An agent's powers have widened. The job's summary says how."
if [ "$FAIL_ON_WIDENING" = false ]; then
  echo "::warning title=Troupe::$message"
else
  echo "::error title=Troupe::$message"
  exit 1
fi
