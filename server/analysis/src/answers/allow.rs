//! `// allow:` and `// allow-file:` comments.

use rewriting::Name;
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::Keyword;

use crate::source::{Item, Layout, parse};
use crate::wording::nearest;
use crate::{Code, Db, Diagnostic};

/// What a finding belongs to, and so what a comment can silence it for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Owner<'db> {
    File,
    Function(Name),
    /// A declaration that belongs to no function.
    Item(Item<'db>),
}

#[derive(Default)]
pub struct Allowances<'db> {
    codes: FxHashMap<Owner<'db>, Vec<Code>>,
    /// About comments that do not do what they say.
    pub hints: Vec<Diagnostic>,
}

impl<'db> Owner<'db> {
    pub fn of(db: &'db dyn Db, item: Item<'db>) -> Self {
        let declaration = parse(db, item);
        match (declaration.keyword(), declaration.name()) {
            (Some(Keyword::Rule | Keyword::Case), Some(function)) => {
                Self::Function(function.name.clone())
            }
            _ => Self::Item(item),
        }
    }
}

impl<'db> Allowances<'db> {
    pub fn read(db: &'db dyn Db, layout: &Layout<'db>) -> Self {
        let outline = &layout.text.outline;
        let mut allowances = Self::default();
        let mut attached = FxHashSet::default();
        for (&item, chunk) in layout.items.iter().zip(&outline.chunks) {
            for index in chunk.comments_above.clone() {
                if let Some(("allow", list)) = directive(layout.comment(index)) {
                    attached.insert(index);
                    allowances.add(Owner::of(db, item), list);
                }
            }
        }
        for (index, comment) in outline.comments.iter().enumerate() {
            let Some((word, list)) = directive(layout.comment(index)) else { continue };
            let hint =
                |message: String| Diagnostic::new(Code::IneffectiveAllow, comment.span, message);
            if word == "allow-file" {
                allowances.add(Owner::File, list);
            } else if !attached.contains(&index) {
                let hint =
                    hint("this `allow` is not above a declaration, so it silences nothing".into());
                allowances.hints.push(
                    hint.help("put it on a line of its own, directly above the `rule` or `case`"),
                );
            }
            allowances.hints.extend(code_names(list).filter_map(objection).map(hint));
        }
        allowances
    }

    pub fn silence(&self, diagnostic: &Diagnostic, owners: &[Owner<'db>]) -> bool {
        let mut allowed =
            owners.iter().chain([&Owner::File]).filter_map(|owner| self.codes.get(owner)).flatten();
        !diagnostic.breaks_declaration() && allowed.any(|code| code.covers(diagnostic.code))
    }

    fn add(&mut self, owner: Owner<'db>, list: &str) {
        self.codes.entry(owner).or_default().extend(code_names(list).filter_map(Code::from_name));
    }
}

/// `allow` or `allow-file`, and the text after its colon.
pub fn directive(comment: &str) -> Option<(&str, &str)> {
    let (word, list) = comment.split_once(':')?;
    Some((word.trim_end(), list)).filter(|(word, _)| matches!(*word, "allow" | "allow-file"))
}

/// The list ends where a code is followed by something other than a comma, such as a reason.
fn code_names(list: &str) -> impl Iterator<Item = &str> {
    let mut has_ended = false;
    list.split(',').map(str::trim).map_while(move |entry| {
        let length = entry
            .find(|c: char| !c.is_alphanumeric() && c != '-' && c != '_')
            .unwrap_or(entry.len());
        let is_listed = !std::mem::replace(&mut has_ended, length < entry.len());
        (is_listed && length > 0).then(|| &entry[..length])
    })
}

fn objection(name: &str) -> Option<String> {
    match Code::from_name(name) {
        // Between two uses of an undeclared name it is only a warning.
        Some(Code::WrongArity) => None,
        Some(code) => code.breaks_declaration().then(|| format!("`{name}` cannot be silenced")),
        None => {
            let codes: Vec<Name> = Code::ALL.iter().map(|code| code.as_str().into()).collect();
            let suggestion = nearest(name, &codes).map(|code| format!("; did you mean `{code}`?"));
            Some(format!("`{name}` is not a diagnostic code{}", suggestion.unwrap_or_default()))
        }
    }
}
