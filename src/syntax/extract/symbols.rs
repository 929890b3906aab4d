//! The outline: which definitions are symbols, and their spans, docs and visibility.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::bindings::{Bindings, Draft};
use super::marks::Marks;
use super::{MAX_DEPTH, conditions, extents};
use crate::syntax::model::{Flags, Sort};
use crate::syntax::query::{Extent, Part, Site, Tag};
use crate::syntax::rules::Exposure;
use crate::syntax::{Kind, Symbol, SymbolId, Visibility};
use crate::text::Span;

/// Also settles the flags of every draft, since attributes and defaults add to them.
pub fn outline(bindings: &mut Bindings) -> Vec<Symbol> {
    let (mut found, sections) = (Vec::new(), sections(bindings));
    for index in 1..bindings.drafts.len() {
        let draft = &bindings.drafts[index];
        let Some(mark) = draft.mark.filter(|_| !(draft.flags.has(Flags::LOCAL) && is_value(draft))) else { continue };
        let lead = Lead::of(bindings.marks, bindings.marks.unwrapped(mark.span).0);
        let inherited = bindings.drafts[draft.parent].flags;
        let mut flags = draft.flags | lead.flags | bindings.conditional_flags(draft.name_span);
        if mark.part(Part::Condition).is_some_and(|condition| !conditions::holds(bindings.marks.slice(condition))) {
            flags |= Flags::HIDING;
        }
        let earlier = &sections[..sections.partition_point(|&(at, _)| at < (draft.parent, mark.span.start))];
        if let Some(&((container, _), section)) = earlier.last()
            && container == draft.parent
            && !flags.has(Flags::PUBLIC | Flags::RESTRICTED | Flags::PRIVATE)
        {
            flags |= section;
        }
        if inherited.has(Flags::UNLIKELY) {
            flags |= Flags::UNLIKELY;
        }
        let visibility = visibility(bindings, draft, flags);
        found.extend(symbol(bindings, draft, &lead, flags, visibility).map(|symbol| (index, symbol)));
        let draft = &mut bindings.drafts[index];
        draft.flags = flags
            | match visibility {
                Visibility::Public => Flags::PUBLIC,
                Visibility::Restricted => Flags::RESTRICTED,
                Visibility::Private => Flags::PRIVATE,
            };
        if draft.sort == Sort::Item(Kind::Module) {
            draft.sources.extend(lead.path);
        }
    }
    if bindings.rules.modules.is_none() {
        extents::settle(bindings, &mut found);
    }
    found.sort_by_key(|(_, symbol)| (symbol.span.start, Reverse(symbol.span.end), symbol.name_span.start));
    let (mut symbols, mut open) = (Vec::<Symbol>::with_capacity(found.len()), Vec::<usize>::new());
    let mut clauses = FxHashSet::default();
    for (index, mut symbol) in found {
        let has_ended =
            |last: &mut usize| !symbols[*last].span.covers(symbol.span) || symbols[*last].span == symbol.span;
        let previous = std::iter::from_fn(|| open.pop_if(has_ended)).last();
        let first_clause = previous.filter(|&it| clauses.remove(&it) && symbols[it].name == symbol.name);
        clauses.extend(extents::is_clause(bindings, index).then(|| first_clause.unwrap_or(symbols.len())));
        if let Some(first) = first_clause {
            symbols[first].span.end = symbol.span.end;
            symbols[first].is_declaration &= symbol.is_declaration;
            bindings.drafts[index].symbol = Some(first as SymbolId);
            open.push(first);
            continue;
        }
        let around = open.last().map(|&parent| &symbols[parent]);
        let in_nameless =
            bindings.drafts[index].parent != 0 && bindings.drafts[bindings.drafts[index].parent].name.is_empty();
        let is_code = symbol.kind.is_callable() && !symbol.is_declaration;
        if in_nameless && !is_code && !around.is_some_and(|around| around.kind.is_type())
            || open.len() > MAX_DEPTH as usize
        {
            continue;
        }
        // `a: function a() {}` is listed once.
        let is_expression = bindings.drafts[index].mark.is_some_and(|mark| mark.settings.site == Site::Own);
        if is_expression && around.is_some_and(|it| it.name == symbol.name && it.span.end <= symbol.span.end + 1) {
            bindings.drafts[index].symbol = open.last().map(|&holder| holder as SymbolId);
            continue;
        }
        // `typedef struct a {…} a` is one thing.
        if let Some(&alias) =
            open.last().filter(|&&it| symbols[it].kind == Kind::TypeAlias && symbols[it].name == symbol.name)
            && symbol.kind.is_type()
        {
            symbols[alias].kind = symbol.kind;
            bindings.drafts[index].symbol = Some(alias as SymbolId);
            continue;
        }
        symbol.parent = open.last().map(|&parent| parent as SymbolId);
        bindings.drafts[index].symbol = Some(symbols.len() as SymbolId);
        open.push(symbols.len());
        symbols.push(symbol);
    }
    symbols
}

/// The fields that `outline` has passed over for lying inside a function.
pub fn unlisted(bindings: &Bindings) -> Vec<Symbol> {
    let field = |draft: &Draft| {
        let is_inside = draft.flags.has(Flags::ASSIGNED) || draft.mark?.settings.site == Site::Class;
        let is_field = draft.sort == Sort::Item(Kind::Field) && !draft.flags.has(Flags::LOCAL);
        let parent = bindings.drafts[draft.parent].symbol.filter(|_| is_inside && is_field)?;
        let (span, start) = (draft.reach, draft.reach.start);
        let first_line = bindings.marks.slice(span).lines().next().unwrap_or_default();
        Some(Symbol {
            name: draft.name.to_owned(),
            kind: Kind::Field,
            parent: Some(parent),
            owner: None,
            name_span: draft.name_span,
            span,
            signature: Span { start, end: start + first_line.len() as u32 },
            doc: None,
            visibility: visibility(bindings, draft, draft.flags),
            is_declaration: false,
            is_test: false,
        })
    };
    bindings.drafts.iter().filter_map(field).collect()
}

/// Labels such as `private:`, sorted by container and position, with the flags that they give the members after them.
fn sections(bindings: &Bindings) -> Vec<((usize, u32), Flags)> {
    let labels = bindings.marks.all.iter().filter(|mark| mark.tag == Tag::Section).map(|mark| mark.span);
    let mut sections: Vec<_> =
        labels.map(|span| ((bindings.container_at(span), span.start), bindings.marks.flags_at(span.start))).collect();
    sections.sort_by_key(|&(at, _)| at);
    sections
}

fn is_value(draft: &Draft) -> bool {
    draft.sort.is_variable() || draft.sort == Sort::TypeParameter || draft.name.is_empty()
}

fn symbol(bindings: &Bindings, draft: &Draft, lead: &Lead, flags: Flags, visibility: Visibility) -> Option<Symbol> {
    let (marks, mark) = (bindings.marks, draft.mark?);
    let Sort::Item(mut kind) = draft.sort else { return None };
    // A field that a parameter declares lies inside the constructor, where an outline cannot hold it.
    if draft.name.is_empty() || draft.name_span.start == draft.name_span.end || mark.settings.site == Site::Class {
        return None;
    }
    let is_commented = mark.settings.extent == Extent::Comment;
    if is_commented && (flags.has(Flags::LOCAL) || draft.parent != 0 && bindings.drafts[draft.parent].name.is_empty()) {
        return None;
    }
    // A function that sets a global does not hold it.
    if mark.settings.site == Site::Global && kind == Kind::Variable && bindings.function_at(draft.name_span).is_some() {
        return None;
    }
    // A variable that holds a function or a class is listed as one, and a type's name shows what it names.
    let held = mark.part(Part::Value).or(draft.ty).and_then(|span| bindings.by_span.get(&span));
    let held = held.map(|&held| &bindings.drafts[held]).filter(|held| held.part(Part::Body).is_some());
    match (kind, held.map(|held| held.sort)) {
        (Kind::Interface, _) if flags.has(Flags::MIXIN) => kind = Kind::Module,
        (Kind::Field, Some(Sort::Item(Kind::Function))) => kind = Kind::Method,
        (Kind::Variable | Kind::Constant, Some(Sort::Item(held @ (Kind::Function | Kind::Class)))) => kind = held,
        _ => {}
    }
    let body = mark.part(Part::Body).or(held.and_then(|held| held.part(Part::Body)));
    let whole = marks.unwrapped(mark.span).0;
    let whole = Span { start: whole.start, end: whole.start + marks.slice(whole).trim_end().len() as u32 };
    let start = after_attributes(marks, whole.start).min(draft.name_span.start);
    let cut = body.or(mark.part(Part::Value)).map(|span| span.start).filter(|&cut| cut >= start && cut > whole.start);
    let cut = cut.filter(|&cut| cut != draft.name_span.start);
    let head = marks.slice(Span { start, end: before_comments(marks, cut.unwrap_or(whole.end)).max(start) }).trim_end();
    let head = head.strip_suffix(['=', ':', ';', '\\']).unwrap_or(head).trim_end();
    let tag = is_commented.then(|| marks.slice(Span { end: draft.name_span.start, ..whole }).rfind('@')).flatten();
    Some(Symbol {
        name: [draft.name, if flags.has(Flags::SETTER) { "=" } else { "" }].concat(),
        kind,
        parent: None,
        owner: draft.owner.map(|owner| match bindings.rules.dynamic && draft.sort.is_container() {
            true => marks.slice(owner).trim_start_matches(':').replace("::", "."),
            false if bindings.drafts[draft.parent].name.is_empty() && bindings.rules.dynamic => {
                marks.slice(owner).to_owned()
            }
            false => bindings.drafts[draft.parent].name.to_owned(),
        }),
        name_span: draft.name_span,
        span: Span { start: lead.start, end: whole.end },
        signature: match tag {
            Some(tag) => Span { start: whole.start + tag as u32, ..draft.name_span },
            None => Span { start, end: start + head.len() as u32 },
        },
        doc: mark.part(Part::Doc).or(lead.doc).filter(|_| !is_commented),
        visibility,
        is_declaration: flags.has(Flags::DECLARATION),
        is_test: flags.has(Flags::TEST),
    })
}

fn visibility(bindings: &Bindings, draft: &Draft, flags: Flags) -> Visibility {
    let parent = &bindings.drafts[draft.parent];
    let public_if = |is_public: bool, otherwise| if is_public { Visibility::Public } else { otherwise };
    // What an interface or an enum declares is as open as it is, and so is what fulfils an interface.
    let follows_parent = matches!(parent.sort, Sort::Item(Kind::Interface | Kind::Variant))
        || matches!(draft.sort, Sort::Item(Kind::Variant | Kind::Impl))
        || (parent.sort == Sort::Item(Kind::Impl) && !parent.supers.is_empty());
    match bindings.rules.exposure {
        _ if flags.has(Flags::PRIVATE | Flags::LOCAL) => Visibility::Private,
        _ if flags.has(Flags::RESTRICTED) => Visibility::Restricted,
        _ if flags.has(Flags::PUBLIC | Flags::EXPORT_ONLY) => Visibility::Public,
        Exposure::Public => Visibility::Public,
        Exposure::Restricted => public_if(follows_parent, Visibility::Restricted),
        Exposure::Private => public_if(follows_parent, Visibility::Private),
        Exposure::Exported => {
            public_if(parent.sort != Sort::Item(Kind::Module) && !draft.name.starts_with('#'), Visibility::Private)
        }
        Exposure::Capitalised => public_if(draft.name.starts_with(char::is_uppercase), Visibility::Restricted),
        Exposure::NoUnderscore => {
            public_if(!draft.name.starts_with('_') || draft.name.ends_with("__"), Visibility::Private)
        }
    }
}

/// The attributes and comments directly before a declaration.
struct Lead {
    start: u32,
    doc: Option<Span>,
    flags: Flags,
    /// The file that an attribute names for a module.
    path: Option<Span>,
}

impl Lead {
    fn of(marks: &Marks, declaration: Span) -> Lead {
        let mut lead = Lead { start: declaration.start, doc: None, flags: Flags::default(), path: None };
        let mut next = declaration.start;
        for mark in
            marks.trivia[..marks.trivia.partition_point(|mark| mark.span.start < declaration.start)].iter().rev()
        {
            let end = mark.span.start + marks.slice(mark.span).trim_end().len() as u32;
            let Some(gap) = marks.text.get(end as usize..next as usize).filter(|gap| gap.trim_start().is_empty())
            else {
                break;
            };
            if mark.tag == Tag::Attribute {
                lead.start = mark.span.start;
                lead.flags |= marks.flags_at(mark.span.start);
                lead.path = lead.path.or(mark.part(Part::Path));
                if mark.part(Part::Condition).is_some_and(|condition| !conditions::holds(marks.slice(condition))) {
                    lead.flags |= Flags::UNLIKELY;
                }
            } else {
                let before = marks.text[..mark.span.start as usize].trim_end_matches([' ', '\t']);
                if gap.matches('\n').count() > 1 {
                    break;
                }
                // A comment at the end of a line documents nothing here, but that line may be an attribute.
                if !(before.is_empty() || before.ends_with('\n')) {
                    next = mark.span.start;
                    continue;
                }
                lead.doc = match lead.doc {
                    Some(doc) if doc.start == next => Some(Span { start: mark.span.start, end: doc.end }),
                    _ => Some(Span { start: mark.span.start, end }),
                };
            }
            next = mark.span.start;
        }
        lead
    }
}

fn after_attributes(marks: &Marks, mut offset: u32) -> u32 {
    while let Ok(found) = marks.trivia.binary_search_by_key(&offset, |mark| mark.span.start) {
        let rest = marks.text.get(marks.trivia[found].span.end.max(offset + 1) as usize..).unwrap_or_default();
        offset = (marks.text.len() - rest.trim_start().len()) as u32;
        if rest.is_empty() {
            break;
        }
    }
    offset
}

fn before_comments(marks: &Marks, mut offset: u32) -> u32 {
    for mark in marks.trivia[..marks.trivia.partition_point(|mark| mark.span.start < offset)].iter().rev() {
        if !marks.text.get(mark.span.end as usize..offset as usize).is_some_and(|gap| gap.trim_start().is_empty()) {
            break;
        }
        offset = mark.span.start;
    }
    offset
}
