# shellcheck shell=bash
# What every script needs: where things are, and how to speak and fail.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${STARQUAKE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/starquake}
build_dir=${STARQUAKE_BUILD_DIR:-$root/build}
export root cache build_dir

say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# logged LOG COMMAND...: runs the command quietly, and shows the log's end if it fails.
logged() {
  local log=$1
  shift
  if ! "$@" >>"$log" 2>&1; then
    tail -n 30 "$log" >&2
    die "'$1' failed; the whole log is in $log"
  fi
}

# Prints the path of nvcc, or nothing for a CPU build (STARQUAKE_CUDA=0 asks for one).
find_nvcc() {
  [[ ${STARQUAKE_CUDA:-1} != 0 ]] || return 0
  command -v "${CUDACXX:-nvcc}" || command -v "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc" || true
}

# Prints the comment at the top of the calling script, if its first argument asks for help.
help_if_asked() {
  [[ ${1:-} == -h || ${1:-} == --help ]] || return 0
  sed -n '2,/^[^#]/s/^# \?//p' "$0"
  exit
}
