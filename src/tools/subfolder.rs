//! Tells a caller who stands in a subfolder when a path was taken from the root, and may not have been meant so.

use std::path::Path;

use serde_json::Value;

use super::Call;
use crate::base::path::RelPath;
use crate::workspace::Scope;

/// To be asked before the call runs, since that may create the file.
pub fn remark(scope: &Scope, call: &Call) -> Option<String> {
    let folder = RelPath::under(scope.root(), &call.cwd).filter(|folder| !folder.is_empty())?;
    let values = call.args.values();
    let edits = values.get("edits").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_object);
    let edits: Vec<_> = edits.chain([values]).collect();
    let texts = |names: &'static [&str]| {
        let fields = edits.iter().flat_map(move |it| names.iter().filter_map(move |&name| it.get(name)));
        fields.flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice)).filter_map(Value::as_str)
    };
    let mut paths = texts(&["path", "move", "targets"]).chain(texts(&["symbol"]).filter(|symbol| symbol.contains('#')));
    let remark_on = |written: &str| {
        let given = written.split(['#', ':']).next().filter(|it| !it.is_empty() && Path::new(it).is_relative())?;
        let (taken, own) = (scope.resolve(given, &call.cwd).ok()?, folder.join(given)?);
        let is_plain = given == written && !given.contains(['*', '?', '{', '!']);
        let is_created = call.tool == "edit" && is_plain && !scope.absolute(&taken).exists();
        let is_doubtful = (is_created && !taken.is_within(&folder)) || scope.absolute(&own).exists();
        (is_doubtful && taken == RelPath::default().join(given)?)
            .then(|| format!("{taken} is at the root, not in {folder}/"))
    };
    paths.find_map(remark_on)
}
