//! What languages ask of a name: its spelling, and the cases in which outside code has fixed it.

use super::family::Family;
use super::{Subject, spelling};
use crate::analysis::hierarchy;
use crate::analysis::navigation::{self, Meaning};
use crate::db::{DefRef, File, Resolver};
use crate::syntax::model::{FILE, Flags};
use crate::syntax::rules::Modules;
use crate::syntax::{Kind, Language, Role};
use crate::text::Span;
use crate::workspace::Snapshot;

/// Grammars take most keywords as names wherever that parses, so they cannot be asked.
fn keywords(system: Modules) -> &'static str {
    match system {
        Modules::Cargo => {
            "_ Self abstract as async await become box break const continue crate do dyn else enum extern false final \
             fn for if impl in let loop macro match mod move mut override priv pub ref return self static struct super \
             trait true try type typeof unsafe unsized use virtual where while yield"
        }
        Modules::Python => {
            "False None True and as assert async await break class continue def del elif else except finally for from \
             global if import in is lambda nonlocal not or pass raise return try while with yield"
        }
        Modules::Node => {
            "await break case catch class const continue debugger default delete do else enum export extends false \
             finally for function if implements import in instanceof interface let new null package private protected \
             public return static super switch this throw true try typeof var void while with yield"
        }
        Modules::Go => {
            "_ break case chan const continue default defer else fallthrough for func go goto if import interface map \
             package range return select struct switch type var"
        }
        Modules::Java => {
            "_ abstract assert boolean break byte case catch char class const continue default do double else enum \
             extends false final finally float for goto if implements import instanceof int interface long native new \
             null package private protected public return short static strictfp super switch synchronized this throw \
             throws transient true try void volatile while"
        }
        Modules::Include => {
            "auto break case char const continue default do double else enum extern float for goto if inline int long \
             register restrict return short signed sizeof static struct switch typedef union unsigned void \
             volatile while"
        }
        _ => "",
    }
}

/// Words that grammars know as tokens, but that have their meaning only in certain places.
const CONTEXTUAL: &str = "actual add alias annotation args assembly async base by constructor convenience data delegate \
    derives each end equals event expect factory field file from get group hide infix init inner into join key lazy left \
    library method module of on open optional orderby param part prefix property receiver record remove required right \
    select set show some sync type update value when where";

/// Whether it is a keyword, in a language for which `keywords` has no list.
pub fn is_reserved(name: &str, language: Language) -> bool {
    language.rules().modules.is_some_and(|system| keywords(system).is_empty())
        && language.grammar().id_for_node_kind(name, false) != 0
        && !CONTEXTUAL.split(' ').any(|word| word == name)
}

pub fn is_identifier(name: &str, system: Modules, is_member: bool) -> bool {
    let is_property = is_member && system == Modules::Node;
    let word = match system {
        Modules::Cargo => name.strip_prefix("r#"),
        _ => name.strip_prefix('#').filter(|_| is_property),
    };
    let is_letter =
        |it: char| it.is_alphabetic() || it == '_' || (it == '$' && matches!(system, Modules::Node | Modules::Java));
    let word = word.unwrap_or(name);
    word.starts_with(is_letter)
        && word.chars().all(|it| is_letter(it) || it.is_ascii_digit())
        && (is_property || !keywords(system).split(' ').any(|keyword| keyword == name))
}

/// The methods of the interfaces in Go's standard library that types commonly implement without naming them.
const GO_INTERFACES: &[(&str, &[&str])] = &[
    ("error", &["Error"]),
    ("errors.Unwrap", &["Error", "Unwrap"]),
    ("fmt.Stringer", &["String"]),
    ("io.Reader", &["Read"]),
    ("io.Writer", &["Write"]),
    ("io.Closer", &["Close"]),
    ("io.Seeker", &["Seek"]),
    ("io.ReaderAt", &["ReadAt"]),
    ("io.ByteReader", &["ReadByte"]),
    ("io.ReaderFrom", &["ReadFrom"]),
    ("io.WriterTo", &["WriteTo"]),
    ("sort.Interface", &["Len", "Less", "Swap"]),
    ("heap.Interface", &["Len", "Less", "Swap", "Push", "Pop"]),
    ("fs.FileInfo", &["Name", "Size", "Mode", "ModTime", "IsDir", "Sys"]),
    ("hash.Hash", &["Write", "Sum", "Reset", "Size", "BlockSize"]),
    ("context.Context", &["Deadline", "Done", "Err", "Value"]),
    ("flag.Value", &["String", "Set"]),
    ("http.Handler", &["ServeHTTP"]),
    ("http.RoundTripper", &["RoundTrip"]),
    ("json.Marshaler", &["MarshalJSON"]),
    ("json.Unmarshaler", &["UnmarshalJSON"]),
    ("encoding.TextMarshaler", &["MarshalText"]),
    ("encoding.TextUnmarshaler", &["UnmarshalText"]),
];

/// Why code outside the workspace depends on this definition's name, if it does.
pub fn fixed_by(snapshot: &Snapshot, member: DefRef) -> Option<String> {
    let (db, view, file) = (snapshot.db(), snapshot.view(), member.file()?);
    let facts = snapshot.facts(file);
    let mut resolver = Resolver::at(db, view, file, &facts.model);
    let (def, name, system) = (resolver.def(member), resolver.name(member), resolver.rules(member.unit).modules?);
    let container = resolver.def(resolver.parent(member));
    let is_special = match system {
        Modules::Python => name.starts_with("__") && name.ends_with("__"),
        Modules::Node => name == "constructor",
        _ => {
            def.parent == FILE && def.is(Kind::Function) && (name == "main" || (name, system) == ("init", Modules::Go))
        }
    };
    let suffix = resolver.rules(member.unit).attribute_suffix;
    if def.is(Kind::Class) && !suffix.is_empty() && name.ends_with(suffix) {
        return Some(format!("can also be written without `{suffix}`, and such uses would keep the old name"));
    }
    if super::scripts::is_special(system, name).unwrap_or(is_special) {
        return Some("has a meaning to the language".into());
    }
    if system == Modules::Go && def.is(Kind::Method) {
        let owner = resolver.owner(member)?;
        let layers = resolver.layers(owner);
        let has =
            |method: &&str| layers.iter().any(|it| !resolver.model(it.unit).members_named(it.id, method).is_empty());
        let (interface, _) =
            GO_INTERFACES.iter().find(|(_, methods)| methods.contains(&name) && methods.iter().all(has))?;
        return Some(format!("implements {interface}"));
    }
    let bases = hierarchy::overridden(db, view, &mut resolver, member);
    let place = facts.places.get(member.id as usize)?;
    if system == Modules::Go && def.is(Kind::Field) {
        let uses = navigation::uses_in(db, view, file, place.name);
        let embeds_outside = uses.last().is_some_and(|used| !matches!(used.meaning, Meaning::Targets(_)));
        return embeds_outside.then(|| "is named for a type that is defined outside the workspace".into());
    }
    let start = place.symbol.map_or(place.reach.start, |id| facts.symbol(id).span.start);
    let text = snapshot.text(file);
    if system == Modules::Node && def.is(Kind::Interface) && spelling::is_in_augmentation(&text, start) {
        return Some("adds to a type that may be defined outside the workspace".into());
    }
    let head = text.get(start as usize..place.name.start as usize).unwrap_or_default();
    let is_marked =
        def.is(Kind::Method) && crate::text::words::words(head).any(|word| matches!(word, "Override" | "override"));
    let is_in_trait_impl =
        system == Modules::Cargo && container.is(Kind::Impl) && container.supers != 0 && !def.flags.has(Flags::LOCAL);
    let overrides_outside =
        bases.iter().any(|base| base.file().is_none()) || (bases.is_empty() && (is_marked || is_in_trait_impl));
    overrides_outside.then(|| "implements or overrides a member that is defined outside the workspace".into())
}

/// Why the uses could no longer mean the definition under the new name, though that is an identifier.
pub fn cannot_serve(snapshot: &Snapshot, subject: &Subject, family: &Family, new: &str) -> Option<String> {
    if subject.system == Modules::Go && new == "init" && subject.reach.is_none() && !subject.is_member(snapshot) {
        return Some("choose another name; Go runs `init` by itself, and nothing can refer to it".into());
    }
    let is_tag = |&&(file, span, _): &&(File, Span, _)| {
        let text = snapshot.text(file);
        text[..span.start as usize].ends_with('<')
            && !text[span.end as usize..].starts_with('(')
            && snapshot.facts(file).uses.iter().any(|used| used.span == span && used.role == Role::Call)
    };
    let is_lower = subject.system == Modules::Node && new.starts_with(|it: char| it.is_ascii_lowercase());
    let &(file, span, _) = family.sites.iter().filter(|_| is_lower).find(is_tag)?;
    let (path, line) = (snapshot.path(file), snapshot.text(file).line_of(span.start));
    Some(format!("start the name with a capital; at {path}:{line}, `<{new}>` would be an element of HTML"))
}

/// The class of a method that may override one of an outside base, in a file that marks no override as such.
pub fn unmarked_override(snapshot: &Snapshot, member: DefRef) -> Option<(File, Span)> {
    let (file, facts) = member.file().map(|file| (file, snapshot.facts(file)))?;
    let mut resolver = Resolver::at(snapshot.db(), snapshot.view(), file, &facts.model);
    let (def, class) = (resolver.def(member), resolver.parent(member));
    let may_override = resolver.rules(member.unit).overloads
        && def.is(Kind::Method)
        && def.flags.has(Flags::PUBLIC | Flags::RESTRICTED)
        && !def.flags.has(Flags::STATIC)
        && !["@Override", "override "].iter().any(|mark| snapshot.text(file).contains(mark));
    (may_override && resolver.has_outside_base(class)).then(|| (file, facts.places[class.id as usize].name))
}
