# Sourced by ./dev. Installs the compiler and libraries where they are missing, and puts them on the search paths.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/nacre

use_conda() {
    local manager=$1 list=$root/${environment_file:-environment.yml}

    # Named after the file's content, so that checkouts share an environment and an edit makes a new one.
    local prefix
    prefix=$cache/env-$(sha256sum <"$list" | cut -c1-12)
    (
        flock 9
        if [ ! -e "$prefix/.complete" ]; then
            echo "dev: installing the compiler and libraries into $prefix" >&2
            rm -rf "$prefix"
            "$manager" env create --yes --quiet --prefix "$prefix" --file "$list" >&2
            touch "$prefix/.complete"
        fi
    ) 9>"$cache/install.lock"
    local compilers=("$prefix"/bin/*-conda-linux-gnu-g++)
    export PATH=$prefix/bin:$PATH CXX=${compilers[0]} CMAKE_PREFIX_PATH=$prefix
    toolchain=$prefix
}

use_debian() {
    if ! command -v apt-get >/dev/null; then
        echo "dev: this needs micromamba, mamba or conda on PATH, or Debian's apt-get" >&2
        exit 2
    fi
    source "$root/tools/debian.sh"
    # shellcheck disable=SC2046
    install_debian $(cat "$root/tools/debian-packages.txt")
    toolchain=debian
}

# For the sanitizers, since only Clang has libFuzzer.
use_clang() {
    if [ "$toolchain" = debian ]; then
        install_debian clang-19 libclang-rt-19-dev
        export CXX=clang++-19
    else
        export CXX="$toolchain/bin/clang++-22 --target=$(basename "$CXX" -g++)"
    fi
    toolchain+=" clang"
}

mkdir -p "$cache"
manager=$(type -P micromamba || type -P mamba || type -P conda || true)
if [ -n "$manager" ] && [ "${NACRE_PACKAGES:-}" != debian ]; then use_conda "$manager"; else use_debian; fi

# These let ccache share objects between checkouts, with precompiled headers too.
export CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
# Objects tuned for one processor must not be reused on another.
CCACHE_NAMESPACE=$(sed -n '/^flags/{p;q}' /proc/cpuinfo | sha256sum | cut -c1-12)
export CCACHE_NAMESPACE CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
