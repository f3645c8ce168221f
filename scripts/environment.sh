# Sourced by run and test: sets $root and $python, and makes .venv if it is missing.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
bin=bin
case "$OSTYPE" in msys* | cygwin*) bin=Scripts ;; esac
python="$root/.venv/$bin/python"

make_venv() {
  local candidate
  for candidate in "${PYTHON:-python3}" python python3.13 python3.12 python3.11; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      "$candidate" -m venv "$root/.venv"
      return
    fi
  done
  echo "knightgraph needs Python 3.11 or later: install it, or set PYTHON to its path" >&2
  exit 2
}

# Install the package with the given extras, again whenever pyproject.toml changes.
install_once() {
  local stamp="$root/.venv/installed$1"
  cmp -s "$root/pyproject.toml" "$stamp" && return
  echo "Installing knightgraph$1 into .venv, on first use only" >&2
  "$python" -m pip --version >/dev/null 2>&1 || make_venv
  (cd "$root" && "$python" -m pip install --quiet --editable ".$1") >&2 </dev/null
  cp "$root/pyproject.toml" "$stamp"
  cp "$root/pyproject.toml" "$root/.venv/installed"
}
