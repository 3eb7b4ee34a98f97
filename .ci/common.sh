# Shared by the steps. They run from the top of a checkout that quickstart has built.
# shellcheck shell=bash
set -euo pipefail
MAKEFLAGS="-s -j$(nproc)"
export MAKEFLAGS

# configure_in NAME [OPTION...] configures build/NAME.
configure_in() {
    mkdir -p "build/$1"
    (cd "build/$1" && ../../configure --quiet "${@:2}")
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
