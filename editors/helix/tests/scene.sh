# The main job: type a program, mend it, look at its sorts, run it and read its proof.

# find_text TEXT: selects the next TEXT, a regular expression.
find_text() { write "/$1" && press Enter; }

page_is_about() {
  [ -s "$scratch/opened" ] || return
  local page
  page=$(sed 's|^file://||' "$scratch/opened")
  grep -qi '<!doctype html' "$page" && grep -q "$1" "$page"
}

# The file is never written, so all that follows is about an unsaved buffer.
start scene.fb
write $'itype Nat :: zero | succ Nat\rinit größe(succ(zero), zero)\rcase größe(zero, $y) => $y\r'
write 'case größe(succ($x), $y) => succ(größe(succ($x), $y))'
escape
# Half-typed lines get marks too, so the cursor goes to the left side and waits for this one.
write 'ghfg'
expect 'a case that loops gets an error' shows '`größe` can run forever'

find_text 'succ\(\$x\), \$y\)\)'
write 'c$x, $y))'
escape
await 'the mended case' shows '=> succ\(größe\(\$x, \$y\)\)'
expect 'mending it clears the mark' not shows '●'
expect 'an inlay hint shows the inferred signature' shows 'Nat -> Nat => Nat'

find_text '\$y'
press Space k
expect 'a hover shows the inferred sort' shows '\$y :: Nat'
escape

write '3gg'
find_text 'größe'
press Space k
expect "a function's hover shows its verdicts" shows '✓ terminates'
escape

code_action 'Show proof'
expect 'a code action opens the proof' page_is_about 'größe'
expect 'and shows its path' shows '\.html'

write '2gg'
: >"$scratch/opened"
code_action 'Explore all steps'
expect 'a code action opens the explorer' page_is_about '<title>Explore scene.fb'

code_action 'Evaluate'
expect 'a code action evaluates init' shows 'gives succ\(zero\)'

find_text 'succ\(zero\)'
write 'csucc(succ(zero))'
escape
write '2gg'
find_text 'succ\(succ\(zero\)\)'
code_action 'Evaluate selection'
expect 'another evaluates the selection' shows 'gives succ\(succ\(zero\)\)'

write 'geoeval suc(zero)'
escape
find_text 'suc\b'
expect 'a misspelt name gets a warning' shows '`suc` is not declared'
code_action 'Change to `succ`'
expect 'the quick fix mends it' shows 'eval succ\(zero\)'
expect 'and the warning goes' not shows '●'

write $'ocase spin => spin\reval spin'
escape
await 'the loop is found' shows '●'
code_action 'Evaluate'
expect "the manual's settings reach the server" shows 'after 50000 steps'
quit

cp "$fixtures/guards.fb" "$scratch/project"
start guards.fb
await 'the result shows as a hint' shows '⇒ 120'
check 'a program with guards has no mark' not shows '●'
find_text 'eval'
code_action 'Evaluate'
expect 'and is evaluated' shows 'gives 120'
quit

cp "$fixtures/long-result.fb" "$scratch/project"
start long-result.fb
await 'the result shows as a hint' shows '⇒ pair'
find_text 'eval'
code_action 'Evaluate'
expect 'a long result is shortened' shows 'Shortened; see the code action'
code_action 'Open the whole result'
expect 'and a code action opens the whole' shows ' NOR .*funblocks-result-'
quit
