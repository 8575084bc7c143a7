use crate::support::{check_json, codes, programs, run};

fn formatted(text: &str) -> String {
    run(&["fmt", "-"], text).stdout
}

#[test]
fn spaces_and_indentation_are_tidied_and_comments_kept() {
    let messy = "\n\n  // Doc.  \n type  Tree $t::leaf\n|node(Tree $t)$t ( Tree $t )\n\n\n\nrule f::Tree $t->Bool=>Bool\n\
                 case f (leaf ,$b )=>$b;case f(\nnode($l,   // left\n// between\n$v, $r\n),$b)\n=>f($l,f($r,\n$b))\t// last";
    let tidy = "// Doc.\ntype Tree $t :: leaf\n              | node (Tree $t) $t (Tree $t)\n\nrule f :: Tree $t -> Bool => Bool\n\
                case f(leaf, $b) => $b; case f(\n  node($l, // left\n    // between\n    $v, $r\n  ), $b)\n  => f($l, f($r,\n    $b)) // last\n";
    assert_eq!(formatted(messy), tidy);
    assert_eq!(
        formatted(&format!("\u{feff}{}", messy.replace('\n', "\r\n"))),
        format!("\u{feff}{}", tidy.replace('\n', "\r\n"))
    );
}

#[test]
fn braces_have_spaces_within_and_indent_like_parentheses() {
    assert_eq!(
        formatted("assert(f($x)){!$x}=>$y{\n$y\n   }\nassert f($x)\n{-$x<0}"),
        "assert (f($x)) { !$x } => $y {\n  $y\n}\nassert f($x)\n  { -$x < 0 }\n"
    );
}

#[test]
fn a_declaration_with_an_error_is_left_as_it_is() {
    assert_eq!(
        formatted("case  a=>b\ncase  f( $x\n    ->  \u{1b}[0m\ncase  c=>d"),
        "case a => b\ncase  f( $x\n    ->  \u{1b}[0m\ncase c => d\n"
    );
}

#[test]
fn formatting_is_idempotent_and_changes_no_outcome() {
    for (name, text) in programs("") {
        let once = formatted(&text);
        assert_eq!(formatted(&once), once, "{name}");
        assert_eq!(codes(&check_json(&once)), codes(&check_json(&text)), "{name}");
        assert_eq!(run(&["eval", "-"], &once).stdout, run(&["eval", "-"], &text).stdout, "{name}");
        assert!(!name.starts_with("examples") || once == text, "{name} is not formatted");
    }
}

#[test]
fn files_are_rewritten_in_place_unless_only_checked() {
    let folder = tempfile::tempdir().unwrap();
    let (root, messy, latin) = (
        folder.path().to_str().unwrap(),
        folder.path().join("messy.fb"),
        folder.path().join("latin.txt"),
    );
    std::fs::write(&messy, "eval  a").unwrap();
    std::fs::write(&latin, b"eval  caf\xe9").unwrap();

    let checked = run(&["fmt", "--check", root], "");
    assert!(checked.status == 1 && checked.stdout.contains("messy.fb is not formatted"));
    assert_eq!(std::fs::read_to_string(&messy).unwrap(), "eval  a");

    assert_eq!(run(&["fmt", root, latin.to_str().unwrap()], "").status, 2);
    assert_eq!(std::fs::read_to_string(&messy).unwrap(), "eval a\n");
    assert_eq!(std::fs::read(&latin).unwrap(), b"eval  caf\xe9");
    assert_eq!(run(&["fmt", "--check", root], "").status, 0);
    assert_eq!(folder.path().read_dir().unwrap().count(), 2, "no copy is left behind");
}

#[test]
fn a_file_past_the_size_limit_is_not_cut_short() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, " ".repeat(33 << 20) + "eval a").unwrap();
    assert_eq!(run(&["fmt", file.path().to_str().unwrap()], "").status, 2);
    assert!(std::fs::read(&file).unwrap().ends_with(b" eval a"));
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (target, link) = (folder.path().join("target.fb"), folder.path().join("link.fb"));
    std::fs::write(&target, "eval  a").unwrap();
    std::fs::set_permissions(&target, std::fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&target, &link).unwrap();
    assert_eq!(run(&["fmt", link.to_str().unwrap()], "").status, 0);
    assert!(link.is_symlink());
    assert_eq!(std::fs::read_to_string(&target).unwrap(), "eval a\n");
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
