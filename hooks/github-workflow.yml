# Copy to .github/workflows/symdiff.yml, and set the repository variables SYMDIFF_REPOSITORY (the URL
# to install git-symdiff from) and SYMDIFF_REVISION (the commit to install).
name: symdiff

# Not pull_request_target: a fork's change is read with no secret and no right to write.
on: pull_request

permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    env:
      # Where a fork's run is given no variables, write the two values here instead.
      SYMDIFF_REPOSITORY: ${{ vars.SYMDIFF_REPOSITORY }}
      SYMDIFF_REVISION: ${{ vars.SYMDIFF_REVISION }}
    steps:
      # This is the pull request merged into its target, so its first parent is all the history needed.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false

      - id: cache
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/git-symdiff
          key: git-symdiff-${{ runner.os }}-${{ runner.arch }}-${{ env.SYMDIFF_REVISION }}

      - name: Install
        if: steps.cache.outputs.cache-hit != 'true'
        # Outside the checkout, whose Cargo and toolchain settings are the pull request's.
        working-directory: ${{ runner.temp }}
        run: |
          rustup toolchain install stable --profile minimal
          cargo +stable install --locked --git "${SYMDIFF_REPOSITORY:?}" --rev "${SYMDIFF_REVISION:?}" git-symdiff

      - name: Review
        run: |
          blob="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob"
          git symdiff review HEAD^ HEAD --format markdown --max-size 1000000 \
            --link-base "$blob/$GITHUB_SHA" --old-link-base "$blob/$(git rev-parse HEAD^)" >> "$GITHUB_STEP_SUMMARY"
          git symdiff review HEAD^ HEAD --format html > "$RUNNER_TEMP/symdiff.html"

      - uses: actions/upload-artifact@v4
        with:
          name: symdiff
          path: ${{ runner.temp }}/symdiff.html

      - name: Check
        run: git symdiff check HEAD^ HEAD --format github
