# python_with CACHE_DIR PACKAGE... prints the bin folder of a Python environment that has these packages.
python_with() {
    local venv
    venv=$1/python-$(printf %s "$(command -v python3)" "${@:2}" | sha256sum | cut -c1-12)
    if [ ! -e "$venv/.complete" ]; then
        python3 -m venv "$venv" >&2 && "$venv/bin/pip" install --quiet --disable-pip-version-check "${@:2}" >&2 || exit
        touch "$venv/.complete"
    fi
    echo "$venv/bin"
}
