# Copy into .gitlab-ci.yml, and fill in the two variables.
symdiff:
  image: rust:1
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    # The URL to install git-symdiff from, and the commit to install. A fork has none of the project's settings.
    SYMDIFF_REPOSITORY: ""
    SYMDIFF_REVISION: ""
  cache:
    key: git-symdiff-$SYMDIFF_REVISION
    paths: [.symdiff-tool]
    when: always
  before_script:
    # Outside the checkout, whose Cargo and toolchain settings are the merge request's.
    - (cd / && cargo install --locked --root "$CI_PROJECT_DIR/.symdiff-tool" --git "${SYMDIFF_REPOSITORY:?}" --rev "${SYMDIFF_REVISION:?}" git-symdiff)
    - export PATH="$CI_PROJECT_DIR/.symdiff-tool/bin:$PATH"
  script:
    # A merged-results pipeline checks out the merge, so it is compared with the target and not the merge base.
    - base="${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
    # A shallow clone may lack that commit. A fork has it, as its branch descends from it.
    - git cat-file -e "$base^{commit}" 2> /dev/null || git fetch --depth=1 origin "$base"
    - blob="$CI_PROJECT_URL/-/blob"
    - git symdiff review "$base" HEAD --format markdown --link-base "$blob/$CI_COMMIT_SHA" --old-link-base "$blob/$base" > symdiff.md
    - git symdiff review "$base" HEAD --format html > symdiff.html
    - git symdiff check "$base" HEAD --format gitlab --fail-on never > symdiff-quality.json
    - git symdiff check "$base" HEAD
  artifacts:
    when: always
    expose_as: symdiff
    paths: [symdiff.html, symdiff.md]
    reports:
      codequality: symdiff-quality.json
