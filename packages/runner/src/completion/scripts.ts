/** The words go in a variable: as arguments, a `--plugin` or `--trust` among them would take effect at each Tab. */
export const SCRIPTS: Readonly<Record<string, string>> = {
  bash: `_troupe() {
  local IFS=$'\\n' line=\${COMP_LINE:0:COMP_POINT} word
  local typed=\${line##* } part=\${COMP_WORDS[COMP_CWORD]}
  [ "$part" = : ] && part=
  COMPREPLY=()
  for word in $(TROUPE_LINE=$line troupe completion words 2>/dev/null); do
    COMPREPLY+=("\${word#"\${typed%"$part"}"}")
  done
}
complete -o default -F _troupe troupe`,
  zsh: `_troupe() {
  local -a found=(\${(f)"$(TROUPE_LINE="\${words[1,CURRENT-1]} $PREFIX" troupe completion words 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _troupe troupe`,
  fish: `complete -c troupe -f -a '(env TROUPE_LINE=(commandline -cp | string collect) troupe completion words 2>/dev/null)'`,
};
