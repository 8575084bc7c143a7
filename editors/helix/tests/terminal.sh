# Drives Helix in tmux. The caller sets `tmux` and `scratch`, and puts `hx` on PATH.

passed=0

terminal() { "$tmux" -u -f /dev/null -S "$scratch/tmux" "$@"; }

# start FILE: opens FILE in a new Helix.
start() {
  terminal new-session -d -s helix -x 120 -y 40 -c "$scratch/project" hx "$1"
  # Without this, tmux ends with Helix, and the next start may meet it half gone.
  terminal set-option -s exit-empty off
  await "Helix opens $1" shows " NOR .*$1"
}

quit() {
  escape
  run 'quit-all!'
  await 'Helix ends' has_ended
}

has_ended() { ! terminal has-session -t helix 2> /dev/null; }

press() { terminal send-keys -t helix "$@"; }
write() { terminal send-keys -t helix -l -- "$1"; }
run() { write ":$1" && press Enter; }

# A plain Escape and a key right after it would be read as Alt and that key.
escape() { write $'\e[27u'; }

screen() { terminal capture-pane -p -t helix "$@"; }
shows() { grep -Eq -- "$1" <<< "$(screen)"; }
# in_colour NUMBER: the runs of text that have that colour of theme.toml, one to a line.
in_colour() { screen -e | sed -E $'s/\e\\[[0-9;:]*m/\\n&/g' | sed -n $'s/^\e\\[38;2;0;0;'"$1"'m *//p'; }
coloured() { grep -Fqx -- "$2" <<< "$(in_colour "$1")"; }
not() { ! "$@"; }

fail() {
  echo "failed: $1"
  has_ended || screen
  grep -v "^ \|^$" "$XDG_CACHE_HOME/helix/helix.log" | tail -n 10
  exit 1
}

# await WHAT COMMAND…: runs COMMAND until it succeeds, for a minute at most.
await() {
  local deadline=$((SECONDS + 60))
  until "${@:2}"; do
    ((SECONDS < deadline)) || fail "$1"
    sleep 0.05
  done
}

# check WHAT COMMAND…: COMMAND succeeds now.
check() {
  "${@:2}" || fail "$1"
  passed=$((passed + 1))
  echo "ok: $1"
}

# expect WHAT COMMAND…: it succeeds in time.
expect() {
  await "$@"
  check "$1" true
}

# code_action TITLE: picks the code action that starts with TITLE.
code_action() {
  local entry presses=0
  press Space a
  await "a menu with \"$1\"" menu_is_not_on ''
  while entry=$(in_colour 1) && [[ $entry != "$1"* ]]; do
    ((++presses < 20)) || fail "\"$1\" is in the menu"
    press Down
    await "the menu moves on from \"$entry\"" menu_is_not_on "$entry"
  done
  press Enter
}

menu_is_not_on() {
  local entry
  entry=$(in_colour 1)
  [ -n "$entry" ] && [ "$entry" != "$1" ]
}
