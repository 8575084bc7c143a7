# Colours, indentation and text objects, which come from the grammar and not from the server.

cat > "$scratch/project/queries.funblocks" <<'PROGRAM'

type Nat :: zero | succ Nat
rule double :: Nat => Nat // Twice.
case double(succ($x)) => add(succ($x), $x)
eval double(succ(zero))
case odd($n) => true when $n % 2 != 0
assert odd($n) { $n > 0 }
PROGRAM
start queries.funblocks
expect 'a keyword has its colour' coloured 2 rule
expect 'so has a sort' coloured 3 Nat
expect 'a constructor' coloured 4 zero
expect 'a function' coloured 5 add
expect 'a variable' coloured 6 '$x'
expect "a guard's keyword" coloured 2 when
expect "an assertion's" coloured 2 assert
expect 'an operator' coloured 8 '!='
expect 'and a comment' coloured 7 '// Twice.'
check 'a constructor with arguments is no function' not coloured 5 succ
quit

# edits WHAT BEFORE KEYS AFTER [FILE]: the keys turn the text BEFORE into AFTER.
edits() {
  local name=${5:-edit.fb}
  local file=$scratch/project/$name
  printf '%s\n' "$2" > "$file"
  start "$name"
  write "$3"
  escape
  run write-quit
  await 'Helix ends' has_ended
  check "$1" diff <(printf '%s\n' "$4") "$file"
}

edits 'a bar goes under the second colon' 'type Nat :: zero | succ Nat' $'f|;i\r' $'type Nat :: zero\n          | succ Nat'
edits 'the line after an arrow is indented' 'case a =>' $'A\rb' $'case a =>\n  b'
edits 'so is one after an unfinished rule' 'rule f :: A ->' $'A\rB' $'rule f :: A ->\n  B'
edits 'a guard on its own line' 'case a => b when c' $'fw;i\r' $'case a => b\n  when c'
edits 'the line after `when`' 'case a => b when' $'A\rc' $'case a => b when\n  c'
edits 'one that starts with an operator' 'case a => b when c && d' $'f&;i\r' $'case a => b when c\n  && d'
edits 'and one after an operator' 'case a => b when c &&' $'A\rd' $'case a => b when c &&\n  d'
edits 'however deep that is' 'eval a || 1 < 2 *' $'A\r3' $'eval a || 1 < 2 *\n  3'
edits 'arguments go deeper than their call' $'eval\n  f(a,b)' $'jfb;i\r' $'eval\n  f(a,\n    b)'
edits 'a closing parenthesis goes back' 'eval f' $'A(\ra' $'eval f(\n  a\n)'
edits 'so does a closing brace' 'assert f ' $'A{\ra' $'assert f {\n  a\n}'
edits 'a new declaration is not indented' $'case a =>\n  b' $'jA\reval a' $'case a =>\n  b\neval a'
edits "a case's right side is a text object" 'case a => f(b)' 'fbmifcc' 'case a => c'
edits 'so is an argument' 'eval f(a, g(b))' 'ffllmaad' 'eval f( g(b))'
edits 'a constructor' 'type T :: a | b T' 'fbmiecc' 'type T :: a | c'
edits "and an eval's term" 'eval f(b)' 'fbmiTcc' 'eval c'
