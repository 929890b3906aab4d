//! The places that call a constructor, most of which name its class, a subclass, or nothing.

use super::dialect::Dialect;
use super::uses::{Site, Uses, references};
use crate::analysis::hierarchy;
use crate::analysis::navigation::{Confidence, Role};
use crate::analysis::rename;
use crate::base::refusal::{Code, Result};
use crate::db::{self, DefRef, File, Resolver, SymbolRef};
use crate::syntax::Kind;
use crate::syntax::model::Sort;
use crate::text::{Span, words};
use crate::workspace::Snapshot;

/// The words by which a class calls its own constructor, and that of its base.
fn keywords(dialect: Dialect) -> Option<(&'static [&'static str], &'static [&'static str])> {
    Some(match dialect {
        Dialect::Python => (&["cls", "__class__", "type(self)"], &[]),
        Dialect::Script => (&["this", "this.constructor"], &["super"]),
        Dialect::Java => (&["this"], &["super"]),
        Dialect::CSharp => (&["this"], &["base"]),
        Dialect::Php => (&["self", "static"], &["parent"]),
        _ => return None,
    })
}

fn constructors_of(resolver: &Resolver, class: DefRef) -> Vec<DefRef> {
    resolver.members_of(class).filter(|&it| resolver.def(it).is(Kind::Constructor)).collect()
}

fn symbol_of(snapshot: &Snapshot, def: DefRef) -> Option<SymbolRef> {
    let file = def.file()?;
    Some(SymbolRef { file, id: snapshot.facts(file).places.get(def.id as usize)?.symbol? })
}

pub fn uses(snapshot: &Snapshot, dialect: Dialect, constructor: DefRef, home: File) -> Result<Uses> {
    let (db, view) = (snapshot.db(), snapshot.view());
    let mut resolver = Resolver::at(db, view, home, &snapshot.facts(home).model);
    let (class, overloads) = (resolver.parent(constructor), resolver.rules(constructor.unit).overloads);
    let is_plain = matches!(resolver.def(class).sort, Sort::Item(Kind::Class | Kind::Struct));
    let Some((own_words, base_words)) = keywords(dialect).filter(|_| is_plain) else {
        return Err(Code::BadArgument
            .because("use `old` and `new`; calls of this constructor need not name it, so they are not followed"));
    };
    let mut uses = Uses { declarations: vec![constructor], ..Uses::default() };
    let others = constructors_of(&resolver, class).into_iter().filter(|&it| it != constructor);
    (if overloads { &mut uses.rivals } else { &mut uses.declarations }).extend(others);
    let subject = rename::subject_at(snapshot, home, snapshot.facts(home).places[class.id as usize].name.start)?;
    uses.left = rename::leftovers(snapshot, &subject, &subject.family(snapshot, true));

    // The class, and those that inherit the constructor.
    let (mut classes, mut heirs, mut done) = (vec![class], Vec::new(), 0);
    while let Some(&base) = classes.get(done) {
        done += 1;
        let subtypes = symbol_of(snapshot, base).map_or_else(Vec::new, |it| hierarchy::impls(db, view, it));
        for heir in subtypes.iter().filter_map(|it| it.defs(db, view).first().copied()) {
            let layers = resolver.layers(heir);
            let supplier = layers.into_iter().find(|&it| !constructors_of(&resolver, it).is_empty());
            let list = if !overloads && supplier == Some(class) { &mut classes } else { &mut heirs };
            if !list.contains(&heir) {
                list.push(heir);
            }
        }
    }
    let named = references(snapshot, constructor);
    let heir_files: Vec<File> = classes.iter().chain(&heirs).filter_map(|it| it.file()).collect();
    for reference in &named {
        let is_own_name = snapshot.text(reference.file).slice(reference.span) == resolver.name(constructor);
        match reference.confidence {
            // Nearly every class has a namesake of `__init__`.
            Confidence::Possible if is_own_name && !overloads && !heir_files.contains(&reference.file) => {}
            Confidence::Possible => uses.doubt(snapshot, reference.file, reference.span),
            confidence => uses.add(reference, confidence != Confidence::Exact),
        }
    }
    uses.add_guesses(snapshot);
    for &it in &classes {
        let is_sure = it == class || inherits_surely(snapshot, &mut resolver, it);
        add_constructions(snapshot, &mut uses, it, is_sure);
        for keyword in own_words {
            // Where `cls` may be a subclass with a constructor of its own, the call cannot be mended.
            let is_fixed = overloads || *keyword == "self" || heirs.is_empty();
            add_keywords(snapshot, &mut uses, it, &[keyword], is_sure && is_fixed);
        }
    }
    for &heir in &heirs {
        let calls = add_keywords(snapshot, &mut uses, heir, base_words, true);
        // These call the constructor without arguments, unless they say otherwise.
        let may_be_implied = overloads && super::accepts(snapshot, constructor, 0);
        if let Some(file) =
            heir.file().filter(|_| may_be_implied && calls < constructors_of(&resolver, heir).len().max(1))
        {
            uses.doubt(snapshot, file, snapshot.facts(file).places[heir.id as usize].name);
        }
    }
    if dialect == Dialect::CSharp {
        for &file in db::files_mentioning(db, view, subject.name.clone()) {
            let text = snapshot.text(file);
            let untyped = words::occurrences(&text, "new").filter(|&at| text[at + 3..].trim_start().starts_with('('));
            untyped.for_each(|at| uses.doubt(snapshot, file, Span::from(at..at + 3)));
        }
    }
    Ok(uses)
}

/// A decorator or a base from outside the workspace may bring another constructor.
fn inherits_surely(snapshot: &Snapshot, resolver: &mut Resolver, class: DefRef) -> bool {
    let has_several_bases = resolver.model(class.unit).list(resolver.def(class).supers).len() > 1;
    let is_decorated = symbol_of(snapshot, class)
        .is_none_or(|it| snapshot.text(it.file).slice(snapshot.facts(it.file).symbol(it.id).span).starts_with('@'));
    !(is_decorated || has_several_bases && resolver.has_outside_base(class))
}

/// Whether a class after this text is only compared with a value's.
fn is_tested(before: &str) -> bool {
    let open_call = before.rsplit_once('(').filter(|(_, rest)| !rest.contains(')'));
    before.ends_with("instanceof")
        || open_call.is_some_and(|(callee, _)| callee.ends_with("isinstance") || callee.ends_with("issubclass"))
}

fn add_constructions(snapshot: &Snapshot, uses: &mut Uses, class: DefRef, is_sure: bool) {
    let overloads = Resolver::new(snapshot.db(), snapshot.view()).rules(class.unit).overloads;
    for reference in references(snapshot, class) {
        let text = snapshot.text(reference.file);
        let (before, after) = (text[..reference.span.start as usize].trim_end(), &text[reference.span.end as usize..]);
        let is_value = after.starts_with("::new")
            || !overloads && reference.role == Role::Read && !after.starts_with(['.', ':']) && !is_tested(before);
        let is_call = reference.role == Role::Call
            || after.starts_with('(')
            || before.ends_with("new") && !after.starts_with('.');
        match reference.confidence {
            _ if !is_call && !is_value => {}
            // The resolver has chosen among the overloads.
            _ if !uses.rivals.is_empty() && reference.role == Role::Call && !is_value => {}
            Confidence::Exact | Confidence::Likely if is_sure => {
                let role = if is_call { Role::Call } else { Role::Read };
                uses.sites.push(Site { file: reference.file, span: reference.span, role, rivals: uses.rivals.clone() });
            }
            _ => uses.doubt(snapshot, reference.file, reference.span),
        }
    }
}

/// Returns how many of `keywords` are called in the class itself.
fn add_keywords(snapshot: &Snapshot, uses: &mut Uses, class: DefRef, keywords: &[&str], is_sure: bool) -> usize {
    let Some(SymbolRef { file, id }) = symbol_of(snapshot, class) else { return 0 };
    let (facts, text) = (snapshot.facts(file), snapshot.text(file));
    let (whole, mut count) = (facts.symbol(id).span, 0);
    for (at, keyword) in keywords.iter().flat_map(|&keyword| text.slice(whole).match_indices(keyword)) {
        let span = Span::from(whole.start as usize + at..whole.start as usize + at + keyword.len());
        let before = &text[..span.start as usize];
        let is_word = !before.bytes().next_back().is_some_and(words::is_word_byte);
        let mut around = facts.enclosing(span.start).into_iter().flat_map(|it| facts.ancestry(it));
        let is_own = around.find(|&it| facts.symbol(it).kind.is_type()) == Some(id);
        if !is_word || !is_own || !text[span.end as usize..].trim_start_matches(' ').starts_with('(') {
            continue;
        }
        count += 1;
        // Only as a parameter is `cls` the class, and only on `self` is `__class__`.
        let is_receiver = match keyword {
            "cls" => {
                facts.enclosing(span.start).is_some_and(|it| text.slice(facts.symbol(it).signature).contains("(cls"))
            }
            "__class__" => before.ends_with("self."),
            _ => true,
        };
        if is_sure && is_receiver {
            uses.sites.push(Site { file, span, role: Role::Call, rivals: uses.rivals.clone() });
        } else {
            uses.doubt(snapshot, file, span);
        }
    }
    count
}
