//! Walks over the resolved uses. No edge is stored: each step asks the resolver, and salsa remembers.

use std::collections::{HashMap, HashSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::hierarchy;
use super::navigation::{self, Confidence, Meaning, Role, Target};
use super::roles;
use super::test_commands::Test;
use crate::db::{self, Db, File, SymbolRef, View};
use crate::syntax::rules::Modules;
use crate::syntax::{Facts, Kind, Language, Symbol, SymbolId};
use crate::text::Span;

/// A walk that has followed this many symbols stops and says so.
pub const MAX_FOLLOWED: usize = 2000;

/// Code without tests would otherwise be walked to that limit, for every question about them.
const MAX_FOLLOWED_UNASKED: usize = 50;

/// A call on an unknown receiver, by a name with more definitions than this, says nothing about any of them.
const MAX_POSSIBLE_CALLEES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    Callers,
    Callees,
    Refs,
    Impls,
    Supers,
    Impact,
    Tests,
    Path,
}

impl Relation {
    pub fn default_depth(self) -> u32 {
        match self {
            Relation::Callers | Relation::Callees | Relation::Refs => 1,
            Relation::Impact => 3,
            Relation::Tests => 4,
            Relation::Path => 8,
            Relation::Impls | Relation::Supers => 12,
        }
    }
}

/// One step of a walk.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// Where the step began.
    pub from: SymbolRef,
    /// Where it leads: the symbol around the use, or the one that is used or related. `None` at a file's top level.
    pub to: Option<SymbolRef>,
    /// The use that makes the link. `None` between a type or method and its subtype or override.
    pub site: Option<Site>,
    /// The member of a base class or interface that the use names.
    pub via: Option<SymbolRef>,
    /// That of the weakest step since the start; in a path, that of this step.
    pub confidence: Confidence,
    pub depth: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub file: File,
    pub span: Span,
    pub role: Role,
}

#[derive(Default)]
pub struct Walk {
    pub links: Vec<Link>,
    /// It stopped at `MAX_FOLLOWED`.
    pub was_cut: bool,
    /// How many symbols it followed, and how many links it left unfollowed at its greatest depth.
    followed: usize,
    open_ends: usize,
    /// Calls on unknown receivers that were left out for having too many candidates.
    pub vague_calls: Vec<String>,
}

fn symbol(db: &dyn Db, view: View, found: SymbolRef) -> &Symbol {
    db::facts(db, view, found.file).symbol(found.id)
}

/// The function around an offset, else the innermost symbol.
pub fn enclosing(facts: &Facts, offset: u32) -> Option<SymbolId> {
    let innermost = facts.enclosing(offset)?;
    Some(facts.ancestry(innermost).find(|&id| facts.symbol(id).kind.is_callable()).unwrap_or(innermost))
}

/// Whether the uses of `of` in a file are kept out of the graph. One who asks about generated code gets them all.
fn is_kept_out(db: &dyn Db, view: View, of: SymbolRef, file: File) -> bool {
    let is_generated = |file| roles::of(db, view, file) == roles::Role::Generated;
    is_generated(file) && !is_generated(of.file)
}

/// The generated files whose uses of `of` are kept out.
pub fn generated_users(db: &dyn Db, view: View, of: SymbolRef) -> Vec<File> {
    let mentioning = db::files_mentioning(db, view, symbol(db, view, of).name.clone());
    if !mentioning.iter().any(|&file| is_kept_out(db, view, of, file)) {
        return Vec::new();
    }
    let references = navigation::references(db, view, Target::of_symbol(db, view, of)).into_iter();
    let mut files: Vec<File> = references.map(|it| it.file).filter(|&file| is_kept_out(db, view, of, file)).collect();
    files.dedup();
    files
}

/// The files that hold the name of `of` and could not be parsed, so that their uses of it are unknown.
pub fn unparsed_users(db: &dyn Db, view: View, of: SymbolRef) -> Vec<File> {
    let family = db::modules::family_of(db, view, of.file);
    let mut files = db::files_mentioning(db, view, symbol(db, view, of).name.clone()).to_vec();
    files.retain(|&file| db::modules::family_of(db, view, file) == family);
    db::prefetch(db, view, &files);
    files.retain(|&file| db::facts_in_passing(db, view, file).failure.is_some());
    files
}

/// Every use of `of`, outside generated files.
pub fn uses_of(db: &dyn Db, view: View, of: SymbolRef) -> Vec<Link> {
    let link = |reference: navigation::Reference| {
        let (file, span) = (reference.file, reference.span);
        Link {
            from: of,
            to: enclosing(&db::facts_in_passing(db, view, file), span.start).map(|id| SymbolRef { file, id }),
            site: Some(Site { file, span, role: reference.role }),
            via: reference.through.and_then(|base| base.symbol_ref()),
            confidence: reference.confidence,
            depth: 1,
        }
    };
    let references = navigation::references(db, view, Target::of_symbol(db, view, of)).into_iter();
    references.filter(|reference| !is_kept_out(db, view, of, reference.file)).map(link).collect()
}

/// Its calls. A function that is passed on or read as a property runs too, so those uses count. What cannot be called
/// has all its uses instead.
pub fn callers(db: &dyn Db, view: View, of: SymbolRef) -> Vec<Link> {
    let mut links = uses_of(db, view, of);
    let has_role = |link: &Link, role| link.site.is_some_and(|site| site.role == role);
    let is_constructed = symbol(db, view, of).kind.is_type() && links.iter().any(|link| has_role(link, Role::Call));
    links.retain(|link| if is_constructed { has_role(link, Role::Call) } else { !has_role(link, Role::Import) });
    links
}

fn callees(db: &dyn Db, view: View, of: SymbolRef, vague_calls: &mut Vec<String>) -> Vec<Link> {
    let mut links = Vec::new();
    let text = db::text(db, view, of.file).unwrap_or_default();
    for used in navigation::uses_in(db, view, of.file, symbol(db, view, of).span) {
        let targets = match used.meaning {
            Meaning::Targets(targets) => targets,
            Meaning::Unknown if used.role == Role::Call => {
                let name = text.slice(used.span);
                let candidates = navigation::possible_targets(db, view, of.file, name);
                if candidates.len() > MAX_POSSIBLE_CALLEES {
                    vague_calls.extend((!vague_calls.iter().any(|it| it == name)).then(|| name.to_owned()));
                    continue;
                }
                candidates
            }
            _ => continue,
        };
        let site = Some(Site { file: of.file, span: used.span, role: used.role });
        for (callee, confidence) in targets.iter().filter_map(|it| Some((it.symbol_ref()?, it.confidence))) {
            let called = symbol(db, view, callee);
            if used.role != Role::Call && !(used.role == Role::Read && called.kind.is_callable()) {
                continue;
            }
            let link = Link { from: of, to: Some(callee), site, via: None, confidence, depth: 1 };
            links.push(link);
            if called.kind == Kind::Method && confidence > Confidence::Possible && !used.is_on_super {
                let overrides = hierarchy::impls(db, view, callee).into_iter().filter_map(|it| it.symbol_ref());
                links.extend(overrides.map(|to| Link {
                    to: Some(to),
                    via: Some(callee),
                    confidence: Confidence::Likely,
                    ..link
                }));
            }
        }
    }
    links
}

fn relatives(of: SymbolRef, targets: Vec<Target>) -> Vec<Link> {
    let link = |target: Target| {
        Some(Link {
            from: of,
            to: Some(target.symbol_ref()?),
            site: None,
            via: None,
            confidence: target.confidence,
            depth: 1,
        })
    };
    targets.into_iter().filter_map(link).collect()
}

/// The `typedef` that bears the name of a C struct, and through which most code uses it.
fn typedefs(db: &dyn Db, view: View, of: SymbolRef) -> Vec<SymbolRef> {
    let Symbol { kind: Kind::Struct | Kind::Enum, name, .. } = symbol(db, view, of) else { return Vec::new() };
    if db::modules::family_of(db, view, of.file) != Some(Modules::NATIVE) {
        return Vec::new();
    }
    let is_typedef =
        |&it: &SymbolRef| symbol(db, view, it).kind == Kind::TypeAlias && symbol(db, view, it).name == *name;
    let mut found: Vec<_> = uses_of(db, view, of).iter().filter_map(|link| link.to).filter(is_typedef).collect();
    found.dedup();
    found
}

fn dependents(db: &dyn Db, view: View, of: SymbolRef) -> Vec<Link> {
    let mut links = uses_of(db, view, of);
    links.retain(|link| link.site.is_some_and(|site| site.role != Role::Import));
    links
}

/// Breadth first. `follows` says whether to go on from the end of a link.
fn walk(
    start: &[SymbolRef],
    depth: u32,
    mut step: impl FnMut(SymbolRef) -> Vec<Link>,
    follows: impl Fn(&Link) -> bool,
) -> Walk {
    let mut found = Walk::default();
    let mut seen: HashSet<SymbolRef> = start.iter().copied().collect();
    let mut pending: VecDeque<_> = start.iter().map(|&symbol| (symbol, 0, Confidence::Exact)).collect();
    for _ in 0..MAX_FOLLOWED {
        let Some((symbol, steps, confidence)) = pending.pop_front() else { break };
        let mut links = step(symbol);
        // So that a symbol which is reached in several ways is followed from the surest.
        links.sort_by_key(|link| std::cmp::Reverse(link.confidence > Confidence::Possible));
        for link in links {
            let link = Link { depth: steps + 1, confidence: link.confidence.min(confidence), ..link };
            match link.to.filter(|next| !seen.contains(next)) {
                Some(next) if link.depth < depth && follows(&link) => {
                    seen.insert(next);
                    pending.push_back((next, link.depth, link.confidence));
                }
                Some(_) if link.depth >= depth => found.open_ends += 1,
                _ => {}
            }
            found.links.push(link);
        }
    }
    (found.was_cut, found.followed) = (!pending.is_empty(), seen.len());
    found
}

/// Any relation but `Path`. `start` has several symbols for a function with overloads.
pub fn explore(db: &dyn Db, view: View, start: &[SymbolRef], relation: Relation, depth: u32) -> Walk {
    let is_sure = |link: &Link| link.confidence > Confidence::Possible;
    let typedefs = start.iter().flat_map(|&of| typedefs(db, view, of));
    let start = &start.iter().copied().chain(typedefs).collect::<Vec<_>>()[..];
    let mut vague_calls = Vec::new();
    let mut found = match relation {
        Relation::Callers => walk(start, depth, |of| callers(db, view, of), is_sure),
        Relation::Refs => walk(start, depth, |of| uses_of(db, view, of), is_sure),
        Relation::Callees | Relation::Path => walk(start, depth, |of| callees(db, view, of, &mut vague_calls), is_sure),
        Relation::Impls => walk(start, depth, |of| relatives(of, hierarchy::impls(db, view, of)), is_sure),
        Relation::Supers => walk(start, depth, |of| relatives(of, hierarchy::supers(db, view, of)), is_sure),
        Relation::Impact => {
            let step = |of| {
                let overrides =
                    if start.contains(&of) { relatives(of, hierarchy::impls(db, view, of)) } else { Vec::new() };
                [dependents(db, view, of), overrides].concat()
            };
            walk(start, depth, step, is_sure)
        }
        Relation::Tests => {
            // Untyped tests often reach code through a receiver that cannot be typed, so a first unsure step is followed.
            let follows = |link: &Link| (is_sure(link) || link.depth == 1) && test_at(db, view, link).is_none();
            let mut found = walk(start, depth, |of| dependents(db, view, of), follows);
            found.links.retain(|link| test_at(db, view, link).is_some());
            found
        }
    };
    found.vague_calls = vague_calls;
    // The surest and nearest of equal links stays.
    found.links.sort_by_key(|link| (!is_sure(link), link.depth));
    let mut listed = HashSet::new();
    found.links.retain(|link| {
        let site = link.site.map(|site| (site.file, site.span));
        listed.insert(match relation {
            Relation::Callers | Relation::Refs => (None, site),
            Relation::Callees => (link.to, site),
            _ => (link.to, site.filter(|_| link.to.is_none()).map(|(file, _)| (file, Span::default()))),
        })
    });
    if !matches!(relation, Relation::Callers | Relation::Refs | Relation::Callees) {
        found.links.retain(|link| link.to.is_none_or(|to| !start.contains(&to)));
    }
    found
}

/// The tests within the usual depth. While there is no sure one and the walk stays narrow, it goes deeper, up to
/// `max_depth`. Also gives the depth at which it ended.
pub fn nearest_tests(db: &dyn Db, view: View, start: &[SymbolRef], max_depth: u32) -> (Walk, u32) {
    let mut depth = Relation::Tests.default_depth();
    loop {
        let found = explore(db, view, start, Relation::Tests, depth);
        let has_none = found.links.iter().all(|link| link.confidence == Confidence::Possible);
        let is_narrow = found.open_ends > 0 && found.followed + found.open_ends <= MAX_FOLLOWED_UNASKED;
        if !has_none || !is_narrow || depth >= max_depth {
            return (found, depth);
        }
        depth += 1;
    }
}

/// A shortest chain of calls, in order: of sure calls if there is one. It is empty if there is none within `depth`.
pub fn path(db: &dyn Db, view: View, start: &[SymbolRef], end: &[SymbolRef], depth: u32) -> Walk {
    let mut was_cut = false;
    for least in [Confidence::Likely, Confidence::Possible] {
        // Backwards from the end, since only a callee knows every call that may mean it.
        let mut onward: HashMap<SymbolRef, Link> = HashMap::new();
        let step = |of| {
            if start.iter().any(|it| onward.contains_key(it)) {
                return Vec::new();
            }
            let mut links = callers(db, view, of);
            links.retain(|link| link.confidence >= least);
            for link in &links {
                let is_new = |caller: &SymbolRef| start.contains(caller) || !end.contains(caller);
                link.to.filter(is_new).inspect(|&caller| _ = onward.entry(caller).or_insert(*link));
            }
            links
        };
        let found = walk(end, depth, step, |_| true);
        if let Some(&first) = start.iter().find_map(|it| onward.get(it)) {
            let next = |link: &Link| onward.get(&link.from).copied().filter(|_| !end.contains(&link.from));
            let chain = std::iter::successors(Some(first), next).zip(1..).map(|(link, depth)| Link { depth, ..link });
            return Walk { links: chain.collect(), ..Walk::default() };
        }
        was_cut |= found.was_cut;
    }
    Walk { was_cut, ..Walk::default() }
}

/// The test in which a link's use stands.
pub fn test_at(db: &dyn Db, view: View, link: &Link) -> Option<Test> {
    let file = link.site?.file;
    let facts = db::facts_in_passing(db, view, file);
    let is_test = |&id: &SymbolId| facts.symbol(id).is_test && facts.symbol(id).kind.is_callable();
    let function = link.to.and_then(|to| facts.ancestry(to.id).filter(is_test).last());
    (function.is_some() || is_in_unnamed_test(db, view, file, &facts, link.to))
        .then_some(Test { file, symbol: function })
}

/// Whether code in the symbol `around` runs when `file` is given to a test runner. That of a helper does not.
fn is_in_unnamed_test(db: &dyn Db, view: View, file: File, facts: &Facts, around: Option<SymbolRef>) -> bool {
    let path = file.path(db);
    if roles::of_path(path) != roles::Role::Test || facts.symbols.iter().any(|it| it.is_test && it.kind.is_callable()) {
        return false;
    }
    let is_named_as_test = roles::is_named_as_test(path.file_name()) && path.file_name() != "conftest.py";
    match (db::language(db, view, file).map(Language::name), around.map(|it| facts.symbol(it.id))) {
        // Their runners call only the functions that are marked as tests.
        (Some("python" | "go" | "rust"), Some(_)) => false,
        (Some("python" | "go"), None) => is_named_as_test,
        (_, Some(around)) if around.kind.is_callable() => {
            around.parent.is_some() && (is_named_as_test || facts.symbols.iter().any(|it| it.name == "main"))
        }
        _ => true,
    }
}
