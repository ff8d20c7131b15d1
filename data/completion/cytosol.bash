# shellcheck shell=bash
# Completion for cytosol, cytosol-server and cytosol-tool. The words come from their own --help.

_cytosol() {
  # shellcheck disable=SC2034 # _init_completion sets them all
  local cur prev words cword split help command=("$1")
  _init_completion -s || return

  if [[ ${1##*/} == cytosol-tool && $cword -gt 1 ]]; then command+=("${words[1]}"); fi
  help=$(LC_ALL=C.UTF-8 LANGUAGE=C "${command[@]}" --help 2>/dev/null)

  if [[ $prev == --* && $help == *" $prev="* ]]; then
    case $(sed -n "s/.* $prev=\([^ ]*\).*/\1/p" <<<"$help") in
      NAME\|FOLDER) mapfile -t COMPREPLY < <(compgen -W 'virtual-cell playground' -- "$cur"); _filedir -d ;;
      DIR | FOLDER) _filedir -d ;;
      FILE* | OUT*) _filedir ;;
    esac
  elif [[ $cur == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$(sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$help")" -- "$cur")
  elif [[ ${1##*/} == cytosol ]]; then
    _filedir '@(wrl|wrz|vrml|gz)'
  else
    local word tasks
    tasks=$(sed -nE '3,$ s/^  ([a-z][a-z-]*) .*/\1/p' <<<"$help")
    for word in "${words[@]:1:cword-1}"; do
      if grep -qxF -e "$word" <<<"$tasks"; then tasks=; fi
    done
    if [[ -n $tasks ]]; then mapfile -t COMPREPLY < <(compgen -W "$tasks" -- "$cur"); else _filedir; fi
  fi
}

complete -F _cytosol cytosol cytosol-server cytosol-tool
