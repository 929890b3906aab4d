//! What extends, implements and overrides what.

use super::navigation::{self, Confidence, Meaning, Reference, Role, Target};
use crate::db::{self, Db, DefRef, File, Resolver, SymbolRef, Unit, View, modules};
use crate::syntax::Kind;
use crate::syntax::model::{Expr, Flags, Sort};

/// For a type, its direct supertypes and the interfaces that it implements. For a method, all that it overrides or
/// implements, the nearest first. Only what the workspace defines is listed.
pub fn supers(db: &dyn Db, view: View, symbol: SymbolRef) -> Vec<Target> {
    related(db, view, symbol, |resolver, def| {
        if !resolver.def(def).sort.is_container() && !resolver.def(def).sort.is_type() {
            return overridden(db, view, resolver, def);
        }
        let mut supers = Vec::new();
        for layer in resolver.layers(def) {
            if resolver.is_same_thing(layer, def) && resolver.def(def).flags.has(Flags::PARTIAL)
                || layer == def
                || resolver.def(layer).is(Kind::Impl) && resolver.extended_type(layer) == Some(def)
            {
                supers.extend(resolver.written_supers(layer));
            }
        }
        if resolver.rules(def.unit).structural {
            for method in methods(resolver, def) {
                supers
                    .extend(interfaces_with(db, view, resolver, def, method).into_iter().map(|it| resolver.parent(it)));
            }
        }
        supers
    })
}

/// For a type, those that directly extend or implement it; where a Rust `impl` is for an outside type, that block.
/// For a method, all that override or implement it.
pub fn impls(db: &dyn Db, view: View, symbol: SymbolRef) -> Vec<Target> {
    related(db, view, symbol, |resolver, def| {
        let name = resolver.name(def);
        if !resolver.def(def).sort.is_type() {
            let mut methods = defs_in(db, view, resolver, def, db::files_defining(db, view, name.to_owned()));
            methods
                .retain(|&other| resolver.name(other) == name && overridden(db, view, resolver, other).contains(&def));
            return methods;
        }
        let users = Target::of_def(db, view, def, Confidence::Exact).map(|target| {
            let inherits = navigation::references(db, view, target).into_iter().filter(|it| it.role == Role::Inherit);
            inherits.map(|it| it.file).collect::<Vec<File>>()
        });
        let mut files = users.unwrap_or_default();
        files.dedup();
        let mut subtypes = Vec::new();
        for other in defs_in(db, view, resolver, def, &files) {
            if resolver.def(other).sort.is_container() && resolver.written_supers(other).contains(&def) {
                let extended = resolver.def(other).is(Kind::Impl).then(|| resolver.extended_type(other)).flatten();
                subtypes.push(extended.unwrap_or(other));
            }
        }
        let is_structural = resolver.rules(def.unit).structural && resolver.def(def).is(Kind::Interface);
        if let Some(&method) = methods(resolver, def).first().filter(|_| is_structural) {
            let name = resolver.name(method);
            for other in defs_in(db, view, resolver, def, db::files_defining(db, view, name.to_owned())) {
                let owner = (resolver.name(other) == name && resolver.def(other).is(Kind::Method))
                    .then(|| resolver.owner(other));
                subtypes.extend(
                    owner.flatten().filter(|&ty| !resolver.def(ty).is(Kind::Interface) && satisfies(resolver, ty, def)),
                );
            }
        }
        subtypes
    })
}

/// The supertypes of a type that the workspace does not define, as its own file writes them.
pub fn outside_supers(db: &dyn Db, view: View, symbol: SymbolRef) -> Vec<String> {
    let (facts, text) = (db::facts(db, view, symbol.file), db::text(db, view, symbol.file).unwrap_or_default());
    let own = facts.symbol(symbol.id);
    let blocks = facts.symbols.iter().filter(|it| it.kind == Kind::Impl && it.name == own.name);
    let headers = std::iter::once(own).chain(blocks).filter(|_| own.kind.is_type());
    let sites = headers.flat_map(|it| navigation::uses_in(db, view, symbol.file, it.signature));
    let outside = sites.filter(|it| it.role == Role::Inherit && !matches!(it.meaning, Meaning::Targets(_)));
    let mut names: Vec<String> = outside.map(|site| text.slice(site.span).to_owned()).collect();
    names.dedup();
    names
}

/// Where a type that the workspace does not define is extended or implemented under the name `name`.
pub fn heirs_of_outside(db: &dyn Db, view: View, name: &str) -> Vec<Reference> {
    let files = db::files_mentioning(db, view, name.to_owned());
    db::prefetch(db, view, files);
    let in_file = |&file: &File| {
        let facts = db::facts_in_passing(db, view, file);
        let uses =
            facts.uses.iter().filter(|it| it.role == Role::Inherit && facts.model.last_name(it.expr) == Some(name));
        let confidence = Confidence::Likely;
        uses.map(|it| Reference { file, span: it.span, role: it.role, confidence, through: None }).collect::<Vec<_>>()
    };
    files.iter().flat_map(in_file).collect()
}

fn related<'db>(
    db: &'db dyn Db,
    view: View,
    symbol: SymbolRef,
    find: impl FnOnce(&mut Resolver<'db>, DefRef) -> Vec<DefRef>,
) -> Vec<Target> {
    let Some(&def) = Target::of_symbol(db, view, symbol).defs(db, view).first() else { return Vec::new() };
    let mut resolver = Resolver::at(db, view, symbol.file, &db::facts(db, view, symbol.file).model);
    // Methods are compared by name and number of parameters, and only roughly by their types.
    let confidence = if resolver.rules(def.unit).structural { Confidence::Likely } else { Confidence::Exact };
    let mut targets = Vec::new();
    for other in find(&mut resolver, def).into_iter().filter(|&other| other != def) {
        targets.extend(Target::of_def(db, view, other, confidence).filter(|target| !targets.contains(target)));
    }
    targets
}

/// The definitions of those `files` that are in a language like that of `like`.
fn defs_in(db: &dyn Db, view: View, resolver: &Resolver, like: DefRef, files: &[File]) -> Vec<DefRef> {
    let system = resolver.rules(like.unit).family();
    let files = files.iter().filter(|&&file| modules::family_of(db, view, file) == system);
    files.flat_map(|&file| resolver.model(Unit::File(file)).defs().map(move |(id, _)| DefRef::new(file, id))).collect()
}

/// The members of bases and interfaces that `member` stands in for.
pub(super) fn overridden(db: &dyn Db, view: View, resolver: &mut Resolver, member: DefRef) -> Vec<DefRef> {
    let (def, container, name) = (resolver.def(member), resolver.parent(member), resolver.name(member));
    let is_overriding = matches!(def.sort, Sort::Item(Kind::Method | Kind::Field | Kind::Constant | Kind::TypeAlias));
    if !is_overriding || def.flags.has(Flags::LOCAL) || resolver.def(container).is(Kind::Module) {
        return Vec::new();
    }
    let rules = resolver.rules(member.unit);
    if rules.structural {
        let owner =
            resolver.owner(member).filter(|&owner| def.is(Kind::Method) && !resolver.def(owner).is(Kind::Interface));
        return owner.map_or_else(Vec::new, |owner| interfaces_with(db, view, resolver, owner, member));
    }
    if !rules.dynamic && (def.is(Kind::Field) && !rules.properties || def.flags.has(Flags::STATIC)) {
        return Vec::new();
    }
    let layers = match resolver.def(container).is(Kind::Impl) {
        true if rules.declares_namespaces() => {
            let extended = resolver.extended_type(container);
            let mut layers = extended.map_or_else(Vec::new, |ty| resolver.layers(ty));
            layers.retain(|&it| {
                it != container && resolver.name(it) != resolver.name(container) || resolver.def(it).is(Kind::Interface)
            });
            layers
        }
        true => resolver.written_supers(container),
        false => resolver.layers(container).into_iter().skip(1).collect(),
    };
    let inherited = layers
        .into_iter()
        .flat_map(|it| resolver.model(it.unit).members_named(it.id, name).iter().map(move |&id| it.with(id)));
    inherited
        .filter(|&base| {
            let is_same_side = resolver.def(base).flags.has(Flags::STATIC) == def.flags.has(Flags::STATIC);
            resolver.def(base).spaces.meets(def.spaces)
                && (is_same_side || !rules.self_calls)
                && (!rules.overloads || resolver.overrides(member, base))
        })
        .collect()
}

fn methods(resolver: &mut Resolver, ty: DefRef) -> Vec<DefRef> {
    let members = resolver.layers(ty).into_iter().flat_map(|layer| resolver.members_of(layer));
    members.filter(|&member| resolver.def(member).is(Kind::Method)).collect()
}

fn satisfies(resolver: &mut Resolver, ty: DefRef, interface: DefRef) -> bool {
    let (own, wanted) = (methods(resolver, ty), methods(resolver, interface));
    let shape =
        |method: DefRef| (resolver.name(method), resolver.parameter_count(method), resolver.def(method).ty == 0);
    let counterpart = |&wanted: &DefRef| Some((own.iter().copied().find(|&own| shape(own) == shape(wanted))?, wanted));
    let pairs: Option<Vec<(DefRef, DefRef)>> = wanted.iter().map(counterpart).collect();
    pairs.is_some_and(|pairs| pairs.into_iter().all(|(own, wanted)| may_take_the_same(resolver, own, wanted)))
}

/// False only if one takes a slice, a map or a channel where the other is known to take something else.
fn may_take_the_same(resolver: &mut Resolver, one: DefRef, other: DefRef) -> bool {
    let [ones, others] = [one, other].map(|method| {
        let parameters = resolver.model(method.unit).list(resolver.def(method).parameters);
        parameters.iter().map(move |&id| method.with(id))
    });
    ones.zip(others).all(|(one, other)| {
        let kinds = is_collection(resolver, one).zip(is_collection(resolver, other));
        kinds.is_none_or(|(one, other)| one == other)
    })
}

/// Whether that is its declared type, or what the name of that type stands for.
fn is_collection(resolver: &mut Resolver, mut def: DefRef) -> Option<bool> {
    for _ in 0..2 {
        let (model, ty) = (resolver.model(def.unit), resolver.def(def).ty);
        if matches!(model.expr(ty), Expr::Builtin { .. }) {
            return Some(true);
        }
        let name = model.last_name(ty)?;
        if matches!(name, "bool" | "string" | "int" | "int64" | "error") {
            return Some(false);
        }
        def = resolver.types_in(def).first().copied().filter(|&it| resolver.name(it) == name)?;
        if !resolver.def(def).is(Kind::TypeAlias) {
            return resolver.def(def).sort.is_container().then_some(false);
        }
    }
    None
}

/// The namesakes of `method` in the interfaces whose every method `ty` has.
fn interfaces_with(db: &dyn Db, view: View, resolver: &mut Resolver, ty: DefRef, method: DefRef) -> Vec<DefRef> {
    let name = resolver.name(method);
    let mut declared = defs_in(db, view, resolver, ty, db::files_defining(db, view, name.to_owned()));
    declared.retain(|&other| {
        let interface = resolver.parent(other);
        let is_method = resolver.def(other).is(Kind::Method) && resolver.name(other) == name;
        is_method && resolver.def(interface).is(Kind::Interface) && satisfies(resolver, ty, interface)
    });
    declared
}
