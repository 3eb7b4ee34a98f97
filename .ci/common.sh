# Shared by the steps. They run from the top of a checkout that quickstart has built.
# shellcheck shell=bash
set -euo pipefail
MAKEFLAGS="-s -j$(nproc)"
export MAKEFLAGS

# configure_in NAME [OPTION...] configures an empty build/NAME.
configure_in() {
    rm -rf "build/$1"
    mkdir -p "build/$1"
    (cd "build/$1" && ../../configure --quiet --disable-dependency-tracking "${@:2}")
}

# check_again FOLDER [PATTERN] runs the tests on another build, except those that match the pattern.
# The slowest sweeps over all fixtures and the long storms are left to the sanitized build.
check_again() {
    local sweeps='every_format/hiding_any_*|commands/*_after_random_keys|stopping/*|kept/every_*'
    CRITERION_TEST_PATTERN="!($sweeps${2:+|$2})" STORM_EVENTS=30 make -C "$1" check
}

# Shows what a command printed only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || { printf '%s\n' "$output" && return 1; }
}

# files_starting REGEX lists the tracked files whose first line matches.
files_starting() {
    git grep -nE "$1" | awk -F : '$2 == 1 { print $1 }'
}

python_files() {
    git ls-files '*.py'
    files_starting '^#!.*python'
}
