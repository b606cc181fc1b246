//! Calls of the functions that are built in.

use super::calls::Arguments;
use super::symbol::{NUMPY, Symbol};
use super::{Compiler, Step};
use crate::model::library::{Behaviour, Builtin, Core, Library, Type};
use crate::model::reference::Value;

impl Compiler<'_, '_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, site: u32, arguments: Arguments<'_>) -> Step<Symbol> {
        if let Some(result) = self.overloaded(builtin, site, &arguments) {
            return result;
        }
        let behaviour = builtin.behaviour();
        if let Behaviour::Core(function @ (Core::Print | Core::Str | Core::Repr | Core::Format)) = behaviour {
            return self.print_or_make_text(function, arguments);
        }
        let (flat, on_reference) = arguments.for_reference(Symbol::Known(Value::Builtin(builtin, site)), Ok);
        let is_lazy = matches!(
            behaviour,
            Behaviour::Core(Core::Enumerate | Core::Filter | Core::Iter | Core::Map | Core::Reversed | Core::Zip)
        );
        // A key may be a function of the model, which may draw or read what the trial has changed.
        let has_key = arguments.named.iter().any(|(name, key)| {
            *name == "key" && key.given().is_some() && key.builtin().is_none_or(|(key, _)| key.draws())
        });
        let is_pure = !builtin.draws() && !is_lazy && !has_key;
        // The reference refuses a seed that is set twice.
        let may_repeat_a_seed = matches!(behaviour, Behaviour::Seed | Behaviour::NewGenerator(_))
            && flat[1..].iter().any(|seed| !matches!(seed, Symbol::Known(Value::None)))
            && (!self.seeded.insert(builtin.library().name()) || !self.loops.is_empty());
        let result = match behaviour {
            Behaviour::Seed | Behaviour::NewGenerator(_) if may_repeat_a_seed => {
                return self.decline("setting a seed more than once", "remove the seeds, which have no effect");
            }
            Behaviour::Core(Core::Reflect(function)) => {
                let given = self.bind_optional(builtin.signature(), arguments)?;
                self.reflect(function, &given)?
            }
            Behaviour::Core(Core::Type(own @ (Type::Object | Type::Class))) => {
                let given = self.bind_optional(builtin.signature(), arguments)?;
                self.call_type(own, &given)?
            }
            _ if is_pure
                && Symbol::all_known(&flat).is_some()
                && let Some(result) = self.tabulate(&flat, &on_reference) =>
            {
                return result;
            }
            Behaviour::Core(Core::Dict) => Some(self.dict_of(arguments)?),
            _ => {
                self.bind(builtin.signature(), arguments).and_then(|given| self.bound_builtin(builtin, site, given))?
            }
        };
        let unsupported =
            (&*format!("`{}` of these values", builtin.name()), "use it on numbers and lists, or write a loop");
        match result {
            Some(result) if builtin.gives_numpy_numbers() => Ok(result.made_by(NUMPY)),
            Some(result) => Ok(result),
            None if is_pure => self.tabulate_or_decline(unsupported, &flat, on_reference),
            None => self.decline(unsupported.0, unsupported.1),
        }
    }

    /// Gives `None` for what only a table could do.
    fn bound_builtin(&mut self, builtin: Builtin, site: u32, mut given: Vec<Symbol>) -> Step<Option<Symbol>> {
        let behaviour = builtin.behaviour();
        if given.iter().any(|argument| self.has_specials(argument))
            && let Some(result) = self.builtin_on_objects((behaviour, site), &mut given)?
        {
            return Ok(Some(result));
        }
        Ok(match behaviour {
            Behaviour::Core(Core::Type(own)) => self.call_type(own, &given)?,
            Behaviour::Core(core) => self.core(core, &given)?,
            Behaviour::Distribution(distribution) => Some(self.distribution(distribution, (builtin, site), &given)?),
            Behaviour::Pick(pick) => Some(self.pick(pick, site, &given)?),
            Behaviour::Array(part) => self.without_handlers(|this| this.array_part(part, &given))?,
            Behaviour::DrawInPython => None,
            Behaviour::Seed => Some(Symbol::NONE),
            Behaviour::NewGenerator(library) => Some(Symbol::Known(Value::Library(library))),
            Behaviour::Real(operation) if builtin.library() == Library::Arrays => {
                Some(self.of_array_item(operation, &given[0])?)
            }
            Behaviour::Real(_) | Behaviour::RealPerLane(_) | Behaviour::Math(_) => {
                // Its errors are not those of the operators that it is written with.
                self.without_handlers(|this| this.math(behaviour, &given))?
            }
        })
    }
}
