//! Every place where a name is used, and every import.

use super::MAX_DEPTH;
use super::imports::unquoted;
use super::lower::Lowering;
use super::marks::Mark;
use crate::syntax::model::{Expr, ExprId, Flags, Sort, Spaces, UNKNOWN};
use crate::syntax::query::{Extent, Op, Part, Tag};
use crate::syntax::rules::Modules;
use crate::syntax::{Import, Kind, Role, Use};
use crate::text::Span;

impl<'a> Lowering<'a> {
    pub fn uses(&mut self) -> Vec<Use> {
        let (marks, bindings) = (self.marks, self.bindings);
        let mut uses = Vec::with_capacity(marks.all.len() / 2);
        let mut modules: Vec<Span> = bindings.imports.iter().filter_map(|site| site.mark.part(Part::Module)).collect();
        modules.extend(marks.all.iter().filter(|mark| mark.tag == Tag::Package).map(|mark| mark.span));
        let is_namespace = |sort| sort == Sort::Item(Kind::Module) && bindings.rules.declares_namespaces();
        modules.extend(bindings.drafts.iter().skip(1).filter(|it| is_namespace(it.sort)).map(|it| it.name_span));
        modules.sort();
        let in_module = |span: Span| {
            modules[..modules.partition_point(|it| it.start <= span.start)].last().is_some_and(|it| it.covers(span))
        };
        for mark in &marks.all {
            let found = match mark.tag {
                Tag::Expr(op @ (Op::Name | Op::TypeName | Op::TagName | Op::MacroName)) => self.bare_use(mark.span, op),
                Tag::Expr(op @ (Op::Member | Op::Path | Op::Call | Op::Implied)) => self.selecting_use(mark, op),
                // `self`, `static` and `parent` are names of classes.
                Tag::Expr(Op::This | Op::Super) if bindings.rules.modules == Some(Modules::PHP) => {
                    let is_keyword = marks.slice(mark.span).bytes().all(|byte| byte.is_ascii_alphabetic());
                    is_keyword.then(|| Use { span: mark.span, expr: self.expr(mark.span), role: Role::Type })
                }
                Tag::Entry => self.key_use(mark),
                _ => None,
            };
            uses.extend(found.filter(|it| it.expr != UNKNOWN && it.span.start < it.span.end && !in_module(it.span)));
        }
        for &(span, variable) in &bindings.documented {
            let variable = Expr::Def(self.def(variable));
            uses.push(Use { span, expr: self.add(variable), role: Role::Read });
        }
        for site in &bindings.imports {
            self.import_uses(&site.mark, &mut uses);
        }
        // At a shorthand, the variable comes before the field.
        let is_key = |found: &Use| matches!(self.model.expr(found.expr), Expr::Key { .. });
        uses.sort_by_key(|found| (found.span, is_key(found)));
        uses.dedup();
        uses.shrink_to_fit();
        uses
    }

    fn bare_use(&mut self, span: Span, op: Op) -> Option<Use> {
        let parent = self.marks.parent(span);
        let is_spelled = parent.is_some_and(|(link, parent)| match parent.tag {
            Tag::Expr(_) => link.part == Part::Name,
            Tag::Entry => link.part == Part::Key,
            _ => false,
        });
        let is_shorthand = self.marks.entry(span).is_some() && !self.is_pattern(span);
        if is_spelled && !is_shorthand || self.bindings.claimed.contains(&span) {
            return None;
        }
        let (before, after) = (self.marks.text.get(..span.start as usize)?, self.marks.text.get(span.end as usize..)?);
        // What error recovery left of a member access or a call.
        let space = if parent.is_none() && op == Op::Name && after.starts_with('(') {
            Spaces::CALL
        } else {
            self.space(span, op)
        };
        // The dot of `{:.digits$}` selects nothing.
        let is_selected = before.ends_with('.') && !before.ends_with("..") && !after.starts_with('$');
        let expr = if parent.is_none() && is_selected {
            let name = self.name_at(span);
            self.add(Expr::Member { of: UNKNOWN, name, space })
        } else if self.bindings.rebound.contains(&span) && self.bindings.by_span.contains_key(&span) {
            self.expr(span)
        } else {
            self.named(span, space)
        };
        let is_call = matches!(self.model.expr(expr), Expr::Call { .. });
        Some(self.found(span, span, if is_call { Spaces::CALL } else { space }, expr))
    }

    fn selecting_use(&mut self, mark: &Mark<'a>, op: Op) -> Option<Use> {
        let name = mark.part(Part::Name).filter(|name| !self.bindings.claimed.contains(name))?;
        if op == Op::Call {
            let expr = if self.bindings.rules.overloads || self.bindings.rules.arities {
                self.expr(mark.span)
            } else {
                self.callee(mark)
            };
            return Some(Use { span: name, expr, role: Role::Call });
        }
        let expr = self.expr(mark.span);
        Some(self.found(mark.span, name, self.space(mark.span, op), expr))
    }

    /// Where arguments choose among overloads, the use is the whole call.
    fn found(&mut self, span: Span, name: Span, space: Spaces, mut expr: ExprId) -> Use {
        let role = self.role(span, name, space);
        // The number of type arguments can tell namesakes apart.
        if self.bindings.rules.declares_namespaces()
            && let Some((link, applied)) = self.marks.parent(span)
            && (applied.tag, link.part) == (Tag::Expr(Op::Apply), Part::Of)
        {
            expr = self.expr(applied.span);
        }
        if role == Role::Call
            && self.bindings.rules.overloads
            && let Some((_, call)) = self.user(span).filter(|(link, _)| link.part != Part::Item)
            && (call.tag == Tag::Expr(Op::New) || call.tag == Tag::Expr(Op::Call) && call.part(Part::Name).is_none())
        {
            expr = self.expr(call.span);
        }
        Use { span: name, expr, role }
    }

    fn key_use(&mut self, entry: &Mark<'a>) -> Option<Use> {
        // A method is an entry only to give its parameters their types.
        if self.bindings.by_span.get(&entry.span).is_some_and(|&it| self.bindings.drafts[it].sort.is_callable()) {
            return None;
        }
        let is_pattern = self.is_pattern(entry.span);
        let span = entry.part(Part::Key).filter(|&key| self.marks.expr(key).is_none_or(|(op, _)| op == Op::Name))?;
        let expr = self.key(entry, is_pattern);
        Some(Use { span, expr, role: if is_pattern { Role::Read } else { Role::Write } })
    }

    fn import_uses(&mut self, import: &Mark<'a>, uses: &mut Vec<Use>) {
        let Some(module) = import.part(Part::Module) else { return };
        let text = self.marks.slice(module);
        let mut add = |span: Span, expr| uses.push(Use { span, expr, role: Role::Import });
        if self.bindings.rules.self_calls {
            add(module, self.imported(import, true));
        } else if text.starts_with(['"', '\'', '`', '<']) || self.bindings.rules.modules == Some(Modules::Shell) {
            add(module, self.module(module));
        } else {
            let mut start = 0;
            for part in text.split('.').take(MAX_DEPTH as usize) {
                let end = start + part.len();
                if start < end {
                    let span = Span { start: module.start + start as u32, end: module.start + end as u32 };
                    add(span, self.module_named(&text[..end], module));
                }
                start = end + 1;
            }
        }
        if let Some(name) = import.part(Part::Name).or(import.settings.name.and(import.part(Part::Alias))) {
            add(name, self.imported(import, true));
        }
    }

    /// What an import binds, or with `is_bound` unset, all that it loads: `import a.b` binds only `a`.
    pub fn imported(&mut self, import: &Mark<'a>, is_bound: bool) -> ExprId {
        let Some(module) = import.part(Part::Module) else { return self.optional(import.part(Part::Path)) };
        let path = unquoted(self.marks.slice(module));
        let first = path.split('.').next().filter(|_| is_bound && import.settings.alias == Some("first"));
        let of = self.module_named(first.unwrap_or(path), module);
        match import.part(Part::Name).map(|name| unquoted(self.marks.slice(name))).or(import.settings.name) {
            Some(name) => {
                let name = self.name(name);
                self.add(Expr::Member { of, name, space: Spaces::ALL })
            }
            None => of,
        }
    }

    pub fn imports(&mut self) -> Vec<Import> {
        let bindings = self.bindings;
        let mut imports: Vec<Import> = Vec::new();
        for site in &bindings.imports {
            let module = match (site.mark.part(Part::Module), site.mark.part(Part::Path)) {
                (Some(module), _) => unquoted(self.marks.slice(module)).trim_matches(['<', '>']).to_owned(),
                (None, Some(path)) if bindings.rules.declares_namespaces() => {
                    let before = |&name: &Span| bindings.prefixes.around(name).next().map(|(_, prefix)| prefix.data);
                    let names = std::iter::successors(Some(path), before).take(MAX_DEPTH as usize);
                    let mut parts: Vec<&str> = names.map(|name| self.marks.slice(name)).collect();
                    parts.reverse();
                    parts.join(bindings.rules.separator)
                }
                // `export { a }` loads nothing.
                _ if site.draft.is_some_and(|draft| bindings.drafts[draft].flags.has(Flags::EXPORT_ONLY)) => continue,
                (None, Some(path)) => {
                    let mut parts: Vec<&str> =
                        bindings.prefixes.around(path).map(|(_, it)| self.marks.slice(it.data)).collect();
                    parts.reverse();
                    parts.push(self.marks.slice(path));
                    parts.join("::")
                }
                (None, None) => continue,
            };
            let target = self.imported(&site.mark, false);
            let is_commented = site.mark.settings.extent == Extent::Comment;
            let statement =
                if is_commented { Span { end: site.statement.start, ..site.statement } } else { site.statement };
            match imports.last_mut().filter(|last| last.statement == statement && last.module == module) {
                Some(last) => last.targets.push(target),
                None => imports.push(Import { module, statement, targets: vec![target] }),
            }
        }
        imports
    }
}
