#!/usr/bin/env bash
# Has the base revision's reviewer read the change, and puts its answer in the job's summary.
set -euo pipefail

folder=$(mktemp -d "$RUNNER_TEMP/troupe-review.XXXXXX")
echo "file=$folder/review.md" >>"$GITHUB_OUTPUT"

# With no work tree and no index, git finds no .gitattributes by which the change could pass its files off as binary.
mkdir "$folder/empty"
repository=$(git rev-parse --absolute-git-dir)
GIT_INDEX_FILE="$folder/no-index" git -C "$folder/empty" --git-dir="$repository" --work-tree=. \
  diff --no-ext-diff --no-textconv "$BASE...HEAD" >"$folder/change.diff"

flags=(--config-ref "$BASE" --permission-mode read-only --agent "$REVIEWER")
[ -z "$MODEL" ] || flags+=(--model "$MODEL")
[ -z "$MAX_COST" ] || flags+=(--max-cost "$MAX_COST")
[ -z "$MAX_TURNS" ] || flags+=(--max-turns "$MAX_TURNS")
[ -z "$TIMEOUT" ] || flags+=(--timeout "$TIMEOUT")

# The progress quotes the model, and the runner would obey a line of it that starts with "::".
token=$(node -p 'crypto.randomUUID()')
echo "::stop-commands::$token"
status=0
node "$TROUPE" run "${flags[@]}" -- "$PROMPT" <"$folder/change.diff" 2>&1 >"$folder/review.md" || status=$?
echo "::$token::"

printf '\n## Review\n\n' | cat - "$folder/review.md" >>"$GITHUB_STEP_SUMMARY"
[ "$status" = 0 ] || printf '\n**The review did not finish** (exit code %s). The log says why.\n' "$status" >>"$GITHUB_STEP_SUMMARY"
exit "$status"
