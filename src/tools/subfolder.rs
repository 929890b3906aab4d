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
    let fields = edits.chain([values]).flat_map(|it| ["path", "move", "targets", "symbol"].map(|name| it.get(name)));
    let items = fields.flatten().flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    items.filter_map(Value::as_str).find_map(|written| {
        let given = written.split(['#', ':']).next().filter(|it| !it.is_empty() && Path::new(it).is_relative())?;
        let (taken, own) = (scope.resolve(given, &call.cwd).ok()?, folder.join(given)?);
        let is_bare_symbol = given == written && values.get("symbol").is_some_and(|symbol| symbol == written);
        let is_created = call.tool == "edit" && !given.contains(['*', '{']) && !scope.absolute(&taken).exists();
        let is_doubtful = (is_created && !taken.is_within(&folder)) || scope.absolute(&own).exists();
        (is_doubtful && !is_bare_symbol && taken == RelPath::default().join(given)? && taken != own)
            .then(|| format!("{taken} is at the root, not in {folder}/"))
    })
}
