//! Strings that depend on the trial. One with few values becomes a label. Most others are only printed, which a batch
//! does not do, so it is enough to know that making them cannot fail. The rest are [listed](super::listed).

use super::attributes::member_of;
use super::calls::Arguments;
use super::contents::Content;
use super::listed::MOST_LETTERS;
use super::symbol::{BOOL, FLOAT, INT, Scalar, Shape, Symbol};
use super::{Compiler, Step};
use crate::model::diagnostic::Fallible;
use crate::model::library::{Core, Method, Name, Work};
use crate::model::reference::{self, Machine, Value};
use crate::model::syntax::tree::{Operator, Piece};
use crate::model::vector::bounds::Bounds;

const LONGEST_TEXT: usize = 20_000;
/// What a string counts as if a loop adds to it.
pub const GROWING_TEXT: usize = LONGEST_TEXT / 2;
/// More than a float can add to the text of its example.
const LONGEST_NUMBER: usize = 450;

impl Compiler<'_, '_> {
    /// The most bytes that it has, if it is a string.
    pub(super) fn text_bytes(&self, symbol: &Symbol) -> Option<usize> {
        let bytes = |value: &Value| if let Value::Text(text) = value { Some(text.get().string.len()) } else { None };
        match symbol {
            Symbol::Text(bytes) => Some(*bytes),
            _ if self.is_listed_text(symbol) == Some(true) => Some(char::MAX.len_utf8() * MOST_LETTERS),
            Symbol::Known(value) => bytes(value),
            Symbol::Scalar(Scalar { types: 0, boxes, .. }) => boxes
                .iter()
                .try_fold(0, |most, &index| Some(bytes(&self.converted.boxes.values[index as usize])?.max(most))),
            _ => None,
        }
    }

    /// A value of each type that a symbol may have.
    fn examples(&mut self, symbol: &Symbol) -> Step<Vec<Value>> {
        self.work(1)?;
        self.builder.charge(Work::ToText { is_float: true });
        Ok(match symbol {
            _ if self.is_instance(symbol) => {
                let text = self.text_of_object(symbol, Core::Repr)?;
                self.examples(&text)?
            }
            Symbol::Known(value) if self.quietly(|machine| machine.field(value, Some(true), "")).is_some() => {
                vec![value.clone()]
            }
            Symbol::Text(_) | Symbol::Record(_) if let Some(bytes) = self.text_bytes(symbol) => {
                vec![Value::text("x".repeat(bytes))]
            }
            Symbol::Scalar(scalar) => {
                let numbers = [(BOOL, Value::Bool(false)), (INT, Value::Int(1)), (FLOAT, Value::Float(1.5))];
                let numbers = numbers.into_iter().filter(|(kind, _)| scalar.types & kind != 0).map(|(_, value)| value);
                numbers
                    .chain(scalar.boxes.iter().map(|&index| self.converted.boxes.values[index as usize].clone()))
                    .collect()
            }
            Symbol::Rows(list)
                if let Content::Scalars(item) = self.content(*list)?
                    && !self.is_instance(&Symbol::Scalar(item.clone())) =>
            {
                let parts = 2 + self.parts_of_largest_box(&item);
                self.charge_each_item(*list, Work::Handle(parts * Work::ToText { is_float: true }.steps()));
                vec![Value::list(Vec::new())]
            }
            Symbol::Sequence(sequence) => {
                let collection = if sequence.origins.is_empty() { Value::tuple } else { Value::list };
                self.combinations(&sequence.items)?.into_iter().map(collection).collect()
            }
            Symbol::Partial(_, _, value) => [self.examples(value)?, vec![Value::None]].concat(),
            _ if self.is_dict(symbol) => {
                self.each_entry(symbol, &mut |this, key, value| this.combinations(&[key, value]).map(drop))?;
                vec![Value::list(Vec::new())]
            }
            _ if self.is_set(symbol).is_some() || matches!(self.shape_of(symbol), Some(Shape::View(_))) => {
                self.each(symbol, &mut |this, item| this.examples(&item).map(drop))?;
                vec![Value::list(Vec::new())]
            }
            _ => {
                return self
                    .usable(symbol.clone())
                    .and_then(|_| self.decline("turning this value into text", "print its parts"));
            }
        })
    }

    /// Lists of examples, among which each example of each symbol turns up.
    fn combinations(&mut self, symbols: &[Symbol]) -> Step<Vec<Vec<Value>>> {
        let examples = symbols.iter().map(|symbol| self.examples(symbol)).collect::<Step<Vec<_>>>()?;
        let pick = |index: usize| {
            examples.iter().map(|own| own.get(index).or(own.last()).cloned().unwrap_or(Value::None)).collect()
        };
        Ok((0..examples.iter().map(Vec::len).max().unwrap_or(1)).map(pick).collect())
    }

    /// What `str` or `repr` makes of an object. Anything else is left as it is.
    fn text_of_object(&mut self, symbol: &Symbol, function: Core) -> Step<Symbol> {
        match self.as_optional(symbol).as_ref().unwrap_or(symbol) {
            Symbol::Partial(_, present, value) if self.is_instance(value) => {
                let of_none = |_: &mut Self| Ok(Symbol::Known(Value::text("None")));
                return self.either(*present, |this| this.text_of_object(value, function), of_none);
            }
            _ if !self.is_instance(symbol) => return Ok(symbol.clone()),
            _ => {}
        }
        let class = self.field(symbol, Name::CLASS)?;
        let method = |class: &Value| match member_of(class, Name::STR) {
            method if function == Core::Str && method.bound().is_some() => method,
            _ => member_of(class, Name::REPR),
        };
        let text = self.for_each_constant(&class, method, |this, method| match method {
            Value::Unbound => Ok(Symbol::Text(LONGEST_NUMBER)),
            method => this.call_member(method, symbol, &[]),
        })?;
        if self.text_bytes(&text).is_some() { Ok(text) } else { self.usable(text).and_then(|_| self.hand_back()) }
    }

    /// The same for a field of an f-string, or for `format`.
    fn formatted_object(&mut self, value: Symbol, as_repr: Option<bool>, specifier: &Symbol) -> Step<Option<Symbol>> {
        match as_repr {
            None if self.may_have(&value, Name::FORMAT)? => {
                let text = self.use_special(&value, Name::FORMAT, std::slice::from_ref(specifier))?;
                if self.text_bytes(&text).is_some() { Ok(Some(text)) } else { self.hand_back() }
            }
            _ if !self.is_instance(value.if_present()) => Ok(None),
            None if self.text_bytes(specifier) != Some(0) => self.hand_back(),
            _ => {
                let text = self.text_of_object(&value, if as_repr == Some(true) { Core::Repr } else { Core::Str })?;
                self.field_of_text(text, None, specifier).map(Some)
            }
        }
    }

    fn field_of_text(&mut self, value: Symbol, as_repr: Option<bool>, specifier: &Symbol) -> Step<Symbol> {
        if let Some(text) = self.formatted_object(value.clone(), as_repr, specifier)? {
            return Ok(text);
        }
        let Some(Ok(specifier)) = specifier.value().map(Value::string) else {
            return self.decline("a format that varies", "write it out");
        };
        self.text(&[value], |machine, values| machine.field(&values[0], as_repr, &specifier).map(Value::text))
    }

    /// A call of `print`, `str`, `repr` or `format`.
    pub(super) fn print_or_make_text(&mut self, function: Core, mut arguments: Arguments<'_>) -> Step<Symbol> {
        match (function, &arguments.positional[..], &arguments.named[..]) {
            (Core::Format, [value], []) => {
                return self.field_of_text(value.clone(), None, &Symbol::Known(Value::text("")));
            }
            (Core::Format, [value, specifier], []) => return self.field_of_text(value.clone(), None, specifier),
            (Core::Repr, [value], []) if self.is_instance(value.if_present()) => {
                return self.text_of_object(value, function);
            }
            _ => {}
        }
        for argument in &mut arguments.positional {
            *argument = self.text_of_object(argument, Core::Str)?;
        }
        let (flat, on_reference) = arguments.for_reference(Symbol::Known(Value::of_core(function)), Ok);
        self.text(&flat, on_reference)
    }

    /// Turns the objects among a template's values into text, if the template only asks for that.
    fn with_objects_as_text(&mut self, values: &[Symbol], only_takes_text: bool) -> Step<Vec<Symbol>> {
        let convert = |value: &Symbol| match self.is_instance(value.if_present()) {
            true if only_takes_text && !self.may_have(value.if_present(), Name::FORMAT)? => {
                self.text_of_object(value, Core::Str)
            }
            true => self.decline("an object in this format", "use an f-string"),
            false => Ok(value.clone()),
        };
        values.iter().map(convert).collect()
    }

    /// Makes a string, or prints. Whether `function` fails must depend only on each argument's type.
    pub(super) fn text(
        &mut self,
        arguments: &[Symbol],
        function: impl Fn(&mut Machine<'_>, &[Value]) -> Fallible<Value>,
    ) -> Step<Symbol> {
        let prints = arguments[0].builtin().is_some_and(|(builtin, _)| builtin.name() == "print");
        if (Symbol::all_known(arguments).is_some() || !self.is_printing && !prints)
            && let Some(label) = self.tabulate(arguments, &function)
        {
            return label;
        }
        let (mut bytes, mut steps) = (0, 0);
        for values in self.combinations(arguments)? {
            let Some((result, spent)) = self.quietly(|machine| Ok((function(machine, &values)?, machine.steps())))
            else {
                return self.decline("a format that suits only some of a value's types", "convert the value first");
            };
            (bytes, steps) = (bytes.max(self.text_bytes(&Symbol::Known(result)).unwrap_or(0)), steps.max(spent));
        }
        self.builder.charge_steps(steps * arguments.len() as u64);
        let numbers = arguments
            .iter()
            .filter(|argument| argument.value().is_none() && self.text_bytes(argument).is_none())
            .count();
        match bytes + numbers * LONGEST_NUMBER {
            _ if prints => Ok(Symbol::NONE),
            bytes @ ..=LONGEST_TEXT => Ok(Symbol::Text(bytes)),
            _ => self.decline("so long a string", "print it in parts"),
        }
    }

    /// What `join` gives. It is a label if it joins a few labels.
    pub(super) fn joined(&mut self, separator: &Symbol, bytes: usize, items: &Symbol) -> Step<Symbol> {
        if self.lists_text_here() {
            return self.joined_letters(separator, items);
        }
        let items = if self.is_printing { items.clone() } else { self.listed(items)? };
        if let Some(parts) = self.sequence(&items).filter(|_| !self.is_printing)
            && let Some(label) =
                self.tabulate(&[separator.clone(), Symbol::tuple(parts.items.clone())], |machine, pair| {
                    machine
                        .call(&pair[0].clone().with_method(Method::Join), reference::Arguments::of([pair[1].clone()]))
                })
        {
            return label;
        }
        self.note_long_text();
        let separator = bytes;
        self.each(&items, &mut |this, item| match this.text_bytes(&item) {
            Some(bytes) => {
                this.builder.charge(Work::ToText { is_float: true });
                this.builder.charge(Work::Copy(2 * (separator + bytes)));
                Ok(())
            }
            None => this.decline("joining what may not be strings", "wrap each in str(...)"),
        })?;
        // The items have been counted for all that is done with the text.
        Ok(Symbol::Text(1))
    }

    /// What `+` gives for two strings.
    pub(super) fn added_texts(
        &mut self,
        operands: &[Symbol; 2],
        function: impl Fn(&mut Machine<'_>, &[Value]) -> Fallible<Value>,
    ) -> Step<Symbol> {
        let has_letters = !operands.iter().any(|side| matches!(side, Symbol::Text(_)));
        let is_listed = operands.iter().any(|side| self.is_listed_text(side).is_some());
        if has_letters && (is_listed && !self.is_printing || self.lists_text_here()) {
            return self.concatenated(&operands[0], &operands[1]);
        }
        let text = self.text(operands, function)?;
        if has_letters && matches!(text, Symbol::Text(_)) {
            self.note_long_text();
        }
        Ok(text)
    }

    pub(super) fn percent_format(
        &mut self,
        operands: &[Symbol],
        function: impl Fn(&mut Machine<'_>, &[Value]) -> Fallible<Value>,
    ) -> Step<Symbol> {
        // `%d` turns a float into an int.
        let values = self.sequence(&operands[1]).map_or(operands[1..].to_vec(), |sequence| sequence.items.clone());
        let takes_text =
            operands[0].value().and_then(|template| template.string().ok()).is_some_and(|own| !own.contains("%r"));
        let values = self.with_objects_as_text(&values, takes_text)?;
        let is_tuple = self.sequence(&operands[1]).is_some_and(|own| own.origins.is_empty());
        let right = match &values[..] {
            _ if is_tuple => Symbol::tuple(values.clone()),
            [only] if self.is_instance(operands[1].if_present()) => only.clone(),
            _ => operands[1].clone(),
        };
        let operands = &[operands[0].clone(), right];
        for value in values {
            if let Symbol::Scalar(scalar) = value
                && scalar.types & FLOAT != 0
            {
                self.within(scalar.number, Bounds::INTS)?;
            }
        }
        self.text(operands, function)
    }

    pub(super) fn brace_format(
        &mut self,
        arguments: &[Symbol],
        function: impl Fn(&mut Machine<'_>, &[Value]) -> Fallible<Value>,
    ) -> Step<Symbol> {
        let template = arguments[0].value().and_then(|template| template.string().ok()).unwrap_or_default();
        if template
            .split('}')
            .any(|field| field.rsplit_once('{').is_some_and(|(outer, _)| outer.contains('{') && outer.contains(':')))
        {
            return self.tabulate_or_decline(("a format that varies", "write it out"), arguments, function);
        }
        let is_plain =
            |field: &str| field.rsplit_once('{').is_none_or(|(_, field)| !field.contains(['!', '.', '[', ':']));
        let arguments = self.with_objects_as_text(arguments, template.split('}').all(is_plain))?;
        self.text(&arguments, function)
    }

    pub(super) fn formatted(&mut self, pieces: &[Piece]) -> Step<Symbol> {
        let mut text = Symbol::Known(Value::text(""));
        for piece in pieces {
            let part = match piece {
                Piece::Literal(literal) => Symbol::Known(Value::text(literal)),
                Piece::Field { value, as_repr, specifier } => {
                    let value = self.evaluate_optional(value)?;
                    self.formatted(specifier).and_then(|specifier| self.field_of_text(value, *as_repr, &specifier))?
                }
            };
            text = self.binary(Operator::Add, &text, &part)?;
            self.builder.charge(Work::Copy(self.text_bytes(&text).unwrap_or(0) / 4));
        }
        Ok(text)
    }
}
