# shellcheck shell=bash
# What a self-contained build carries along.

# libraries_of FILE...: prints their paths. The C library and the NVIDIA driver must be those of the
# machine that runs them.
libraries_of() {
  ldd "$@" | sed -n 's/^\t[^ ]* => \(\/.*\) (0x.*/\1/p' | sort -u |
    grep -Ev '/lib(c|m|dl|rt|pthread|cuda|nvidia-[a-z]*)\.so'
}

# add_licences FOLDER: Debian's, for the libraries whose paths it reads.
add_licences() {
  local library package licence
  while read -r library; do
    package=$(dpkg-query -S "*/${library##*/}" 2>/dev/null | sed -n '1s/:.*//p') || true
    licence=/usr/share/doc/$package/copyright
    if [[ -f $licence ]]; then cp "$licence" "$1/${library##*/}.txt"; fi
  done
}

# add_definitions PREFIX: UDUNITS and PROJ look for those beside their libraries.
add_definitions() {
  install -D -m 644 -t "$1/share/proj" /usr/share/proj/proj.{db,ini}
  cp -r /usr/share/xml/udunits "$1/share/"
}
