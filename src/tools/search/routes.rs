//! Searching for the handler of a request.

use super::hits::context_of;
use super::{Hit, Hits, Search};
use crate::analysis::routes::pattern::{Fit, Request};
use crate::analysis::routes::{self, Route};
use crate::analysis::text_search::Syntax;
use crate::base::path::RelPath;
use crate::base::refusal::Result;
use crate::tools::map::routes::{Listed, gaps};

/// Beside a specific route, the wider ones that would take the path too are only named.
const SHOWN_RUNNERS_UP: usize = 3;

impl Search<'_> {
    /// A query that is a request gives its handlers, and then the lines that hold it as text.
    pub(super) fn routes(&self) -> Result<Hits> {
        let is_of_a_file = std::path::Path::new(self.query).starts_with(self.context.workspace.root());
        let Some(request) = Request::parse(self.query).filter(|_| !is_of_a_file) else { return Ok(Hits::default()) };
        let mut lines = self.lines(Syntax::Literal)?;
        // `/usr/bin` in a script is no request, though a route that takes every path would match it.
        let is_text = request.method.is_none() && lines.total > 0;
        let mut hits = self.context.requery(|snapshot| {
            let table = routes::all(snapshot.db(), snapshot.view());
            let mut candidates = request.candidates(&table.routes);
            candidates.retain(|(route, fit)| {
                let mut files = route.handler.code.iter().chain([&route.site]).map(|site| snapshot.path(site.file));
                files.any(|path| self.filter.keeps(path)) && (fit.literals > 0 || !is_text)
            });
            let (allowed, others): (Vec<_>, Vec<_>) =
                candidates.into_iter().partition(|(route, _)| request.allows(route));
            // The same method may have several handlers, but one that names it goes before one that takes all.
            let is_general = |method: &str| request.method.is_some() && method == routes::ANY;
            let rank = |it: &(&Route, Fit)| (it.1, !is_general(&it.0.method));
            let top = allowed.first().map(|first| allowed.iter().filter(|it| it.1 == first.1).map(rank).max());
            let (best, wider): (Vec<(&Route, Fit)>, Vec<_>) =
                allowed.into_iter().partition(|it| Some(Some(rank(it))) == top);
            let mut hits = Hits { total: best.len(), ..Hits::default() };
            for (route, _) in best.iter().take(self.limit) {
                let listed = Listed::new(snapshot, route);
                let Ok(document) = snapshot.document(&listed.path) else { continue };
                let mut own = Hits::default();
                match route.handler.symbol {
                    Some(symbol) => {
                        self.add_definitions(
                            snapshot,
                            &mut own,
                            &[symbol],
                            &[symbol][..usize::from(best.len() == 1)],
                            1,
                        );
                    }
                    None => {
                        let span = route.handler.code.unwrap_or(route.site).span;
                        let mut hit = self.hit_at(&document, span);
                        let last = document.text.line_of(span.end).min(hit.line + super::definitions::MAX_BODY_LINES);
                        if best.len() == 1 && self.context_lines == 0 {
                            hit.after = context_of(&document.text, hit.line + 1..=last);
                        }
                        own.describe(snapshot, &document);
                        own.results.push(hit);
                    }
                }
                hits.notes.extend(listed.about.doubt.map(String::from).filter(|it| !hits.notes.contains(it)));
                hits.files.append(&mut own.files);
                hits.results.extend(own.results.pop().map(|hit| Hit { route: Some(listed.about), ..hit }));
            }
            let name = |it: &(&Route, Fit)| Listed::new(snapshot, it.0).render(None);
            hits.notes.extend(wider.iter().take(SHOWN_RUNNERS_UP).map(|it| format!("also fits: {}", name(it))));
            if best.is_empty() && !table.routes.is_empty() && !is_text {
                hits.notes
                    .extend(others.iter().take(SHOWN_RUNNERS_UP).map(|it| format!("by another method: {}", name(it))));
                let unread = gaps(snapshot, table, &RelPath::default()).len();
                let unread = if unread > 0 { ", and names what it could not follow" } else { "" };
                hits.notes.push(format!(
                    "no route takes this request; `map` routes lists all {}{unread}",
                    table.routes.len()
                ));
            }
            hits
        })?;
        if hits.total == 0 {
            return Ok(hits);
        }
        let is_listed = |hit: &Hit| hits.results.iter().any(|it| (&it.path, it.line) == (&hit.path, hit.line));
        let before = lines.results.len();
        lines.results.retain(|hit| !is_listed(hit));
        hits.total += lines.total - (before - lines.results.len());
        hits.results.append(&mut lines.results);
        hits.results.truncate(self.limit);
        hits.total_files =
            lines.total_files + hits.files.keys().filter(|path| !lines.files.contains_key(*path)).count();
        lines.files.append(&mut hits.files);
        hits.notes.append(&mut lines.notes);
        Ok(Hits { files: lines.files, ..hits })
    }
}
