//! The types of values, and the built-in functions that look into objects.

use super::symbol::{Absent, BOOL, FLOAT, INT, NUMPY, PYTHON, Scalar, Shape, Symbol};
use super::{Compiler, Step};
use crate::model::diagnostic::Fallible;
use crate::model::library::{Core, Method, Name, Reflect, Type};
use crate::model::reference::{self, Compound, Machine, Value};
use crate::model::syntax::tree::Collection;
use crate::model::vector::ir::FALSE;

/// Asks the reference something about a value that depends only on its type.
type Question<'q> = &'q dyn Fn(&mut Machine<'_>, &Value) -> Fallible<Value>;

/// A number of each type that a scalar may have.
fn numbers_like(scalar: &Scalar) -> Vec<Value> {
    let numbers = [(BOOL, Value::Bool(false)), (INT, Value::Int(1)), (FLOAT, Value::Float(1.5))];
    let numbers = numbers.into_iter().filter(|(own, _)| scalar.types & own != 0).map(|(_, number)| number);
    let makers = |number: Value| [(PYTHON, number.clone()), (NUMPY, number.into_numpy())];
    numbers.flat_map(makers).filter(|(maker, _)| scalar.makers & maker != 0).map(|(_, number)| number).collect()
}

impl Compiler<'_, '_> {
    /// A value of the same built-in type.
    fn value_like(&mut self, symbol: &Symbol) -> Option<Value> {
        let collection = match (symbol, self.is_set(symbol), self.shape_of(symbol)) {
            (_, Some(is_set), _) => {
                if is_set {
                    Collection::Set
                } else {
                    Collection::List
                }
            }
            (Symbol::Sequence(_), ..) | (.., Some(Shape::Listed { is_text: false })) => Collection::Tuple,
            (.., Some(Shape::Keys(_) | Shape::Keyed)) => Collection::Dict,
            (.., Some(Shape::Compound(kind))) => return Some(kind.of([Value::None, Value::None, Value::None])),
            (Symbol::Text(_), ..) | (.., Some(Shape::Listed { is_text: true })) => return Some(Value::text("")),
            (Symbol::Function(_), ..) => return Some(Value::empty_function()),
            (Symbol::Range { .. }, ..) => {
                let range = Value::of_core(Core::Range);
                return self.quietly(|machine| machine.call(&range, reference::Arguments::of([Value::Int(0)])));
            }
            (Symbol::Lazy(_), ..) | (.., Some(Shape::View(_))) => {
                let zip = Value::of_core(Core::Zip);
                return self.quietly(|machine| machine.call(&zip, reference::Arguments::default()));
            }
            _ => return None,
        };
        self.quietly(|machine| machine.collection(collection, Vec::new()))
    }

    fn ask(&mut self, symbol: &Symbol, question: Question<'_>) -> Step<Symbol> {
        let of_value = |this: &mut Self, value: &Value| this.fold(|machine| question(machine, value));
        match symbol {
            Symbol::Known(value) => of_value(self, value),
            Symbol::Partial(Absent::None, present, value) => {
                self.either(*present, |this| this.ask(value, question), |this| of_value(this, &Value::None))
            }
            Symbol::Scalar(scalar) => {
                let of_boxes = |this: &mut Self| {
                    let values: Vec<Value> = this.boxed_values(scalar).cloned().collect();
                    let answers = values.iter().map(|value| this.checked(|machine| question(machine, value)));
                    let answers = answers.collect::<Step<_>>()?;
                    this.by_constant(scalar, answers, |_, answer| Ok(Symbol::Known(answer)))
                };
                let of_numbers = |this: &mut Self| {
                    let answers =
                        numbers_like(scalar).iter().map(|number| of_value(this, number)).collect::<Step<Vec<_>>>()?;
                    match answers.first() {
                        Some(first) if answers.iter().all(|answer| answer.is(first)) => Ok(first.clone()),
                        _ => this.decline(
                            "the type of a number that may have several",
                            "convert it, with int(...) or float(...)",
                        ),
                    }
                };
                let is_boxed = self.is_boxed(scalar);
                self.either(is_boxed, of_boxes, of_numbers)
            }
            _ if self.is_instance(symbol) => {
                let class = self.field(symbol, Name::CLASS)?;
                self.for_each_constant(&class, Value::clone, |this, class| of_value(this, &Value::empty_object(class)))
            }
            _ => match self.usable(symbol.clone()).map(|symbol| self.value_like(&symbol))? {
                Some(value) => of_value(self, &value),
                None => self.decline("the type of this value", "keep it to one type"),
            },
        }
    }

    /// Calls a built-in function with a value of the symbol's type, and then the other arguments.
    fn ask_builtin(&mut self, function: Core, symbol: &Symbol, others: &[Symbol]) -> Step<Symbol> {
        let Some(others) = Symbol::all_known(others) else {
            return self.decline("a class or a name that varies", "name the class or the attribute itself");
        };
        self.ask(symbol, &|machine, value| {
            machine.call(
                &Value::of_core(function),
                reference::Arguments::of([std::slice::from_ref(value), &others].concat()),
            )
        })
    }

    pub(super) fn type_of(&mut self, symbol: &Symbol) -> Step<Symbol> {
        self.ask_builtin(Core::Type(Type::Class), symbol, &[])
    }

    pub(super) fn is_instance_of(&mut self, symbol: &Symbol, classes: &Symbol) -> Step<Symbol> {
        self.for_each_constant(classes, Value::clone, |this, classes| {
            this.ask_builtin(Core::Reflect(Reflect::IsInstance), symbol, &[Symbol::Known(classes)])
        })
    }

    /// Gives `None` for what only a table could do.
    pub(super) fn call_type(&mut self, own: Type, given: &[Symbol]) -> Step<Option<Symbol>> {
        let or_none = |place: usize| given.get(place).and_then(Symbol::bound).cloned().unwrap_or(Symbol::NONE);
        let numpy = |this: &mut Self, core| Ok(this.core(core, given)?.map(|number| number.made_by(NUMPY)));
        Ok(Some(match own {
            Type::Class => self.type_of(&given[0])?,
            Type::Object => self.empty_object(Symbol::Known(Value::of_core(Core::Type(own))))?,
            Type::Slice if given[1].bound().is_none() => {
                Symbol::compound(Compound::Slice, [Symbol::NONE, or_none(0), Symbol::NONE])
            }
            Type::Slice => Symbol::compound(Compound::Slice, [0, 1, 2].map(or_none)),
            Type::Super => Symbol::compound(Compound::Super, [0, 1].map(or_none)),
            Type::NumpyBool => return numpy(self, Core::Bool),
            Type::NumpyInt => return numpy(self, Core::Int),
            Type::NumpyFloat => return numpy(self, Core::Float),
            _ => return Ok(None),
        }))
    }

    fn empty_object(&mut self, class: Symbol) -> Step<Symbol> {
        let origin = self.new_key();
        self.note_birth(origin);
        self.new_object((origin, Shape::Instance), Some(class), |_, _| Ok(()))
    }

    /// Compiles code for each name of an attribute that a symbol may hold.
    fn by_name(
        &mut self,
        text: &Symbol,
        mut code: impl FnMut(&mut Self, Name, Option<Method>) -> Step<Symbol>,
    ) -> Step<Symbol> {
        if let Symbol::Text(_) = text {
            return self.decline("an attribute whose name is worked out", "use a dict");
        }
        self.for_each_constant(text, Value::clone, |this, text| {
            let name = this.checked(|machine| machine.name_of(&text))?;
            code(this, name, text.string().ok().and_then(|text| Method::named(&text)))
        })
    }

    /// Gives `None` for what only a table could do.
    pub(super) fn reflect(&mut self, function: Reflect, given: &[Symbol]) -> Step<Option<Symbol>> {
        let at = |index: usize| given.get(index).unwrap_or(&Symbol::Unbound);
        let (first, second, is_instance) = (at(0), at(1), self.is_instance(at(0)));
        let result = match function {
            Reflect::IsInstance => self.is_instance_of(first, second)?,
            Reflect::Callable | Reflect::IsObject => self.ask_builtin(Core::Reflect(function), first, &[])?,
            Reflect::HasAttr if !is_instance => self.ask_builtin(Core::Reflect(function), first, &given[1..])?,
            Reflect::GetAttr if at(2).bound().is_none() => {
                let object = self.present(first.clone())?;
                self.by_name(second, |this, name, method| this.named_attribute(&object, name, method))?
            }
            Reflect::GetAttr | Reflect::HasAttr if is_instance => self.by_name(second, |this, name, _| {
                let (is_found, value) = this.attribute_of_instance(first, name)?.where_bound();
                // Only the reference knows whether Python would have one of its own.
                let lacks_surely = !this.machine.name_text(name).starts_with("__")
                    && !this.classes_of(first)?.iter().any(Value::is_of_library);
                if !lacks_surely {
                    let is_missing = this.builder.not(is_found);
                    this.when(is_missing, |this| {
                        let has_it =
                            this.ask_builtin(Core::Reflect(Reflect::HasAttr), first, std::slice::from_ref(second))?;
                        this.truth(&has_it).and_then(|has_it| this.when(has_it, |this| this.require(FALSE)))
                    })?;
                }
                match function {
                    Reflect::HasAttr => Ok(this.boolean(is_found)),
                    _ => this.either(is_found, |_| Ok(value), |_| Ok(at(2).clone())),
                }
            })?,
            Reflect::SetAttr => self.by_name(second, |this, name, _| {
                this.set_attribute(first, name, at(2).clone()).map(|()| Symbol::NONE)
            })?,
            Reflect::BaseSetAttr if is_instance => self.by_name(second, |this, name, _| {
                this.store_attribute(first, name, at(2).clone()).map(|()| Symbol::NONE)
            })?,
            Reflect::BaseInit if is_instance => {
                let exception =
                    Value::of_core(Core::Type(Type::Exception(crate::model::library::Exception::BaseException)));
                let is_exception =
                    self.is_instance_of(first, &Symbol::Known(exception)).and_then(|is| self.truth(&is))?;
                self.when(is_exception, |this| this.set_field(first, Name::ARGS, Symbol::tuple(given[1..].into())))?;
                if given.len() > 1 {
                    self.require(is_exception)?;
                }
                Symbol::NONE
            }
            Reflect::BaseNew if matches!(first, Symbol::Known(Value::Class(_))) => self.empty_object(first.clone())?,
            Reflect::Unsupported => return self.hand_back(),
            Reflect::IsSubclass | Reflect::BaseInitSubclass | Reflect::Defines => return Ok(None),
            Reflect::Address | Reflect::Attributes | Reflect::GetAttr | Reflect::Hash if first.value().is_some() => {
                return Ok(None);
            }
            _ => return self.decline("looking into an object in this way", "name its attributes"),
        };
        Ok(Some(result))
    }
}
