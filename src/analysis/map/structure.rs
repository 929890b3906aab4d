//! A tree of files as a few areas, and those as layers.

use std::collections::BTreeMap;

use crate::base::path::RelPath;

/// Divides `paths`, which lie within `folder`, into about `most` areas, and names each path's area. An area is a
/// folder (`a/b/`), the files directly in one (`a/*`), or, when there are few, one file.
pub fn areas(paths: &[&RelPath], folder: &str, most: usize) -> Vec<String> {
    let top = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let mut groups: BTreeMap<String, Vec<usize>> = BTreeMap::from([(top, (0..paths.len()).collect())]);
    let is_folder = |name: &str| name.is_empty() || name.ends_with('/');
    let split = |name: &str, members: &[usize], into_files: bool| {
        let mut parts: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for &member in members {
            let path = paths[member].as_str();
            let part = match path.get(name.len()..).and_then(|rest| rest.find('/')) {
                Some(end) => path[..=name.len() + end].to_owned(),
                None if into_files => path.to_owned(),
                None if name.is_empty() => "./*".to_owned(),
                None => format!("{name}*"),
            };
            parts.entry(part).or_default().push(member);
        }
        parts
    };
    let mut whole = Vec::new();
    loop {
        let open = groups.iter().filter(|(name, _)| is_folder(name) && !whole.contains(*name));
        let Some((name, members)) = open.max_by_key(|(_, members)| members.len()) else { break };
        let (name, is_dominant) = (name.clone(), members.len() * 2 > paths.len());
        let mut parts = split(&name, members, false);
        let is_leaf = parts.keys().all(|part| part.ends_with('*'));
        if paths.len() <= most || (is_leaf && groups.len() == 1) {
            parts = split(&name, members, true);
        } else if is_leaf || !(is_dominant || members.len() * 8 > paths.len() && groups.len() + parts.len() <= most) {
            whole.push(name);
            continue;
        }
        groups.remove(&name);
        groups.extend(parts);
    }
    let mut names = vec![String::new(); paths.len()];
    for (name, members) in groups {
        members.into_iter().for_each(|member| names[member] = name.clone());
    }
    names
}

/// Layers, the top one first, so that as many imports as can point down. `imports` counts them between areas.
pub fn layers<'a>(imports: &BTreeMap<(&'a str, &'a str), usize>) -> Vec<Vec<&'a str>> {
    let mut below: BTreeMap<&str, Vec<&str>> =
        imports.keys().flat_map(|&(from, to)| [(from, vec![]), (to, vec![])]).collect();
    let mut heaviest: Vec<_> = imports.iter().collect();
    heaviest.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    for (&(from, to), _) in heaviest {
        let (mut reached, mut next) = (vec![to], 0);
        while let Some(area) = reached.get(next) {
            let further: Vec<&str> = below[area].iter().copied().filter(|other| !reached.contains(other)).collect();
            reached.extend(further);
            next += 1;
        }
        if !reached.contains(&from) {
            below.entry(from).or_default().push(to);
        }
    }
    let mut layers = Vec::new();
    while !below.is_empty() {
        let lowest: Vec<&str> = below.extract_if(.., |_, needed| needed.is_empty()).map(|(area, _)| area).collect();
        below.values_mut().for_each(|needed| needed.retain(|area| !lowest.contains(area)));
        layers.insert(0, lowest);
    }
    layers
}
