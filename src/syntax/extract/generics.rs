//! The type parameters that a type has without declaring them.

use super::bindings::Bindings;
use crate::syntax::Kind;
use crate::syntax::model::{Flags, Sort};
use crate::syntax::query::{Op, Part};
use crate::syntax::rules::Modules;

const MAX_GENERICS: usize = 16;

impl Bindings<'_> {
    pub(super) fn imply_generics(&mut self) {
        for index in 1..self.drafts.len() {
            let draft = &self.drafts[index];
            self.drafts[index].generics = match (self.rules.modules, draft.sort) {
                _ if !draft.generics.is_empty() => continue,
                (Some(Modules::Python), Sort::Item(Kind::Class)) => self.variables_of_bases(index),
                (Some(Modules::Node), Sort::Item(Kind::Struct)) => self.generics_around(index),
                _ => continue,
            };
        }
    }

    /// An object type or a literal can mention the parameters of whatever it stands in.
    fn generics_around(&self, index: usize) -> Vec<usize> {
        let draft = &self.drafts[index];
        let owners = self.owners(draft.reach).filter(|&it| draft.name.is_empty() && self.drafts[it].sort != draft.sort);
        owners.flat_map(|owner| self.drafts[owner].generics.iter().copied()).take(MAX_GENERICS).collect()
    }

    /// `Generic[A, B]` lists them. Without it, they are the `TypeVar`s of the bases in order.
    fn variables_of_bases(&self, index: usize) -> Vec<usize> {
        let (marks, mut found) = (self.marks, Vec::new());
        for &base in &self.drafts[index].supers {
            let Some((Op::Index, applied)) = marks.expr(base) else { continue };
            let name = applied.part(Part::Of).and_then(|of| marks.last_name(of)).map(|name| marks.slice(name));
            if matches!(name, Some("Generic" | "Protocol")) {
                return applied.parts(Part::Item).take(MAX_GENERICS).map_while(|item| self.in_file(item)).collect();
            }
            let mut open = vec![base];
            while let Some(ty) = open.pop().filter(|_| found.len() < MAX_GENERICS) {
                let items = marks.expr(ty).into_iter().flat_map(|(_, mark)| mark.parts(Part::Item));
                open.extend(items.collect::<Vec<_>>().into_iter().rev());
                let is_new = |it: &usize| self.drafts[*it].flags.has(Flags::TEMPLATE) && !found.contains(it);
                found.extend(self.in_file(ty).filter(is_new));
            }
        }
        found
    }
}
