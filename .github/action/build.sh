#!/usr/bin/env bash
# Checks the inputs, builds the Troupe that came with the action, and tells the later steps which of them run.
set -euo pipefail

refuse() {
  echo "::error title=Troupe::$1"
  exit 2
}

outputs=()
needs_base=false
read -rd '' -a wanted <<<"${STEPS//,/ }" || true
[ "${#wanted[@]}" -gt 0 ] || refuse 'The input "steps" is empty. Give any of check, diff, test and review.'
for step in "${wanted[@]}"; do
  case "$step" in
    check | test) ;;
    diff | review) needs_base=true ;;
    *) refuse "The input \"steps\" holds \"$step\". Give any of check, diff, test and review." ;;
  esac
  outputs+=("$step=true")
done

if "$needs_base"; then
  [ -n "$BASE" ] || refuse 'This is no pull request, so diff and review need the input "base".'
  commit=$(git rev-parse --verify --quiet --end-of-options "$BASE^{commit}") ||
    refuse 'The base revision is not in the checkout. Give actions/checkout "fetch-depth: 0", or correct the input "base".'
  outputs+=("base=$commit")
fi

node "$GITHUB_ACTION_PATH/scripts/setup.js"
printf '%s\n' "${outputs[@]}" "troupe=$GITHUB_ACTION_PATH/packages/cli/bundle/troupe.js" >>"$GITHUB_OUTPUT"
