// Each script hands the words on the line to `bowline completion --suggest`, which prints "WORD<tab>HELP" lines.
// With no suggestion, the shell completes a file's name. No script evaluates what it is given.

// bash replaces only what follows the last ":" or "=", and a context may be an ARN. So the line is split anew.
const BASH = `_bowline() {
  local line=\${COMP_LINE:0:COMP_POINT} words word help
  read -a words <<< "$line"
  [[ $line == *[!\\\\][[:space:]] ]] && words+=('')
  local typed=\${words[\${#words[@]}-1]}
  local kept=\${typed%"$2"}
  COMPREPLY=()
  while IFS=$'\\t' read -r word help; do
    COMPREPLY+=("$(printf %q "\${word#"$kept"}")")
  done < <(bowline completion --suggest -- "\${words[@]:1}" 2>/dev/null)
}
complete -o default -F _bowline bowline`;

// It works both when it is sourced, and as a file named _bowline on $fpath.
const ZSH = `#compdef bowline
_bowline() {
  local -a offers
  local word help
  bowline completion --suggest -- "\${(@Q)words[2,CURRENT-1]}" "\${(Q)PREFIX}" 2>/dev/null |
    while IFS=$'\\t' read -r word help; do
      offers+=("\${\${word//\\\\/\\\\\\\\}//:/\\\\:}\${help:+:$help}")
    done
  if (( $#offers )); then _describe bowline offers; else _files; fi
}
if [[ $funcstack[1] == _bowline ]]; then _bowline "$@"; else compdef _bowline bowline; fi`;

const FISH = `function __bowline_suggest
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l offers (bowline completion --suggest -- $words[2..-1] "$typed" 2>/dev/null)
    if set -q offers[1]
        printf '%s\\n' $offers
    else
        __fish_complete_path "$typed"
    end
end
complete --command bowline --no-files --arguments '(__bowline_suggest)'`;

/** The completion script of each shell. */
export const SCRIPTS: ReadonlyMap<string, string> = new Map([
  ['bash', BASH],
  ['zsh', ZSH],
  ['fish', FISH],
]);
