# For the steps that build with another compiler and other libraries, from conda-forge.
# shellcheck shell=bash
. .ci/common.sh

if ! command -v micromamba >/dev/null; then
    echo "Skipped: micromamba is not installed."
    exit
fi

# install_tools NAME PACKAGE... leaves them in $tools, for build/NAME.
install_tools() {
    name=$1 tools=$PWD/build/$1-tools
    rm -rf "$tools"
    quietly micromamba create --yes --prefix "$tools" --override-channels --channel conda-forge \
        "${@:2}"
}

# build_and_compare COMPILER [OPTION...]: both builds must print the same, for a refusal too.
# A format is passed over if its own library is not installed.
build_and_compare() {
    export PKG_CONFIG_LIBDIR=$tools/lib/pkgconfig
    configure_in "$name" --with-elfutils --with-zstd CC="$tools/bin/$1" CFLAGS=-O0 \
        LDFLAGS="-Wl,-rpath,$tools/lib" "${@:2}"
    quietly make -C "build/$name" proftree fixtures
    for case in "build/$name"/fixtures/*/*/; do
        report=$("build/$name/proftree" --report=json "$case" 2>&1) || true
        [[ $report =~ built\ without\ lib(otf2|sqlite3) ]] ||
            diff <(build/proftree --report=json "$case" 2>&1) <(printf '%s\n' "$report")
    done
    echo "GCC $("$tools/bin/$1" -dumpversion), libxml2 $(pkg-config --modversion libxml-2.0)"
}
