//! The examples in the manual do what it says.

use funblocks_analysis::Code;

use crate::codes;

fn examples(page: &str) -> Vec<&str> {
    page.split("```funblocks").skip(1).map(|rest| rest.split("```").next().unwrap()).collect()
}

#[test]
fn each_code_has_a_page_whose_example_gives_it_and_is_then_mended() {
    for &code in Code::ALL {
        let [wrong, mended] = examples(code.page())[..] else {
            panic!("{code:?} needs two examples")
        };
        assert_eq!((codes(wrong), codes(mended)), (vec![code], vec![]));
        let severity = format!("{:?}", code.severity());
        assert!(code.page().lines().nth(2).unwrap().starts_with(&severity), "{code:?}");
    }
}

#[test]
fn the_language_reference_has_only_correct_programs() {
    let examples = examples(include_str!("../../../../docs/language.md"));
    assert!(!examples.is_empty());
    for example in examples {
        assert_eq!(codes(example), [], "{example}");
    }
}
