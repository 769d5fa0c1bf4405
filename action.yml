name: Troupe
description: Checks, compares and tests a pull request's agents, and has an agent from the base revision review it.
branding:
  icon: users
  color: purple

inputs:
  steps:
    description: Any of check, diff, test and review. Only review needs a key.
    default: check diff test
  base:
    description: The revision to compare with, which also supplies the reviewer and all that it is told.
    default: ${{ github.event.pull_request.base.sha }}
  fail-on-widening:
    description: Whether diff fails when an agent's powers have widened.
    default: 'true'
  agent:
    description: The reviewer.
    default: code-review
  prompt:
    description: What the reviewer is asked. The diff follows it.
    default: Review this change.
  model:
    description: PROVIDER/ID or an alias, in place of the reviewer's own model.
    default: ''
  max-cost:
    description: The most US dollars that the review may spend. Leave it empty for a model with no known price.
    default: '0.50'
  max-turns:
    description: The most model turns of the review.
    default: '30'
  timeout:
    description: The longest that the review may take.
    default: 10m

outputs:
  review:
    description: The path of a file that holds the reviewer's answer.
    value: ${{ steps.review.outputs.file }}

# Inputs reach the scripts only as variables, so that no text of a pull request can become a command.
runs:
  using: composite
  steps:
    - name: Build Troupe
      id: build
      shell: bash
      env:
        STEPS: ${{ inputs.steps }}
        BASE: ${{ inputs.base }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/build.sh"

    - name: Check the agent files
      if: ${{ !cancelled() && steps.build.outputs.check }}
      shell: bash
      env:
        TROUPE: ${{ steps.build.outputs.troupe }}
      run: node "$TROUPE" agent check --output github

    - name: Compare the agents with the base
      if: ${{ !cancelled() && steps.build.outputs.diff }}
      shell: bash
      env:
        TROUPE: ${{ steps.build.outputs.troupe }}
        BASE: ${{ steps.build.outputs.base }}
        FAIL_ON_WIDENING: ${{ inputs.fail-on-widening }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/diff.sh"

    - name: Run their scenarios
      if: ${{ !cancelled() && steps.build.outputs.test }}
      shell: bash
      env:
        TROUPE: ${{ steps.build.outputs.troupe }}
      run: node "$TROUPE" agent test

    - name: Review the change
      id: review
      if: ${{ !cancelled() && steps.build.outputs.review }}
      shell: bash
      env:
        TROUPE: ${{ steps.build.outputs.troupe }}
        BASE: ${{ steps.build.outputs.base }}
        REVIEWER: ${{ inputs.agent }}
        PROMPT: ${{ inputs.prompt }}
        MODEL: ${{ inputs.model }}
        MAX_COST: ${{ inputs.max-cost }}
        MAX_TURNS: ${{ inputs.max-turns }}
        TIMEOUT: ${{ inputs.timeout }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/review.sh"
