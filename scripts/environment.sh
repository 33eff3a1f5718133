# Sourced by run and test. `environment REQUIREMENT` makes .venv hold that requirement, silently
# unless it fails, and does nothing while pyproject.toml is unchanged.
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
venv=$root/.venv

environment() {
    stamp="$venv/installed-$1"
    for held in "$stamp" "$venv/installed-$1[test]"; do
        cmp -s "$root/pyproject.toml" "$held" && return
    done
    [ -t 2 ] && printf 'Installing into .venv (first run only)...\r' >&2
    if ! log=$(
        exec 2>&1
        cd "$root" && "${PYTHON:-python3}" -m venv "$venv" &&
            "$venv/bin/python" -m pip install --quiet --editable "$1"
    ); then
        printf '%s\nCould not install into %s. It needs Python 3.11 or later: set PYTHON to choose one.\n' \
            "$log" "$venv" >&2
        exit 1
    fi
    [ -t 2 ] && printf '\033[K' >&2
    cp "$root/pyproject.toml" "$stamp"
}
