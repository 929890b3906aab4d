//! Writing the argument into each call whose end is certain.

use super::dialect::Dialect;
use super::signature::Passing;
use super::uses::Site;
use super::{Planner, accepts, dialect_of};
use crate::base::refusal::{Code, Result};
use crate::db;
use crate::syntax::Role;
use crate::text::Text;
use crate::workspace::Snapshot;

impl Planner<'_> {
    /// Whether the site is a call that was given the argument.
    pub(super) fn pass(&mut self, site: &Site, passing: Passing, argument: Option<&str>) -> Result<bool> {
        let (snapshot, text) = (self.snapshot, self.snapshot.text(site.file));
        let dialect = dialect_of(snapshot, site.file).unwrap_or(self.dialect);
        if dialect == Dialect::C && text.line(text.line_of(site.span.start)).trim_start().starts_with("friend ") {
            self.uses.doubt(snapshot, site.file, site.span);
            return Ok(false);
        }
        let lists = self.lists(site.file);
        let list = lists.as_ref().and_then(|it| it.after(site.span, site.role == Role::Call));
        let end = list.as_ref().map_or(site.span.end, |list| list.inside.end + 1);
        let has_lambda = dialect == Dialect::Kotlin
            && site.role == Role::Call
            && text[end as usize..].trim_start_matches(' ').starts_with('{');
        let count = list.as_ref().map_or(0, |list| list.items.len()) + usize::from(has_lambda);
        let is_contested = list.is_some() && site.rivals.iter().any(|&rival| accepts(snapshot, rival, count));
        if is_contested && !self.uses.declarations.iter().any(|&own| accepts(snapshot, own, count)) {
            return Ok(false);
        }
        if has_lambda && !is_contested {
            let (path, line) = (snapshot.path(site.file), text.line_of(site.span.start));
            return Err(Code::Conflict.because(format!(
                "use `old` and `new`; {path}:{line} passes a trailing lambda, whose parameter has to come last"
            )));
        }
        let Some(argument) = argument else {
            // As a value, its type changes, or it may be handed more than it took before.
            let is_harmless =
                self.new.is_optional() && (list.is_some() || matches!(dialect, Dialect::Python | Dialect::Php));
            if !is_harmless {
                self.uses.doubt(snapshot, site.file, site.span);
            }
            return Ok(false);
        };
        let name = if self.new.is_variadic || dialect != self.dialect { "" } else { self.new.name };
        let list = list.filter(|_| !is_contested && !breaks_attribute(snapshot, site, &text, argument));
        match list.and_then(|list| passing.extended(dialect, &text, &list, name, argument)) {
            Some(insertions) => {
                self.insert(site.file, insertions);
                Ok(true)
            }
            None => {
                self.uses.doubt(snapshot, site.file, site.span);
                Ok(false)
            }
        }
    }
}

/// Whether the argument's quotes may end the attribute of a template in which the call stands.
fn breaks_attribute(snapshot: &Snapshot, site: &Site, text: &Text, argument: &str) -> bool {
    let is_embedded = db::language(snapshot.db(), snapshot.view(), site.file).is_some_and(|it| it != it.of_code());
    let before = &text[..site.span.start as usize];
    let is_in_script = before.rfind("<script") > before.rfind("</script");
    let is_open = |quote: char| before.rsplit_once(quote).is_some_and(|(earlier, _)| earlier.ends_with('='));
    is_embedded
        && !is_in_script
        && ['"', '\''].into_iter().any(|quote| argument.contains(quote) && (quote == '"' || is_open(quote)))
}
