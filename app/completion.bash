# shellcheck shell=bash
# Bash completion for starquake. Commands, flags and their values come from the program's help.

_starquake() {
  local program=${1/#\~/$HOME} word=$2 previous=$3 choices help
  COMPREPLY=()
  if ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then
    choices="$("$program" --help 2>/dev/null | awk '/^  [a-z]/ { print $1 }') --help --version"
  else
    # One line for each flag.
    help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -z 's/ *\n    */ /g')
    if [[ $word == -* ]]; then
      choices=$(sed -n 's/^  \(-. \[ \)\?\(--[a-z-]*\).*/\2/p' <<<"$help")
    elif [[ $previous == --* ]]; then
      choices=$(grep -F -- "  $previous " <<<"$help" |
        sed -n 's/.*one of: \([^.]*\)\..*/\1/p; t; s/^ *[^ ]* \([a-z|]*\)|\(\([a-z]\+\)\|N\) .*/\1 \3/p')
    fi
  fi
  mapfile -t COMPREPLY < <(compgen -W "${choices//|/ }" -- "$word")
}

# Where that offers nothing, bash offers files.
complete -o default -F _starquake starquake
