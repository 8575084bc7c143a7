# Follows the manual, for a user who already has a languages.toml.

# manual LANGUAGE N: the Nth block of code in that language.
manual() {
  awk -v start='```'"$1" -v n="$2" '/^```/ { inside = $0 == start && ++seen == n; next } inside' \
    "$repository/docs/helix.md"
}

config=$XDG_CONFIG_HOME/helix
mkdir -p "$config/themes"
printf '[[language]]\nname = "toml"\nauto-format = false' > "$config/languages.toml"

for attempt in first second; do
  (cd "$repository" && sh -ec "$(manual sh 1)") > "$scratch/health"
  check "the $attempt install ticks the server, the debugger, the parser and the queries" \
    [ "$(grep -c ✓ "$scratch/health")" = 6 ]
done
check "it keeps the user's languages" grep -qx 'auto-format = false' "$config/languages.toml"
check 'and adds each of its own once' [ "$(grep -Fcx '[[language]]' "$config/languages.toml")" = 6 ]

mkdir -p "$scratch/older/helix"
cp "$repository/editors/helix/languages/funblocks.toml" "$scratch/older/helix/languages.toml"
XDG_CONFIG_HOME=$scratch/older "$repository/editors/helix/install" > /dev/null
check 'a set-up with FunBlocks alone gains the other formats' \
  grep -q '✓.*funblocks' <<< "$(XDG_CONFIG_HOME=$scratch/older hx --health rec)"
check 'it says when there is no compiler' \
  grep -q 'needs a C compiler' <<< "$(CC=$scratch/none "$repository/editors/helix/install" 2>&1)"

cp "$repository/editors/helix/tests/theme.toml" "$config/themes/test.toml"
{
  printf 'theme = "test"\n[editor]\ntrue-color = true\nclipboard-provider = "none"\n'
  manual toml 1
} > "$config/config.toml"
manual toml 3 >> "$config/languages.toml"
