# The debugger, by the keys in its manual.

# debug KEY: from the debug menu, which stays open until Escape. That would clear the status line.
debug() { escape && escape && press Space G "$1"; }

# variables_show WHAT PATTERN
variables_show() {
  debug v
  expect "$1" shows "$2"
  escape
}

cp "$repository/testdata/cases/debugging/overdraft.fb" "$scratch/project"
start overdraft.fb
write '12gg'
debug b
escape
run 'debug-start file overdraft.fb'
expect 'the debugger stops before the first step' shows 'stopped because of entry Step 1 of'
expect 'and the cursor goes to its case' shows ' 18:[0-9]+ *$'
debug i
expect 'a key takes a step' shows 'stopped because of step Step 2 of'
debug c
expect 'another runs to the breakpoint' shows 'stopped because of breakpoint'
variables_show 'which has its bindings' '\$sum = 31'
debug c
await 'the second withdrawal' shows 'stopped because of breakpoint'
variables_show 'at each hit' '\$sum = 42'
debug c
expect 'a failed assertion stops the run' shows 'An assertion fails'
variables_show 'with its slice' 'slice of the start = run\(cons\(withdraw\(ada, 31\)'
debug r
expect 'a restart goes back to the first step' shows 'Step 1 of'
debug t
escape
quit

printf 'case f($x) => g($x)\ninit f(a)\neval f(b)\n' > "$scratch/project/terms.fb"
for launch in 'line terms.fb 3|b' "term terms.fb 'f(h(c, d))'|h"; do
  start terms.fb
  run "debug-start ${launch%|*}"
  await 'the first stop' shows 'Step 1 of 1'
  variables_show "the template \"${launch%% *}\" chooses the term" "\\\$x = ${launch#*|}"
  escape
  quit
done
