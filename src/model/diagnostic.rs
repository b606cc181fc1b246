//! Errors and notices about a model, with their places in its source.

use super::Live;
use super::library::Exception;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::ops::Range;

/// Something to tell the user. It holds the line that it is about, so it can be shown without the source.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// The cause.
    pub message: String,
    /// Where it lies.
    pub place: Option<Place>,
    /// What to write instead.
    pub help: Option<String>,
    /// What is at fault.
    pub kind: DiagnosticKind,
    /// The calls that led to `place`, the innermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub callers: Vec<Caller>,
    /// Further faults that were found with this one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<Diagnostic>,
}

/// A link in the chain of calls that led to a fault.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Caller {
    /// A call, and how many times in a row it is in the chain.
    Call(Place, usize),
    /// The number of calls that are left out of the middle of a long chain.
    LeftOut(usize),
}

/// A marked part of a line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// The source's name.
    pub file: String,
    /// The line's number, from 1.
    pub line: usize,
    /// The line, or the part of a very long one that holds the mark.
    pub text: String,
    /// The marked bytes of `text`.
    pub marked: Range<usize>,
}

/// What a [`Diagnostic`] blames.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum DiagnosticKind {
    /// The model's code.
    #[default]
    Model,
    /// The same, and the model would fail or mislead under CPython too.
    Certain,
    /// A `--set` or `--output`.
    Setting,
    /// It is unclear which of these functions to run.
    Candidates(Vec<String>),
    /// The same for the loops on these lines.
    Loops(Vec<usize>),
}

/// Bytes of the [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The bytes from here on are those of the libraries that are written in Python. No message shows them.
    pub const LIBRARIES: u32 = 1 << 30;

    pub fn is_library(self) -> bool {
        self.start >= Self::LIBRARIES
    }

    pub fn holds(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

/// A [`Diagnostic`] on its way up, before its line is looked up. It is boxed to keep results small.
#[derive(Clone, Debug)]
pub(super) struct Fault(Box<Details>);

#[derive(Clone, Debug, Default)]
struct Details {
    message: String,
    help: Option<String>,
    span: Option<Span>,
    kind: DiagnosticKind,
    callers: Vec<Span>,
    /// Whether the fault has just come out of a function, so that the next place it passes is the call.
    has_left_call: bool,
    others: Vec<Fault>,
    catchable: Catchable,
}

/// Whether an `except` can catch a fault. It can only where Python is sure to raise an exception too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Catchable {
    #[default]
    Never,
    As(Exception),
    /// As the object that the machine holds for it.
    AsRaised,
}

pub(super) type Fallible<T = ()> = Result<T, Fault>;

/// Makes a [`Fault`] from a format string.
macro_rules! fault {
    ($($message:tt)*) => { $crate::model::diagnostic::Fault::new(format!($($message)*)) };
}
pub(super) use fault;

impl Fault {
    #[cold]
    pub fn new(message: String) -> Self {
        Self(Box::new(Details { message, ..Details::default() }))
    }

    #[cold]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Suggests the known name that is closest to a misspelt one, if any is close.
    pub fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let (lower, most) = (name.to_lowercase(), name.chars().count().div_ceil(3).min(3));
        let near = known.into_iter().filter(|known| *known != name && known.len().abs_diff(name.len()) <= 12);
        let distance = |known: &str| strsim::osa_distance(&lower, &known.to_lowercase());
        match near.take_while(|_| name.len() <= 200).map(|known| (distance(known), known)).min() {
            Some((distance, known)) if distance <= most && distance < name.chars().count() => {
                self.help(format!("did you mean `{known}`?"))
            }
            _ => self,
        }
    }

    /// Gives the fault a place, unless it has one: the innermost place in the user's code is the most useful.
    #[cold]
    pub fn at(mut self, span: Span) -> Self {
        if span.is_library() {
            self.0.span.get_or_insert(span);
            return self;
        }
        self.0.span.take_if(|own| own.is_library());
        if std::mem::take(&mut self.0.has_left_call) && self.0.span.is_some() {
            self.0.callers.push(span);
        }
        self.0.span.get_or_insert(span);
        self
    }

    /// Notes that the fault ends a call. The chain is gathered on the way up, so calls that succeed pay nothing.
    #[cold]
    pub fn out_of_call(mut self) -> Self {
        self.0.has_left_call = true;
        self
    }

    /// Adds a further fault, and those that it carries, to be shown after this one.
    #[cold]
    pub fn also(mut self, mut other: Fault) -> Self {
        let carried = std::mem::take(&mut other.0.others);
        self.0.others.push(other);
        self.0.others.extend(carried);
        self
    }

    /// Notes the exception that Python raises here.
    #[cold]
    pub fn raising(mut self, exception: Exception) -> Self {
        self.0.catchable = Catchable::As(exception);
        self
    }

    pub fn raising_its_object(mut self) -> Self {
        self.0.catchable = Catchable::AsRaised;
        self
    }

    #[cold]
    pub fn uncatchable(mut self) -> Self {
        self.0.catchable = Catchable::Never;
        self
    }

    pub fn catchable(&self) -> Catchable {
        self.0.catchable
    }

    pub fn moved_to(mut self, span: Span) -> Self {
        self.0.span = Some(span);
        self.0.callers.clear();
        self.0.has_left_call = false;
        self
    }

    pub fn blame(mut self, kind: DiagnosticKind) -> Self {
        self.0.kind = kind;
        self
    }

    pub fn reword(mut self, message: impl FnOnce(&str) -> String) -> Self {
        self.0.message = message(&self.0.message);
        self
    }

    pub fn span(&self) -> Option<Span> {
        self.0.span
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn advice(&self) -> Option<&str> {
        self.0.help.as_deref()
    }
}

/// The texts of a model, one after the other, so that a [`Span`] can point into any of them.
#[derive(Debug, Default)]
pub(super) struct Sources {
    text: String,
    /// Each text's name and first byte.
    files: Vec<(String, usize)>,
    line_starts: Vec<usize>,
    /// Statements of the libraries, each with a place in the texts that stands for it.
    pub origins: Vec<(Span, Span)>,
    /// If the first text was written from a live function, it tells where the user wrote each line.
    pub live: Option<Live>,
}

impl Sources {
    /// Adds a text, and gives its first byte.
    pub fn add(&mut self, name: &str, text: &str) -> u32 {
        let start = self.text.len();
        self.files.push((name.into(), start));
        self.line_starts.push(start);
        self.line_starts.extend(text.match_indices('\n').map(|(index, _)| start + index + 1));
        self.text.extend([text, "\n"]);
        start as u32
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn text(&self, span: Span) -> &str {
        self.text.get(span.start as usize..span.end as usize).unwrap_or("")
    }

    /// The file that holds a byte, the line's number in it, and the line's first byte.
    fn locate(&self, byte: usize) -> (&str, usize, usize) {
        let (file, line, start) = self.locate_in_texts(byte);
        match self.live.as_ref().and_then(|live| live.origin_of(self.lines_to(byte))) {
            Some((_, origin)) => {
                (&origin.file, origin.line.saturating_add(line.saturating_sub(origin.lines.start)), start)
            }
            None => (file, line, start),
        }
    }

    fn lines_to(&self, byte: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= byte)
    }

    /// Sorts places in the order in which the user wrote them.
    pub fn order(&self, span: Span) -> (usize, Span) {
        let origin = self.live.as_ref().and_then(|live| live.origin_of(self.lines_to(span.start as usize)));
        (origin.filter(|_| !span.is_library()).map_or(usize::MAX, |(place, _)| place), span)
    }

    fn locate_in_texts(&self, byte: usize) -> (&str, usize, usize) {
        let (file, first) = self.files.iter().rfind(|(_, start)| *start <= byte).map_or(("", 0), |(a, b)| (a, *b));
        (file, self.lines_to(byte) - self.lines_to(first) + 1, self.line_starts[self.lines_to(byte) - 1])
    }

    fn shown(&self, span: Span) -> Span {
        if !span.is_library() {
            return span;
        }
        self.origins.iter().find(|(statement, _)| statement.holds(span)).map_or(Span::default(), |&(_, origin)| origin)
    }

    pub fn line(&self, span: Span) -> usize {
        self.locate(self.shown(span).start as usize).1
    }

    fn place(&self, span: Span) -> Place {
        /// The most bytes to quote on each side of a mark's start.
        const CONTEXT: usize = 150;
        let span = self.shown(span);
        // A fault at the very end belongs to the last line that has any text.
        let next = self.files.iter().map(|(_, start)| *start).find(|&start| start > span.start as usize);
        let last = self.text[..next.unwrap_or(self.text.len())].trim_end().len();
        let start = self.text.floor_char_boundary((span.start as usize).min(last));
        let (file, line, line_start) = self.locate(start);
        let line_end = self.text[start..].find('\n').map_or(self.text.len(), |length| start + length);
        let from = self.text.floor_char_boundary(line_start.max(start.saturating_sub(CONTEXT)));
        let to = self.text.floor_char_boundary(line_end.min(start + CONTEXT));
        let end = self.text.floor_char_boundary((span.end as usize).clamp(start, to));
        Place { file: file.into(), line, text: self.text[from..to].into(), marked: start - from..end - from }
    }

    fn callers(&self, spans: &[Span]) -> Vec<Caller> {
        /// The links to keep at each end of a long chain.
        const KEPT: usize = 4;
        let links: Vec<&[Span]> = spans.chunk_by(|a, b| a == b).collect();
        let call = |link: &&[Span]| Caller::Call(self.place(link[0]), link.len());
        if links.len() <= 2 * KEPT + 1 {
            return links.iter().map(call).collect();
        }
        let outer = links.len() - KEPT;
        let left_out = Caller::LeftOut(links[KEPT..outer].iter().map(|link| link.len()).sum());
        links[..KEPT].iter().map(call).chain([left_out]).chain(links[outer..].iter().map(call)).collect()
    }

    pub fn diagnostic(&self, fault: Fault) -> Diagnostic {
        let Details { message, help, span, kind, callers, mut others, .. } = *fault.0;
        // A fault may have been reached in several ways.
        let mut seen = BTreeSet::from([(span, message.clone())]);
        others.retain(|other| seen.insert((other.0.span, other.0.message.clone())));
        let others = others.into_iter().map(|other| self.diagnostic(other)).collect();
        // The lines that the Python package added mean nothing to the user.
        let is_users = |span: &Span| self.live.is_none() || self.order(self.shown(*span)).0 != usize::MAX;
        let callers = Vec::from_iter(callers.into_iter().filter(is_users));
        Diagnostic {
            message,
            place: span.filter(is_users).map(|span| self.place(span)),
            help,
            kind,
            callers: self.callers(&callers),
            others,
        }
    }
}

/// The user's text, short enough to quote in a message.
pub(super) fn shortened(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

/// Names as a message lists them.
pub(super) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names: Vec<String> = names.into_iter().take(31).map(|name| format!("`{}`", shortened(name))).collect();
    if names.len() > 30 {
        names[30] = "and more".into();
    }
    names.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn further_faults_are_listed_in_order_and_once() {
        let mut sources = Sources::default();
        sources.add("model.py", "a\nb\nc\n");
        let [a, b, c] = [0, 2, 4].map(|start| fault!("wrong").at(Span { start, end: start + 1 }));
        let diagnostic = sources.diagnostic(a.clone().also(b.clone().also(c)).also(a).also(b));
        let lines: Vec<_> = diagnostic.others.iter().map(|other| other.place.as_ref().unwrap().line).collect();
        assert_eq!(lines, [2, 3]);
        assert_eq!(serde_json::from_value::<Diagnostic>(serde_json::json!(diagnostic)).unwrap(), diagnostic);
    }

    #[test]
    fn a_stored_diagnostic_needs_no_further_faults() {
        let stored = r#"{"message": "wrong", "place": null, "help": null, "kind": "Model"}"#;
        let expected = Diagnostic { message: "wrong".into(), ..Diagnostic::default() };
        assert_eq!(serde_json::from_str::<Diagnostic>(stored).unwrap(), expected);
    }
}
