//! Members that share a name without saying so: their types are matched by shape, or meet in a common subtype.
//!
//! The search starts in the files that name the member's types, and widens with each member that it joins.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::family::Links;
use crate::db::{self, DefRef, File, Resolver, Tie, Unit, modules};
use crate::syntax::model::Flags;
use crate::syntax::rules::Modules;
use crate::syntax::{Kind, Symbol};
use crate::text::{Span, words};
use crate::workspace::Snapshot;

const MAX_FILES: usize = 500;

/// Where the members meet code from outside the workspace.
#[derive(Default)]
pub struct Outside {
    /// That code depends on the name.
    pub fixed: Vec<(File, Span)>,
    /// It may.
    pub doubtful: Vec<(File, Span)>,
    /// The names of the types that have the members.
    pub holders: Vec<String>,
    /// The files beyond `MAX_FILES`.
    pub unfollowed: usize,
}

/// `mentioning` are the files that hold the name.
pub fn follow(snapshot: &Snapshot, start: DefRef, name: &str, mentioning: &[File], links: &mut Links) -> Outside {
    let (db, view, mut outside) = (snapshot.db(), snapshot.view(), Outside::default());
    let Some(home) = start.file() else { return outside };
    let (model, system) = (&snapshot.facts(home).model, modules::system_of(db, view, home));
    let container = model.def(start.id).parent;
    let is_member = !model.def(container).is(Kind::Module) && model.members_named(container, name).contains(&start.id);
    // In these, two members of one name stay apart whatever happens to their types.
    if !is_member || matches!(system, Some(Modules::Cargo | Modules::Include)) {
        return outside;
    }
    let mut search = Search {
        snapshot,
        name,
        files: Vec::new(),
        namesakes: Vec::new(),
        ties: Vec::new(),
        outside_uses: Vec::new(),
        heirs: Vec::new(),
    };
    let (mut pending, mut names, mut seen) = (mentioning.to_vec(), BTreeSet::new(), FxHashSet::default());
    let mut user_names = BTreeSet::new();
    let members = loop {
        pending.retain(|&file| modules::system_of(db, view, file) == system && seen.insert(file));
        pending.truncate(MAX_FILES.saturating_sub(seen.len() - pending.len()));
        snapshot.prefetch(&pending);
        pending.drain(..).for_each(|file| search.look_at(file, links));
        let members: FxHashSet<DefRef> = links.reachable(start).into_iter().collect();
        let heirs = search.heirs.iter().filter(|(_, member)| members.contains(member)).map(|&(heir, _)| heir);
        let holders: BTreeSet<&str> =
            members.iter().copied().chain(heirs).flat_map(|it| holders(snapshot, it)).collect();
        for holder in holders.into_iter().filter(|&holder| names.insert(holder)) {
            pending.extend(db::files_mentioning(db, view, holder.to_owned()));
        }
        // A value can be passed to a function without naming either type.
        let has_namesakes = || search.namesakes.iter().any(|it| !members.contains(it));
        if pending.is_empty() && system == Some(Modules::Node) && has_namesakes() {
            let users: BTreeSet<&str> = search.files.iter().flat_map(|&file| users(snapshot, file, &names)).collect();
            for user in users.into_iter().filter(|&user| user_names.insert(user)) {
                pending.extend(db::files_mentioning(db, view, user.to_owned()));
            }
        }
        if pending.is_empty() {
            break members;
        }
    };
    outside.unfollowed = seen.len().saturating_sub(MAX_FILES);
    let heirs = search.heirs.iter().filter(|(_, member)| members.contains(member)).map(|&(heir, _)| heir);
    let parents = members.iter().filter_map(|it| Some(it.with(snapshot.facts(it.file()?).model.def(it.id).parent)));
    let types: BTreeSet<&str> =
        heirs.chain(parents).filter_map(|it| holders(snapshot, it).into_iter().next()).collect();
    outside.holders = types.into_iter().map(str::to_owned).collect();
    for (file, span, tie) in search.ties {
        match tie {
            Tie::Fixed(def) if members.contains(&def) => outside.fixed.push((file, span)),
            Tie::Doubtful(def) if members.contains(&def) => outside.doubtful.push((file, span)),
            _ => {}
        }
    }
    // A method that some code calls on an outside type is overridden by its namesake in a type derived from that.
    for (member, file) in members.iter().filter_map(|&member| Some((member, member.file()?))) {
        let mut resolver = Resolver::at(db, view, file, &snapshot.facts(file).model);
        let def = resolver.def(member);
        if def.is(Kind::Method) && !def.flags.has(Flags::STATIC | Flags::PRIVATE) && system != Some(Modules::Go) {
            let class = resolver.parent(member);
            let uses = search.outside_uses.iter().filter(|(.., base)| resolver.derives_from_outside(class, base));
            outside.fixed.extend(uses.map(|&(file, span, _)| (file, span)));
        }
    }
    outside.fixed.sort_by_key(|&(file, span)| (snapshot.path(file), span));
    outside
}

/// The names through which other files come by a definition: its type's, and that of the symbol around it.
fn holders(snapshot: &Snapshot, def: DefRef) -> Vec<&str> {
    let Some(facts) = def.file().map(|file| snapshot.facts(file)) else { return Vec::new() };
    let around = facts.places.get(def.id as usize).and_then(|place| facts.enclosing(place.name.start));
    let around = around.into_iter().flat_map(|id| facts.ancestry(id)).map(|id| facts.symbol(id));
    around.flat_map(|symbol| symbol.owner.as_deref().into_iter().chain([symbol.name.as_str()])).collect()
}

/// The symbols of a file whose signatures name one of `types`.
fn users<'a>(snapshot: &'a Snapshot, file: File, types: &BTreeSet<&str>) -> Vec<&'a str> {
    let (facts, text) = (snapshot.facts(file), snapshot.text(file));
    let is_user = |symbol: &&Symbol| {
        words::words(text.slice(symbol.signature)).any(|word| word != symbol.name && types.contains(word))
    };
    let named = |symbol: &'a Symbol| match symbol.parent {
        Some(class) if symbol.kind == Kind::Constructor => facts.symbol(class).name.as_str(),
        _ => symbol.name.as_str(),
    };
    facts.symbols.iter().filter(is_user).map(named).collect()
}

struct Search<'a> {
    snapshot: &'a Snapshot,
    name: &'a str,
    files: Vec<File>,
    /// Every member of that name.
    namesakes: Vec<DefRef>,
    ties: Vec<(File, Span, Tie)>,
    /// Uses of the name on a value of an outside type, with the name of that.
    outside_uses: Vec<(File, Span, &'a str)>,
    /// Types, each with a member that it inherits.
    heirs: Vec<(DefRef, DefRef)>,
}

impl Search<'_> {
    fn look_at(&mut self, file: File, links: &mut Links) {
        let (db, view, facts, name) = (self.snapshot.db(), self.snapshot.view(), self.snapshot.facts(file), self.name);
        let is_by_shape = matches!(modules::system_of(db, view, file), Some(Modules::Node | Modules::Go));
        let flows = is_by_shape.then(|| db::flows(db, view, file)).filter(|flows| !flows.list.is_empty());
        let mut resolver = Resolver::at(db, view, file, flows.map_or(&facts.model, |flows| &flows.model));
        let rules = resolver.rules(Unit::File(file));
        self.files.push(file);
        for (id, _) in facts.model.defs().filter(|(_, def)| def.sort.is_container() && !def.is(Kind::Module)) {
            self.namesakes.extend(facts.model.members_named(id, name).iter().map(|&member| DefRef::new(file, member)));
        }
        for (id, _) in facts.model.defs().filter(|(_, def)| def.sort.is_container() && def.supers != 0) {
            let heir = DefRef::new(file, id);
            let mut inherited = resolver.namesakes_in(heir, name);
            inherited.retain(|it| it.file().is_some());
            self.heirs.extend(inherited.iter().map(|&member| (heir, member)));
            // What one base supplies fulfils what another demands. An embedded type's members only hide each other.
            inherited.retain(|&it| {
                let def = resolver.def(it);
                let is_hidden = def.flags.has(Flags::STATIC | Flags::PRIVATE);
                !rules.structural && !is_hidden && (rules.dynamic || def.is(Kind::Method))
            });
            for (index, &first) in inherited.iter().enumerate() {
                let later = inherited[index..].iter().filter(|&&it| rules.dynamic || resolver.overrides(first, it));
                links.join([first].into_iter().chain(later.copied()));
            }
        }
        let mut ties = resolver.ties(Unit::File(file), name);
        for used in facts.uses.iter().filter(|used| facts.model.last_name(used.expr) == Some(name)) {
            let (bases, found) = ties.of_use(used.expr);
            self.outside_uses.extend(bases.into_iter().map(|base| (file, used.span, base)));
            self.ties.extend(found.into_iter().map(|tie| (file, used.span, tie)));
        }
        for flow in flows.iter().flat_map(|flows| &flows.list) {
            for tie in ties.of_flow(flow) {
                match tie {
                    Tie::Same(own, other) => links.join([own, other]),
                    _ => self.ties.push((file, flow.span, tie)),
                }
            }
        }
    }
}
