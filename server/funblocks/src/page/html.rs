//! HTML in which a program's text can only ever be text.

use std::fmt::{self, Display};

/// Markup. Strings get into it only by being escaped.
#[derive(Default)]
pub struct Html(String);

/// Like `format!`, for a literal template and arguments that are [`Html`] or numbers.
macro_rules! html {
    ($template:literal $(, $argument:expr)* $(,)?) => {
        $crate::page::html::Html::from_template(format!(concat!($template) $(, $crate::page::html::safe(&$argument))*))
    };
}
pub(super) use html;

/// What may go into a template as it is.
pub trait Safe: Display {}
impl Safe for Html {}
impl Safe for usize {}
impl Safe for i32 {}
impl<T: Safe> Safe for &T {}

pub fn safe(argument: &impl Safe) -> &dyn Display {
    argument
}

impl Html {
    pub fn from_template(markup: String) -> Self {
        Self(markup)
    }
}

pub fn text(text: &str) -> Html {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' | '<' | '>' | '"' | '\'' => escaped += &format!("&#{};", c as u32),
            _ if c.is_control() && !c.is_ascii_whitespace() => escaped.push('\u{fffd}'),
            _ => escaped.push(c),
        }
    }
    Html(escaped)
}

/// For a `script` element, which nothing in it can end.
pub fn json(data: &impl serde::Serialize) -> Html {
    let json = serde_json::to_string(data).expect("plain data can be written");
    Html(json.replace('<', "\\u003c"))
}

/// One of our sentences, whose backticks mark code.
pub fn sentence(sentence: &str) -> Html {
    let part = |(index, part)| {
        if index % 2 == 0 { text(part) } else { html!("<code>{}</code>", text(part)) }
    };
    sentence.split('`').enumerate().map(part).collect()
}

impl FromIterator<Html> for Html {
    fn from_iter<I: IntoIterator<Item = Html>>(parts: I) -> Self {
        Self(parts.into_iter().map(|part| part.0).collect())
    }
}

impl Display for Html {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}
