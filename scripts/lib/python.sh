# shellcheck shell=bash
# Python packages, in environments of their own under the cache. It needs packages.sh.

# provide_python NAME PACKAGE...: makes $cache/NAME hold those packages.
provide_python() {
  # shellcheck disable=SC2154 # common.sh sets it
  local venv=$cache/$1
  shift
  [[ $(cat "$venv/holds" 2>/dev/null) != "$*" ]] || return 0
  install_packages python3-dev python3-venv
  say "Installing $* into $venv"
  python3 -m venv --clear "$venv" &&
    "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile "$@" &&
    echo "$*" >"$venv/holds"
}

nanobind=nanobind==3.1.0

# For the tests and the linters, in $cache/python-readers.
provide_readers() {
  provide_python python-readers obspy==1.5.2 segyio==1.9.14 xarray netCDF4 $nanobind pytest
}
